//! Joining the prop's sockets to the scene's.

use super::turn::quarter_remainder;
use crate::geometry::Bounds;
use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::CONTACT;
use crate::level::joints::Joints;
use crate::level::{MeasuredProp, Role, Scene, World, kit_socket};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A socket draws the prop from this share of its longest side away. It is over half, so that a
/// floor that is aimed at the edge of another joins it.
const PULL: f64 = 0.75;
/// Each further pair of sockets that meets is worth this share of the pull.
const BONUS: f64 = 0.5;
/// The same for a raw model. Its sockets are on a grid, so further pairs only break ties.
const KIT_PULL: f64 = 1.0;
const KIT_BONUS: f64 = 0.03;
/// After them, a raw model keeps its heading, and after that a roof takes the highest place.
const FOR_EACH_RADIAN: f64 = 0.005;
const FOR_EACH_METRE_UP: f64 = 0.002;
/// A roof looks for walls up to this many metres over the aim.
const HIGHEST_ROOF: f64 = 30.0;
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

/// How near a prop is to each pose in which it would be joined.
enum Nearness {
    /// By how far its pivot would move.
    OfThePivot(DVec3),
    /// By how far its middle would be from the aim, for a raw model, whose pivot may be anywhere.
    ToTheAim { aim: DVec3, rotation: DQuat },
}

impl Nearness {
    fn distance<Id: Copy>(&self, measured: &MeasuredProp<Id>, pivot: DVec3, turned: DQuat) -> f64 {
        match *self {
            Self::OfThePivot(from) => from.distance(pivot),
            Self::ToTheAim { aim, rotation } => {
                let (offset, length) = (pivot + turned * measured.body.aligned.centre() - aim, measured.body.longest());
                // A roof goes on top of what is aimed at, however high that is.
                let over = if is_a_roof(measured) { offset.y.max(0.0) } else { 0.0 };
                let ties = length * turned.angle_between(rotation) * FOR_EACH_RADIAN - over * FOR_EACH_METRE_UP;
                (offset - DVec3::Y * over).length() + ties
            }
        }
    }
}

fn is_a_roof<Id>(measured: &MeasuredProp<Id>) -> bool {
    measured.prop.has_kit_sockets() && measured.prop.profile.role.is_some_and(Role::is_a_roof)
}

/// A pose in which one of the prop's sockets is at another's.
struct Pair {
    distance: f64,
    rotation: DQuat,
    pivot: DVec3,
    at: DVec3,
}

/// The ways that the prop can join from near this pose, which it has come to from an `aim`. The best is first.
pub fn joins<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    aim: DVec3,
    pivot: DVec3,
    rotation: DQuat,
    world: &World<S>,
) -> Vec<Join<S::Id>> {
    let length = measured.body.longest();
    let (nearness, pull, bonus) = match measured.prop.has_kit_sockets() {
        true => (Nearness::ToTheAim { aim, rotation }, KIT_PULL * length, KIT_BONUS),
        false => (Nearness::OfThePivot(pivot), (PULL * length).max(0.1), BONUS),
    };
    let spread = measured.prop.sockets().map(|own| own.position.distance(measured.body.pivot)).fold(0.0, f64::max);
    let mut region = Bounds::around(pivot, DVec3::splat(spread + pull));
    region.max.y += if is_a_roof(measured) { HIGHEST_ROOF } else { 0.0 };
    let mut pairs: Vec<Pair> = Vec::new();
    for other in &world.sockets(&region) {
        let squared = squared(measured, rotation, other.heading);
        for own in measured.prop.sockets().filter(|own| own.suits(other) && kit_socket::draws(own.name)) {
            let rotation =
                own.facing.zip(other.facing).map_or(squared, |(own, theirs)| face_to_face(squared, own, theirs));
            let pivot = other.position - rotation * (own.position - measured.body.pivot);
            let distance = nearness.distance(measured, pivot, rotation);
            pairs.extend((distance <= pull).then_some(Pair { distance, rotation, pivot, at: other.position }));
        }
    }
    pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    pairs.dedup_by(|a, b| a.pivot.abs_diff_eq(b.pivot, CONTACT) && a.rotation.abs_diff_eq(b.rotation, CONTACT));
    let weigh = |&Pair { distance, rotation, pivot, at }: &Pair| {
        let shift = DAffine3::from_rotation_translation(rotation, pivot - rotation * measured.body.pivot);
        let Joints { joined, matched, intrudes } = world.joints(&measured.prop.clone().shifted(&shift));
        (matched > 0 && !intrudes)
            .then(|| (distance - pull * bonus * matched.min(2) as f64, Join { pivot, rotation, at, joined }))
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
