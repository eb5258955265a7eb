//! The node that holds what one stroke added.

use crate::scene::Id;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::pivot::PivotBuilder;

/// Tells such a group from a designer's own, which is never removed for being empty.
const MARK: &str = "dragger.stroke";

pub fn add(name: &str, parent: Id, graph: &mut Graph) -> Id {
    let group: Id = PivotBuilder::new(BaseBuilder::new().with_name(name)).build(graph).to_base();
    graph[group].set_properties(vec![Property { name: MARK.to_owned(), value: PropertyValue::U8(1) }]);
    graph.link_nodes(group, parent);
    graph.update_hierarchical_data_for_descendants(group);
    group
}

/// Whether a node is such a group, with nothing left in it.
pub fn is_spent(node: Id, graph: &Graph) -> bool {
    graph
        .try_get_node(node)
        .is_ok_and(|node| node.children().is_empty() && node.properties.iter().any(|property| property.name == MARK))
}
