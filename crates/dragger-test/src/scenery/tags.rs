use crate::nodes::INNER;
use dragger_fyrox::internal::quietly;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// Takes the inner nodes' tags off, so that the scene can be saved.
pub fn untag(graph: &mut Graph) {
    graph.linear_iter_mut().filter(|node| node.tag() == INNER).for_each(|node| set_tag(node, ""));
}

pub fn retag(graph: &mut Graph, inner: &[Handle<Node>]) {
    inner.iter().for_each(|&node| graph.try_get_node_mut(node).into_iter().for_each(|node| set_tag(node, INNER)));
}

fn set_tag(base: &mut Base, tag: &str) {
    quietly(base, "tag", |base| base.set_tag(tag.to_owned()));
}
