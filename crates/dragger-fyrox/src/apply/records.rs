//! Stores layouts: their descriptions, their members' marks, and the groups that those are kept in.

use super::{Transaction, group};
use crate::convert::{affine, point};
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::scene::layouts::{mark, text};
use crate::scene::props::is_a_made_group;
use dragger_core::layouts::Record;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

/// After each command, the editor's outliner compares every child of a node with every other.
const MOST_IN_A_GROUP: usize = 100;

impl Transaction {
    /// Gives a layout a node, if it is new, before its props are added.
    pub(super) fn open(&mut self, record: &Record<Id>, graph: &mut Graph, index: &SceneIndex) {
        if let Some(name) = &record.name {
            let node = self.add_group(name, record.position(), graph, index);
            self.made.insert(record.id, node);
        }
        let node = self.real(record.id);
        self.homes.extend(record.marks.iter().filter(|_| graph.is_valid_handle(node)).map(|(id, _)| (*id, node)));
    }

    /// Writes a layout and its members' marks, once they are in place.
    pub(super) fn store(&mut self, record: &Record<Id>, graph: &mut Graph, index: &mut SceneIndex) {
        let id = self.real(record.id);
        let Ok(node) = graph.try_get_node(id) else { return };
        let Some(layout) = record.to_store(affine(&node.global_transform())) else {
            return self.unpack(id, graph, index);
        };
        self.so_far().edit_properties(graph, id, |node| text::write(node, Some(&layout)));
        for &(member, own) in &record.marks {
            match self.made.get(&member) {
                // Undo takes a new one away whole.
                Some(&new) => graph.try_get_node_mut(new).into_iter().for_each(|node| mark::write(node, own)),
                None => self.so_far().edit_properties(graph, member, |node| mark::write(node, own)),
            }
        }
        index.note_layout(graph, id, layout);
        self.store_cells(id, &record.cells, graph, index);
        self.so_far().laid.extend(record.is_the_subject.then_some(id));
    }

    fn unpack(&mut self, layout: Id, graph: &mut Graph, index: &mut SceneIndex) {
        let cells = index.cells().filter(|(_, cell)| cell.layout == layout);
        let packed: Vec<Id> = cells.flat_map(|(_, cell)| cell.members()).map(|member| member.id).collect();
        self.make_nodes_of(&packed, graph, index);
        self.so_far().edit_properties(graph, layout, |node| text::write(node, None));
        for member in mark::members(graph, layout) {
            self.so_far().edit_properties(graph, member.id, mark::remove);
        }
        index.read_layout(graph, layout);
    }

    /// Where another child of a group goes: in the group itself while that is small, and else in one of its parts.
    pub(super) fn shelf(&mut self, group: Id, graph: &mut Graph) -> Id {
        let has_room = |node: &Id| graph.try_get_node(*node).is_ok_and(|node| node.children().len() < MOST_IN_A_GROUP);
        let parts = || graph[group].children().iter().copied().filter(|&child| is_a_made_group(&graph[child]));
        let last = self.shelves.get(&group).copied();
        let found = [group].into_iter().chain(last).find(has_room).or_else(|| parts().find(has_room));
        let name = || format!("Part {}", parts().count() + 2);
        let shelf = found.ok_or_else(name).unwrap_or_else(|name| {
            let shelf = self.add_pivot(&name, group, graph);
            group::mark(&mut graph[shelf]);
            shelf
        });
        self.shelves.insert(group, shelf);
        shelf
    }

    /// A new pivot where its parent is.
    pub(super) fn add_pivot(&mut self, name: &str, parent: Id, graph: &mut Graph) -> Id {
        let pivot = group::add(name, parent, point(graph[parent].global_position()), graph);
        graph[pivot].set_position(Default::default());
        graph.update_hierarchical_data_for_descendants(pivot);
        self.note_added(pivot, graph);
        self.groups.insert(pivot);
        pivot
    }
}
