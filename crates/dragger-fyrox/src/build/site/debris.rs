//! Pieces that have collapsed tumble down and shrink away. They are only a picture.

use crate::build::{Catalogue, Piece};
use crate::scene::Id;
use crate::show::ghost::likeness;
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

const SECONDS: f32 = 1.2;
const GRAVITY: f32 = 9.8;
const MOST_SHARDS: usize = 500;

struct Shard {
    node: Id,
    /// In radians a second.
    spin: Vector3<f32>,
    scale: Vector3<f32>,
    age: f32,
}

#[derive(Default)]
pub struct Debris(Vec<Shard>);

impl Debris {
    pub fn add(&mut self, piece: &Piece<()>, catalogue: &Catalogue, graph: &mut Graph) {
        let Some(entry) = catalogue.entry(&piece.prefab).filter(|_| self.0.len() < MOST_SHARDS) else { return };
        let model = entry.prefab.data_ref();
        let Some(original) = model.as_loaded_ref().map(|model| &model.get_scene().graph) else { return };
        let node = likeness(graph, original, original.get_root());
        entry.resize(node, graph);
        piece.pose.write(&mut graph[node]);
        let spin = Vector3::from_fn(|axis, _| f32::from(piece.id.0.to_le_bytes()[axis]) / 128.0 - 1.0);
        self.0.push(Shard { node, spin, scale: **graph[node].local_transform().scale(), age: 0.0 });
    }

    pub fn update(&mut self, graph: &mut Graph, seconds: f32) {
        let gone: Vec<Id> = self.0.extract_if(.., |shard| shard.age >= SECONDS).map(|shard| shard.node).collect();
        graph.remove_nodes(&gone);
        for Shard { node, spin, scale, age } in &mut self.0 {
            *age += seconds;
            let Ok(node) = graph.try_get_node_mut(*node) else { continue };
            let transform = node.local_transform_mut();
            let position = **transform.position() - Vector3::y() * GRAVITY * *age * seconds;
            let turn = UnitQuaternion::from_scaled_axis(*spin * seconds) * **transform.rotation();
            let size = (3.0 * (1.0 - *age / SECONDS)).clamp(0.01, 1.0);
            transform.set_position(position).set_rotation(turn).set_scale(*scale * size);
        }
    }
}
