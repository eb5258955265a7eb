use super::edit::{Edit, EditError, Piece, PieceId, PiecePose};
use super::save::SavedBuild;
use crate::apply::hold::Hold;
use crate::scene::catalogue::Catalogue;
use crate::scene::index::SceneIndex;
use crate::scene::props::lineage;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResourceExtension;
use fyrox::scene::Scene;
use fyrox::scene::base::{BaseBuilder, SceneNodeId};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;

/// What was built in one scene. It changes only through [`apply`](Self::apply) and [`load`](Self::load).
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
pub struct Building<D> {
    pub(super) index: SceneIndex,
    /// The parent of every piece. Fyrox searches the root's children for each node that it adds.
    pub(super) group: Handle<Node>,
    pieces: FxHashMap<PieceId, Built<D>>,
    by_node: FxHashMap<Handle<Node>, PieceId>,
    built: u64,
}

struct Built<D> {
    piece: Piece<D>,
    /// `NONE` while its prefab is missing.
    node: Handle<Node>,
    order: u64,
}

impl<D: Clone> Building<D> {
    /// Starts with nothing built. Pieces go under a new node called `Built`, beneath `root`, which
    /// must be at the origin and unturned. They can rest on everything else beneath `root`.
    /// The graph's own root gets [ballast](crate::add_ballast).
    pub fn new(graph: &mut Graph, root: Handle<Node>, catalogue: Catalogue) -> Self {
        let group: Handle<Node> = PivotBuilder::new(BaseBuilder::new().with_name("Built")).build(graph).to_base();
        if graph.is_valid_handle(root) {
            graph.link_nodes(group, root);
        }
        crate::apply::add_ballast(graph, graph.get_root());
        graph.update_hierarchical_data();
        let mut index = SceneIndex::new(graph, root);
        index.set_catalogue(catalogue);
        Self { index, group, pieces: FxHashMap::default(), by_node: FxHashMap::default(), built: 0 }
    }

    /// What can be built.
    pub fn catalogue(&self) -> &Catalogue {
        self.index.catalogue()
    }

    /// What pieces can rest on. Tell it of what the game itself moves, rigid bodies aside.
    pub fn index_mut(&mut self) -> &mut SceneIndex {
        &mut self.index
    }

    /// A piece, as its last edit left it. Physics may have moved it since.
    pub fn piece(&self, id: PieceId) -> Option<&Piece<D>> {
        self.pieces.get(&id).map(|built| &built.piece)
    }

    /// A piece's node.
    pub fn node(&self, id: PieceId) -> Option<Handle<Node>> {
        self.pieces.get(&id).map(|built| built.node).filter(|node| node.is_some())
    }

    /// The piece that a node is, or is a part of.
    pub fn piece_at(&self, graph: &Graph, node: Handle<Node>) -> Option<PieceId> {
        lineage(graph, self.group, node).find_map(|(handle, _)| self.by_node.get(&handle).copied())
    }

    /// Makes an edit, and returns the one that undoes it. It checks no [`Rule`](super::Rule).
    pub fn apply(&mut self, scene: &mut Scene, edit: Edit<D>) -> Result<Edit<D>, EditError> {
        let id = edit.piece();
        let present = self.present(&scene.graph, id).ok_or(EditError::UnknownPiece(id));
        match edit {
            Edit::Place(_) if present.is_ok() => Err(EditError::DuplicatePiece(id)),
            Edit::Place(piece) => {
                piece.pose.check(id)?;
                self.catalogue().get(&piece.prefab).ok_or_else(|| EditError::UnknownPrefab(piece.prefab.clone()))?;
                self.add(scene, piece);
                Ok(Edit::Remove(id))
            }
            Edit::Move(_, pose) => {
                let before = pose.check(id).and(present)?.pose;
                self.pieces.entry(id).and_modify(|built| built.piece.pose = pose);
                if let Some(node) = self.node(id).filter(|&node| scene.graph.is_valid_handle(node)) {
                    let hold = Hold::take(&mut scene.graph, &[node]);
                    pose.write(&mut scene.graph[node]);
                    scene.graph.update_hierarchical_data_for_descendants(node);
                    hold.release(&mut scene.graph, true);
                    self.index.refresh_node(&scene.graph, node);
                }
                Ok(Edit::Move(id, before))
            }
            Edit::Remove(_) => {
                let piece = present?;
                self.take_away(&mut scene.graph, id);
                Ok(Edit::Place(piece))
            }
            Edit::SetData(_, data) => {
                let before = present?.data;
                self.pieces.entry(id).and_modify(|built| built.piece.data = data);
                Ok(Edit::SetData(id, before))
            }
        }
    }

    /// Every piece where it now is, with those whose prefab is missing. One whose node the game has
    /// removed is left out.
    pub fn save(&self, graph: &Graph) -> SavedBuild<D> {
        let mut kept: Vec<&Built<D>> =
            self.pieces.values().filter(|built| built.node.is_none() || graph.is_valid_handle(built.node)).collect();
        kept.sort_by_key(|built| built.order);
        kept.into_iter().filter_map(|built| self.present(graph, built.piece.id)).collect::<Vec<_>>().into()
    }

    /// Replaces what is built, and returns the names of the prefabs that are missing. Their pieces
    /// are not shown, and stay in the next save. A save with a bad piece changes nothing.
    pub fn load(&mut self, scene: &mut Scene, saved: SavedBuild<D>) -> Result<Vec<String>, EditError> {
        let mut ids = FxHashSet::default();
        for piece in &saved.pieces {
            piece.pose.check(piece.id)?;
            ids.insert(piece.id).then_some(()).ok_or(EditError::DuplicatePiece(piece.id))?;
        }
        let mut old: Vec<(u64, PieceId)> = self.pieces.values().map(|built| (built.order, built.piece.id)).collect();
        old.sort();
        old.into_iter().for_each(|(_, id)| self.take_away(&mut scene.graph, id));

        let mut missing: Vec<String> = saved
            .pieces
            .iter()
            .map(|piece| &piece.prefab)
            .filter(|name| self.catalogue().get(name).is_none())
            .cloned()
            .collect();
        missing.sort();
        missing.dedup();
        saved.pieces.into_iter().for_each(|piece| self.add(scene, piece));
        Ok(missing)
    }

    /// A piece with its node's pose, which physics may have changed.
    fn present(&self, graph: &Graph, id: PieceId) -> Option<Piece<D>> {
        let Built { piece, node, .. } = self.pieces.get(&id)?;
        let pose = graph
            .try_get_node(*node)
            .ok()
            .map(|node| PiecePose::of(node.local_transform()))
            .filter(|pose| pose.check(id).is_ok());
        Some(Piece { pose: pose.unwrap_or(piece.pose), ..piece.clone() })
    }

    fn add(&mut self, scene: &mut Scene, piece: Piece<D>) {
        let mut node = Handle::NONE;
        if let Some(prefab) = self.catalogue().get(&piece.prefab) {
            // Ids that follow from the piece's are the same in every copy of the world.
            let id = |original: Handle<Node>| {
                (original, SceneNodeId(Uuid::from_u64_pair(piece.id.0, original.index().into())))
            };
            let ids = prefab.data_ref().get_scene().graph.pair_iter().map(|(original, _)| id(original)).collect();
            node = prefab.begin_instantiation(scene).with_ids(&ids).finish();
            let graph = &mut scene.graph;
            if graph.is_valid_handle(self.group) {
                graph.link_nodes(node, self.group);
            }
            graph[node].set_name(&piece.prefab);
            piece.pose.write(&mut graph[node]);
            graph.update_hierarchical_data_for_descendants(node);
            self.index.refresh_node(graph, node);
            self.by_node.insert(node, piece.id);
        }
        self.built += 1;
        self.pieces.insert(piece.id, Built { piece, node, order: self.built });
    }

    fn take_away(&mut self, graph: &mut Graph, id: PieceId) {
        let Some(Built { node, .. }) = self.pieces.remove(&id) else { return };
        self.by_node.remove(&node);
        self.index.remove_node(graph, node);
        graph.remove_nodes(&[node]);
    }
}
