//! Each frame: solves what is in hand, asks the authority about it, and shows the answer.

use super::hand::{StandIns, Wanted};
use super::{BuildMode, Held, plans};
use crate::build::authority::Loaded;
use crate::build::authority::judge::describe;
use crate::build::protocol::{EditError, Origin};
use crate::input::Action;
use crate::scene::Id;
use crate::show::tint;
use crate::workbench::{Situation, Workbench};
use dragger_core::internal::{Clicks, OpeningStroke};
use dragger_core::{Lens, Phase, Placement, Step, Tone, View};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Follows the camera, the pad's cursor and the scene, and answers the player's requests unless the game does.
    pub fn update(&mut self, graph: &mut Graph, view: View, seconds: f64) {
        self.view = Some(view);
        self.clock += seconds;
        self.notice.take_if(|notice| notice.until <= self.clock);
        self.history.pass_time(seconds);
        if self.lends_settings {
            self.authority.settings = self.preferences.settings;
        }
        // They were made from where the player was.
        self.answer_own_requests(graph);
        self.player.position =
            graph.try_get_node(self.avatar).map_or(view.eye(), |node| crate::convert::point(node.global_position()));

        if self.is_busy() {
            self.authority.building.index.refresh_bodies(graph);
        }
        self.authority.building.update(graph);
        self.hold_again_with_sockets(graph);
        self.authority.building.index.look_from(&view);
        self.bench.section.follow(&mut self.authority.building.index, graph, &view);
        if let Some(motion) = self.bench.devices.pointer.advance(seconds, &view) {
            self.follow(motion, graph);
        }
        self.solve(graph);
        if self.bench.phase() == Some(Phase::Done) {
            self.confirm(graph);
        }
        let is_idle = self.bench.preview().is_none();
        self.pointed_at = is_idle.then(|| self.pointed_piece(graph)).flatten();
        self.quote = self.quote(graph);
        self.highlight_pointed(graph);
    }

    /// What takes the place of an update while nobody builds.
    pub(crate) fn rest(&mut self, graph: &mut Graph, seconds: f64) {
        self.put_away(graph);
        self.history.pass_time(seconds);
        self.answer_own_requests(graph);
        self.authority.building.update(graph);
        if let Ok(avatar) = graph.try_get_node(self.avatar) {
            self.player.position = crate::convert::point(avatar.global_position());
        }
        self.pointed_at = None;
        self.highlight_pointed(graph);
    }

    /// Before the first update, any camera will do.
    pub(super) fn camera(&self) -> View {
        self.view.unwrap_or_else(|| View::looking_at(DVec3::ZERO, DVec3::Z, Lens::Perspective { fov: 1.0 }, DVec2::ONE))
    }

    pub(super) fn take(&mut self, wanted: &[Wanted], held: Held<D>, graph: &mut Graph) -> Result<(), EditError> {
        let (stand_ins, hand) = StandIns::new(wanted, &self.camera(), graph, &mut self.authority.building)?;
        let is_moving = stand_ins.moving().next().is_some();
        self.put_away(graph);
        match (hand, &stand_ins.ghosts[..]) {
            (Some(hand), _) if is_moving => self.bench.begin(Box::new(hand), &[Action::FillRow]),
            (Some(hand), [only]) if held.blueprint.is_none() => {
                self.bench.begin(OpeningStroke::around(hand, &only.prefab, &only.prop), &[])
            }
            (Some(hand), _) => self.bench.begin(Box::new(hand), &[]),
            (None, _) => {}
        }
        let is_early = !self.building().has_joinery;
        self.clicks = Clicks::default();
        (self.hand, self.held) = (Some(stand_ins), Held { is_early, ..held });
        self.solve(graph);
        Ok(())
    }

    /// A piece that was taken while others were loading has no sockets yet.
    fn hold_again_with_sockets(&mut self, graph: &mut Graph) {
        let is_due =
            self.held.is_early && self.building().has_joinery && self.held.blueprint.is_none() && self.holds_new();
        if let Some(prefab) = self.in_hand().filter(|_| is_due).map(str::to_owned) {
            let held = std::mem::take(&mut self.held);
            _ = self.take(&[Wanted { prefab, pose: None, moving: None }], held, graph);
        }
    }

    pub(super) fn with_bench<R>(
        &mut self,
        graph: &Graph,
        selection: &[Id],
        call: impl FnOnce(&mut Workbench, &Situation) -> R,
    ) -> R {
        let (mut settings, world) = (self.preferences.settings, &self.authority.settings);
        // What is solid and what is carried is not for a player to say, and a piece has no scale of its own.
        (settings.targets, settings.use_ground, settings.ground_height) =
            (world.targets, world.use_ground, world.ground_height);
        settings.carry = self.authority.loaded() == Loaded::Carry;
        (settings.stamp_scale, settings.brush_scale, settings.path_stretch) = (0.0, 0.0, false);
        let situation = Situation {
            level: self.authority.level(graph),
            view: self.camera(),
            keys: &self.preferences.keys,
            settings: &settings,
            selection,
            time: self.clock,
        };
        call(&mut self.bench, &situation)
    }

    /// Moves the ghosts, and asks the authority about where they now are.
    pub(super) fn solve(&mut self, graph: &mut Graph) {
        // The game's filter and its rules may answer differently at any time.
        self.bench.outdate();
        self.show_pending(graph);
        if self.view.is_some() {
            self.take_up_tool(graph);
        }
        if self.view.is_none() || !self.with_bench(graph, &[], |bench, now| bench.update(now)) {
            return;
        }
        if let (Some(hand), Some(placement)) = (&mut self.hand, self.bench.placement()) {
            hand.transaction.show(&placement.poses, graph);
        }
        (self.refusal, self.strength_left) = (None, None);
        self.price = self.price_of(self.hand.iter().flat_map(StandIns::new_prefabs));
        let is_changed = |placement: &&Placement<Id>| self.hand.is_some() || !self.is_as_built(placement, graph);
        if let Some(plan) = self.bench.placement().filter(is_changed).and_then(|_| self.bench.plan()) {
            let plan = plans::feasible(plan);
            self.refusal = plan.skipped.last().map(|skipped| describe(&skipped.refusal, graph));
            if self.refusal.is_none() {
                match self.judge(Origin::Click, &self.edits(&plan, graph).concat(), graph) {
                    Ok(ruling) => {
                        self.strength_left = ruling.used.map(|used| (1.0 - used).max(0.0));
                        let replaces =
                            plan.steps.iter().any(|step| matches!(step, Step::Add { replaces: Some(_), .. }));
                        if replaces {
                            self.price = ruling.payments;
                        }
                    }
                    Err(fault) => self.refusal = Some(fault.objection.to_string()),
                }
            }
        }
        self.show_ghosts(graph);
    }

    /// Whether a placement leaves its pieces where they are, as a turn does before the pointer has moved.
    pub(super) fn is_as_built(&self, placement: &Placement<Id>, graph: &Graph) -> bool {
        placement.poses.iter().all(|pose| {
            let is_at = |node: &Node| crate::convert::point(node.global_position()).distance(pose.position) < 1e-4;
            pose.turn.is_near_identity() && graph.try_get_node(pose.id).is_ok_and(is_at)
        })
    }

    fn show_ghosts(&mut self, graph: &mut Graph) {
        let Some(preview) = self.bench.preview() else { return };
        if let Some(hand) = &mut self.hand {
            let warning = preview.placement.as_ref().and_then(tint::warning);
            let color = self.strength_left.map(tint::of_strength).or(warning);
            return hand.set_tint(if self.refusal.is_some() { Some(tint::BLOCKED) } else { color }, graph);
        }
        let mut ghosts = self.ghosts_of_the_stroke();
        self.put_a_price_on(&ghosts);
        if self.refusal.is_some() {
            ghosts.iter_mut().for_each(|ghost| ghost.tone = Tone::Refused);
        }
        self.ghosts.show(&ghosts, Some(&self.authority.building.index), graph);
    }
}
