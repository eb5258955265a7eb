//! What buttons, keys and fingers do in build mode.

use super::hand::ARMS_LENGTH;
use super::history::Travel;
use super::{BuildMode, Pointed};
use crate::build::authority::rules::Intent;
use crate::build::protocol::Origin;
use crate::input::{Action, Input, Motion, Order, PointerType};
use crate::scene::Id;
use crate::workbench::Keystroke;
use dragger_core::internal::{Button, Clicks, Offered, Release};
use dragger_core::{Command, Effect, Ghost, Phase, View};
use fyrox::scene::graph::Graph;

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Acts on one input, and says whether it was build mode's. Keep presses on the game's own
    /// widgets from it.
    pub fn handle(&mut self, graph: &mut Graph, input: &Input) -> bool {
        if self.type_key(input, graph) {
            return true;
        }
        let (is_idle, has_load) = (!self.is_busy(), self.can_flip_load());
        let [can_upgrade, can_repair] =
            [Action::Upgrade, Action::Repair].map(|action| is_idle && self.has_use_for(action));
        let own = |action: Action| match action.listing().offered {
            _ if action == Action::Upgrade => can_upgrade,
            _ if action == Action::Repair => can_repair,
            Offered::InBuildMode | Offered::WithSelected(0) => true,
            Offered::InTheMenu => false,
            Offered::WithSelected(_) => is_idle,
            Offered::InAStroke if action == Action::Confirm => !is_idle,
            Offered::InAStroke => action == Action::LeaveLoad && has_load,
        };
        let (motion, order) = self.bench.read(input, &self.preferences.keys, own);
        // A move alone waits for the frame's update: a fast mouse sends many in each frame.
        let decisive = order.is_some() || motion.is_some_and(|motion| !matches!(motion, Motion::Moved { .. }));
        if decisive {
            self.solve(graph);
        }
        if order.is_some() {
            self.clicks = Clicks::default();
        }
        let consumed = motion.is_some_and(|motion| self.follow(motion, graph))
            | order.map(|order| self.obey(order, graph)).is_some();
        if decisive {
            self.solve(graph);
        }
        consumed
    }

    /// Only a turn or a tilt takes digits: with a piece in hand, games choose the next one with them.
    fn type_key(&mut self, input: &Input, graph: &mut Graph) -> bool {
        let keystroke = match input {
            Input::Os(event) if self.bench.asks_for_a_number() => self.bench.type_key(event),
            _ => None,
        };
        let Some(keystroke) = keystroke else { return false };
        self.solve(graph);
        if keystroke == Keystroke::Enter {
            self.confirm(graph);
        }
        true
    }

    pub(crate) fn follow(&mut self, motion: Motion, graph: &mut Graph) -> bool {
        let threshold = self.preferences.settings.drag_threshold_px * self.view.map_or(1.0, |view| view.scale_factor());
        let (holding, is_finger) = (self.is_busy(), |button| matches!(button, Button::Touch(_)));
        match motion {
            Motion::Pressed(button) if is_finger(button) && self.finger.is_some() => {
                if holding && self.bench.is_enabled(Action::Spin) {
                    self.obey(Order::Act(Action::Spin), graph);
                }
            }
            Motion::Pressed(button) if is_finger(button) || button == Button::Primary => {
                self.finger = Some(button).filter(|&button| is_finger(button));
                let click_action = self.click_action.filter(|_| !holding && self.bench.tool.is_none());
                if (self.holds_new() || click_action.is_some()) && self.is_a_second_click(threshold) {
                    return true;
                } else if let Some(action) = click_action {
                    self.perform(graph, action);
                    return true;
                }
                let picked_up = !holding && self.bench.tool.is_none() && self.pick_up_pointed(graph);
                // A finger aims while it is down, and places when it lifts.
                if self.hand.is_some() && holding && !is_finger(button) {
                    self.confirm(graph);
                } else if self.hand.is_some() || self.with_bench(graph, &[], |bench, now| bench.press(now)) {
                    self.captures.press(button, picked_up, threshold, false);
                }
            }
            Motion::Pressed(Button::Secondary) if self.bench.is_enabled(Action::Cancel) => self.put_away(graph),
            Motion::Moved { delta: delta @ Some(_), finger } => {
                self.captures.move_by(delta, Motion::carries(finger));
                return false;
            }
            Motion::Released(button) => {
                self.finger.take_if(|finger| *finger == button);
                // A piece that was picked up with a click stays in hand until the next one.
                match self.captures.release(button) {
                    Some(Release::Click(true)) | None => return false,
                    Some(_) => self.confirm(graph),
                }
            }
            Motion::Cancelled(button) => {
                self.captures.cancel(|other, _| button.is_none_or(|button| button == other));
                self.finger.take_if(|finger| button.is_none_or(|button| button == *finger));
                if !self.holds_new() {
                    self.put_away(graph);
                }
                return false;
            }
            _ => return false,
        }
        holding || self.is_busy()
    }

    /// Notes a press, and says whether it only completes a double click of the mouse.
    fn is_a_second_click(&mut self, threshold: f64) -> bool {
        let (view, pointer) = (self.camera(), &self.bench.devices.pointer);
        let Some(pixel) = pointer.position(&view).filter(|_| pointer.kind == Some(PointerType::Mouse)) else {
            return false;
        };
        // Under a crosshair, it is the camera that moves between two clicks.
        let sees_the_same = |then: View| {
            let point = then.ray(pixel).origin + then.ray(pixel).direction * ARMS_LENGTH;
            view.project(point).is_some_and(|now| now.distance(pixel) <= threshold)
        };
        if !self.clicked_through.replace(view).is_some_and(sees_the_same) {
            self.clicks = Clicks::default();
        }
        self.clicks.click(pixel, self.clock, threshold)
    }

    pub(crate) fn obey(&mut self, order: Order, graph: &mut Graph) {
        let is_busy = self.is_busy();
        match order {
            Order::Nothing => {}
            Order::Act(Action::Cancel) => self.put_away(graph),
            Order::Act(Action::Confirm) if !is_busy => _ = self.pick_up_pointed(graph),
            Order::Act(Action::Confirm) if !self.bench.takes(Action::Confirm) => self.confirm(graph),
            Order::Act(Action::Remove) => self.remove_at_hand(graph),
            Order::Act(action @ (Action::Upgrade | Action::Repair)) => self.ask_for_upkeep(action, graph),
            Order::Act(action @ (Action::StoreyDown | Action::StoreyUp | Action::DropWalls)) => {
                if let Err(reason) = self.bench.section.change(action, &self.authority.level(graph)) {
                    self.notify(reason);
                }
                self.view
                    .into_iter()
                    .for_each(|view| _ = self.bench.section.follow(&mut self.authority.building.index, graph, &view));
            }
            Order::Act(Action::LeaveLoad) => self.flip_load(graph),
            Order::Act(Action::Undo | Action::Redo) if is_busy && !self.holds_new() => self.put_away(graph),
            Order::Act(action @ (Action::Undo | Action::Redo)) => {
                self.history.travel(if action == Action::Undo { Travel::Undo } else { Travel::Redo });
                self.steer(order, graph);
            }
            // The ghost shows why already.
            Order::Act(Action::Stamp) if self.holds_new() && self.refusal.is_some() => {
                self.refusal.clone().into_iter().for_each(|reason| self.refuse(&reason));
                self.notice = None;
            }
            _ if is_busy => self.steer(order, graph),
            Order::Act(action) if self.bench.takes(action) => self.steer(order, graph),
            Order::Act(Action::Stamp | Action::Eyedropper) => self.take_another(graph),
            Order::Act(action) => self.run_on_pointed(&action.command(), graph),
            Order::Spin(notches) => {
                self.run_on_pointed(&Command::Turn(notches * self.preferences.settings.spin_step), graph);
            }
        }
    }

    /// Passes an order to the stroke, and asks for the steps that come of it.
    fn steer(&mut self, order: Order, graph: &Graph) {
        let Some(plan) = self.with_bench(graph, &[], |bench, now| bench.steer(order, now)) else { return };
        let origin = if order == Order::Act(Action::FillRow) { Origin::Row } else { self.origin() };
        for step in &self.request_as(origin, plan, graph).steps {
            self.bench.took(step, Vec::new());
        }
    }

    pub(crate) fn run_on_pointed(&mut self, command: &Command, graph: &mut Graph) {
        self.put_away(graph);
        let Some(pointed) = self.pointed(graph) else { return };
        let Some(node) = self.building().node(pointed.piece).filter(|_| self.allows(Intent::Move, &[pointed], graph))
        else {
            return;
        };
        let effect = self.with_bench(graph, &[node], |bench, now| {
            let mut frame = bench.frame(now);
            frame.can_scale = false;
            command.effect(&frame, &now.level)
        });
        match effect {
            Effect::Plan(plan) => _ = self.request_as(Origin::Click, plan, graph),
            Effect::Stroke { stroke, .. } => self.bench.begin(stroke, &[]),
            Effect::Declined(reason) => self.notify(&reason),
            _ => {}
        }
    }

    /// Whether something is in hand, or a tool's stroke is under way.
    pub(crate) fn is_busy(&self) -> bool {
        self.bench.phase().is_some_and(|phase| phase != Phase::Waiting)
    }

    /// Whether what is in hand is new, and so stays there when it is placed.
    pub(crate) fn holds_new(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| hand.moving().next().is_none())
    }

    pub(crate) fn confirm(&mut self, graph: &mut Graph) {
        if self.holds_new() {
            return self.obey(Order::Act(Action::Stamp), graph);
        }
        let is_finished = self.with_bench(graph, &[], |bench, now| bench.release(now));
        // What is in hand stays there until it may be put down.
        if let Some(plan) = self.bench.plan().filter(|_| is_finished && (self.hand.is_none() || self.refusal.is_none()))
        {
            // Half a room is of no use to a player who cannot pay for all of it.
            if self.hand.is_none() {
                self.refusal = None;
                self.put_a_price_on(&plan.steps.iter().flat_map(Ghost::of).collect::<Vec<Ghost<Id>>>());
            }
            match self.refusal.take() {
                Some(refusal) => self.refuse(&refusal),
                None => _ = self.request_as(self.origin(), plan, graph),
            }
            self.put_away(graph);
        }
    }

    fn origin(&self) -> Origin {
        if self.held.blueprint.is_some() { Origin::Blueprint } else { Origin::Click }
    }

    /// Asks for the pieces that were picked up to be removed, or else the one under the pointer.
    fn remove_at_hand(&mut self, graph: &mut Graph) {
        let moving = self.hand.iter().flat_map(|hand| hand.moving());
        let mut doomed: Vec<Pointed> = moving.map(|piece| Pointed { piece, point: self.player.position }).collect();
        let in_hand = !doomed.is_empty();
        if !in_hand {
            doomed.extend(self.pointed(graph));
        }
        if self.ask_to_remove(&doomed, graph) && in_hand {
            self.put_away(graph);
        }
    }
}
