//! Reading the maps for one slide.

use super::{HeightMaps, NOTHING, SLACK};
use crate::geometry::tolerance::CONTACT;
use crate::place::cells::ACROSS;
use crate::support::judge::GIVE;
use glam::{DVec3, IVec2, Vec2, Vec4};

/// A prop may still stand with its centre of mass this many cells outside its contacts.
const MOST_OVERHANG: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Guess {
    /// How far it would rise from the surface's plane.
    pub lift: f64,
    /// How far inside its contacts its centre of mass would be, at most.
    pub margin: f64,
    /// How many reasons there are to distrust the guess.
    pub doubts: u8,
    /// The way out from something that its rim may be in.
    pub tight: Option<DVec3>,
}

/// The prop's underside over a part of a floor.
struct Footprint<'a> {
    /// From the cell under its first one.
    floor: &'a [f32],
    floor_width: usize,
    underside: &'a [f32],
    /// The most that the cells of each row would lift it, in four lanes.
    rows: [Vec4; ACROSS],
    /// The most of all.
    lift: f32,
}

impl<'a> Footprint<'a> {
    #[inline(always)]
    fn new(floor: &'a [f32], floor_width: usize, underside: &'a [f32]) -> Self {
        let mut footprint = Self { floor, floor_width, underside, rows: [Vec4::ZERO; ACROSS], lift: NOTHING };
        for row in 0..ACROSS {
            footprint.rows[row] = footprint.lifts(row).into_iter().fold(Vec4::NEG_INFINITY, Vec4::max);
        }
        footprint.lift = footprint.rows.into_iter().fold(Vec4::NEG_INFINITY, Vec4::max).max_element();
        footprint
    }

    /// How far each cell of a row would lift it.
    #[inline(always)]
    fn lifts(&self, row: usize) -> [Vec4; ACROSS / 4] {
        let (floor, underside) =
            (&self.floor[row * self.floor_width..][..ACROSS], &self.underside[row * ACROSS..][..ACROSS]);
        std::array::from_fn(|four| Vec4::from_slice(&floor[4 * four..]) + Vec4::from_slice(&underside[4 * four..]))
    }

    /// How many cells inside its contacts the point `plumb` is. `None` if it has nothing under it, or topples.
    fn margin(&self, plumb: Option<Vec2>) -> Option<f32> {
        // Half of sixteen directions, none of which points left. The other half are their opposites.
        const X: [Vec4; 2] = [Vec4::new(1.0, 0.92, 0.71, 0.38), Vec4::new(0.0, 0.38, 0.71, 0.92)];
        const Y: [Vec4; 2] = [Vec4::new(0.0, 0.38, 0.71, 0.92), Vec4::new(-1.0, -0.92, -0.71, -0.38)];
        let Some(plumb) = plumb.filter(|_| self.lift > NOTHING) else {
            return (self.lift > NOTHING).then_some(f32::INFINITY);
        };
        let least = Vec4::splat(self.lift - (GIVE - CONTACT) as f32);
        let mut rows = self.rows.iter().rev().fold(0_u32, |rows, row| rows << 1 | u32::from(row.cmpge(least).any()));
        let (mut ahead, mut behind) = ([Vec4::MIN; 2], [Vec4::MIN; 2]);
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            rows &= rows - 1;
            let touching =
                self.lifts(row).into_iter().rev().fold(0, |bits, four| bits << 4 | four.cmpge(least).bitmask());
            // Only a row's ends can reach furthest.
            let ends = [touching.trailing_zeros(), touching.checked_ilog2().unwrap_or(0)];
            let [left, right] = ends.map(|column| Vec2::new(column as f32, row as f32) + 0.5 - plumb);
            for half in 0..2 {
                ahead[half] = ahead[half].max(X[half] * right.x + Y[half] * right.y);
                behind[half] = behind[half].max(-(X[half] * left.x + Y[half] * left.y));
            }
        }
        let margin = ahead.into_iter().chain(behind).fold(Vec4::MAX, Vec4::min).min_element();
        (margin >= -MOST_OVERHANG).then_some(margin)
    }
}

impl HeightMaps {
    /// `None` where it surely does not stand, and beyond the maps.
    pub fn guess(&self, slide: DVec3) -> Option<Guess> {
        let at = self.cells.count(slide) - self.middle / self.cells.size + 0.5 + self.rings.as_dvec2();
        let at = Some(at.as_ivec2()).filter(|cell| at.min_element() >= 0.0 && cell.cmple(2 * self.rings).all())?;
        let (column, row, cell_size) = (at.x as usize, at.y as usize, self.cells.size.max_element());
        let first = row * self.width + column;
        let highest = Footprint::new(&self.highest.floor[first..], self.width, &self.highest.underside);
        let central = Footprint::new(&self.central.floor[first..], self.width, &self.central.underside);
        // It cannot be much lower than something that is well inside its outline.
        let least_lift = || Footprint::new(highest.floor, self.width, &self.core).lift - cell_size as f32;
        let by_highest = highest.margin(self.plumb);
        let by_central = central.margin(self.plumb).filter(|_| by_highest.is_some() || central.lift >= least_lift());
        let margin = by_highest.or(by_central)?;
        let lift = if by_highest.is_some() { highest.lift } else { central.lift };
        let tight = self.way_out(column, row, lift)?;

        let do_layers_differ = by_highest.is_none() || by_central.is_none();
        let is_on_the_brink = by_highest.into_iter().chain(by_central).all(|margin| margin < 0.5);
        // Its rim may catch on what it is thought to drop past, which nearly always spoils the guess.
        let may_catch = highest.lift > lift + 2.0 * cell_size as f32;
        let doubts = [do_layers_differ, is_on_the_brink, tight != Vec2::ZERO, may_catch, may_catch];
        Some(Guess {
            lift: lift.into(),
            margin: (f64::from(margin) + 1.5) * cell_size,
            doubts: doubts.into_iter().map(u8::from).sum(),
            tight: (self.cells.axes * tight.as_dvec2().extend(0.0)).try_normalize(),
        })
    }

    /// The axis that leads away from what its rim is in, which is zero if it is clear. `None` if it is deeper in something than that.
    fn way_out(&self, column: usize, row: usize, lift: f32) -> Option<Vec2> {
        let (mut away, mut is_clear) = (Vec2::ZERO, true);
        for y in 0..ACROSS {
            let mut bits = (self.obstructed[row + y] >> column) & ((1 << ACROSS) - 1);
            while bits != 0 {
                let x = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let cell = (row + y) * self.width + column + x;
                let (low, high) = (self.obstacles.low[cell] + SLACK, self.obstacles.high[cell] - SLACK);
                let is_in = |at: IVec2| {
                    let own = (at.y * ACROSS as i32 + at.x) as usize;
                    at.min_element() >= 0
                        && at.max_element() < ACROSS as i32
                        && self.shape.low[own] + lift < high
                        && low < self.shape.high[own] + lift
                };
                let at = IVec2::new(x as i32, y as i32);
                if is_in(at) {
                    let ways = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
                    away -= ways.into_iter().filter(|way| !is_in(at + *way)).reduce(|a, b| a + b)?.as_vec2();
                    is_clear = false;
                }
            }
        }
        let axis = if away.x.abs() >= away.y.abs() { Vec2::X * away.x.signum() } else { Vec2::Y * away.y.signum() };
        Some(if is_clear { Vec2::ZERO } else { axis })
    }
}
