//! Whole, independent copies of nodes.

use crate::scene::catalogue::set_private;
use crate::scene::index::Fingerprint;
use crate::scene::layouts::mark;
use crate::scene::props::subtree;
use fyrox::asset::untyped::UntypedResource;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::{NodeHandleMap, NodeMapping, PrefabData, SceneGraph};
use fyrox::resource::model::ModelResource;
use fyrox::scene::base::SceneNodeId;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use std::any::TypeId;

/// Copies the roots and all beneath them, each under its original's parent. Handles between the
/// copied nodes point at the copies, across roots too.
pub fn copy(graph: &mut Graph, roots: &[Handle<Node>], names: &mut Names) -> Vec<Handle<Node>> {
    let mut map: NodeHandleMap<Node> = NodeHandleMap::default();
    let originals: Vec<Handle<Node>> =
        roots.iter().flat_map(|&root| subtree(graph, root)).map(|(handle, _)| handle).collect();
    for &original in &originals {
        let node = single(graph, original);
        let mut parent = graph[original].parent();
        map.try_map(&mut parent);
        let copy = graph.add_node(node);
        graph.link_nodes(copy, parent);
        map.insert(original, copy);
    }
    for &copy in map.inner().values() {
        map.remap_handles(&mut graph[copy], &[TypeId::of::<UntypedResource>()]);
    }
    let copies: Vec<Handle<Node>> = roots.iter().filter_map(|root| map.inner().get(root).copied()).collect();
    for &copy in &copies {
        // A copy of a layout's member is a plain prop.
        mark::remove(&mut graph[copy]);
        if !is_found_by_name(&graph[copy]) {
            let name = names.next(graph[copy].name());
            graph[copy].set_name(name);
        }
        graph.update_hierarchical_data_for_descendants(copy);
    }
    copies
}

/// A copy of one node, with no parent and no children.
pub fn single(graph: &Graph, original: Handle<Node>) -> Node {
    let mut node = graph.copy_single_node(original);
    // The id must be set before the node joins a graph.
    set_private(&mut node, "instance_id", SceneNodeId(Uuid::new_v4()));
    // `copy_single_node` drops a mesh's bones.
    if let (Some(from), Some(to)) = (graph[original].cast::<Mesh>(), node.cast_mut::<Mesh>()) {
        from.surfaces().iter().zip(to.surfaces_mut()).for_each(|(from, to)| to.bones = from.bones.clone());
    }
    node
}

/// A part of a glTF or an FBX model finds its mesh again by its name when the scene is opened.
fn is_found_by_name(node: &Node) -> bool {
    let by_name = |model: ModelResource| {
        model.data_ref().as_loaded_ref().is_none_or(|model| matches!(model.mapping(), NodeMapping::UseNames))
    };
    !node.is_resource_instance_root() && node.resource().is_some_and(by_name)
}

/// A large level has many names, and only whether one is among them matters.
fn digest(name: &str) -> u64 {
    Fingerprint::of(name)
}

/// Hands out `Crate 2`, `Crate 3` and so on, skipping the names that a scene has.
#[derive(Debug, Default)]
pub struct Names {
    taken: FxHashSet<u64>,
    last: FxHashMap<String, u64>,
}

impl Names {
    pub fn of(graph: &Graph) -> Self {
        Self::new(graph.linear_iter().map(|node| node.name()))
    }

    fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: names.map(digest).collect(), last: FxHashMap::default() }
    }

    /// Those of a scene, but for one node and those beneath it.
    pub fn without(graph: &Graph, top: Handle<Node>) -> Self {
        let own: FxHashSet<Handle<Node>> = subtree(graph, top).map(|(handle, _)| handle).collect();
        Self::new(graph.pair_iter().filter(|(handle, _)| !own.contains(handle)).map(|(_, node)| node.name()))
    }

    /// The name itself if it is free, and else the next number.
    pub fn free(&mut self, name: &str) -> String {
        if self.taken.insert(digest(name)) { name.to_owned() } else { self.next(name) }
    }

    /// The same for a model's instance. When a level loads, Fyrox turns a root that has the name of one of its parts into a copy of that part.
    pub fn for_instance(&mut self, name: &str, graph: &Graph, root: Handle<Node>) -> String {
        let is_a_parts = subtree(graph, root).skip(1).any(|(_, part)| part.name() == name);
        let first = format!("{name} 1");
        match is_a_parts {
            true if self.taken.insert(digest(&first)) => first,
            true => self.next(name),
            false => self.free(name),
        }
    }

    fn next(&mut self, original: &str) -> String {
        let numbered = original.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, number) = numbered.unwrap_or((original, 1));
        let last = self.last.entry(stem.to_owned()).or_default();
        *last = (*last).max(number.into());
        loop {
            *last += 1;
            let name = format!("{stem} {last}");
            if self.taken.insert(digest(&name)) {
                return name;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn names_count_on_past_those_in_use() {
        let mut names = Names::new(["Crate", "Crate 3", "Wall 7"].into_iter());
        let given = ["Crate", "Crate", "Crate 3", "Wall 7", "Mk 2 b"].map(|name| names.next(name));
        assert_eq!(given, ["Crate 2", "Crate 4", "Crate 5", "Wall 8", "Mk 2 b 2"]);
    }
}
