//! What was built, as pieces and as nodes.

mod joinery;
mod missing;
mod nodes;
mod riding;
pub mod save;

pub use nodes::NodeEvent;

use crate::apply::family;
use crate::build::protocol::Log;
use crate::build::protocol::{Edit, EditError, Piece, PieceId, PiecePose};
use crate::scene::Id;
use crate::scene::catalogue::Catalogue;
use crate::scene::index::SceneIndex;
use crate::scene::props::{GHOST, lineage, roots_of};
use crate::scene::terms::Terms;
use dragger_core::internal::SupportNodes;
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::graph::event::GraphEvent;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use riding::Riders;
use save::{Boxes, SavedBuild};
use std::sync::mpsc::{self, Receiver};

const GROUP_TAG: &str = "dragger: built";

/// What was built in one scene. It changes only through edits and [`load`](Self::load).
///
/// ```
/// use dragger_fyrox::build::{Building, Catalogue, Edit, Piece, PiecePose};
/// # use fyrox::resource::model::{Model, ModelResource};
/// # let mut scene = fyrox::scene::Scene::new();
/// # let wall = ModelResource::new_embedded(Model::new(fyrox::graph::NodeMapping::UseHandles, fyrox::scene::Scene::new()));
///
/// let root = scene.graph.get_root();
/// let mut building = Building::new(&mut scene.graph, root, Catalogue::default().with("Wall", wall));
/// let undo = building.apply(&mut scene, Edit::Place(Piece::new("Wall", PiecePose::at([2.0, 0.0, 0.0]), ())))?;
/// assert_eq!(building.save(&scene.graph).pieces.len(), 1);
///
/// building.apply(&mut scene, undo)?;
/// assert!(building.save(&scene.graph).pieces.is_empty());
/// # Ok::<(), dragger_fyrox::build::EditError>(())
/// ```
pub struct Building<D = ()> {
    pub(crate) index: SceneIndex,
    /// The parent of every piece. Fyrox searches the root's children for each node that it adds.
    pub(crate) group: Handle<Node>,
    pub(crate) pieces: FxHashMap<PieceId, Built<D>>,
    pub(crate) by_node: FxHashMap<Id, PieceId>,
    /// The pieces whose prefabs are missing or still loading, by those prefabs' names.
    pub(crate) waiting: FxHashMap<String, Vec<PieceId>>,
    /// The ghosts of pieces that await an answer, with their prefabs' names.
    pub(crate) awaited: FxHashMap<Id, String>,
    pub(crate) riders: Riders,
    pub(crate) support_nodes: SupportNodes<Id>,
    /// `None` until the game first asks.
    pub(crate) events: Option<Vec<NodeEvent>>,
    /// Of the prefabs that have been in a save or a catalogue, for when they are missing.
    pub(crate) boxes: Boxes,
    pub(crate) log: Log<D>,
    /// The catalogue has loaded, and its raw models have been given sockets.
    pub(crate) has_joinery: bool,
    built: u64,
    /// Tells of the nodes that the game adds.
    graph_events: Receiver<GraphEvent>,
    /// Fyrox sets instance ids only in a whole scene, so a graph is lent to this one.
    workshop: Box<Scene>,
}

pub(crate) struct Built<D> {
    pub piece: Piece<D>,
    pub node: Id,
    /// Its prefab is missing, and its node is only a box.
    pub is_box: bool,
    pub order: u64,
    /// The points that it has lost of its health.
    pub damage: u32,
}

impl<D: Clone> Building<D> {
    /// Starts with nothing built. Pieces go under a new node called `Built`, beneath `root`, which
    /// must be at the origin and unturned. They can rest on everything else beneath `root`.
    pub fn new(graph: &mut Graph, root: Handle<Node>, catalogue: Catalogue) -> Self {
        let group = add_group(graph, root);
        Self::on(graph, root, group, catalogue)
    }

    /// The same after a hot reload, which keeps the scene and drops the game's values. The saved pieces that still have their
    /// nodes keep them, and whatever else an earlier building left beneath `root` goes.
    pub fn resume(
        scene: &mut Scene,
        root: Handle<Node>,
        catalogue: Catalogue,
        saved: SavedBuild<D>,
    ) -> Result<Self, EditError> {
        check(&saved)?;
        let graph = &mut scene.graph;
        let tagged = |parent: Id, tag: &str| -> Vec<Id> {
            graph
                .try_get_node(parent)
                .into_iter()
                .flat_map(|parent| parent.children())
                .copied()
                .filter(|&child| graph[child].tag() == tag)
                .collect()
        };
        let (ghosts, group) = (tagged(graph.get_root(), GHOST), tagged(root, GROUP_TAG).pop());
        graph.remove_nodes(&ghosts);
        let mut building = match group {
            Some(group) => Self::on(graph, root, group, catalogue),
            None => Self::new(graph, root, catalogue),
        };
        let kept = building.clear_all_but(graph, &saved.pieces);
        building.fill(graph, saved, &kept);
        Ok(building)
    }

    fn on(graph: &mut Graph, root: Id, group: Id, catalogue: Catalogue) -> Self {
        crate::apply::add_ballast(graph);
        graph.update_hierarchical_data();
        let mut index = SceneIndex::new(graph, root);
        index.set_catalogue(catalogue);
        index.track_changes();
        let (sender, graph_events) = mpsc::channel();
        graph.event_broadcaster.subscribe(sender);
        let mut building = Self {
            index,
            group,
            pieces: FxHashMap::default(),
            by_node: FxHashMap::default(),
            waiting: FxHashMap::default(),
            awaited: FxHashMap::default(),
            riders: Riders::new(),
            support_nodes: SupportNodes::default(),
            events: None,
            boxes: Boxes::new(),
            log: Log::default(),
            has_joinery: false,
            built: 0,
            graph_events,
            workshop: Box::default(),
        };
        building.fit_joinery(graph);
        building
    }

    /// Follows what the game has changed, has riding pieces follow what carries them, and shows those whose prefabs have now
    /// loaded. Call it once a frame, unless [`BuildMode::update`](crate::build::BuildMode::update) does.
    pub fn update(&mut self, graph: &mut Graph) {
        self.show_the_loaded(graph);
        self.carry_riders(graph);
        self.index_new_nodes(graph);
        self.index.keep_fresh(graph);
        self.forget_outdated_supports(graph);
    }

    fn index_new_nodes(&mut self, graph: &mut Graph) {
        let is_the_games = |node: &Id| {
            lineage(graph, Handle::NONE, *node).all(|(above, node)| above != self.group && node.tag() != GHOST)
        };
        let added = self.graph_events.try_iter().filter_map(|event| match event {
            GraphEvent::Added(node) => Some(node),
            GraphEvent::Removed(_) => None,
        });
        let added: Vec<Id> = added.filter(is_the_games).collect();
        for top in roots_of(graph, self.index.root(), &added) {
            graph.update_hierarchical_data_for_descendants(top);
            self.index.refresh_node(graph, top);
        }
    }

    /// Forgets what the pieces near a changed shape were found to touch.
    pub(crate) fn forget_outdated_supports(&mut self, graph: &Graph) {
        for region in self.index.take_changes().into_iter().filter(|_| !self.support_nodes.is_empty()) {
            self.outdate_near(graph, &region);
        }
    }

    /// What can be built.
    pub fn catalogue(&self) -> &Catalogue {
        self.index.catalogue()
    }

    /// What pieces can rest on.
    pub fn index_mut(&mut self) -> &mut SceneIndex {
        &mut self.index
    }

    /// A piece, as its last edit left it. Physics may have moved it since.
    pub fn piece(&self, id: PieceId) -> Option<&Piece<D>> {
        self.pieces.get(&id).map(|built| &built.piece)
    }

    /// Every piece, in the order that they were built.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece<D>> {
        let mut all: Vec<&Built<D>> = self.pieces.values().collect();
        all.sort_by_key(|built| built.order);
        all.into_iter().map(|built| &built.piece)
    }

    /// A piece's node. It has none while its prefab is missing.
    pub fn node(&self, id: PieceId) -> Option<Handle<Node>> {
        self.node_or_box(id).filter(|_| self.pieces.get(&id).is_some_and(|built| !built.is_box))
    }

    pub(crate) fn node_or_box(&self, id: PieceId) -> Option<Id> {
        self.pieces.get(&id).map(|built| built.node).filter(|node| node.is_some())
    }

    /// The piece that a node is, or is a part of.
    pub fn piece_at(&self, graph: &Graph, node: Handle<Node>) -> Option<PieceId> {
        lineage(graph, self.group, node).find_map(|(handle, _)| self.by_node.get(&handle).copied())
    }

    /// Makes an edit with no [`Rule`](crate::build::Rule), cost or collapse, and returns the one that undoes it.
    pub fn apply(&mut self, scene: &mut Scene, edit: Edit<D>) -> Result<Edit<D>, EditError> {
        self.edit(&mut scene.graph, edit)
    }

    pub(crate) fn edit(&mut self, graph: &mut Graph, edit: Edit<D>) -> Result<Edit<D>, EditError> {
        let id = edit.piece();
        let present = self.present(graph, id).ok_or(EditError::UnknownPiece(id));
        match edit {
            Edit::Place(_) if present.is_ok() => Err(EditError::DuplicatePiece(id)),
            Edit::Place(piece) => {
                piece.pose.check(id)?;
                self.catalogue().get(&piece.prefab).ok_or_else(|| EditError::UnknownPrefab(piece.prefab.clone()))?;
                self.add(graph, piece);
                Ok(Edit::Remove(id))
            }
            Edit::Move(_, pose) => {
                let before = pose.check(id).and(present)?.pose;
                self.dismount(graph, id);
                self.put(graph, id, pose);
                Ok(Edit::Move(id, before))
            }
            Edit::Remove(_) => {
                let piece = present?;
                self.take_away(graph, id);
                Ok(Edit::Place(piece))
            }
            Edit::SetData(_, data) => {
                let before = present?.data;
                self.pieces.entry(id).and_modify(|built| built.piece.data = data);
                Ok(Edit::SetData(id, before))
            }
            Edit::Ride(_, ride) => {
                let before = ride.pose.check(id).and(present)?.pose;
                let inverse = self.ride(id).map_or(Edit::Move(id, before), |old| Edit::Ride(id, old));
                self.mount(graph, id, ride);
                Ok(inverse)
            }
            Edit::Upgrade(_, prefab, pose) => {
                let before = pose.check(id).and(present)?;
                self.catalogue().entry(&prefab).ok_or_else(|| EditError::UnknownPrefab(prefab.clone()))?;
                self.hide(graph, id);
                self.dismount(graph, id);
                self.pieces.entry(id).and_modify(|built| (built.piece.prefab, built.piece.pose) = (prefab, pose));
                self.show(graph, id);
                Ok(Edit::Upgrade(id, before.prefab, before.pose))
            }
            Edit::Damage(_, points) => {
                present.map(|_| self.set_damage(id, self.damage(id).saturating_add_signed(points)))
            }
            Edit::Repair(_) => present.map(|_| self.set_damage(id, 0)),
        }
    }

    /// The points that a piece has lost of its [health](crate::build::Terms::health).
    pub fn damage(&self, id: PieceId) -> u32 {
        self.pieces.get(&id).map_or(0, |built| built.damage)
    }

    /// The share of its health that a piece has left.
    pub fn health_left(&self, id: PieceId) -> Option<f64> {
        Some(self.share_left(&self.piece(id)?.prefab, self.damage(id)))
    }

    pub(crate) fn share_left(&self, prefab: &str, damage: u32) -> f64 {
        let health = self.catalogue().entry(prefab).map_or(Terms::default().health, |entry| entry.terms.health);
        (1.0 - f64::from(damage) / f64::from(health.max(1))).max(0.0)
    }

    /// Returns the edit that undoes it.
    fn set_damage(&mut self, id: PieceId, damage: u32) -> Edit<D> {
        let (before, damage) = (self.damage(id), damage.min(Terms::MOST_HEALTH));
        self.pieces.entry(id).and_modify(|built| built.damage = damage);
        Edit::Damage(id, before.cast_signed() - damage.cast_signed())
    }

    /// Every piece where it now is, with those whose prefab is missing. One whose node the game has
    /// removed is left out.
    pub fn save(&self, graph: &Graph) -> SavedBuild<D> {
        self.capture(graph, &self.pieces().map(|piece| piece.id).collect::<Vec<PieceId>>())
    }

    /// The same when the scene has gone. Each piece is where its last edit left it.
    pub(crate) fn save_as_edited(&self) -> SavedBuild<D> {
        self.saved(self.pieces().cloned().collect(), self.boxes.clone())
    }

    fn saved(&self, pieces: Vec<Piece<D>>, boxes: Boxes) -> SavedBuild<D> {
        let rides = pieces.iter().filter_map(|piece| Some((piece.id, self.ride(piece.id)?))).collect();
        let damage =
            pieces.iter().map(|piece| (piece.id, self.damage(piece.id))).filter(|(_, points)| *points > 0).collect();
        SavedBuild { rides, boxes, damage, ..pieces.into() }
    }

    /// The same for some pieces, as a blueprint for [`BuildMode::hold_blueprint`](crate::build::BuildMode::hold_blueprint).
    pub fn capture(&self, graph: &Graph, pieces: &[PieceId]) -> SavedBuild<D> {
        let mut seen = FxHashSet::default();
        let is_kept =
            |id: &&PieceId| seen.insert(**id) && self.node(**id).is_none_or(|node| graph.is_valid_handle(node));
        let pieces: Vec<Piece<D>> = pieces.iter().filter(is_kept).filter_map(|&id| self.present(graph, id)).collect();
        let prefabs: FxHashSet<&String> = pieces.iter().map(|piece| &piece.prefab).collect();
        let boxes = prefabs.into_iter().filter_map(|name| Some((name.clone(), self.box_of(graph, name)?))).collect();
        self.saved(pieces, boxes)
    }

    /// Replaces what is built, and returns the names of the prefabs that are missing. Their pieces are grey boxes, and stay
    /// in the next save. Those that are only loading appear in a later [`update`](Self::update). A save with a bad piece changes nothing.
    pub fn load(&mut self, scene: &mut Scene, saved: SavedBuild<D>) -> Result<Vec<String>, EditError> {
        self.replace_all(&mut scene.graph, saved)
    }

    pub(crate) fn replace_all(&mut self, graph: &mut Graph, saved: SavedBuild<D>) -> Result<Vec<String>, EditError> {
        check(&saved)?;
        self.clear(graph);
        nodes::sort_free_handles(graph);
        self.fill(graph, saved, &FxHashMap::default());
        let is_missing = |name: &&String| self.catalogue().entry(name).is_none_or(|entry| !entry.prefab.is_loading());
        let mut missing: Vec<String> = self
            .waiting
            .keys()
            .filter(|name| is_missing(name) && self.catalogue().get(name).is_none())
            .cloned()
            .collect();
        missing.sort();
        Ok(missing)
    }

    /// Takes every piece away. Their group goes with them, because a parent searches its children for each one that leaves.
    fn clear(&mut self, graph: &mut Graph) {
        if self.pieces.is_empty() {
            return;
        }
        let nodes = self.pieces().filter_map(|piece| Some(NodeEvent::Removed(piece.id, self.node(piece.id)?)));
        let removals: Vec<NodeEvent> = nodes.collect();
        self.events.iter_mut().for_each(|events| events.extend(&removals));
        // The game may have put some elsewhere.
        let is_elsewhere = |node: &Id| graph.try_get_node(*node).is_ok_and(|node| node.parent() != self.group);
        let mut doomed: Vec<Id> = self.by_node.keys().copied().filter(is_elsewhere).collect();
        if graph.is_valid_handle(self.group) {
            let old = std::mem::replace(&mut self.group, add_group(graph, self.index.root()));
            family::put_before(graph, self.group, old);
            let others: Vec<Id> =
                graph[old].children().iter().copied().filter(|child| !self.by_node.contains_key(child)).collect();
            others.into_iter().for_each(|other| graph.link_nodes(other, self.group));
            doomed.push(old);
        }
        doomed.iter().for_each(|&node| self.index.remove_node(graph, node));
        graph.remove_nodes(&doomed);
        self.support_nodes = SupportNodes::default();
        self.pieces.clear();
        self.by_node.clear();
        self.waiting.clear();
        self.riders.clear();
    }

    fn fill(&mut self, graph: &mut Graph, saved: SavedBuild<D>, nodes: &FxHashMap<PieceId, Id>) {
        self.log.restart();
        self.boxes.extend(saved.boxes);
        for piece in saved.pieces {
            match nodes.get(&piece.id) {
                Some(&node) => {
                    let id = self.note(piece);
                    self.adopt(graph, id, node, false);
                }
                None => self.add(graph, piece),
            }
        }
        saved.rides.into_iter().for_each(|(id, ride)| self.mount(graph, id, ride));
        saved.damage.into_iter().for_each(|(id, points)| _ = self.set_damage(id, points));
    }

    /// A piece with its node's pose, which physics may have changed.
    pub(crate) fn present(&self, graph: &Graph, id: PieceId) -> Option<Piece<D>> {
        Some(Piece { pose: self.pose(graph, id)?, ..self.piece(id)?.clone() })
    }

    pub(crate) fn pose(&self, graph: &Graph, id: PieceId) -> Option<PiecePose> {
        let Built { piece, node, .. } = self.pieces.get(&id)?;
        Some(nodes::pose_of(graph, *node).filter(|pose| pose.check(id).is_ok()).unwrap_or(piece.pose))
    }

    /// Adds a piece, whether or not its prefab is there.
    pub(crate) fn add(&mut self, graph: &mut Graph, piece: Piece<D>) {
        let id = self.note(piece);
        self.show(graph, id);
    }

    fn note(&mut self, piece: Piece<D>) -> PieceId {
        let id = piece.id;
        self.built += 1;
        self.pieces.insert(id, Built { piece, node: Handle::NONE, is_box: false, order: self.built, damage: 0 });
        id
    }

    fn take_away(&mut self, graph: &mut Graph, id: PieceId) {
        self.hide(graph, id);
        self.dismount(graph, id);
        self.pieces.remove(&id);
    }
}

fn add_group(graph: &mut Graph, root: Id) -> Id {
    let base = BaseBuilder::new().with_name("Built").with_tag(GROUP_TAG.to_owned());
    let group: Id = PivotBuilder::new(base).build(graph).to_base();
    if graph.is_valid_handle(root) {
        graph.link_nodes(group, root);
    }
    group
}

fn check<D>(saved: &SavedBuild<D>) -> Result<(), EditError> {
    let mut ids = FxHashSet::default();
    for piece in &saved.pieces {
        piece.pose.check(piece.id)?;
        ids.insert(piece.id).then_some(()).ok_or(EditError::DuplicatePiece(piece.id))?;
    }
    saved.rides.iter().try_for_each(|(id, ride)| ride.pose.check(*id))
}
