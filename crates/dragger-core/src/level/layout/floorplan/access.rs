//! Which rooms can be walked into, and the space that is kept clear for that.

use super::{Floorplan, GridCell, GridEdge, Part, Way};
use crate::geometry::Bounds;
use crate::level::Key;
use glam::DVec3;
use rustc_hash::FxHashSet;

type Place = (usize, GridCell);

/// The space that an opening needs. It is in storeys, and takes this share of its wall's length.
struct Passage {
    bottom: f64,
    top: f64,
    /// On each side of the grid line.
    depth: f64,
}

const PASSAGE_WIDTH: f64 = 0.6;
const DOORWAY: Passage = Passage { bottom: 0.12, top: 0.65, depth: 0.4 };
const OUTLOOK: Passage = Passage { bottom: 0.45, top: 0.7, depth: 0.2 };

impl Floorplan {
    /// The first cell of each group of rooms that no door and no stairs join to the outside.
    /// A piece of wall that is among the `missing` is a way through. `has_ground` is asked about points outside such ways.
    pub(crate) fn shut_rooms(&self, missing: &FxHashSet<Key>, has_ground: impl Fn(DVec3) -> bool) -> Vec<Place> {
        let (mut seen, mut shut): (FxHashSet<Place>, Vec<Place>) = Default::default();
        for first in
            self.storeys.iter().enumerate().flat_map(|(storey, own)| own.cells.keys().map(move |&cell| (storey, cell)))
        {
            let (mut open, mut has_a_way_in) = (vec![first], seen.contains(&first));
            while let Some((storey, cell)) = open.pop() {
                if !seen.insert((storey, cell)) {
                    continue;
                }
                for way in Way::ALL.into_iter().filter(|&way| self.can_pass(storey, cell.side(way), missing)) {
                    if self.storeys[storey].has(cell.next(way)) {
                        open.push((storey, cell.next(way)));
                    } else {
                        has_a_way_in |= has_ground(self.in_world(cell.middle() + 0.8 * way.vector(), storey as i32));
                    }
                }
                open.extend(self.by_stairs(storey, cell));
            }
            shut.extend((!has_a_way_in).then_some(first));
        }
        shut
    }

    /// The boxes that are kept clear for the doors, windows and stairs whose numbers `admits`, in cells and storeys.
    pub(crate) fn passages(&self, admits: impl Fn(u32) -> bool) -> Vec<Bounds> {
        let across = |edge: GridEdge, storey: usize, Passage { bottom, top, depth }: Passage| {
            let depth = depth * self.module.storey / self.module.cell;
            let half = edge.along().vector() * 0.5 * PASSAGE_WIDTH + edge.across().vector() * depth;
            let (low, high) = (edge.middle() - half, edge.middle() + half);
            Bounds::of([low.with_y(bottom), high.with_y(top)]).moved(DVec3::Y * storey as f64)
        };
        let mut passages = Vec::new();
        for (storey, own) in self.storeys.iter().enumerate() {
            for (&edge, opening) in own.openings.iter().filter(|(_, opening)| admits(opening.number)) {
                passages.push(across(edge, storey, if opening.is_a_door { DOORWAY } else { OUTLOOK }));
            }
            for flight in own.stairs.iter().filter(|flight| admits(flight.number)) {
                let foot = across(flight.bottom().side(flight.way.opposite()), storey, DOORWAY);
                let head = across(flight.top.side(flight.way), storey + 1, DOORWAY);
                passages.extend([foot, head.union(&foot.moved(DVec3::Y))]);
            }
        }
        passages
    }

    fn can_pass(&self, storey: usize, edge: GridEdge, missing: &FxHashSet<Key>) -> bool {
        let own = &self.storeys[storey];
        let is_broken = missing.contains(&Part::Wall { storey: storey as i32, edge }.key());
        let is_open = own.openings.get(&edge).map_or(is_broken, |opening| opening.is_a_door);
        !own.is_a_wall(edge) || is_open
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
