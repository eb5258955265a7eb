//! Moves props out of a building's way. Each keeps to its own room, or stays out of doors.

use super::assembly::Assembly;
use super::contents::{Sketch, carry, loose, props_in, with_loads};
use crate::edit::drop::drop_all;
use crate::geometry::{Bounds, Solid};
use crate::level::bonds::Tie;
use crate::level::layout::floorplan::{GridCell, Part, RoomSide};
use crate::level::{Draft, Floorplan, Identity, Level, Mark, MeasuredProp, Prop, Settings, Way, World};
use crate::support::Supports;
use crate::support::fall::Sweep;
use crate::support::ground::is_as_large_as_land;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

/// A floor lifts a prop by no more than this share of a storey.
const HIGHEST_LIFT: f64 = 0.25;
/// What is lower than this share of a storey is in nobody's way.
const RUG: f64 = 0.08;
/// The places that a prop is tried in are this share of a storey apart.
const STRIDE: f64 = 0.125;
const MOST_STRIDES: i32 = 16;

pub struct Clearing<'a> {
    pub plan: &'a Floorplan,
    pub settings: &'a Settings,
}

impl Clearing<'_> {
    /// Lifts props out of the floors among some new `pieces`, and slides them out of the other pieces and of what has been
    /// `carried`. Returns those that it has moved, of those that `may_move` admits.
    pub fn make_way<Id: Identity>(
        &self,
        draft: &mut Sketch<Id>,
        pieces: &[(Id, Mark)],
        carried: &[Id],
        may_move: impl Fn(Id) -> bool,
    ) -> Vec<Id> {
        let (mut floors, mut walls) = (FxHashSet::default(), FxHashSet::from_iter(carried.iter().copied()));
        let mut regions: Vec<Bounds> = carried.iter().map(|&id| draft.bounds(id)).collect();
        for &(id, mark) in pieces {
            match Part::of(mark.key) {
                Part::Roof { .. } => continue,
                Part::Floor { .. } => floors.insert(id),
                _ => walls.insert(id),
            };
            regions.push(draft.bounds(id));
        }
        let mut moved = Vec::new();
        for id in self.movable(&*draft, regions).into_iter().filter(|&id| may_move(id)) {
            let Some(measured) = draft.prop(id).map(MeasuredProp::standing) else { continue };
            let others = Draft::hiding(&*draft, draft.members(id));
            let world = World::by_shape(&others, self.settings, &measured.prop);
            let (sweep, most) = (Sweep::new(&measured, &world), HIGHEST_LIFT * self.plan.module.storey);
            let in_a_floor = |solid: &Solid<Id>| floors.contains(&solid.prop());
            let is_sunk = sweep.inside(DVec3::ZERO, in_a_floor).next().is_some();
            let lift = is_sunk.then(|| sweep.shortest_way_out(&[DVec3::Y], most, in_a_floor)).flatten();
            let in_a_wall = |solid: &Solid<Id>| walls.contains(&solid.prop());
            let is_walled_in =
                !carried.contains(&id) && sweep.inside(lift.unwrap_or_default(), in_a_wall).next().is_some();
            if let Some(lift) = lift {
                let props = with_loads(&*draft, vec![id], self.settings);
                carry(draft, &props, lift);
                moved.extend(props);
            }
            if is_walled_in {
                moved.extend(self.rehouse(draft, id));
            }
        }
        let supports = Supports::new(&*draft, self.settings);
        let unheld: Vec<Id> = moved.iter().chain(carried).copied().filter(|&id| !supports.stands(id)).collect();
        draft.follow(drop_all(&*draft, &unheld, self.settings));
        moved
    }

    /// Has a side that moves by some cells push what it would pass. Returns the props that are then at its face.
    pub(super) fn push<Id: Identity>(
        &self,
        draft: &mut Sketch<Id>,
        building: &Assembly,
        side: &RoomSide,
        way: Way,
        steps: i32,
        carried: &[Id],
    ) -> Vec<Id> {
        let Some((swept, &edge)) = side.swept(way, steps).zip(side.edges.first()) else { return Vec::new() };
        let space = Bounds { min: swept.low.vertex(), max: swept.high.vertex() + DVec3::Y };
        let space = space.moved(DVec3::Y * side.storey as f64);
        let (wall, cell) = (building.wall(&building.plan.storeys[side.storey], edge), self.plan.module.cell);
        let face = edge.moved(way, steps).middle().dot(way.vector()) * cell
            + wall.inset().dot(way.vector())
            + 0.5 * wall.thickness();
        let mut pushed = Vec::new();
        for id in self.movable(&*draft, [space.transformed(&self.plan.grid())]) {
            let Some(own) = draft.prop(id).map(|prop| self.on_grid(&prop)) else { continue };
            if space.distance_squared(own.centre()) == 0.0 && !carried.contains(&id) {
                let back = own.min.dot(way.vector()).min(own.max.dot(way.vector())) * cell;
                let props = with_loads(&*draft, vec![id], self.settings);
                carry(draft, &props, self.plan.rotation() * way.vector() * (face - back));
                pushed.push(id);
            }
        }
        pushed
    }

    /// Moves what is across a door, in front of a window or at an end of stairs. Returns what has moved.
    pub(super) fn open_up<Id: Identity>(&self, draft: &mut Sketch<Id>, number: u32) -> Vec<Id> {
        let passages: Vec<Bounds> = self.plan.passages(|own| own == number);
        let mut moved = Vec::new();
        for id in self.movable(&*draft, passages.iter().map(|passage| passage.transformed(&self.plan.grid()))) {
            let own = draft.prop(id).map_or(Bounds::EMPTY, |prop| self.on_grid(&prop));
            if passages.iter().any(|passage| passage.intersects(&own)) {
                moved.extend(self.rehouse(draft, id));
            }
        }
        moved
    }

    /// Takes a prop and its load to the nearest free place, and returns them. With none, they stay.
    pub(super) fn rehouse<Id: Identity>(&self, draft: &mut Sketch<Id>, id: Id) -> Vec<Id> {
        let props = with_loads(&*draft, vec![id], self.settings);
        let supports = Supports::new(&*draft, self.settings);
        let is_raised = self.plan.on_grid(draft.bounds(id).min).y.fract() > HIGHEST_LIFT;
        let is_hung = is_raised && !supports.stands_on(id, |bond| bond.tie == Tie::Beneath);
        let others = Draft::hiding(&*draft, props.iter().flat_map(|&id| draft.members(id)));
        let Some(by) = draft.prop(id).and_then(|prop| self.way_to_a_free_place(&others, prop, is_hung)) else {
            return Vec::new();
        };
        carry(draft, &props, by);
        if !is_hung {
            draft.follow(drop_all(&*draft, &props, self.settings));
        }
        props
    }

    fn way_to_a_free_place<L: Level>(&self, others: &L, prop: Prop<L::Id>, is_hung: bool) -> Option<DVec3> {
        let (plan, own) = (self.plan, self.on_grid(&prop));
        let storey = plan.storeys.get(plan.storey_at(prop.bounds().centre()))?;
        let (room, passages) = (storey.room(GridCell::at(own.centre())), plan.passages(|_| true));
        let measured = MeasuredProp::standing(prop);
        let world = World::by_shape(others, self.settings, &measured.prop);
        let sweep = Sweep::new(&measured, &world);
        let is_beside = |solid: &Solid<L::Id>| {
            let is_land = solid.is_terrain() || is_as_large_as_land(&solid.bounds());
            !is_land && solid.bounds().max.y > sweep.bounds.min.y + RUG * plan.module.storey
        };
        let is_free = |offset: &DVec3| {
            let there = own.moved(*offset / plan.module.cell);
            let cell = GridCell::at(there.centre());
            (if room.is_empty() { !storey.has(cell) } else { room.contains(&cell) })
                && !passages.iter().any(|passage| passage.intersects(&there))
                && sweep.inside(plan.rotation() * *offset, is_beside).next().is_none()
        };

        let (stride, strides) = (STRIDE * plan.module.storey, || (-MOST_STRIDES..=MOST_STRIDES).map(f64::from));
        let furthest = stride * f64::from(MOST_STRIDES) + measured.body.longest();
        let flush =
            Way::ALL.map(|way| way.vector() * sweep.way_out(plan.rotation() * way.vector(), furthest, is_beside));
        let lattice = strides().flat_map(|x| strides().map(move |z| DVec3::new(x, 0.0, z) * stride));
        let mut offsets: Vec<DVec3> = flush.into_iter().chain(lattice).collect();
        let its_wall = storey.wall_near(own.centre()).filter(|_| is_hung);
        let leaves_its_wall = |offset: &DVec3| its_wall.is_some_and(|wall| offset.dot(wall.across().vector()) != 0.0);
        offsets.sort_by(|a, b| leaves_its_wall(a).cmp(&leaves_its_wall(b)).then(a.length().total_cmp(&b.length())));
        offsets.into_iter().find(is_free).map(|offset| plan.rotation() * offset)
    }

    /// The props in some regions that are no pieces of a kit, from the lowest up, so that a table moves before its cups.
    fn movable<Id: Identity>(&self, level: &dyn Level<Id = Id>, regions: impl IntoIterator<Item = Bounds>) -> Vec<Id> {
        let mut props = props_in(level, regions);
        props.retain(|&id| loose(level, id).is_some_and(|prop| !prop.is_kit() && !prop.has_sockets()));
        props.sort_by(|&a, &b| level.bounds(a).min.y.total_cmp(&level.bounds(b).min.y));
        props
    }

    /// A prop's box, in cells and storeys.
    fn on_grid<Id: Copy>(&self, prop: &Prop<Id>) -> Bounds {
        let to_world = DAffine3::from_rotation_translation(self.plan.rotation(), self.plan.origin);
        let Bounds { min, max } = prop.clone().shifted(&to_world.inverse()).bounds();
        let unit = DVec3::splat(self.plan.module.cell).with_y(self.plan.module.storey);
        Bounds { min: min / unit, max: max / unit }
    }
}
