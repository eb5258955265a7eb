//! Buildings. A [`Floorplan`] says where the rooms are, a `kit` is measured to fill them, and an `assembly`
//! collects the pieces. A `remodel` changes the floorplan, takes the building's `contents` along,
//! and has a `clearing` made where it needs room.

mod assembly;
mod clearing;
pub mod contents;
pub mod fittings;
mod foundation;
mod kit;
mod piece;
pub mod remodel;
mod roof;
pub mod rooms;
mod sockets;
mod styles;
mod walls;

pub(super) use clearing::Clearing;
pub use kit::Kit;
pub use sockets::Joinery;

use super::item::Wanted;
use super::placer::Placer;
use crate::level::{Floorplan, Key, Layout, Refusal, Scene, Shape, World};
use assembly::Assembly;
use foundation::Ground;
use rustc_hash::FxHashSet;

/// Sets a building on the ground, and forgets the doors, windows and stairs that have been deleted by hand.
pub(super) fn settle<S: Scene>(layout: &mut Layout, placer: &Placer<S::Id>, world: &World<S>) {
    if let Shape::Building(plan) = &mut layout.shape {
        let deleted: FxHashSet<Key> = layout.deleted.iter().copied().collect();
        plan.remove_fittings(|key| deleted.contains(&key));
        plan.origin.y = Ground { surface: &placer.surface, world }.highest_under(plan).unwrap_or(plan.origin.y);
    }
}

pub(super) fn items<S: Scene>(
    layout: &Layout,
    plan: &Floorplan,
    placer: &Placer<S::Id>,
    world: &World<S>,
    taken: &FxHashSet<Key>,
) -> Result<Wanted<S::Id>, Refusal<S::Id>> {
    let kit = Kit::of_layout(layout, &placer.models, plan.module);
    let mut assembly = Assembly::new(plan, &kit).map_err(Refusal::Rule)?;
    assembly.add_foundation(&Ground { surface: &placer.surface, world }, taken);
    for (place, storey) in plan.storeys.iter().enumerate() {
        assembly.add_floors(place);
        let walls = storey.walls().map(|edge| (edge, assembly.wall(storey, edge))).collect();
        assembly.add_walls(place as i32, &walls, taken);
        storey.stairs.iter().for_each(|&flight| assembly.add_flight(place, flight));
        if plan.is_roofed {
            assembly.add_roof(place);
        }
    }
    let is_in_range = assembly.items.len() <= Floorplan::MOST_PIECES;
    is_in_range.then(|| Wanted::new(assembly.items, None)).ok_or_else(|| Refusal::Rule(Floorplan::too_large()))
}
