//! Whether a prop is inside something by more than the contact tolerance.

use super::turned::Turned;
use crate::geometry::crossing::{encloses, first_crossing};
use crate::geometry::{Bounds, Placed, Solid, triangle};
use crate::grab::body::Body;
use crate::tolerance::CONTACT;
use glam::{DAffine3, DMat3, DVec3};

/// Half the tolerance comes from shrinking the prop, which lets it fit a gap exactly. The other
/// half comes from nudging it, which frees the inner faces that shrinking moves the wrong way.
const SKIN: f64 = CONTACT * 0.5;

pub struct Probe<'a> {
    /// The prop's parts, shrunk, with its pivot at the origin.
    pub parts: Vec<Placed<'a>>,
    boxes: Vec<Bounds>,
    pub bounds: Bounds,
    axes: DMat3,
    eye: DVec3,
}

impl<'a> Probe<'a> {
    pub fn new(body: &Body, turned: &Turned<'a>, eye: DVec3) -> Self {
        let axes = DMat3::from_quat(turned.rotation) * body.axes;
        let to_world = DAffine3::from_mat3_translation(axes, axes * body.own.centre());
        let scale = 1.0 - 2.0 * SKIN / body.own.size().max(DVec3::splat(4.0 * SKIN));
        let shrink = to_world * DAffine3::from_scale(scale) * to_world.inverse();
        let parts: Vec<Placed> = turned.parts.iter().map(|part| part.then(&shrink)).collect();
        let boxes: Vec<Bounds> = parts.iter().map(Placed::bounds).collect();
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, part| all.union(part));
        Self { parts, boxes, bounds, axes, eye }
    }

    /// The places in `parts` of those whose boxes meet a region.
    pub fn parts_near(&self, region: Bounds) -> impl Iterator<Item = usize> {
        self.boxes.iter().enumerate().filter(move |(_, part)| part.intersects(&region)).map(|(place, _)| place)
    }

    pub fn overlaps<Id: Copy>(&self, solid: &Solid<Id>, pivot: DVec3) -> bool {
        let fixed = solid.placed().moved(-pivot);
        let bounds = fixed.bounds();
        let near = || self.parts_near(bounds).map(|place| &self.parts[place]);
        // A room or a sky that the camera is in is hollow, whichever way its faces are wound.
        let hollow = bounds.distance_squared(self.eye - pivot) == 0.0;
        // The triangles that crossed before a nudge nearly always cross after it.
        let mut known: Option<(&Placed, (triangle::Triangle, u32))> = None;
        let inside = |nudge: DVec3| {
            known.is_some_and(|(part, (corners, index))| triangle::cross(&corners, &part.moved(nudge).triangle(index)))
                || near().any(|unmoved| {
                    let part = unmoved.moved(nudge);
                    known = first_crossing(&fixed, &part).map(|crossing| (unmoved, crossing));
                    known.is_some() || (!hollow && encloses(&fixed, &part)) || encloses(&part, &fixed)
                })
        };
        let nudges = [1, 0, 2].into_iter().flat_map(|axis| [SKIN, -SKIN].map(|by| self.axes.col(axis) * by));
        std::iter::once(DVec3::ZERO).chain(nudges).all(inside)
    }
}
