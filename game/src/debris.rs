//! Pieces that have collapsed tumble down and shrink away. They are only a picture.

use crate::rules::Health;
use dragger_fyrox::build::{Catalogue, Piece};
use fyrox::core::algebra::{Quaternion, UnitQuaternion, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResourceExtension;
use fyrox::scene::Scene;
use fyrox::scene::collider::Collider;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};

const SECONDS: f32 = 1.6;
const GRAVITY: f32 = 9.8;

struct Shard {
    node: Handle<Node>,
    /// In radians a second.
    spin: Vector3<f32>,
    age: f32,
}

#[derive(Default)]
pub struct Debris(Vec<Shard>);

impl Debris {
    pub fn add(&mut self, piece: &Piece<Health>, catalogue: &Catalogue, scene: &mut Scene) {
        let Some(prefab) = catalogue.get(&piece.prefab) else { return };
        let turn = UnitQuaternion::new_normalize(Quaternion::from(piece.pose.rotation));
        let (node, graph) = (prefab.instantiate_at(scene, piece.pose.position.into(), turn), &mut scene.graph);
        for part in graph.traverse_handle_iter(node).collect::<Vec<Handle<Node>>>() {
            // Its colliders go before physics has seen them.
            if graph.try_get_of_type::<Collider>(part).is_ok() {
                graph.remove_node(part);
            } else if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(part) {
                body.set_body_type(RigidBodyType::Static);
            }
        }
        let spin = Vector3::from_fn(|axis, _| f32::from(piece.id.0.to_le_bytes()[axis]) / 128.0 - 1.0);
        self.0.push(Shard { node, spin, age: 0.0 });
    }

    pub fn update(&mut self, graph: &mut Graph, seconds: f32) {
        self.0.extract_if(.., |shard| shard.age >= SECONDS).for_each(|shard| graph.remove_node(shard.node));
        for Shard { node, spin, age } in &mut self.0 {
            *age += seconds;
            let transform = graph[*node].local_transform_mut();
            let mut position = **transform.position();
            position.y = (position.y - GRAVITY * *age * seconds).max(0.0);
            let turn = UnitQuaternion::from_scaled_axis(*spin * seconds) * **transform.rotation();
            let size = (3.0 * (1.0 - *age / SECONDS)).clamp(0.01, 1.0);
            transform.set_position(position).set_rotation(turn).set_scale(Vector3::repeat(size));
        }
    }
}
