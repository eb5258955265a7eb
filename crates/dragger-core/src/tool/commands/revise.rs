//! The commands that turn, resize or swap props where they stand.

use super::{Action, Effect, Key};
use crate::level::{Level, Pick, Plan};
use crate::ops;
use crate::tool::Frame;
use crate::tool::transform_stroke::TransformStroke;

pub fn spin<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    super::buildings::spun(frame, level).unwrap_or_else(|| turn(frame, level, &90.0))
}

pub fn turn<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, degrees: &f64) -> Plan<Id> {
    super::layouts::turned(frame, level, *degrees)
        .unwrap_or_else(|| ops::turn(level, frame.selection, *degrees, frame.settings))
}

pub fn tip<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    ops::tip(level, frame.selection, frame.settings)
}

pub fn resize<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, factor: &f64) -> Plan<Id> {
    ops::resize(level, frame.selection, *factor, frame.settings)
}

pub fn mirror<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    let across = frame.input.view.forward().cross(frame.input.view.up());
    crate::edit::revise::mirror_as_allowed(level, frame.selection, across, frame.can_scale, frame.settings)
}

pub fn replace<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, entry: &str) -> Plan<Id> {
    ops::replace(level, frame.selection, &[Pick::new(entry, 1.0)], frame.settings)
}

pub fn turn_by_pointer<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    by_pointer(frame, level, Action::Turn)
}

pub fn tilt_by_pointer<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    by_pointer(frame, level, Action::Tilt)
}

pub fn resize_by_pointer<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    by_pointer(frame, level, Action::Resize)
}

fn by_pointer<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>, action: Action) -> Effect<Id> {
    match TransformStroke::new(action, frame.selection, frame.settings, level) {
        Some(stroke) => Effect::Stroke { roots: stroke.roots(), stroke: Box::new(stroke) },
        None => Effect::Declined("It is locked".into()),
    }
}
