//! The lie of the land beneath a prop.

use super::body::Side;
use super::{MeasuredProp, World};
use crate::geometry::rotation::basis;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::geometry::{Bounds, Hit, Ray, Solid};
use crate::model::{Contact, Target};
use crate::scene::Scene;
use glam::{DQuat, DVec3};

/// Whether a surface is one slope all round a contact, as a ramp or a hill is and a bevel or a heap is not.
pub fn is_even<S: Scene>(&Contact { point, normal, target }: &Contact<S::Id>, width: f64, world: &World<S>) -> bool {
    let (along, slack) = (basis(normal, DVec3::X), 0.1 * width);
    let is_there = |eighths: &u8| {
        let (x, y) = (f64::from(*eighths) * std::f64::consts::FRAC_PI_4).sin_cos();
        let from = point + along * DVec3::new(x * 0.5 * width, y * 0.5 * width, slack);
        let hit = world.cast_ray(&Ray::new(from, -normal), 2.0 * slack, |solid| target == Target::Prop(solid.prop()));
        hit.is_some_and(|hit| hit.normal.dot(normal) > 0.95)
    };
    // At a ramp's edge, half are over nothing.
    target == Target::Ground || (0..8).filter(is_there).count() >= 5
}

/// Whether there is one plane under a point and all round it, so that no slide can steady a prop.
pub fn is_featureless<S: Scene>(&Contact { point, target, .. }: &Contact<S::Id>, width: f64, world: &World<S>) -> bool {
    let under = |point: DVec3| world.cast_ray(&Ray::new(point + DVec3::Y * width, DVec3::NEG_Y), 3.0 * width, |_| true);
    let around = (0..16).map(|step| {
        let (x, z) = (f64::from(step) * std::f64::consts::FRAC_PI_8).sin_cos();
        DVec3::new(x, 0.0, z) * width * if step % 2 == 0 { 1.5 } else { 0.75 }
    });
    let others = world.solids(&Bounds::around(point, DVec3::splat(1.5 * width)));
    let is_plane = |middle: Hit<S::Id>| {
        around
            .map(|offset| point + offset - DVec3::Y * offset.dot(middle.normal) / middle.normal.y)
            .all(|point| under(point).is_some_and(|hit| (hit.point - middle.point).dot(middle.normal).abs() <= CONTACT))
    };
    others.iter().all(|solid| target == Target::Prop(solid.prop()))
        && (target == Target::Ground || under(point).is_some_and(is_plane))
}

/// How far a bedded prop must sink for no daylight to show beneath its base. It is negative if it is deeper already.
pub fn bed_depth<S: Scene>(
    grab: &MeasuredProp<S::Id>,
    side: Side,
    rotation: DQuat,
    pivot: DVec3,
    on: Target<S::Id>,
    world: &World<S>,
) -> f64 {
    const SAMPLES_ALONG_AN_EDGE: u32 = 8;
    let (base, reach) = (grab.base(side), grab.body.widths(side).1);
    // The next tile is ground too, but a crate beside it is not.
    let is_ground = |solid: &Solid<S::Id>| {
        on == Target::Prop(solid.prop()) || solid.bounds().size().with_y(f64::INFINITY).min_element() > reach
    };
    let gap = |point: DVec3| {
        let point = pivot + rotation * point;
        let cast = |way: DVec3| world.cast_ray(&Ray::new(point, way), reach, is_ground);
        let buried = cast(DVec3::Y).filter(|hit| hit.from_behind).map(|hit| -hit.distance);
        let plane = || world.ground().map(|height| point.y - height).filter(|gap| (0.0..=reach).contains(gap));
        buried.or_else(|| cast(DVec3::NEG_Y).map(|hit| hit.distance)).or_else(plane)
    };
    let edges = base.iter().zip(base.iter().cycle().skip(1)).step_by(base.len().div_ceil(32).max(1));
    let rim = edges.flat_map(|(from, to)| {
        (0..SAMPLES_ALONG_AN_EDGE).map(|step| from.lerp(*to, f64::from(step) / f64::from(SAMPLES_ALONG_AN_EDGE)))
    });
    rim.filter_map(gap).reduce(f64::max).unwrap_or(0.0)
}

/// Whether a prop with its pivot here is over an even slope that it does not lean with.
pub fn is_upright_on_a_slope<S: Scene>(grab: &MeasuredProp<S::Id>, pivot: DVec3, world: &World<S>) -> bool {
    let (foot, (narrow, wide)) = (pivot + grab.body.foot(grab.footing.side), grab.body.widths(grab.footing.side));
    world.cast_ray(&Ray::new(foot + DVec3::Y * CONTACT, DVec3::NEG_Y), wide, |_| true).is_some_and(|hit| {
        let contact = Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal: hit.normal };
        grab.up().y > 1.0 - NOISE && hit.normal.y < 1.0 - NOISE && is_even(&contact, narrow, world)
    })
}
