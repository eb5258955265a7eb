use crate::format::{NodeSpec, Physics, Shape};
use dragger_fyrox::internal::{affine, subtree, vector3};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;

/// Gives a body the collider that matches its shape.
pub fn add_collider(graph: &mut Graph, body: Handle<Node>, carried: Handle<Node>, spec: &NodeSpec) {
    // Primitive colliders ignore scale, so they are given the size that the mesh has.
    let linear = affine(&graph[body].global_transform()).matrix3;
    let scale = DVec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
    let mut offset = Vector3::zeros();
    let meshes = || {
        subtree(graph, carried).filter(|(_, node)| node.is_mesh()).map(|(handle, _)| GeometrySource(handle)).collect()
    };
    let shape = match spec.shape {
        Shape::Box(x, y, z) => {
            let half = vector3(DVec3::new(x, y, z) * scale * 0.5);
            ColliderShape::cuboid(half.x, half.y, half.z)
        }
        Shape::Sphere(radius) if scale.max_element() - scale.min_element() < 1e-5 => {
            ColliderShape::ball((radius * scale.x) as f32)
        }
        Shape::Cylinder(radius, height) if (scale.x - scale.z).abs() < 1e-5 => {
            ColliderShape::cylinder((height * scale.y * 0.5) as f32, (radius * scale.x) as f32)
        }
        Shape::Terrain { size, .. } => {
            offset = vector3(DVec3::new(size.0, 0.0, size.1) * scale * 0.5);
            ColliderShape::heightfield(GeometrySource(carried))
        }
        _ => ColliderShape::trimesh(meshes()),
    };
    let base = BaseBuilder::new().with_name(format!("{} collider", spec.name));
    let collider =
        ColliderBuilder::new(base).with_shape(shape).with_sensor(spec.physics == Physics::Sensor).build(graph);
    graph[collider].set_position(offset);
    graph.link_nodes(collider, body);
}
