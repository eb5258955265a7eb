//! Where a prop might go: a file for each kind of rule.

mod around;
mod inside;
mod lattice;
mod on;
mod rest;
mod wall;

use super::faces::Urn;
use super::figure::Figure;
use super::outcome::Obstacle;
use super::room::{Occupant, Room};
use super::trial::{Candidate, Care, Stop, Wanted, nearest};
use crate::edit::dice::Dice;
use crate::level::recipe::Rule;
use glam::DVec3;
use std::cell::OnceCell;
use std::f64::consts::{FRAC_PI_4, PI};
use std::ops::Range;
use std::rc::Rc;

/// What only faces something is looked for within this many metres of it.
const IN_SIGHT: f64 = 3.0;

/// What one line has learnt of where its props can go.
#[derive(Default)]
pub struct Scout {
    /// The props that it goes on or in, by their surfaces' area.
    supports: OnceCell<Urn<u32>>,
    /// The care that its rows allow, and the places in them that are still to be tried, with their headings.
    lattice: Option<(Care, Vec<(DVec3, f64)>)>,
    walls: wall::Walls,
    /// How far round from a table's front its first seat is, so that all tables are alike.
    first_seat: Option<f64>,
}

impl Scout {
    /// A line that goes against some walls goes on with the runs there that are about as deep as it is.
    pub fn new(room: &Room, line: usize, walls: &[u32]) -> Self {
        const ALIKE: f64 = 0.2;
        let (mut scout, line) = (Self::default(), &room.compiled.lines[line]);
        let is_alike = |other: &Occupant| {
            let (depth, is_there) =
                (line.pieces[0].size.z, other.needs.first().is_some_and(|wall| walls.binary_search(wall).is_ok()));
            is_there
                && (other.figure.size().z - depth).abs() <= ALIKE * depth
                && room.compiled.lines[other.line].item.gap == 0.0
        };
        if matches!(line.rule(), Rule::Against(_)) && line.item.gap == 0.0 {
            room.everything().filter(|(_, other)| is_alike(other)).for_each(|(id, _)| scout.took(room, id));
            scout.walls.inherit_runs();
        }
        scout
    }

    pub fn find(&mut self, room: &Room, wanted: &Wanted, attempt: usize, dice: &mut Dice) -> Result<Candidate, Stop> {
        match wanted.line(room).rule() {
            Rule::Against(_) | Rule::Hang(..) => self.on_a_wall(room, wanted, attempt, dice),
            Rule::In(_) => self.inside(room, wanted, attempt, dice),
            _ => self.on_a_surface(room, wanted, attempt, dice),
        }
    }

    /// Hears of a prop that has been placed.
    pub fn took(&mut self, room: &Room, id: u32) {
        _ = self.walls.extend_run(room, id);
    }

    /// Puts a prop with each id round a table, or none.
    pub fn seat(
        &mut self,
        room: &mut Room,
        wanted: &Wanted,
        ids: Range<u32>,
        attempt: usize,
        dice: &mut Dice,
    ) -> Result<(), Stop> {
        let near = wanted.bound.and_then(|(_, id)| room.figure(id)).map(|figure| figure.centre());
        let table =
            near.and_then(|near| nearest(room, wanted, wanted.line(room).placing, near)).ok_or(Obstacle::NoMatch)?;
        let usual = *self.first_seat.get_or_insert_with(|| FRAC_PI_4 * dice.below(8) as f64);
        let start = if wanted.care == Care::Neat { usual + FRAC_PI_4 * attempt as f64 } else { dice.either_way(PI) };
        around::seat(room, wanted, &table, ids, start, attempt, dice)
    }

    /// One of the props that the line goes on or in.
    fn support(&self, room: &Room, wanted: &Wanted, dice: &mut Dice) -> Option<(u32, Rc<Figure>)> {
        let rule = wanted.line(room).placing;
        let id = wanted.bound_by(rule).or_else(|| self.supports(room, wanted).draw(dice).copied())?;
        Some((id, room.figure(id)?))
    }

    fn supports(&self, room: &Room, wanted: &Wanted) -> &Urn<u32> {
        let area = |id: u32| room.figure(id).map_or(0.0, |figure| figure.tops().iter().map(|top| top.area()).sum());
        self.supports
            .get_or_init(|| wanted.matches[wanted.line(room).placing].iter().map(|&id| (area(id), id)).collect())
    }
}

/// A prop that the wanted one has to be near, and how near. Where its own surface may be the smaller, some tries have none.
fn focus(room: &Room, wanted: &Wanted, attempt: usize, dice: &mut Dice) -> Option<(Rc<Figure>, f64)> {
    let line = wanted.line(room);
    let is_counted_by = |rule: usize| {
        wanted.bound_by(rule).is_some() && matches!(line.item.rules[rule], Rule::Near(..) | Rule::Facing(_))
    };
    let mut nears: Vec<usize> =
        (0..line.item.rules.len()).filter(|&rule| matches!(line.item.rules[rule], Rule::Near(..))).collect();
    // The fewer things it may be near, the more that says.
    nears.sort_by_key(|&rule| wanted.matches[rule].len());
    let latest =
        room.next_id().checked_sub(1 + dice.below(if attempt.is_multiple_of(2) { 3 } else { wanted.ordinal.0 }) as u32);
    let latest = latest
        .into_iter()
        .chain(room.next_id().checked_sub(1))
        .find(|&id| room.standing(id).is_some_and(|other| other.line == wanted.line));
    let mut of_rule = |rule: usize| {
        let matches = &wanted.matches[rule];
        Some((rule, wanted.bound_by(rule).or(matches.get(dice.below(matches.len())).copied()).or(latest)?))
    };
    let is_needed = is_counted_by(0) || matches!(line.rule(), Rule::Near(..) | Rule::Facing(_));
    if !is_needed && (attempt % 4 == 3 || wanted.bound_by(line.placing).is_some()) {
        return None;
    }
    let rules =
        [0].into_iter().filter(|&rule| is_counted_by(rule)).chain(nears).chain(is_needed.then_some(line.placing));
    let (rule, id) = rules.into_iter().find_map(&mut of_rule)?;
    let metres = if let Rule::Near(_, metres) = line.item.rules[rule] { metres } else { IN_SIGHT };
    Some((room.figure(id)?, metres))
}
