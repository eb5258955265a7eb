//! Keeps the engine from fighting a drag, and leaves no trace on the nodes afterwards.

use crate::scene::inherited::quietly;
use crate::scene::props::{lineage, roots_of, subtree};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::{BitMask, Collider, InteractionGroups};
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::{BatchingMode, Mesh};
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};

pub const NO_GROUPS: InteractionGroups = InteractionGroups { memberships: BitMask(0), filter: BitMask(0) };

/// What was switched off on some nodes while they are moved by hand.
#[derive(Debug, Default)]
#[must_use = "a hold must be released"]
pub(crate) struct Hold {
    bodies: Vec<(Handle<Node>, RigidBodyType)>,
    colliders: Vec<(Handle<Node>, InteractionGroups)>,
    batches: Vec<Handle<Node>>,
}

impl Hold {
    /// Held bodies are static, so that physics does not write their poses back, and collide with
    /// nothing, so that they push nothing. Static batches, which would not seem to move, are undone.
    pub fn take(graph: &mut Graph, roots: &[Handle<Node>]) -> Self {
        let mut hold = Self::default();
        // A node that was held twice would be given back as it was held.
        let tops = roots_of(graph, Handle::NONE, roots);
        let beneath: Vec<Handle<Node>> =
            tops.iter().flat_map(|&root| subtree(graph, root)).map(|(handle, _)| handle).collect();
        let above: Vec<Handle<Node>> =
            roots.iter().flat_map(|&root| lineage(graph, Handle::NONE, root)).map(|(handle, _)| handle).collect();
        for &handle in &beneath {
            hold.bodies.extend(set_body_type(&mut graph[handle], RigidBodyType::Static).map(|old| (handle, old)));
            hold.colliders.extend(set_groups(&mut graph[handle], NO_GROUPS).map(|old| (handle, old)));
        }
        for handle in beneath.into_iter().chain(above) {
            if graph[handle].cast::<Mesh>().is_some_and(|mesh| mesh.batching_mode() == BatchingMode::Static) {
                set_batching(&mut graph[handle], BatchingMode::None);
                hold.batches.push(handle);
            }
        }
        hold
    }

    /// The same for what stays where it is: its bodies are static, and go on holding things up.
    pub fn in_place(graph: &mut Graph, roots: &[Handle<Node>]) -> Self {
        let mut hold = Self::take(graph, roots);
        hold.colliders.drain(..).for_each(|(handle, groups)| _ = set_groups(&mut graph[handle], groups));
        hold
    }

    /// Switches it all on again. Bodies that `moved` start from rest.
    pub fn release(self, graph: &mut Graph, moved: bool) {
        for (handle, body_type) in self.bodies {
            if let Ok(node) = graph.try_get_node_mut(handle) {
                set_body_type(node, body_type);
                wake(node, moved);
                place_body(graph, handle);
            }
        }
        for (handle, groups) in self.colliders {
            graph.try_get_node_mut(handle).into_iter().for_each(|node| _ = set_groups(node, groups));
        }
        for handle in self.batches {
            graph.try_get_node_mut(handle).into_iter().for_each(|node| set_batching(node, BatchingMode::Static));
        }
    }
}

/// Fyrox passes a move on to physics only if it is over a millimetre, so go by way of a larger one.
fn place_body(graph: &mut Graph, handle: Handle<Node>) {
    let transform = graph[handle].local_transform().clone();
    graph[handle].local_transform_mut().offset(Vector3::y() * 1e3);
    graph.update_hierarchical_data_for_descendants(handle);
    graph[handle].set_local_transform(transform);
    graph.update_hierarchical_data_for_descendants(handle);
}

fn set_body_type(node: &mut Node, body_type: RigidBodyType) -> Option<RigidBodyType> {
    if let Some(body) = node.cast_mut::<RigidBody>() {
        return Some(quietly(body, "body_type", |body| body.set_body_type(body_type)));
    }
    node.cast_mut::<dim2::rigidbody::RigidBody>()
        .map(|body| quietly(body, "body_type", |body| body.set_body_type(body_type)))
}

fn set_groups(node: &mut Node, groups: InteractionGroups) -> Option<InteractionGroups> {
    if let Some(collider) = node.cast_mut::<Collider>() {
        return Some(quietly(collider, "collision_groups", |collider| collider.set_collision_groups(groups)));
    }
    let collider = node.cast_mut::<dim2::collider::Collider>()?;
    Some(quietly(collider, "collision_groups", |collider| collider.set_collision_groups(groups)))
}

fn set_batching(node: &mut Node, mode: BatchingMode) {
    if let Some(mesh) = node.cast_mut::<Mesh>() {
        quietly(mesh, "batching_mode", |mesh| mesh.set_batching_mode(mode));
    }
}

fn wake(node: &mut Node, stop: bool) {
    if let Some(body) = node.cast_mut::<RigidBody>().filter(|body| stop && body.body_type() == RigidBodyType::Dynamic) {
        quietly(body, "lin_vel", |body| body.set_lin_vel(Default::default()));
        quietly(body, "ang_vel", |body| body.set_ang_vel(Default::default()));
        body.wake_up();
    } else if let Some(body) =
        node.cast_mut::<dim2::rigidbody::RigidBody>().filter(|body| stop && body.body_type() == RigidBodyType::Dynamic)
    {
        quietly(body, "lin_vel", |body| body.set_lin_vel(Default::default()));
        quietly(body, "ang_vel", |body| body.set_ang_vel(0.0));
        body.wake_up();
    }
}
