//! The end of a fall: a prop drops until it touches, and tips until the judge passes it.

use crate::geometry::Ray;
use crate::geometry::tolerance::{AGAINST, CONTACT, NOISE};
use crate::level::bonds::Hold;
use crate::level::{MeasuredProp, Scene, Settings, Turned, World};
use crate::support::Judge;
use crate::support::fall::Sweep;
use glam::{DQuat, DVec3};

const FIRST_TIP: f64 = 4.0_f64.to_radians();
const LEAST_TIP: f64 = 0.01_f64.to_radians();
const MOST_TIPS: usize = 64;
/// A prop comes up out of what it is in by no more than this share of its size.
const MOST_RISE: f64 = 0.1;

/// A turn about the pivot since the prop was measured, and where the pivot is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidPose {
    pub rotation: DQuat,
    pub pivot: DVec3,
}

impl RigidPose {
    pub fn of<Id: Copy>(self, measured: &MeasuredProp<Id>) -> MeasuredProp<Id> {
        MeasuredProp::standing(measured.moved_to(&measured.at(self.rotation, self.pivot)))
    }
}

/// Where a prop that is let go at a pose comes to stand, however far it has to tip.
pub fn let_go<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    from: RigidPose,
    settings: &Settings,
    scene: &S,
) -> Option<RigidPose> {
    toppled(measured, from, f64::INFINITY, &World::by_shape(scene, settings, &measured.prop))
}

/// The same, within an angle. `None` if it is stuck, has nothing under it or would tip further.
pub fn toppled<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    from: RigidPose,
    most_angle: f64,
    world: &World<S>,
) -> Option<RigidPose> {
    let centre = |pose: RigidPose| pose.pivot + pose.rotation * measured.hull().centre;
    let (mut pose, mut angle, mut tips) = (fallen(measured, from, world)?, FIRST_TIP, 0..MOST_TIPS);
    loop {
        let turned = Turned::by(measured, pose.rotation);
        let judge = Judge::new(measured, &turned, world);
        let judgement = judge.at(pose.pivot);
        let has_landed = judgement.hold().is_some_and(|hold| hold != Hold::Hanging);
        if world.effort.is_spent() || pose.rotation.angle_between(from.rotation) > most_angle {
            return None;
        } else if has_landed {
            return Some(pose);
        }
        let over = judgement.overhang().map(|over| DVec3::new(over.x, 0.0, over.y))?;
        let (hinge, axis) =
            ((centre(pose) - over).with_y(pose.pivot.y + judge.bounds.min.y), DVec3::Y.cross(over.try_normalize()?));
        // A tip that raises it has gone too far.
        pose = loop {
            tips.next().filter(|_| angle >= LEAST_TIP && !world.effort.is_spent())?;
            let tip = DQuat::from_axis_angle(axis, angle);
            let tipped =
                RigidPose { rotation: (tip * pose.rotation).normalize(), pivot: hinge + tip * (pose.pivot - hinge) };
            match fallen(measured, tipped, world).filter(|next| centre(*next).y < centre(pose).y + NOISE) {
                Some(next) => break next,
                None => angle *= 0.5,
            }
        };
    }
}

fn fallen<S: Scene>(measured: &MeasuredProp<S::Id>, pose: RigidPose, world: &World<S>) -> Option<RigidPose> {
    let turned = Turned::by(measured, pose.rotation);
    let (sweep, limit) =
        (Sweep::at(measured, &turned, pose.pivot, world), MOST_RISE * measured.body.longest() + CONTACT);
    let free = Some(sweep.way_out(DVec3::Y, limit, |_| true)).filter(|&free| free <= limit)?;
    let landing = sweep.landing(free, |_| true).map(|(rise, _)| rise);
    let is_over_nothing = |height: f64| {
        let down = Ray::new(sweep.bounds.centre(), DVec3::NEG_Y);
        world.cast_ray(&down, f64::INFINITY, |solid| solid.bounds().min.y < height - AGAINST).is_none()
    };
    let plane = world.ground().filter(|&height| height - sweep.bounds.min.y <= limit && is_over_nothing(height));
    let rise = landing.into_iter().chain(plane.map(|height| height - sweep.bounds.min.y)).reduce(f64::max)?;
    sweep
        .inside(DVec3::Y * rise, |_| true)
        .next()
        .is_none()
        .then_some(RigidPose { pivot: pose.pivot + DVec3::Y * rise, ..pose })
}
