//! Adding cells and walls to a floorplan, and taking them away.

use super::{Flight, Floorplan, GridCell, GridEdge, Opening, Rectangle, Storey, Style, Way};
use glam::DAffine3;

impl Floorplan {
    /// Adds the cells of a rectangle, with any that they need beneath them, and clears it of walls.
    /// It is open to the rooms that it meets, unless it `is_separate`.
    pub(crate) fn add_room(&mut self, storey: usize, rectangle: Rectangle, style: Style, is_separate: bool) {
        self.storeys.resize_with(self.storeys.len().max(storey + 1), Storey::default);
        for own in &mut self.storeys[..=storey] {
            rectangle.cells().for_each(|cell| _ = own.cells.entry(cell).or_insert(style));
        }
        let own = &mut self.storeys[storey];
        own.partitions.retain(|edge| !edge.cells().into_iter().all(|cell| rectangle.contains(cell)));
        own.partitions.extend(rectangle.rim().filter(|_| is_separate));
        self.tidy();
    }

    /// Takes away the cells of a rectangle, and those that are over them.
    pub(crate) fn cut(&mut self, storey: usize, rectangle: Rectangle) {
        if let Some(own) = self.storeys.get_mut(storey) {
            own.cells.retain(|&cell, _| !rectangle.contains(cell));
        }
        self.tidy();
    }

    /// Puts a wall along a line, or takes it away, wherever that has a cell on both sides.
    pub(crate) fn set_wall(&mut self, storey: usize, line: Rectangle, is_a_wall: bool) {
        if let Some(own) = self.storeys.get_mut(storey) {
            line.rim().for_each(|edge| own.set_partition(edge, is_a_wall));
        }
        self.tidy();
    }

    /// The new one has the outline of the highest, and is one room.
    pub(crate) fn add_storey(&mut self) {
        let cells = self.storeys.last().map(|top| top.cells.clone());
        self.storeys.extend(cells.map(|cells| Storey { cells, ..Storey::default() }));
    }

    /// The cell that is nearest to a rectangle, and its steps from that. One at a corner is two steps away.
    pub(crate) fn nearest_cell(&self, storey: usize, rectangle: Rectangle) -> Option<(i32, GridCell)> {
        self.storeys.get(storey)?.cells.keys().map(|&cell| (rectangle.steps_to(cell), cell)).min()
    }

    /// Where another's grid is on this one, if the two are one grid.
    pub(crate) fn shared_grid(&self, other: &Self) -> Option<impl Fn(GridCell) -> GridCell + use<>> {
        let onto = self.grid().inverse() * other.grid();
        let onto = DAffine3 { translation: onto.translation.with_y(0.0), ..onto };
        let rounded = DAffine3::from_cols_array(&onto.to_cols_array().map(f64::round));
        let is_one = self.module.is_like(other.module) && onto.abs_diff_eq(rounded, 1e-3);
        is_one.then_some(move |cell: GridCell| GridCell::at(rounded.transform_point3(cell.middle())))
    }

    /// Takes in another that is on the same grid. `place` gives its cells on this one, and `salt` its entries.
    pub(crate) fn absorb(&mut self, other: &Self, place: impl Fn(GridCell) -> GridCell, salt: impl Fn(u64) -> u64) {
        let way = |way: Way| {
            let first = GridCell { x: 0, z: 0 };
            Way::nearest(place(first.next(way)).vertex() - place(first).vertex())
        };
        let edge = |edge: GridEdge| place(edge.cells()[0]).side(way(edge.across()));
        self.storeys.resize_with(self.storeys.len().max(other.storeys.len()), Storey::default);
        for (own, theirs) in self.storeys.iter_mut().zip(&other.storeys) {
            own.partitions.extend(theirs.walls().map(edge));
            for (&cell, style) in &theirs.cells {
                own.cells.insert(place(cell), Style { floor: salt(style.floor), wall: salt(style.wall) });
            }
            for (&at, opening) in &theirs.openings {
                let number = opening.number.saturating_add(self.next_number);
                own.openings.insert(edge(at), Opening { number, entry: salt(opening.entry), ..*opening });
            }
            own.stairs.extend(theirs.stairs.iter().map(|flight| Flight {
                number: flight.number.saturating_add(self.next_number),
                entry: salt(flight.entry),
                top: place(flight.top),
                way: way(flight.way),
                length: flight.length,
            }));
        }
        self.next_number = self.next_number.saturating_add(other.next_number);
        self.is_roofed |= other.is_roofed;
        self.tidy();
    }

    /// Forgets whatever has lost its place.
    pub(super) fn tidy(&mut self) {
        for above in 1..self.storeys.len() {
            let (lower, upper) = self.storeys.split_at_mut(above);
            upper[0].cells.retain(|&cell, _| lower[above - 1].has(cell));
        }
        self.storeys.retain(|storey| !storey.cells.is_empty());
        self.storeys.iter_mut().for_each(Storey::tidy);
    }
}
