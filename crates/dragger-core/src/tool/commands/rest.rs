//! The commands about what props rest on.

use super::{Effect, Key};
use crate::geometry::tolerance::CONTACT;
use crate::level::{Level, Plan};
use crate::ops;
use crate::support::{MOST_CARRIED, Supports};
use crate::tool::Frame;
use crate::tool::settle_stroke::SettleStroke;

pub fn drop<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    ops::drop_all(level, frame.selection, frame.settings)
}

pub fn settle<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    let fall = SettleStroke::of(level, frame.selection, frame.settings);
    Effect::Stroke { roots: fall.roots(), stroke: Box::new(fall) }
}

pub fn fix_all<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Plan<Id> {
    ops::fix(level, None, CONTACT, frame.settings)
}

pub fn select_carried<Id: Key>(frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
    match Supports::new(level, frame.settings).carried(frame.selection) {
        Some(load) if !load.is_empty() => Effect::Select(load),
        Some(_) => Effect::Declined("Nothing is on it".into()),
        None => Effect::Declined(format!("It holds more than {MOST_CARRIED} props")),
    }
}
