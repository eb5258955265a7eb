use crate::model::{Prop, Settings, View};
use crate::query::World;
use crate::scene::{Draft, Scene};
use crate::solve::Site;
use crate::solve::target::{self, Landing};
use glam::{DAffine3, DVec2, DVec3};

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
}

impl<'a, Id: Copy> Frame<'a, Id> {
    /// A frame with nothing selected.
    pub fn new(input: Input, settings: &'a Settings) -> Self {
        Self { input, settings, selection: &[], revision: 0 }
    }

    /// The site under the pointer, on a target or else on the ground.
    pub fn site<S: Scene<Id = Id> + ?Sized>(&self, scene: &S) -> Option<Site> {
        let (scene, ray) = (Draft::new(scene), self.input.view.ray(self.input.cursor));
        let world = World::new(&scene, self.settings, &Prop::new((), DAffine3::IDENTITY));
        let reach = self.input.view.reach(&ray);
        Some(match target::landing(world.look(&ray, reach, |_| true), &ray, world.ground(), f64::INFINITY, reach)? {
            Landing::Solid(hit) => Site::on(hit.point, hit.normal),
            Landing::Ground { point, .. } => Site::on(point, DVec3::Y),
        })
    }
}
