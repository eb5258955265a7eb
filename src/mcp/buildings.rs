//! The tools that draw and change buildings.

use super::files::path_text;
use super::level::{NamedRoom, OpenLevel};
use super::models::{kit_of, models_in};
use super::places::{Place, Side, on_the_ground};
use super::reply::{Reply, quoted};
use super::session::Session;
use super::tools::Tool;
use dragger_core::internal::RoomWall;
use dragger_core::layouts::Floorplan;
use dragger_core::{Alteration, Bounds, Command, Drawing, Kit, Level, Role, ToolKind};
use dragger_test::Error;
use dragger_test::internal::rounded;
use glam::{DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_OPENINGS: usize = 100;

/// Draws a room with floors, walls and corners: the first of a new building from a `kit`, or one more `beside` a room that there is.
/// A room beside another gets a door to it. Trees and other scatter make way. A building needs at least one door to the outside.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawRoom {
    /// In the kit's cells, from west to east. `models` gives a cell's size.
    width: u16,
    /// In cells, from north to south.
    depth: u16,
    /// For a new building: the folder of its walls and floors.
    kit: Option<String>,
    /// For a new building: what to call it.
    name: Option<String>,
    /// For a new building: where its middle is. The default is the level's origin.
    at: Option<Place>,
    /// For a new building: what the kit's size is multiplied by.
    scale: Option<f64>,
    /// The room that this one adjoins, such as "Inn/1".
    beside: Option<String>,
    /// Which side of that room it is on.
    side: Option<Side>,
    /// Leaves out the wall between the two, so that they become one room.
    #[serde(default)]
    joined: bool,
    /// A side for each door, such as ["south"].
    #[serde(default)]
    doors: Vec<Side>,
    /// A side for each window, such as ["north", "north", "west"]. Each takes one cell of an outer wall.
    #[serde(default)]
    windows: Vec<Side>,
    /// Roofs the whole building. The roof follows later changes.
    #[serde(default)]
    roof: bool,
}

impl Tool for DrawRoom {
    const NAME: &'static str = "draw_room";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let (cells, most) = (usize::from(self.width) * usize::from(self.depth), Floorplan::MOST_CELLS);
        if !(1..=most).contains(&cells) {
            return Err(Error::unusable(format!(
                "A room cannot have {cells} cells. Make `width` × `depth` from 1 to {most}."
            )));
        }
        session.edit(Self::NAME, |session| {
            let room = match (&self.kit, &self.beside, self.side) {
                (Some(kit), None, None) => self.begin_a_building(kit, session)?,
                (_, Some(other), Some(side)) if self.at.is_none() => self.adjoin(other.clone(), side, session)?,
                _ => {
                    return Err(Error::unusable(
                        "Give a `kit` for a new building, or else `beside` and `side` with no `at`.",
                    ));
                }
            };
            room.fit_all(&Openings { role: Role::Door, sides: &self.doors, model: None }, session)?;
            room.fit_all(&Openings { role: Role::Window, sides: &self.windows, model: None }, session)?;
            if self.roof {
                room.roof(true, session)?;
            }
            Ok(())
        })
    }
}

impl DrawRoom {
    fn size(&self, cell: f64) -> DVec3 {
        DVec3::new(self.width.into(), 0.0, self.depth.into()) * cell
    }

    fn begin_a_building(&self, folder: &str, session: &mut Session) -> Result<RoomAt, Error> {
        let scale = self.scale.unwrap_or(1.0);
        let kit = kit_of(session, &models_in(&session.project, folder)?, scale)?;
        let entries =
            session.entries(&kit.pieces.iter().map(|(file, _)| path_text(file)).collect::<Vec<String>>(), scale)?;
        let (place, size) = (self.at.clone().unwrap_or_default(), self.size(kit.cell));
        let from = session.look(move |level| Ok(on_the_ground(level, (place.find(level)? - 0.5 * size).xz())))?;
        let mut drawing = Drawing::new(ToolKind::Room, entries, vec![from, rounded(from + size, 4)]);
        drawing.name.clone_from(&self.name);
        session.select(&[])?;
        session.run(&Command::Draw(drawing))?;
        session.look(|level| {
            let rooms = level.selection.iter().flat_map(|&building| level.rooms(building));
            rooms
                .map(|room| RoomAt::of(&room))
                .next()
                .ok_or_else(|| Error::unusable("The room has no floor. Use another `kit`."))
        })
    }

    fn adjoin(&self, other: String, side: Side, session: &mut Session) -> Result<RoomAt, Error> {
        let other = session.look(move |level| level.room(&other))?;
        let walls = walls_on(&other, side);
        let outward = walls.first().map_or(side.direction(), |wall| wall.outward);
        let furthest = walls.iter().map(|wall| wall.middle.dot(outward)).fold(f64::MIN, f64::max);
        let line: Vec<&RoomWall> = walls.iter().filter(|wall| wall.middle.dot(outward) > furthest - 1e-3).collect();
        if line.iter().any(|wall| wall.behind.is_some()) {
            return Err(Error::unusable(format!(
                "There is a room to the {} of {} already. Choose another side.",
                side.name(),
                quoted(&other.name)
            )));
        }
        // As nearly in the middle of that side as whole cells allow.
        let (along, size) = (DVec3::Y.cross(outward), self.size(other.cell));
        let [length, reach] = [DVec3::Y.cross(side.direction()), side.direction()].map(|way| size.dot(way).abs());
        let spare = ((line.len() as f64 - length / other.cell) / 2.0).floor();
        let first = line
            .iter()
            .map(|wall| wall.middle)
            .min_by(|a, b| a.dot(along).total_cmp(&b.dot(along)))
            .unwrap_or_default();
        let from = first + along * other.cell * (spare - 0.5);
        let [from, to] = [from, from + along * length + outward * reach].map(|corner| rounded(corner, 4));
        let room = RoomAt { building: other.building.clone(), point: from + (along + outward) * 0.5 * other.cell };
        room.alter(if self.joined { Alteration::Extend(from, to) } else { Alteration::AddRoom(from, to) }, session)?;
        if !self.joined {
            let (new, old) = (room.find(session)?, RoomAt::of(&other).find(session)?);
            let is_shared =
                |wall: &RoomWall| old.room.walls.iter().any(|other| other.middle.distance(wall.middle) < 1e-3);
            let shared: Vec<RoomWall> = new.room.walls.iter().copied().filter(is_shared).collect();
            if let Some(wall) =
                best_for(Role::Door, &shared).filter(|_| shared.iter().all(|wall| wall.role != Role::Door))
            {
                let outcome = room.fit(Role::Door, None, wall.middle, session);
                session.notes.extend(outcome.err().map(|error| format!("There is no door between the rooms. {error}")));
            }
        }
        Ok(room)
    }
}

/// Changes a room or its building. Give any of the changes together. `remove` takes a door or a window out, and `describe` lists them for a building.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeRoom {
    /// Such as "Inn/1".
    room: String,
    /// Moves the wall on this side by `cells`. Its doors and windows go along, with what stands against it.
    move_wall: Option<Side>,
    /// Outward, or inward if it is negative. The default is 1.
    cells: Option<i16>,
    /// How many storeys the building has. A new one has the outline of the one beneath.
    storeys: Option<usize>,
    /// Adds stairs from this room to the storey above.
    #[serde(default)]
    stairs: bool,
    /// A side for each new door.
    #[serde(default)]
    doors: Vec<Side>,
    /// A side for each new window.
    #[serde(default)]
    windows: Vec<Side>,
    /// The model for the new doors, if not the kit's plainest.
    door_model: Option<String>,
    /// The same for the new windows.
    window_model: Option<String>,
    /// Another model of the kit for this room's walls.
    wall_model: Option<String>,
    /// The same for its floor.
    floor_model: Option<String>,
    /// Puts a roof on the building, or takes it off.
    roof: Option<bool>,
    /// Cuts this room out of the building, with what is over it.
    #[serde(default)]
    cut_away: bool,
}

impl Tool for ChangeRoom {
    const NAME: &'static str = "change_room";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let name = self.room.clone();
        let found = session.look(move |level| level.room(&name))?;
        let mut room = RoomAt::of(&found);
        session.edit(Self::NAME, |session| {
            if let Some(side) = self.move_wall {
                room = room.move_wall(side, self.cells.unwrap_or(1), session)?;
            }
            self.storeys.into_iter().try_for_each(|storeys| room.set_storeys(storeys, session))?;
            for model in self.wall_model.iter().chain(&self.floor_model) {
                let piece = room.entry_for(model, session)?;
                let point = room.find(session)?.room.cells[0];
                room.alter(Alteration::Restyle { piece, room: Some(rounded(point, 4)) }, session)?;
            }
            room.fit_all(&Openings { role: Role::Door, sides: &self.doors, model: self.door_model.as_ref() }, session)?;
            room.fit_all(
                &Openings { role: Role::Window, sides: &self.windows, model: self.window_model.as_ref() },
                session,
            )?;
            if self.stairs {
                room.fit_stairs(session)?;
            }
            self.roof.into_iter().try_for_each(|is_roofed| room.roof(is_roofed, session))?;
            if self.cut_away {
                room.cut_away(session)?;
            }
            Ok(())
        })
    }
}

struct Openings<'a> {
    role: Role,
    sides: &'a [Side],
    model: Option<&'a String>,
}

/// A room by a point in it, which outlasts changes to its pieces and its number.
struct RoomAt {
    building: String,
    point: DVec3,
}

fn walls_on(room: &NamedRoom, side: Side) -> Vec<RoomWall> {
    room.room.walls.iter().copied().filter(|wall| Side::toward(wall.outward) == side).collect()
}

/// The plain wall that is furthest from the other openings and from the ends. An outer one comes first, and a window takes no other.
fn best_for(role: Role, walls: &[RoomWall]) -> Option<RoomWall> {
    let middle = Bounds::of(walls.iter().map(|wall| wall.middle)).centre();
    let rank = |wall: &RoomWall| {
        let openings = walls.iter().filter(|other| other.role != Role::Wall);
        let clearance = openings.map(|other| other.middle.distance(wall.middle)).reduce(f64::min).unwrap_or_default();
        (wall.behind.is_none(), clearance - 0.6 * wall.middle.distance(middle))
    };
    let free =
        walls.iter().copied().filter(|wall| wall.role == Role::Wall && (role == Role::Door || wall.behind.is_none()));
    free.max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
}

impl RoomAt {
    fn of(room: &NamedRoom) -> Self {
        Self { building: room.building.clone(), point: room.room.cells[0] }
    }

    fn look<R: Send + 'static>(
        &self,
        session: &mut Session,
        read: impl FnOnce(&OpenLevel, super::level::Id) -> Option<R> + Send + 'static,
    ) -> Result<Option<R>, Error> {
        let building = self.building.clone();
        session.look(move |level| Ok(read(level, level.find(&building)?)))
    }

    fn find(&self, session: &mut Session) -> Result<NamedRoom, Error> {
        let point = self.point;
        let distance =
            move |room: &NamedRoom| room.room.cells.iter().map(|cell| cell.distance(point)).fold(f64::MAX, f64::min);
        let nearest = self.look(session, move |level, id| {
            level.rooms(id).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        nearest?.ok_or_else(|| Error::unusable("The building has no room left."))
    }

    fn alter(&self, alteration: Alteration, session: &mut Session) -> Result<(), Error> {
        session.select(std::slice::from_ref(&self.building))?;
        session.run(&Command::Alter(alteration))
    }

    /// An entry for a model, at the scale of the building's own.
    fn entry_for(&self, model: &str, session: &mut Session) -> Result<String, Error> {
        let scale = self.look(session, |level, id| {
            Some(level.index.entry_of(&level.level.layout(id)?.layout().entries.first()?.pick)?.scale)
        })?;
        Ok(session.entries(&[model.to_owned()], scale.unwrap_or(1.0))?.concat())
    }

    fn fit(&self, role: Role, model: Option<&String>, at: DVec3, session: &mut Session) -> Result<(), Error> {
        let plainest = move |level: &OpenLevel, id| {
            let kit = Kit::for_building(&level.level, &level.level.layout(id)?.layout())?;
            kit.roles().find(|(_, own)| *own == role).map(|(name, _)| name.to_owned())
        };
        let piece = match model {
            Some(model) => self.entry_for(model, session)?,
            None => self
                .look(session, plainest)?
                .ok_or_else(|| Error::unusable(format!("The kit has no piece with the role {role}.")))?,
        };
        self.alter(Alteration::Fit { piece, at: rounded(at, 4), turns: 0 }, session)
    }

    /// One that has no place is left out, with a note.
    fn fit_all(&self, &Openings { role, sides, model }: &Openings, session: &mut Session) -> Result<(), Error> {
        let what = role.to_string().to_lowercase();
        if sides.len() > MOST_OPENINGS {
            return Err(Error::unusable(format!("That is over {MOST_OPENINGS} {what}s. Add fewer at a time.")));
        }
        for &side in sides {
            let room = self.find(session)?;
            if let Some(wall) = best_for(role, &walls_on(&room, side)) {
                self.fit(role, model, wall.middle, session)?;
            } else {
                let free: Vec<String> = Side::ALL
                    .into_iter()
                    .filter(|&side| best_for(role, &walls_on(&room, side)).is_some())
                    .map(Side::name)
                    .collect();
                let remedy = if free.is_empty() {
                    "Make the room larger".to_owned()
                } else {
                    format!("These sides have one: {}", free.join(", "))
                };
                session.notes.push(format!("The {} side has no free wall for a {what}. {remedy}.", side.name()));
            }
        }
        Ok(())
    }

    /// Tries the cells that are furthest from the room's doors first.
    fn fit_stairs(&self, session: &mut Session) -> Result<(), Error> {
        const MOST_TRIES: usize = 24;
        let mut room = self.find(session)?.room;
        let doors: Vec<DVec3> =
            room.walls.iter().filter(|wall| wall.role == Role::Door).map(|wall| wall.middle).collect();
        let clearance = |cell: &DVec3| doors.iter().map(|door| door.distance(*cell)).fold(f64::MAX, f64::min);
        room.cells.sort_by(|a, b| clearance(b).total_cmp(&clearance(a)));
        let mut outcome = Ok(());
        for &cell in room.cells.iter().take(MOST_TRIES) {
            outcome = self.fit(Role::Stairs, None, cell, session);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn move_wall(&self, side: Side, cells: i16, session: &mut Session) -> Result<Self, Error> {
        let room = self.find(session)?;
        let reach = |point: DVec3| point.dot(side.direction());
        let wall = walls_on(&room, side).into_iter().max_by(|a, b| reach(a.middle).total_cmp(&reach(b.middle)));
        let wall = wall.ok_or_else(|| Error::unusable("The room has no wall on that side."))?;
        let to = wall.middle + wall.outward * room.cell * f64::from(cells);
        self.alter(Alteration::MoveWall(rounded(wall.middle, 4), rounded(to, 4)), session)?;
        let staying = room.room.cells.iter().copied().min_by(|a, b| reach(*a).total_cmp(&reach(*b)));
        Ok(Self { building: self.building.clone(), point: staying.unwrap_or(self.point) })
    }

    fn set_storeys(&self, storeys: usize, session: &mut Session) -> Result<(), Error> {
        if !(1..=Floorplan::MOST_STOREYS).contains(&storeys) {
            return Err(Error::unusable(format!(
                "`storeys` cannot be {storeys}. Use 1 to {}.",
                Floorplan::MOST_STOREYS
            )));
        }
        let now = self
            .look(session, |level, id| Some(level.level.layout(id)?.layout().floorplan()?.storey_count()))?
            .unwrap_or(1);
        let alteration = if storeys > now { Alteration::AddStorey } else { Alteration::RemoveStorey };
        (0..storeys.abs_diff(now)).try_for_each(|_| self.alter(alteration.clone(), session))
    }

    fn roof(&self, is_roofed: bool, session: &mut Session) -> Result<(), Error> {
        let now = self.look(session, |level, id| Some(level.level.layout(id)?.layout().floorplan()?.is_roofed()))?;
        match (now == Some(is_roofed), is_roofed) {
            (true, _) => Ok(()),
            (false, true) => self.alter(Alteration::AddRoof, session),
            (false, false) => self.alter(Alteration::RemoveRoof, session),
        }
    }

    fn cut_away(&self, session: &mut Session) -> Result<(), Error> {
        let rectangles = self.find(session)?.room.rectangles;
        rectangles
            .into_iter()
            .try_for_each(|[from, to]| self.alter(Alteration::Cut(rounded(from, 4), rounded(to, 4)), session))
    }
}
