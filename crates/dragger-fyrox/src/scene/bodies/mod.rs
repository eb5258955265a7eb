//! Keeps what plays the same as what is seen. Fyrox's physics knows nothing of scale.

mod shapes;

pub use shapes::scale_shape;

use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::inherited::quietly;
use crate::scene::props::{has_geometry, is_body, lineage, subtree};
use fyrox::core::algebra::Vector3;
use fyrox::core::reflect::{Reflect, ReflectInheritableVariable};
use fyrox::core::variable::VariableFlags;
use fyrox::fxhash::FxHashMap;
use fyrox::scene::collider::Collider;
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::graph::physics::CoefficientCombineRule;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use fyrox::scene::transform::Transform;
use glam::{DMat3, DVec3};
use shapes::is_baked;

/// A collider that is nearer than this to its mesh is left as it is, in metres.
const IN_PLACE: f64 = 1e-4;

/// What some nodes were like before they were first changed.
#[derive(Default)]
pub struct Earlier {
    pub transforms: FxHashMap<Id, Transform>,
    pub colliders: FxHashMap<Id, Node>,
}

impl Earlier {
    fn transform<'a>(&mut self, graph: &'a mut Graph, node: Id) -> &'a mut Transform {
        self.transforms.entry(node).or_insert_with(|| graph[node].local_transform().clone());
        graph[node].local_transform_mut()
    }

    fn collider<'a>(&mut self, graph: &'a mut Graph, node: Id) -> &'a mut Node {
        self.colliders.entry(node).or_insert_with(|| graph.copy_single_node(node));
        &mut graph[node]
    }
}

/// Swaps what this module changes on a collider, and whether it counts as changed from the prefab.
pub fn swap_values(collider: &mut Node, other: &mut Node) {
    fn with_variable(node: &mut Node, field: &str, call: &mut dyn FnMut(&mut dyn ReflectInheritableVariable)) {
        node.field_mut(field, &mut |field| {
            if let Some(field) = field {
                field.as_inheritable_variable_mut(&mut |variable| variable.into_iter().for_each(&mut *call));
            }
        });
    }
    for field in ["shape", "friction", "friction_combine_rule"] {
        with_variable(collider, field, &mut |own| {
            with_variable(other, field, &mut |other| {
                let (value, flags) = (own.clone_value_box(), own.flags());
                _ = own.inner_value_mut().set(other.clone_value_box());
                _ = other.inner_value_mut().set(value);
                own.set_flags(other.flags() | VariableFlags::NEED_SYNC);
                other.set_flags(flags);
            });
        });
    }
}

/// [`fit`] for a node that has just been added, and so has nothing to undo.
pub fn fit_new(graph: &mut Graph, root: Id, stretch: DVec3) {
    graph.update_hierarchical_data_for_descendants(root);
    fit(graph, root, stretch, &mut Earlier::default());
}

/// Fits the colliders beneath a root that has been put somewhere, and whose own scale has been multiplied by `stretch`.
pub fn fit(graph: &mut Graph, root: Id, stretch: DVec3, earlier: &mut Earlier) {
    let bodies: Vec<Id> = subtree(graph, root).filter(|(_, node)| is_body(node)).map(|(body, _)| body).collect();
    if bodies.is_empty() {
        return;
    }
    let linear = |graph: &Graph, node: Id| affine(&graph[node].global_transform()).matrix3;
    let own = linear(graph, root);
    let shrink = own * DMat3::from_diagonal(stretch.recip()) * own.inverse();
    for &body in bodies.iter().filter(|_| stretch != DVec3::ONE && shrink.is_finite()) {
        let now = linear(graph, body);
        let along = |axis: usize| now.col(axis).length() / (shrink * now.col(axis)).length();
        // Only a 2D body is ever mirrored.
        let factors = DVec3::from([0, 1, 2].map(along)) * stretch.signum();
        for collider in colliders_of(graph, body).into_iter().filter(|_| factors.is_finite()) {
            resize(graph, collider, factors, earlier);
        }
    }
    graph.update_hierarchical_data_for_descendants(root);
    for body in bodies {
        align(graph, root, body, earlier);
    }
}

/// Gives the dynamic bodies beneath a root the friction that they were settled with. Fyrox's own is 0, and so is the floor's.
pub fn give_friction(graph: &mut Graph, root: Id, friction: f64, earlier: &mut Earlier) {
    let is_dynamic =
        |node: &Node| node.cast::<RigidBody>().is_some_and(|body| body.body_type() == RigidBodyType::Dynamic);
    let bodies = subtree(graph, root).filter(|(_, node)| is_dynamic(node));
    for node in bodies.flat_map(|(body, _)| colliders_of(graph, body)).collect::<Vec<Id>>() {
        let Some(collider) = earlier.collider(graph, node).cast_mut::<Collider>() else { continue };
        if collider.friction() == 0.0 {
            collider.set_friction(friction as f32);
        }
        if collider.friction_combine_rule() == CoefficientCombineRule::Average {
            collider.set_friction_combine_rule(CoefficientCombineRule::Max);
        }
    }
}

fn colliders_of(graph: &Graph, body: Id) -> Vec<Id> {
    let is_collider =
        |node: &Node| node.cast::<Collider>().is_some() || node.cast::<dim2::collider::Collider>().is_some();
    graph[body].children().iter().copied().filter(|&child| is_collider(&graph[child])).collect()
}

/// Multiplies a collider's shape and its place in its body by some factors along the body's axes.
fn resize(graph: &mut Graph, collider: Id, factors: DVec3, earlier: &mut Earlier) {
    if is_baked(&graph[collider]) {
        return bake_again(earlier.collider(graph, collider));
    }
    let transform = graph[collider].local_transform();
    let (position, turn) = (point(**transform.position()), quat(transform.rotation()));
    let own_factors = DVec3::AXES.map(|axis| (turn * axis * factors).length());
    scale_shape(earlier.collider(graph, collider), DVec3::from(own_factors) * factors.signum());

    if position * factors != position {
        let has_children = !graph[collider].children().is_empty();
        let transform = earlier.transform(graph, collider);
        move_for_physics(transform, vector3(position * factors), has_children);
    }
    if factors.x < 0.0 && !turn.is_near_identity() {
        earlier.transform(graph, collider).set_rotation(unit_quaternion(turn.inverse()));
    }
}

/// Physics reads only a node's position, and the scene adds its rotation offset. With `stays`, it is seen where it was.
fn move_for_physics(transform: &mut Transform, position: Vector3<f32>, stays: bool) {
    if stays {
        transform.set_rotation_offset(**transform.rotation_offset() + **transform.position() - position);
    }
    transform.set_position(position);
}

fn bake_again(node: &mut Node) {
    if let Some(collider) = node.cast_mut::<Collider>() {
        quietly(collider, "shape", |collider| _ = collider.shape_mut());
    } else if let Some(collider) = node.cast_mut::<dim2::collider::Collider>() {
        quietly(collider, "shape", |collider| _ = collider.shape_mut());
    }
}

/// Fyrox bakes a mesh into a collider as if nothing above the body had a scale, which displaces it.
fn align(graph: &mut Graph, root: Id, body: Id, earlier: &mut Earlier) {
    let Some(kind) = graph[body].cast::<RigidBody>().map(RigidBody::body_type) else { return };
    let baked: Vec<Id> = colliders_of(graph, body).into_iter().filter(|&node| is_baked(&graph[node])).collect();
    let seen = point(graph[body].global_position());
    if baked.is_empty() || seen.distance(affine(&graph.isometric_global_transform(body)).translation) <= IN_PLACE {
        return;
    }
    if kind == RigidBodyType::Static {
        let unscaled = affine(&graph.isometric_global_transform(graph[body].parent()));
        move_for_physics(earlier.transform(graph, body), vector3(unscaled.inverse().transform_point3(seen)), true);
    } else {
        // Physics writes such a body's position, so it can have no offset.
        let above = lineage(graph, graph[root].parent(), body).skip(1).take_while(|(_, node)| !has_geometry(node));
        for node in above.map(|(node, _)| node).collect::<Vec<Id>>().into_iter().rev() {
            hand_scale_down(graph, node, earlier);
        }
    }
    graph.update_hierarchical_data_for_descendants(root);
    baked.into_iter().for_each(|collider| bake_again(earlier.collider(graph, collider)));
}

/// Moves a node's scale to its children. Nothing is seen to change.
fn hand_scale_down(graph: &mut Graph, node: Id, earlier: &mut Earlier) {
    let scale = point(**graph[node].local_transform().scale());
    if scale == DVec3::ONE || scale.min_element() <= 0.0 {
        return;
    }
    earlier.transform(graph, node).set_scale(Vector3::repeat(1.0));
    for child in graph[node].children().to_vec() {
        let transform = earlier.transform(graph, child);
        let (turn, origin) = (quat(transform.rotation()), affine(&transform.matrix()).translation);
        let factors = DVec3::from(DVec3::AXES.map(|axis| (turn * axis * scale).length()));
        transform.set_scale(transform.scale().component_mul(&vector3(factors)));
        transform.offset(vector3(origin * scale - affine(&transform.matrix()).translation));
    }
}
