use super::family;
use super::hold::Hold;
use crate::scene::bodies::{self, Earlier};
use crate::scene::index::SceneIndex;
use crate::scene::profile::set_profile;
use dragger_core::Profile;
use fyrox::core::pool::Handle;
use fyrox::core::variable::InheritableVariable;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Property;
use fyrox::scene::graph::{Graph, SubGraph};
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;

/// One undo step, which is already in the scene when you get it.
///
/// Undo and redo are exact, down to which prefab properties count as changed. A change that is
/// undone keeps its copies' places in the graph, so [`discard`](Self::discard) it when it goes.
#[derive(Debug)]
pub struct Change {
    pub(super) name: String,
    done: bool,
    /// The selection on the other side of this change.
    selection: Option<Vec<Handle<Node>>>,
    /// Each holds the value on the other side, and is swapped with the scene's.
    transforms: Vec<(Handle<Node>, Transform)>,
    properties: Vec<(Handle<Node>, InheritableVariable<Vec<Property>>)>,
    colliders: Vec<(Handle<Node>, Node)>,
    /// Each is in the graph on one side only, and parked here on the other.
    nodes: Vec<(Handle<Node>, Option<SubGraph>)>,
    /// Parents, each with the children that it has on the other side, in order.
    families: Vec<(Handle<Node>, Vec<Handle<Node>>)>,
    /// The layouts that it was asked to lay.
    pub(crate) laid: Vec<Handle<Node>>,
    /// What layouts did about it.
    sequel: Option<Box<Change>>,
}

impl Change {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            done: true,
            selection: None,
            transforms: Vec::new(),
            properties: Vec::new(),
            colliders: Vec::new(),
            nodes: Vec::new(),
            families: Vec::new(),
            laid: Vec::new(),
            sequel: None,
        }
    }

    /// Sets the selection.
    pub fn select(selection: &mut Vec<Handle<Node>>, nodes: Vec<Handle<Node>>) -> Self {
        let before = std::mem::replace(selection, nodes);
        Self::new("Change Selection").selected(before, selection)
    }

    /// Writes profiles on nodes.
    pub fn set_profiles(graph: &mut Graph, profiles: impl IntoIterator<Item = (Handle<Node>, Profile)>) -> Self {
        let mut change = Self::new("Set Profile");
        for (handle, profile) in profiles {
            change.edit_properties(graph, handle, |node| set_profile(node, &profile));
        }
        change
    }

    /// Gives some nodes poses in their parents.
    #[doc(hidden)]
    pub fn set_transforms(graph: &mut Graph, transforms: Vec<(Handle<Node>, Transform)>) -> Self {
        let mut change = Self::new("Set Pose");
        (change.transforms, change.done) = (transforms, false);
        change.redo(graph, &mut Vec::new());
        change
    }

    /// Adds a socket of this name at each node's pivot, and selects the new sockets.
    pub fn add_sockets(graph: &mut Graph, name: &str, selection: &mut Vec<Handle<Node>>) -> Self {
        let mut change = Self::new("Add Socket");
        let sockets: Vec<Handle<Node>> = selection
            .iter()
            .filter_map(|&parent| crate::scene::sockets::add_socket(graph, parent, name, Default::default()))
            .collect();
        sockets.iter().for_each(|&socket| change.note_added(socket));
        change.selected(std::mem::replace(selection, sockets), selection)
    }

    /// Takes nodes out of the scene and out of the selection.
    pub fn remove(graph: &mut Graph, nodes: &[Handle<Node>], selection: &mut Vec<Handle<Node>>) -> Self {
        let mut change = Self::new("Remove");
        for handle in crate::scene::props::roots_of(graph, graph.get_root(), nodes) {
            change.park(graph, handle);
        }
        let before = selection.clone();
        selection.retain(|&handle| graph.is_valid_handle(handle));
        change.selected(before, selection)
    }

    /// What to call it in a list of steps.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it changes more than the selection, so that the scene needs saving.
    pub fn edits_scene(&self) -> bool {
        !(self.transforms.is_empty()
            && self.properties.is_empty()
            && self.colliders.is_empty()
            && self.nodes.is_empty()
            && self.sequel.is_none())
    }

    /// The nodes that it moves, edits, adds or removes.
    pub fn nodes(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.own_nodes().chain(self.sequel.iter().flat_map(|sequel| sequel.own_nodes()))
    }

    fn own_nodes(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        let (moved, edited) =
            (self.transforms.iter().map(|entry| entry.0), self.properties.iter().map(|entry| entry.0));
        moved
            .chain(edited)
            .chain(self.colliders.iter().map(|entry| entry.0))
            .chain(self.nodes.iter().map(|entry| entry.0))
    }

    /// The roots that it adds, while it is done.
    pub fn added(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.nodes.iter().filter(|(_, parked)| self.done && parked.is_none()).map(|(node, _)| *node)
    }

    /// Takes it back, unless it is undone already.
    pub fn undo(&mut self, graph: &mut Graph, selection: &mut Vec<Handle<Node>>) {
        if self.done {
            self.sequel.iter_mut().for_each(|sequel| sequel.undo(graph, selection));
            self.flip(graph, selection);
        }
    }

    /// Makes it again, unless it is done already.
    pub fn redo(&mut self, graph: &mut Graph, selection: &mut Vec<Handle<Node>>) {
        if !self.done {
            self.flip(graph, selection);
            self.sequel.iter_mut().for_each(|sequel| sequel.redo(graph, selection));
        }
    }

    /// Frees the nodes that only this change still holds.
    pub fn discard(&mut self, graph: &mut Graph) {
        self.sequel.iter_mut().for_each(|sequel| sequel.discard(graph));
        self.nodes.drain(..).filter_map(|(_, parked)| parked).for_each(|parked| graph.forget_sub_graph(parked));
    }

    /// The same with a later change, as one undo step.
    #[doc(hidden)]
    pub fn then(mut self, sequel: Option<Self>) -> Self {
        self.sequel = match self.sequel.take() {
            Some(first) => Some(first.then(sequel)),
            None => sequel,
        }
        .map(Box::new);
        self
    }

    /// Undoes it for good, and keeps an index up to date.
    pub(crate) fn take_back(mut self, graph: &mut Graph, index: &mut SceneIndex) {
        self.sequel.take().into_iter().for_each(|sequel| sequel.take_back(graph, index));
        self.added().for_each(|node| index.remove_node(graph, node));
        self.undo(graph, &mut Vec::new());
        let moved: FxHashSet<Handle<Node>> = self.transforms.iter().map(|(node, _)| *node).collect();
        for node in self.own_nodes() {
            // A layout's properties say nothing of the shapes beneath it.
            if !moved.contains(&node) && index.layout(graph, node).is_some() {
                index.read_layout(graph, node);
            } else {
                index.refresh_node(graph, node);
            }
        }
        self.discard(graph);
    }

    pub(crate) fn selected(mut self, before: Vec<Handle<Node>>, now: &[Handle<Node>]) -> Self {
        self.selection = (before != now).then_some(before);
        self
    }

    pub(crate) fn note_earlier(&mut self, Earlier { transforms, colliders }: Earlier) {
        self.transforms.extend(transforms);
        self.transforms.sort_by_key(|(node, _)| node.index());
        self.colliders.extend(colliders);
    }

    pub(crate) fn note_added(&mut self, node: Handle<Node>) {
        self.nodes.push((node, None));
    }

    /// Call it before a node's children change in any way but at the end.
    pub(crate) fn note_family(&mut self, graph: &Graph, parent: Handle<Node>) {
        if self.families.iter().rev().all(|(other, _)| *other != parent) {
            self.families.extend(graph.try_get_node(parent).ok().map(|node| (parent, node.children().to_vec())));
        }
    }

    pub(crate) fn park(&mut self, graph: &mut Graph, node: Handle<Node>) {
        self.note_family(graph, graph[node].parent());
        self.nodes.push((node, Some(graph.take_reserve_sub_graph(node))));
    }

    pub(crate) fn edit_properties(&mut self, graph: &mut Graph, handle: Handle<Node>, edit: impl FnOnce(&mut Node)) {
        if let Ok(node) = graph.try_get_node_mut(handle) {
            let before = node.properties.clone();
            edit(node);
            if *before != *node.properties {
                self.properties.push((handle, before));
            }
        }
    }

    /// `None` if it changes nothing, and so is no undo step.
    pub(crate) fn if_any(self) -> Option<Self> {
        (self.edits_scene() || self.selection.is_some()).then_some(self)
    }

    fn flip(&mut self, graph: &mut Graph, selection: &mut Vec<Handle<Node>>) {
        self.done ^= true;
        if let Some(other) = &mut self.selection {
            std::mem::swap(other, selection);
        }
        let children = |&(parent, _): &(Handle<Node>, Vec<Handle<Node>>)| {
            (parent, graph.try_get_node(parent).map_or(Vec::new(), |node| node.children().to_vec()))
        };
        let present: Vec<(Handle<Node>, Vec<Handle<Node>>)> = self.families.iter().map(children).collect();
        let families = std::mem::replace(&mut self.families, present);
        // What comes back does so first, and what goes does so last, so that either can also move.
        self.nodes.reverse();
        let going: Vec<bool> = self.nodes.iter().map(|(_, parked)| parked.is_none()).collect();
        for (handle, mut sub_graph) in
            self.nodes.iter_mut().filter_map(|(handle, parked)| Some((*handle, parked.take()?)))
        {
            // A game may have removed the parent since.
            if !graph.is_valid_handle(sub_graph.parent) {
                sub_graph.parent = graph.get_root();
            }
            graph.put_sub_graph_back(sub_graph);
            graph.update_hierarchical_data_for_descendants(handle);
        }
        families.iter().for_each(|(parent, children)| family::restore(graph, *parent, children));
        let moved: Vec<Handle<Node>> = self.transforms.iter().map(|(handle, _)| *handle).collect();
        let hold = Hold::take(graph, &moved);
        for (handle, other) in &mut self.transforms {
            if let Ok(node) = graph.try_get_node_mut(*handle) {
                let present = node.local_transform().clone();
                node.set_local_transform(std::mem::replace(other, present));
                graph.update_hierarchical_data_for_descendants(*handle);
            }
        }
        hold.release(graph, true);
        for (handle, other) in &mut self.colliders {
            graph.try_get_node_mut(*handle).into_iter().for_each(|node| bodies::swap_values(node, other));
        }
        // A node may have been edited twice.
        self.properties.reverse();
        for (handle, other) in &mut self.properties {
            graph.try_get_node_mut(*handle).into_iter().for_each(|node| std::mem::swap(&mut node.properties, other));
        }
        for ((handle, parked), _) in self.nodes.iter_mut().zip(going).filter(|(_, going)| *going) {
            *parked = graph.is_valid_handle(*handle).then(|| graph.take_reserve_sub_graph(*handle));
        }
    }
}

impl Drop for Change {
    /// A ticket panics when it is dropped. Without the graph, all that can be done is to leave its
    /// slot reserved.
    fn drop(&mut self) {
        for parked in self.nodes.drain(..).filter_map(|(_, parked)| parked) {
            parked.descendants.into_iter().chain([parked.root]).for_each(|(ticket, _)| std::mem::forget(ticket));
        }
    }
}
