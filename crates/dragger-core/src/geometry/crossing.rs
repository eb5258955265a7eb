//! Where two meshes pass through each other.

use super::hull::Slab;
use super::pairs::{self, Search};
use super::triangle::{self, Triangle};
use super::{Bounds, Placed, Ray};
use glam::DVec3;
use std::ops::ControlFlow;

/// Calls `visit` with each fixed triangle and the index of a prop triangle that crosses it.
pub fn crossings(
    fixed: &Placed,
    prop: &Placed,
    visit: impl FnMut(&Triangle, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut search = Crossings { visit, flow: ControlFlow::Continue(()) };
    pairs::search(fixed, prop, &mut search);
    search.flow
}

/// Some fixed triangle, and the index of a prop triangle that crosses it.
pub fn first_crossing(fixed: &Placed, prop: &Placed) -> Option<(Triangle, u32)> {
    let mut first = None;
    let _ = crossings(fixed, prop, |corners, index| {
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
    let [a, b, c] = inner.triangle(0);
    let point = outer.transform.inverse().transform_point3((a + b + c) / 3.0);
    if !point.is_finite() || outer.mesh.bounds().distance_squared(point) > 0.0 {
        return false;
    }
    let mut open = 0;
    for direction in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        match outer.mesh.cast_ray(&Ray::new(point, direction), f64::INFINITY) {
            Some((index, _)) if triangle::area_vector(&outer.mesh.triangle(index)).dot(direction) > 0.0 => {}
            Some(_) => return false,
            None => open += 1,
        }
    }
    open <= 1
}

struct Crossings<F> {
    visit: F,
    flow: ControlFlow<()>,
}

impl<F: FnMut(&Triangle, u32) -> ControlFlow<()>> Search for Crossings<F> {
    type Hull = Slab;

    #[inline]
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        if fixed.intersects(prop) { 1.0 } else { 0.0 }
    }

    #[inline]
    fn threshold(&self) -> f64 {
        if self.flow.is_break() { 1.0 } else { 0.0 }
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, index: u32) {
        if triangle::cross(fixed, prop) {
            self.flow = (self.visit)(fixed, index);
        }
    }
}
