//! Reads a report off a host.

use crate::error::Error;
use crate::hosts::Host;
use crate::hosts::RunningHost;
use crate::nodes::Nodes;
use crate::report::{NodeReport, PlacementReport, Report};
use dragger_core::{Blocked, Placement, Target};
use dragger_fyrox::HudState;
use dragger_fyrox::build::BuildMode;
use dragger_fyrox::internal::count_props;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::node::Node;
use glam::DVec3;

pub fn report(running: &dyn RunningHost, file: String, host: Host) -> Result<Report, Error> {
    let nodes = running.nodes()?;
    let node_report = |node| NodeReport {
        name: nodes.name(node).to_owned(),
        parent: nodes.parent_name(node).map(str::to_owned),
        // Adding zero turns a negative zero into a plain one.
        world: std::array::from_fn(|index| nodes.graph[node].global_transform()[index] + 0.0),
    };
    let placement = placement(running);
    Ok(Report {
        file,
        host: host.name().to_owned(),
        label: String::new(),
        dragging: is_dragging(running),
        readout: readout(running),
        selection: running.selection().into_iter().map(|node| nodes.name(node).to_owned()).collect(),
        undo_depth: running.undo_depth().unwrap_or(0),
        nodes: nodes.listed().into_iter().map(node_report).collect(),
        props: props(&nodes),
        placement,
    })
}

/// Terrain is no prop, and nor is a preview's ghost.
pub fn props(nodes: &Nodes) -> usize {
    count_props(nodes.graph, nodes.root)
}

pub fn is_dragging(running: &dyn RunningHost) -> bool {
    placement(running).is_some() || running.dragger().is_some_and(dragger_fyrox::Dragger::is_dragging)
}

pub fn readout(running: &dyn RunningHost) -> Option<String> {
    hud(running)?.readout
}

pub fn hud(running: &dyn RunningHost) -> Option<HudState> {
    let dragger =
        || Some(running.dragger()?.hud(running.nodes().ok()?.graph, &running.view()?, &running.preferences().keys));
    running.build_mode().map(BuildMode::hud).or_else(dragger)
}

fn in_hand(running: &dyn RunningHost) -> Option<&Placement<Handle<Node>>> {
    running.build_mode().map_or_else(|| running.dragger()?.placement(), BuildMode::placement)
}

/// The name of the prop in hand.
pub fn held(running: &dyn RunningHost) -> Option<String> {
    let (root, nodes) = (in_hand(running)?.poses.first()?.id, running.nodes().ok()?);
    Some(if nodes.graph.is_valid_handle(root) { nodes.name(root) } else { "a new prop" }.to_owned())
}

pub fn placement(running: &dyn RunningHost) -> Option<PlacementReport> {
    describe(in_hand(running)?, running)
}

/// What build mode has last put down, and last refused.
pub fn attempts(running: &dyn RunningHost) -> Vec<String> {
    let Some(attempts) = running.build_mode().map(BuildMode::attempts) else { return Vec::new() };
    let placed = attempts.last_placed.as_ref().and_then(|(name, placement)| {
        let [x, y, z] = (placement.pivot.as_vec3() + 0.0).to_array();
        Some(format!("last placed: {name:?} at ({x}, {y}, {z}), {}", describe(placement, running)?))
    });
    placed.into_iter().chain(attempts.last_refusal.iter().map(|reason| format!("last refusal: {reason:?}"))).collect()
}

fn describe(placement: &Placement<Handle<Node>>, running: &dyn RunningHost) -> Option<PlacementReport> {
    let nodes = running.nodes().ok()?;
    let name = |node: Handle<Node>| if nodes.graph.is_valid_handle(node) { nodes.name(node) } else { "a removed prop" };
    let triple = |vector: DVec3| (vector.as_vec3() + 0.0).to_array();
    Some(PlacementReport {
        target: placement
            .contact
            .map(|contact| if let Target::Prop(node) = contact.target { name(node) } else { "ground" }.to_owned()),
        point: placement.contact.map(|contact| triple(contact.point)),
        normal: placement.contact.map(|contact| triple(contact.normal)),
        snap: placement.snap.to_string(),
        stands: placement.stands,
        blocked_by: placement
            .blocked
            .map(|blocked| if let Blocked::By(node) = blocked { name(node) } else { "slope" }.to_owned()),
    })
}
