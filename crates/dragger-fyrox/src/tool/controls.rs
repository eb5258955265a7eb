//! What the keys and the wheel do.

use super::{Context, Dragger, Response, State, select};
use crate::keys::Action;
use crate::session::steer;
use fyrox::gui::message::{ButtonState, KeyCode};
use glam::DVec2;

const WHILE_DRAGGING: &[Action] = &[
    Action::Cancel,
    Action::Spin,
    Action::Tip,
    Action::Stamp,
    Action::FlipOverlap,
    Action::FillRow,
    Action::Scatter,
    Action::HoldHeight,
    Action::Raise,
    Action::Lower,
    Action::HalveGrid,
    Action::DoubleGrid,
    Action::LockAxis,
    Action::MoreKeys,
];
const WITH_A_SELECTION: &[Action] =
    &[Action::Lock, Action::Drop, Action::NudgeLeft, Action::NudgeRight, Action::NudgeUp, Action::NudgeDown];

impl Dragger {
    pub(super) fn key(&mut self, code: KeyCode, state: ButtonState, context: &mut Context) -> Response {
        let fresh = self.keyboard.key(code, state);
        let offered = match self.is_active() {
            true => WHILE_DRAGGING,
            false if context.selection.is_empty() => &[Action::Lock],
            false => WITH_A_SELECTION,
        };
        let action = self.keyboard.action(code, &context.preferences.keys, offered);
        let Some(action) = action.filter(|_| state == ButtonState::Pressed) else {
            return Response::default();
        };
        let mut change = None;
        match (action, &mut self.state) {
            _ if !fresh && !action.repeats() => {}
            (Action::Cancel, _) => _ = self.cancel(context),
            (Action::MoreKeys, _) => self.more_keys ^= true,
            (Action::Lock, _) => {
                let locked = change.insert(select::toggle_lock(self.index.root(), context));
                locked.nodes().for_each(|node| self.index_mut().refresh_node(context.graph, node));
            }
            (Action::Drop, _) => change = Some(self.drop_selection(context)),
            (Action::NudgeLeft, _) => change = Some(self.nudge_selection(DVec2::NEG_X, context)),
            (Action::NudgeRight, _) => change = Some(self.nudge_selection(DVec2::X, context)),
            (Action::NudgeUp, _) => change = Some(self.nudge_selection(DVec2::NEG_Y, context)),
            (Action::NudgeDown, _) => change = Some(self.nudge_selection(DVec2::Y, context)),
            (_, State::Dragging(dragging)) => {
                dragging.solved = None;
                let (session, settings) = (&mut dragging.session, &context.preferences.settings);
                session.row.outdate();
                match action {
                    Action::Stamp => session.stamp(context.graph, &mut self.index, &context.view, settings),
                    Action::FillRow => session.fill_row(context.graph, &mut self.index, &context.view, settings),
                    Action::Scatter => session.flip_scatter(),
                    _ => steer(&mut session.drag, action, settings),
                }
            }
            _ => {}
        }
        Response::consumed(change)
    }

    pub(super) fn wheel(&mut self, notches: f32, context: &Context) -> Response {
        match &mut self.state {
            State::Dragging(dragging) if self.keyboard.modifiers.control => {
                dragging.session.drag.spin(f64::from(notches) * context.preferences.settings.spin_step);
                dragging.solved = None;
                Response::consumed(None)
            }
            _ => Response::default(),
        }
    }
}
