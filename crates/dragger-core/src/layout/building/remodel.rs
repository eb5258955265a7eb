//! Drawing a building, and changing one.

use super::assembly::Assembly;
use super::{Clearing, Kit, contents};
use crate::edit::refused;
use crate::geometry::Solid;
use crate::layout::poses::Poses;
use crate::layout::relay::{Request, relay};
use crate::layout::revise::delete;
use crate::level::layout::floorplan::{GridCell, GridEdge, Part, Rectangle, Style, buildings};
use crate::level::{
    Blocked, Draft, Floorplan, Identity, Key, Layout, Level, Member, Pick, Plan, Refusal, Settings, Shape, Step, World,
};
use crate::place::SurfaceFilter;
use glam::DVec3;
use serde::{Deserialize, Serialize};

pub const NO_BUILDING: &str = "That is no part of a building";

/// A change to a building. Points are in the world, and their heights say which storey is meant.
/// Corners go to the nearest points of the building's grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Alteration {
    /// Adds the rectangle between two corners, open to the rooms that it meets. If they are in line, it is a wall.
    Extend(DVec3, DVec3),
    /// The same as a room of its own.
    AddRoom(DVec3, DVec3),
    /// Takes that rectangle away, with what is over it, or else that wall.
    Cut(DVec3, DVec3),
    /// Moves the side of a room that is at one point to another.
    MoveWall(DVec3, DVec3),
    /// Puts a door or a window in the wall at a point, or stairs whose top is in the cell there.
    Fit {
        /// The prefab.
        piece: String,
        /// Where it goes.
        at: DVec3,
        /// How often it is turned from the way that suits the place.
        turns: usize,
    },
    /// Puts a storey on the highest.
    AddStorey,
    /// Takes the highest away.
    RemoveStorey,
    /// Roofs every cell that has nothing over it, from now on.
    AddRoof,
    /// Takes the roof off.
    RemoveRoof,
    /// Changes the walls or the floors of the room at a point, or of every room.
    Restyle {
        /// A prefab that is a wall or a floor.
        piece: String,
        /// A point in the room.
        room: Option<DVec3>,
    },
}

/// A new building of one room, in whole cells from a point of the ground toward the opposite corner.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3, dvec3};
/// use dragger_core::{Alteration, Kit, Level, Mesh, Prop, PropSet, Settings, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// for (name, size) in [("floor", dvec3(2.0, 0.1, 2.0)), ("wall", dvec3(2.0, 3.0, 0.2))] {
///     level.insert_prefab(name, Prop::new(0, origin).with_mesh(Mesh::cuboid(size).into(), origin));
/// }
/// let kit = Kit::of(&level, &[])?;
/// level.apply(&ops::building(&level, &kit, DVec3::ZERO, dvec3(6.0, 0.0, 4.0), &Settings::default()));
/// assert_eq!(level.props().len(), 6 + 10);
///
/// level.apply(&ops::alter(&level, level.layouts()[0], &Alteration::AddStorey));
/// assert_eq!(level.props().len(), 2 * (6 + 10));
/// # Ok::<(), String>(())
/// ```
pub fn building<L: Level + ?Sized>(level: &L, kit: &Kit, from: DVec3, to: DVec3, settings: &Settings) -> Plan<L::Id> {
    let level = &Draft::new(level);
    let remodel = Remodel::begin(level, kit, Floorplan::new(from, 0.0, kit.module()), settings);
    planned("Room", remodel, |remodel| remodel.add_room(0, remodel.plan.rectangle([from, to], true), false))
}

/// Changes a building. What hangs on a wall or stands against it goes along, and other layouts make room.
pub fn alter<L: Level + ?Sized>(level: &L, building: L::Id, alteration: &Alteration) -> Plan<L::Id> {
    planned("Change", Remodel::open(&Draft::new(level), building), |remodel| remodel.make(alteration))
}

/// The plan of an edit, or one that says why there is none.
pub fn planned<'a, Id: Identity>(
    title: &str,
    remodel: Result<Remodel<'a, Id>, String>,
    edit: impl FnOnce(&mut Remodel<'a, Id>) -> Result<(), String>,
) -> Plan<Id> {
    match remodel.and_then(|mut remodel| edit(&mut remodel).map(|()| remodel)) {
        Ok(remodel) => remodel.finish().named(title),
        Err(problem) => refused(title, Refusal::Rule(problem)),
    }
}

/// Admits what a building may stand on. Scatter and paths make room for it.
pub fn is_ground<Id: Identity>(level: &dyn Level<Id = Id>) -> impl Fn(&Solid<Id>) -> bool {
    |solid| {
        let laid = level.layout_of(solid.prop()).and_then(|layout| level.layout(layout));
        laid.is_none_or(|laid| !matches!(laid.stored().shape, Shape::Scatter(_) | Shape::Path(_)))
    }
}

/// Whether somebody has changed a piece of a building, or has put something beneath its node.
fn has_hand_work<Id: Identity>(level: &dyn Level<Id = Id>, id: Id) -> bool {
    let is_changed = |member: &Member<Id>| member.is_edited || member.is_locked || member.has_additions;
    level.layout_has_strays(id) || level.layout_members(id).iter().any(is_changed)
}

/// The same, or has deleted a piece.
fn has_hand_edits<Id: Identity>(level: &dyn Level<Id = Id>, id: Id) -> bool {
    let is_whole = |layout: &Layout| {
        layout.laid.len() == level.layout_size(id)
            && layout.deleted.iter().all(|&key| matches!(Part::of(key), Part::Fitting { .. }))
    };
    has_hand_work(level, id) || !level.layout(id).is_some_and(|laid| is_whole(laid.stored()))
}

/// A building while it is being changed.
pub struct Remodel<'a, Id: Identity> {
    pub(super) level: &'a dyn Level<Id = Id>,
    id: Option<Id>,
    /// Its shape is out of date until the end.
    pub(super) layout: Layout,
    pub plan: Floorplan,
    pub(super) kit: Kit,
    /// What is done to other things first.
    draft: Draft<'a, dyn Level<Id = Id> + 'a>,
    /// The props that keep their places against walls that have moved.
    carried: Vec<Id>,
    /// Those that have been moved out of the way, and need a free place.
    displaced: Vec<Id>,
    rekeyed: Vec<[Key; 2]>,
}

impl<'a, Id: Identity> Remodel<'a, Id> {
    /// A new building, with a floorplan that has no rooms yet.
    pub fn begin(
        level: &'a dyn Level<Id = Id>,
        kit: &Kit,
        plan: Floorplan,
        settings: &Settings,
    ) -> Result<Self, String> {
        let no_ground = || Refusal::<Id>::Unsupported.describe(|_| String::new());
        let surface =
            SurfaceFilter::at(plan.origin, DVec3::Y, &World::bare(&Draft::new(level), settings), is_ground(level))
                .ok_or_else(no_ground)?;
        let picks: Vec<Pick> = kit.roles().map(|(name, _)| Pick::new(name, 1.0)).collect();
        let shape = Shape::Building(Floorplan { origin: surface.start.point, ..plan });
        Self::of(
            level,
            None,
            Layout::new(level, shape, &picks, surface.bed(), settings).map_err(|_| "The kit's models are missing")?,
        )
    }

    pub fn open(level: &'a dyn Level<Id = Id>, id: Id) -> Result<Self, String> {
        let laid = level.layout(id).ok_or_else(|| level.layout_fault(id).unwrap_or_else(|| NO_BUILDING.to_owned()))?;
        Self::of(level, Some(id), (*laid.layout()).clone())
    }

    fn of(level: &'a dyn Level<Id = Id>, id: Option<Id>, layout: Layout) -> Result<Self, String> {
        let plan = layout.floorplan().ok_or(NO_BUILDING)?.clone();
        let kit = Kit::of_layout(&layout, &layout.models(level)?, plan.module);
        let (carried, displaced, rekeyed) = Default::default();
        Ok(Self { level, id, layout, plan, kit, draft: Draft::new(level), carried, displaced, rekeyed })
    }

    /// Has the building take up those of some prefabs that it lacks.
    pub(super) fn take_up(&mut self, picks: impl IntoIterator<Item = Pick>) -> Result<(), String> {
        let before = self.layout.entries.len();
        for pick in picks {
            let is_known = self.layout.entries.iter().any(|entry| entry.pick.prefab == pick.prefab);
            if !is_known && !self.layout.add(self.level, &Pick::new(&pick.prefab, 1.0)) {
                return Err(format!("The palette has no entry called {}", pick.prefab));
            }
        }
        if self.layout.entries.len() > before {
            self.kit = Kit::of_layout(&self.layout, &self.layout.models(self.level)?, self.plan.module);
        }
        Ok(())
    }

    pub fn make(&mut self, alteration: &Alteration) -> Result<(), String> {
        let storey = |remodel: &Self, point: DVec3| remodel.plan.storey_at(point);
        match *alteration {
            Alteration::Extend(from, to) => {
                self.add_room(storey(self, from), self.plan.rectangle([from, to], false), false)?
            }
            Alteration::AddRoom(from, to) => {
                self.add_room(storey(self, from), self.plan.rectangle([from, to], false), true)?
            }
            Alteration::Cut(from, to) => self.cut(storey(self, from), self.plan.rectangle([from, to], false)),
            Alteration::MoveWall(from, to) => {
                let (storey, edge) = self.wall_at(from)?;
                let cells = (self.plan.on_grid(to) - self.plan.on_grid(from)).dot(edge.across().vector());
                self.move_wall(storey, edge, cells.round() as i32)?;
            }
            Alteration::Fit { ref piece, at, turns } => _ = self.fit(piece, None, at, turns)?,
            Alteration::AddStorey => self.plan.add_storey(),
            Alteration::RemoveStorey if self.plan.storeys.len() < 2 => return Err("It has only one storey".to_owned()),
            Alteration::RemoveStorey => _ = self.plan.storeys.pop(),
            Alteration::AddRoof => self.add_roof()?,
            Alteration::RemoveRoof => self.plan.is_roofed = false,
            Alteration::Restyle { ref piece, room } => self.restyle(piece, None, room)?,
        }
        Ok(())
    }

    pub(super) fn wall_at(&self, point: DVec3) -> Result<(usize, GridEdge), String> {
        let (storey, on_grid) = (self.plan.storey_at(point), self.plan.on_grid(point));
        let edge = self
            .plan
            .storeys
            .get(storey)
            .and_then(|own| own.wall_near(on_grid))
            .filter(|edge| edge.distance(on_grid) <= 0.5);
        Ok((storey, edge.ok_or("There is no wall there")?))
    }

    /// A rectangle with no cells is a wall. Another building that it meets becomes part of this one, if they are on one grid.
    pub fn add_room(&mut self, storey: usize, rectangle: Rectangle, is_separate: bool) -> Result<(), String> {
        if rectangle.area() == 0 {
            self.plan.set_wall(storey, rectangle, true);
            return Ok(());
        } else if rectangle.area().saturating_mul(storey + 1) > Floorplan::MOST_CELLS {
            return Err(Floorplan::too_large());
        }
        self.absorb_those_at(rectangle);
        let beside = self.plan.nearest_cell(storey, rectangle).map(|(_, cell)| self.plan.storeys[storey].cells[&cell]);
        let style: Style = beside.unwrap_or(Assembly::new(&self.plan, &self.kit)?.first_style());
        self.plan.add_room(storey, rectangle, style, is_separate);
        Ok(())
    }

    pub fn cut(&mut self, storey: usize, rectangle: Rectangle) {
        if rectangle.area() == 0 {
            self.plan.set_wall(storey, rectangle, false)
        } else {
            self.plan.cut(storey, rectangle)
        }
    }

    /// Only one that has no hand edits is taken in, because its pieces are made anew.
    fn absorb_those_at(&mut self, rectangle: Rectangle) {
        let (level, own) = (self.level, self.id);
        for (id, other) in buildings(&self.draft).filter(|(id, _)| Some(*id) != own).collect::<Vec<(Id, Floorplan)>>() {
            let meets = |place: &dyn Fn(GridCell) -> GridCell| {
                other.ground_cells().any(|cell| rectangle.steps_to(place(cell)) <= 1)
            };
            let Some((place, laid)) = self
                .plan
                .shared_grid(&other)
                .filter(|place| meets(place) && !has_hand_edits(level, id))
                .zip(level.layout(id))
            else {
                continue;
            };
            let entries = &laid.stored().entries;
            for entry in entries {
                let is_known = self.layout.entries.iter().any(|own| own.pick.prefab == entry.pick.prefab);
                self.layout.entries.extend((!is_known).then(|| entry.clone()));
            }
            let salt = |theirs: u64| {
                let name = entries.iter().find(|entry| entry.salt == theirs).map(|entry| &entry.pick.prefab);
                self.layout.entries.iter().find(|own| Some(&own.pick.prefab) == name).map_or(theirs, |own| own.salt)
            };
            self.plan.absorb(&other, place, salt);
            self.draft.push(Step::Remove(id));
        }
    }

    /// Moves the side that has a wall by so many cells across that.
    pub fn move_wall(&mut self, storey: usize, edge: GridEdge, cells: i32) -> Result<(), String> {
        let (way, before) = (if cells < 0 { edge.across().opposite() } else { edge.across() }, self.plan.clone());
        let (sides, steps) = self.plan.move_side(storey, edge, way, cells.saturating_abs());
        let shift = self.plan.rotation() * way.vector() * f64::from(steps) * self.plan.module.cell;
        if steps == 0 {
            return Ok(());
        }
        let old = Assembly::new(&before, &self.kit)?;
        self.carried = contents::against(self.level, &old, &sides, &self.layout.settings);
        contents::carry(&mut self.draft, &self.carried, shift);
        let clearing = Clearing { plan: &self.plan, settings: &self.layout.settings };
        for side in &sides {
            self.displaced.extend(clearing.push(&mut self.draft, &old, side, way, steps, &self.carried));
        }
        for side in &sides {
            let key = |edge: GridEdge| Part::Wall { storey: side.storey as i32, edge }.key();
            self.rekeyed.extend(side.edges.iter().map(|&edge| [key(edge), key(edge.moved(way, steps))]));
            side.swept(way, steps).into_iter().for_each(|swept| self.absorb_those_at(swept));
        }
        Ok(())
    }

    /// Has what is against a wall keep to its face, where that has another style than `before`.
    pub(super) fn keep_to_the_faces(&mut self, before: &Floorplan) -> Result<(), String> {
        let (old, new) = (Assembly::new(before, &self.kit)?, Assembly::new(&self.plan, &self.kit)?);
        for (props, shift) in contents::on_moved_faces(self.level, &old, &new, &self.layout.settings) {
            contents::carry(&mut self.draft, &props, shift);
            self.carried.extend(props);
        }
        Ok(())
    }

    /// Moves what is in the way of a door, a window or stairs. What hangs there slides while its wall is still whole.
    pub(super) fn open_up(&mut self, number: u32) {
        let clearing = Clearing { plan: &self.plan, settings: &self.layout.settings };
        self.carried.extend(clearing.open_up(&mut self.draft, number));
    }

    /// A building that has no pieces for a roof takes any that the level offers.
    fn add_roof(&mut self) -> Result<(), String> {
        if self.kit.roles().all(|(_, role)| !role.is_a_roof()) {
            let offered = Kit::on_offer(self.level, self.plan.module);
            self.take_up(offered.roles().filter(|(_, role)| role.is_a_roof()).map(|(name, _)| Pick::new(name, 1.0)))?;
        }
        self.plan.is_roofed = true;
        Ok(())
    }

    /// Another building that one of the new cells is in, or would share a wall with.
    fn obstacle(&self) -> Option<Id> {
        let is_new = |cell: &GridCell| self.layout.floorplan().is_none_or(|old| old.top_storey(*cell).is_none());
        let is_in_the_way = |(id, other): &(Id, Floorplan)| {
            let mut cells = self.plan.ground_cells().filter(is_new);
            Some(*id) != self.id && cells.any(|cell| self.plan.reaches_into(other, cell, 0.51))
        };
        buildings(&self.draft).find(is_in_the_way).map(|(id, _)| id)
    }

    fn finish(self) -> Plan<Id> {
        if let Some(other) = self.obstacle() {
            return refused("", Refusal::Blocked(Blocked::By(other)));
        }
        let Self { level, id, mut layout, plan, mut draft, carried, displaced, rekeyed, .. } = self;
        if let Some(id) = id.filter(|&id| plan.storeys.is_empty() && !has_hand_work(level, id)) {
            return delete(level, &[id], &layout.settings);
        }
        layout.shape = Shape::Building(plan.clone());
        let (settings, request) = (layout.settings, Request { rekeyed, ..Request::new(id, layout) });
        let laid = relay(&draft, vec![request], Vec::new(), true, &mut Poses::default());
        let Some(record) = laid.layouts.iter().find(|record| record.is_the_subject).cloned() else {
            return Plan { skipped: laid.skipped, ..Plan::new("", []) };
        };
        draft.follow(laid);
        let clearing = Clearing { plan: &plan, settings: &settings };
        displaced.iter().for_each(|&id| _ = clearing.rehouse(&mut draft, id));
        let moved = clearing.make_way(&mut draft, &record.marks, &carried, |_| true);
        Plan { has_made_room: [moved, carried, displaced].iter().all(Vec::is_empty), ..draft.into_plan("") }
    }
}
