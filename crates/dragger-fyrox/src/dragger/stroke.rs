//! A stroke in the scene: its roots really move and its copies really appear, until it ends.

use super::select::{self, Picked};
use super::{Context, Dragger, Dragging, State};
use crate::apply::stamp::{self, Names};
use crate::apply::{Change, MOST_COPIED_NODES, Transaction};
use crate::input::Order;
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::scene::props::subtree;
use crate::show::tint::{self, Tint};
use dragger_core::internal::FittingStroke;
use dragger_core::internal::{DragStroke, LayoutStroke};
use dragger_core::{Level, Plan, Prop, View};
use fyrox::core::color::Color;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

/// What an undo step calls some roots.
pub fn subject(roots: &[Id], graph: &Graph) -> String {
    match roots {
        [only] => graph.try_get_node(*only).map(|node| node.name_owned()).unwrap_or_default(),
        _ => format!("{} Props", roots.len()),
    }
}

impl Dragger {
    /// Starts to drag a node that the host has just added, by its foot. Releasing the left button
    /// makes adding and placing it one undo step, and a cancel removes it.
    #[doc(hidden)]
    pub fn drag_new(&mut self, node: Id, context: &mut Context) {
        self.cancel(context);
        if context.graph.is_valid_handle(node) {
            let name = Names::without(context.graph, node).free(context.graph[node].name());
            context.graph[node].set_name(name);
        }
        self.index_mut().refresh(context.graph);
        let level = self.index.targets(context.graph);
        if let Some(hand) = DragStroke::holding(level.prop(node).into_iter().collect(), None, &context.view, &level) {
            self.bench.begin(Box::new(hand.measuring()), &[]);
            self.begin(vec![node], &[node], Some("Add"), context);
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
        // A door slides, even while all of its building is selected.
        if let [only] = roots[..]
            && (only == picked.prop || now.level.layout(only).is_some())
            && let Some(stroke) = FittingStroke::of(picked.prop, &now.level)
        {
            self.bench.begin(Box::new(stroke), &[]);
            self.begin(Vec::new(), &[picked.prop], None, context);
            *context.selection = vec![picked.prop];
            return Some(());
        }
        if let [only] = roots[..]
            && let Some(stroke) = LayoutStroke::of_whole(only, picked.point, &now.level)
        {
            self.begin_on_layout(only, stroke, context);
            return Some(());
        }
        let prop = |&root: &Id| {
            if let Some(packed) = self.index.packed(root) {
                return packed.prop();
            }
            // A group has its own profile, not that of whichever member was pressed.
            let profile = self.index.profile(graph, if root == picked.prop { picked.node } else { root }, root);
            Some(self.index.describe(graph, &[root])?.with_profile(profile))
        };
        let props: Vec<Prop<Id>> = roots.iter().map(prop).collect::<Option<_>>()?;
        now.view = view;
        let hand = DragStroke::pressed(props, picked.point, &self.bench.frame(&now), &now.level)?;
        let moving = hand.roots();
        self.bench.begin(Box::new(hand.measuring()), &[]);
        self.begin(moving, &roots, None, context);
        if let (None, State::Dragging(dragging)) = (selected, &self.state) {
            *context.selection = vec![dragging.transaction.real(picked.prop)];
        }
        Some(())
    }

    /// Puts a copy of the selection, and of what it carries, in hand until the next click.
    pub(super) fn take_copy(&mut self, context: &mut Context) -> Option<()> {
        let roots = Some(self.fresh_roots(context)).filter(|roots| !roots.is_empty())?;
        let all = [&roots[..], &self.load_of(&roots, context)?].concat();
        if all.iter().flat_map(|&root| subtree(context.graph, root)).count() > MOST_COPIED_NODES {
            self.notice = Some(format!("A copy can have at most {MOST_COPIED_NODES} nodes. Select fewer"));
            return None;
        }
        let mut names = Names::of(context.graph);
        let copies = stamp::copy(context.graph, &all, &mut names);
        self.index_mut().refresh(context.graph);
        let level = self.index.targets(context.graph);
        let [props, load] = [&copies[..roots.len()], &copies[roots.len()..]]
            .map(|ids| ids.iter().filter_map(|&id| level.prop(id)).collect());
        let hand = DragStroke::copied(props, load, &context.view, &level)?;
        self.bench.begin(Box::new(hand.measuring()), &[]);
        self.begin(copies.clone(), &roots, Some("Copy"), context);
        *context.selection = copies[..roots.len()].to_vec();
        Some(())
    }

    /// Takes the roots that a stroke moves in hand. With a verb, they were `made` for it. Its undo step is called after `named`.
    pub(super) fn begin(&mut self, moving: Vec<Id>, named: &[Id], made: Option<&'static str>, context: &mut Context) {
        crate::apply::add_ballast(context.graph);
        self.index.track_changes();
        let transaction = Transaction::holding(moving, made.is_some(), context.graph, &mut self.index);
        let named: Vec<Id> = named.iter().map(|&root| transaction.real(root)).collect();
        self.state = State::Dragging(Box::new(Dragging {
            transaction,
            selection_before: context.selection.clone(),
            subject: (!named.is_empty()).then(|| subject(&named, context.graph)),
            verb: made,
            tint: None,
            live: None,
        }));
    }

    /// Updates the stroke, and shows it.
    pub(super) fn follow(&mut self, context: &mut Context) {
        if let State::Dragging(dragging) = &mut self.state
            && dragging.live.is_some()
            && self.bench.is_stale(&context.situation(&self.index, context.selection))
        {
            dragging.take_back(&mut self.index, context);
        }
        let Some(preview) = self
            .bench
            .update(&context.situation(&self.index, context.selection))
            .then(|| self.bench.preview())
            .flatten()
        else {
            return;
        };
        self.ghosts.show(&preview.ghosts, Some(&self.index), context.graph);
        if let (State::Dragging(dragging), Some(placement)) = (&mut self.state, &preview.placement) {
            dragging.transaction.show(&placement.poses, context.graph);
            dragging.set_tint(tint::warning(placement), context);
        }
        self.show_live(context);
        self.follow_section(context);
    }

    /// Passes an order to the stroke, and takes the steps that come of it. Those of one that is only waiting are an undo step of their own.
    pub(super) fn steer(&mut self, order: Order, context: &mut Context) -> Option<Change> {
        let plan = self.bench.steer(order, &context.situation(&self.index, context.selection))?.allowed(|_| None);
        let State::Dragging(dragging) = &mut self.state else {
            plan.steps.iter().for_each(|step| self.bench.took(step, Vec::new()));
            return Some(Change::apply(&plan, context.graph, &mut self.index));
        };
        // Copies must not inherit the tint.
        dragging.set_tint(None, context);
        for step in &plan.steps {
            if let Some(added) = dragging.transaction.take(step, context.graph, &mut self.index) {
                self.bench.took(step, added);
            }
        }
        None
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
        dragging.take_back(&mut self.index, context);
        plan.iter().for_each(|plan| self.report(plan, context.graph));
        let Dragging { mut transaction, selection_before, subject, verb, .. } = dragging;
        let plan = plan.filter(|_| transaction.is_intact(context.graph)).map(|plan| plan.allowed(|_| None));
        let change =
            match plan.filter(|plan| plan.skipped.is_empty() || !plan.steps.is_empty() || !plan.layouts.is_empty()) {
                Some(mut plan) => {
                    let parts = [verb.map(str::to_owned).or(Some(plan.name)), subject];
                    plan.name = parts.into_iter().flatten().collect::<Vec<String>>().join(" ");
                    // What has fallen and is put back has no step.
                    transaction.put_back(context.graph);
                    let change = transaction.commit(&plan, context.graph, &mut self.index);
                    if !change.laid.is_empty() {
                        context.selection.clone_from(&change.laid);
                    }
                    Some(change.with_room_made(&plan, context.graph, &mut self.index))
                }
                None => {
                    self.index.stop_tracking();
                    transaction.cancel(context.graph, &mut self.index);
                    context.selection.clone_from(&selection_before);
                    None
                }
            };
        self.bench.start_over(change.is_some());
        context.selection.retain(|&node| context.graph.is_valid_handle(node));
        change.map(|change| change.selected(selection_before, context.selection))
    }
}

impl Dragging {
    fn take_back(&mut self, index: &mut SceneIndex, context: &mut Context) {
        if let Some(live) = self.live.take() {
            live.take_back(context.graph, index);
            index.track_changes();
        }
    }

    fn set_tint(&mut self, color: Option<Color>, context: &mut Context) {
        if self.tint.as_ref().map(|(shown, _)| *shown) != color {
            self.tint.take().into_iter().for_each(|(_, tint)| tint.remove(context.graph));
            self.tint = color.map(|color| (color, Tint::apply(context.graph, self.transaction.roots(), color)));
        }
    }
}
