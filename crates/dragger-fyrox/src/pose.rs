//! Writes the solver's poses to nodes.

use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;
use glam::{DAffine3, DQuat, DVec3};

/// A root that ends up this close to where it began has not moved, in metres.
const UNMOVED: f64 = 1e-5;

/// Where a root was at the grab.
pub struct Start {
    /// Whole, because setting a part of it marks that part as changed from its prefab.
    pub transform: Transform,
    pub position: DVec3,
    /// Whether the last pose that was written is away from here.
    pub moved: bool,
    /// FBX pivots and offsets put the node's origin somewhere other than its position.
    has_offsets: bool,
}

impl Start {
    pub fn of(node: &Node) -> Self {
        let transform = node.local_transform().clone();
        let offsets = [
            transform.rotation_offset(),
            transform.rotation_pivot(),
            transform.scaling_offset(),
            transform.scaling_pivot(),
        ];
        let has_offsets = offsets.into_iter().any(|offset| **offset != Vector3::zeros());
        Self { transform, position: point(node.global_position()), moved: false, has_offsets }
    }

    /// The start of a copy of another size.
    pub fn scaled(&self, by: f64) -> Self {
        let mut start = Self { transform: self.transform.clone(), ..*self };
        if by != 1.0 {
            start.transform.set_scale(**self.transform.scale() * by as f32);
            // A scaling pivot moves the node, so its position is always written.
            start.position = DVec3::INFINITY;
        }
        start
    }
}

/// Writes the poses of roots, none of which is beneath another.
pub struct PoseWriter<'a> {
    graph: &'a mut Graph,
    /// The last root's parent, which the next one often shares, and the way into its space.
    parent: (Handle<Node>, DAffine3),
}

impl<'a> PoseWriter<'a> {
    pub fn new(graph: &'a mut Graph) -> Self {
        Self { graph, parent: (Handle::NONE, DAffine3::IDENTITY) }
    }

    /// A pose that is not finite is not written.
    pub fn write(&mut self, handle: Handle<Node>, position: DVec3, turn: DQuat, start: &mut Start) {
        let Ok(parent) = self.graph.try_get_node(handle).map(|node| node.parent()) else { return };
        if parent != self.parent.0 {
            let place = self.graph.try_get_node(parent).map(|parent| affine(&parent.global_transform()));
            self.parent = (parent, place.unwrap_or_default().inverse());
        }
        let mut transform = start.transform.clone();
        let turned = turn != DQuat::IDENTITY;
        let moved = turned || position.distance_squared(start.position) > UNMOVED * UNMOVED;
        if turned {
            // The pre-rotation comes between the parent and the rotation that can be set.
            let before = quat(transform.pre_rotation());
            transform.set_rotation(unit_quaternion(before.inverse() * turn * before * quat(transform.rotation())));
        }
        if moved {
            let mut local = self.parent.1.transform_point3(position);
            if start.has_offsets {
                local -= affine(&transform.clone().set_position(Vector3::zeros()).matrix()).translation;
            }
            transform.set_position(vector3(local));
        }
        if transform.position().iter().chain(&transform.rotation().coords).all(|value| value.is_finite()) {
            start.moved = moved;
            self.graph[handle].set_local_transform(transform);
            self.graph.update_hierarchical_data_for_descendants(handle);
        }
    }
}
