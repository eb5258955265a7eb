use super::joints::{Joints, joints};
use super::{Prop, RestOn, Scene, Settings, Socket, Targets};
use crate::geometry::{Bounds, Effort, Hit, Ray, Solid, SolidKind, first_seen};

const RAY_EFFORT: usize = 10;

/// The scene as one prop may use it.
pub struct World<'a, S: Scene> {
    scene: &'a S,
    /// The settings, with the prop's profile applied.
    pub settings: Settings,
    /// What queries through it may still spend.
    pub effort: Effort,
    dynamic: bool,
}

impl<'a, S: Scene> World<'a, S> {
    pub fn new<Id>(scene: &'a S, settings: &Settings, prop: &Prop<Id>) -> Self {
        Self { scene, settings: prop.profile.apply(settings), effort: Effort::unlimited(), dynamic: prop.dynamic }
    }

    /// The same for judging a prop by its shape. Only a profile makes a kit piece.
    pub fn by_shape<Id>(scene: &'a S, settings: &Settings, prop: &Prop<Id>) -> Self {
        Self::new(scene, &Settings { rest_on: RestOn::Shape, ..*settings }, prop)
    }

    /// The scene as it is for no prop in particular.
    pub fn bare(scene: &'a S, settings: &Settings) -> Self {
        Self { scene, settings: *settings, effort: Effort::unlimited(), dynamic: false }
    }

    pub fn ground(&self) -> Option<f64> {
        self.settings.use_ground.then_some(self.settings.ground_height)
    }

    pub fn cast_ray(&self, ray: &Ray, reach: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<Hit<'a, S::Id>> {
        self.effort.spend(RAY_EFFORT);
        self.scene.cast_ray(ray, reach, &|solid| self.admits(solid) && accept(solid))
    }

    /// The same for an aim, which meets only what is drawn.
    pub fn look(&self, ray: &Ray, reach: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<Hit<'a, S::Id>> {
        first_seen(ray, reach, self.settings.skip_back_faces, |reach, unpassed| {
            self.cast_ray(ray, reach, |solid| accept(solid) && unpassed(solid) && !self.scene.is_cut_away(solid.prop()))
        })
    }

    pub fn solids(&self, region: &Bounds) -> Vec<&'a Solid<S::Id>> {
        let mut solids = Vec::new();
        self.scene.visit_solids(region, &mut |solid| {
            if self.admits(solid) {
                solids.push(solid);
            }
        });
        self.effort.spend(12 + 2 * solids.len());
        solids
    }

    pub fn sockets(&self, region: &Bounds) -> Vec<Socket<'a, S::Id>> {
        let mut sockets = Vec::new();
        self.scene.visit_sockets(region, &mut |socket| sockets.push(socket));
        sockets
    }

    pub fn joints(&self, prop: &Prop<S::Id>) -> Joints<S::Id> {
        joints(prop, self.scene)
    }

    /// Kit pieces are made to overlap each other.
    pub fn interlocks(&self, solid: &Solid<S::Id>) -> bool {
        self.settings.rest_on == RestOn::Grid && solid.is_kit()
    }

    pub fn admits(&self, solid: &Solid<S::Id>) -> bool {
        let wanted = match (self.settings.targets, solid.kind()) {
            (Targets::Both, SolidKind::CoveredCollider) => self.dynamic,
            (Targets::Both, _) => true,
            (Targets::Meshes, kind) => kind == SolidKind::Visible,
            (Targets::Colliders, kind) => kind != SolidKind::Visible,
        };
        (wanted || self.scene.is_obstacle(solid)) && solid.is_collidable()
    }
}
