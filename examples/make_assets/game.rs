//! The game's pieces and its world.

use crate::level::light;
use crate::model::{Body, Model, rgb};
use crate::props::{self, IRON, RED, STONE};
use dragger_fyrox::build::{BuildSite, Builder, Piece, PieceId, PiecePose, SavedBuild};
use dragger_fyrox::internal::vector3;
use fyrox::core::algebra::Vector3;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{CameraBuilder, PerspectiveProjection, Projection};
use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::RigidBodyBuilder;
use glam::Quat;

const FURNITURE: [&str; 6] = ["table", "chair", "crate", "barrel", "torch", "plant"];
const UNUSED: [&str; 2] = ["roof_flat", "roof_ridge_end"];

/// The demo's kit, which has no sockets, with a gable and some furniture.
pub fn pieces() -> Vec<(&'static str, Model)> {
    let kit = crate::kit::all().into_iter().filter(|(name, _)| !UNUSED.contains(name));
    let furniture = props::all().into_iter().filter(|(name, _)| FURNITURE.contains(name));
    // Each window has physics of its own, so a crate that could tumble would come to differ between them.
    let others = furniture.chain([("roof_gable", crate::kit::gable())]);
    kit.chain(others.map(|(name, model)| (name, model.with_body(Body::Static)))).collect()
}

/// What a new game starts with.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Homestead {
    version: u32,
    built: SavedBuild<()>,
}

/// A cottage that lacks a wall and a third of its roof, and a stone tower that has got as far as its stairs.
pub fn homestead() -> Homestead {
    const STOREY: f32 = crate::kit::STOREY as f32;
    let (mut pieces, [north, east, south, west]) = (Vec::new(), [0.0, 270.0, 180.0, 90.0]);
    let mut add = |name: &str, position: [f32; 3], degrees: f32| {
        let rotation = Quat::from_rotation_y(degrees.to_radians()).to_array();
        let mut piece = Piece::new(name, PiecePose { position, rotation }, ());
        piece.id = PieceId(pieces.len() as u64 + 1);
        pieces.push(piece);
    };
    for x in [-6.0, -4.0, -2.0, 3.0, 5.0] {
        [-5.0, -3.0].into_iter().for_each(|z| add("floor", [x, 0.0, z], 0.0));
    }
    for (x, back, front) in [(-6.0, "wall", "wall_window"), (-4.0, "wall_window", "wall_door")] {
        add(back, [x, 0.0, -6.0], north);
        add(front, [x, 0.0, -2.0], south);
    }
    add("wall", [-2.0, 0.0, -6.0], north);
    add("wall", [-7.0, 0.0, -5.0], west);
    add("wall_window", [-7.0, 0.0, -3.0], west);
    add("wall", [-1.0, 0.0, -5.0], east);
    for [x, z] in [[-7.0, -6.0], [-7.0, -2.0], [-1.0, -6.0], [-1.0, -2.0], [2.0, -6.0], [6.0, -6.0]] {
        add("post", [x, 0.0, z], 0.0);
    }
    for x in [-6.0, -4.0] {
        add("roof_gable", [x, STOREY, -3.0], north);
        add("roof_gable", [x, STOREY, -5.0], south);
    }
    add("table", [-2.4, 0.1, -4.4], 0.0);
    add("chair", [-2.4, 0.1, -3.3], 180.0);

    add("wall_stone", [3.0, 0.0, -6.0], north);
    add("wall_stone_window", [5.0, 0.0, -6.0], north);
    add("wall_stone", [2.0, 0.0, -5.0], west);
    add("wall_stone", [6.0, 0.0, -5.0], east);
    add("wall_stone_door", [6.0, 0.0, -3.0], east);
    add("stairs", [3.0, 0.0, -3.0], 270.0);
    [3.0, 5.0].into_iter().for_each(|x| add("floor", [x, STOREY, -5.0], 0.0));
    add("wall_window", [5.0, STOREY, -6.0], north);
    add("barrel", [-6.2, 0.0, -0.9], 0.0);
    add("crate", [0.4, 0.0, -2.6], 20.0);
    Homestead { version: 1, built: pieces.into() }
}

/// The site, the player who builds there, and their camera.
fn add_scripts(graph: &mut Graph) {
    let mut site = BuildSite::default();
    (*site.purse, *site.refund) = ("300 wood, 100 stone".to_owned(), 0.5);
    (*site.area, *site.reach, *site.steepest_slope) = (Vector3::new(24.0, 0.0, 24.0), 14.0, 30.0);
    (*site.is_shared, *site.ignored_tags) = (true, "grass, player".to_owned());
    (*site.save_file, *site.opening_build) = ("homestead.ron".to_owned(), "data/opening.ron".to_owned());
    PivotBuilder::new(BaseBuilder::new().with_name("Site").with_script(site)).build(graph);

    let coat =
        Model::default().turned(rgb(0x3E6EBE), 12, [0.0; 3], &[[0.0, 0.0], [0.35, 0.0], [0.12, 1.25], [0.0, 1.25]]);
    let head = [[0.0, 1.22], [0.17, 1.3], [0.22, 1.45], [0.17, 1.6], [0.0, 1.68]];
    let figure = coat.turned(rgb(0xE9C29B), 12, [0.0; 3], &head).build(graph, "Figure");
    for part in graph.traverse_handle_iter(figure).collect::<Vec<_>>() {
        graph[part].set_tag("player".to_owned());
    }
    // A round foot rides up onto a floor.
    let capsule = ColliderShape::capsule(Vector3::y() * 0.35, Vector3::y() * 1.3, 0.35);
    let collider = ColliderBuilder::new(BaseBuilder::new().with_tag("player".to_owned())).with_shape(capsule);
    let collider = collider.with_friction(0.0).build(graph);
    let base =
        BaseBuilder::new().with_name("Player").with_child(figure).with_child(collider).with_script(Builder::default());
    let body = RigidBodyBuilder::new(base).with_locked_rotations(true).with_can_sleep(false).build(graph);
    graph[body].set_position_xyz(0.0, 0.0, 3.0);
    // `CameraBuilder::with_fov` has no effect.
    let lens = Projection::Perspective(PerspectiveProjection { fov: 55_f32.to_radians(), ..Default::default() });
    CameraBuilder::new(BaseBuilder::new().with_name("Camera")).with_projection(lens).build(graph);
}

pub fn world() -> Scene {
    let mut scene = Scene::new();
    light(&mut scene);
    let graph = &mut scene.graph;
    let put = |graph: &mut Graph, model: &Model, name: &str, position: [f64; 3]| {
        let node = model.build(graph, name);
        graph[node].set_position(vector3(position.into()));
        node
    };
    // The paler square is the build area, and the hedge keeps the player on the meadow.
    let (grass, hedge) = (rgb(0x6FA050), rgb(0x3C7D46));
    let meadow = Model::default()
        .block(rgb(0x84B25E), [-12.0, -1.0, -12.0], [12.0, 0.0, 12.0])
        .four(grass, [0.0, -1.0, 12.0], [20.0, 0.0, 20.0])
        .four(grass, [12.0, -1.0, 0.0], [20.0, 0.0, 12.0])
        .four(hedge, [0.0, -1.0, 20.0], [21.0, 1.5, 21.0])
        .four(hedge, [20.0, -1.0, 0.0], [21.0, 1.5, 20.0]);
    put(graph, &meadow.with_body(Body::Static), "Meadow", [0.0; 3]);

    // The golden angle spreads things evenly, with no random numbers.
    let spot = |index: u32, radius: f64| {
        [(f64::from(index) * 2.4).cos() * radius, 0.0, (f64::from(index) * 2.4).sin() * radius]
    };
    let (tree, rock) = (props::tree().with_body(Body::Static), props::rock().with_body(Body::Static));
    for index in 0..16 {
        let (model, name) = if index % 4 == 3 { (&rock, "Rock") } else { (&tree, "Tree") };
        put(graph, model, name, spot(index, 9.5 + f64::from(index) * 0.55));
    }
    let blade =
        |tufts: Model, [x, _, z]: [f64; 3]| tufts.turned(rgb(0x5C9446), 3, [x, 0.0, z], &[[0.07, 0.0], [0.0, 0.3]]);
    let tufts = (1..260).map(|index| spot(index, f64::from(index).sqrt() * 1.1)).fold(Model::default(), blade);
    let tufts = put(graph, &tufts, "Grass", [0.0; 3]);
    graph[tufts].set_tag("grass".to_owned());

    let base = put(
        graph,
        &Model::default().block(STONE, [-0.4, 0.0, -0.4], [0.4, 0.5, 0.4]).with_body(Body::Static),
        "Lever Base",
        [7.0, 0.0, 1.0],
    );
    let knob = [[0.0, 0.9], [0.2, 1.0], [0.24, 1.15], [0.2, 1.3], [0.0, 1.4]];
    let lever = Model::default().block(IRON, [-0.06, -0.1, -0.06], [0.06, 1.0, 0.06]).turned(RED, 10, [0.0; 3], &knob);
    let lever = put(graph, &lever, "Lever", [0.0, 0.5, 0.0]);
    graph.link_nodes(lever, base);
    add_scripts(graph);
    scene
}
