//! From where physics left some props, by their convex parts, to where their real shapes stand.

use super::heap::{Heap, Tumbler};
use crate::geometry::Ray;
use crate::geometry::tolerance::AGAINST;
use crate::ops::lodge::{Spot, is_lodged, lodged};
use crate::scene::{Draft, Level, Scene};
use glam::{DQuat, DVec3};

const PASSES: usize = 9;
/// For this many passes, a prop that is stuck waits for its neighbours to move.
const PATIENCE: usize = 2;
/// A turn of less than this is only the solver's jitter.
const JITTER: f64 = 0.2_f64.to_radians();

/// Moves each prop the last little way, and says of each whether it stands. With `discards`, one that will not is lost.
pub fn polish<L: Level + ?Sized>(heap: &mut Heap<L::Id>, level: &L, discards: bool) -> Vec<bool> {
    let (settings, mut draft) = (heap.settings, Draft::reopen(level, heap.scenery.clone()));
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
            draft.occupy(tumbler.spot.of(&tumbler.grab).prop);
        }
    }
    let mut order: Vec<(usize, &mut Tumbler<L::Id>)> = heap.tumblers.iter_mut().enumerate().collect();
    order.sort_by(|a, b| a.1.centre().y.total_cmp(&b.1.centre().y));
    let scenery = Draft::resume(level, &heap.scenery);
    // A poured prop has no place of its own, so it may go to the heap's edge.
    let (reach, mut stands) = (if discards { 3.0 } else { 1.0 }, vec![false; order.len()]);
    for pass in 0..=PASSES + order.len() * usize::from(discards) {
        let mut has_changed = false;
        for (place, tumbler) in order.iter_mut().filter(|(_, tumbler)| !tumbler.is_lost) {
            draft.vacate(tumbler.grab.prop.id());
            stands[*place] = pass > 0 && is_lodged(&tumbler.spot.of(&tumbler.grab), &settings, &draft);
            if !stands[*place] {
                let lodge = |from: Spot| lodged(&tumbler.grab, from, &settings, &draft);
                let slid = || (pass >= PATIENCE).then(|| slides(tumbler, reach, &scenery).find_map(lodge)).flatten();
                let spot = (pass < PASSES).then(|| lodge(tumbler.spot).or_else(slid)).flatten();
                tumbler.spot = spot.unwrap_or(tumbler.spot);
                tumbler.is_lost = discards && spot.is_none() && pass >= PATIENCE;
                has_changed |= spot.is_some() || discards || pass < PATIENCE;
            }
            if !tumbler.is_lost {
                draft.occupy(tumbler.spot.of(&tumbler.grab).prop);
            }
        }
        if !has_changed {
            break;
        }
    }
    stands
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
