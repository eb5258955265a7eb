use super::{Amount, View};
use crate::geometry::{Ray, Solid};
use crate::level::surface_frame::round_to_grid;
use crate::level::{Draft, Identity, Scene, Settings, World};
use crate::place::target::Landing;
use crate::place::{Site, SurfaceFilter, target};
use glam::{DVec2, DVec3};

/// The camera, the pointer and the keys that are held, for one update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The camera.
    pub view: View,
    /// The pointer, in the view's pixels.
    pub cursor: DVec2,
    /// Inverts `grid_snap` and `soft_snap`.
    pub invert_snap: bool,
    /// Stops the swing, the hanging and the squaring.
    pub keep_orientation: bool,
    /// Has the Room tool cut away.
    pub subtracts: bool,
}

impl Input {
    /// Input with no key held.
    pub fn new(view: View, cursor: DVec2) -> Self {
        Self { view, cursor, invert_snap: false, keep_orientation: false, subtracts: false }
    }
}

/// All that a host tells a tool at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame<'a, Id> {
    /// The camera, the pointer and the keys that are held.
    pub input: Input,
    /// The settings.
    pub settings: &'a Settings,
    /// The roots that a command acts on.
    pub selection: &'a [Id],
    /// A number that changes when the level does.
    pub revision: u64,
    /// A clock in seconds, for what plays by itself.
    pub time: f64,
    /// The number that has been typed, for a stroke that [takes one](super::Preview::takes_number).
    pub typed: Option<Amount>,
    /// Whether the host's props can have a scale of their own.
    pub can_scale: bool,
    /// The storey that a [`Cutaway`](super::Cutaway) shows, counted from 0.
    pub storey: Option<usize>,
}

impl<'a, Id: Copy> Frame<'a, Id> {
    /// A frame with nothing selected.
    pub fn new(input: Input, settings: &'a Settings) -> Self {
        Self { input, settings, selection: &[], revision: 0, time: 0.0, typed: None, can_scale: true, storey: None }
    }

    /// The site under the pointer, on a target or else on the ground.
    pub fn site<S: Scene<Id = Id> + ?Sized>(&self, scene: &S) -> Option<Site> {
        self.site_among(scene, |_| true)
    }

    /// The point under the pointer on a surface, or else on the plane that it began in.
    pub(super) fn point_on<S: Scene<Id = Id> + ?Sized>(&self, scene: &S, surface: &SurfaceFilter<Id>) -> Option<DVec3>
    where
        Id: Identity,
    {
        self.point_over(scene, surface, DVec3::ZERO)
    }

    /// The point of a surface that has the pointer at an offset from it.
    pub(super) fn point_over<S: Scene<Id = Id> + ?Sized>(
        &self,
        scene: &S,
        surface: &SurfaceFilter<Id>,
        offset: DVec3,
    ) -> Option<DVec3>
    where
        Id: Identity,
    {
        let (scene, ray) = (Draft::new(scene), self.input.view.ray(self.input.cursor));
        let (reach, ray) = (self.input.view.reach(&ray), Ray::new(ray.origin - offset, ray.direction));
        let hit = World::bare(&scene, self.settings).look(&ray, reach, |solid| surface.includes(solid));
        let in_plane = || ray.distance_to_plane(surface.start.point, surface.up).filter(|&distance| distance <= reach);
        hit.map(|hit| hit.distance).or_else(in_plane).map(|distance| ray.at(distance)).filter(|point| point.is_finite())
    }

    /// A corner that is aimed at a point of a surface, on the grid if that is on.
    pub(super) fn snapped_on<S: Scene<Id = Id> + ?Sized>(
        &self,
        scene: &S,
        surface: &SurfaceFilter<Id>,
        aimed: DVec3,
    ) -> DVec3
    where
        Id: Identity,
    {
        let on_the_grid = aimed.map(|value| round_to_grid(value, self.settings.grid_size));
        let point = if self.snaps() { aimed + (on_the_grid - aimed).reject_from_normalized(surface.up) } else { aimed };
        surface
            .under(point, f64::INFINITY, &World::bare(&Draft::new(scene), self.settings))
            .map_or(point, |ground| ground.point)
    }

    pub(super) fn prop_under_the_pointer<S: Scene<Id = Id> + ?Sized>(&self, scene: &S) -> Option<Id> {
        self.pointed_among(scene, |_| true).map(|(prop, _)| prop)
    }

    /// The prop under the pointer and the point of it, of the solids that `accept` admits.
    pub(super) fn pointed_among<S: Scene<Id = Id> + ?Sized>(
        &self,
        scene: &S,
        accept: impl Fn(&Solid<Id>) -> bool,
    ) -> Option<(Id, DVec3)> {
        let (scene, ray) = (Draft::new(scene), self.input.view.ray(self.input.cursor));
        World::bare(&scene, self.settings)
            .look(&ray, self.input.view.reach(&ray), accept)
            .map(|hit| (hit.solid.prop(), hit.point))
    }

    /// The point under the pointer in a level plane.
    pub(super) fn point_at_height(&self, height: f64) -> Option<DVec3> {
        let ray = self.input.view.ray(self.input.cursor);
        let distance = ray
            .distance_to_plane(DVec3::Y * height, DVec3::Y)
            .filter(|&distance| distance <= self.input.view.reach(&ray))?;
        Some(ray.at(distance)).filter(|point| point.is_finite())
    }

    /// Whether the grid is on at the moment.
    pub(super) fn snaps(&self) -> bool {
        self.settings.grid_snap != self.input.invert_snap && self.settings.grid_size > 0.0
    }

    pub(super) fn site_among<S: Scene<Id = Id> + ?Sized>(
        &self,
        scene: &S,
        accept: impl Fn(&Solid<Id>) -> bool,
    ) -> Option<Site> {
        let (scene, ray) = (Draft::new(scene), self.input.view.ray(self.input.cursor));
        let world = World::bare(&scene, self.settings);
        let reach = self.input.view.reach(&ray);
        Some(match target::landing(world.look(&ray, reach, accept), &ray, world.ground(), f64::INFINITY, reach)? {
            Landing::Solid(hit) => Site::on(hit.point, hit.normal),
            Landing::Ground { point, .. } => Site::on(point, DVec3::Y),
        })
    }
}
