//! On a surface: a floor, a table's top or a shelf.

use super::rest::{UNEVEN, floor, rest, same_room};
use super::{Scout, focus};
use crate::edit::dice::Dice;
use crate::geometry::{Bounds, Solid};
use crate::layout::recipe::faces::Top;
use crate::layout::recipe::figure::Figure;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::piece::heading_of;
use crate::layout::recipe::room::{Ground, Room};
use crate::layout::recipe::trial::{Candidate, Care, Stop, Wanted, nearest};
use crate::level::recipe::Rule;
use glam::{DQuat, DVec3};
use std::f64::consts::{FRAC_PI_2, PI};
use std::rc::Rc;

/// Small things are left this far off square, in radians, and this far from an edge, in metres.
const CARELESS: f64 = 0.25;
const MARGIN: f64 = 0.04;
/// A seat is no further than this from its table.
const SEAT_GAP: f64 = 0.6;

impl Scout {
    pub(super) fn on_a_surface(
        &mut self,
        room: &Room,
        wanted: &Wanted,
        attempt: usize,
        dice: &mut Dice,
    ) -> Result<Candidate, Stop> {
        let line = wanted.line(room);
        let is_support = |solid: &Solid<u32>| wanted.names(line.placing, solid.prop());
        if let Some((near, metres)) = focus(room, wanted, attempt, dice) {
            let piece = wanted.piece(room);
            let (point, turn) = alongside(room, wanted, &near, metres, attempt, dice);
            let turned = |ground: &Ground, beside: &Figure, dice: &mut Dice| {
                turn.filter(|_| room.is_floor(ground)).unwrap_or_else(|| heading(room, wanted, ground, beside, dice))
            };
            if !matches!(line.rule(), Rule::On(_)) {
                let (ground, is_floor) = floor(room, wanted, point.with_y(near.extent.min.y), None)?;
                same_room(room, &near, &ground)?;
                return rest(room, wanted, ground, turned(&ground, &near, dice), &is_floor);
            }
            let layers = room.layers(
                point.with_y(near.extent.max.y + metres),
                near.size().y + 2.0 * metres + piece.size.y,
                is_support,
            );
            let ground = *layers.get(dice.below(layers.len())).ok_or(Obstacle::NoSurface)?;
            let figure = ground.prop.and_then(|prop| room.figure(prop)).ok_or(Obstacle::NoSurface)?;
            return rest(room, wanted, ground, turned(&ground, &figure, dice), &is_support);
        }
        let laid =
            |dice: &mut Dice| (wanted.care == Care::Neat).then(|| setting(room, wanted, attempt, dice)).flatten();
        let (point, turn) = match self.in_a_row(room, wanted, dice)?.or_else(|| laid(dice)) {
            Some(planned) => planned,
            None => self.anywhere(room, wanted, attempt, dice, |_, _| true).ok_or(Obstacle::NoSurface)?,
        };
        on_support(room, wanted, point, turn)
    }

    /// A point of one of the tops that `accept` admits, far enough in for the prop to fit, and a heading.
    pub(super) fn anywhere(
        &self,
        room: &Room,
        wanted: &Wanted,
        attempt: usize,
        dice: &mut Dice,
        accept: impl Fn(&Figure, &Top) -> bool,
    ) -> Option<(DVec3, f64)> {
        let (id, figure) = self.support(room, wanted, dice)?;
        let tops: Vec<&Top> = figure
            .tops()
            .iter()
            .filter(|top| (wanted.care == Care::Tight || !top.is_detail) && accept(&figure, top))
            .collect();
        let top = tops.get(dice.choose(tops.iter().map(|top| top.area())))?;
        let point = top.point(dice)?;
        let ground = Ground { point, normal: DVec3::Y, prop: Some(id), is_terrain: figure.is_terrain() };
        let turn = heading(room, wanted, &ground, &figure, dice);
        if room.is_floor(&ground) && attempt > 0 {
            return Some((point, turn));
        }
        let size = Bounds::around(DVec3::ZERO, wanted.piece(room).size)
            .transformed(&glam::DAffine3::from_rotation_y(turn - figure.heading))
            .max;
        let margin = if wanted.care == Care::Tight { 0.0 } else { MARGIN };
        let play = (0.5 * (top.extent.size() - size) - margin).max(DVec3::ZERO);
        let is_centred = wanted.care == Care::Tight && attempt == 0;
        let offset = (figure.frame.inverse() * point - top.extent.centre()).clamp(-play, play) * f64::from(!is_centred);
        Some(((figure.frame * (top.extent.centre() + offset)).with_y(point.y), turn))
    }
}

/// A point near a prop. The first tries at one that must be close are square to a side of it, and have a heading away from that.
fn alongside(
    room: &Room,
    wanted: &Wanted,
    near: &Figure,
    metres: f64,
    attempt: usize,
    dice: &mut Dice,
) -> (DVec3, Option<f64>) {
    const CLOSE: f64 = 1.5;
    const SQUARE_TRIES: usize = 16;
    let (piece, is_free) =
        (wanted.piece(room), wanted.line(room).find(|rule| matches!(rule, Rule::Facing(_))).is_none());
    if wanted.care == Care::Neat && attempt < SQUARE_TRIES && metres <= CLOSE && is_free {
        let side = DQuat::from_rotation_y(FRAC_PI_2 * dice.below(4) as f64);
        let (size, gap) =
            ((side * near.size()).abs(), (0.3 * metres).max(wanted.line(room).item.gap + MARGIN).min(0.9 * metres));
        let aside = dice.either_way((0.5 * size.x - 1.5 * piece.size.x).max(0.0));
        let offset = DVec3::new(aside, 0.0, 0.5 * (size.z + piece.size.z) + gap);
        return (near.centre() + near.frame * side * offset, Some(heading_of(near.frame * side * DVec3::Z)));
    }
    let reach = near.size() * 0.5 + piece.radius() + metres * dice.share().sqrt();
    (near.centre() + near.frame * DVec3::new(dice.either_way(reach.x), 0.0, dice.either_way(reach.z)), None)
}

/// Rests a prop on what its rule names, at about a point.
pub fn on_support(room: &Room, wanted: &Wanted, point: DVec3, heading: f64) -> Result<Candidate, Stop> {
    let rule = wanted.line(room).placing;
    let is_support = |solid: &Solid<u32>| wanted.names(rule, solid.prop());
    let off = |ground: &Ground| (ground.point.y - point.y).abs();
    let layers = room.layers(point + DVec3::Y * UNEVEN, 2.0 * UNEVEN, |solid| wanted.serves(rule, solid.prop()));
    let mut ground = layers.into_iter().min_by(|a, b| off(a).total_cmp(&off(b))).ok_or(Obstacle::NoSurface)?;
    ground.normal = if room.is_floor(&ground) { ground.normal } else { DVec3::Y };
    rest(room, wanted, ground, heading, &is_support)
}

/// The heading that a `Facing` rule gives at a point, if there is one.
pub fn facing(room: &Room, wanted: &Wanted, point: DVec3) -> Option<f64> {
    let rule = wanted.line(room).find(|rule| matches!(rule, Rule::Facing(_)))?;
    nearest(room, wanted, rule, point).map(|(_, target)| heading_of(target.centre() - point))
}

/// Furniture is square to the room. Small things face the way that their shelf does, a little off square.
fn heading(room: &Room, wanted: &Wanted, ground: &Ground, beside: &Figure, dice: &mut Dice) -> f64 {
    let (quarter, any, slight) = (dice.below(4) as f64 * FRAC_PI_2, dice.either_way(PI), dice.either_way(CARELESS));
    let is_small = wanted.piece(room).radius() < 0.25 * beside.size().x.min(beside.size().z);
    facing(room, wanted, ground.point).unwrap_or_else(|| match wanted.care {
        _ if ground.is_terrain || matches!(wanted.line(room).rule(), Rule::In(_)) => any,
        Care::Tight if dice.below(4) == 0 => any,
        _ if room.is_floor(ground) => beside.heading + quarter,
        _ if beside.is_round() => any,
        Care::Neat => beside.heading + if is_small { slight } else { 0.0 },
        _ => beside.heading + quarter,
    })
}

/// The props that stand beside a table and face it, in order.
fn seats(room: &Room, id: u32, table: &Figure) -> Vec<Rc<Figure>> {
    let mut ids: Vec<u32> = room.world().solids(&table.bounds().grown(SEAT_GAP)).into_iter().map(Solid::prop).collect();
    ids.sort_unstable();
    ids.dedup();
    let is_a_seat = |seat: &Rc<Figure>| {
        let ahead = seat.centre() + seat.forward() * (0.5 * seat.size().z + SEAT_GAP);
        let is_at_it =
            table.extent.distance_squared((table.frame.inverse() * ahead).with_y(table.extent.centre().y)) == 0.0;
        let is_smaller = seat.size().x * seat.size().z < table.size().x * table.size().z && seat.size().y > UNEVEN;
        is_at_it && is_smaller && (seat.extent.min.y - table.extent.min.y).abs() <= UNEVEN
    };
    ids.into_iter().filter(|&other| other != id).filter_map(|other| room.figure(other)).filter(is_a_seat).collect()
}

/// Where a table is laid: one of a kind in the middle, and one for each seat in front of that. Later tries stray further.
fn setting(room: &Room, wanted: &Wanted, attempt: usize, dice: &mut Dice) -> Option<(DVec3, f64)> {
    let (piece, (ordinal, count)) = (wanted.piece(room), wanted.ordinal);
    let id = wanted.bound_by(wanted.line(room).placing)?;
    let table = room.figure(id)?;
    let top = table.main_top()?;
    let (middle, seats) = (table.frame * top.extent.centre().with_y(top.extent.max.y), seats(room, id, &table));
    let stray = DQuat::from_rotation_y(dice.either_way(PI)) * DVec3::Z * piece.radius() * 0.15 * attempt as f64;
    let is_snug = 5.0 * piece.radius() > table.size().x.min(table.size().z);
    let (point, turn) = if count == 1 && (is_snug || !seats.is_empty()) {
        (middle, table.heading)
    } else if count <= seats.len() {
        let seat = &seats[ordinal * seats.len() / count];
        let (inward, aside) = (seat.forward(), (seat.centre() - middle).with_y(0.0).reject_from(seat.forward()));
        (middle + aside - inward * (table.reach(-inward) - 0.5 * piece.size.z - 2.0 * MARGIN), seat.heading + PI)
    } else {
        return None;
    };
    Some((point + stray, facing(room, wanted, point + stray).unwrap_or(turn)))
}
