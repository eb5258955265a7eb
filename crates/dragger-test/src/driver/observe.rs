//! Reads a report off a host.

use crate::error::Error;
use crate::hosts::Host;
use crate::hosts::Venue;
use crate::report::{NodeReport, PlacementReport, Report};
use dragger_core::{Blocked, Placement, Target};
use dragger_fyrox::HudState;
use dragger_fyrox::build::BuildMode;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::node::Node;
use glam::DVec3;

pub fn report(venue: &dyn Venue, file: String, host: Host) -> Result<Report, Error> {
    let nodes = venue.nodes()?;
    let node_report = |node| NodeReport {
        name: nodes.name(node).to_owned(),
        parent: nodes.parent_name(node).map(str::to_owned),
        // Adding zero turns a negative zero into a plain one.
        world: std::array::from_fn(|index| nodes.graph[node].global_transform()[index] + 0.0),
    };
    let placement = placement(venue);
    Ok(Report {
        file,
        host: host.name().to_owned(),
        label: String::new(),
        dragging: is_dragging(venue),
        readout: readout(venue),
        selection: venue.selection().into_iter().map(|node| nodes.name(node).to_owned()).collect(),
        undo_depth: venue.undo_depth().unwrap_or(0),
        nodes: nodes.listed().into_iter().map(node_report).collect(),
        placement,
    })
}

pub fn is_dragging(venue: &dyn Venue) -> bool {
    placement(venue).is_some() || venue.dragger().is_some_and(dragger_fyrox::Dragger::is_dragging)
}

pub fn readout(venue: &dyn Venue) -> Option<String> {
    hud(venue)?.readout
}

pub fn hud(venue: &dyn Venue) -> Option<HudState> {
    let dragger = || Some(venue.dragger()?.hud(venue.nodes().ok()?.graph, &venue.view()?, &venue.preferences().keys));
    build_mode(venue).map(BuildMode::hud).or_else(dragger)
}

pub fn build_mode(venue: &dyn Venue) -> Option<&BuildMode> {
    venue.extras()?.build.as_ref()
}

fn in_hand(venue: &dyn Venue) -> Option<&Placement<Handle<Node>>> {
    build_mode(venue).map_or_else(|| venue.dragger()?.placement(), BuildMode::placement)
}

/// The name of the prop in hand.
pub fn held(venue: &dyn Venue) -> Option<String> {
    let (root, nodes) = (in_hand(venue)?.poses.first()?.id, venue.nodes().ok()?);
    Some(if nodes.graph.is_valid_handle(root) { nodes.name(root) } else { "a new prop" }.to_owned())
}

pub fn placement(venue: &dyn Venue) -> Option<PlacementReport> {
    let (placement, nodes) = (in_hand(venue)?, venue.nodes().ok()?);
    let triple = |vector: DVec3| (vector.as_vec3() + 0.0).to_array();
    Some(PlacementReport {
        target: placement.contact.map(|contact| {
            if let Target::Prop(node) = contact.target { nodes.name(node) } else { "ground" }.to_owned()
        }),
        point: placement.contact.map(|contact| triple(contact.point)),
        normal: placement.contact.map(|contact| triple(contact.normal)),
        snap: placement.snap.to_string(),
        stands: placement.stands,
        blocked_by: placement
            .blocked
            .map(|blocked| if let Blocked::By(node) = blocked { nodes.name(node) } else { "slope" }.to_owned()),
    })
}
