//! What comes of putting pieces at given poses and of taking others away. A server asks this, with no camera.

#![allow(missing_docs, reason = "only the other Dragger crates see it")]

mod pose;

use crate::edit::drop::drop_all;
use crate::level::{Draft, Level, MeasuredProp, Placement, Pose, Prop, Settings, Step, Target};
use crate::support::structure::{Role, Structure, SupportNodes};
use crate::support::{Strength, overlapping};
use glam::{DQuat, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Debug;
use std::hash::Hash;

/// Each pair of pieces whose boxes meet is judged. The largest request has 26 for each piece, even as a solid block.
const MOST_MEETINGS: usize = 128_000;

/// Why nothing can be said of some puts.
pub enum Unfit {
    MissingPrefab,
    /// Too many of them are in one place.
    Crowded,
}

/// An instance of a prefab at a pose.
pub struct Put<Id> {
    pub prefab: String,
    pub role: Role,
    pub position: DVec3,
    /// From the prefab's authored turn.
    pub turn: DQuat,
    /// The piece that it is, if that is built already, and the turn from where that is.
    pub moved: Option<(Id, DQuat)>,
}

pub struct Rebuild<'a, Id> {
    pub level: &'a dyn Level<Id = Id>,
    pub settings: &'a Settings,
    pub role: &'a dyn Fn(Id) -> Role,
    pub support_nodes: &'a SupportNodes<Id>,
    pub puts: Vec<Put<Id>>,
    pub removed: Vec<Id>,
    /// Pieces that may have lost their support in some other way.
    pub doubted: Vec<Id>,
}

/// How one of the puts would be.
pub struct Standing<Id> {
    /// It has the placement that a drag would have come to.
    pub step: Step<Id>,
    pub overlapping: Option<Id>,
    pub is_held: bool,
    pub touches: bool,
    /// The share of its strength, if it has any.
    pub used: Option<f64>,
    /// The first of the puts that it touches, directly or through others.
    pub body: usize,
    /// What holds it that was there before, if anything does.
    pub holder: Option<Target<Id>>,
}

pub struct Aftermath<Id> {
    pub standings: Vec<Standing<Id>>,
    /// The pieces that lose their support and fall, each with its pivot afterwards and what it lands on.
    pub dropped: Vec<(Id, DVec3, Option<Target<Id>>)>,
    /// Those that lose it, and are too weak or have nowhere to stand.
    pub collapsed: Vec<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Rebuild<'_, Id> {
    pub fn aftermath(&self) -> Result<Aftermath<Id>, Unfit> {
        let gone: Vec<Id> =
            self.removed.iter().copied().chain(self.puts.iter().filter_map(|put| Some(put.moved?.0))).collect();
        let (mut draft, mut new) =
            (Draft::hiding(self.level, gone.iter().flat_map(|&piece| self.level.members(piece))), Vec::new());
        let mut meetings = 0;
        for (put, number) in self.puts.iter().zip(0..) {
            let measured = MeasuredProp::standing(self.level.prefab(&put.prefab).ok_or(Unfit::MissingPrefab)?);
            let placement = pose::unsunk(&measured, measured.at(put.turn, put.position), self.settings, &draft);
            let prop: Prop<Id> = measured.moved_to(&placement).renamed(self.level.spare_id(number));
            let mut met: FxHashSet<Id> = FxHashSet::default();
            draft.visit_props(&prop.bounds(), &mut |other| _ = met.insert(other));
            meetings += met.len();
            if meetings > MOST_MEETINGS {
                return Err(Unfit::Crowded);
            }
            new.push((prop.id(), placement));
            draft.occupy(prop);
        }
        let places: FxHashMap<Id, usize> = new.iter().zip(0..).map(|((id, _), place)| (*id, place)).collect();
        let role = |id: Id| places.get(&id).map_or_else(|| (self.role)(id), |&place| self.puts[place].role);
        let (before, mut after) = (
            Structure::new(self.level, self.settings, self.role, self.support_nodes),
            Structure::new(&draft, self.settings, &role, self.support_nodes),
        );
        let around_the_new = places.keys().flat_map(|&piece| after.supports.neighbours(piece));
        after.changed = gone
            .iter()
            .flat_map(|&piece| before.supports.neighbours(piece))
            .chain(around_the_new)
            .chain(places.keys().copied())
            .collect();

        let was_there = |piece: &Id| !places.contains_key(piece);
        let (bearing, loose): (Vec<Id>, Vec<Id>) = new
            .iter()
            .map(|(id, _)| *id)
            .chain(self.doubted.iter().copied())
            .partition(|&piece| after.strength(piece).is_some());
        let bearing = distinct([bearing, before.borne_by(&gone)], &gone);
        let used: FxHashMap<Id, f64> = bearing.iter().copied().zip(after.used(&bearing)).collect();
        let weak: Vec<Id> = bearing.into_iter().filter(|piece| used[piece] > Strength::LIMIT).collect();
        let collapsed: Vec<Id> = weak.iter().copied().filter(was_there).collect();
        let loose = distinct([loose, before.held_by(&[&gone[..], &collapsed, &self.doubted].concat())], &gone);
        let unheld = after.unheld(&loose, &weak.iter().copied().collect());
        let failing: FxHashSet<Id> = weak.iter().chain(&unheld).copied().collect();

        let bodies = bodies(&after, &new, &places);
        let standing = |(id, placement): (Id, Placement<Id>)| {
            let (put, body) = (&self.puts[places[&id]], bodies[places[&id]]);
            let (placement, holders) = (pose::judged(&after, id, placement), after.holders(id));
            // It is asked about where the draft has it.
            let in_place = Placement {
                poses: draft.prop(id).map_or(Vec::new(), |prop| prop.placement().poses),
                ..placement.clone()
            };
            let overlapping = overlapping(&draft, &Step::Move(in_place), self.settings)
                .or_else(|| pose::twin(&after, id))
                .or_else(|| pose::burying(&after, id));
            let step = match put.moved {
                Some((id, turn)) => Step::Move(Placement {
                    poses: placement.poses.iter().map(|pose| Pose { id, turn, ..*pose }).collect(),
                    ..placement
                }),
                None => Step::Add {
                    prefab: Some(put.prefab.clone()),
                    placement,
                    ids: vec![id],
                    profile: Box::default(),
                    replaces: None,
                    name: None,
                },
            };
            let holder = holders
                .iter()
                .copied()
                .find(|holder| !matches!(holder, Target::Prop(holder) if places.contains_key(holder)));
            Standing {
                step,
                overlapping,
                is_held: !failing.contains(&id),
                touches: !holders.is_empty(),
                used: used.get(&id).copied(),
                body,
                holder,
            }
        };
        let standings = new.into_iter().map(standing).collect();
        let mut aftermath = Aftermath { standings, dropped: Vec::new(), collapsed };
        self.let_fall(&unheld.into_iter().filter(was_there).collect::<Vec<Id>>(), &draft, &role, &mut aftermath);
        Ok(aftermath)
    }

    fn let_fall(
        &self,
        pieces: &[Id],
        level: &dyn Level<Id = Id>,
        role: &dyn Fn(Id) -> Role,
        aftermath: &mut Aftermath<Id>,
    ) {
        let mut draft = Draft::hiding(level, aftermath.collapsed.iter().flat_map(|&piece| level.members(piece)));
        let plan = drop_all(&draft, pieces, &Settings { carry: false, ..*self.settings });
        let falls: Vec<(Id, DVec3, Option<Target<Id>>)> = plan
            .steps
            .iter()
            .filter_map(|step| {
                Some((
                    step.subject()?,
                    step.placement()?.pivot,
                    step.placement()?.contact.map(|contact| contact.target),
                ))
            })
            .collect();
        draft.follow(plan);
        let lost =
            Structure::new(&draft, self.settings, role, &SupportNodes::default()).unheld(pieces, &FxHashSet::default());
        let is_lost: FxHashSet<Id> = lost.iter().copied().collect();
        aftermath.dropped = falls.into_iter().filter(|(piece, ..)| !is_lost.contains(piece)).collect();
        aftermath.collapsed.extend(lost);
    }
}

/// The pieces of some lists, each once, but for those that are gone.
fn distinct<Id: Copy + Eq + Hash>(lists: [Vec<Id>; 2], gone: &[Id]) -> Vec<Id> {
    let mut seen: FxHashSet<Id> = gone.iter().copied().collect();
    lists.into_iter().flatten().filter(|&piece| seen.insert(piece)).collect()
}

/// For each new piece, the place of the first that it touches, directly or through other new ones.
fn bodies<Id: Copy + Eq + Hash + Debug>(
    structure: &Structure<Id>,
    new: &[(Id, Placement<Id>)],
    places: &FxHashMap<Id, usize>,
) -> Vec<usize> {
    let mut bodies: Vec<Option<usize>> = vec![None; new.len()];
    for first in 0..new.len() {
        let mut open = vec![first];
        while let Some(place) = open.pop() {
            if bodies[place].is_none() {
                bodies[place] = Some(first);
                open.extend(structure.supports.neighbours(new[place].0).iter().filter_map(|other| places.get(other)));
            }
        }
    }
    bodies.into_iter().flatten().collect()
}
