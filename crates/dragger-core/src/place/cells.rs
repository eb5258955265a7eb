//! The grid along a surface that a search measures its slides in.

use super::rest::Rest;
use crate::geometry::rotation::basis;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Placed};
use crate::level::Scene;
use glam::{DMat3, DVec2, DVec3};

/// A prop is at most this many cells across, and slides by at most this many each way.
pub const ACROSS: usize = 12;
pub const MOST_RINGS: f64 = 18.0;

#[derive(Clone, Copy)]
pub struct Cells {
    /// Z is the surface's normal.
    pub axes: DMat3,
    pub size: DVec2,
    /// The prop's box along the axes, from its pivot.
    pub own: Bounds,
    /// How far it may slide along each.
    pub reach: DVec2,
}

impl Cells {
    /// For a prop that slides by at most `furthest`, and keeps its box within `nearness` of the aim.
    pub fn new<S: Scene>(rest: &Rest<S>, nearness: f64, furthest: f64) -> Self {
        let axes = basis(rest.contact.normal, rest.tangent());
        let end = |sign: f64| DVec3::from(DVec3::AXES.map(|axis| sign * rest.turned.lowest(axes * axis * sign)));
        let own = Bounds { min: end(1.0), max: end(-1.0) };
        let widths = own.size().truncate().max(DVec2::splat(CONTACT));
        let reach = (0.5 * widths + nearness).min(DVec2::splat(furthest));
        Self { axes, size: (widths / ACROSS as f64).max(reach / MOST_RINGS), own, reach }
    }

    /// A slide, in cells.
    pub fn count(&self, slide: DVec3) -> DVec2 {
        (self.axes.transpose() * slide).truncate() / self.size
    }

    /// The four slides that go on from one until the prop's box is flush with that of a mesh, which is measured from the start.
    pub fn flush_with(&self, obstacle: Placed, from: DVec3) -> [DVec3; 4] {
        let (x, y) = (self.axes.x_axis, self.axes.y_axis);
        let sides = [(x, self.own.max.x), (-x, -self.own.min.x), (y, self.own.max.y), (-y, -self.own.min.y)];
        sides.map(|(way, front)| from + way * (obstacle.lowest(way, f64::INFINITY) - front - from.dot(way)))
    }
}
