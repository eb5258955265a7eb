//! Levels of detail. A group's nearest level is its shape, and its levels are one prop.

use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{LevelOfDetail, LodGroup};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

fn upward<'a>(graph: &'a Graph, node: &'a Node) -> impl Iterator<Item = &'a Node> {
    std::iter::successors(Some(node), |node| graph.try_get_node(node.parent()).ok())
}

/// The groups at or over a node that have several levels, each with its owner.
fn groups<'a>(graph: &'a Graph, node: &'a Node) -> impl Iterator<Item = (&'a Node, &'a LodGroup)> {
    upward(graph, node).filter_map(|owner| Some((owner, owner.lod_group().filter(|group| group.levels.len() > 1)?)))
}

/// Whether a level has the node, or something that it is beneath.
fn has(level: &LevelOfDetail, graph: &Graph, node: &Node) -> bool {
    upward(graph, node).any(|node| level.objects.contains(&node.handle()))
}

/// Whether a node is drawn only in place of a more detailed one.
pub fn is_far_level(graph: &Graph, node: &Node) -> bool {
    groups(graph, node).any(|(_, group)| {
        let levels = || group.levels.iter().filter(|level| !level.objects.is_empty());
        let nearest = levels().map(LevelOfDetail::begin).fold(f32::INFINITY, f32::min);
        let own = levels().filter(|level| has(level, graph, node)).map(LevelOfDetail::begin).reduce(f32::min);
        own.is_some_and(|begin| begin > nearest)
    })
}

/// The outermost node beneath `root` whose levels this one is part of.
pub fn owner(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> Option<Handle<Node>> {
    let node = graph.try_get_node(node).ok()?;
    let inside = groups(graph, node).take_while(|(owner, _)| owner.handle() != root);
    let listing = inside.filter(|(_, group)| group.levels.iter().any(|level| has(level, graph, node)));
    listing.last().map(|(owner, _)| owner.handle())
}
