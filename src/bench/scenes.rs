//! The levels that are measured.

use dragger_fyrox::internal::vector3;
use dragger_test::internal::{flat_shaded, terrain};
use fyrox::core::pool::Handle;
use fyrox::graph::{NodeMapping, SceneGraph};
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{Surface, SurfaceResource};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DVec2, DVec3, dvec3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::f64::consts::{PI, TAU};

pub const NAMES: [&str; 14] = [
    "props-100",
    "props-1k",
    "props-10k",
    "props-100k",
    "mesh-1m",
    "terrain",
    "heavy-prop",
    "selection-1k",
    "heap",
    "room",
    "wood",
    "forest-nodes",
    "forest-20k",
    "forest",
];
/// From one prop to the next, in metres.
const SPACING: f64 = 3.0;
pub const LAND: f64 = 128.0;
/// Where the dragged prop's centre starts, over everything.
pub const START: DVec3 = dvec3(0.0, 3.0, 0.0);
pub const RADIUS: f64 = 0.5;

pub type Triangles = Vec<[DVec3; 3]>;

pub struct Instance {
    pub node: Handle<Node>,
    pub shape: usize,
    pub position: DVec3,
}

pub struct Testbed {
    pub graph: Graph,
    pub root: Handle<Node>,
    /// The first shape is the floor's.
    pub shapes: Vec<Triangles>,
    /// The floor, and then the props that stay where they are.
    pub instances: Vec<Instance>,
    pub dragged: Vec<Handle<Node>>,
}

impl Testbed {
    pub fn triangles(&self) -> usize {
        self.instances.iter().map(|instance| self.shapes[instance.shape].len()).sum()
    }

    pub fn add(&mut self, surface: &Surface, position: DVec3) -> Handle<Node> {
        let node =
            MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface.clone()]).build(&mut self.graph).to_base();
        self.adopt(node, position)
    }

    fn adopt(&mut self, node: Handle<Node>, position: DVec3) -> Handle<Node> {
        self.graph.link_nodes(node, self.root);
        self.graph[node].set_position(vector3(position));
        node
    }
}

/// A grid of `cells` by `cells` over a surface whose parameters run from 0 to 1.
fn sheet(cells: usize, at: impl Fn(f64, f64) -> DVec3) -> Triangles {
    let corner = |u: usize, v: usize| at(u as f64 / cells as f64, v as f64 / cells as f64);
    let quad = |(u, v): (usize, usize)| {
        [[corner(u, v), corner(u, v + 1), corner(u + 1, v)], [corner(u + 1, v), corner(u, v + 1), corner(u + 1, v + 1)]]
    };
    let all = (0..cells * cells).map(|cell| (cell % cells, cell / cells)).flat_map(quad);
    all.filter(|[a, b, c]| (b - a).cross(c - a).length() > 1e-12).collect()
}

/// A ball with 480 triangles at 16 cells. A `roundness` under 1 makes it more like a box.
pub fn ball(cells: usize, roundness: f64) -> Triangles {
    sheet(cells, |u, v| {
        let ((sin, cos), (ring, height)) = ((u * TAU).sin_cos(), (v * PI).sin_cos());
        dvec3(ring * sin, height, ring * cos)
            .map(|value| if value.abs() < 1e-9 { 0.0 } else { value.signum() * value.abs().powf(roundness) })
            * RADIUS
    })
}

/// A stem under a crown, of some width and height. It has about 100 triangles.
pub fn plant(size: DVec2) -> Triangles {
    let placed = |cells: usize, size: DVec3, height: f64| {
        ball(cells, 0.5).into_iter().map(move |corners| corners.map(|corner| corner * size + DVec3::Y * height))
    };
    let stem = placed(4, dvec3(0.15 * size.x, 0.4 * size.y, 0.15 * size.x), 0.2 * size.y);
    stem.chain(placed(7, dvec3(0.8 * size.x, 0.7 * size.y, 0.8 * size.x), 0.65 * size.y)).collect()
}

fn hills(u: f64, v: f64) -> DVec3 {
    let (x, z) = ((u - 0.5) * LAND, (v - 0.5) * LAND);
    dvec3(x, (x * 0.3).sin() * (z * 0.23).cos() + 0.05 * (x * 2.1 + z * 1.7).sin(), z)
}

pub fn surface(triangles: &Triangles) -> Surface {
    Surface::new(SurfaceResource::new_embedded(flat_shaded(triangles.iter().copied())))
}

/// A scene of one mesh.
pub fn scene_of(triangles: &Triangles) -> Scene {
    let mut scene = Scene::new();
    MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface(triangles)]).build(&mut scene.graph);
    scene
}

pub fn prefab_of(triangles: &Triangles) -> ModelResource {
    ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, scene_of(triangles)))
}

/// A level by its name, with `shrink` times fewer props or triangles.
pub fn build(name: &str, shrink: usize) -> Testbed {
    let cells = |cells: usize| cells / shrink.isqrt();
    let count = match name {
        "props-100" => 100,
        "props-10k" => 10_000,
        "props-100k" => 100_000,
        "mesh-1m" | "terrain" | "heap" | "wood" => 0,
        _ => 1000,
    } / shrink;
    let side = (count as f64).sqrt().ceil();
    let floor = match name {
        "mesh-1m" => sheet(cells(708), hills),
        "terrain" => sheet(cells(1024), hills),
        "wood" => sheet(128, hills),
        _ => sheet(1, |u, v| dvec3(u - 0.5, 0.0, v - 0.5) * ((side + 1.0) * SPACING).max(LAND)),
    };
    let mut graph = Graph::new();
    let root = PivotBuilder::new(BaseBuilder::new()).build(&mut graph).to_base();
    let shapes = vec![floor, ball(16, 1.0), ball(16, 0.6), ball(16, 0.3)];
    let mut level = Testbed { graph, root, shapes, instances: Vec::new(), dragged: Vec::new() };

    let node = if name == "terrain" {
        let share = |index: usize| index as f64 / cells(1024) as f64;
        let row = |v: usize| (0..=cells(1024)).map(|u| hills(share(u), share(v)).y as f32).collect::<Vec<f32>>();
        let node = terrain(&mut level.graph, (LAND, LAND), &(0..=cells(1024)).map(row).collect::<Vec<Vec<f32>>>());
        level.adopt(node, dvec3(-0.5, 0.0, -0.5) * LAND)
    } else {
        level.add(&surface(&level.shapes[0]), DVec3::ZERO)
    };
    level.instances.push(Instance { node, shape: 0, position: DVec3::ZERO });

    let surfaces: Vec<Surface> = level.shapes[1..].iter().map(surface).collect();
    for index in 0..count {
        // Each cell has its own seed, so that levels of every size are alike where the cursor goes.
        let cell = [index as f64 % side, (index as f64 / side).floor()].map(|cell| cell - (side * 0.5).floor());
        let mut random = StdRng::seed_from_u64(((cell[0] * 1000.0 + cell[1]) as i64).cast_unsigned());
        let [x, z] = cell.map(|cell| (cell + random.gen_range(0.2..0.8)) * SPACING);
        let (shape, position) = (random.gen_range(0..surfaces.len()), dvec3(x, RADIUS, z));
        let node = level.add(&surfaces[shape], position);
        level.instances.push(Instance { node, shape: shape + 1, position });
    }

    let held = if name == "heavy-prop" { surface(&ball(cells(224), 0.6)) } else { surfaces[1].clone() };
    for index in 0..if name == "selection-1k" { 1000 / shrink } else { 1 } {
        let node = level.add(&held, START - dvec3((index % 32) as f64, 0.0, (index / 32) as f64) * 1.1);
        level.dragged.push(node);
    }
    level.graph.update_hierarchical_data();
    level
}
