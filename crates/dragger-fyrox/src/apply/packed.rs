//! Stores packed members, and makes a node of any that is to be selected or edited.

use super::transaction::put;
use super::{Change, Transaction, family};
use crate::convert::affine;
use crate::scene::Id;
use crate::scene::bodies::{Earlier, fit_new};
use crate::scene::index::SceneIndex;
use crate::scene::layouts::{cell, mark, specimen, text};
use crate::scene::profile::{own_profile, set_profile};
use dragger_core::internal::{Cell, CellChange, CellModel, Instance};
use dragger_core::layouts::{Key, Mark};
use dragger_core::{Plan, Pose, Step};
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use glam::{DAffine3, DQuat, DVec3};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Change {
    /// Selects some props. Those that are packed become nodes for it.
    pub(crate) fn select_props(
        props: &[Id],
        graph: &mut Graph,
        index: &mut SceneIndex,
        selection: &mut Vec<Id>,
    ) -> Self {
        let mut transaction = Transaction::default();
        transaction.make_nodes_of(props, graph, index);
        let nodes =
            props.iter().map(|&prop| transaction.real(prop)).filter(|&node| graph.is_valid_handle(node)).collect();
        let change = transaction.commit(&Plan::new("Change Selection", []), graph, index);
        change.selected(std::mem::replace(selection, nodes), selection)
    }
}

/// The members of one cell that are to become nodes.
struct Leaving {
    layout: Id,
    cell: Arc<Cell>,
    shift: DAffine3,
    ids: BTreeMap<Key, Id>,
}

impl Transaction {
    /// Writes a layout's cells that change, and keeps a specimen of each model that any has.
    pub(super) fn store_cells(
        &mut self,
        layout: Id,
        changes: &[CellChange],
        graph: &mut Graph,
        index: &mut SceneIndex,
    ) {
        if changes.is_empty() {
            return;
        }
        let holder = specimen::holder_of(graph, layout).unwrap_or_else(|| {
            let holder = self.add_pivot("Batches", layout, graph);
            specimen::make_a_holder(&mut graph[holder]);
            holder
        });
        let mut nodes: FxHashMap<[i64; 2], Vec<Id>> = FxHashMap::default();
        for (node, placed) in index.cells().filter(|(_, placed)| placed.layout == layout) {
            nodes.entry(placed.cell.place).or_default().push(node);
        }
        for CellChange { place: place @ [column, row], cell } in changes {
            let mut old = nodes.remove(place).unwrap_or_default();
            if let Some(cell) = cell {
                cell.models.iter().for_each(|model| self.keep_a_specimen(holder, model, graph, index));
                let node = old.pop().unwrap_or_else(|| {
                    let shelf = self.shelf(holder, graph);
                    self.add_pivot(&format!("Cell {column}, {row}"), shelf, graph)
                });
                self.so_far().edit_properties(graph, node, |node| cell::write(node, cell));
                index.read_cell(graph, node);
            }
            old.into_iter().for_each(|node| _ = self.take(&Step::Remove(node), graph, index));
        }

        let cells = index.cells().filter(|(_, placed)| placed.layout == layout);
        let in_use: FxHashSet<&str> =
            cells.flat_map(|(_, placed)| &placed.cell.models).map(|model| &*model.source).collect();
        let spare = specimen::all(graph, holder).filter(|(_, source)| !in_use.contains(source));
        for node in spare.map(|(node, _)| node).collect::<Vec<Id>>() {
            self.take(&Step::Remove(node), graph, index);
        }
        if graph[holder].children().is_empty() {
            self.take(&Step::Remove(holder), graph, index);
        }
    }

    fn keep_a_specimen(&mut self, holder: Id, model: &CellModel, graph: &mut Graph, index: &SceneIndex) {
        let has_one = specimen::all(graph, holder).any(|(_, source)| source == model.source);
        if let Some(root) =
            index.prefab_entry(&model.source).filter(|_| !has_one).and_then(|entry| entry.instantiate(graph))
        {
            graph[root].set_name(format!("Model of {}", model.name));
            specimen::make(&mut graph[root], &model.source);
            graph.link_nodes(root, holder);
            graph.update_hierarchical_data_for_descendants(root);
            self.note_added(root, graph);
        }
    }

    /// Makes nodes of those of some props that are packed, unless their layout is to be left as it is.
    pub(super) fn make_nodes_of(&mut self, props: &[Id], graph: &mut Graph, index: &mut SceneIndex) {
        let mut cells: BTreeMap<u32, Leaving> = BTreeMap::new();
        for packed in props.iter().filter_map(|&id| index.packed(id)) {
            let (placed, ids) = (packed.cell, BTreeMap::new());
            let leaving = || Leaving { layout: placed.layout, cell: placed.cell.clone(), shift: placed.shift, ids };
            cells.entry(placed.number).or_insert_with(leaving).ids.insert(packed.instance().key, packed.id);
        }
        let mut layouts: Vec<Id> = Vec::new();
        cells.values().for_each(|cell| layouts.extend((!layouts.contains(&cell.layout)).then_some(cell.layout)));
        for id in layouts {
            let Some(Ok(layout)) = index.layout(graph, id).map(|layout| layout.map(|layout| (**layout).clone())) else {
                continue;
            };
            let own = || cells.values().filter(|cell| cell.layout == id && cell.shift == DAffine3::IDENTITY);
            let layout = Arc::new(layout.with_nodes(own().flat_map(|cell| cell.ids.keys().copied())));
            index.untracked(|index| {
                let changes: Vec<CellChange> = own().map(|cell| self.leave(cell, graph, index)).collect();
                self.store_cells(id, &changes, graph, index);
            });
            self.so_far().edit_properties(graph, id, |node| text::write(node, Some(&layout)));
            index.note_layout(graph, id, layout);
        }
    }

    /// Adds the nodes, and returns what is left of their cell.
    fn leave(
        &mut self,
        Leaving { layout, cell, ids, .. }: &Leaving,
        graph: &mut Graph,
        index: &mut SceneIndex,
    ) -> CellChange {
        let mut stays = |(model, instance): &(&CellModel, Instance)| {
            let Some(&id) = ids.get(&instance.key) else { return true };
            let Some((root, start)) = self.add_instance(&model.source, &model.name, index.root(), graph, index) else {
                return true;
            };
            let mut profile = own_profile(&graph[root]);
            profile.bedded = model.is_bedded.then_some(true).or(profile.bedded);
            set_profile(&mut graph[root], &profile);
            put(root, &instance.pose(root), start, graph, index, &mut Earlier::default());
            let shelf = self.shelf(*layout, graph);
            family::relink(graph, root, shelf);
            fit_new(graph, root, DVec3::ONE);
            mark::write(&mut graph[root], Mark { key: instance.key, stamp: 0 });
            index.refresh_node(graph, root);
            self.note_added(root, graph);
            self.made.insert(id, root);
            self.were_packed.insert(id);
            false
        };
        let left = Cell::new(cell.place, cell.members().filter(|member| stays(member)));
        CellChange { place: cell.place, cell: (!left.instances.is_empty()).then(|| left.into()) }
    }

    /// A pose for the node that an id stands for. That of a packed member turns it in the world, and not in its new parent.
    pub(super) fn real_pose(&self, pose: &Pose<Id>, graph: &Graph) -> Pose<Id> {
        let mut real = *pose;
        real.id = self.real(pose.id);
        if let Some(node) = self.were_packed.contains(&pose.id).then(|| graph.try_get_node(real.id).ok()).flatten() {
            let (_, parent, _) = affine(&graph[node.parent()].global_transform()).to_scale_rotation_translation();
            real.turn = if pose.turn == DQuat::IDENTITY { pose.turn } else { parent.inverse() * pose.turn * parent };
        }
        real
    }
}

/// The props that a step is about.
pub(super) fn named_by(step: &Step<Id>) -> impl Iterator<Item = Id> {
    let posed = step.placement().into_iter().flat_map(|placement| &placement.poses).map(|pose| pose.id);
    let replaced = if let Step::Add { replaces, .. } = step { *replaces } else { None };
    posed.chain(step.subject()).chain(replaced)
}
