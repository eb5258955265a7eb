//! A building as data: cells on each storey, and the walls between them. `layout::building` gives it pieces.

mod access;
mod drawing;
mod grid;
mod part;
mod sides;
mod storey;

pub use grid::{GridCell, GridEdge, Rectangle, Way};
pub use part::Part;
pub use sides::RoomSide;
pub use storey::{Flight, Opening, Storey, Style, rows};

use super::Key;
use crate::geometry::Bounds;
use crate::level::{Identity, Level};
use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// The rooms of a building, on a grid of its own. [`ops::alter`](crate::ops::alter) changes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Floorplan {
    /// A vertex of the grid, at the foot of the lowest storey's walls.
    pub(crate) origin: DVec3,
    /// How far the grid is turned about Y, in radians.
    pub(crate) heading: f64,
    pub(crate) module: Module,
    /// Each cell has a cell beneath it, down to the first.
    pub(crate) storeys: Vec<Storey>,
    pub(crate) is_roofed: bool,
    /// The next door, window or flight has this number.
    pub(crate) next_number: u32,
}

/// The size of a kit's grid, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Module {
    /// The side of a cell.
    pub cell: f64,
    /// From one floor to the next.
    pub storey: f64,
}

impl Module {
    pub(crate) fn is_like(self, other: Self) -> bool {
        (self.cell - other.cell).abs().max((self.storey - other.storey).abs()) < 1e-4
    }
}

/// The level's buildings that can be changed.
pub fn buildings<Id: Identity>(level: &dyn Level<Id = Id>) -> impl Iterator<Item = (Id, Floorplan)> {
    let plan =
        |id: Id| level.layout(id).filter(|laid| laid.stored().floorplan().is_some())?.layout().floorplan().cloned();
    level.layouts().into_iter().filter_map(move |id| Some((id, plan(id)?)))
}

impl Floorplan {
    /// The most cells, on all of its storeys together.
    pub const MOST_CELLS: usize = 20_000;
    /// The most storeys.
    pub const MOST_STOREYS: usize = 100;
    /// The most pieces.
    pub const MOST_PIECES: usize = 60_000;

    pub(crate) fn new(origin: DVec3, heading: f64, module: Module) -> Self {
        Self { origin, heading, module, storeys: Vec::new(), is_roofed: false, next_number: 0 }
    }

    /// The size of its cells and storeys.
    pub fn module(&self) -> Module {
        self.module
    }

    /// How many storeys it has.
    pub fn storey_count(&self) -> usize {
        self.storeys.len()
    }

    /// Whether it has a roof.
    pub fn is_roofed(&self) -> bool {
        self.is_roofed
    }

    /// How many cells it has, on all of them.
    pub fn cell_count(&self) -> usize {
        self.storeys.iter().map(|storey| storey.cells.len()).sum()
    }

    pub(crate) fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.heading)
    }

    /// From cells and storeys to the world.
    pub(crate) fn grid(&self) -> DAffine3 {
        let Module { cell, storey } = self.module;
        DAffine3::from_scale_rotation_translation(DVec3::new(cell, storey, cell), self.rotation(), self.origin)
    }

    pub(crate) fn in_world(&self, on_grid: DVec3, storey: i32) -> DVec3 {
        self.grid().transform_point3(on_grid + DVec3::Y * f64::from(storey))
    }

    pub(crate) fn on_grid(&self, point: DVec3) -> DVec3 {
        self.grid().inverse().transform_point3(point)
    }

    /// The storey that a point of the world is in, or is nearest to.
    pub(crate) fn storey_at(&self, point: DVec3) -> usize {
        // A point of a floor may be a little beneath the foot of the walls.
        ((self.on_grid(point).y + 0.05) as usize).min(self.storeys.len().saturating_sub(1))
    }

    /// The rectangle between two points of the world. With `has_cells` it is at least one cell each way.
    pub(crate) fn rectangle(&self, corners: [DVec3; 2], has_cells: bool) -> Rectangle {
        let [from, to] = corners.map(|corner| self.on_grid(corner));
        let first = GridCell::nearest_vertex(from);
        let (way, least) = (to - first.vertex(), DVec3::splat(f64::from(has_cells)));
        Rectangle::between(first, GridCell::nearest_vertex(first.vertex() + way.abs().max(least).copysign(way)))
    }

    pub(crate) fn ground_cells(&self) -> impl Iterator<Item = GridCell> {
        self.storeys.iter().take(1).flat_map(|ground| ground.cells.keys().copied())
    }

    pub(crate) fn top_storey(&self, cell: GridCell) -> Option<usize> {
        self.storeys.iter().take_while(|storey| storey.has(cell)).count().checked_sub(1)
    }

    /// Whether another building has a room this many cells from the middle of one of its ground floor's, any way.
    pub(crate) fn reaches_into(&self, other: &Self, cell: GridCell, reach: f64) -> bool {
        Way::ALL.into_iter().map(|way| other.on_grid(self.in_world(cell.middle() + reach * way.vector(), 0))).any(
            |point| {
                let is_beneath = point.y + self.storeys.len() as f64 * self.module.storey / other.module.storey < 0.1;
                !is_beneath && other.top_storey(GridCell::at(point)).is_some_and(|top| point.y < top as f64 + 0.9)
            },
        )
    }

    /// A cell of its ground floor that is in another building. Two may stand wall to wall.
    pub(crate) fn cell_inside(&self, other: &Self) -> Option<GridCell> {
        let [own, theirs] = [self, other].map(|plan| plan.extent().transformed(&plan.grid()));
        own.intersects(&theirs).then(|| self.ground_cells().find(|&cell| self.reaches_into(other, cell, 0.35)))?
    }

    /// The storey that a piece is on, and the cells that it is in or between.
    pub(crate) fn cells_at(&self, part: Part) -> Option<(i32, Vec<GridCell>)> {
        match part {
            Part::Floor { storey, cell, .. } => Some((storey, vec![cell])),
            Part::Wall { storey, edge } => Some((storey, edge.cells().into())),
            Part::Joint { storey, vertex } => Some((storey, Way::ALL.map(|way| vertex.arm(way).cells()).concat())),
            Part::Roof { cell, .. } => Some((self.top_storey(cell)? as i32, vec![cell])),
            Part::Fitting { number } => self.storeys.iter().zip(0..).find_map(|(own, storey)| {
                let opening = own
                    .openings
                    .iter()
                    .find(|(_, opening)| opening.number == number)
                    .map(|(edge, _)| edge.cells().into());
                let flight =
                    own.stairs.iter().find(|flight| flight.number == number).map(|flight| flight.cells().collect());
                Some((storey, opening.or(flight)?))
            }),
        }
    }

    /// The storey that a piece belongs to, and a cell of that which it is in or beside.
    pub(crate) fn place_of(&self, part: Part) -> Option<(usize, GridCell)> {
        let (storey, cells) = self.cells_at(part)?;
        let place = storey.max(0) as usize;
        let own = self.storeys.get(place)?;
        Some((place, cells.into_iter().find(|&cell| own.has(cell))?))
    }

    /// Takes out the doors, windows and stairs whose keys `is_gone` admits.
    pub(crate) fn remove_fittings(&mut self, is_gone: impl Fn(Key) -> bool) {
        let stays = |number: u32| !is_gone(Part::Fitting { number }.key());
        for storey in &mut self.storeys {
            storey.openings.retain(|_, opening| stays(opening.number));
            storey.stairs.retain(|flight| stays(flight.number));
        }
    }

    /// The box round its rooms, in cells and storeys.
    pub(crate) fn extent(&self) -> Bounds {
        let Bounds { min, max } = Bounds::of(self.ground_cells().map(GridCell::vertex));
        Bounds { min, max: max + DVec3::new(1.0, self.storeys.len() as f64, 1.0) }
    }

    /// Some points of its ground floor, which have the same middle as it has.
    pub(super) fn points(&self) -> Vec<DVec3> {
        let (Some(ground), Bounds { min, max }) = (self.storeys.first(), self.extent()) else {
            return vec![self.origin];
        };
        let some = ground.cells.keys().step_by(ground.cells.len().div_ceil(16).max(1)).map(|cell| cell.middle());
        let corners = [min, min.with_x(max.x), min.with_z(max.z), max.with_y(0.0)];
        some.chain(corners).map(|point| self.in_world(point, 0)).collect()
    }

    pub(crate) fn shift(&mut self, shift: &DAffine3) {
        let across = shift.transform_vector3(self.rotation() * DVec3::X);
        self.origin = shift.transform_point3(self.origin);
        self.heading = (-across.z).atan2(across.x);
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.cell_count() > Self::MOST_CELLS || self.storeys.len() > Self::MOST_STOREYS {
            return Err(Self::too_large());
        }
        let is_in_range = |storey: &Storey| {
            let edges = storey.partitions.iter().chain(storey.openings.keys()).map(|edge| edge.start);
            let mut cells =
                storey.cells.keys().copied().chain(edges).chain(storey.stairs.iter().map(|flight| flight.top));
            !storey.cells.is_empty() && cells.all(GridCell::is_in_range)
        };
        let is_sound = [self.module.cell, self.module.storey].iter().all(|metres| (1e-3..=1e4).contains(metres))
            && self.heading.is_finite()
            && self.storeys.iter().all(is_in_range);
        is_sound.then_some(()).ok_or_else(|| "One of the building's numbers is out of range".to_owned())
    }

    pub(crate) fn too_large() -> String {
        format!(
            "A building has at most {} cells, {} storeys and {} pieces. Divide it into several",
            Self::MOST_CELLS,
            Self::MOST_STOREYS,
            Self::MOST_PIECES
        )
    }
}
