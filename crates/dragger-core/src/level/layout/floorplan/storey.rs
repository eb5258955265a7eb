//! One storey: its cells, the walls between them, and what replaces a wall.

use super::{Floorplan, GridCell, GridEdge, Rectangle, Way};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storey {
    #[serde(with = "in_rows")]
    pub cells: BTreeMap<GridCell, Style>,
    /// The walls that have a cell on both sides. An edge that has one on one side only is always a wall.
    pub partitions: BTreeSet<GridEdge>,
    pub openings: BTreeMap<GridEdge, Opening>,
    pub stairs: Vec<Flight>,
}

/// What a cell is built of. Entries are named by their salts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style {
    pub floor: u64,
    pub wall: u64,
}

/// A door or a window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub number: u32,
    pub entry: u64,
    pub is_a_door: bool,
    /// It has its inner side out.
    pub is_reversed: bool,
}

/// Stairs to the storey above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub number: u32,
    pub entry: u64,
    /// The cell of its highest step, and the way up.
    pub top: GridCell,
    pub way: Way,
    pub length: u8,
}

impl Flight {
    pub fn cells(self) -> impl Iterator<Item = GridCell> {
        (0..self.length).map(move |step| self.top.moved(self.way, -i32::from(step)))
    }

    pub fn bottom(self) -> GridCell {
        self.cells().last().unwrap_or(self.top)
    }
}

/// Cells that are side by side along X.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Row {
    first: GridCell,
    length: u16,
    style: Style,
}

impl Row {
    pub fn rectangle(self) -> Rectangle {
        Rectangle::between(self.first, self.first.moved(Way::PlusX, self.length.into()).next(Way::PlusZ))
    }
}

pub fn rows(cells: &BTreeMap<GridCell, Style>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for (&cell, &style) in cells {
        match rows.last_mut() {
            Some(row) if row.style == style && row.first.moved(Way::PlusX, row.length.into()) == cell => {
                row.length += 1
            }
            _ => rows.push(Row { first: cell, length: 1, style }),
        }
    }
    rows
}

/// Cells are stored as rows, so that a large room takes little text.
mod in_rows {
    use super::*;
    use serde::de::Error;

    pub fn serialize<S: serde::Serializer>(cells: &BTreeMap<GridCell, Style>, to: S) -> Result<S::Ok, S::Error> {
        rows(cells).serialize(to)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(from: D) -> Result<BTreeMap<GridCell, Style>, D::Error> {
        let rows = Vec::<Row>::deserialize(from)?;
        let count: usize = rows.iter().map(|row| usize::from(row.length)).sum();
        if count > Floorplan::MOST_CELLS || !rows.iter().all(|row| row.first.is_in_range()) {
            return Err(D::Error::custom("a storey is too large"));
        }
        Ok(rows.iter().flat_map(|row| row.rectangle().cells().map(|cell| (cell, row.style))).collect())
    }
}

impl Storey {
    pub fn has(&self, cell: GridCell) -> bool {
        self.cells.contains_key(&cell)
    }

    /// The way from an outer wall into the building.
    pub fn inward(&self, edge: GridEdge) -> Option<Way> {
        match edge.cells().map(|cell| self.has(cell)) {
            [false, true] => Some(edge.across()),
            [true, false] => Some(edge.across().opposite()),
            _ => None,
        }
    }

    pub fn is_a_wall(&self, edge: GridEdge) -> bool {
        self.inward(edge).is_some() || self.partitions.contains(&edge)
    }

    pub fn outer_walls(&self) -> impl Iterator<Item = GridEdge> {
        let open_sides = move |&cell: &GridCell| {
            Way::ALL.into_iter().filter(move |&way| !self.has(cell.next(way))).map(move |way| cell.side(way))
        };
        self.cells.keys().flat_map(open_sides)
    }

    pub fn walls(&self) -> impl Iterator<Item = GridEdge> {
        self.outer_walls().chain(self.partitions.iter().copied())
    }

    /// The wall that is nearest to a point, of those that are within a cell of it.
    pub fn wall_near(&self, point: glam::DVec3) -> Option<GridEdge> {
        let cell = GridCell::at(point);
        let around = Way::ALL.into_iter().flat_map(|way| Way::ALL.map(|side| cell.next(way).side(side)));
        around.filter(|&edge| self.is_a_wall(edge)).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// The cells that can be reached from one without passing a wall or a door.
    pub fn room(&self, from: GridCell) -> BTreeSet<GridCell> {
        let (mut room, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(cell) = open.pop() {
            if self.has(cell) && room.insert(cell) {
                let ways = Way::ALL.into_iter().filter(|&way| !self.partitions.contains(&cell.side(way)));
                open.extend(ways.map(|way| cell.next(way)));
            }
        }
        room
    }

    pub fn set_partition(&mut self, edge: GridEdge, is_a_wall: bool) {
        _ = if is_a_wall { self.partitions.insert(edge) } else { self.partitions.remove(&edge) };
    }

    /// Whether a flight has floor beneath all of it, and no wall across it.
    pub fn has_room_for(&self, flight: Flight) -> bool {
        flight.cells().all(|cell| self.has(cell))
            && flight.cells().skip(1).all(|cell| !self.is_a_wall(cell.side(flight.way)))
    }

    /// Forgets the partitions, openings and stairs that have lost their places.
    pub(super) fn tidy(&mut self) {
        self.partitions.retain(|edge| edge.cells().iter().all(|cell| self.cells.contains_key(cell)));
        self.openings =
            std::mem::take(&mut self.openings).into_iter().filter(|(edge, _)| self.is_a_wall(*edge)).collect();
        self.stairs =
            std::mem::take(&mut self.stairs).into_iter().filter(|flight| self.has_room_for(*flight)).collect();
    }
}
