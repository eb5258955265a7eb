//! What each key does, by what is under way.

use super::{Command, Context, Dragger, State, select};
use crate::apply::Change;
use crate::input::{Action, Order};
use dragger_core::{Button, Release, ToolKind};

/// The drag's keys that also work on the selection, and after a press that has not moved.
const OF_A_DRAG: &[Action] = &[Action::Spin, Action::Tip, Action::Stamp];
const ON_THE_SELECTION: &[Action] = &[
    Action::SelectCarried,
    Action::SelectSame,
    Action::Settle,
    Action::Turn,
    Action::Tilt,
    Action::Resize,
    Action::Mirror,
    Action::Group,
];

impl Dragger {
    /// Whether an action does something by itself, with a selection and no stroke under way.
    pub fn is_command(action: Action) -> bool {
        action == Action::Lock
            || [OF_A_DRAG, ON_THE_SELECTION, Action::COMMANDS].iter().any(|actions| actions.contains(&action))
    }

    /// Cancels what is under way, and does what an action's key does.
    pub fn perform(&mut self, action: Action, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        self.obey(Order::Act(action), context).and_then(Change::if_any)
    }

    /// The actions that the tool itself takes now. A stroke adds its own.
    pub(super) fn offered(&self, is_selected: bool) -> impl Fn(Action) -> bool + use<> {
        let (is_idle, has_tool) = (!self.is_active(), self.tool != ToolKind::Select);
        let holds_a_prop = matches!(self.state, State::Pressed { on_prop: true });
        move |action| match action {
            Action::Cancel => !is_idle || has_tool,
            Action::Lock | Action::Eyedropper => is_idle,
            _ if OF_A_DRAG.contains(&action) => holds_a_prop || (is_idle && is_selected && !has_tool),
            _ => is_idle && is_selected && Self::is_command(action),
        }
    }

    pub(super) fn obey(&mut self, order: Order, context: &mut Context) -> Option<Change> {
        self.notice = None;
        if matches!(self.state, State::Pressed { .. }) && order != Order::Act(Action::Cancel) {
            self.drag_from_the_press(context);
        }
        let is_the_strokes = |action: Action| {
            action == Action::MoreKeys || self.bench.preview().is_some_and(|preview| preview.actions.contains(&action))
        };
        let command = match order {
            Order::Nothing => return None,
            Order::Act(Action::Cancel) if self.is_active() => return self.cancel(context).then_some(None)?,
            _ if self.is_active() => return self.steer(order, context),
            Order::Act(action) if is_the_strokes(action) => return self.steer(order, context),
            Order::Spin(_) if is_the_strokes(Action::Spin) => return self.steer(order, context),
            Order::Spin(notches) => Command::Turn(notches * context.preferences.settings.spin_step),
            Order::Act(Action::Spin) => Command::Turn(90.0),
            Order::Act(Action::Tip) => Command::Tip,
            Order::Act(Action::Mirror) => Command::Mirror,
            Order::Act(Action::Group) => Command::Group,
            Order::Act(Action::Settle) => Command::Settle,
            Order::Act(Action::SelectSame) => Command::SelectSame,
            Order::Act(Action::SelectCarried) => Command::SelectCarried,
            Order::Act(action) => return self.act(action, context),
        };
        self.start(&command, context)
    }

    /// The actions that are no [`Command`].
    fn act(&mut self, action: Action, context: &mut Context) -> Option<Change> {
        match action {
            Action::Cancel => self.use_tool(ToolKind::Select, context),
            Action::Eyedropper => self.sample(context),
            Action::Stamp => _ = self.take_copy(context),
            Action::Turn | Action::Tilt | Action::Resize => _ = self.dial(action, context),
            Action::Lock => {
                let change = select::toggle_lock(self.index.root(), context);
                change.nodes().for_each(|node| self.index_mut().refresh_node(context.graph, node));
                return Some(change);
            }
            _ => {
                let roots = self.fresh_roots(context);
                let plan = self.bench.obey(Order::Act(action), &context.situation(&self.index, &roots))?;
                return Some(Change::apply(&plan, context.graph, &mut self.index));
            }
        }
        None
    }

    fn drag_from_the_press(&mut self, context: &mut Context) {
        if let Some(Release::Click(pressed)) = self.captures.release(Button::Primary) {
            self.cross_threshold(pressed, context);
            self.update(context);
        }
    }
}
