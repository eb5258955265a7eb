//! Some nodes as a prefab of their own.

use crate::convert::{affine, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::props::subtree;
use fyrox::asset::untyped::UntypedResource;
use fyrox::graph::{NodeHandleMap, SceneGraph};
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DAffine3, DVec3};
use std::any::TypeId;

/// A scene of copies of some roots, whose origin is at a point of the world.
pub fn scene_of(graph: &Graph, roots: &[Id], origin: DVec3, name: &str) -> Scene {
    let (mut scene, mut map): (Scene, NodeHandleMap<Node>) = (Scene::new(), NodeHandleMap::default());
    let top = scene.graph.get_root();
    scene.graph[top].set_name(name);
    for &root in roots {
        for (original, node) in subtree(graph, root) {
            let (copy, parent) =
                (scene.graph.add_node(super::stamp::single(graph, original)), map.inner().get(&node.parent()).copied());
            scene.graph.link_nodes(copy, parent.filter(|_| original != root).unwrap_or(top));
            map.insert(original, copy);
        }
        let above = DAffine3::from_translation(-origin) * affine(&graph[graph[root].parent()].global_transform());
        let transform = scene.graph[map.inner()[&root]].local_transform_mut();
        let (scale, rotation, position) = (above * affine(&transform.matrix())).to_scale_rotation_translation();
        if above.matrix3 == DAffine3::IDENTITY.matrix3 {
            transform.offset(vector3(above.translation));
        } else {
            transform.set_position(vector3(position)).set_rotation(unit_quaternion(rotation)).set_scale(vector3(scale));
        }
    }
    map.inner()
        .values()
        .for_each(|&copy| map.remap_handles(&mut scene.graph[copy], &[TypeId::of::<UntypedResource>()]));
    scene.graph.update_hierarchical_data();
    scene
}
