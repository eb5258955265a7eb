//! Joining the prop's sockets to the scene's.

use super::turn::quarter_remainder;
use crate::geometry::Bounds;
use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::CONTACT;
use crate::level::joints::Joints;
use crate::level::{MeasuredProp, Scene, Socket, World};
use glam::{DAffine3, DMat3, DQuat, DVec3};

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
pub fn joins<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    pivot: DVec3,
    rotation: DQuat,
    world: &World<S>,
) -> Vec<Join<S::Id>> {
    let pull = (PULL * measured.body.longest()).max(0.1);
    let spread = measured.prop.sockets().map(|own| own.position.distance(measured.body.pivot)).fold(0.0, f64::max);
    let others: Vec<Socket<S::Id>> = world.sockets(&Bounds::around(pivot, DVec3::splat(spread + pull)));
    let mut pairs: Vec<(f64, DQuat, DVec3, DVec3)> = Vec::new();
    for other in &others {
        let squared = squared(measured, rotation, other.heading);
        for own in measured.prop.sockets().filter(|own| own.suits(other)) {
            let rotation =
                own.facing.zip(other.facing).map_or(squared, |(own, theirs)| face_to_face(squared, own, theirs));
            let to = other.position - rotation * (own.position - measured.body.pivot);
            pairs.extend((to.distance(pivot) <= pull).then(|| (to.distance(pivot), rotation, to, other.position)));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.dedup_by(|a, b| a.2.abs_diff_eq(b.2, CONTACT) && a.1.abs_diff_eq(b.1, CONTACT));
    let weigh = |&(distance, rotation, pivot, at): &(f64, DQuat, DVec3, DVec3)| {
        let shift = DAffine3::from_rotation_translation(rotation, pivot - rotation * measured.body.pivot);
        let Joints { joined, matched, intrudes } = world.joints(&measured.prop.clone().shifted(&shift));
        (matched > 0 && !intrudes)
            .then(|| (distance - pull * BONUS * matched.min(2) as f64, Join { pivot, rotation, at, joined }))
    };
    let mut joins: Vec<(f64, Join<S::Id>)> = pairs.iter().take(MOST_PAIRS).filter_map(weigh).collect();
    joins.sort_by(|a, b| a.0.total_cmp(&b.0));
    joins.into_iter().map(|(_, join)| join).collect()
}

/// The rotation, turned about Y until a socket's direction opposes another's as far as it can.
fn face_to_face(rotation: DQuat, own: DVec3, theirs: DVec3) -> DQuat {
    let (from, to) = ((rotation * own).with_y(0.0), -theirs.with_y(0.0));
    let angle = from.cross(to).y.atan2(from.dot(to));
    if from.length().min(to.length()) < 0.1 || angle.abs() <= crate::geometry::tolerance::NOISE_ANGLE {
        rotation
    } else {
        DQuat::from_rotation_y(angle) * rotation
    }
}

/// The rotation, turned about Y by at most 45° to be square to `heading`.
fn squared<Id>(measured: &MeasuredProp<Id>, rotation: DQuat, heading: DVec3) -> DQuat {
    let axes = DMat3::from_quat(rotation) * measured.body.axes;
    let own = axes.col((nearest_axis(&axes, DVec3::Y) + 1) % 3);
    let angle = quarter_remainder(heading.x.atan2(heading.z) - own.x.atan2(own.z));
    if angle.abs() <= crate::geometry::tolerance::NOISE_ANGLE {
        rotation
    } else {
        DQuat::from_rotation_y(angle) * rotation
    }
}
