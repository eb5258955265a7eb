//! Which nodes a designer thinks of as one object.

use super::index::Form;
use super::layouts::{cell, mark, text};
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::RigidBody;
use fyrox::scene::terrain::Terrain;

/// The tag of a node that is no part of the level, such as a preview's mesh.
pub(crate) const GHOST: &str = "dragger: ghost";

/// Tells a group that a tool has made from a designer's own, which is never removed for being empty.
pub(crate) const MADE_GROUP: &str = "dragger.stroke";

pub(crate) fn is_a_made_group(node: &Base) -> bool {
    node.properties.iter().any(|property| property.name == MADE_GROUP)
}

/// The prop that a node belongs to, beneath the scene's `root`.
///
/// That is the outermost model instance that the node came in with, or else the node; then the
/// owner of the levels of detail that this is one of; and then its parent, if that is a rigid body with no other visible geometry.
pub fn prop_of(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> Handle<Node> {
    let whole = |node: Handle<Node>| {
        let instance = instance_of(graph, root, node).unwrap_or(node);
        member_of(graph, instance, node).unwrap_or(instance)
    };
    let object = whole(node);
    let object = super::detail::owner(graph, root, object).map_or(object, whole);
    match lineage(graph, root, object).nth(1) {
        Some((handle, parent)) if is_body(parent) && !draws_anything(graph, handle, object) => handle,
        _ => object,
    }
}

/// The props of a prefab that is nothing but a layout are separate props.
fn member_of(graph: &Graph, instance: Handle<Node>, node: Handle<Node>) -> Option<Handle<Node>> {
    let &[layout] = graph.try_get_node(instance).ok()?.children() else { return None };
    text::of(graph.try_get_node(layout).ok()?)?;
    lineage(graph, layout, node)
        .find(|(_, node)| mark::is_on(node) || node.parent() == layout)
        .map(|(member, _)| member)
}

fn instance_of(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> Option<Handle<Node>> {
    let model = graph.try_get_node(node).ok()?.resource()?;
    let mut found = None;
    for (handle, ancestor) in lineage(graph, root, node).filter(|(_, node)| node.is_resource_instance_root()) {
        if ancestor.resource().is_some_and(|other| other.key() == model.key()) {
            found = Some(handle);
            // Older scenes also flag the roots of the prefabs inside a prefab.
            let model_root = model.data_ref().as_loaded_ref().map(|model| model.get_scene().graph.get_root());
            if model_root.is_none_or(|model_root| model_root == ancestor.original_handle_in_resource()) {
                break;
            }
        }
    }
    found
}

/// A node and its ancestors, up to but not including `root`.
pub fn lineage(graph: &Graph, root: Handle<Node>, node: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Node)> {
    let get = move |handle: Handle<Node>| {
        graph.try_get_node(handle).ok().filter(|_| handle != root).map(|node| (handle, node))
    };
    std::iter::successors(get(node), move |(_, node)| get(node.parent()))
}

/// A node and its descendants, each before its children and in the order of siblings.
pub fn subtree(graph: &Graph, top: Handle<Node>) -> impl Iterator<Item = (Handle<Node>, &Node)> {
    let mut stack = vec![top];
    std::iter::from_fn(move || {
        loop {
            let handle = stack.pop()?;
            if let Ok(node) = graph.try_get_node(handle) {
                stack.extend(node.children().iter().rev());
                return Some((handle, node));
            }
        }
    })
}

/// The selected nodes that have no selected ancestor, each once.
pub fn roots_of(graph: &Graph, root: Handle<Node>, selection: &[Handle<Node>]) -> Vec<Handle<Node>> {
    let selected: FxHashSet<Handle<Node>> = selection.iter().copied().collect();
    let topmost =
        |handle: Handle<Node>| lineage(graph, root, handle).filter(|(other, _)| selected.contains(other)).last();
    let mut seen = FxHashSet::default();
    let is_root =
        |handle: &Handle<Node>| topmost(*handle).is_some_and(|(top, _)| top == *handle) && seen.insert(*handle);
    selection.iter().copied().filter(is_root).collect()
}

pub(crate) fn is_body(node: &Node) -> bool {
    node.cast::<RigidBody>().is_some() || node.cast::<dim2::rigidbody::RigidBody>().is_some()
}

#[inline]
pub(crate) fn is_shown(node: &Base) -> bool {
    node.global_visibility() && node.is_globally_enabled()
}

/// Whether the node has geometry of its own to draw.
pub(crate) fn has_geometry(node: &Node) -> bool {
    node.cast::<Mesh>().is_some_and(|mesh| !mesh.surfaces().is_empty())
        || node.cast::<Terrain>().is_some()
        || node.cast::<dim2::rectangle::Rectangle>().is_some()
}

/// Whether there is visible geometry at or beneath `top`, apart from `except` and its descendants.
pub(crate) fn draws_anything(graph: &Graph, top: Handle<Node>, except: Handle<Node>) -> bool {
    top != except
        && graph.try_get_node(top).is_ok_and(|node| {
            is_shown(node)
                && (has_geometry(node) || node.children().iter().any(|&child| draws_anything(graph, child, except)))
        })
}

/// How many props beneath `root` are drawn or collide, with those that are packed. Terrain and a preview's ghosts are not counted.
pub fn count_props(graph: &Graph, root: Handle<Node>) -> usize {
    let owner = |(handle, node): (Handle<Node>, &Node)| match Form::of(graph, node).filter(|_| node.tag() != GHOST)? {
        Form::Terrain => None,
        Form::Collider => Some(node.parent()).filter(|&body| !draws_anything(graph, body, Handle::NONE)),
        form => form.is_drawn().then_some(handle),
    };
    let cells = subtree(graph, root)
        .filter(|(_, node)| is_shown(node))
        .filter_map(|(_, node)| cell::parse(cell::of(node)?).ok());
    let packed: usize = cells.map(|stored| stored.cell.instances.len()).sum();
    let nodes: FxHashSet<Handle<Node>> =
        subtree(graph, root).filter_map(owner).map(|node| prop_of(graph, root, node)).collect();
    nodes.len() + packed
}
