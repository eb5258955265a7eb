//! A model's shape from its pivot, to take measurements on.

use crate::geometry::{Bounds, Ray, Solid, triangle};
use crate::level::{MeasuredProp, Way};
use glam::{DAffine3, DVec3};

/// Its box is sampled this far from its middle, as a share of its size.
const NEAR_THE_RIM: f64 = 0.44;

/// Points are along the world's axes, with the model as it was authored.
#[derive(Clone, Debug)]
pub struct ModelShape {
    solids: Vec<Solid<()>>,
    pub bounds: Bounds,
}

/// A value at each corner of a square, at the middle of each side, and at its middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nine<T>([T; 9]);

impl<T: Copy> Nine<T> {
    /// `value` is given offsets whose X and Z are −1, 0 or 1.
    pub fn of(value: impl Fn(DVec3) -> T) -> Self {
        Self(std::array::from_fn(|place| value(DVec3::new((place % 3) as f64 - 1.0, 0.0, (place / 3) as f64 - 1.0))))
    }

    pub fn at(&self, offset: DVec3) -> T {
        self.0[(offset.x + 1.5) as usize + 3 * (offset.z + 1.5) as usize]
    }

    pub fn values(&self) -> [T; 9] {
        self.0
    }

    /// Each is to the right of one of [`Way::ALL`].
    pub fn corners(&self) -> [T; 4] {
        Way::ALL.map(|way| self.at(way.vector() + way.turned(1).vector()))
    }

    pub fn turned(&self, quarters: usize) -> Self {
        Self::of(|offset| self.at(Way::rotation(quarters).inverse() * offset))
    }
}

impl ModelShape {
    pub fn of<Id: Copy>(measured: &MeasuredProp<Id>) -> Self {
        let from_its_pivot =
            measured.prop.clone().renamed(()).shifted(&DAffine3::from_translation(-measured.body.pivot));
        Self { solids: from_its_pivot.solids().collect(), bounds: measured.body.aligned }
    }

    pub fn size(&self) -> DVec3 {
        self.bounds.size()
    }

    /// How far its box reaches along a way.
    pub fn reach(&self, way: Way) -> f64 {
        self.bounds.min.dot(way.vector()).max(self.bounds.max.dot(way.vector()))
    }

    fn cast(&self, from: DVec3, direction: DVec3) -> Option<DVec3> {
        let hits = self.solids.iter().filter_map(|solid| solid.cast_ray(&Ray::new(from, direction), f64::INFINITY));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|hit| hit.point)
    }

    /// The height of its top over a point.
    pub fn top(&self, point: DVec3) -> Option<f64> {
        self.cast(point.with_y(self.bounds.max.y + 1.0), DVec3::NEG_Y).map(|hit| hit.y)
    }

    /// Whether any of it can be seen from beneath its middle.
    pub fn has_an_underside(&self) -> bool {
        let looks_down = |offset: DVec3| {
            let ray =
                Ray::new((self.bounds.centre() + offset * self.size() * 0.2).with_y(self.bounds.min.y - 1.0), DVec3::Y);
            let hits = self.solids.iter().filter_map(|solid| solid.cast_ray(&ray, f64::INFINITY));
            hits.min_by(|a, b| a.distance.total_cmp(&b.distance)).is_some_and(|hit| !hit.from_behind)
        };
        Nine::of(looks_down).values().contains(&true)
    }

    /// The heights of its top all over its box.
    pub fn tops(&self) -> Nine<Option<f64>> {
        Nine::of(|offset| self.top(self.bounds.centre() + offset * self.size() * NEAR_THE_RIM))
    }

    /// The way through it, if it is a panel.
    pub fn through(&self) -> Way {
        if self.size().x < self.size().z { Way::PlusX } else { Way::PlusZ }
    }

    /// Whether one can see through its middle, at a share of its height.
    pub fn is_open_at(&self, share: f64) -> bool {
        let (through, height) = (self.through().vector(), self.bounds.min.y + share * self.size().y);
        self.cast(self.bounds.centre().with_y(height) - through * self.size(), through).is_none()
    }

    /// The box round the part of it that is in a region.
    pub fn within(&self, region: &Bounds) -> Bounds {
        let mut found = Bounds::EMPTY;
        for solid in &self.solids {
            solid.placed().triangles_in(region, |face| {
                found = triangle::clipped_bounds(face, region).map_or(found, |part| found.union(&part));
            });
        }
        found
    }

    /// The box round its last so many metres along a way.
    pub fn end(&self, way: Way, depth: f64) -> Bounds {
        let along = way.vector();
        self.within(&self.bounds.grown(depth).moved(along * self.size().dot(along.abs())))
    }
}
