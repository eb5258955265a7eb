//! The game's pieces and its world.

use crate::level::light;
use crate::model::{Body, Model, rgb};
use crate::props::{self, DARK_WOOD, GOLD, IRON, PLASTER, RED, STONE, WOOD};
use dragger_fyrox::internal::vector3;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;

const HEIGHT: f64 = 2.5;
const FURNITURE: [&str; 5] = ["table", "chair", "crate", "torch", "plant"];

/// A kit on a 2 m module, whose pieces meet at sockets called `corner`.
pub fn pieces() -> Vec<(&'static str, Model)> {
    let planks = (0..5).fold(Model::default(), |floor, plank| {
        let x = f64::from(plank) * 0.4 - 1.0;
        floor.block(if plank % 2 == 0 { WOOD } else { rgb(0xA87545) }, [x, 0.0, -1.0], [x + 0.4, 0.2, 1.0])
    });
    let wall = |panels: &[[f64; 4]]| {
        let beam = Model::default().block(DARK_WOOD, [-0.9, HEIGHT - 0.2, -0.08], [0.9, HEIGHT, 0.08]);
        let frame =
            [-1.0, 0.9].into_iter().fold(beam, |wall, x| wall.block(DARK_WOOD, [x, 0.0, -0.1], [x + 0.1, HEIGHT, 0.1]));
        let wall =
            panels.iter().fold(frame, |wall, &[x0, y0, x1, y1]| wall.block(PLASTER, [x0, y0, -0.06], [x1, y1, 0.06]));
        wall.with_sockets([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, HEIGHT, 0.0], [1.0, HEIGHT, 0.0]])
    };
    let top = HEIGHT - 0.2;
    let tiles = (0..4).map(f64::from).fold(Model::default(), |roof, row| {
        let (x, y) = (row * 0.5 - 1.0, row * 0.25);
        roof.prism(
            if row % 2.0 == 0.0 { RED } else { rgb(0xA63E32) },
            &[[x, y], [x + 0.5, y + 0.25], [x + 0.5, y + 0.35], [x, y + 0.14]],
            -1.0,
            1.0,
        )
    });
    let kit = [
        ("floor", planks.with_sockets([[-1.0, 0.2, -1.0], [1.0, 0.2, -1.0], [-1.0, 0.2, 1.0], [1.0, 0.2, 1.0]])),
        ("wall", wall(&[[-0.9, 0.0, 0.9, top]])),
        ("doorway", wall(&[[-0.9, 0.0, -0.55, top], [0.55, 0.0, 0.9, top], [-0.55, 2.0, 0.55, top]])),
        (
            "window",
            wall(&[[-0.9, 0.0, 0.9, 1.0], [-0.9, 1.0, -0.45, 1.9], [0.45, 1.0, 0.9, 1.9], [-0.9, 1.9, 0.9, top]]),
        ),
        ("roof", tiles.with_sockets([[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 1.0, -1.0], [1.0, 1.0, 1.0]])),
    ];
    // Each window has physics of its own, so a crate that could tumble would come to differ between them.
    let furniture = props::all().into_iter().filter(|(name, _)| FURNITURE.contains(name));
    let furniture =
        furniture.map(|(name, model)| (name, if name == "crate" { model.with_body(Body::Static) } else { model }));
    kit.into_iter().map(|(name, model)| (name, model.with_body(Body::Static))).chain(furniture).collect()
}

pub fn world() -> Scene {
    let mut scene = Scene::new();
    light(&mut scene);
    let graph = &mut scene.graph;
    let put = |graph: &mut fyrox::scene::graph::Graph, model: &Model, name: &str, position: [f64; 3]| {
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
        [5.0, 0.0, 1.0],
    );
    let knob = [[0.0, 0.9], [0.2, 1.0], [0.24, 1.15], [0.2, 1.3], [0.0, 1.4]];
    let lever = Model::default().block(IRON, [-0.06, -0.1, -0.06], [0.06, 1.0, 0.06]).turned(RED, 10, [0.0; 3], &knob);
    let lever = put(graph, &lever, "Lever", [0.0, 0.5, 0.0]);
    graph.link_nodes(lever, base);
    let case = Model::default().block(DARK_WOOD, [-0.7, 0.0, -0.4], [0.7, 1.1, 0.4]).block(
        WOOD,
        [-0.76, 1.1, -0.46],
        [0.76, 1.18, 0.46],
    );
    let case = put(graph, &case.with_body(Body::Static), "Cabinet", [-5.0, 0.0, 1.0]);
    let drawer = Model::default().block(WOOD, [-0.6, 0.5, -0.3], [0.6, 1.0, 0.46]).block(
        GOLD,
        [-0.15, 0.7, 0.46],
        [0.15, 0.8, 0.54],
    );
    let drawer = put(graph, &drawer, "Drawer", [0.0; 3]);
    graph.link_nodes(drawer, case);
    scene
}
