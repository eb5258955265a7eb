//! The layouts of a scene, each read once from its node's text.

use super::SceneIndex;
use super::fingerprint::Fingerprint;
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use crate::scene::layouts::{source, text};
use crate::scene::models::request_model;
use crate::scene::profile::effective_profile;
use crate::scene::props::{GHOST, is_shown, subtree};
use dragger_core::Layout;
use dragger_core::Pick;
use fyrox::core::uuid::Uuid;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use std::sync::Arc;

/// What one text says.
#[derive(Clone)]
pub(super) struct Reading {
    print: u64,
    layout: Result<Arc<Layout>, String>,
}

/// The latest two readings of a node. A live preview goes back to the earlier one at each move.
pub(super) struct Readings {
    latest: Reading,
    earlier: Option<Reading>,
}

impl SceneIndex {
    /// Reads a node's layout again, if it has one or had one.
    pub(crate) fn read_layout(&mut self, graph: &Graph, id: Id) {
        self.take_layout(graph, id, |text| text::parse(text).map(Arc::new));
    }

    /// The same for a node that has just been given this layout.
    pub(crate) fn note_layout(&mut self, graph: &Graph, id: Id, layout: Arc<Layout>) {
        self.take_layout(graph, id, |_| Ok(layout));
    }

    fn take_layout(&mut self, graph: &Graph, id: Id, parse: impl FnOnce(&str) -> Result<Arc<Layout>, String>) {
        let node = graph.try_get_node(id).ok().filter(|node| id != self.root && node.tag() != GHOST);
        let Some(text) = node.and_then(|node| text::of(node)) else {
            self.revision += u64::from(!self.layouts.is_empty() && self.layouts.remove(&id).is_some());
            return;
        };
        let print = Fingerprint::of(text);
        if self.layouts.get(&id).is_some_and(|known| known.latest.print == print) {
            return;
        }
        let known = self.layouts.remove(&id);
        let earlier = known.as_ref().and_then(|known| known.earlier.clone()).filter(|earlier| earlier.print == print);
        let latest = earlier.unwrap_or_else(|| Reading { print, layout: parse(text) });
        latest.layout.iter().for_each(|layout| self.find_models(graph, id, layout));
        self.layouts.insert(id, Readings { latest, earlier: known.map(|known| known.latest) });
        self.revision += 1;
    }

    /// Reads them all again. An undo may have changed any, and a plan from a stale one would take its props for deleted.
    pub(super) fn read_layouts(&mut self, graph: &Graph) {
        self.layout_nodes().into_iter().for_each(|id| self.read_layout(graph, id));
    }

    fn find_models(&mut self, graph: &Graph, id: Id, layout: &Layout) {
        for name in layout.entries.iter().filter_map(|entry| entry.pick.source.as_deref()) {
            let is_known = self.other_models.entry(name).is_some();
            if let Some(entry) = (!is_known).then(|| source::entry(name, |uuid| self.model(graph, id, uuid))).flatten()
            {
                self.other_models = std::mem::take(&mut self.other_models).with_entry(entry);
            }
        }
    }

    /// A model by its id: from the catalogue, from a layout's members, or else from the project.
    fn model(&self, graph: &Graph, layout: Id, uuid: Uuid) -> Option<ModelResource> {
        let listed = [&self.catalogue, &self.other_models].into_iter().flat_map(|models| models.entries());
        let in_use = subtree(graph, layout).filter_map(|(_, node)| node.resource());
        let requested = || {
            let resources = self.resources.as_ref()?;
            request_model(resources, resources.uuid_to_resource_path(uuid)?)
        };
        listed
            .map(|entry| entry.prefab.clone())
            .chain(in_use)
            .find(|model| model.resource_uuid() == uuid)
            .or_else(requested)
    }

    /// The model of one of a layout's entries.
    #[doc(hidden)]
    pub fn entry_of(&self, pick: &Pick) -> Option<&CatalogueEntry> {
        self.prefab_entry(pick.source.as_ref().unwrap_or(&pick.prefab))
    }

    /// The nodes that have layouts, whether or not those can be laid.
    pub(crate) fn layout_nodes(&self) -> Vec<Id> {
        let mut nodes: Vec<Id> = self.layouts.keys().copied().collect();
        nodes.sort_by_key(|node| node.index());
        nodes
    }

    pub(crate) fn has_layouts(&self) -> bool {
        !self.layouts.is_empty()
    }

    /// A node's layout, or else why it is left as it is. `None` if it has none.
    pub(crate) fn layout(&self, graph: &Graph, id: Id) -> Option<Result<&Arc<Layout>, &str>> {
        let (reading, node) = (&self.layouts.get(&id)?.latest, graph.try_get_node(id).ok()?);
        Some(if node.resource().is_some() {
            Err("This layout is part of a prefab. Open the prefab to change it")
        } else if effective_profile(graph, self.root, id, id).locked == Some(true) {
            Err("This layout is locked. Unlock it to change it")
        } else if !is_shown(node) {
            Err("This layout is hidden. Show it to change it")
        } else if let Some(fault) = self.cells.fault(id) {
            Err(fault)
        } else {
            reading.layout.as_ref().map_err(String::as_str)
        })
    }
}
