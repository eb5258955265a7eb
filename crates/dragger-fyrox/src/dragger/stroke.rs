//! A stroke in the scene: its roots really move and its copies really appear, until it ends.

use super::select::{self, Picked};
use super::{Context, Dragger, Dragging, State};
use crate::apply::{Change, Transaction};
use crate::input::Order;
use crate::scene::Id;
use crate::show::tint::{self, Tint};
use dragger_core::internal::Hand;
use dragger_core::{Level, Plan, Player, Prop, View, unblocked, vet};
use fyrox::core::color::Color;
use fyrox::graph::SceneGraph;

impl Dragger {
    /// Starts to drag a node that the host has just added, by its foot. Releasing the left button
    /// makes adding and placing it one undo step, and a cancel removes it.
    pub fn drag_new(&mut self, node: Id, context: &mut Context) {
        self.cancel(context);
        self.index_mut().refresh(context.graph);
        let level = self.index.targets(context.graph);
        if let Some(hand) = Hand::holding(level.prop(node).into_iter().collect(), None, &context.view, &level) {
            self.bench.begin(Box::new(hand), &[]);
            self.begin(vec![node], true, context);
            self.is_pressed = true;
            *context.selection = vec![node];
            self.update(context);
        }
    }

    /// Starts to drag what was pressed, with the rest of the selection if it is selected.
    pub(super) fn grab(&mut self, picked: &Picked, view: View, context: &mut Context) -> Option<()> {
        let (graph, mut now) = (&*context.graph, context.situation(&self.index, &[]));
        let selected = select::selected_roots(graph, self.index.root(), picked, context.selection);
        let roots = selected.clone().unwrap_or_else(|| vec![picked.prop]);
        let prop = |&root: &Id| {
            // A group has its own profile, not that of whichever member was pressed.
            let profile = self.index.profile(graph, if root == picked.prop { picked.node } else { root }, root);
            Some(self.index.describe(graph, &[root])?.with_profile(profile))
        };
        let props: Vec<Prop<Id>> = roots.iter().map(prop).collect::<Option<_>>()?;
        now.view = view;
        let hand = Hand::pressed(props, picked.point, &self.bench.frame(&now), &now.level)?;
        let roots = hand.roots();
        self.bench.begin(Box::new(hand), &[]);
        self.begin(roots, false, context);
        if selected.is_none() {
            *context.selection = vec![picked.prop];
        }
        Some(())
    }

    pub(super) fn begin(&mut self, roots: Vec<Id>, new: bool, context: &mut Context) {
        let transaction = Transaction::holding(roots, new, context.graph, &mut self.index);
        self.state = State::Dragging(Box::new(Dragging {
            transaction,
            selection_before: context.selection.clone(),
            tint: None,
        }));
    }

    /// Updates the stroke, and shows it.
    pub(super) fn follow(&mut self, context: &mut Context) {
        let Some(preview) = self
            .bench
            .update(&context.situation(&self.index, context.selection))
            .then(|| self.bench.preview())
            .flatten()
        else {
            return;
        };
        self.ghosts.show(&preview.ghosts, self.index.catalogue(), context.graph);
        if let (State::Dragging(dragging), Some(placement)) = (&mut self.state, &preview.placement) {
            dragging.transaction.show(&placement.poses, context.graph);
            dragging.set_tint(tint::warning(placement), context);
        }
    }

    /// Passes an order to the stroke, and takes the steps that come of it.
    pub(super) fn steer(&mut self, order: Order, context: &mut Context) {
        let Some(plan) = self.bench.obey(order, &context.situation(&self.index, context.selection)) else { return };
        let plan = self.vetted(plan, context);
        let State::Dragging(dragging) = &mut self.state else { return };
        // Copies must not inherit the tint.
        dragging.set_tint(None, context);
        for step in &plan.steps {
            if let Some(added) = dragging.transaction.take(step, context.graph, &mut self.index) {
                self.bench.took(step, added);
            }
        }
    }

    pub(super) fn confirm(&mut self, context: &mut Context) -> Option<Change> {
        let State::Dragging(dragging) = std::mem::take(&mut self.state) else { return None };
        self.end(*dragging, self.bench.plan(), context)
    }

    /// Ends the stroke with a last plan. With none, or with one that is all refused, it is cancelled.
    pub(super) fn end(
        &mut self,
        mut dragging: Dragging,
        plan: Option<Plan<Id>>,
        context: &mut Context,
    ) -> Option<Change> {
        self.ghosts.clear(context.graph);
        dragging.set_tint(None, context);
        plan.iter().for_each(|plan| self.report(plan, context.graph));
        let Dragging { mut transaction, selection_before, .. } = dragging;
        let plan = plan.filter(|_| transaction.is_intact(context.graph)).map(|plan| self.vetted(plan, context));
        let change = match plan.filter(|plan| plan.skipped.is_empty() || !plan.steps.is_empty()) {
            Some(plan) => {
                // What has fallen and is put back has no step.
                transaction.put_back(context.graph);
                Some(transaction.commit(&plan, context.graph, &mut self.index))
            }
            None => {
                transaction.cancel(context.graph, &mut self.index);
                context.selection.clone_from(&selection_before);
                None
            }
        };
        self.bench.start_over(change.is_some());
        context.selection.retain(|&node| context.graph.is_valid_handle(node));
        change.map(|change| change.selected(selection_before, context.selection))
    }

    pub(super) fn vetted(&self, plan: Plan<Id>, context: &Context) -> Plan<Id> {
        vet(plan, &self.index.targets(context.graph), &[&unblocked], &Player::default())
    }
}

impl Dragging {
    fn set_tint(&mut self, color: Option<Color>, context: &mut Context) {
        if self.tint.as_ref().map(|(shown, _)| *shown) != color {
            self.tint.take().into_iter().for_each(|(_, tint)| tint.remove(context.graph));
            self.tint = color.map(|color| (color, Tint::apply(context.graph, self.transaction.roots(), color)));
        }
    }
}
