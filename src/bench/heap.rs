//! The same props let fall by the tool and by Fyrox's physics.

use super::course::VIEWPORT;
use super::samples::Samples;
use super::scenes::{Testbed, ball, surface};
use dragger_core::{Settings, ops};
use dragger_fyrox::SceneIndex;
use dragger_fyrox::internal::{vector2, vector3};
use fyrox::core::algebra::UnitQuaternion;
use fyrox::core::pool::Handle;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, ConvexPolyhedronShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType};
use fyrox::scene::transform::Transform;
use glam::{DVec3, dvec3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// Props are let go in layers of this many by this many, this many metres apart.
const SIDE: usize = 5;
const APART: f64 = 1.7;
const STEPS_IN_A_SECOND: usize = 60;
/// Fyrox's physics is stopped after this long, as ours is.
const MOST_SECONDS: usize = 12;

/// Hangs props over the floor, each with a seeded turn.
pub fn hang(level: &mut Testbed, count: usize) -> Vec<Handle<Node>> {
    let (mut random, shape) = (StdRng::seed_from_u64(3), surface(&ball(16, 0.3)));
    let prop = |index: usize| {
        let cell = dvec3((index % SIDE) as f64, (index / (SIDE * SIDE)) as f64, (index / SIDE % SIDE) as f64);
        let [x, z, pitch, yaw, roll] = std::array::from_fn(|_| random.gen_range(-1.0..1.0));
        let node = level.add(&shape, cell * APART + dvec3(20.0 + 0.08 * x, 1.0, 0.08 * z));
        level.graph[node].set_rotation(UnitQuaternion::from_scaled_axis(vector3(dvec3(pitch, yaw, roll))));
        node
    };
    let props = (0..count).map(prop).collect();
    level.graph.update_hierarchical_data();
    props
}

/// From the level to a plan in which the props stand.
pub fn settle(level: &Testbed, props: &[Handle<Node>], samples: &mut Samples) -> Result<(), String> {
    let index = SceneIndex::new(&level.graph, level.root);
    let plan = samples.time(|| ops::settle(&index.targets(&level.graph), props, &Settings::default()));
    match plan.steps.len() == props.len() && plan.skipped.len() * 10 <= props.len() {
        true => Ok(()),
        false => {
            Err(format!("Of {} props, {} fell and {} do not stand.", props.len(), plan.steps.len(), plan.skipped.len()))
        }
    }
}

/// The props as rigid bodies with Fyrox's defaults, and the tool's friction.
pub struct Engine {
    graph: Graph,
    bodies: Vec<(Handle<RigidBody>, Transform)>,
}

impl Engine {
    pub fn new(level: &Testbed, props: &[Handle<Node>]) -> Self {
        let mut graph = Graph::new();
        let slab = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(ColliderShape::cuboid(64.0, 1.0, 64.0))
            .build(&mut graph);
        let floor = RigidBodyBuilder::new(BaseBuilder::new().with_child(slab))
            .with_body_type(RigidBodyType::Static)
            .build(&mut graph);
        graph[floor].set_position(vector3(DVec3::NEG_Y));
        let body = |&prop: &Handle<Node>| {
            let (surfaces, start) =
                (level.graph[prop].as_mesh().surfaces().to_vec(), level.graph[prop].local_transform());
            let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(surfaces).build(&mut graph);
            let hull =
                ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source: GeometrySource(mesh.to_base()) });
            let collider =
                ColliderBuilder::new(BaseBuilder::new()).with_shape(hull).with_friction(1.0).build(&mut graph);
            let base = BaseBuilder::new().with_local_transform(start.clone()).with_child(mesh).with_child(collider);
            (RigidBodyBuilder::new(base).build(&mut graph), start.clone())
        };
        let bodies = props.iter().map(body).collect();
        graph.update_hierarchical_data();
        // Fyrox is slow to make the hulls, and that is not counted against it.
        let mut engine = Self { graph, bodies };
        (0..3).for_each(|_| engine.step());
        engine
    }

    fn step(&mut self) {
        self.graph.update(vector2(VIEWPORT), 1.0 / STEPS_IN_A_SECOND as f32, Default::default());
    }

    /// From the start until all are asleep.
    pub fn settle(&mut self, samples: &mut Samples) -> Result<(), String> {
        for (body, start) in &self.bodies {
            let body = &mut self.graph[*body];
            body.set_local_transform(start.clone());
            body.set_lin_vel(Default::default());
            body.set_ang_vel(Default::default());
            body.wake_up();
        }
        let is_asleep = |engine: &Self| engine.bodies.iter().all(|(body, _)| engine.graph[*body].is_sleeping());
        let steps = samples.time(|| {
            (0..MOST_SECONDS * STEPS_IN_A_SECOND).position(|_| {
                self.step();
                is_asleep(self)
            })
        });
        let is_down = self.bodies.iter().all(|(body, _)| (0.3..8.0).contains(&self.graph[*body].global_position().y));
        let has_fallen = is_down && steps.is_none_or(|steps| steps > STEPS_IN_A_SECOND);
        has_fallen.then_some(()).ok_or("Fyrox's bodies did not fall to the floor.".to_owned())
    }
}
