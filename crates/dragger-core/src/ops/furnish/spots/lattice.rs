//! Rows and columns, for the tables that seats will go round.

use super::Scout;
use super::on::{facing, on_support};
use crate::geometry::Bounds;
use crate::ops::dice::Dice;
use crate::ops::furnish::judge::{Wanted, judge};
use crate::ops::furnish::room::Room;
use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use std::f64::consts::FRAC_PI_2;

/// Each lattice that is tried is this much closer than the last, until it is as close as the props allow.
const CLOSER: f64 = 0.9;
const LATTICES: usize = 12;
/// A lattice with more points than this for each prop is mostly off the floor.
const MOST_POINTS: f64 = 20.0;

impl Scout {
    pub(super) fn in_a_row(&mut self, room: &Room, wanted: &Wanted, dice: &mut Dice) -> Option<(DVec3, f64)> {
        if self.lattice.is_none() && wanted.line(room).seat_depth > 0.0 && wanted.bound.is_none() {
            self.lattice = Some(self.lay_out(room, wanted, dice).unwrap_or_default());
        }
        self.lattice.as_mut()?.pop()
    }

    /// The widest lattice that has a place for every prop, or else the one with the most.
    fn lay_out(&self, room: &Room, wanted: &Wanted, dice: &mut Dice) -> Option<Vec<(DVec3, f64)>> {
        let (line, count) = (wanted.line(room), wanted.ordinal.1);
        let (_, first) = self
            .support(room, wanted, dice)
            .filter(|(_, floor)| !floor.solids.iter().any(|solid| solid.is_terrain()))?;
        let height = first.tops().iter().rev().find(|top| !top.is_detail)?.extent.max.y;
        let floors = wanted.matches[line.placing].iter().filter_map(|&id| room.figure(id));
        let extent = Bounds::of(
            floors
                .flat_map(|floor| floor.extent.corners().map(|corner| first.frame.inverse() * (floor.frame * corner))),
        );
        let quarters = dice.below(2);
        let widest = line.pieces.iter().fold(DVec2::ZERO, |all, piece| all.max(piece.size.xz()));
        let closest = if quarters == 0 { widest } else { widest.yx() }
            + (2.0 * line.seat_depth + 1.25 * room.brief.walkway).max(line.item.gap + 0.01);
        let (area, span) = (self.supports(room, wanted).total(), extent.size().xz());
        let spread = (area / count as f64 / closest.element_product()).sqrt();
        let mut best: Vec<(DVec3, f64)> = Vec::new();
        for round in 0..LATTICES {
            let pitch = closest * (spread * CLOSER.powi(round as i32)).max(1.0);
            let counts = (span / pitch + DVec2::new(dice.share(), dice.share())).floor().max(DVec2::ONE);
            (counts.element_product() <= MOST_POINTS * count as f64).then_some(())?;
            // It begins nearly in the middle of the floor, and strays further each time.
            let stray = 0.05 + 0.45 * round as f64 / LATTICES as f64;
            let start = extent.centre().xz()
                + pitch * (DVec2::new(dice.either_way(stray), dice.either_way(stray)) - 0.5 * (counts - 1.0));
            let cells = (0..counts.x as u32)
                .flat_map(|x| (0..counts.y as u32).map(move |z| start + pitch * DVec2::new(x.into(), z.into())));
            let place = |cell: DVec2| {
                let point = first.frame * DVec3::new(cell.x, height, cell.y);
                let heading = facing(room, wanted, point).unwrap_or(first.heading + quarters as f64 * FRAC_PI_2);
                judge(room, wanted, &on_support(room, wanted, point, heading).ok()?).ok().map(|_| (point, heading))
            };
            let places: Vec<(DVec3, f64)> = cells.filter_map(place).collect();
            best = if places.len() > best.len() { places } else { best };
            if best.len() >= count {
                break;
            }
        }
        best.reverse();
        Some(best)
    }
}
