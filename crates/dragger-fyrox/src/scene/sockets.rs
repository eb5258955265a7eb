//! A socket is a pivot node with a `dragger.socket` property, so a stock editor keeps it.

use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;

const PROPERTY: &str = "dragger.socket";

/// The name that a socket joins others by, if the node is a socket.
pub fn socket_name(node: &Node) -> Option<&str> {
    match &node.properties.iter().find(|property| property.name == PROPERTY)?.value {
        PropertyValue::String(name) => Some(name),
        _ => None,
    }
}

/// Adds a socket to `parent`, at a position in its space. `None` if there is no such node.
///
/// ```
/// # let mut graph = fyrox::scene::graph::Graph::new();
/// # let wall = graph.get_root();
/// let socket = dragger_fyrox::add_socket(&mut graph, wall, "corner", [1.0, 0.0, 0.0].into()).unwrap();
/// assert_eq!(dragger_fyrox::socket_name(&graph[socket]), Some("corner"));
/// ```
pub fn add_socket(graph: &mut Graph, parent: Handle<Node>, name: &str, position: Vector3<f32>) -> Option<Handle<Node>> {
    graph.try_get_node(parent).ok()?;
    let socket: Handle<Node> =
        PivotBuilder::new(BaseBuilder::new().with_name(format!("Socket {name}"))).build(graph).to_base();
    graph[socket]
        .set_properties(vec![Property { name: PROPERTY.to_owned(), value: PropertyValue::String(name.to_owned()) }]);
    graph[socket].set_position(position);
    graph.link_nodes(socket, parent);
    graph.update_hierarchical_data_for_descendants(socket);
    Some(socket)
}
