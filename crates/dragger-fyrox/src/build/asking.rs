//! Putting a request to the game's rules and checks.

use super::authority::Authority;
use super::edit::{Edit, PiecePose};
use super::messages::Objection;
use super::reading::Item;
use super::review::Fault;
use super::rules::{Intent, Proposal};
use crate::scene::Id;
use dragger_core::internal::Standing;
use dragger_core::{Bounds, Check, Level, Plan, Player, Refusal, Step, unblocked, vet};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use glam::{DAffine3, DVec3};

/// What the player reaches for as one: all of an undo, pieces that touch, or one edit; and whether it is where they go.
type Reached = (Option<Result<usize, Option<usize>>>, bool);
type Question<'a, D> = (&'a Item<D>, PiecePose, Option<&'a Standing<Id>>, Reached);

impl<D: Clone> Authority<D> {
    /// The point of a prefab's box at a pose that is nearest to a place.
    fn nearest(&self, graph: &Graph, prefab: &str, pose: &PiecePose, to: DVec3) -> DVec3 {
        let (position, turn) = self.authored(prefab);
        let shift = pose.affine() * DAffine3::from_rotation_translation(turn, position).inverse();
        let bounds = self.level(graph).prefab(prefab).map_or(Bounds::of([position]), |prefab| prefab.bounds());
        shift.transform_point3(shift.inverse().transform_point3(to).max(bounds.min).min(bounds.max))
    }

    pub(super) fn ask_rules(
        &self,
        graph: &Graph,
        player: &Player,
        items: &[Item<D>],
        standings: &[Standing<Id>],
    ) -> Result<(), Fault> {
        if self.rules.is_empty() && self.piece_rules.is_empty() {
            return Ok(());
        }
        let mut standings = standings.iter();
        let asked = items.iter().map(|item| (item, item.puts().then(|| standings.next()).flatten())).filter(
            |(item, standing)| !item.is_consequence || standing.is_some_and(|standing| standing.overlapping.is_some()),
        );
        // A move is asked about twice: where the piece is taken from, and where it goes.
        let questions = asked.flat_map(|(item, standing)| {
            let body =
                if item.is_reversal { None } else { Some(standing.map(|standing| standing.body).ok_or(item.place)) };
            let from = item.from.map(|pose| (item, pose, None, (body, false)));
            from.into_iter().chain(standing.map(|standing| (item, item.piece.pose, Some(standing), (body, true))))
        });
        let mut nearest: FxHashMap<&Reached, DVec3> = FxHashMap::default();
        let questions: Vec<Question<D>> = questions.collect();
        for (item, pose, _, body) in &questions {
            let own = self.nearest(graph, &item.piece.prefab, pose, player.position);
            let best = nearest.entry(body).or_insert(own);
            *best = if own.distance(player.position) < best.distance(player.position) { own } else { *best };
        }
        for &(item, pose, standing, ref body) in &questions {
            let intent = match item.edit {
                Edit::Place(_) => Intent::Place,
                Edit::Move(..) => Intent::Move,
                Edit::SetData(..) => Intent::Change,
                _ => Intent::Remove,
            };
            let (placement, inside) = (
                standing.and_then(|standing| standing.step.placement()),
                standing.and_then(|standing| standing.overlapping),
            );
            let overlapping = inside.map(|node| if graph.is_valid_handle(node) { node } else { self.building.group });
            let proposal = Proposal {
                intent,
                player,
                prefab: &item.piece.prefab,
                owner: item.piece.owner.as_deref().filter(|_| item.from.is_some()),
                point: placement.and_then(|placement| placement.contact).map_or(pose.point(), |contact| contact.point),
                nearest: nearest[&body],
                placement,
                overlapping,
                overlaps_its_row: overlapping != inside,
                graph,
            };
            let verdict = self.rules.iter().try_for_each(|rule| rule.check(&proposal));
            let verdict = verdict.and_then(|()| {
                self.piece_rules.iter().try_for_each(|rule| rule(&proposal, &item.piece, &self.building))
            });
            verdict.map_err(|reason| (item.place, Objection::Rule(reason)))?;
        }
        Ok(())
    }

    /// The game's checks, and then the one that every game has.
    pub(super) fn all_checks(&self) -> impl Iterator<Item = &dyn Check<Id>> {
        self.checks.iter().map(|check| &**check).chain([&unblocked as &dyn Check<Id>])
    }

    pub(super) fn ask_checks(
        &self,
        graph: &Graph,
        player: &Player,
        items: &[Item<D>],
        standings: &[Standing<Id>],
    ) -> Result<(), Fault> {
        let is_blocked =
            |standing: &Standing<Id>| standing.step.placement().is_some_and(|placement| placement.blocked.is_some());
        if self.checks.is_empty() && !standings.iter().any(is_blocked) {
            return Ok(());
        }
        let mut standings = standings.iter();
        let step = |item: &Item<D>| {
            match item.edit {
                Edit::Remove(id) => self.building.node(id).map(Step::Remove),
                _ => item.puts().then(|| standings.next().map(|standing| standing.step.clone())).flatten(),
            }
            .filter(|_| !item.is_consequence)
            .map(|step| (item.place, step))
        };
        let (places, steps): (Vec<Option<usize>>, Vec<Step<Id>>) = items.iter().filter_map(step).unzip();
        let checks: Vec<&dyn Check<Id>> = self.all_checks().collect();
        let allowed = vet(Plan::new("", steps.clone()), &self.level(graph), &checks, player);
        let first = steps.iter().zip(&allowed.steps).take_while(|(asked, allowed)| asked == allowed).count();
        let describe = |refusal: &Refusal<Id>| refusal.describe(|node| super::request::name_of(node, graph));
        allowed.skipped.first().map_or(Ok(()), |skipped| {
            Err((places.get(first).copied().flatten(), Objection::Rule(describe(&skipped.refusal))))
        })
    }
}
