//! Which rooms can be walked into.

use super::{Floorplan, GridCell, GridEdge, Part, Way};
use crate::level::Key;
use rustc_hash::FxHashSet;

type Place = (usize, GridCell);

impl Floorplan {
    /// The first cell of each group of rooms that no door and no stairs join to the outside.
    /// A piece of wall that is among the `missing` is a way through.
    pub(crate) fn shut_rooms(&self, missing: &FxHashSet<Key>) -> Vec<Place> {
        let (mut seen, mut shut): (FxHashSet<Place>, Vec<Place>) = Default::default();
        for first in
            self.storeys.iter().enumerate().flat_map(|(storey, own)| own.cells.keys().map(move |&cell| (storey, cell)))
        {
            let (mut open, mut has_a_way_in) = (vec![first], seen.contains(&first));
            while let Some((storey, cell)) = open.pop() {
                if !self.storeys[storey].has(cell) {
                    has_a_way_in = true;
                } else if seen.insert((storey, cell)) {
                    let ways = Way::ALL.into_iter().filter(|&way| self.can_pass(storey, cell.side(way), missing));
                    open.extend(ways.map(|way| (storey, cell.next(way))).chain(self.by_stairs(storey, cell)));
                }
            }
            shut.extend((!has_a_way_in).then_some(first));
        }
        shut
    }

    fn can_pass(&self, storey: usize, edge: GridEdge, missing: &FxHashSet<Key>) -> bool {
        let own = &self.storeys[storey];
        let is_broken = missing.contains(&Part::Wall { storey: storey as i32, edge }.key());
        let is_open = own.openings.get(&edge).map_or(is_broken, |opening| opening.is_a_door);
        !own.is_a_wall(edge) || (is_open && (storey == 0 || own.inward(edge).is_none()))
    }

    /// The same cell on the storeys that stairs in it lead to.
    fn by_stairs(&self, storey: usize, cell: GridCell) -> impl Iterator<Item = Place> {
        let joins = move |&other: &usize| {
            let has_stairs = || self.storeys[other.min(storey)].stairs.iter().any(|flight| flight.top == cell);
            self.storeys.get(other).is_some_and(|own| own.has(cell)) && has_stairs()
        };
        storey.checked_sub(1).into_iter().chain([storey + 1]).filter(joins).map(move |other| (other, cell))
    }
}
