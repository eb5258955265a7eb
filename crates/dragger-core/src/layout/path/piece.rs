use super::spans::Size;
use crate::edit::stock::Model;
use crate::geometry::rotation::{basis, between, nearest_axis};
use crate::geometry::tolerance::AGAINST;
use glam::{DQuat, DVec3};

/// A model as it lies along a path.
pub struct Piece<'a, Id> {
    pub model: &'a Model<Id>,
    /// Its own direction that runs along the path, and the axis of that.
    ahead: DVec3,
    pub axis: usize,
    pub size: Size,
    pub width: f64,
}

impl<'a, Id: Copy> Piece<'a, Id> {
    pub fn new(model: &'a Model<Id>, heading: f64) -> Self {
        let (body, side) = (&model.measured.body, model.measured.footing.side);
        let (own, [a, b]) = (body.own.size(), side.across());
        let long = if own[a.max(b)] > own[a.min(b)] * 1.05 { a.max(b) } else { a.min(b) };
        let ahead = DQuat::from_axis_angle(body.up(side), -heading.to_radians()) * body.axes.col(long);
        let axis = nearest_axis(&body.axes, ahead);
        let (ahead, width) = (body.axes.col(axis) * body.axes.col(axis).dot(ahead).signum(), own[a + b - axis]);
        // Kit pieces are made to overlap where they meet.
        let thickness = if model.measured.prop.is_kit() { 0.0 } else { width };
        let size = Size::new(model.measured.pitch()[axis].max(AGAINST), own[side.axis], thickness);
        Self { model, ahead, axis, size, width }
    }

    pub fn turned(&self, way: DVec3, up: DVec3) -> DQuat {
        between(basis(self.model.measured.up(), self.ahead), basis(up.reject_from(way).normalize_or(DVec3::Y), way))
    }

    pub fn is_paving(&self) -> bool {
        self.size.y < 0.5 * self.width
    }

    /// Whether it is a post beside pieces of this length.
    pub fn is_a_post_for(&self, length: f64) -> bool {
        3.0 * self.size.x < length && self.size.y > self.size.x
    }
}
