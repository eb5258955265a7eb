//! A socket is a pivot node with a `dragger.socket` property, so a stock editor keeps it.

use crate::convert::{point, unit_quaternion, vector3};
use dragger_core::Socket;
use dragger_core::internal::Mount;
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DMat3, DQuat, DVec3};

const PROPERTY: &str = "dragger.socket";

/// The name that a socket joins others by, if the node is a socket.
pub fn socket_name(node: &Node) -> Option<&str> {
    match &node.properties.iter().find(|property| property.name == PROPERTY)?.value {
        PropertyValue::String(name) => Some(name),
        _ => None,
    }
}

/// What a socket joins, beyond its name. Each field is a `dragger.socket.<field>` property of its node.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SocketKind {
    /// The name of the sockets that it joins, if that is not its own.
    pub fits: Option<String>,
    /// It faces along its node's +Z. Two that are both directed join only face to face.
    pub directed: bool,
    /// It takes no more than one other.
    pub single: bool,
}

fn field<'a>(node: &'a Node, name: &str) -> Option<&'a PropertyValue> {
    let is_named = |property: &&Property| {
        property.name.strip_prefix(PROPERTY).and_then(|rest| rest.strip_prefix('.')) == Some(name)
    };
    node.properties.iter().find(is_named).map(|property| &property.value)
}

impl SocketKind {
    /// Writes it on a socket's node.
    pub fn write(&self, node: &mut Node) {
        let flag = |on: bool| on.then_some(PropertyValue::U8(1));
        let fields = [
            ("fits", self.fits.clone().map(PropertyValue::String)),
            ("directed", flag(self.directed)),
            ("single", flag(self.single)),
        ];
        let new = fields
            .into_iter()
            .filter_map(|(name, value)| Some(Property { name: format!("{PROPERTY}.{name}"), value: value? }));
        let kept =
            node.properties.iter().filter(|property| !property.name.starts_with(&format!("{PROPERTY}."))).cloned();
        let properties = kept.chain(new).collect();
        node.set_properties(properties);
    }
}

/// A node as the solver's socket, if it is one. The caller says whose.
pub(crate) fn socket_of<Id>(node: &Node, prop: Id, heading: DVec3, count: usize) -> Option<Socket<'_, Id>> {
    let is_on = |name: &str| field(node, name).and_then(super::profile::number_of).is_some_and(|number| number != 0.0);
    let mut socket = Socket::new(prop, socket_name(node)?, point(node.global_position()), heading, count);
    socket.fits = if let Some(PropertyValue::String(name)) = field(node, "fits") { Some(name) } else { None };
    (socket.facing, socket.single) =
        (point(node.look_vector()).try_normalize().filter(|_| is_on("directed")), is_on("single"));
    Some(socket)
}

/// Adds a socket to `parent`, at a position in its space. `None` if there is no such node.
///
/// ```
/// # let mut graph = fyrox::scene::graph::Graph::new();
/// # let wall = graph.get_root();
/// let socket = dragger_fyrox::add_socket(&mut graph, wall, "corner", [1.0, 0.0, 0.0].into()).unwrap();
/// assert_eq!(dragger_fyrox::internal::socket_name(&graph[socket]), Some("corner"));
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

/// Gives a root some sockets, unless it has any. `to_own` takes them into its space.
pub(crate) fn add_mounts(graph: &mut Graph, root: Handle<Node>, mounts: &[Mount], to_own: &DMat3) {
    if !to_own.is_finite() || graph[root].children().iter().any(|&child| socket_name(&graph[child]).is_some()) {
        return;
    }
    for mount in mounts {
        let Some(socket) = add_socket(graph, root, &mount.name, vector3(*to_own * mount.position)) else { continue };
        let facing = mount.facing.and_then(|facing| (*to_own * facing).try_normalize());
        SocketKind { fits: mount.fits.clone(), directed: facing.is_some(), single: mount.single }
            .write(&mut graph[socket]);
        graph[socket].set_rotation(unit_quaternion(DQuat::from_rotation_arc(DVec3::Z, facing.unwrap_or(DVec3::Z))));
    }
    graph.update_hierarchical_data_for_descendants(root);
}

/// Whether a node is a socket that build mode has given to a raw model.
pub fn is_a_kit_socket(node: &Node) -> bool {
    socket_name(node).is_some_and(dragger_core::internal::is_a_kit_socket)
}
