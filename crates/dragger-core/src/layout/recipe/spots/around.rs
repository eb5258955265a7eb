//! Seats round a table.

use super::rest::{floor, rest, same_room};
use crate::edit::dice::Dice;
use crate::geometry::tolerance::CONTACT;
use crate::layout::recipe::figure::Figure;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::piece::heading_of;
use crate::layout::recipe::room::{Occupant, Room};
use crate::layout::recipe::trial::{Candidate, Care, Stop, Wanted, judge};
use glam::{DQuat, DVec3};
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;
use std::rc::Rc;

const PULLED_OUT: f64 = 0.06;
/// Where a table is hemmed in, so many places round it are looked at, after so many whole rings have failed.
const PLACES: usize = 36;
const RINGS: usize = 16;

/// A point of a table's edge, from its centre, and the way out from there.
#[derive(Clone, Copy)]
struct Edge {
    point: DVec3,
    out: DVec3,
}

/// Puts a prop with each id round a table, or none. At a round one, the first is `start` radians from its front.
pub fn seat(
    room: &mut Room,
    wanted: &Wanted,
    table: &(u32, Rc<Figure>),
    ids: Range<u32>,
    start: f64,
    attempt: usize,
    dice: &mut Dice,
) -> Result<(), Stop> {
    let (figure, count, width) = (&table.1, ids.len(), wanted.piece(room).size.x);
    if count as f64 * width > PI * (figure.size().x + figure.size().z + 2.0 * wanted.piece(room).size.z) {
        return Err(Obstacle::NoRoom.into());
    }
    let ring = |start: f64, count: usize| {
        (0..count).map(|seat| edge_at(figure, start + TAU * seat as f64 / count as f64)).collect::<Vec<Edge>>()
    };

    let edges = match along_the_sides(figure, count, width, dice).filter(|_| !figure.is_round()) {
        _ if wanted.care == Care::Tight && attempt == RINGS => {
            let mut free = ring(start, PLACES);
            free.retain(|&edge| beside(room, wanted, table, edge).is_ok());
            let spread = (0..count).filter_map(|seat| free.get((2 * seat + 1) * free.len() / (2 * count)).copied());
            Some(spread.collect()).filter(|_| free.len() >= count).ok_or(Obstacle::NoRoom)?
        }
        Some(edges) if wanted.care < Care::Tight || attempt.is_multiple_of(2) => edges,
        _ => ring(start, count),
    };
    let seated = ids.clone().zip(edges).try_for_each(|(id, edge)| {
        let standing = beside(room, wanted, table, edge)?;
        room.put(id, standing, wanted.care < Care::Tight).map_err(Stop::from)
    });
    seated.inspect_err(|_| ids.for_each(|id| _ = room.lift(id)))
}

fn beside(room: &Room, wanted: &Wanted, (id, table): &(u32, Rc<Figure>), edge: Edge) -> Result<Occupant, Stop> {
    let away = 0.5 * wanted.piece(room).size.z + PULLED_OUT.max(wanted.line(room).item.gap + 3.0 * CONTACT);
    let point = (table.centre() + edge.point + edge.out * away).with_y(table.extent.min.y);
    let (ground, is_floor) = floor(room, wanted, point, Some(*id))?;
    same_room(room, table, &ground)?;
    // Past the edge of a deck, the next floor is a storey down.
    if !ground.is_terrain && (ground.point.y - point.y).abs() > 0.5 * wanted.piece(room).size.y.min(table.size().y) {
        return Err(Obstacle::NoSurface.into());
    }
    let candidate = rest(room, wanted, ground, heading_of(-edge.out), &is_floor)?;
    judge(room, wanted, &Candidate { anchor: Some(*id), ..candidate })
}

/// The edge that is at an angle from a table's front.
fn edge_at(table: &Figure, angle: f64) -> Edge {
    let (way, half) = (DQuat::from_rotation_y(angle) * DVec3::Z, 0.5 * table.size());
    if table.is_round() {
        let out = table.frame * way;
        return Edge { point: out * table.reach(out), out };
    }
    let reach = half / way.abs();
    let out = if reach.x < reach.z { DVec3::X * way.x.signum() } else { DVec3::Z * way.z.signum() };
    Edge { point: table.frame * way * reach.x.min(reach.z), out: table.frame * out }
}

/// Each seat goes to the side that then has the most room for it. Opposite sides take turns.
fn along_the_sides(table: &Figure, count: usize, width: f64, dice: &mut Dice) -> Option<Vec<Edge>> {
    let (first, size) = (dice.below(4), table.size());
    let sides = [0, 2, 1, 3].map(|side| (first + side) % 4);
    let [length, depth] = [[size.x, size.z], [size.z, size.x]].map(|by_side| move |side: usize| by_side[side % 2]);
    let mut seats = [0_u32; 4];
    for _ in 0..count {
        let room = |side: usize| (length(side) / f64::from(seats[side] + 1) / 0.05).round() as i64;
        let side = sides.into_iter().rev().max_by_key(|&side| (room(side), seats[side]))?;
        seats[side] += 1;
    }
    let fits = (0..4).all(|side| seats[side] < 2 || length(side) / f64::from(seats[side]) > width);
    let edges = (0..4).flat_map(|side| {
        let frame = table.frame * DQuat::from_rotation_y(side as f64 * FRAC_PI_2);
        (0..seats[side]).map(move |seat| {
            let along = length(side) * ((f64::from(seat) + 0.5) / f64::from(seats[side]) - 0.5);
            Edge { point: frame * DVec3::new(along, 0.0, 0.5 * depth(side)), out: frame * DVec3::Z }
        })
    });
    fits.then(|| edges.collect())
}
