//! Snapping to the grid, along the surface only.

use super::rest::Rest;
use crate::model::Grid;
use crate::model::GridFrame;
use crate::query::surface_frame::{SurfaceFrame, round_to_grid};
use crate::scene::Scene;
use glam::{DVec2, DVec3};

/// On a narrow shelf the spacing is halved, at most this many times.
const HALVINGS: i32 = 3;

/// The grid on a surface, as seen from the snapping point of a prop that has not snapped yet.
pub struct Lattice<'a, S: Scene> {
    rest: &'a Rest<'a, S>,
    /// The pivot, on the surface's plane.
    start: DVec3,
    snap_point: DVec3,
    axes: [DVec3; 2],
    /// The way that the prop may move without leaving a grid point.
    lift: DVec3,
    /// What rounding the third axis adds, on the world's grid.
    third: Option<DVec3>,
    /// The snapping point along `axes`.
    pub coordinates: DVec2,
    pub spacing: f64,
}

impl<'a, S: Scene> Lattice<'a, S> {
    pub fn new(rest: &'a Rest<'a, S>, frame: &SurfaceFrame, start: DVec3, snap_point: DVec3) -> Self {
        let (settings, normal) = (&rest.world.settings, rest.contact.normal);
        let in_world = settings.grid_frame == GridFrame::World;
        let frame = if in_world { &SurfaceFrame::WORLD } else { frame };
        let [first, second, up] = frame.along(normal);
        let point = start + rest.turned.rotation * snap_point - frame.origin;
        Self {
            rest,
            start,
            snap_point,
            axes: [first, second],
            lift: if in_world { normal } else { up * up.dot(normal).signum() },
            third: in_world.then(|| up * (round_to_grid(point.dot(up), settings.grid_size) - point.dot(up))),
            coordinates: DVec2::new(point.dot(first), point.dot(second)),
            spacing: settings.grid_size,
        }
    }

    /// The nearest grid point that keeps the foot on the surface. It may refine the spacing.
    pub fn snap(&mut self) -> Option<DVec3> {
        let nearest = self.round(self.coordinates);
        if let Some(found) = self.at(nearest) {
            return Some(found);
        }
        if self.third.is_some() {
            let pivot = self.rest.settle(self.start + self.offset(nearest), self.lift);
            return Some(pivot);
        }
        let whole = self.spacing;
        (0..=HALVINGS).find_map(|halvings| {
            self.spacing = whole / 2.0_f64.powi(halvings);
            self.around(self.coordinates, 1).into_iter().find_map(|coordinates| self.at(coordinates))
        })
    }

    /// The grid points within `rings` of the one nearest `centre`, nearest to the aim first.
    pub fn around(&self, centre: DVec2, rings: i32) -> Vec<DVec2> {
        let centre = self.round(centre);
        let ring = || (-rings..=rings).rev().map(f64::from);
        let mut points: Vec<DVec2> =
            ring().flat_map(|x| ring().map(move |y| centre + DVec2::new(x, y) * self.spacing)).collect();
        // Distances are compared coarsely, so that equal ones keep the order above: toward +∞.
        points.sort_by_key(|point| (point.distance(self.coordinates) / self.spacing * 1e3).round() as u64);
        points
    }

    /// The prop resting at a grid point, unless that is off the surface.
    pub fn at(&self, coordinates: DVec2) -> Option<DVec3> {
        self.rest.slide(self.start, self.offset(coordinates), self.lift)
    }

    pub fn picture(&self, pivot: DVec3) -> Grid {
        Grid {
            point: self.rest.underside(pivot, self.snap_point),
            steps: self.axes.map(|axis| self.flatten(axis * self.spacing)),
        }
    }

    fn round(&self, coordinates: DVec2) -> DVec2 {
        coordinates.map(|value| round_to_grid(value, self.spacing))
    }

    pub fn offset(&self, coordinates: DVec2) -> DVec3 {
        let by = coordinates - self.coordinates;
        self.flatten(self.axes[0] * by.x + self.axes[1] * by.y + self.third.unwrap_or_default())
    }

    fn flatten(&self, offset: DVec3) -> DVec3 {
        let normal = self.rest.contact.normal;
        offset - self.lift * offset.dot(normal) / self.lift.dot(normal)
    }
}
