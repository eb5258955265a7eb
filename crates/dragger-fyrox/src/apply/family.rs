//! The order of a node's children, which Fyrox forgets when one is taken out or linked again.

use crate::scene::Id;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::{SceneGraph, SceneGraphNode};
use fyrox::scene::graph::Graph;

/// Makes these a node's first children, in this order. Any that have gone are left out.
pub fn restore(graph: &mut Graph, parent: Id, children: &[Id]) {
    if !graph.is_valid_handle(parent) {
        return;
    }
    for &child in children {
        if graph.try_get_node(child).is_ok_and(|node| node.parent() != parent) {
            graph.link_nodes(child, parent);
        }
    }
    let places: FxHashMap<Id, usize> = children.iter().copied().zip(0..).collect();
    graph[parent].children_mut().sort_by_cached_key(|child| places.get(child).copied().unwrap_or(usize::MAX));
}

/// Links a node to another's parent, just before that other, and keeps it where it is in the world.
pub fn put_before(graph: &mut Graph, node: Id, sibling: Id) {
    let parent = graph[sibling].parent();
    relink(graph, node, parent);
    let place = graph[parent].child_position(sibling).unwrap_or(0);
    graph[parent].children_mut()[place..].rotate_right(1);
}

/// Makes a node another's last child, and keeps it where it is in the world.
pub fn relink(graph: &mut Graph, node: Id, parent: Id) {
    let (old, world) = (graph[node].parent(), graph[node].global_position());
    if !are_alike(graph, old, parent) {
        graph.link_nodes_keep_global_transform(node, parent);
    } else {
        // Only its position changes, so its turn and its scale stay to the last bit.
        let moves = graph[old].global_position() != graph[parent].global_position();
        let to_local = |space: Id| {
            graph[space].global_transform().try_inverse().unwrap_or_default().transform_point(&world.into())
        };
        let offset = to_local(parent) - to_local(old);
        graph.link_nodes(node, parent);
        if moves {
            graph[node].local_transform_mut().offset(offset);
        }
    }
    graph.update_hierarchical_data_for_descendants(node);
}

/// Whether a node is as large along each of its axes, so that what is beneath it keeps its shape however it is turned.
pub fn keeps_shapes(graph: &Graph, node: Id) -> bool {
    let axes = crate::convert::affine(&graph[node].global_transform()).matrix3;
    (axes.transpose() * axes / axes.x_axis.length_squared()).abs_diff_eq(glam::DMat3::IDENTITY, 1e-4)
}

/// Whether two nodes have the same turn and size in the world.
pub fn are_alike(graph: &Graph, one: Id, other: Id) -> bool {
    let linear = |node: Id| graph[node].global_transform().fixed_view::<3, 3>(0, 0).into_owned();
    linear(one) == linear(other)
}
