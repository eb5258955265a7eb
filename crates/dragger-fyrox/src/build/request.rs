//! From a plan to edits, by way of the game's rules.

use super::cost::Payment;
use super::edit::{Edit, EditError, Piece, PieceId, PiecePose};
use super::messages::{Origin, Request};
use super::mode::BuildMode;
use super::review::{Case, Fault, Ruling};
use super::rules::{Intent, Proposal};
use crate::apply::Transaction;
use crate::convert::{quat, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::index::Targets;
use dragger_core::{Check, Draft, Level, Plan, Player, Pose, Refusal, Skipped, Step, overlapping, supported, vet};
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use glam::DVec3;

/// What a step does to one of its roots.
struct Deed<'a> {
    intent: Intent,
    prefab: &'a str,
    /// The built piece that is moved or removed.
    piece: Option<PieceId>,
    pose: Option<&'a Pose<Id>>,
}

impl<D: Clone + Default> BuildMode<D> {
    /// Asks for those of a plan's steps that the rules allow, as one undo step. Returns the plan as
    /// it was allowed, and shows the player why anything was not. Plans are made on [`level`](Self::level).
    pub fn request(&mut self, graph: &Graph, plan: Plan<Id>) -> Plan<Id> {
        self.request_as(Origin::Game, plan, graph)
    }

    pub(super) fn request_as(&mut self, origin: Origin, plan: Plan<Id>, graph: &Graph) -> Plan<Id> {
        let mut plan = self.vetted(plan, graph);
        let (mut edits, mut reason) = (self.edits(&plan, graph), refusal_in(&plan, graph));
        // A row goes as far as it can.
        while let Err((edit, objection)) = self.send(origin, edits.concat(), graph) {
            let mut ends = edits.iter().scan(0, |end, own| {
                *end += own.len();
                Some(*end)
            });
            let allowed = edit.and_then(|edit| ends.position(|end| end > edit)).unwrap_or(0);
            edits.truncate(allowed);
            let skip = |step: Step<Id>| Skipped::of(&step, Refusal::Rule(objection.to_string()));
            plan.skipped.extend(plan.steps.drain(allowed..).map(skip));
            reason = Some(objection.to_string());
        }
        reason.into_iter().for_each(|reason| self.notify(&reason));
        plan
    }

    /// The edits of each of a plan's steps.
    pub(super) fn edits(&self, plan: &Plan<Id>, graph: &Graph) -> Vec<Vec<Edit<D>>> {
        let of = |step: &Step<Id>| {
            self.deeds(step, graph).iter().flatten().filter_map(|deed| self.edit(deed, graph)).collect()
        };
        plan.steps.iter().map(of).collect()
    }

    /// What the authority would say of some edits, after the requests that have no answer yet.
    pub(super) fn judge(&self, origin: Origin, edits: &[Edit<D>], graph: &Graph) -> Result<Ruling<D>, Fault> {
        let reserved: Vec<Payment> = self.ledger.unanswered().flat_map(|asked| asked.payments.clone()).collect();
        self.authority.review(
            graph,
            &Case { player: Some(&self.player), origin, edits, doubted: &self.held.left, reserved: &reserved },
        )
    }

    /// Puts some edits in the outbox, unless the authority would refuse them.
    pub(super) fn send(&mut self, origin: Origin, mut edits: Vec<Edit<D>>, graph: &Graph) -> Result<(), Fault> {
        let mut payments = Vec::new();
        if self.uses_requests && !edits.is_empty() {
            let ruling = self.judge(origin, &edits, graph)?;
            let own: FxHashSet<PieceId> = edits.iter().map(Edit::piece).collect();
            edits.extend(ruling.edits.into_iter().filter(|edit| matches!(edit, Edit::Ride(id, _) if own.contains(id))));
            payments = ruling.payments;
        }
        self.ledger.ask(Request::new(origin, edits), payments);
        Ok(())
    }

    /// What pieces can rest on, and the catalogue's prefabs.
    pub fn level<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        self.authority.level(graph)
    }

    pub(super) fn vetted(&self, plan: Plan<Id>, graph: &Graph) -> Plan<Id> {
        let level = self.level(graph);
        let mut draft = Draft::new(&level);
        self.hand.iter().flat_map(|hand| &hand.ghosts).for_each(|ghost| draft.hold(ghost.prop.clone()));
        let rules = |level: &dyn Level<Id = Id>, step: &Step<Id>, _: &Player| self.ask_rules(level, step, graph);
        let mut checks: Vec<&dyn Check<Id>> = vec![&supported, &rules];
        checks.extend(self.authority.all_checks());
        vet(plan, &draft, &checks, &self.player)
    }

    /// Asks the rules about picking up, copying or removing a piece that is pointed at.
    pub(super) fn ask_about(&self, intent: Intent, id: PieceId, point: DVec3, graph: &Graph) -> Result<(), String> {
        let piece = self.authority.building.piece(id).ok_or_else(|| EditError::UnknownPiece(id).to_string())?;
        let (player, prefab, owner) = (&self.player, piece.prefab.as_str(), piece.owner.as_deref());
        let proposal = Proposal {
            intent,
            player,
            prefab,
            owner,
            point,
            nearest: point,
            placement: None,
            overlapping: None,
            overlaps_its_row: false,
            graph,
        };
        self.authority.rules.iter().try_for_each(|rule| rule.check(&proposal))
    }

    /// Lets the game's [`Rule`](super::Rule)s serve as a check.
    fn ask_rules(&self, level: &dyn Level<Id = Id>, step: &Step<Id>, graph: &Graph) -> Result<(), Refusal<Id>> {
        let deeds = self.deeds(step, graph).ok_or_else(|| Refusal::Rule("It was not built".to_owned()))?;
        let inside =
            (!self.authority.rules.is_empty()).then(|| overlapping(level, step, &self.preferences.settings)).flatten();
        // A rule may look the node up, and an earlier step's piece has none yet.
        let overlapping =
            inside.map(|node| if graph.is_valid_handle(node) { node } else { self.authority.building.group });
        let (player, placement) = (&self.player, step.placement());
        let aimed_at = placement.map(|placement| placement.contact.map_or(placement.pivot, |contact| contact.point));
        for Deed { intent, prefab, piece, .. } in deeds {
            let piece = piece.and_then(|id| self.authority.building.piece(id));
            let point = aimed_at.or(piece.map(|piece| piece.pose.point())).unwrap_or_default();
            let owner = piece.and_then(|piece| piece.owner.as_deref());
            let proposal = Proposal {
                intent,
                player,
                prefab,
                owner,
                point,
                nearest: point,
                placement,
                overlapping,
                overlaps_its_row: overlapping != inside,
                graph,
            };
            self.authority.rules.iter().try_for_each(|rule| rule.check(&proposal)).map_err(Refusal::Rule)?;
        }
        Ok(())
    }

    /// `None` if one of the step's roots is neither a ghost nor a piece.
    fn deeds<'a>(&'a self, step: &'a Step<Id>, graph: &Graph) -> Option<Vec<Deed<'a>>> {
        let known = |root: Id| {
            let ghost = self.hand.as_ref().and_then(|hand| hand.ghosts.get(hand.place_of(root)?));
            ghost.map(|ghost| (ghost.prefab.as_str(), ghost.moving)).or_else(|| {
                let id = self
                    .authority
                    .building
                    .piece_at(graph, root)
                    .filter(|&id| self.authority.building.node(id) == Some(root))?;
                Some((self.authority.building.piece(id)?.prefab.as_str(), Some(id)))
            })
        };
        let deed = |pose: &'a Pose<Id>| {
            let (prefab, piece) = match step {
                Step::Add { prefab: Some(prefab), .. } => (prefab.as_str(), None),
                Step::Add { .. } => (known(pose.id)?.0, None),
                _ => known(pose.id)?,
            };
            Some(Deed {
                intent: if piece.is_some() { Intent::Move } else { Intent::Place },
                prefab,
                piece,
                pose: Some(pose),
            })
        };
        match *step {
            Step::Remove(root) => {
                known(root).map(|(prefab, piece)| vec![Deed { intent: Intent::Remove, prefab, piece, pose: None }])
            }
            _ => step.placement()?.poses.iter().map(deed).collect(),
        }
    }

    fn edit(&self, &Deed { prefab, piece, pose, .. }: &Deed, graph: &Graph) -> Option<Edit<D>> {
        let Some(pose) = pose else { return piece.map(Edit::Remove) };
        let ghost = self.hand.as_ref().and_then(|hand| hand.place_of(pose.id));
        let data = ghost.and_then(|ghost| self.held.data.get(ghost));
        let of_node =
            self.hand.as_ref().map_or(&Transaction::default(), |hand| &hand.transaction).transform(pose, graph);
        let of_prefab = || {
            let model = self.authority.building.catalogue().get(prefab)?.data_ref();
            let mut transform = model.get_scene().graph[model.get_scene().graph.get_root()].local_transform().clone();
            let rotation = unit_quaternion(pose.turn * quat(transform.rotation()));
            transform.set_position(vector3(pose.position)).set_rotation(rotation);
            Some(transform)
        };
        let pose = PiecePose::of(&of_node.or_else(of_prefab)?);
        let new = || {
            Edit::Place(Piece {
                owner: self.player.name.clone(),
                ..Piece::new(prefab, pose, data.cloned().unwrap_or_default())
            })
        };
        Some(piece.map_or_else(new, |id| Edit::Move(id, pose)))
    }
}

/// Why the last of a plan's skipped steps was, for the player.
pub fn refusal_in(plan: &Plan<Id>, graph: &Graph) -> Option<String> {
    Some(plan.skipped.last()?.refusal.describe(|node| name_of(node, graph)))
}

pub fn name_of(node: Id, graph: &Graph) -> String {
    graph.try_get_node(node).map_or("Another piece".to_owned(), |node| node.name_owned())
}
