use crate::nodes::INNER;
use dragger_fyrox::internal::quietly;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// Takes the inner nodes' tags off, so that the scene can be saved, and returns those nodes.
pub fn untag(graph: &mut Graph) -> Vec<Handle<Node>> {
    let inner: Vec<Handle<Node>> =
        graph.pair_iter().filter(|(_, node)| node.tag() == INNER).map(|(handle, _)| handle).collect();
    inner.iter().for_each(|&node| set_tag(&mut graph[node], ""));
    inner
}

pub fn retag(graph: &mut Graph, inner: &[Handle<Node>]) {
    inner.iter().for_each(|&node| graph.try_get_node_mut(node).into_iter().for_each(|node| set_tag(node, INNER)));
}

fn set_tag(base: &mut Base, tag: &str) {
    quietly(base, "tag", |base| base.set_tag(tag.to_owned()));
}
