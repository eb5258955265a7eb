//! The difference between the sprouts that are to be packed and the cells that a layout has.

use super::grower::Grower;
use super::plot::Sprout;
use crate::geometry::Bounds;
use crate::layout::item::Repacking;
use crate::layout::riders::may_have_riders;
use crate::level::packed::{Cell, CellChange, CellModel, Instance, PlacedCell};
use crate::level::{Identity, Key, Level};
use glam::DAffine3;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// With no draw distance of its own, a model is drawn up to this many times its size away. It is then about five pixels.
const SIZES_IN_SIGHT: f64 = 200.0;

/// `old` has the cells that may change, whose members go unless there are `considered` keys and theirs is not one.
pub fn repack<'a, Id: Identity>(
    level: &dyn Level<Id = Id>,
    grower: &Grower,
    sprouts: impl Iterator<Item = &'a Sprout>,
    old: &[&PlacedCell<Id>],
    considered: Option<&FxHashSet<Key>>,
) -> Repacking<Id> {
    let models: Vec<[CellModel; 2]> =
        (0..grower.models.len()).map(|entry| [false, true].map(|is_bedded| model(grower, entry, is_bedded))).collect();
    let mut wanted: BTreeMap<[i64; 2], Vec<(&CellModel, Instance)>> = BTreeMap::new();
    for Sprout { key, entry, cell, rested } in sprouts {
        let model = &models[*entry][usize::from(rested.is_bedded)];
        wanted.entry(*cell).or_default().push((model, Instance::new(*key, 0, &rested.pose)));
    }
    let mut had: BTreeMap<[i64; 2], &PlacedCell<Id>> = BTreeMap::new();
    for &placed in old {
        let is_kept =
            |(_, instance): &(&CellModel, Instance)| considered.is_some_and(|keys| !keys.contains(&instance.key));
        wanted.entry(placed.cell.place).or_default().extend(placed.cell.members().filter(is_kept));
        had.insert(placed.cell.place, placed);
    }

    let reach = grower
        .species
        .iter()
        .map(|species| 2.0 * species.bounds.min.abs().max(species.bounds.max.abs()).length())
        .fold(0.0, f64::max);
    let mut repacking = Repacking::default();
    for (place, members) in wanted {
        let (new, old) = (Cell::new(place, members), had.get(&place));
        let unmoved = old.filter(|old| old.shift == DAffine3::IDENTITY).map(|old| &*old.cell);
        if unmoved == Some(&new) {
            continue;
        }
        let changed = match (unmoved, old) {
            (Some(old), _) => Bounds::of(missing(&new, old).chain(missing(old, &new)).map(|own| own.pose(()).position)),
            (None, old) => Bounds::of(new.instances.iter().map(|own| own.pose(()).position))
                .union(&old.map_or(Bounds::EMPTY, |old| old.bounds())),
        };
        repacking.changes.push(changed.grown(reach));
        if let Some(old) = old.filter(|old| may_have_riders(level, old)) {
            let leaving: FxHashSet<Key> = missing(&old.cell, &new).map(|instance| instance.key).collect();
            let holders = old.members().filter(|member| unmoved.is_none() || leaving.contains(&member.instance().key));
            repacking.holders.extend(holders.map(|member| member.id));
        }
        repacking.cells.push(CellChange { place, cell: (!new.instances.is_empty()).then(|| new.into()) });
    }
    repacking
}

/// The instances of one cell that another does not have just so.
fn missing<'a>(one: &'a Cell, other: &'a Cell) -> impl Iterator<Item = Instance> + 'a {
    let is_there = |model: &CellModel, own: Instance| {
        other
            .member(own.key)
            .is_some_and(|(theirs, found)| found.pose(()) == own.pose(()) && theirs.source == model.source)
    };
    one.members().filter(move |(model, own)| !is_there(model, *own)).map(|(_, own)| own)
}

fn model(grower: &Grower, entry: usize, is_bedded: bool) -> CellModel {
    let (pick, size) = (&grower.layout.entries[entry].pick, grower.species[entry].bounds.size().max_element());
    CellModel {
        name: pick.prefab.clone(),
        source: pick.source.as_ref().unwrap_or(&pick.prefab).clone(),
        is_bedded,
        draw_distance: pick
            .variation
            .draw_distance
            .filter(|metres| *metres > 0.0)
            .unwrap_or((SIZES_IN_SIGHT * size).max(1.0).ceil()),
    }
}
