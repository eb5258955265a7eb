//! Snapping to the grid, along the surface only.

use super::rest::Rest;
use super::search::Slide;
use crate::level::surface_frame::{SurfaceFrame, round_to_grid};
use crate::level::{Grid, GridFrame, Scene};
use glam::{DVec2, DVec3, I64Vec2};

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
    coordinates: DVec2,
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
            self.around().into_iter().find_map(|coordinates| self.at(coordinates))
        })
    }

    /// The nine grid points round the aim, the nearest first.
    fn around(&self) -> Vec<DVec2> {
        let (centre, ring) = (self.round(self.coordinates), || [1.0, 0.0, -1.0].into_iter());
        let mut points: Vec<DVec2> =
            ring().flat_map(|x| ring().map(move |y| centre + DVec2::new(x, y) * self.spacing)).collect();
        // Distances are compared coarsely, so that equal ones keep the order above: toward +∞.
        points.sort_by_key(|point| (point.distance(self.coordinates) / self.spacing * 1e3).round() as u64);
        points
    }

    /// The slides of at most `reach` to the points of this grid and of finer ones.
    pub fn finer_points(&self, reach: f64) -> impl Iterator<Item = Slide> {
        const MOST_RINGS: f64 = 9.0;
        let parts: i64 = if self.spacing > self.rest.body.widths(self.rest.turned.side).0 { 8 } else { 4 };
        let finest = self.spacing / parts as f64;
        let (middle, rings) =
            ((self.coordinates / finest).round().as_i64vec2(), (reach / finest).min(MOST_RINGS) as i64);
        let points = (-rings..=rings)
            .flat_map(move |x| (-rings..=rings).map(move |y| middle.saturating_add(I64Vec2::new(x, y))));
        points.map(move |point| {
            let coarsest = [parts, parts / 2, 2].into_iter().find(|every| point % *every == I64Vec2::ZERO);
            Slide {
                offset: self.offset(point.as_dvec2() * finest),
                spacing: Some(finest * coarsest.unwrap_or(1) as f64),
            }
        })
    }

    /// The prop resting at a grid point, unless that is off the surface.
    fn at(&self, coordinates: DVec2) -> Option<DVec3> {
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

    fn offset(&self, coordinates: DVec2) -> DVec3 {
        let by = coordinates - self.coordinates;
        self.flatten(self.axes[0] * by.x + self.axes[1] * by.y + self.third.unwrap_or_default())
    }

    fn flatten(&self, offset: DVec3) -> DVec3 {
        let normal = self.rest.contact.normal;
        offset - self.lift * offset.dot(normal) / self.lift.dot(normal)
    }
}
