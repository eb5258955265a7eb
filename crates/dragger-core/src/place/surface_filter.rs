//! The kind of surface that a stroke keeps to.

use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Hit, Mesh, Ray, Solid};
use crate::level::layout::{Bed, BedKind};
use crate::level::surface_frame::SurfaceFrame;
use crate::level::{Contact, Identity, Layout, Scene, Shape, Target, World};
use crate::support::ground::is_as_large_as_land;
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Floors whose tops are this near in height are one floor.
const FLUSH: f64 = 0.03;
/// A path goes over what is no higher than this, and at least that long.
const KERB: f64 = 0.35;
const KERB_LENGTH: f64 = 1.0;
/// Land that is no thicker than this is a building's floor.
const SLAB: f64 = 1.0;
/// So many points of an outline are asked what they are on.
const MOST_SAMPLES: usize = 24;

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
    kind: BedKind,
    /// Props that are no part of it, whatever their shape.
    not_ground: Arc<FxHashSet<Id>>,
    takes_steps: bool,
}

fn kind_of<Id: Copy>(solid: &Solid<Id>, up: DVec3) -> BedKind {
    match up == DVec3::Y {
        true if solid.is_terrain() => BedKind::Terrain,
        true if is_as_large_as_land(&solid.bounds()) => BedKind::Land,
        _ => BedKind::Object(solid.size()),
    }
}

fn are_alike(a: BedKind, b: BedKind) -> bool {
    if let (BedKind::Object(a), BedKind::Object(b)) = (a, b) { a.abs_diff_eq(b, AGAINST) } else { a == b }
}

impl<Id: Identity> SurfaceFilter<Id> {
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
            kind: kind_of(hit.solid, up),
            not_ground: Arc::default(),
            takes_steps: false,
        };
        let on_plane = |height: f64| Self::on_plane(point, height);
        hit.map(on_solid).or(world.ground().filter(|_| up == DVec3::Y).map(on_plane)).filter(|_| point.is_finite())
    }

    /// That of the kind of floor which most of a line is on.
    pub fn along<S: Scene<Id = Id>>(
        corners: &[DVec3],
        world: &World<S>,
        accept: impl Fn(&Solid<Id>) -> bool,
    ) -> Option<Self> {
        let sides = corners.len().checked_sub(1)?;
        let sample = |place: usize| {
            let along = (place as f64 + 0.5) / MOST_SAMPLES as f64 * sides as f64;
            let point = corners[along as usize].lerp(corners[(along as usize + 1).min(sides)], along.fract());
            Self::at(point, DVec3::Y, world, &accept)
        };
        let found: Vec<Self> = (0..MOST_SAMPLES).filter_map(sample).collect();
        // What is at a corner was aimed at. Between corners a line may be in the air over a ditch, or inside a house.
        let at_corners: Vec<BedKind> = corners
            .iter()
            .take(MOST_SAMPLES)
            .filter_map(|&corner| Some(Self::at(corner, DVec3::Y, world, &accept)?.kind))
            .collect();
        let votes = |surface: &Self| {
            let is_it = |kind: &BedKind| are_alike(*kind, surface.kind);
            let by_corners =
                at_corners.iter().filter(|kind| is_it(kind)).count() * MOST_SAMPLES / at_corners.len().max(1);
            found.iter().filter(|other| is_it(&other.kind)).count() + by_corners
        };
        found.iter().rev().max_by_key(|surface| votes(surface)).cloned()
    }

    /// A layout's own, as the level now has it. One that `has_moved` away from that takes what it has come to.
    pub fn of_layout<S: Scene<Id = Id>>(
        layout: &Layout,
        not_ground: FxHashSet<Id>,
        has_moved: bool,
        world: &World<S>,
    ) -> Option<Self> {
        let (Bed { up, kind, .. }, mut points) = (layout.bed, layout.shape.points());
        points
            .extend(points.windows(2).take(MOST_SAMPLES).map(|pair| pair[0].midpoint(pair[1])).collect::<Vec<DVec3>>());
        let may_be_ground = |solid: &Solid<Id>| !not_ground.contains(&solid.prop());
        let own = |point: &DVec3| {
            let found =
                Self::at(*point, up, world, |solid| may_be_ground(solid) && are_alike(kind_of(solid, up), kind));
            found.filter(|found| are_alike(found.kind, kind))
        };
        let other = |point: &DVec3| {
            Self::at(*point, up, world, |solid| {
                may_be_ground(solid) && !matches!(kind_of(solid, up), BedKind::Object(_))
            })
        };
        let plane = || Self::on_plane(DVec3::ZERO, layout.settings.ground_height);
        let surface = match kind {
            _ if layout.is_a_room() => plane(),
            BedKind::Plane if has_moved => points.iter().find_map(other).unwrap_or_else(plane),
            BedKind::Plane => plane(),
            _ => points.iter().find_map(own).or_else(|| points.iter().filter(|_| has_moved).find_map(other))?,
        };
        Some(Self { not_ground: Arc::new(not_ground), takes_steps: matches!(layout.shape, Shape::Path(_)), ..surface })
    }

    fn on_plane(point: DVec3, height: f64) -> Self {
        Self {
            start: Contact { target: Target::Ground, point: point.with_y(height), normal: DVec3::Y },
            up: DVec3::Y,
            frame: SurfaceFrame::WORLD,
            bounds: None,
            shape: None,
            kind: BedKind::Plane,
            not_ground: Arc::default(),
            takes_steps: false,
        }
    }

    /// The same for a copy of the level, whose props have other names. `not_ground` has those that it [`excludes`](Self::excludes).
    pub fn renamed<New>(&self, mut name: impl FnMut(Id) -> New, not_ground: FxHashSet<New>) -> SurfaceFilter<New> {
        let Self { start: Contact { target, point, normal }, up, frame, bounds, kind, takes_steps, .. } = *self;
        let target = if let Target::Prop(prop) = target { Target::Prop(name(prop)) } else { Target::Ground };
        let (start, shape) = (Contact { target, point, normal }, self.shape.clone());
        SurfaceFilter { start, up, frame, bounds, shape, kind, not_ground: not_ground.into(), takes_steps }
    }

    /// What a layout stores of it.
    pub fn bed(&self) -> Bed {
        Bed { up: self.up, kind: self.kind, is_flat: self.start.normal.dot(self.up) > 0.999 }
    }

    pub fn is_terrain(&self) -> bool {
        self.kind == BedKind::Terrain
    }

    pub fn excludes(&self, prop: Id) -> bool {
        self.not_ground.contains(&prop)
    }

    /// Whether a solid is only part of it because a path goes over kerbs and low decks.
    pub fn is_a_step(&self, solid: &Solid<Id>) -> bool {
        let size = solid.bounds().size();
        self.takes_steps
            && size.y <= KERB
            && size.max_element() >= KERB_LENGTH
            && !self.excludes(solid.prop())
            && !self.is_of_its_kind(solid)
    }

    pub fn includes(&self, solid: &Solid<Id>) -> bool {
        (self.is_of_its_kind(solid) && !self.excludes(solid.prop())) || self.is_a_step(solid)
    }

    pub fn is_the_plane(&self) -> bool {
        self.start.target == Target::Ground
    }

    fn is_of_its_kind(&self, solid: &Solid<Id>) -> bool {
        let top = |bounds: Bounds| bounds.centre().dot(self.up) + 0.5 * bounds.size().dot(self.up.abs());
        let is_like = |(mesh, size): &(Arc<Mesh>, DVec3)| {
            Arc::ptr_eq(mesh, solid.mesh()) && solid.size().abs_diff_eq(*size, AGAINST)
        };
        let is_flush = (top(solid.bounds()) - self.bounds.map_or(self.start.point.y, top)).abs() <= FLUSH;
        let is_land = || match (self.kind, kind_of(solid, self.up)) {
            (BedKind::Terrain, BedKind::Land) => solid.bounds().size().y > SLAB,
            (BedKind::Terrain | BedKind::Land, other) => matches!(other, BedKind::Terrain | BedKind::Land),
            _ => false,
        };
        self.start.target == Target::Prop(solid.prop())
            || (is_flush && !self.is_terrain())
            || is_land()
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
