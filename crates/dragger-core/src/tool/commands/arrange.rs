//! The commands that slide props along their surfaces.

use super::{Command, Key};
use crate::edit::revise::{Axis, Edge};
use crate::geometry::rotation::basis;
use crate::level::{Level, Plan};
use crate::ops;
use crate::tool::Frame;
use crate::tool::drag::way_on_screen;
use glam::{DVec2, DVec3};

const AXES: [Axis; 3] = [Axis::X, Axis::Z, Axis::Y];

pub fn alignments() -> Vec<Command> {
    AXES.into_iter()
        .flat_map(|axis| [Edge::Min, Edge::Centre, Edge::Max].map(|edge| Command::Align(axis, edge)))
        .collect()
}

pub fn distributions() -> Vec<Command> {
    AXES.map(Command::Distribute).into()
}

pub fn align<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, axis: &Axis, edge: &Edge) -> Plan<Id> {
    ops::align(level, frame.selection, *axis, *edge, frame.settings)
}

pub fn distribute<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, axis: &Axis) -> Plan<Id> {
    ops::distribute(level, frame.selection, *axis, frame.settings)
}

pub fn nudge_left<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    nudge(frame, level, DVec2::NEG_X)
}

pub fn nudge_right<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    nudge(frame, level, DVec2::X)
}

pub fn nudge_up<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    nudge(frame, level, DVec2::NEG_Y)
}

pub fn nudge_down<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    nudge(frame, level, DVec2::Y)
}

fn nudge<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, on_screen: DVec2) -> Plan<Id> {
    let way = way_on_screen(on_screen, &frame.input.view);
    let along = |up: DVec3| {
        let axes = basis(up, DVec3::X);
        way([axes.x_axis, axes.y_axis], up)
    };
    super::layouts::nudged(frame, level, along)
        .unwrap_or_else(|| crate::edit::nudge::nudge(level, frame.selection, &way, frame.settings))
}
