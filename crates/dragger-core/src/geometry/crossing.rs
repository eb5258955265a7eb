//! Where two meshes pass through each other.

use super::pairs::Search;
use super::slab::Slab;
use super::triangle::Triangle;
use super::{Bounds, Effort, Placed, Ray, pairs, triangle};
use glam::DVec3;
use std::ops::ControlFlow;

/// Calls `visit` with each fixed triangle and the index of a prop triangle that crosses it.
pub fn crossings(
    fixed: &Placed,
    prop: &Placed,
    effort: &Effort,
    visit: impl FnMut(&Triangle, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // Boxes that are deep in each other are the likeliest to hold a crossing.
    crossings_by(fixed, prop, effort, |shared| (shared.max - shared.min).min_element(), visit)
}

/// The same, in the order of a `rank` of what two boxes share, the highest first. Those that rank below 0 are left out.
pub fn crossings_by(
    fixed: &Placed,
    prop: &Placed,
    effort: &Effort,
    rank: impl Fn(&Bounds) -> f64,
    visit: impl FnMut(&Triangle, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut search = Crossings { rank, visit, flow: ControlFlow::Continue(()) };
    pairs::search(fixed, prop, &mut search, effort);
    search.flow
}

/// Some fixed triangle, and the index of a prop triangle that crosses it.
pub fn first_crossing(fixed: &Placed, prop: &Placed, effort: &Effort) -> Option<(Triangle, u32)> {
    let mut first = None;
    let _ = crossings(fixed, prop, effort, |corners, index| {
        first = Some((*corners, index));
        ControlFlow::Break(())
    });
    first
}

/// Whether `inner` is inside `outer`, given that their faces do not cross.
///
/// From inside, the nearest face in every direction is seen from behind. One direction may find
/// nothing, because game art often has no bottom.
pub fn encloses(outer: &Placed, inner: &Placed) -> bool {
    let (to_outer, count, bounds) = (outer.transform.inverse(), inner.mesh.triangles().len(), outer.mesh.bounds());
    let hair = bounds.size().max_element() * 1e-6;
    // A face that lies on one of the outer mesh's says nothing, so another is asked.
    let witness = |index: usize| {
        let [a, b, c] = inner.triangle(index as u32);
        let point = to_outer.transform_point3((a + b + c) / 3.0);
        if !point.is_finite() || bounds.distance_squared(point) > hair * hair {
            return Some(false);
        }
        let cast = |way: DVec3| outer.mesh.cast_ray(&Ray::new(point, way), f64::INFINITY);
        let from_behind = |(way, hit): (&DVec3, Option<(u32, f64)>)| {
            hit.is_none_or(|(index, _)| triangle::area_vector(&outer.mesh.triangle(index)).dot(*way) > 0.0)
        };
        // Most points are in the open, over the ground. Level rays across that are the slow ones.
        let [up, down] = [DVec3::Y, DVec3::NEG_Y].map(cast);
        if up.is_none() && down.is_some_and(|hit| hit.1 > hair) && !from_behind((&DVec3::NEG_Y, down)) {
            return Some(false);
        }
        let ways = [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let hits = [up, down, cast(ways[2]), cast(ways[3]), cast(ways[4]), cast(ways[5])];
        let on_a_face = bounds.distance_squared(point) > 0.0 || hits.iter().flatten().any(|hit| hit.1 <= hair);
        (!on_a_face).then(|| hits.iter().flatten().count() >= 5 && ways.iter().zip(hits).all(from_behind))
    };
    (0..count).step_by(count.div_ceil(6).max(1)).find_map(witness).unwrap_or(false)
}

struct Crossings<R, F> {
    rank: R,
    visit: F,
    flow: ControlFlow<()>,
}

impl<R: Fn(&Bounds) -> f64, F: FnMut(&Triangle, u32) -> ControlFlow<()>> Search for Crossings<R, F> {
    type Hull = Slab;

    #[inline]
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        let shared = fixed.shared_with(prop);
        let rank = (self.rank)(&shared);
        if shared.min.cmple(shared.max).all() && rank >= 0.0 { 1.0 + rank } else { 0.0 }
    }

    #[inline]
    fn threshold(&self) -> f64 {
        if self.flow.is_break() { f64::INFINITY } else { 0.0 }
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, index: u32) {
        if triangle::cross(fixed, prop) {
            self.flow = (self.visit)(fixed, index);
        }
    }
}
