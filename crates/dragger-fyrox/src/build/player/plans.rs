//! From a plan to a request.

use super::BuildMode;
use crate::apply::Transaction;
use crate::build::authority::Asker;
use crate::build::authority::judge::{Case, Ruling, describe};
use crate::build::protocol::{Edit, Fault, Objection, Origin, Piece, PieceId, PiecePose, Request};
use crate::convert::{quat, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::index::Targets;
use dragger_core::{Plan, Pose, Refusal, Skipped, Step};
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;
use glam::DVec3;

/// What a root of a plan is: a ghost in hand, or a built piece.
struct Subject<'a> {
    prefab: &'a str,
    /// The built piece that it is, or stands in for.
    piece: Option<PieceId>,
}

/// A plan without the steps that the solver found no place for.
pub fn feasible(plan: Plan<Id>) -> Plan<Id> {
    plan.allowed(|step| {
        let placement = step.placement()?;
        (placement.contact.is_none() && !placement.held).then_some(Refusal::Unsupported)
    })
}

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// What pieces can rest on, and the catalogue's prefabs.
    pub fn level<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        self.authority.level(graph)
    }

    /// Asks for those of a plan's steps that the rules allow, as one undo step. Returns the plan as
    /// it was allowed, and shows the player why anything was not. Plans are made on [`level`](Self::level).
    pub fn request(&mut self, graph: &Graph, plan: Plan<Id>) -> Plan<Id> {
        self.request_as(Origin::Game, plan, graph)
    }

    pub(super) fn request_as(&mut self, origin: Origin, plan: Plan<Id>, graph: &Graph) -> Plan<Id> {
        let not_built = || Refusal::Rule("It was not built".to_owned());
        let mut plan = feasible(plan).allowed(|step| self.edits_of(step, graph).is_none().then(not_built));
        let mut edits = self.edits(&plan, graph);
        while let Err(fault) = self.send(origin, edits.concat(), graph) {
            for (place, objection) in self.steps_at_fault(origin, &edits, fault, graph).into_iter().rev() {
                edits.remove(place);
                plan.skipped.push(Skipped::of(&plan.steps.remove(place), Refusal::Rule(objection.to_string())));
            }
        }
        if let Some(skipped) = plan.skipped.last() {
            self.refuse(&describe(&skipped.refusal, graph));
        }
        if let Some((step, placement)) = plan.steps.iter().rev().find_map(|step| Some((step, step.placement()?))) {
            let of_its_root = || Some(self.subject(placement.poses.first()?.id)?.prefab);
            let name =
                if let Step::Add { prefab: Some(prefab), .. } = step { Some(prefab.as_str()) } else { of_its_root() };
            self.attempts.last_placed = Some((name.unwrap_or_default().to_owned(), placement.clone()));
        }
        plan
    }

    /// The steps to leave out after a fault, in order. A rule refuses single steps, and anything else ends a row where it is.
    fn steps_at_fault(
        &self,
        origin: Origin,
        steps: &[Vec<Edit<D>>],
        fault: Fault,
        graph: &Graph,
    ) -> Vec<(usize, Objection)> {
        let mut steps_of_edits = steps.iter().enumerate().flat_map(|(step, edits)| edits.iter().map(move |_| step));
        let mut first = fault.edit.and_then(|edit| steps_of_edits.nth(edit)).unwrap_or(0);
        // Of two steps that are in each other's way, the later one gives way.
        let is_allowed_up_to = |last: &usize| {
            let verdict = self.judge(origin, &steps[..=*last].concat(), graph);
            !verdict.is_err_and(|fault| matches!(fault.objection, Objection::Rule(_)))
        };
        if matches!(fault.objection, Objection::Rule(_)) && is_allowed_up_to(&first) {
            first += Vec::from_iter(first..steps.len() - 1).partition_point(is_allowed_up_to);
        }
        let objection = |place: usize| match fault.objection {
            Objection::Rule(_) if place > first => {
                let alone = self.judge(origin, &steps[place], graph).err()?.objection;
                matches!(alone, Objection::Rule(_)).then_some(alone)
            }
            _ => Some(fault.objection.clone()),
        };
        (first..steps.len()).filter_map(|place| Some((place, objection(place)?))).collect()
    }

    /// What the authority would say of some edits, after the requests that have no answer yet.
    pub(super) fn judge(&self, origin: Origin, edits: &[Edit<D>], graph: &Graph) -> Result<Ruling<D>, Fault> {
        let reserved = self.reserved();
        let case =
            Case { asker: Asker::Own(&self.player), origin, edits, doubted: &self.held.left, reserved: &reserved };
        self.authority.judge(graph, &case)
    }

    /// Sends some edits, or shows why the authority would refuse them.
    pub(super) fn ask_as(&mut self, origin: Origin, edits: Vec<Edit<D>>, graph: &Graph) -> bool {
        self.send(origin, edits, graph).inspect_err(|fault| self.refuse(&fault.objection.to_string())).is_ok()
    }

    /// Puts some edits in the outbox, unless the authority would refuse them.
    fn send(&mut self, origin: Origin, mut edits: Vec<Edit<D>>, graph: &Graph) -> Result<(), Fault> {
        if edits.is_empty() {
            return Ok(());
        }
        let ruling = self.judge(origin, &edits, graph)?;
        let own: FxHashSet<PieceId> = edits.iter().map(Edit::piece).collect();
        edits.extend(ruling.edits.into_iter().filter(|edit| matches!(edit, Edit::Ride(id, _) if own.contains(id))));
        self.history.ask(Request::new(origin, edits), ruling.payments);
        (self.attempts.count, self.attempts.is_refused) = (self.attempts.count + 1, false);
        Ok(())
    }

    /// The edits of each of a plan's steps.
    pub(super) fn edits(&self, plan: &Plan<Id>, graph: &Graph) -> Vec<Vec<Edit<D>>> {
        plan.steps.iter().map(|step| self.edits_of(step, graph).unwrap_or_default()).collect()
    }

    /// `None` if one of the step's roots is neither a ghost nor a piece, or would have another size.
    fn edits_of(&self, step: &Step<Id>, graph: &Graph) -> Option<Vec<Edit<D>>> {
        if let Step::Remove(root) = *step {
            return Some(vec![Edit::Remove(self.subject(root)?.piece?)]);
        }
        let edit = |pose: &Pose<Id>| {
            let subject = match step {
                Step::Add { prefab: Some(prefab), .. } => Subject { prefab, piece: None },
                Step::Add { .. } => Subject { piece: None, ..self.subject(pose.id)? },
                _ => self.subject(pose.id)?,
            };
            self.edit_for(&subject, pose, graph)
        };
        let is_whole = |pose: &&Pose<Id>| pose.scale == 1.0 && pose.stretch == DVec3::ONE;
        step.placement()?.poses.iter().map(|pose| Some(pose).filter(is_whole).and_then(edit)).collect()
    }

    fn subject(&self, root: Id) -> Option<Subject<'_>> {
        if let Some(ghost) = self.hand.as_ref().and_then(|hand| hand.ghosts.get(hand.place_of(root)?)) {
            return Some(Subject { prefab: &ghost.prefab, piece: ghost.moving });
        }
        let piece = self.building().piece(*self.building().by_node.get(&root)?)?;
        Some(Subject { prefab: &piece.prefab, piece: Some(piece.id) })
    }

    fn edit_for(&self, &Subject { prefab, piece }: &Subject, pose: &Pose<Id>, graph: &Graph) -> Option<Edit<D>> {
        let ghost = self.hand.as_ref().and_then(|hand| hand.place_of(pose.id));
        let data = ghost.and_then(|ghost| self.held.data.get(ghost));
        let of_node =
            self.hand.as_ref().map_or(&Transaction::default(), |hand| &hand.transaction).transform(pose, graph);
        let of_prefab = || {
            let model = self.building().catalogue().get(prefab)?.data_ref();
            let mut transform = model.get_scene().graph[model.get_scene().graph.get_root()].local_transform().clone();
            let rotation = unit_quaternion(pose.turn * quat(transform.rotation()));
            transform.set_position(vector3(pose.position)).set_rotation(rotation);
            Some(transform)
        };
        let pose = PiecePose::of(&of_node.or_else(of_prefab)?);
        Some(match piece {
            Some(id) => Edit::Move(id, pose),
            None => Edit::Place(Piece {
                owner: self.player.name.clone(),
                ..Piece::new(prefab, pose, data.cloned().unwrap_or_default())
            }),
        })
    }
}
