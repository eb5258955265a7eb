//! From where physics left some props, by their convex parts, to where their real shapes stand.

use super::heap::{Heap, Tumbler};
use crate::geometry::Ray;
use crate::geometry::tolerance::AGAINST;
use crate::level::{Draft, Level, Pending, Scene, World};
use crate::place::topple::{RigidPose, toppled};
use crate::support::has_landed;
use glam::{DQuat, DVec3};
use std::fmt::Debug;
use std::hash::Hash;

const PASSES: usize = 9;
/// For this many passes, a prop that is stuck waits for its neighbours to move.
const PATIENCE: usize = 2;
/// A turn of less than this is only the solver's jitter.
const JITTER: f64 = 0.2_f64.to_radians();

/// Moves each prop the last little way, from the lowest up, in passes until none changes. It can stop after any prop.
pub struct Polish<Id> {
    /// Whether each prop stands, once it is over.
    pub stands: Vec<bool>,
    /// Whether a prop that will not stand is lost.
    discards: bool,
    /// The level with the props where they are now.
    among: Pending<Id>,
    order: Vec<usize>,
    pass: usize,
    /// How many props this pass has seen.
    seen: usize,
    has_changed: bool,
}

impl<Id: Copy + Eq + Hash + Debug> Polish<Id> {
    pub fn new(heap: &mut Heap<Id>, discards: bool) -> Self {
        let mut among = heap.scenery.clone();
        for tumbler in &mut heap.tumblers {
            let start = RigidPose { rotation: DQuat::IDENTITY, pivot: tumbler.measured.body.pivot };
            if tumbler.pose.rotation.angle_between(start.rotation) < JITTER {
                tumbler.pose.rotation = start.rotation;
                if (tumbler.pose.pivot - start.pivot).with_y(0.0).length() < 0.5 * AGAINST {
                    tumbler.pose.pivot = start.pivot.with_y(tumbler.pose.pivot.y);
                }
            }
            tumbler.pose = if tumbler.is_lost { start } else { tumbler.pose };
            if !(tumbler.is_lost && discards) {
                among.occupy(tumbler.pose.of(&tumbler.measured).prop);
            }
        }
        let mut order: Vec<usize> = (0..heap.tumblers.len()).collect();
        order.sort_by(|&a, &b| heap.tumblers[a].centre().y.total_cmp(&heap.tumblers[b].centre().y));
        Self { stands: vec![false; order.len()], discards, among, order, pass: 0, seen: 0, has_changed: false }
    }

    /// The pass, from 1, and how many props it has seen.
    pub fn progress(&self) -> (usize, usize) {
        (self.pass + 1, self.seen)
    }

    /// Works until about so many units of effort are spent, and says whether it is over.
    pub fn advance<L: Level<Id = Id> + ?Sized>(&mut self, heap: &mut Heap<Id>, level: &L, mut units: i64) -> bool {
        let last_pass = PASSES + self.order.len() * usize::from(self.discards);
        let mut draft = Draft::reopen(level, std::mem::take(&mut self.among));
        while units > 0 {
            if let Some(&place) = self.order.get(self.seen) {
                units -= 1 + self.mend(place, heap, level, &mut draft);
                self.seen += 1;
            } else if self.has_changed && self.pass < last_pass {
                (self.pass, self.seen, self.has_changed) = (self.pass + 1, 0, false);
            } else {
                return true;
            }
        }
        self.among = draft.suspend();
        false
    }

    /// Returns the effort that it took.
    fn mend<L: Level<Id = Id> + ?Sized>(
        &mut self,
        place: usize,
        heap: &mut Heap<Id>,
        level: &L,
        draft: &mut Draft<L>,
    ) -> i64 {
        let (tumbler, settings, pass) = (&mut heap.tumblers[place], &heap.settings, self.pass);
        if tumbler.is_lost {
            return 0;
        }
        draft.vacate(tumbler.measured.prop.id());
        let world = World::by_shape(draft, settings, &tumbler.measured.prop);
        self.stands[place] = pass > 0 && has_landed(&tumbler.pose.of(&tumbler.measured), &world);
        if !self.stands[place] {
            // A poured prop has no place of its own, so it may go to the heap's edge.
            let (reach, scenery) = (if self.discards { 3.0 } else { 1.0 }, Draft::resume(level, &heap.scenery));
            let lodge = |from: RigidPose| toppled(&tumbler.measured, from, f64::INFINITY, &world);
            let slid = || (pass >= PATIENCE).then(|| slides(tumbler, reach, &scenery).find_map(lodge)).flatten();
            let pose = (pass < PASSES).then(|| lodge(tumbler.pose).or_else(slid)).flatten();
            tumbler.pose = pose.unwrap_or(tumbler.pose);
            tumbler.is_lost = self.discards && pose.is_none() && pass >= PATIENCE;
            self.has_changed |= pose.is_some() || self.discards || pass < PATIENCE;
        }
        let spent = world.effort.spent();
        if !tumbler.is_lost {
            draft.occupy(tumbler.pose.of(&tumbler.measured).prop);
        }
        spent
    }
}

/// Where a prop that only friction held could slide to, the nearest first, within `reach` of its lengths. It passes through no wall.
fn slides<S: Scene>(tumbler: &Tumbler<S::Id>, reach: f64, scenery: &S) -> impl Iterator<Item = RigidPose> {
    const WAYS: u32 = 8;
    let ways = (0..WAYS)
        .map(|way| DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(way) / f64::from(WAYS)) * DVec3::X);
    let offsets = [0.03, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0]
        .into_iter()
        .take_while(move |&share| share <= reach)
        .flat_map(move |share| ways.clone().map(move |way| way * share * tumbler.measured.body.longest()));
    let is_open = |by: &DVec3| scenery.cast_ray(&Ray::new(tumbler.centre(), *by), 1.0, &|_| true).is_none();
    offsets.filter(is_open).map(|by| RigidPose { pivot: tumbler.pose.pivot + by, ..tumbler.pose })
}
