//! A forest is audited a part at a time, so that the memory for that does not grow with it.

use super::snapshot::Snapshot;
use crate::geometry::Bounds;
use crate::level::packed::{Packed, PlacedCell};
use crate::level::{Identity, Prop};
use crate::support::ground::is_as_large_as_land;
use crate::support::judge::GIVE;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A part has about this many packed members, and then takes about 120 MB.
const MEMBERS_IN_A_PART: usize = 20_000;

/// The props that one part checks, followed by those that are only round them.
pub struct Part<Id> {
    pub level: Snapshot,
    pub ids: Vec<Id>,
}

/// The packed members of a level.
pub struct Forest<Id>(pub Vec<Arc<PlacedCell<Id>>>);

/// Something that is never listed, and needs no holding.
fn fixed<Id>(mut prop: Prop<Id>) -> Prop<Id> {
    prop.profile.audit = Some(false);
    prop
}

impl<Id: Identity> Part<Id> {
    fn add(&mut self, prop: Prop<Id>) {
        self.ids.push(prop.id());
        self.level.add(prop);
    }
}

impl<Id: Identity> Forest<Id> {
    pub fn size(&self) -> usize {
        self.0.iter().map(|placed| placed.cell.instances.len()).sum()
    }

    /// Adds the members that are near the props of a level's nodes to those.
    pub fn surround(&self, nodes: &mut Part<Id>) {
        let boxes = (0..nodes.ids.len()).filter(|_| !self.0.is_empty()).map(|prop| nodes.level.bounds_of(prop));
        let (boxes, mut seen): (Vec<Bounds>, FxHashSet<Id>) =
            (boxes.filter(|own| !is_as_large_as_land(own)).collect(), FxHashSet::default());
        for region in boxes.into_iter().map(|own| own.grown(GIVE)) {
            let near = self
                .0
                .iter()
                .filter(|cell| cell.bounds().intersects(&region))
                .flat_map(|cell| cell.members_in(&region));
            near.filter(|member| seen.insert(member.id))
                .filter_map(|member| member.prop())
                .for_each(|prop| nodes.add(fixed(prop)));
        }
    }

    /// Runs of cells, each of which is one part.
    pub fn divide(&self) -> impl Iterator<Item = &[Arc<PlacedCell<Id>>]> {
        let mut count = 0;
        self.0.split_inclusive(move |placed| {
            count = count % MEMBERS_IN_A_PART + placed.cell.instances.len();
            count >= MEMBERS_IN_A_PART
        })
    }

    /// The part of some cells. The first `count` of the `nodes` are those that are not packed.
    pub fn part(&self, own: &[Arc<PlacedCell<Id>>], nodes: &Snapshot, ids: &[Id], count: usize) -> Part<Id> {
        let mut part = Part { level: Snapshot::default(), ids: Vec::new() };
        own.iter().flat_map(|cell| cell.members()).filter_map(|member| member.prop()).for_each(|prop| part.add(prop));
        part.level.scattered.extend(0..part.ids.len() as u32);
        let is_near = |bounds: &Bounds| own.iter().any(|cell| cell.bounds().grown(GIVE).intersects(bounds));
        let others =
            self.0.iter().filter(|cell| own.iter().all(|one| one.number != cell.number) && is_near(&cell.bounds()));
        let near = others.flat_map(|cell| cell.members()).filter(|member: &Packed<Id>| is_near(&member.bounds()));
        near.filter_map(|member| member.prop()).for_each(|prop| part.add(fixed(prop)));
        // What floats is measured to the ground, however far down that is.
        let column = |own: Bounds| Bounds { min: own.min, max: own.max.with_y(f64::MAX) };
        for prop in (0..count).filter(|&prop| is_near(&column(nodes.bounds_of(prop)))) {
            part.ids.push(ids[prop]);
            part.level.add_fixed(nodes, prop);
        }
        part
    }
}
