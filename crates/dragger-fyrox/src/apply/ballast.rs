use super::hold::NO_GROUPS;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};

const NAME: &str = "Dragger Ballast";

/// Keeps Fyrox 1.0.1's physics from crashing when several colliders go at once and exactly one is
/// left, as they may when stamps are undone. The fault is in parry 0.26's tree.
///
/// It gives the graph's root a hidden body with sensors that meet nothing, two in 3D and two in 2D, unless it has one.
pub fn add_ballast(graph: &mut Graph) {
    let children = graph[graph.get_root()].children();
    if children.iter().any(|&child| graph[child].name() == NAME) {
        return;
    }
    let (mut deep, mut flat) = (BaseBuilder::new(), BaseBuilder::new());
    for _ in 0..2 {
        let sensor = ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::ball(0.001));
        deep = deep.with_child(sensor.with_sensor(true).with_collision_groups(NO_GROUPS).build(graph));
        let sensor = dim2::collider::ColliderBuilder::new(BaseBuilder::new());
        flat = flat.with_child(sensor.with_sensor(true).with_collision_groups(NO_GROUPS).build(graph));
    }
    let flat = dim2::rigidbody::RigidBodyBuilder::new(flat).with_body_type(RigidBodyType::Static).build(graph);
    let body = deep.with_name(NAME).with_visibility(false).with_child(flat);
    let body = RigidBodyBuilder::new(body).with_body_type(RigidBodyType::Static).build(graph);
    graph[body].set_position_xyz(0.0, -1e4, 0.0);
    graph.update_hierarchical_data_for_descendants(body);
}
