//! A catalogue of raw models gets its sockets from their shapes.

use super::Building;
use crate::scene::Id;
use crate::scene::catalogue::CatalogueEntry;
use dragger_core::internal::Joinery;
use dragger_core::{Level, RestOn};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

/// Whether it was made from a model file. A box that a game has made is a kit piece only if it is given a role.
fn is_art(entry: &CatalogueEntry) -> bool {
    let has_a_model = |graph: &Graph| graph.linear_iter().any(|node| node.resource().is_some());
    entry.prefab.kind().is_external()
        || entry.prefab.data_ref().as_loaded_ref().is_some_and(|model| has_a_model(&model.get_scene().graph))
}

impl<D: Clone> Building<D> {
    /// Measures the catalogue anew, as when its models have other profiles.
    pub(crate) fn measure_again(&mut self, graph: &mut Graph) {
        self.has_joinery = false;
        self.fit_joinery(graph);
    }

    /// Measures the catalogue once all of it has loaded. One in which any prefab has a socket is left as it is.
    pub(super) fn fit_joinery(&mut self, graph: &mut Graph) {
        if self.has_joinery || self.catalogue().entries().iter().any(|entry| entry.prefab.is_loading()) {
            return;
        }
        self.has_joinery = true;
        self.index.set_catalogue(self.catalogue().clone().with_joinery(Vec::new()));
        let level = self.index.targets(graph);
        let prefabs =
            || self.catalogue().entries().iter().filter_map(|entry| Some((entry, level.prefab(&entry.name)?)));
        if prefabs().any(|(_, prefab)| prefab.has_sockets()) {
            return;
        }
        let raw = prefabs().filter(|(entry, prefab)| {
            prefab.profile().rest_on != Some(RestOn::Grid) && (prefab.profile().role.is_some() || is_art(entry))
        });
        let joinery = Joinery::of_prefabs(&level, &raw.map(|(entry, _)| entry.name.clone()).collect::<Vec<String>>());
        if joinery.is_empty() {
            return;
        }
        self.index.set_catalogue(self.catalogue().clone().with_joinery(joinery));
        let built: Vec<(Id, String)> =
            self.pieces().filter_map(|piece| Some((self.node(piece.id)?, piece.prefab.clone()))).collect();
        for (node, prefab) in built {
            if let Some(entry) = self.index.catalogue().entry(&prefab).filter(|_| graph.is_valid_handle(node)) {
                entry.join_up(node, graph);
                self.index.refresh_node(graph, node);
            }
        }
        self.support_nodes = Default::default();
    }
}
