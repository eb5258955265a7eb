use super::aim::Stamp;
use crate::geometry::{Bounds, Ray, Solid, SolidKind};
use crate::prop::Prop;
use crate::scene::{Hit, Scene};
use crate::settings::{RestOn, Settings, Targets};
use crate::socket::Socket;

/// The scene as one prop may use it.
pub struct World<'a, S: Scene> {
    scene: &'a S,
    /// The settings, with the prop's profile applied.
    pub settings: Settings,
    dynamic: bool,
    stamps: &'a [Stamp<S::Id>],
}

impl<'a, S: Scene> World<'a, S> {
    pub fn new(scene: &'a S, settings: &Settings, prop: &Prop<S::Id>, stamps: &'a [Stamp<S::Id>]) -> Self {
        Self { scene, settings: prop.profile.apply(settings), dynamic: prop.dynamic, stamps }
    }

    pub fn ground(&self) -> Option<f64> {
        self.settings.use_ground.then_some(self.settings.ground_height)
    }

    pub fn cast_ray(&self, ray: &Ray, reach: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<Hit<'a, S::Id>> {
        self.scene.cast_ray(ray, reach, &|solid| self.admits(solid) && accept(solid))
    }

    pub fn solids(&self, region: &Bounds) -> Vec<&'a Solid<S::Id>> {
        let mut solids = Vec::new();
        self.scene.visit_solids(region, &mut |solid| {
            if self.admits(solid) {
                solids.push(solid);
            }
        });
        solids
    }

    pub fn sockets(&self, region: &Bounds) -> Vec<Socket<'a, S::Id>> {
        let mut sockets = Vec::new();
        self.scene
            .visit_sockets(region, &mut |socket| sockets.extend((!self.is_passed(socket.prop)).then_some(socket)));
        sockets
    }

    /// Kit pieces are made to overlap each other.
    pub fn interlocks(&self, solid: &Solid<S::Id>) -> bool {
        self.settings.rest_on == RestOn::Grid && solid.is_kit()
    }

    fn is_passed(&self, prop: S::Id) -> bool {
        self.stamps.iter().any(|stamp| stamp.props.contains(&prop))
    }

    fn admits(&self, solid: &Solid<S::Id>) -> bool {
        let wanted = match (self.settings.targets, solid.kind()) {
            (Targets::Both, SolidKind::CoveredCollider) => self.dynamic,
            (Targets::Both, _) => true,
            (Targets::Meshes, kind) => kind == SolidKind::Visible,
            (Targets::Colliders, kind) => kind != SolidKind::Visible,
        };
        wanted && !self.is_passed(solid.prop())
    }
}
