//! A building's own grid: its cells, the edges between them, and the four ways along it.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// One of the four level directions, as quarter turns from +X toward +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    PlusX,
    PlusZ,
    MinusX,
    MinusZ,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::PlusX, Self::PlusZ, Self::MinusX, Self::MinusZ];

    pub fn nearest(direction: DVec3) -> Self {
        let agreement = |way: &Self| way.vector().dot(direction);
        Self::ALL.into_iter().max_by(|a, b| agreement(a).total_cmp(&agreement(b))).unwrap_or(Self::PlusX)
    }

    pub fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z][self as usize]
    }

    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    pub fn is_along_x(self) -> bool {
        matches!(self, Self::PlusX | Self::MinusX)
    }

    /// The quarter turns that take it to another.
    pub fn quarters_to(self, other: Self) -> usize {
        (other as usize + 4 - self as usize) % 4
    }

    /// What [`turned`](Self::turned) does, as a rotation.
    pub fn rotation(quarters: usize) -> DQuat {
        DQuat::from_rotation_y(-std::f64::consts::FRAC_PI_2 * (quarters % 4) as f64)
    }
}

/// A cell. It also names the vertex at its lowest X and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GridCell {
    pub z: i32,
    pub x: i32,
}

impl GridCell {
    /// No cell is further from the first, so that a key has room for its place.
    pub const FURTHEST: i32 = 30_000;

    /// The one that has a point, which is measured in cells.
    pub fn at(point: DVec3) -> Self {
        let limit = f64::from(Self::FURTHEST + 1);
        let whole = point.floor().clamp(DVec3::splat(-limit), DVec3::splat(limit)).as_ivec3();
        Self { x: whole.x, z: whole.z }
    }

    pub fn nearest_vertex(point: DVec3) -> Self {
        Self::at(point + 0.5)
    }

    pub fn vertex(self) -> DVec3 {
        DVec3::new(self.x.into(), 0.0, self.z.into())
    }

    pub fn middle(self) -> DVec3 {
        self.vertex() + DVec3::new(0.5, 0.0, 0.5)
    }

    pub fn moved(self, way: Way, steps: i32) -> Self {
        let by = way.vector().as_ivec3() * steps;
        Self { x: self.x + by.x, z: self.z + by.z }
    }

    pub fn next(self, way: Way) -> Self {
        self.moved(way, 1)
    }

    pub fn side(self, way: Way) -> GridEdge {
        let start = if matches!(way, Way::PlusX | Way::PlusZ) { self.next(way) } else { self };
        GridEdge { start, is_along_x: !way.is_along_x() }
    }

    /// The edge that leaves its vertex.
    pub fn arm(self, way: Way) -> GridEdge {
        let start = if matches!(way, Way::PlusX | Way::PlusZ) { self } else { self.next(way) };
        GridEdge { start, is_along_x: way.is_along_x() }
    }

    pub fn is_in_range(self) -> bool {
        self.x.unsigned_abs().max(self.z.unsigned_abs()) <= Self::FURTHEST.unsigned_abs()
    }
}

/// The line between two cells, where a wall can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GridEdge {
    pub start: GridCell,
    pub is_along_x: bool,
}

impl GridEdge {
    pub fn along(self) -> Way {
        if self.is_along_x { Way::PlusX } else { Way::PlusZ }
    }

    pub fn across(self) -> Way {
        if self.is_along_x { Way::PlusZ } else { Way::PlusX }
    }

    /// The cell that a way across it leads into.
    pub fn cell_toward(self, way: Way) -> GridCell {
        if way == self.across() { self.start } else { self.start.next(way) }
    }

    pub fn cells(self) -> [GridCell; 2] {
        [self.across().opposite(), self.across()].map(|way| self.cell_toward(way))
    }

    pub fn vertices(self) -> [GridCell; 2] {
        [self.start, self.start.next(self.along())]
    }

    pub fn middle(self) -> DVec3 {
        self.start.vertex() + 0.5 * self.along().vector()
    }

    pub fn moved(self, way: Way, steps: i32) -> Self {
        Self { start: self.start.moved(way, steps), ..self }
    }

    /// From a point, in cells and as seen from above.
    pub fn distance(self, point: DVec3) -> f64 {
        let ([from, to], point) = (self.vertices().map(GridCell::vertex), point.with_y(0.0));
        point.distance(point.clamp(from, to))
    }
}

/// The cells between two vertices. It has none if those are in line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub low: GridCell,
    pub high: GridCell,
}

impl Rectangle {
    pub fn between(a: GridCell, b: GridCell) -> Self {
        Self { low: GridCell { x: a.x.min(b.x), z: a.z.min(b.z) }, high: GridCell { x: a.x.max(b.x), z: a.z.max(b.z) } }
    }

    pub fn width(self) -> usize {
        self.high.x.abs_diff(self.low.x) as usize
    }

    pub fn depth(self) -> usize {
        self.high.z.abs_diff(self.low.z) as usize
    }

    pub fn area(self) -> usize {
        self.width().saturating_mul(self.depth())
    }

    pub fn cells(self) -> impl Iterator<Item = GridCell> {
        (self.low.z..self.high.z).flat_map(move |z| (self.low.x..self.high.x).map(move |x| GridCell { x, z }))
    }

    /// How many steps along the grid a cell is from the nearest of its own.
    pub fn steps_to(self, cell: GridCell) -> i32 {
        (self.low.x - cell.x).max(cell.x + 1 - self.high.x).max(0)
            + (self.low.z - cell.z).max(cell.z + 1 - self.high.z).max(0)
    }

    pub fn contains(self, cell: GridCell) -> bool {
        self.steps_to(cell) == 0
    }

    /// The edges round it, or along it if it is a line.
    pub fn rim(self) -> impl Iterator<Item = GridEdge> {
        let Self { low, high } = self;
        let along_x = (low.x..high.x).flat_map(move |x| [low.z, high.z].map(|z| GridCell { x, z }.arm(Way::PlusX)));
        along_x.chain((low.z..high.z).flat_map(move |z| [low.x, high.x].map(|x| GridCell { x, z }.arm(Way::PlusZ))))
    }
}
