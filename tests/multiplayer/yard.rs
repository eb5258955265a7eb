//! A flat world with a few boxes to build, and a player in it.

use dragger_core::{Lens, View};
use dragger_fyrox::Action;
use dragger_fyrox::build::*;
use fyrox::core::algebra::{Matrix4, Vector2, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::NodeMapping;
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};
use glam::{DVec2, DVec3, Vec3};

pub const HEIGHT: f64 = 4.0;
pub const SPAN: f64 = 3.0;

pub fn mesh(graph: &mut Graph, size: [f32; 3]) -> Handle<Node> {
    let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&size.into()));
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(cube)).build();
    MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface]).build(graph).to_base()
}

pub fn body(graph: &mut Graph, size: [f32; 3], kind: RigidBodyType, at: [f32; 3]) -> Handle<Node> {
    let shape = ColliderShape::cuboid(size[0] * 0.5, size[1] * 0.5, size[2] * 0.5);
    let (collider, mesh) = (ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph), mesh(graph, size));
    let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider).with_child(mesh))
        .with_body_type(kind)
        .build(graph);
    graph[body].set_position(Vector3::from(at));
    body.to_base()
}

pub fn model(fill: impl FnOnce(&mut Graph) -> Handle<Node>) -> Model {
    let mut scene = Scene::new();
    fill(&mut scene.graph);
    scene.graph.update_hierarchical_data();
    Model::new(NodeMapping::UseHandles, scene)
}

pub fn prefab(fill: impl FnOnce(&mut Graph) -> Handle<Node>) -> ModelResource {
    ModelResource::new_embedded(model(fill))
}

pub fn catalogue() -> Catalogue {
    let block = Catalogue::default().with("Block", prefab(|graph| mesh(graph, [1.0; 3])));
    block.with_strength(Strength::new(HEIGHT, SPAN)).with("Chest", prefab(|graph| mesh(graph, [0.5; 3])))
}

/// A block costs 4 wood and a chest 2.
pub fn cost(purses: &[&str], wood: i64) -> Cost {
    let mut cost = Cost::default().with_price("Block", "wood", 4).with_price("Chest", "wood", 2);
    purses.iter().for_each(|purse| cost.give(purse, "wood", wood));
    cost
}

pub fn owned(prefab: &str, at: [f32; 3], owner: &str) -> Piece<u32> {
    let mut piece = Piece::new(prefab, PiecePose::at(at), 0);
    piece.owner = Some(owner.to_owned());
    piece
}

pub struct Peer {
    pub scene: Scene,
    pub build: BuildMode<u32>,
}

impl Peer {
    pub fn new(name: &str, rules: impl FnOnce(Authority<u32>) -> Authority<u32>) -> Self {
        Self::in_scene(Scene::new(), catalogue(), name, rules)
    }

    pub fn in_scene(
        mut scene: Scene,
        catalogue: Catalogue,
        name: &str,
        rules: impl FnOnce(Authority<u32>) -> Authority<u32>,
    ) -> Self {
        let root = scene.graph.get_root();
        let mut settings = dragger_fyrox::Preset::Build.settings();
        settings.use_ground = true;
        let mut build = BuildMode::from(rules(
            Authority::new(Building::new(&mut scene.graph, root, catalogue)).with_settings(settings),
        ));
        build.set_player(Some(name), Handle::NONE);
        build.set_crosshair(true);
        // The tests answer the requests.
        build.take_requests();
        Self { scene, build }
    }

    pub fn look(&mut self, from: DVec3, at: DVec3) {
        let view = View::looking_at(from, at, Lens::Perspective { fov: 1.0 }, DVec2::splat(600.0));
        self.build.update(&mut self.scene.graph, view, 10.0);
    }

    pub fn aim(&mut self, at: [f64; 3]) -> &mut Self {
        self.look(DVec3::from(at) + DVec3::new(0.3, 4.0, 3.0), at.into());
        self
    }

    pub fn hold(&mut self, prefab: &str) -> &mut Self {
        self.build.hold(&mut self.scene.graph, prefab).unwrap();
        self
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.build.perform(&mut self.scene.graph, action);
        self
    }

    /// Answers the player's requests as their own server.
    pub fn serve(&mut self) -> Vec<Result<Accepted<u32>, Refused>> {
        let (requests, player) = (self.build.take_requests(), self.build.player().clone());
        requests.into_iter().map(|request| self.build.submit(&mut self.scene, &player, request)).collect()
    }

    pub fn receive(&mut self, from: &str, edits: Vec<Edit<u32>>) -> Result<Accepted<u32>, Objection> {
        let request = Request::new(Origin::Click, edits);
        self.build
            .submit(&mut self.scene, &Player::new(from, DVec3::ZERO), request)
            .map_err(|refused| refused.objection)
    }

    /// Has this player build a piece at a pose.
    #[track_caller]
    pub fn put(&mut self, prefab: &str, at: [f32; 3]) -> PieceId {
        let piece = owned(prefab, at, self.build.player().name.as_deref().unwrap());
        assert!(self.build.ask(&self.scene.graph, vec![Edit::Place(piece.clone())]), "{:?}", self.readout());
        self.serve().pop().unwrap().unwrap();
        piece.id
    }

    pub fn readout(&self) -> String {
        self.build.hud().readout.unwrap_or_default()
    }

    pub fn wood(&self, purse: &str) -> i64 {
        self.build.authority().cost().unwrap().balance(purse, "wood")
    }

    pub fn saved(&self) -> SavedBuild<u32> {
        self.build.building().save(&self.scene.graph)
    }

    /// Where each piece is, to the centimetre, in the order that they were built.
    pub fn places(&self) -> Vec<[f32; 3]> {
        self.saved()
            .pieces
            .iter()
            .map(|piece| ((Vec3::from(piece.pose.position) * 100.0).round() / 100.0).to_array())
            .collect()
    }

    pub fn simulate(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0) as u32 {
            self.scene.graph.update(Vector2::repeat(600.0), 1.0 / 60.0, Default::default());
            self.build.building_mut().update(&mut self.scene.graph);
        }
    }
}
