//! From where physics left some props, by their convex parts, to where their real shapes stand.

use super::heap::{Heap, Tumbler};
use crate::geometry::tolerance::AGAINST;
use crate::ops::lodge::{Spot, is_lodged, lodged};
use crate::scene::{Draft, Level};
use glam::DQuat;

const PASSES: usize = 6;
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
    let mut stands = vec![false; order.len()];
    for pass in 0..=PASSES + order.len() * usize::from(discards) {
        let mut has_changed = false;
        for (place, tumbler) in order.iter_mut().filter(|(_, tumbler)| !tumbler.is_lost) {
            draft.vacate(tumbler.grab.prop.id());
            stands[*place] = pass > 0 && is_lodged(&tumbler.spot.of(&tumbler.grab), &settings, &draft);
            if !stands[*place] {
                let spot = (pass < PASSES).then(|| lodged(&tumbler.grab, tumbler.spot, &settings, &draft)).flatten();
                tumbler.spot = spot.unwrap_or(tumbler.spot);
                tumbler.is_lost = discards && spot.is_none() && pass > 1;
                has_changed |= spot.is_some() || discards || pass == 0;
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
