//! The lie of the land beneath a prop.

use crate::geometry::rotation::basis;
use crate::geometry::tolerance::{CONTACT, NOISE_ANGLE};
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::body::Side;
use crate::level::{Contact, MeasuredProp, Scene, Target, World};
use glam::{DQuat, DVec3};
use std::f64::consts::FRAC_PI_4;

/// A mesh that is this many metres across both ways is landscape, as terrain is.
const LAND: f64 = 8.0;

pub fn is_as_large_as_land(bounds: &Bounds) -> bool {
    bounds.size().with_y(LAND).min_element() >= LAND
}

/// Whether a surface is one slope all round a contact, as a ramp or a hill is and a bevel or a heap is not.
pub fn is_even<S: Scene>(&Contact { point, normal, target }: &Contact<S::Id>, width: f64, world: &World<S>) -> bool {
    let (along, slack) = (basis(normal, DVec3::X), 0.1 * width);
    let is_there = |eighths: &u8| {
        let (x, y) = (f64::from(*eighths) * FRAC_PI_4).sin_cos();
        let from = point + along * DVec3::new(x * 0.5 * width, y * 0.5 * width, slack);
        let hit = world.cast_ray(&Ray::new(from, -normal), 2.0 * slack, |solid| target == Target::Prop(solid.prop()));
        hit.is_some_and(|hit| hit.normal.dot(normal) > 0.95)
    };
    // At a ramp's edge, half are over nothing.
    target == Target::Ground || (0..8).filter(is_there).count() >= 5
}

/// Whether a bedded prop's base is over a level floor. It stands on that as any prop does,
/// or it would sink through the floor wherever it overhangs a hole or an edge.
pub fn is_over_a_floor<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    side: Side,
    &Contact { point, target, .. }: &Contact<S::Id>,
    world: &World<S>,
) -> bool {
    let foot = measured.foot(side);
    let radius = measured.base(side).iter().map(|corner| corner.distance(foot)).fold(CONTACT, f64::max);
    let is_level_at = |offset: DVec3| {
        let down = Ray::new(point + (offset + DVec3::Y) * radius, DVec3::NEG_Y);
        let hit = world.cast_ray(&down, 2.0 * radius, |solid| target == Target::Prop(solid.prop()))?;
        Some(hit.normal.y > NOISE_ANGLE.cos() && !hit.solid.is_terrain())
    };
    let ring = (0..8).map(|eighths| DQuat::from_rotation_y(f64::from(eighths) * FRAC_PI_4) * DVec3::X * 0.7);
    let samples: Vec<bool> = ring.chain([DVec3::ZERO]).filter_map(is_level_at).collect();
    // At a floor's edge, many are on its bevel.
    3 * samples.iter().filter(|is_level| **is_level).count() > samples.len()
}

/// How far a bedded prop must sink for no daylight to show beneath its base. It is negative if it is deeper already.
pub fn bed_depth<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    side: Side,
    rotation: DQuat,
    pivot: DVec3,
    on: Target<S::Id>,
    world: &World<S>,
) -> f64 {
    const SAMPLES_ALONG_AN_EDGE: u32 = 8;
    let (base, reach) = (measured.base(side), measured.body.widths(side).1);
    // The next tile is ground too, but a crate beside it is not.
    let is_ground = |solid: &Solid<S::Id>| {
        on == Target::Prop(solid.prop()) || solid.bounds().size().with_y(f64::INFINITY).min_element() > reach
    };
    let gap = |point: DVec3| {
        let point = pivot + rotation * point;
        let cast = |way: DVec3| world.cast_ray(&Ray::new(point, way), reach, is_ground);
        let buried = cast(DVec3::Y).filter(|hit| hit.from_behind).map(|hit| -hit.distance);
        let plane = || world.ground().map(|height| point.y - height).filter(|gap| (0.0..=reach).contains(gap));
        buried.or_else(|| cast(DVec3::NEG_Y).filter(|hit| !hit.from_behind).map(|hit| hit.distance)).or_else(plane)
    };
    let edges = base.iter().zip(base.iter().cycle().skip(1)).step_by(base.len().div_ceil(32).max(1));
    let rim = edges.flat_map(|(from, to)| {
        (0..SAMPLES_ALONG_AN_EDGE).map(|step| from.lerp(*to, f64::from(step) / f64::from(SAMPLES_ALONG_AN_EDGE)))
    });
    rim.filter_map(gap).reduce(f64::max).unwrap_or(0.0)
}

/// The widest gap beneath an outline, from the triangles themselves. `None` unless each of its points has just one
/// face that looks up within `reach` of it, as on open ground.
pub fn widest_gap<Id: Copy>(rim: &[DVec3], reach: f64, ground: &[&Solid<Id>]) -> Option<f64> {
    let own = Bounds::of(rim.iter().copied());
    let region = Bounds { min: own.min - DVec3::Y * reach, max: own.max + DVec3::Y * reach };
    let (mut widest, mut covered) = (f64::NEG_INFINITY, 0.0);
    for placed in ground.iter().map(|solid| solid.placed()) {
        let winding = placed.transform.matrix3.determinant().signum();
        placed.triangles_in(&region, |face| {
            let normal = triangle::area_vector(face) * winding;
            for (&from, &to) in rim.iter().zip(rim.iter().cycle().skip(1)).filter(|_| normal.y > 0.0) {
                if let Some(ends) = part_over(face, winding, from, to) {
                    covered += ends[1] - ends[0];
                    let [first, last] = ends.map(|share| (from.lerp(to, share) - face[0]).dot(normal) / normal.y);
                    widest = widest.max(first).max(last);
                }
            }
        });
    }
    ((covered / rim.len() as f64 - 1.0).abs() < 1e-3).then_some(widest)
}

/// The shares of the way along a line between which it is over a face.
fn part_over(face: &Triangle, winding: f64, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    for (start, end) in triangle::edges(face) {
        let [before, after] = [from, to].map(|point| (end - start).cross(point - start).y * winding);
        match (before < 0.0, after < 0.0) {
            (true, true) => return None,
            (true, false) => first = first.max(before / (before - after)),
            (false, true) => last = last.min(before / (before - after)),
            (false, false) => {}
        }
    }
    (first <= last).then_some([first, last])
}
