//! The step that edits nodes as the editor's own tools do.

use super::Driver;
use crate::error::Error;
use crate::format::Setting;
use crate::hosts::no_scene;
use crate::nodes::Nodes;
use dragger_fyrox::Change;
use dragger_fyrox::internal::{affine, unit_quaternion, vector3};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;

impl Driver<'_> {
    /// It is one undo step, in which layouts follow. In a game that has no dragger it is the game's own doing.
    pub(super) fn set(&mut self, settings: Vec<Setting>) -> Result<(), Error> {
        self.link.call(move |running| {
            let names: Vec<String> = settings.iter().map(|setting| setting.node.clone()).collect();
            let (nodes, root) = running.nodes().and_then(|nodes| Ok((nodes.find_all(&names)?, nodes.root)))?;
            let edits: Vec<(Handle<Node>, &Setting)> = nodes.into_iter().zip(&settings).collect();
            if running.dragger().is_none() {
                let graph = &mut running.scene_mut().ok_or_else(no_scene)?.graph;
                apply(&edits, graph, root, &mut Vec::new()).discard(graph);
                return Ok(());
            }
            running.edit(&mut |dragger, context| {
                dragger.cancel(context);
                dragger.index_mut().refresh(context.graph);
                Some(apply(&edits, context.graph, root, context.selection).then(dragger.follow_edits(context)))
            })
        })?;
        self.settle()
    }
}

fn apply(
    edits: &[(Handle<Node>, &Setting)],
    graph: &mut Graph,
    root: Handle<Node>,
    selection: &mut Vec<Handle<Node>>,
) -> Change {
    // A pose is worked out after those before it have been set, because a parent may be among them.
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for &(node, setting) in edits {
        if let Some(pose) = pose_for(node, setting, Nodes { graph, root }) {
            before.push((node, graph[node].local_transform().clone()));
            graph[node].set_local_transform(pose.clone());
            graph.update_hierarchical_data_for_descendants(node);
            after.push((node, pose));
        }
    }
    before.into_iter().rev().for_each(|(node, pose)| graph[node].set_local_transform(pose));
    let moves = Change::set_transforms(graph, after);
    let profiles =
        Change::set_profiles(graph, edits.iter().filter_map(|(node, setting)| Some((*node, setting.profile?))));
    let doomed: Vec<Handle<Node>> =
        edits.iter().filter(|(_, setting)| setting.is_removed).map(|(node, _)| *node).collect();
    moves.then(Some(profiles)).then(Some(Change::remove(graph, &doomed, selection)))
}

fn pose_for(node: Handle<Node>, setting: &Setting, nodes: Nodes) -> Option<Transform> {
    let (parent, mut pose) = (nodes.graph[node].parent(), nodes.graph[node].local_transform().clone());
    if let Some(position) = setting.position {
        let to_parent = affine(&nodes.graph[parent].global_transform()).inverse();
        pose.set_position(vector3(
            Some(to_parent.transform_point3(position.into())).filter(|point| point.is_finite())?,
        ));
    }
    if let Some(rotation) = setting.rotation {
        pose.set_rotation(unit_quaternion(nodes.rotation(parent).inverse() * rotation.quat()));
    }
    if let Some(scale) = setting.scale {
        pose.set_scale(vector3(scale.into()));
    }
    (setting.position.is_some() || setting.rotation.is_some() || setting.scale.is_some()).then_some(pose)
}
