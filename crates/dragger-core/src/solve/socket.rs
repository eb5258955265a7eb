//! Joining the prop's sockets to the scene's.

use super::turn::quarter_remainder;
use crate::geometry::Bounds;
use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::CONTACT;
use crate::model::Socket;
use crate::query::Grab;
use crate::query::World;
use crate::scene::Scene;
use glam::{DMat3, DQuat, DVec3};

/// A socket draws the prop from this share of its longest side away. It is over half, so that a
/// floor that is aimed at the edge of another joins it.
const PULL: f64 = 0.75;
/// Each further pair of sockets that meets is worth this share of the pull.
const BONUS: f64 = 0.5;
/// Only the nearest pairs are weighed.
const MOST_PAIRS: usize = 48;

#[derive(Clone, Debug)]
pub struct Join<Id> {
    pub pivot: DVec3,
    pub rotation: DQuat,
    pub at: DVec3,
    /// Every object that has a socket at one of the prop's.
    pub joined: Vec<Id>,
}

/// The ways that the prop can join from near this pose, the best first.
pub fn joins<S: Scene>(grab: &Grab<S::Id>, pivot: DVec3, rotation: DQuat, world: &World<S>) -> Vec<Join<S::Id>> {
    let pull = (PULL * grab.body.longest()).max(0.1);
    let own = |rotation: DQuat| {
        grab.prop.sockets.iter().map(move |(name, at)| (name.as_str(), rotation * (*at - grab.body.pivot)))
    };
    let spread = own(rotation).map(|(_, offset)| offset.length()).fold(0.0, f64::max);
    let others: Vec<Socket<S::Id>> = world.sockets(&Bounds::around(pivot, DVec3::splat(spread + pull)));

    let mut pairs: Vec<(f64, DQuat, DVec3, DVec3)> = Vec::new();
    for other in &others {
        let rotation = squared(grab, rotation, other.heading);
        let near = own(rotation).filter(|(name, _)| *name == other.name).map(|(_, offset)| other.position - offset);
        pairs.extend(near.map(|to| (to.distance(pivot), rotation, to, other.position)).filter(|pair| pair.0 <= pull));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.dedup_by(|a, b| a.2.abs_diff_eq(b.2, CONTACT) && a.1.abs_diff_eq(b.1, CONTACT));

    let weigh = |&(distance, rotation, pivot, at): &(f64, DQuat, DVec3, DVec3)| {
        let meets = |other: &Socket<S::Id>, (name, offset): (&str, DVec3)| {
            name == other.name && other.position.distance(pivot + offset) <= 2.0 * CONTACT
        };
        let met: Vec<&Socket<S::Id>> =
            others.iter().filter(|other| own(rotation).any(|own| meets(other, own))).collect();
        // With every socket on every one of another's, the prop would take that one's place.
        let count = grab.prop.sockets.len();
        let doubles = met
            .iter()
            .any(|other| other.count == count && met.iter().filter(|each| each.prop == other.prop).count() == count);
        let matched = own(rotation).filter(|&own| met.iter().any(|other| meets(other, own))).count();
        let join = Join { pivot, rotation, at, joined: met.iter().map(|other| other.prop).collect() };
        (!doubles).then(|| (distance - pull * BONUS * matched.min(2) as f64, join))
    };
    let mut joins: Vec<(f64, Join<S::Id>)> = pairs.iter().take(MOST_PAIRS).filter_map(weigh).collect();
    joins.sort_by(|a, b| a.0.total_cmp(&b.0));
    joins.into_iter().map(|(_, join)| join).collect()
}

/// The rotation, turned about Y by at most 45° to be square to `heading`.
fn squared<Id>(grab: &Grab<Id>, rotation: DQuat, heading: DVec3) -> DQuat {
    let axes = DMat3::from_quat(rotation) * grab.body.axes;
    let own = axes.col((nearest_axis(&axes, DVec3::Y) + 1) % 3);
    let angle = quarter_remainder(heading.x.atan2(heading.z) - own.x.atan2(own.z));
    if angle.abs() <= crate::geometry::tolerance::NOISE_ANGLE {
        rotation
    } else {
        DQuat::from_rotation_y(angle) * rotation
    }
}
