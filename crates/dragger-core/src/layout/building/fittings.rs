//! Doors, windows and stairs.

use super::assembly::Assembly;
use super::piece::{self, Form, Measured};
use super::remodel::Remodel;
use crate::edit::stock::Model;
use crate::edit::wish::Wish;
use crate::level::description::ModelShape;
use crate::level::layout::floorplan::{Flight, GridCell, Opening, Part};
use crate::level::{Floorplan, Identity, Level, MeasuredProp, Module, Pick, Plan, Profile, Role, Step, Way};
use glam::{DAffine3, DQuat, DVec3};

/// A door, a window or stairs of a building.
pub struct Fitting<Id> {
    pub building: Id,
    pub number: u32,
}

impl<Id: Identity> Fitting<Id> {
    /// `None` unless the prop is such a piece, and is where its building put it.
    pub fn of(prop: Id, level: &dyn Level<Id = Id>) -> Option<Self> {
        let (building, member) =
            (level.layout_of(prop)?, level.layout_member(prop).filter(|member| !member.is_edited)?);
        level.layout(building)?.stored().floorplan()?;
        let Part::Fitting { number } = Part::of(member.mark.key) else { return None };
        Some(Self { building, number })
    }
}

impl<Id: Identity> Remodel<'_, Id> {
    /// Fits a new piece, or moves the one that has a `number`. Returns where it is to be.
    pub fn fit(&mut self, name: &str, number: Option<u32>, at: DVec3, turns: usize) -> Result<Wish, String> {
        self.take_up([Pick::new(name, 1.0)])?;
        let (piece, is_new) = (self.kit.named(name)?.clone(), number.is_none());
        let number = number.unwrap_or(self.plan.next_number);
        self.plan.next_number = self.plan.next_number.max(number.saturating_add(1));
        self.plan.remove_fittings(|key| key == Part::Fitting { number }.key());
        let wish = |assembly: Assembly| {
            assembly.items.first().map(|item| item.wish).ok_or_else(|| format!("{name} does not fit"))
        };
        if let Form::Stairs { cells, .. } = piece.form {
            let (storey, top) = (self.plan.storey_at(at), GridCell::at(self.plan.on_grid(at)));
            let flight = self.best_flight(
                storey,
                Flight { number, entry: piece.salt, top, way: Way::PlusX, length: cells },
                turns,
            )?;
            self.plan.storeys[storey].stairs.push(flight);
            self.open_up(number);
            let mut assembly = Assembly::new(&self.plan, &self.kit)?;
            assembly.add_flight(storey, flight);
            return wish(assembly);
        } else if !piece.role.is_an_opening() {
            return Err(format!("{name} is no door, no window and no stairs"));
        }
        let (storey, edge) = self.wall_at(at)?;
        let opening =
            Opening { number, entry: piece.salt, is_a_door: piece.role == Role::Door, is_reversed: turns % 2 == 1 };
        let old = self.plan.storeys[storey].openings.insert(edge, opening);
        if old.is_some() && !is_new {
            return Err("That wall has a door or a window already".to_owned());
        }
        // A leaf that hangs in a doorway stays there.
        let had_one = |plan: &Floorplan| {
            plan.storeys.get(storey).and_then(|own| own.openings.get(&edge)).is_some_and(|old| old.is_a_door)
        };
        if !self.layout.floorplan().is_some_and(had_one) {
            self.open_up(number);
        }
        let mut assembly = Assembly::new(&self.plan, &self.kit)?;
        assembly.add_wall(storey as i32, edge, &assembly.wall(&self.plan.storeys[storey], edge), [false; 2]);
        wish(assembly)
    }

    /// Turns a door or a window inside out, or has stairs go the next way that they can.
    pub fn turn_fitting(&mut self, number: u32) -> Result<(), String> {
        for place in 0..self.plan.storeys.len() {
            let storey = &mut self.plan.storeys[place];
            storey
                .openings
                .values_mut()
                .filter(|opening| opening.number == number)
                .for_each(|opening| opening.is_reversed ^= true);
            let Some(old) = storey.stairs.extract_if(.., |flight| flight.number == number).next() else { continue };
            let ways =
                (0..4).map(|turns| self.best_flight(place, old, turns)).collect::<Result<Vec<Flight>, String>>()?;
            let next = (1..4).find_map(|quarters| ways.iter().find(|flight| flight.way == old.way.turned(quarters)));
            self.plan.storeys[place].stairs.push(*next.unwrap_or(&old));
        }
        Ok(())
    }

    /// The name of a fitting's entry, and whether it has been turned.
    pub fn fitting(&self, number: u32) -> Option<(String, usize)> {
        let entry = self.plan.storeys.iter().find_map(|storey| {
            let opening = storey.openings.values().find(|opening| opening.number == number);
            let flight = storey.stairs.iter().find(|flight| flight.number == number);
            opening
                .map(|opening| (opening.entry, opening.is_reversed.into()))
                .or(flight.map(|flight| (flight.entry, 0)))
        });
        entry.and_then(|(salt, turns)| Some((self.kit.piece(salt)?.name.clone(), turns)))
    }

    /// Of the ways that stairs can go, those come first that have floor at both ends and no door beside them.
    fn best_flight(&self, storey: usize, wanted: Flight, turns: usize) -> Result<Flight, String> {
        let own = self.plan.storeys.get(storey).ok_or("The building has no room")?;
        let above = self.plan.storeys.get(storey + 1).filter(|above| above.has(wanted.top)).unwrap_or(own);
        let beneath = storey.checked_sub(1).map_or(&[][..], |beneath| &self.plan.storeys[beneath].stairs);
        let is_free = |cell: GridCell| {
            own.stairs.iter().chain(beneath).flat_map(|other| other.cells()).all(|other| other != cell)
        };
        let fits = |flight: &Flight| own.has_room_for(*flight) && flight.cells().all(is_free);
        let mut flights: Vec<Flight> = Way::ALL.into_iter().map(|way| Flight { way, ..wanted }).filter(fits).collect();
        flights.sort_by_key(|flight| {
            let (back, bottom) = (flight.way.opposite(), flight.bottom());
            let is_shut_below = own.is_a_wall(bottom.side(back)) || !is_free(bottom.next(back));
            (above.is_a_wall(flight.top.side(flight.way)), is_shut_below)
        });
        flights.get(turns % flights.len().max(1)).copied().ok_or_else(|| "The stairs have no room here".to_owned())
    }
}

/// Puts a door or a window in the place of a wall that belongs to no building. `None` if the prop is no wall.
pub fn in_place_of<Id: Identity>(
    level: &dyn Level<Id = Id>,
    wall: Id,
    model: &Model<Id>,
    turns: usize,
) -> Option<Result<Plan<Id>, String>> {
    let old = MeasuredProp::standing(level.prop(wall).filter(|prop| prop.profile.locked != Some(true))?);
    let heading = DQuat::from_rotation_y((-old.body.axes.x_axis.z).atan2(old.body.axes.x_axis.x));
    let unturned = MeasuredProp::standing(old.prop.clone().shifted(&DAffine3::from_quat(heading.inverse())));
    let name = level.name(wall).unwrap_or_default();
    let role = Some(Role::of(&unturned, name)).filter(|role| *role == Role::Wall || role.is_an_opening())?;
    let shape = ModelShape::of(&unturned);
    let module = Module { cell: piece::length_of(&shape), storey: shape.size().y };
    let own = piece::measure(&shape, role, unturned.forward(), module).ok()?.with_shutters_out(&shape, name);
    let opening = ModelShape::of(&model.measured);
    let new = piece::measure(&opening, Role::Door, model.measured.forward(), module)
        .map(|new| new.with_shutters_out(&opening, &model.name));
    let plan = |new: Measured| {
        let (Form::Panel(from), Form::Panel(to)) = (new.form, own.form) else { return Plan::new("", []) };
        let rotation = heading * Way::rotation(from.inward.quarters_to(to.inward) + 2 * turns);
        let placement = model.measured.at(rotation, old.body.pivot + heading * own.anchor - rotation * new.anchor);
        let Profile { rest_on, bedded, sink, .. } = old.prop.profile;
        let profile = Profile { rest_on, bedded, sink, ..Profile::default() }.into();
        let add = Step::Add {
            prefab: Some(model.name.clone()),
            placement,
            ids: vec![level.spare_id(0)],
            profile,
            replaces: Some(wall),
            name: None,
        };
        Plan::new("Place", [add, Step::Remove(wall)])
    };
    Some(new.map(plan).map_err(|reason| format!("{} {reason}", model.name)))
}
