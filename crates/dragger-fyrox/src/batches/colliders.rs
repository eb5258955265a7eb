//! The colliders of packed members: one static body for each cell, with a copy of each of its members' colliders.

use super::look::{is_enabled_in, place_in};
use super::node::DrawnCell;
use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::bodies::scale_shape;
use crate::scene::props::{GHOST, subtree};
use fyrox::core::algebra::Point3;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{Collider, ColliderBuilder, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::{Mesh, MeshBuilder};
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType};
use fyrox::scene::transform::TransformBuilder;
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Each is a node, which costs the engine time in every frame. Past this many, the cells nearest to cameras and moving bodies have theirs.
const MOST_COLLIDERS: usize = 20_000;
/// Which those are is worked out once in so many updates.
const UPDATES_APART: u32 = 20;

#[derive(Debug, Default)]
pub struct Colliders {
    /// By the cell's node: its body, and what that was made from.
    bodies: FxHashMap<Id, (Id, Arc<DrawnCell>)>,
    /// How many updates are left until they are chosen again, if not all cells have theirs.
    wait: Option<u32>,
}

impl Colliders {
    pub fn update<'a>(
        &mut self,
        graph: &mut Graph,
        parent: Id,
        cells: impl Iterator<Item = (Id, &'a Arc<DrawnCell>)>,
        has_changed: bool,
    ) {
        self.wait = self.wait.map(|left| left.saturating_sub(1));
        if !has_changed && self.wait != Some(0) {
            return;
        }
        let count = |cell: &DrawnCell| {
            cell.batches
                .iter()
                .map(|batch| batch.places.len() * originals(graph, batch.look.specimen).len())
                .sum::<usize>()
        };
        let mut wanted: Vec<(Id, &Arc<DrawnCell>, usize)> =
            cells.map(|(id, cell)| (id, cell, count(cell))).filter(|(.., count)| *count > 0).collect();
        self.wait = (wanted.iter().map(|(.., count)| count).sum::<usize>() > MOST_COLLIDERS).then_some(UPDATES_APART);
        if self.wait.is_some() {
            let (visitors, mut so_far) = (visitors(graph), 0);
            let distance = |cell: &DrawnCell| visitors.iter().map(|at| cell.distance_to(at)).fold(f32::MAX, f32::min);
            wanted.sort_by_cached_key(|(id, cell, _)| (distance(cell).to_bits(), id.index()));
            // A cell that anything is in always has its own.
            wanted.retain(|(_, cell, count)| {
                so_far += count;
                so_far <= MOST_COLLIDERS || distance(cell) < 0.25 * cell.bounds.half_extents().norm()
            });
        }

        let mut old = std::mem::take(&mut self.bodies);
        for (id, cell, _) in wanted {
            let is_current =
                |(body, source): &(Id, Arc<DrawnCell>)| Arc::ptr_eq(source, cell) && graph.is_valid_handle(*body);
            let kept = old.get(&id).is_some_and(is_current).then(|| old.remove(&id)).flatten();
            self.bodies.insert(id, kept.unwrap_or_else(|| (add_body(graph, parent, cell), cell.clone())));
        }
        graph.remove_nodes(&old.into_values().map(|(body, _)| body).collect::<Vec<Id>>());
    }
}

/// Where the cameras and the bodies that can move are.
fn visitors(graph: &Graph) -> Vec<Point3<f32>> {
    let may_move = |node: &Node| node.cast::<RigidBody>().is_some_and(|body| body.body_type() != RigidBodyType::Static);
    let nodes = graph.linear_iter().filter(|node| node.is_globally_enabled() && (node.is_camera() || may_move(node)));
    nodes.map(|node| node.global_position().into()).collect()
}

/// The colliders of a specimen that physics would heed.
fn originals(graph: &Graph, specimen: Id) -> Vec<Id> {
    let counts = |(id, node): &(Id, &Node)| {
        node.cast::<Collider>().is_some() && graph[node.parent()].is_rigid_body() && is_enabled_in(graph, specimen, *id)
    };
    subtree(graph, specimen).filter(counts).map(|(id, _)| id).collect()
}

fn unlisted(place: &DAffine3) -> BaseBuilder {
    let (scale, rotation, position) = place.to_scale_rotation_translation();
    let transform = TransformBuilder::new()
        .with_local_position(vector3(position))
        .with_local_rotation(unit_quaternion(rotation))
        .with_local_scale(vector3(scale));
    BaseBuilder::new().with_tag(GHOST.to_owned()).with_local_transform(transform.build())
}

fn add_body(graph: &mut Graph, parent: Id, cell: &DrawnCell) -> Id {
    let body = RigidBodyBuilder::new(unlisted(&DAffine3::IDENTITY).with_name("Batched Props"));
    let body: Id = body.with_body_type(RigidBodyType::Static).build(graph).to_base();
    graph.link_nodes(body, parent);
    for batch in &cell.batches {
        for original in originals(graph, batch.look.specimen) {
            batch
                .places
                .iter()
                .for_each(|place| add_collider(graph, body, batch.look.specimen, original, &affine(place)));
        }
    }
    graph.update_hierarchical_data_for_descendants(body);
    body
}

fn add_collider(graph: &mut Graph, body: Id, specimen: Id, original: Id, member: &DAffine3) {
    let Ok(own) = graph.try_get_of_type::<Collider>(original) else { return };
    // Physics ignores the scale of a body and of its collider.
    let (_, body_turn, body_position) =
        affine(&place_in(graph, specimen, own.parent())).to_scale_rotation_translation();
    let (scale, turn, _) = member.to_scale_rotation_translation();
    let position = member.transform_point3(body_position + body_turn * point(**own.local_transform().position()));
    let place =
        DAffine3::from_rotation_translation(turn * body_turn * quat(own.local_transform().rotation()), position);
    let builder = ColliderBuilder::new(unlisted(&place).with_name(own.name()))
        .with_friction(own.friction())
        .with_friction_combine_rule(own.friction_combine_rule())
        .with_restitution(own.restitution())
        .with_restitution_combine_rule(own.restitution_combine_rule())
        .with_collision_groups(own.collision_groups())
        .with_solver_groups(own.solver_groups())
        .with_sensor(own.is_sensor());
    let mut shape = own.shape().clone();
    let sources: &mut [GeometrySource] = match &mut shape {
        ColliderShape::Trimesh(shape) => &mut shape.sources,
        ColliderShape::Polyhedron(shape) => std::slice::from_mut(&mut shape.geometry_source),
        _ => &mut [],
    };
    for source in sources {
        let Ok(mesh) = graph.try_get_of_type::<Mesh>(source.0) else { continue };
        let base = unlisted(&(*member * affine(&place_in(graph, specimen, source.0)))).with_visibility(false);
        source.0 = MeshBuilder::new(base).with_surfaces(mesh.surfaces().to_vec()).build(graph).to_base();
        graph.link_nodes(source.0, body);
    }
    let collider: Id = builder.with_shape(shape).build(graph).to_base();
    scale_shape(&mut graph[collider], DVec3::splat(scale.y));
    graph.link_nodes(collider, body);
}
