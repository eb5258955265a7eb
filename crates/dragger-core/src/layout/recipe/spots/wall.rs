//! Against a wall, or hung on it.

use super::rest::{UNEVEN, floor, rest};
use super::{Scout, focus};
use crate::edit::dice::Dice;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::{Bounds, Effort, Placed, Ray, Solid, sweep};
use crate::layout::recipe::faces::{Side, Urn, sides};
use crate::layout::recipe::figure::Figure;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::piece::heading_of;
use crate::layout::recipe::room::{Ground, Occupant, Room};
use crate::layout::recipe::trial::{Candidate, Care, Stop, Wanted};
use crate::level::recipe::Rule;
use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A wall's sills and stones stand no further than this from its face, and with care no further than that behind one prop.
const RELIEF: f64 = 0.5;
const FLAT: f64 = 0.15;
/// What hangs near a prop has so many tries on the wall behind that, before any other.
const TRIES_BEHIND: usize = 24;
/// Neighbours in a run are this far apart.
const SEAM: f64 = 3.0 * CONTACT;
/// A side faces a room if as many of these rays meet something as from its wall's best side, but for this many.
const RAYS: i32 = 7;
const DOORS_AND_WINDOWS: usize = 2;
const WIDEST_ROOM: f64 = 200.0;

/// A side, and its kind of floor.
type Inward = (Side, u8);

#[derive(Default)]
pub struct Walls {
    /// The walls that have the best kind of floor, by the area that faces a room.
    all: Option<Urn<u32>>,
    /// The sides of each that face a room, and the figure that they were found on.
    inward: FxHashMap<u32, (Rc<Figure>, Vec<Inward>)>,
    /// The ends of the runs so far: the wall, how far along it, and which way they go on.
    ends: Vec<(Side, f64, f64)>,
    /// So many of those are of earlier lines.
    inherited: usize,
}

impl Walls {
    pub fn inherit_runs(&mut self) {
        self.inherited = self.ends.len();
    }

    pub fn extend_run(&mut self, room: &Room, id: u32) -> Option<()> {
        let last =
            room.standing(id).filter(|last| matches!(room.compiled.lines[last.line].rule(), Rule::Against(_)))?;
        let (Bounds { min, max }, wall) = (last.figure.extent, room.figure(*last.needs.first()?)?);
        let side = Side {
            frame: last.figure.frame,
            extent: Bounds { min, max: DVec3::new(max.x, wall.extent.max.y, min.z) },
            area: 0.0,
        };
        self.ends.extend([(side, min.x, -1.0), (side, max.x, 1.0)]);
        Some(())
    }

    fn inward(&mut self, room: &Room, id: u32) -> &[Inward] {
        let Some(figure) = room.figure(id) else { return &[] };
        if self.inward.get(&id).is_none_or(|(known, _)| !Rc::ptr_eq(known, &figure)) {
            let rated: Vec<(Side, u8, usize)> =
                sides(&figure.solids).into_iter().map(|side| rate(room, side)).collect();
            let (floor, walls) = rated.iter().map(|&(_, floor, walls)| (floor, walls)).max().unwrap_or_default();
            let is_inward = |side: &(Side, u8, usize)| {
                side.1 == floor && (side.2 + DOORS_AND_WINDOWS >= walls || room.standing(id).is_some())
            };
            let is_open = |side: &(Side, u8, usize)| side.2 > 0 || walls == 0 || room.standing(id).is_some();
            self.inward.insert(
                id,
                (
                    figure,
                    rated.into_iter().filter(is_inward).filter(is_open).map(|(side, floor, _)| (side, floor)).collect(),
                ),
            );
        }
        &self.inward[&id].1
    }

    /// A side of a wall that the line's rule names: of `only`, or of any.
    fn side(&mut self, room: &Room, wanted: &Wanted, only: Option<u32>, dice: &mut Dice) -> Option<Side> {
        if self.all.is_none() {
            let walls = &wanted.matches[wanted.line(room).placing];
            let best = walls.iter().filter_map(|&id| Some(self.inward(room, id).first()?.1)).max().unwrap_or(0);
            let area = |id: &u32| {
                (
                    self.inward(room, *id).iter().filter(|(_, floor)| *floor == best).map(|(side, _)| side.area).sum(),
                    *id,
                )
            };
            self.all = Some(walls.iter().map(area).collect());
        }
        let id = only.or_else(|| self.all.as_ref()?.draw(dice).copied())?;
        let sides = self.inward(room, id);
        sides.get(dice.choose(sides.iter().map(|(side, _)| side.area))).map(|(side, _)| *side)
    }
}

/// A side, with its floor (built, terrain, the plane or none, from 3 to 0) and how walled in the space before it is.
fn rate(room: &Room, side: Side) -> (Side, u8, usize) {
    let foot = side.at(side.extent.centre().x) + side.normal() * RELIEF;
    let is_level = |solid: &Solid<u32>| room.standing(solid.prop()).is_none();
    let floor = room.floor_at(foot, is_level).map_or(0, |ground| ground.rank());
    let meets = |ray: &i32| {
        let way = DQuat::from_rotation_y(f64::from(ray - RAYS / 2) * 0.4) * side.normal();
        let from = foot.with_y(side.extent.min.y + 0.8 * side.extent.size().y);
        room.world()
            .cast_ray(&Ray::new(from, way), WIDEST_ROOM, |solid| is_level(solid) && !solid.is_terrain())
            .is_some()
    };
    (side, floor, (0..RAYS).filter(meets).count())
}

impl Scout {
    pub(super) fn on_a_wall(
        &mut self,
        room: &Room,
        wanted: &Wanted,
        attempt: usize,
        dice: &mut Dice,
    ) -> Result<Candidate, Stop> {
        let (line, width) = (wanted.line(room), wanted.piece(room).size.x);
        let (bound, spacing) = (wanted.bound_by(line.placing), line.item.gap + SEAM);
        let is_free = wanted.care == Care::Neat && wanted.bound.is_none();
        if attempt == 0 && wanted.ordinal.0.is_multiple_of(line.run) {
            self.walls.ends.truncate(self.walls.inherited);
        }
        while let Some((side, end, way)) = self.walls.ends.pop_if(|_| is_free) {
            self.walls.inherited = self.walls.inherited.min(self.walls.ends.len());
            match flush(room, wanted, &side, end + way * (0.5 * width + spacing)) {
                Err(Stop { by: Some(_), .. }) => {}
                tried => return tried,
            }
        }
        let near = focus(room, wanted, attempt, dice);
        let beside = |(near, metres): &(Rc<Figure>, f64)| {
            let solids = room.world().solids(&near.bounds().grown(metres + wanted.piece(room).size.z + RELIEF));
            let mut walls: Vec<u32> =
                solids.into_iter().map(Solid::prop).filter(|&id| wanted.names(line.placing, id)).collect();
            walls.sort_unstable();
            walls.get(dice.below(walls.len())).copied()
        };
        let only = bound.or_else(|| near.as_ref().and_then(beside));
        let side = self.walls.side(room, wanted, only, dice).ok_or(Obstacle::NoSurface)?;
        let (Bounds { min, max }, is_hung) = (side.extent, matches!(line.rule(), Rule::Hang(..)));
        let along = match near {
            // What hangs goes straight over what it is near, if it can.
            Some((near, _)) if is_hung && wanted.care == Care::Neat => {
                let is_behind_it = near.forward().dot(side.normal()) > 0.9 || attempt >= TRIES_BEHIND;
                is_behind_it.then(|| side.along(near.centre())).ok_or(Obstacle::NoSurface)?
            }
            Some((near, metres)) => {
                side.along(near.centre()) + dice.either_way(near.reach(side.frame * DVec3::X) + metres + 0.5 * width)
            }
            None if wanted.care == Care::Neat => {
                let most = ((max.x - min.x) / (width + line.item.gap) + 0.01).floor().max(1.0);
                let slots =
                    if bound.is_some() { wanted.ordinal.1 as f64 } else { most.min(((max.x - min.x) / 3.0).ceil()) };
                let slot = if bound.is_some() { wanted.ordinal.0 } else { dice.below(slots as usize) };
                min.x + (max.x - min.x) * (slot as f64 + 0.5) / slots
            }
            None => min.x + (max.x - min.x) * dice.share(),
        };
        let first = flush(room, wanted, &side, along)?;
        // A gap that nothing else would fit is closed.
        let slides = !is_hung && bound.is_none() && attempt % 4 < 3;
        let slide = slides.then(|| to_a_neighbour(room, wanted, &side, &first, width + spacing)).flatten();
        slide.map_or(Ok(first), |slide| flush(room, wanted, &side, along + slide - slide.signum() * spacing))
    }
}

/// How far along a wall the nearer neighbour is, within a limit.
fn to_a_neighbour(room: &Room, wanted: &Wanted, side: &Side, candidate: &Candidate, limit: f64) -> Option<f64> {
    let here = candidate.spot.of(&wanted.piece(room).measured);
    let parts: Vec<Placed> =
        here.prop.roots[0].parts().map(|part| part.moved(side.normal() * CONTACT * 10.0)).collect();
    let mut solids = room.world().solids(&here.bounds().grown(limit));
    solids.retain(|solid| solid.bounds().max.y > here.bounds().min.y + UNEVEN && !solid.is_terrain());
    let travel = |way: f64| {
        Some(
            way * sweep::travel(
                solids.iter().map(|solid| solid.placed()),
                &parts,
                side.frame * DVec3::X * way,
                limit,
                &Effort::unlimited(),
            )?
            .distance
            .max(GRAZE),
        )
    };
    [-1.0, 1.0].into_iter().filter_map(travel).min_by(|a, b| a.abs().total_cmp(&b.abs()))
}

/// The prop with its back on a wall, so far along it.
fn flush(room: &Room, wanted: &Wanted, side: &Side, along: f64) -> Result<Candidate, Stop> {
    let (line, piece, world, out) = (wanted.line(room), wanted.piece(room), room.world(), side.normal());
    let (heading, half) = (heading_of(out), 0.5 * piece.size);
    let is_wall = |solid: &Solid<u32>| wanted.names(line.placing, solid.prop());
    let (ground, is_floor) = floor(room, wanted, side.at(along) + out * half.z.max(0.5 * RELIEF), None)?;
    let rise = if let Rule::Hang(_, height) = *line.rule() { height - half.y } else { 0.0 };
    let back = side.at(along).with_y(ground.point.y + rise) + out * RELIEF;

    // Most tries on a busy wall are in the middle of something, which is quick to see.
    let within =
        [-0.7, 0.0, 0.7].map(|x| back + side.frame * DVec3::new(x * half.x, half.y.min(0.3), half.z.min(0.3) - RELIEF));
    let holds = |other: &Occupant| {
        let is_alike =
            std::mem::discriminant(room.compiled.lines[other.line].rule()) == std::mem::discriminant(line.rule());
        is_alike && within.iter().any(|&point| other.figure.distance_squared(point) == 0.0)
    };
    if let Some(by) = world
        .solids(&Bounds::of(within))
        .into_iter()
        .map(Solid::prop)
        .filter(|&id| room.standing(id).is_some_and(holds))
        .min()
    {
        return Err(Stop { by: Some(by), ..Obstacle::NoRoom.into() });
    }

    // No window or doorway is behind it, and it is not past the wall's end.
    let behind = |[x, y]: [f64; 2]| {
        let height = (y * piece.size.y).min(side.extent.max.y - back.y - CONTACT);
        // Of two rays, one misses the groove between two pieces of wall.
        let cast = |aside: f64| {
            world.cast_ray(
                &Ray::new(back + side.frame * DVec3::new((x + aside) * half.x, height, 0.0), -out),
                2.0 * RELIEF,
                is_wall,
            )
        };
        [0.0, if x > 0.0 { -0.25 } else { 0.25 }]
            .into_iter()
            .filter_map(cast)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    };
    let is_over_it = rise > 0.0 && back.y + half.y > side.extent.max.y;
    let middle = behind([0.0, 0.5])
        .filter(|hit| wanted.serves(line.placing, hit.solid.prop()) && !is_over_it)
        .ok_or(Obstacle::NoSurface)?;
    let (spread, relief) = match wanted.care {
        Care::Neat => (0.95, FLAT),
        Care::Loose => (0.95, RELIEF),
        Care::Tight => (0.5, RELIEF),
    };
    let corners =
        [[-spread, 0.5], [spread, 0.5], [-spread, spread], [spread, spread], [0.0, spread], [0.0, 1.0 - spread]];
    if !corners
        .into_iter()
        .all(|corner| behind(corner).is_some_and(|hit| (hit.distance - middle.distance).abs() <= relief))
    {
        return Err(Obstacle::NoSurface.into());
    }

    let start = piece.at(back + out * half.z + DVec3::Y * 2.0 * CONTACT, heading);
    let here = start.of(&piece.measured);
    let (parts, mut walls) =
        (here.prop.roots[0].parts().collect::<Vec<Placed>>(), world.solids(&here.bounds().grown(2.0 * RELIEF)));
    walls.retain(|solid| is_wall(solid));
    let travel = sweep::travel(walls.iter().map(|solid| solid.placed()), &parts, -out, 2.0 * RELIEF, &world.effort)
        .ok_or(Obstacle::NoSurface)?
        .distance;
    let (foot, anchor) = (back + out * (half.z - travel + GRAZE), Some(middle.solid.prop()));
    if travel < middle.distance - RELIEF {
        return Err(Obstacle::NoRoom.into());
    }
    Ok(match line.rule() {
        Rule::Hang(..) => Candidate { spot: piece.at(foot, heading), ground, anchor },
        _ => Candidate { anchor, ..rest(room, wanted, Ground { point: foot, ..ground }, heading, &is_floor)? },
    })
}
