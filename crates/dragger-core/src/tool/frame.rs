use super::{Amount, View};
use crate::geometry::Solid;
use crate::level::{Draft, Scene, Settings, World};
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
}

impl Input {
    /// Input with no key held.
    pub fn new(view: View, cursor: DVec2) -> Self {
        Self { view, cursor, invert_snap: false, keep_orientation: false }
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
}

impl<'a, Id: Copy> Frame<'a, Id> {
    /// A frame with nothing selected.
    pub fn new(input: Input, settings: &'a Settings) -> Self {
        Self { input, settings, selection: &[], revision: 0, time: 0.0, typed: None, can_scale: true }
    }

    /// The site under the pointer, on a target or else on the ground.
    pub fn site<S: Scene<Id = Id> + ?Sized>(&self, scene: &S) -> Option<Site> {
        self.site_among(scene, |_| true)
    }

    /// The point under the pointer on some turf, or else on the plane that it began in.
    pub(super) fn point_on<S: Scene<Id = Id> + ?Sized>(&self, scene: &S, surface: &SurfaceFilter<Id>) -> Option<DVec3>
    where
        Id: PartialEq,
    {
        let (scene, ray) = (Draft::new(scene), self.input.view.ray(self.input.cursor));
        let reach = self.input.view.reach(&ray);
        let hit = World::bare(&scene, self.settings).look(&ray, reach, |solid| surface.includes(solid));
        let in_plane = || ray.distance_to_plane(surface.start.point, surface.up).filter(|&distance| distance <= reach);
        hit.map(|hit| hit.distance).or_else(in_plane).map(|distance| ray.at(distance)).filter(|point| point.is_finite())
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
