use super::building::Building;
use super::edit::{EditError, PieceId, PiecePose};
use super::ghost::Ghost;
use crate::convert::vector3;
use crate::hold::{Hold, quietly};
use crate::pose::{PoseWriter, Start};
use crate::row_preview::RowPreview;
use dragger_core::{Drag, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::Base;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// How far from the camera a piece floats while there is nothing to rest on, in metres.
const ARMS_LENGTH: f64 = 6.0;

/// The piece in the player's hand. It ends through [`put_away`](Self::put_away).
pub struct Hand {
    pub prefab: String,
    pub ghost: Ghost,
    pub drag: Drag<Handle<Node>>,
    /// The pieces that would fill the line from the last one placed.
    pub row: RowPreview,
    start: Start,
    /// The built piece that the ghost stands in for, which is hidden and touches nothing meanwhile.
    moving: Option<(PieceId, Handle<Node>, Hold)>,
}

impl Hand {
    /// Takes a prefab in hand, turned like the piece `like`. With `moving`, it stands in for that piece.
    pub fn new<D: Clone>(
        graph: &mut Graph,
        building: &mut Building<D>,
        prefab: &str,
        like: Option<PieceId>,
        moving: bool,
        view: &View,
    ) -> Result<Self, EditError> {
        let unknown = || EditError::UnknownPrefab(prefab.to_owned());
        let ghost =
            Ghost::new(graph, &building.catalogue().get(prefab).ok_or_else(unknown)?.data_ref().get_scene().graph);
        let original = like.and_then(|id| Some((id, building.node(id).filter(|&node| graph.is_valid_handle(node))?)));
        if let Some((_, node)) = original {
            PiecePose::of(&graph[node]).write(&mut graph[ghost.root]);
        }
        graph[ghost.root].set_position(vector3(view.eye() + view.forward() * ARMS_LENGTH));
        graph.update_hierarchical_data_for_descendants(ghost.root);

        let profile = ghost.profile.or(&building.index.model_profile(building.catalogue().get(prefab).cloned()));
        let index = &mut building.index;
        let prop =
            index.measure(graph, &[ghost.root]).ok_or_else(unknown)?.with_profile(profile).with_dynamic(ghost.dynamic);
        index.refresh_bodies(graph);
        index.refresh_node(graph, ghost.root);
        index.set_held(graph, ghost.root, true);
        let moving = original.filter(|_| moving).map(|(id, node)| {
            index.set_held(graph, node, true);
            show(graph, node, false);
            (id, node, Hold::take(graph, &[node]))
        });
        Ok(Self {
            prefab: prefab.to_owned(),
            drag: Drag::hold_new(prop, view),
            start: Start::of(&graph[ghost.root]),
            ghost,
            moving,
            row: RowPreview::default(),
        })
    }

    pub fn moving(&self) -> Option<PieceId> {
        self.moving.as_ref().map(|(id, ..)| *id)
    }

    /// Moves the ghost to the latest placement, and returns its pose.
    pub fn show(&mut self, graph: &mut Graph) -> Option<PiecePose> {
        let pose = *self.drag.placement().poses.first()?;
        self.show_at(graph, &pose)
    }

    /// Puts the ghost at one of the drag's poses.
    pub fn show_at(&mut self, graph: &mut Graph, pose: &dragger_core::Pose<Handle<Node>>) -> Option<PiecePose> {
        PoseWriter::new(graph).write(pose.id, pose.position, pose.turn, &mut self.start);
        graph.try_get_node(self.ghost.root).ok().map(PiecePose::of)
    }

    pub fn put_away<D: Clone>(self, graph: &mut Graph, building: &mut Building<D>) {
        building.index.remove_node(graph, self.ghost.root);
        graph.remove_nodes(&[self.ghost.root]);
        if let Some((_, node, hold)) = self.moving {
            hold.release(graph, false);
            show(graph, node, true);
            building.index.set_held(graph, node, false);
        }
    }
}

fn show(graph: &mut Graph, handle: Handle<Node>, visible: bool) {
    if let Ok(node) = graph.try_get_node_mut(handle) {
        let base: &mut Base = node;
        quietly(base, "visibility", |base| base.set_visibility(visible));
        graph.update_hierarchical_data_for_descendants(handle);
    }
}
