//! Runs the table's commands, for a key, a menu or a script.

use super::{Context, Dragger, State, same, select};
use crate::apply::{Change, prefab};
use crate::input::Order;
use crate::scene::Id;
use crate::scene::props::roots_of;
use dragger_core::Refusal;
use dragger_core::internal::MOST_CARRIED;
use dragger_core::internal::{Button, DragStroke, Listing, Release};
use dragger_core::{Action, Bounds, Command, Effect, Level, Plan, Step, Supports, ToolKind};
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use glam::DVec3;

impl Dragger {
    /// Does what an action's key does.
    pub fn perform(&mut self, action: Action, context: &mut Context) -> Option<Change> {
        self.start(&action.command(), context)
    }

    /// Carries a command out, as one undo step, and skips to the end of a fall. `None` if it changes nothing; the readout then says why.
    pub fn run(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        let steers = self.bench.order_for(command, &context.preferences.settings).is_some();
        self.start(command, context).or_else(|| if steers { None } else { self.finish(context) })
    }

    /// What a menu does with a command. It may begin a stroke, whose undo step comes from [`tick`](Self::tick) or an event.
    #[doc(hidden)]
    pub fn start(&mut self, command: &Command, context: &mut Context) -> Option<Change> {
        (self.notice, self.given) = (None, Some(command.clone()));
        if let Some(order) = self.bench.order_for(command, &context.preferences.settings) {
            return self.steer(order, context).and_then(Change::if_any);
        }
        if self.cancel(context) && *command == Command::Cancel {
            return None;
        }
        let roots = self.fresh_roots(context);
        let now = context.situation(&self.index, &roots);
        let change = match command.effect(&self.bench.frame(&now), &now.level) {
            Effect::Plan(plan) => self.carry_out(plan, command.action(), &roots, context),
            Effect::Stroke { stroke, roots: moving } => {
                self.bench.begin(stroke, &[]);
                self.begin(moving, &roots, None, context);
                None
            }
            Effect::Select(props) => Some(Change::select(context.selection, props)),
            Effect::Declined(reason) => self.decline(&reason),
            _ => self.run_on_nodes(command.action(), &roots, context),
        };
        change.and_then(Change::if_any)
    }

    /// Confirms a stroke that only waits for that, as a fall or a recipe's room does.
    #[doc(hidden)]
    pub fn finish(&mut self, context: &mut Context) -> Option<Change> {
        if !(self.is_active() && self.bench.takes(Action::Confirm)) {
            return None;
        }
        self.steer(Order::Act(Action::Confirm), context);
        self.confirm(context)?.if_any()
    }

    /// The command that only the host can carry out, such as one that needs a file, if one was asked for since the last call.
    #[doc(hidden)]
    pub fn take_asked(&mut self) -> Option<Action> {
        self.asked.take()
    }

    /// The command that a menu, a panel or a script has given since the last call, if any has.
    #[doc(hidden)]
    pub fn take_given(&mut self) -> Option<Command> {
        self.given.take()
    }

    /// What the last command has left undone, and why.
    #[doc(hidden)]
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// The actions that a menu can start while so many props are selected.
    #[doc(hidden)]
    pub fn startable(&self, selected: usize) -> Vec<Action> {
        let runs = |listing: Listing| {
            listing.runs_with(selected) && (self.handles.is_in_a_layout || !listing.is_about_layouts)
        };
        let can_start = |action: &Action| runs(action.listing()) || self.bench.takes(*action);
        Action::ALL.iter().copied().filter(can_start).collect()
    }

    /// The actions that the tool itself takes now. A stroke adds its own.
    pub(super) fn offered(&self, selected: usize) -> impl Fn(Action) -> bool + use<> {
        let (is_idle, has_tool) = (!self.is_active(), self.tool != ToolKind::Select);
        let holds_a_prop = matches!(self.state, State::Pressed { on_prop: true });
        move |action| match action {
            Action::Cancel => !is_idle || has_tool,
            // These begin the drag.
            _ if holds_a_prop => action.listing().runs_with(1) && DragStroke::<Id>::ACTIONS.contains(&action),
            _ => is_idle && action.listing().runs_with(selected),
        }
    }

    pub(super) fn obey(&mut self, order: Order, context: &mut Context) -> Option<Change> {
        if matches!(self.state, State::Pressed { .. })
            && order != Order::Act(Action::Cancel)
            && let Some(Release::Click(pressed)) = self.captures.release(Button::Primary)
        {
            self.cross_threshold(pressed, context);
            self.update(context);
        }
        let change = match order {
            Order::Nothing => None,
            Order::Act(action) => self.perform(action, context),
            Order::Spin(notches) => {
                self.start(&Command::Turn(notches * context.preferences.settings.spin_step), context)
            }
        };
        self.given = None;
        change
    }

    /// The commands that need more than a level.
    fn run_on_nodes(&mut self, action: Action, roots: &[Id], context: &mut Context) -> Option<Change> {
        match action {
            Action::Cancel => self.use_tool(ToolKind::Select, context),
            // What it was to end is over already.
            Action::Confirm => {}
            Action::Eyedropper => self.sample(context),
            Action::StoreyDown | Action::StoreyUp | Action::DropWalls => self.change_storey(action, context),
            Action::Stamp => _ = self.take_copy(context),
            Action::Lock => {
                let change = select::toggle_lock(self.index.root(), context);
                change.nodes().for_each(|node| self.index_mut().refresh_node(context.graph, node));
                return Some(change);
            }
            Action::SelectSame => {
                let mut same = same::of_the_same_models(&self.index, context.graph, roots);
                self.notice = select::limit_packed(&mut same, &self.index);
                return (!same.is_empty())
                    .then(|| Change::select_props(&same, context.graph, self.index_mut(), context.selection));
            }
            Action::Group => {
                let change = Change::group(
                    context.graph,
                    self.index.root(),
                    roots,
                    self.foot(roots, context),
                    context.selection,
                );
                self.index_mut().refresh(context.graph);
                return change;
            }
            _ => self.asked = Some(action),
        }
        None
    }

    /// What takes the place of removed props is selected in their stead.
    fn carry_out(&mut self, mut plan: Plan<Id>, action: Action, roots: &[Id], context: &mut Context) -> Option<Change> {
        if !action.listing().runs_with(0) {
            let level = self.index.targets(context.graph);
            let owner =
                |&root: &Id| level.layout_of(root).filter(|_| action.listing().is_about_layouts).unwrap_or(root);
            let named = roots_of(context.graph, Id::NONE, &roots.iter().map(owner).collect::<Vec<Id>>());
            plan.name = format!("{} {}", plan.name, super::stroke::subject(&named, context.graph));
        }
        self.report(&plan, context.graph);
        let selected = context.selection.clone();
        let Some(change) = self.apply(&plan, context) else {
            let why = "Only places and headings are mirrored: Fyrox would draw a mirrored model inside out, or misplace its collider";
            return if action == Action::Mirror && self.notice.is_none() { self.decline(why) } else { None };
        };
        if plan.layouts.is_empty() && plan.steps.iter().any(|step| matches!(step, Step::Remove(_))) {
            context.selection.extend(change.added());
            *context.selection = roots_of(context.graph, self.index.root(), context.selection);
        } else if context.selection.is_empty() {
            context.selection.extend(&change.laid);
        }
        Some(change.selected(selected, context.selection))
    }

    /// Carries out a plan that was made on this tool's index, as one undo step.
    pub fn apply(&mut self, plan: &Plan<Id>, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        let (change, before) = (Change::apply(plan, context.graph, self.index_mut()), context.selection.clone());
        context.selection.retain(|&node| context.graph.is_valid_handle(node));
        change.selected(before, context.selection).if_any()
    }

    /// What [`Command::Replace`] would lose, as a sentence to ask the user with, if anything.
    #[doc(hidden)]
    pub fn losses(&mut self, context: &mut Context) -> Option<String> {
        let roots = self.fresh_roots(context);
        let (scripts, children) = same::extras(&self.index, context.graph, &roots);
        let counted = |(count, what): (usize, &str)| {
            (count > 0).then(|| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
        };
        let parts: Vec<String> =
            [(scripts, "script"), (children, "child node")].into_iter().filter_map(counted).collect();
        (!parts.is_empty()).then(|| format!("Replacing the selection loses {}.", parts.join(" and ")))
    }

    /// The selection and what it carries as a scene to save, whose root has this name and is at their foot.
    #[doc(hidden)]
    pub fn prefab(&mut self, name: &str, context: &mut Context) -> Option<Scene> {
        self.cancel(context);
        let roots = Some(self.fresh_roots(context)).filter(|roots| !roots.is_empty())?;
        let all = [&roots[..], &self.load_of(&roots, context)?].concat();
        Some(prefab::scene_of(context.graph, &all, self.foot(&roots, context), name))
    }

    /// The selection's roots, in an index that is up to date.
    pub(super) fn fresh_roots(&mut self, context: &Context) -> Vec<Id> {
        self.index_mut().refresh(context.graph);
        roots_of(context.graph, self.index.root(), context.selection)
    }

    /// What some roots carry, if the settings do. If that is too much, it says so.
    pub(super) fn load_of(&mut self, roots: &[Id], context: &Context) -> Option<Vec<Id>> {
        let (level, settings) = (self.index.targets(context.graph), &context.preferences.settings);
        let load = if settings.carry { Supports::new(&level, settings).carried(roots) } else { Some(Vec::new()) };
        if load.is_none() {
            self.notice = Some(Refusal::<Id>::Overloaded(MOST_CARRIED).describe(|_| String::new()));
        }
        // Packed members belong to their layout, which makes no copy of one.
        load.map(|load| load.into_iter().filter(|&prop| context.graph.is_valid_handle(prop)).collect())
    }

    /// The middle of the underside of the box round some roots.
    fn foot(&self, roots: &[Id], context: &Context) -> DVec3 {
        let level = self.index.targets(context.graph);
        let bounds = roots
            .iter()
            .filter_map(|&root| level.prop(root))
            .fold(Bounds::EMPTY, |all, prop| all.union(&prop.bounds()));
        bounds.centre().with_y(bounds.min.y)
    }

    fn decline(&mut self, reason: &str) -> Option<Change> {
        self.notice = Some(reason.to_owned());
        None
    }
}
