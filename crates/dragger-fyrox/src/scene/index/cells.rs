//! The packed members of a scene's layouts. Each cell is read once from its node's text.

use super::{Fingerprint, SceneIndex};
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use crate::scene::layouts::{cell, specimen, text};
use crate::scene::models::model_of;
use crate::scene::profile::{effective_profile, own_profile};
use crate::scene::props::{is_shown, lineage, subtree};
use dragger_core::internal::{Address, Cell, CellModel, Cells, Packed, PackedIds, PlacedCell};
use dragger_core::{Bounds, Level, Prop};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DAffine3;
use std::ops::Range;
use std::sync::Arc;

/// A packed member's id is a handle with one of these indices, which no graph reaches. A cell's number is its node's index.
const INDICES: Range<u32> = 1 << 30..1 << 31;

const IDS: PackedIds<Id> = PackedIds {
    id: |Address { cell, member }| Id::new(INDICES.start + cell, member),
    address: |id| {
        INDICES.contains(&id.index()).then(|| Address { cell: id.index() - INDICES.start, member: id.generation() })
    },
};

pub(super) struct CellIndex {
    pub placed: Cells<Id>,
    /// By their numbers.
    readings: FxHashMap<u32, Reading>,
    /// Why some cells are not placed, each with its layout.
    faults: FxHashMap<u32, (Id, String)>,
    /// A fingerprint of each model as it was measured since the last refresh, by its source.
    models: FxHashMap<String, u64>,
}

struct Reading {
    node: Id,
    /// A fingerprint of its text, and one of all else that its members depend on.
    text: u64,
    setting: u64,
    stored: Result<(DAffine3, Arc<Cell>), String>,
    is_held: bool,
}

impl Default for CellIndex {
    fn default() -> Self {
        let (readings, faults, models) = Default::default();
        Self { placed: Cells::new(IDS), readings, faults, models }
    }
}

impl CellIndex {
    /// Why a layout has to be left as it is for the sake of one of its cells.
    pub fn fault(&self, layout: Id) -> Option<&str> {
        self.faults.values().filter(|(own, _)| *own == layout).map(|(_, fault)| fault.as_str()).min()
    }

    pub fn node(&self, number: u32) -> Option<Id> {
        self.readings.get(&number).map(|reading| reading.node)
    }

    pub fn set_held(&mut self, node: Id, is_held: bool) {
        if let Some(reading) = self.readings.get_mut(&node.index()).filter(|reading| reading.is_held != is_held) {
            (reading.is_held, reading.setting) = (is_held, 0);
            self.placed.remove(node.index());
        }
    }
}

impl SceneIndex {
    /// The packed member that an id stands for.
    pub(crate) fn packed(&self, id: Id) -> Option<Packed<'_, Id>> {
        self.cells.placed.member(id)
    }

    /// The cells that can be met, each with its node.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Id, &PlacedCell<Id>)> {
        self.cells.placed.iter().filter_map(|placed| Some((self.cells.node(placed.number)?, placed)))
    }

    /// A box round the members in a node's cell. The node may be of another graph, and then has none.
    pub(super) fn cell_bounds(&self, node: &Node) -> Option<Bounds> {
        let (text, number) = (cell::of(node)?, node.handle().index());
        self.cells.readings.get(&number).filter(|reading| reading.text == cell::fingerprint(text))?;
        self.cells.placed.get(number).map(PlacedCell::bounds).filter(|bounds| !bounds.is_empty())
    }

    /// The node that stores a packed member.
    pub(crate) fn cell_of(&self, id: Id) -> Option<Id> {
        self.cells.node((IDS.address)(id)?.cell)
    }

    /// The model that a prop came from, be it a node or packed.
    #[doc(hidden)]
    pub fn model_of(&self, graph: &Graph, id: Id) -> Option<ModelResource> {
        match self.packed(id) {
            Some(packed) => self.prefab_entry(&packed.model().source).map(|entry| entry.prefab.clone()),
            None => model_of(graph, id),
        }
    }

    /// A node that is of the same model as a prop: the prop itself, or else its specimen.
    #[doc(hidden)]
    pub fn node_like(&self, graph: &Graph, id: Id) -> Id {
        let specimen = || specimen::find(graph, self.cell_of(id)?, &self.packed(id)?.model().source);
        specimen().unwrap_or(id)
    }

    /// A node, all beneath it, and the members that are packed in those.
    #[doc(hidden)]
    pub fn all_beneath(&self, graph: &Graph, top: Id) -> Vec<Id> {
        let packed = |node: Id| self.cells.placed.get(node.index()).into_iter().flat_map(|cell| cell.members());
        subtree(graph, top)
            .flat_map(|(node, _)| [node].into_iter().chain(packed(node).map(|member| member.id)))
            .collect()
    }

    /// Whether any layout is drawn in batches, for which a game needs the [`GamePlugin`](crate::GamePlugin).
    pub fn has_batches(&self) -> bool {
        !self.cells.readings.is_empty()
    }

    pub(super) fn read_cells(&mut self, graph: &Graph) {
        self.cells.models.clear();
        self.cells.placed.trim();
        let nodes: Vec<Id> = self.cells.readings.values().map(|reading| reading.node).collect();
        nodes.into_iter().for_each(|node| self.read_cell(graph, node));
    }

    /// Reads a node's cell again, if it has one or had one.
    pub(crate) fn read_cell(&mut self, graph: &Graph, id: Id) {
        let found = graph.try_get_node(id).ok().and_then(|node| Some((node, cell::of(node)?)));
        let Some((node, text)) = found else { return self.forget_cell(id) };
        let (number, print) = (id.index(), cell::fingerprint(text));
        let known = self.cells.readings.remove(&number).filter(|known| (known.node, known.text) == (id, print));
        let mut reading = known.unwrap_or_else(|| {
            let stored = cell::parse(text).map(|stored| (stored.frame, Arc::new(stored.cell)));
            Reading { node: id, text: print, setting: 0, stored, is_held: false }
        });
        let layout =
            lineage(graph, self.root, id).find(|(_, node)| text::of(node).is_some()).map_or(id, |(layout, _)| layout);
        let profile = effective_profile(graph, self.root, id, id);
        let mut setting = Fingerprint::new();
        setting.add((layout, is_shown(node), format!("{profile:?}")));
        node.global_transform().iter().for_each(|number| setting.add(number.to_bits()));
        for model in reading.stored.iter().flat_map(|(_, cell)| &cell.models) {
            setting.add(self.measure_model(graph, id, &model.source));
        }
        let setting = std::hash::Hasher::finish(&setting);

        if !reading.is_held && std::mem::replace(&mut reading.setting, setting) != setting {
            self.unplace(number);
            let fault = |what: &str| {
                (layout, format!("This layout is left as it is, because the props in {} {what}", node.name()))
            };
            match &reading.stored {
                Err(problem) => _ = self.cells.faults.insert(number, fault(problem)),
                Ok(_) if !is_shown(node) => {
                    _ = self.cells.faults.insert(number, fault("are hidden. Show them to change it"))
                }
                Ok((frame, cell)) => {
                    let in_its_groups = |prop: Prop<Id>| {
                        let profile = profile.or(prop.profile());
                        prop.with_profile(profile)
                    };
                    let prefab = |model: &CellModel| self.targets(graph).prefab(&model.source).map(in_its_groups);
                    let placed = PlacedCell::new(IDS, layout, number, cell.clone(), cell::shift(frame, node), prefab);
                    self.changes.iter_mut().for_each(|changes| changes.push(placed.bounds()));
                    self.cells.placed.insert(placed);
                }
            }
        }
        self.cells.readings.insert(number, reading);
    }

    pub(super) fn forget_cell(&mut self, id: Id) {
        if !self.cells.readings.is_empty() && self.cells.node(id.index()) == Some(id) {
            self.cells.readings.remove(&id.index());
            self.unplace(id.index());
        }
    }

    fn unplace(&mut self, number: u32) {
        self.revision += 1;
        self.cells.faults.remove(&number);
        let old = self.cells.placed.remove(number).map(|old| old.bounds());
        self.changes.iter_mut().for_each(|changes| changes.extend(old));
    }

    /// Makes sure that one of a cell's models is known, and gives its fingerprint.
    fn measure_model(&mut self, graph: &Graph, cell: Id, source: &str) -> u64 {
        if let Some(&known) = self.cells.models.get(source) {
            return known;
        }
        let like_its_specimen = || {
            let node = specimen::find(graph, cell, source)?;
            let (prefab, scale) =
                specimen::model(graph, node).filter(|(_, scale)| CatalogueEntry::SCALES.contains(scale))?;
            Some(CatalogueEntry { scale, profile: own_profile(&graph[node]), ..CatalogueEntry::new(source, prefab) })
        };
        if let Some(entry) = self.prefab_entry(source).is_none().then(like_its_specimen).flatten() {
            self.other_models = std::mem::take(&mut self.other_models).with_entry(entry);
        }
        let Some(prop) = self.targets(graph).prefab(source) else { return 0 };
        *self.cells.models.entry(source.to_owned()).or_insert(Fingerprint::of(format!(
            "{:?} {:?}",
            prop.bounds(),
            prop.profile()
        )))
    }
}
