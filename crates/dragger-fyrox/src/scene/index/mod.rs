//! What can be hit in a scene, kept in a tree so that no update walks the graph.

mod cells;
mod colliders;
mod fingerprint;
mod layouts;
mod level;
mod measure;
mod meshes;
mod pick;
mod profiles;
mod refresh;
mod shapes;
mod survey;
mod table;
mod targets;
#[cfg(test)]
mod tests;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use pick::Sight;
pub(crate) use shapes::Form;
pub(crate) use targets::Filter;
pub use targets::Targets;

use crate::scene::catalogue::{Catalogue, CatalogueEntry};
use crate::scene::models::ModelProfile;
use crate::scene::props::subtree;
use dragger_core::internal::{KnownBonds, KnownPoses};
use dragger_core::{Audit, Bounds, Prop, Settings, Solid, SolidKey, SolidSet, View};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::algebra::Matrix4;
use fyrox::core::parking_lot::Mutex;
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use meshes::MeshCache;
use std::sync::atomic::{AtomicU32, Ordering};
use survey::Survey;
use table::Table;

/// The meshes, terrain and colliders beneath one node of a graph.
///
/// Fyrox does not say when a scene changes, so a [`Dragger`](crate::Dragger) and a [`Building`](crate::build::Building) compare
/// some of it with their index in each frame. [`refresh_node`](Self::refresh_node) and [`refresh`](Self::refresh) do that at once.
///
/// ```
/// use dragger_fyrox::core::{Ray, Scene};
/// use dragger_fyrox::{SceneIndex, glam::DVec3};
/// # use fyrox::scene::mesh::{MeshBuilder, surface::{Surface, SurfaceData, SurfaceResource}};
/// # let mut graph = fyrox::scene::graph::Graph::new();
/// # let cube = SurfaceResource::new_embedded(SurfaceData::make_cube(fyrox::core::algebra::Matrix4::identity()));
/// # let cube: fyrox::core::pool::Handle<fyrox::scene::node::Node> = MeshBuilder::new(Default::default()).with_surfaces(vec![Surface::new(cube)]).build(&mut graph).to_base();
///
/// let mut index = SceneIndex::new(&graph, graph.get_root());
/// graph[cube].set_position_xyz(0.0, 2.0, 0.0);
/// graph.update_hierarchical_data_for_descendants(cube);
/// index.refresh_node(&graph, cube);
///
/// let (targets, down) = (index.targets(&graph), Ray::new(DVec3::Y * 9.0, DVec3::NEG_Y));
/// assert_eq!(targets.cast_ray(&down, 100.0, &|_| true).map(|hit| hit.point.y), Some(2.5));
/// ```
pub struct SceneIndex {
    root: Handle<Node>,
    solids: SolidSet<Handle<Node>>,
    /// By the node's place in the graph's pool.
    entries: Table<Option<Entry>>,
    /// Measuring a prop adds to it, and needs no more than a shared index.
    meshes: Mutex<MeshCache>,
    catalogue: Catalogue,
    /// Those of the recipes that have been run, by their paths, and those of layouts, by their sources.
    other_models: Catalogue,
    layouts: FxHashMap<Handle<Node>, layouts::Readings>,
    cells: cells::CellIndex,
    /// The props that a cutaway hides, which no aim and no click meets.
    pub(crate) cut_away: FxHashSet<Handle<Node>>,
    /// Its entries, as they were measured since the last refresh.
    prefabs: Mutex<FxHashMap<String, Prop<Handle<Node>>>>,
    /// The bodies that physics may move, each where it was when it was last read.
    movers: FxHashMap<Handle<Node>, Matrix4<f32>>,
    models: Vec<ModelProfile>,
    resources: Option<ResourceManager>,
    rectangles: usize,
    revision: u64,
    /// The render mask of the camera that was last looked through.
    layers: AtomicU32,
    survey: Survey,
    /// Whether it has been through the whole graph, and the slot of the pool that a partial refresh goes on from.
    is_read: bool,
    next_slot: u32,
    /// Where solids have come or gone since that was last asked, if it is tracked.
    changes: Option<Vec<Bounds>>,
    bonds: KnownBonds<Handle<Node>>,
    poses: KnownPoses,
}

/// What is known of one node that has a shape.
#[derive(Debug)]
pub(crate) struct Entry {
    pub node: Handle<Node>,
    pub prop: Handle<Node>,
    pub form: Form,
    pub locked: bool,
    /// Its node shows a pose that is not confirmed, so nothing hits it and its solids are out of date.
    held: bool,
    /// The cameras that draw it.
    layers: u32,
    keys: Vec<SolidKey>,
}

impl SceneIndex {
    /// Indexes everything beneath `root`.
    pub fn new(graph: &Graph, root: Handle<Node>) -> Self {
        let mut index = Self::unread(root);
        index.refresh(graph);
        index
    }

    /// The same with nothing read yet. Call [`refresh_some`](Self::refresh_some) once a frame while there is
    /// [`progress`](Self::progress), and a large level opens without stopping the window.
    #[doc(hidden)]
    pub fn unread(root: Handle<Node>) -> Self {
        Self {
            root,
            solids: SolidSet::default(),
            entries: Table::default(),
            meshes: Mutex::default(),
            catalogue: Catalogue::default(),
            other_models: Catalogue::default(),
            prefabs: Mutex::default(),
            movers: FxHashMap::default(),
            models: Vec::new(),
            resources: None,
            layouts: FxHashMap::default(),
            rectangles: 0,
            revision: 0,
            layers: u32::MAX.into(),
            survey: Survey::default(),
            is_read: false,
            next_slot: 0,
            changes: None,
            bonds: KnownBonds::default(),
            poses: KnownPoses::default(),
            cells: cells::CellIndex::default(),
            cut_away: FxHashSet::default(),
        }
    }

    /// The node that everything indexed is beneath.
    pub fn root(&self) -> Handle<Node> {
        self.root
    }

    /// A number that changes when a shape comes, goes or moves. A plan is right only while this stays the same.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The memory that it takes.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        let keys: usize = self.entries().map(|entry| entry.keys.capacity() * size_of::<SolidKey>()).sum();
        let tables = self.entries.bytes() + self.survey.bytes();
        self.solids.bytes() + tables + keys
    }

    /// Waits for the trees that another thread is building for the meshes. Nothing needs this, but a
    /// test or a benchmark then repeats to the last bit.
    #[doc(hidden)]
    pub fn finish_trees(&self) {
        self.solids.finish_trees();
    }

    /// Says which camera is used. What it does not draw is not hit, and the trees near it are built first.
    pub(crate) fn look_from(&self, view: &View) {
        self.solids.look_from(view.eye());
        self.layers.store(view.layers(), Ordering::Relaxed);
    }

    /// The prefabs that plans can add.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Sets the prefabs that plans can add.
    pub fn set_catalogue(&mut self, catalogue: Catalogue) {
        self.catalogue = catalogue;
        self.prefabs.get_mut().clear();
    }

    pub(crate) fn add_recipe_models(&mut self, models: &Catalogue) {
        let known = std::mem::take(&mut self.other_models);
        self.other_models = known.with_all(models);
        self.prefabs.get_mut().clear();
    }

    /// What a plan means by a prefab's name.
    pub(crate) fn prefab_entry(&self, name: &str) -> Option<&CatalogueEntry> {
        self.catalogue.entry(name).or_else(|| self.other_models.entry(name))
    }

    /// An audit of every prop that has a shape, depth first. Terrain is never listed.
    pub fn audit(&self, graph: &Graph, settings: &Settings, tolerance: f64) -> Audit<Handle<Node>> {
        Audit::of(&self.targets(graph), settings, tolerance)
    }

    /// The scene as the solver sees it, which is a [`Level`](dragger_core::Level).
    pub fn targets<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        Targets::new(self, graph)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().flatten()
    }

    pub(crate) fn entry(&self, node: Handle<Node>) -> Option<&Entry> {
        self.entries.get(node.index() as usize)?.as_ref().filter(|entry| entry.node == node)
    }

    pub(crate) fn solids_of<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Solid<Handle<Node>>> {
        entry.keys.iter().filter_map(|&key| self.solids.get(key))
    }

    /// The box round the solids at and beneath a node.
    pub(crate) fn bounds_of(&self, graph: &Graph, top: Handle<Node>) -> Bounds {
        let solids =
            subtree(graph, top).filter_map(|(node, _)| self.entry(node)).flat_map(|entry| self.solids_of(entry));
        solids.fold(Bounds::EMPTY, |all, solid| all.union(&solid.bounds()))
    }

    /// Takes a node and its descendants out of all queries, or puts them back where they now are.
    pub(crate) fn set_held(&mut self, graph: &Graph, top: Handle<Node>, held: bool) {
        for (handle, _) in subtree(graph, top) {
            if let Some(Some(entry)) = self.entries.get_mut(handle.index() as usize) {
                entry.held = held;
            }
            self.cells.set_held(handle, held);
        }
        if !held {
            self.refresh_node(graph, top);
        }
    }

    /// A solid's entry, unless it is held or not drawn, or its node has gone.
    fn live(&self, graph: &Graph, solid: &Solid<Handle<Node>>) -> Option<&Entry> {
        let drawn = |entry: &Entry| entry.layers & self.layers.load(Ordering::Relaxed) != 0;
        self.entry(solid.part()).filter(|entry| !entry.held && drawn(entry) && graph.is_valid_handle(entry.node))
    }
}
