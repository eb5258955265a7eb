//! A building's rooms, for those who speak of rooms and walls and not of cells.

use crate::geometry::Bounds;
use crate::level::layout::floorplan::{GridCell, Part, Rectangle, rows};
use crate::level::{Floorplan, Identity, Level, Role, Way};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// The cells of one storey that no wall parts. Points are in the world, at the foot of its walls.
#[derive(Clone, Debug)]
pub struct BuildingRoom<Id> {
    /// Counted from 0.
    pub storey: usize,
    /// A piece of its floor, which stands for the room in a selection.
    pub floor: Id,
    /// The middle of each cell.
    pub cells: Vec<DVec3>,
    /// Opposite corners of rectangles that together are the room.
    pub rectangles: Vec<[DVec3; 2]>,
    /// The box round it, to the top of its walls.
    pub bounds: Bounds,
    /// Each is a cell long.
    pub walls: Vec<RoomWall>,
    /// Whether stairs go up from it.
    pub has_stairs: bool,
}

/// One wall of a [`BuildingRoom`].
#[derive(Clone, Copy, Debug)]
pub struct RoomWall {
    /// The middle of its foot.
    pub middle: DVec3,
    /// The way out of the room.
    pub outward: DVec3,
    /// `Wall`, `Door` or `Window`.
    pub role: Role,
    /// The place in the list of the room behind it, if it is no outer wall.
    pub behind: Option<usize>,
}

/// The rooms of a building, in the order that their floors were laid. There are none if it is any other node.
pub fn rooms<Id: Identity>(level: &dyn Level<Id = Id>, building: Id) -> Vec<BuildingRoom<Id>> {
    let Some(layout) = level.layout(building).map(|laid| laid.layout()) else { return Vec::new() };
    let Some(plan) = layout.floorplan() else { return Vec::new() };
    let (mut found, mut places) = (Vec::new(), FxHashMap::default());
    for member in level.layout_members(building) {
        let Part::Floor { storey, cell, .. } = Part::of(member.mark.key) else { continue };
        let Ok(storey) = usize::try_from(storey) else { continue };
        if let Some(own) = plan.storeys.get(storey).filter(|own| own.has(cell) && !places.contains_key(&(storey, cell)))
        {
            let cells: Vec<GridCell> = own.room(cell).into_iter().collect();
            places.extend(cells.iter().map(|&cell| ((storey, cell), found.len())));
            found.push((storey, member.id, cells));
        }
    }
    let describe = |(storey, floor, cells): (usize, Id, Vec<GridCell>)| {
        let in_world = |on_grid: DVec3| plan.in_world(on_grid, storey as i32);
        let wall = |cell: GridCell, way: Way| {
            let behind = places.get(&(storey, cell.next(way))).copied();
            wall_of(plan, storey, cell, way).map(|wall| RoomWall { behind, ..wall })
        };
        let corners = cells.iter().flat_map(|cell| [cell.vertex(), cell.vertex() + DVec3::ONE]);
        let styles = cells.iter().map(|cell| (*cell, plan.storeys[storey].cells[cell])).collect();
        let ends = |Rectangle { low, high }: Rectangle| [in_world(low.vertex()), in_world(high.vertex())];
        BuildingRoom {
            storey,
            floor,
            rectangles: rows(&styles).into_iter().map(|row| ends(row.rectangle())).collect(),
            cells: cells.iter().map(|cell| in_world(cell.middle())).collect(),
            bounds: Bounds::of(Bounds::of(corners).corners().map(in_world)),
            walls: cells.iter().flat_map(|&cell| Way::ALL.map(|way| wall(cell, way))).flatten().collect(),
            has_stairs: plan.storeys[storey].stairs.iter().any(|flight| cells.contains(&flight.top)),
        }
    };
    found.into_iter().map(describe).collect()
}

fn wall_of(plan: &Floorplan, storey: usize, cell: GridCell, way: Way) -> Option<RoomWall> {
    let (own, edge) = (&plan.storeys[storey], cell.side(way));
    let role = match own.openings.get(&edge) {
        Some(opening) if opening.is_a_door => Role::Door,
        Some(_) => Role::Window,
        None => Role::Wall,
    };
    let (middle, outward) = (plan.in_world(edge.middle(), storey as i32), plan.rotation() * way.vector());
    own.is_a_wall(edge).then_some(RoomWall { middle, outward, role, behind: None })
}
