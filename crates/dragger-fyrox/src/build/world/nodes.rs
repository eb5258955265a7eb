//! The nodes that show pieces.

use super::Building;
use super::save::Boxes;
use crate::apply::hold::Hold;
use crate::build::protocol::{Piece, PieceId, PiecePose};
use crate::convert::affine;
use crate::scene::Id;
use crate::scene::catalogue::Catalogue;
use crate::scene::props::subtree;
use dragger_core::{Bounds, Level};
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResourceExtension;
use fyrox::scene::base::{BaseBuilder, SceneNodeId};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use fyrox::scene::transform::Transform;
use glam::DVec3;

/// Pieces that are this many metres apart may count as touching.
const NEAR: f64 = 0.05;

/// A piece's node has come or gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeEvent {
    /// It was placed, loaded or put back, or its prefab has loaded.
    Added(PieceId, Handle<Node>),
    /// The node is no longer in the graph.
    Removed(PieceId, Handle<Node>),
}

/// Ids that follow from the piece's are the same in every copy of the world.
fn instance_id(piece: PieceId, original: Id) -> SceneNodeId {
    SceneNodeId(Uuid::from_u64_pair(piece.0, original.index().into()))
}

/// Has new nodes take their handles in rising order, as in a new scene. Physics meets nodes in that order, and a stack
/// slides if a table's collider comes before its body, or after what stands on it.
pub fn sort_free_handles(graph: &mut Graph) {
    let (mut last, mut fillers) = (graph.get_root(), Vec::new());
    // They are kept in a chain, because a parent searches its children for each one that leaves.
    for _ in graph.node_count()..graph.capacity() {
        let filler: Id = graph.add_node(PivotBuilder::new(BaseBuilder::new()).build_node());
        graph.link_nodes(filler, std::mem::replace(&mut last, filler));
        fillers.push(filler);
    }
    fillers.sort_by_key(|filler| std::cmp::Reverse(filler.index()));
    last = graph.get_root();
    fillers.iter().for_each(|&filler| graph.link_nodes(filler, std::mem::replace(&mut last, filler)));
    fillers.first().into_iter().for_each(|&top| graph.remove_node(top));
}

/// The dynamic bodies beneath a root, each with the transform that its prefab gives it.
fn loose_bodies(graph: &Graph, root: Id) -> impl Iterator<Item = (Id, Transform)> {
    subtree(graph, root).skip(1).filter_map(|(handle, node)| {
        node.cast::<RigidBody>().filter(|body| body.body_type() == RigidBodyType::Dynamic)?;
        Some((handle, read_original(node, |original| Some(original.local_transform().clone()))?))
    })
}

/// Reads the node of its prefab that a node is an instance of.
pub fn read_original<R>(node: &Node, read: impl FnOnce(&Node) -> Option<R>) -> Option<R> {
    let prefab = node.resource()?;
    let data = prefab.data_ref();
    read(data.as_loaded_ref()?.get_scene().graph.try_get_node(node.original_handle_in_resource()).ok()?)
}

/// Where a piece's node is. Physics moves a body and not what is above it, so the first such body has the say.
pub fn pose_of(graph: &Graph, root: Id) -> Option<PiecePose> {
    let own = graph.try_get_node(root).ok()?;
    let is_a_body = crate::scene::props::is_body(own);
    let strayed = loose_bodies(graph, root)
        .next()
        .filter(|(body, authored)| !is_a_body && graph[*body].local_transform().matrix() != authored.matrix());
    Some(match strayed {
        None => PiecePose::of(own.local_transform()),
        Some((body, authored)) => {
            let above = affine(&graph[graph[body].parent()].global_transform());
            let shift = above
                * affine(&graph[body].local_transform().matrix())
                * (above * affine(&authored.matrix())).inverse();
            PiecePose::of_affine(&(shift * PiecePose::of(own.local_transform()).affine()))
        }
    })
}

impl<D: Clone> Building<D> {
    /// Changes what can be built. A piece whose prefab, scale or profile is another now gets a new node, and one whose prefab has gone is kept, as a box.
    pub fn set_catalogue(&mut self, graph: &mut Graph, catalogue: Catalogue) {
        let prefab = |catalogue: &Catalogue, name: &str| {
            catalogue.entry(name).map(|entry| (entry.prefab.clone(), entry.scale, entry.profile))
        };
        let changed: FxHashSet<&str> = self
            .catalogue()
            .names()
            .filter(|name| prefab(self.catalogue(), name) != prefab(&catalogue, name))
            .collect();
        let stale: Vec<Piece<D>> = self
            .pieces()
            .filter(|piece| changed.contains(piece.prefab.as_str()))
            .filter_map(|piece| self.present(graph, piece.id))
            .collect();
        let boxes = stale.iter().map(|piece| &piece.prefab).collect::<FxHashSet<&String>>().into_iter();
        let boxes: Boxes = boxes.filter_map(|name| Some((name.clone(), self.box_of(graph, name)?))).collect();
        self.boxes.extend(boxes);
        self.index.set_catalogue(catalogue);
        for piece in stale {
            let id = piece.id;
            self.hide(graph, id);
            self.pieces.entry(id).and_modify(|built| built.piece = piece);
            self.show_box(graph, id);
        }
        self.support_nodes = Default::default();
        self.measure_again(graph);
        self.show_the_loaded(graph);
    }

    /// The nodes that have come and gone since the last call. The first call tells of all that are there.
    pub fn take_events(&mut self) -> Vec<NodeEvent> {
        let events = self.events.replace(Vec::new());
        events.unwrap_or_else(|| {
            self.pieces().filter_map(|piece| Some(NodeEvent::Added(piece.id, self.node(piece.id)?))).collect()
        })
    }

    /// Gives a piece its node, or has it wait for its prefab.
    pub(crate) fn show(&mut self, graph: &mut Graph, id: PieceId) {
        let Some(Piece { prefab: name, pose, .. }) = self.piece(id).filter(|_| self.node(id).is_none()) else { return };
        let Some(prefab) = self.catalogue().get(name).cloned() else { return self.show_box(graph, id) };
        let (name, pose) = (name.clone(), *pose);
        let ids = prefab
            .data_ref()
            .get_scene()
            .graph
            .pair_iter()
            .map(|(original, _)| (original, instance_id(id, original)))
            .collect();
        std::mem::swap(&mut self.workshop.graph, graph);
        let node = prefab.begin_instantiation(&mut self.workshop).with_ids(&ids).finish();
        std::mem::swap(&mut self.workshop.graph, graph);
        if graph.is_valid_handle(self.group) {
            graph.link_nodes(node, self.group);
        }
        self.catalogue().entry(&name).into_iter().for_each(|entry| entry.dress(node, graph));
        graph[node].set_name(name);
        pose.write(&mut graph[node]);
        graph.update_hierarchical_data_for_descendants(node);
        self.hide(graph, id);
        self.adopt(graph, id, node, false);
        self.unblock_carrier(graph, id);
    }

    pub(crate) fn adopt(&mut self, graph: &Graph, id: PieceId, node: Id, is_box: bool) {
        self.index.refresh_node(graph, node);
        self.outdate_round(graph, node);
        self.by_node.insert(node, id);
        self.pieces.entry(id).and_modify(|built| (built.node, built.is_box) = (node, is_box));
        self.events.iter_mut().filter(|_| !is_box).for_each(|events| events.push(NodeEvent::Added(id, node)));
    }

    pub(crate) fn hide(&mut self, graph: &mut Graph, id: PieceId) {
        let was_shown = self.node(id).is_some();
        let Some(node) =
            self.pieces.get_mut(&id).map(|built| std::mem::take(&mut built.node)).filter(|node| node.is_some())
        else {
            return;
        };
        self.by_node.remove(&node);
        self.discard(graph, node);
        self.events.iter_mut().filter(|_| was_shown).for_each(|events| events.push(NodeEvent::Removed(id, node)));
    }

    pub(crate) fn discard(&mut self, graph: &mut Graph, node: Id) {
        self.outdate_round(graph, node);
        self.index.remove_node(graph, node);
        graph.remove_nodes(&[node]);
    }

    pub(crate) fn put(&mut self, graph: &mut Graph, id: PieceId, pose: PiecePose) {
        self.pieces.entry(id).and_modify(|built| built.piece.pose = pose);
        let Some(node) = self.node_or_box(id).filter(|&node| graph.is_valid_handle(node)) else { return };
        self.outdate_round(graph, node);
        let bodies: Vec<(Id, Transform)> = loose_bodies(graph, node).collect();
        let hold = Hold::take(graph, &[node]);
        bodies.into_iter().for_each(|(body, authored)| graph[body].set_local_transform(authored));
        pose.write(&mut graph[node]);
        graph.update_hierarchical_data_for_descendants(node);
        hold.release(graph, true);
        self.index.refresh_node(graph, node);
        self.outdate_round(graph, node);
    }

    /// Forgets what a node and its neighbours were found to touch.
    pub(crate) fn outdate_round(&self, graph: &Graph, node: Id) {
        if !self.support_nodes.is_empty() {
            self.support_nodes.forget(node);
            self.outdate_near(graph, &self.index.bounds_of(graph, node));
        }
    }

    pub(crate) fn outdate_near(&self, graph: &Graph, region: &Bounds) {
        let corners = [region.min - DVec3::splat(NEAR), region.max + DVec3::splat(NEAR)];
        let near = Bounds::of(corners.into_iter().filter(|corner| corner.is_finite()));
        self.index.targets(graph).visit_props(&near, &mut |prop| self.support_nodes.forget(prop));
    }

    pub(crate) fn show_the_loaded(&mut self, graph: &mut Graph) {
        self.fit_joinery(graph);
        let catalogue = self.index.catalogue();
        let mut ready: Vec<PieceId> =
            self.waiting.extract_if(|name, _| catalogue.get(name).is_some()).flat_map(|(_, pieces)| pieces).collect();
        ready.sort_by_key(|id| self.pieces.get(id).map(|built| built.order));
        ready.into_iter().for_each(|id| self.show(graph, id));
    }

    /// Removes the nodes in the group that are not those of some pieces, and returns the others. One that was in hand is made again.
    pub(crate) fn clear_all_but(&mut self, graph: &mut Graph, pieces: &[Piece<D>]) -> FxHashMap<PieceId, Id> {
        let (wanted, mut kept): (FxHashSet<PieceId>, FxHashMap<PieceId, Id>) =
            (pieces.iter().map(|piece| piece.id).collect(), FxHashMap::default());
        for node in graph[self.group].children().to_vec() {
            let piece = PieceId(graph[node].instance_id().0.as_u64_pair().0);
            match wanted.contains(&piece) && graph[node].visibility() {
                true => _ = kept.insert(piece, node),
                false => self.discard(graph, node),
            }
        }
        kept
    }
}
