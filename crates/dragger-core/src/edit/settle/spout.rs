//! Where poured props appear: just over the lowest part of the heap, so that they do not bounce away.

use super::heap::{Heap, Tumbler};
use crate::edit::dice::Dice;
use crate::level::MeasuredProp;
use crate::place::SurfaceFilter;
use crate::place::topple::RigidPose;
use glam::{DQuat, DVec3, EulerRot};
use std::f64::consts::{PI, TAU};
use std::fmt::Debug;
use std::hash::Hash;

const PLACES_TRIED: usize = 8;
/// A container's mouth is taken to be this share of its width.
const MOUTH: f64 = 0.75;
/// Nothing is poured onto a prop that goes faster than this, unless it has had these steps to stop.
const CALM: f64 = 0.3;
const PATIENCE: u32 = 60;

#[derive(Clone, Copy, Debug)]
pub struct Spout {
    pub centre: DVec3,
    pub radius: f64,
}

impl Spout {
    /// The brush's circle, or the mouth of what it is on if that is smaller.
    pub fn over<Id>(surface: &SurfaceFilter<Id>, radius: f64) -> Self {
        let mouth = surface.bounds.map(|bounds| Self {
            centre: bounds.centre().with_y(surface.start.point.y),
            radius: bounds.size().x.min(bounds.size().z) * 0.5 * MOUTH,
        });
        mouth.filter(|mouth| mouth.radius < radius).unwrap_or(Self { centre: surface.start.point, radius })
    }

    /// Where to let a prop go, unless it has to wait for the last ones to land. `floor` gives the surface's height near a point.
    pub fn pose<Id: Copy + Eq + Hash + Debug>(
        &self,
        measured: &MeasuredProp<Id>,
        heap: &Heap<Id>,
        floor: impl Fn(DVec3) -> Option<f64>,
        dice: &mut Dice,
    ) -> Option<RigidPose> {
        let (middle, rotation) = (
            measured.body.axes * measured.body.own.centre(),
            DQuat::from_euler(EulerRot::YXZ, dice.either_way(PI), dice.either_way(0.5), dice.either_way(0.5)),
        );
        let radius = measured.hull().corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f64::max);
        let place = |_| {
            let point = self.centre
                + DQuat::from_rotation_y(dice.share() * TAU)
                    * DVec3::X
                    * (self.radius - radius).max(0.0)
                    * dice.share().sqrt();
            // On a slope, the uphill side of the circle is higher than its centre.
            let point = point.with_y(floor(point).map_or(point.y, |floor| floor.max(point.y)));
            let height = |other: &Tumbler<Id>| {
                let clear = (radius + other.radius()).powi(2) - (other.centre() - point).with_y(0.0).length_squared();
                (clear > 0.0 && !other.is_lost)
                    .then(|| (other.centre().y + clear.sqrt(), heap.speed(other).unwrap_or(0.0)))
            };
            let (top, speed) = heap
                .tumblers
                .iter()
                .filter_map(height)
                .fold((point.y + radius, 0.0), |all: (f64, f64), one| (all.0.max(one.0), all.1.max(one.1)));
            (speed < CALM || heap.steps > PATIENCE).then_some(point.with_y(top))
        };
        let centre = (0..PLACES_TRIED).filter_map(place).min_by(|a, b| a.y.total_cmp(&b.y))?;
        Some(RigidPose { rotation, pivot: centre - rotation * middle })
    }
}
