//! Rows and columns, for the tables that seats will go round.

use super::Scout;
use super::on::{facing, on_support};
use crate::edit::dice::Dice;
use crate::geometry::Bounds;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::room::Room;
use crate::layout::recipe::trial::{Care, Stop, Wanted, judge};
use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use std::f64::consts::FRAC_PI_2;

const LATTICES: usize = 24;
/// The free floor is felt out at this share of the closest pitch, with no more points than this for each prop.
const FEELERS: f64 = 0.3;
const MOST_POINTS: f64 = 100.0;
/// Rows are no further apart than this many times the least, however large the floor.
const AIRIEST: f64 = 1.8;

fn points(start: DVec2, pitch: DVec2, counts: DVec2) -> impl Iterator<Item = DVec2> {
    (0..counts.x as u32)
        .flat_map(move |x| (0..counts.y as u32).map(move |z| start + pitch * DVec2::new(x.into(), z.into())))
}

impl Scout {
    /// The next place in the line's rows. Where those are too close for this much care, every try fails, so that none is put astray.
    pub(super) fn in_a_row(
        &mut self,
        room: &Room,
        wanted: &Wanted,
        dice: &mut Dice,
    ) -> Result<Option<(DVec3, f64)>, Stop> {
        if self.lattice.is_none() && wanted.line(room).seat_depth > 0.0 && wanted.bound.is_none() {
            let (first, mut best) = (dice.below(2), (Care::Neat, Vec::new()));
            for (care, quarters) in
                [Care::Neat, Care::Loose].into_iter().flat_map(|care| [(care, first), (care, 1 - first)])
            {
                if best.1.len() < wanted.ordinal.1 {
                    let places = self.lay_out(room, &Wanted { care, ..*wanted }, quarters, dice).unwrap_or_default();
                    best = if places.len() > best.1.len() { (care, places) } else { best };
                }
            }
            self.lattice = Some(best);
        }
        match &mut self.lattice {
            Some((care, places)) if wanted.care < *care && !places.is_empty() => Err(Obstacle::NoRoom.into()),
            Some((care, places)) if wanted.care == *care => Ok(places.pop()),
            _ => Ok(None),
        }
    }

    /// A lattice over the free floor that has a place for every prop, or else the one with the most.
    fn lay_out(&self, room: &Room, wanted: &Wanted, quarters: usize, dice: &mut Dice) -> Option<Vec<(DVec3, f64)>> {
        let (line, count) = (wanted.line(room), wanted.ordinal.1);
        let (_, first) = self.support(room, wanted, dice).filter(|(_, floor)| !floor.is_terrain())?;
        let height = first.main_top()?.extent.max.y;
        let floors = wanted.matches[line.placing].iter().filter_map(|&id| room.figure(id));
        let extent = Bounds::of(
            floors
                .flat_map(|floor| floor.extent.corners().map(|corner| first.frame.inverse() * (floor.frame * corner))),
        );

        let widest = line.pieces.iter().fold(DVec2::ZERO, |all, piece| all.max(piece.size.xz()));
        let closest = if quarters == 0 { widest } else { widest.yx() }
            + (2.0 * line.seat_depth + 1.25 * wanted.care.behind_seats(room.compiled.walkway))
                .max(line.item.gap + 0.01);
        let place = |cell: DVec2| {
            let point = first.frame * DVec3::new(cell.x, height, cell.y);
            let heading = facing(room, wanted, point).unwrap_or(first.heading + quarters as f64 * FRAC_PI_2);
            judge(room, wanted, &on_support(room, wanted, point, heading).ok()?).ok().map(|_| (point, heading))
        };
        let span = extent.size().xz();
        let pitch = closest
            * FEELERS.max((span.element_product() / closest.element_product() / MOST_POINTS / count as f64).sqrt());
        let feelers =
            points(extent.min.xz() + pitch * DVec2::new(dice.share(), dice.share()), pitch, (span / pitch).ceil());
        let free = Bounds::of(feelers.filter(|&cell| place(cell).is_some()).map(|cell| cell.extend(0.0)));
        (!free.is_empty()).then_some(())?;
        // Its edges are somewhere between the last feelers on it and the first off it.
        let (middle, span) = (free.centre().xy(), free.size().xy() + pitch);
        let most = (span / closest + 1.0).floor().min(DVec2::splat(count as f64 * 4.0));
        let mut best: Vec<(DVec3, f64)> = Vec::new();
        for round in 0..LATTICES {
            // Each round has more places than the last, and strays further from the middle.
            let (fuller, stray) = (1.0 + 0.1 * round as f64, round as f64 / LATTICES as f64);
            let columns = (most.x * (count as f64 * fuller / most.element_product()).sqrt() + dice.share())
                .floor()
                .clamp(1.0, most.x);
            let counts = DVec2::new(columns, (count as f64 * fuller / columns).ceil().min(most.y));
            let even = free.size().xy() / (counts - 1.0 + DVec2::new(dice.share(), dice.share()) * 0.5).max(DVec2::ONE);
            let pitch = even.clamp(closest, AIRIEST * closest);
            let play = (span - pitch * (counts - 1.0)).max(DVec2::ZERO) * 0.25 + pitch * stray * 0.5;
            let start =
                middle - 0.5 * pitch * (counts - 1.0) + DVec2::new(dice.either_way(play.x), dice.either_way(play.y));
            let places: Vec<(DVec3, f64)> = points(start, pitch, counts).filter_map(place).collect();
            best = if places.len() > best.len() { places } else { best };
            if best.len() >= count {
                break;
            }
        }
        best.reverse();
        Some(best)
    }
}
