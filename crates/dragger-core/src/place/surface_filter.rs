//! The kind of surface that a stroke keeps to.

use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Hit, Mesh, Ray, Solid};
use crate::level::surface_frame::SurfaceFrame;
use crate::level::{Contact, Scene, Target, World};
use glam::DVec3;
use std::sync::Arc;

/// A mesh that is this many metres across both ways is landscape, as terrain is.
const LAND: f64 = 8.0;
/// Floors whose tops are this near in height are one floor.
const FLUSH: f64 = 0.03;

/// The land, or else one object with those that are like it or flush with it.
#[derive(Clone, Debug)]
pub struct SurfaceFilter<Id> {
    /// Where the stroke began.
    pub start: Contact<Id>,
    pub up: DVec3,
    pub frame: SurfaceFrame,
    /// The box of what it began on. The plane has none.
    pub bounds: Option<Bounds>,
    shape: Option<(Arc<Mesh>, DVec3)>,
    is_land: bool,
}

fn is_land<Id: Copy>(solid: &Solid<Id>) -> bool {
    solid.is_terrain() || solid.bounds().size().with_y(LAND).min_element() >= LAND
}

impl<Id: Copy + PartialEq> SurfaceFilter<Id> {
    /// That of the first surface beneath a point which `accept` admits.
    pub fn at<S: Scene<Id = Id>>(
        point: DVec3,
        up: DVec3,
        world: &World<S>,
        accept: impl Fn(&Solid<Id>) -> bool,
    ) -> Option<Self> {
        let hit = nearest(point, up, f64::INFINITY, world, accept);
        let on_solid = |hit: Hit<Id>| Self {
            start: Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal: hit.normal },
            up,
            frame: SurfaceFrame::of(hit.solid, hit.normal),
            bounds: Some(hit.solid.bounds()),
            shape: Some((hit.solid.mesh().clone(), hit.solid.size())),
            is_land: up == DVec3::Y && is_land(hit.solid),
        };
        let on_plane = |height: f64| Self {
            start: Contact { target: Target::Ground, point: point.with_y(height), normal: DVec3::Y },
            up,
            frame: SurfaceFrame::WORLD,
            bounds: None,
            shape: None,
            is_land: false,
        };
        hit.map(on_solid).or(world.ground().filter(|_| up == DVec3::Y).map(on_plane)).filter(|_| point.is_finite())
    }

    pub fn is_the_plane(&self) -> bool {
        self.start.target == Target::Ground
    }

    pub fn includes(&self, solid: &Solid<Id>) -> bool {
        let top = |bounds: Bounds| bounds.centre().dot(self.up) + 0.5 * bounds.size().dot(self.up.abs());
        let is_like = |(mesh, size): &(Arc<Mesh>, DVec3)| {
            Arc::ptr_eq(mesh, solid.mesh()) && solid.size().abs_diff_eq(*size, AGAINST)
        };
        let is_flush = (top(solid.bounds()) - self.bounds.map_or(self.start.point.y, top)).abs() <= FLUSH;
        self.start.target == Target::Prop(solid.prop())
            || is_flush
            || (self.is_land && is_land(solid))
            || self.shape.as_ref().is_some_and(is_like)
    }

    /// Its surface nearest to a point, along its up.
    pub fn under<S: Scene<Id = Id>>(&self, point: DVec3, reach: f64, world: &World<S>) -> Option<Contact<Id>> {
        let faces_right =
            |normal: DVec3| if self.up == DVec3::Y { !is_wall(normal) } else { normal.dot(self.up) > 0.5 };
        let hit = nearest(point, self.up, reach, world, |solid| self.includes(solid));
        // The plane is no floor over a cellar, or under a hill.
        let on_plane = || {
            let point = point.with_y(self.start.point.y);
            let covers = |solid: &Solid<Id>| solid.is_terrain() || solid.bounds().min.y < point.y - FLUSH;
            nearest(point, DVec3::Y, f64::INFINITY, world, covers).is_none().then_some(Contact { point, ..self.start })
        };
        hit.map(|hit| Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal: hit.normal })
            .or_else(|| self.is_the_plane().then(on_plane).flatten())
            .filter(|contact| faces_right(contact.normal))
    }
}

/// The nearest face that looks along `up`, beneath a point or over it.
fn nearest<'a, S: Scene>(
    point: DVec3,
    up: DVec3,
    reach: f64,
    world: &World<'a, S>,
    accept: impl Fn(&Solid<S::Id>) -> bool,
) -> Option<Hit<'a, S::Id>> {
    let start = point + up * AGAINST;
    let below = world.cast_ray(&Ray::new(start, -up), reach, &accept);
    let limit = below.filter(|hit| !hit.from_behind).map_or(reach, |hit| hit.distance);
    let above = world.cast_ray(&Ray::new(start, up), limit, &accept).filter(|hit| hit.from_behind);
    above.map(|hit| Hit { normal: -hit.normal, ..hit }).or(below)
}
