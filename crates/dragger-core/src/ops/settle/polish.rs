//! From where physics left some props, by their convex parts, to where their real shapes stand.

use super::heap::{Heap, Tumbler};
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Ray, effort};
use crate::ops::topple::{Spot, is_lodged, lodged};
use crate::scene::{Draft, Level, Pending, Scene};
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
            let start = Spot { rotation: DQuat::IDENTITY, pivot: tumbler.grab.body.pivot };
            if tumbler.spot.rotation.angle_between(start.rotation) < JITTER {
                tumbler.spot.rotation = start.rotation;
                if (tumbler.spot.pivot - start.pivot).with_y(0.0).length() < 0.5 * AGAINST {
                    tumbler.spot.pivot = start.pivot.with_y(tumbler.spot.pivot.y);
                }
            }
            tumbler.spot = if tumbler.is_lost { start } else { tumbler.spot };
            if !(tumbler.is_lost && discards) {
                among.occupy(tumbler.spot.of(&tumbler.grab).prop);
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

    /// Works until about so many units of [`effort`] are spent, and says whether it is over.
    pub fn advance<L: Level<Id = Id> + ?Sized>(&mut self, heap: &mut Heap<Id>, level: &L, units: i64) -> bool {
        let (until, last_pass) = (effort::left() - units, PASSES + self.order.len() * usize::from(self.discards));
        let mut draft = Draft::reopen(level, std::mem::take(&mut self.among));
        while effort::left() > until {
            if let Some(&place) = self.order.get(self.seen) {
                self.mend(place, heap, level, &mut draft);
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

    fn mend<L: Level<Id = Id> + ?Sized>(&mut self, place: usize, heap: &mut Heap<Id>, level: &L, draft: &mut Draft<L>) {
        let (tumbler, settings, pass) = (&mut heap.tumblers[place], &heap.settings, self.pass);
        if tumbler.is_lost {
            return;
        }
        draft.vacate(tumbler.grab.prop.id());
        self.stands[place] = pass > 0 && is_lodged(&tumbler.spot.of(&tumbler.grab), settings, draft);
        if !self.stands[place] {
            // A poured prop has no place of its own, so it may go to the heap's edge.
            let (reach, scenery) = (if self.discards { 3.0 } else { 1.0 }, Draft::resume(level, &heap.scenery));
            let lodge = |from: Spot| lodged(&tumbler.grab, from, settings, draft);
            let slid = || (pass >= PATIENCE).then(|| slides(tumbler, reach, &scenery).find_map(lodge)).flatten();
            let spot = (pass < PASSES).then(|| lodge(tumbler.spot).or_else(slid)).flatten();
            tumbler.spot = spot.unwrap_or(tumbler.spot);
            tumbler.is_lost = self.discards && spot.is_none() && pass >= PATIENCE;
            self.has_changed |= spot.is_some() || self.discards || pass < PATIENCE;
        }
        if !tumbler.is_lost {
            draft.occupy(tumbler.spot.of(&tumbler.grab).prop);
        }
    }
}

/// Where a prop that only friction held could slide to, the nearest first, within `reach` of its lengths. It passes through no wall.
fn slides<S: Scene>(tumbler: &Tumbler<S::Id>, reach: f64, scenery: &S) -> impl Iterator<Item = Spot> {
    const WAYS: u32 = 8;
    let ways = (0..WAYS)
        .map(|way| DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(way) / f64::from(WAYS)) * DVec3::X);
    let offsets = [0.03, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0]
        .into_iter()
        .take_while(move |&share| share <= reach)
        .flat_map(move |share| ways.clone().map(move |way| way * share * tumbler.grab.body.longest()));
    let is_open = |by: &DVec3| scenery.cast_ray(&Ray::new(tumbler.centre(), *by), by.length(), &|_| true).is_none();
    offsets.filter(is_open).map(|by| Spot { pivot: tumbler.spot.pivot + by, ..tumbler.spot })
}
