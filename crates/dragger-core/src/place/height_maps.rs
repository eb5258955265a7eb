//! A quick guess at how a prop would rest after each of many slides, from its underside and the scene as heights on a grid.
//!
//! Heights at the cells' centres miss thin things, and the cells' highest points make too much of slopes. So there are both,
//! and a guess is in doubt where they differ.

use super::cells::{ACROSS, Cells, MOST_RINGS};
use super::rest::Rest;
use crate::geometry::raster::{Canvas, Fragment};
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid};
use crate::level::Scene;
use crate::support::judge::GIVE;
use glam::{BVec4A, DAffine3, DVec2, DVec3, IVec2, Vec2, Vec4};

const FINE_RINGS: i32 = 3;
/// Art is made of round numbers, and rounding would decide which cell those are in.
const OFF_ROUND_NUMBERS: f64 = 0.0382;
const NOTHING: f32 = f32::NEG_INFINITY;
/// Heights that are this near may only touch.
const SLACK: f32 = 2.0 * CONTACT as f32;

/// The heights between which something is, in one cell.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
}

impl Span {
    const EMPTY: Self = Self { low: f32::INFINITY, high: NOTHING };

    #[inline]
    fn take_in(&mut self, low: f32, high: f32) {
        self.low = if low < self.low { low } else { self.low };
        raise(&mut self.high, high);
    }

    fn meets(self, other: Self, lift: f32) -> bool {
        self.low + lift < other.high - SLACK && other.low + SLACK < self.high + lift
    }
}

/// `f32::max` minds NaN, which is too slow for every cell.
#[inline]
fn raise(height: &mut f32, to: f32) {
    *height = if to > *height { to } else { *height };
}

/// One way to sample the two.
struct Layer {
    floor: Vec<f32>,
    underside: Underside,
}

/// How far the prop's underside is below its lowest point in each cell, so never more than 0.
type Underside = [f32; ACROSS * ACROSS];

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

pub struct HeightMaps {
    cells: Cells,
    rings: IVec2,
    /// The slide to the middle cell. Cells belong to the world and not to the aim, so that a small
    /// foothold is not found in one frame and missed in the next.
    middle: DVec2,
    /// The middle cell's colour on the world's chessboard.
    parity: i32,

    width: usize,
    layers: [Layer; 2],
    /// The underside that is there in a cell and in all those beside it.
    core: Underside,
    obstacles: Vec<Span>,
    /// A bit for each cell of a row that has an obstacle.
    obstructed: Vec<u64>,
    shape: [Span; ACROSS * ACROSS],
    /// The point beneath its centre of mass, in cells, if it has to balance.
    plumb: Option<Vec2>,
}

/// What the maps are to cover.
pub struct Survey<'a, Id> {
    /// The pivot, on the surface's plane.
    pub start: DVec3,
    /// No part of the prop's box that is further from the aim than this is worth a guess.
    pub nearness: f64,

    pub minds: &'a dyn Fn(&Solid<Id>) -> bool,
    /// Its centre of mass from its pivot, if it has to balance.
    pub centre: Option<DVec3>,
}

impl HeightMaps {
    pub fn new<S: Scene>(rest: &Rest<S>, cells: Cells, survey: &Survey<S::Id>) -> Self {
        let Cells { axes, size: cell, own, reach } = cells;
        let (height, effort) = (own.size().z, &rest.world.effort);
        let rings = (reach / cell).ceil().min(DVec2::splat(MOST_RINGS)).as_ivec2();
        let at = (axes.transpose() * survey.start).truncate() / cell + OFF_ROUND_NUMBERS;
        let middle = (at.round() - at) * cell;

        // From the prop's pivot to its own cells, and from the world to the scene's.
        let corner = (own.centre().truncate() - 0.5 * ACROSS as f64 * cell).extend(own.min.z);
        let to_own =
            DAffine3::from_scale(cell.extend(1.0).recip()) * DAffine3::from_mat3_translation(axes.transpose(), -corner);
        let first = survey.start + axes * (middle - rings.as_dvec2() * cell).extend(0.0);
        let to_scene = to_own * DAffine3::from_translation(-first);

        let most_lift = rest.body.step().min(survey.nearness) + CONTACT;
        let deepest = height.max(rest.body.step()).min(height + survey.nearness) + CONTACT;
        let canvas = Canvas {
            size: rings * 2 + ACROSS as i32,
            lowest: -deepest,
            undersides_from: -GIVE,
            highest: most_lift + height,
        };
        let layer = || Layer { floor: vec![NOTHING; canvas.cells()], underside: [NOTHING; ACROSS * ACROSS] };
        let plumb = survey.centre.map(|centre| {
            let above = (centre.dot(axes.z_axis) - own.min.z) / axes.z_axis.y;
            to_own.transform_point3(centre - DVec3::Y * above).truncate().as_vec2()
        });
        let mut maps = Self {
            cells,
            rings,
            middle,
            parity: at.round().element_sum().rem_euclid(2.0) as i32,
            width: canvas.size.x as usize,
            layers: [layer(), layer()],
            core: [NOTHING; ACROSS * ACROSS],
            obstacles: vec![Span::EMPTY; canvas.cells()],
            obstructed: Vec::new(),
            shape: [Span::EMPTY; ACROSS * ACROSS],
            plumb,
        };

        let upside_down = DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0)) * to_own;
        let own_canvas = Canvas {
            size: IVec2::splat(ACROSS as i32),
            lowest: -height - 1.0,
            undersides_from: f64::NEG_INFINITY,
            highest: 1.0,
        };
        for part in &rest.turned.parts {
            own_canvas.draw(&part.then(&upside_down), effort, &mut |fragment| maps.add_own(fragment));
        }
        for cell in (1..ACROSS - 1).flat_map(|y| (1..ACROSS - 1).map(move |x| y * ACROSS + x)) {
            let around =
                [cell, cell - 1, cell + 1, cell - ACROSS, cell + ACROSS].map(|cell| maps.layers[1].underside[cell]);
            maps.core[cell] = around.into_iter().fold(0.0, f32::min);
        }
        let base = survey.start + axes.z_axis * own.min.z;
        // The face that is nearest to the prop's middle says whether a cell is inside something there.
        let (waist, headroom) = (0.5 * height as f32, (height + CONTACT) as f32);
        let mut nearest = vec![Face { distance: f32::INFINITY, is_seen_from_inside: false }; canvas.cells()];
        for solid in rest.world.solids(&canvas.bounds().transformed(&to_scene.inverse())) {
            // What it would not come to rest on may still steady it.
            let floors =
                if rest.is_support(solid, base) { NOTHING..most_lift as f32 } else { -GIVE as f32..CONTACT as f32 };
            let is_minded = (survey.minds)(solid);

            canvas.draw(&solid.placed().then(&to_scene), effort, &mut |fragment| {
                if floors.contains(&fragment.high) && fragment.low <= headroom {
                    maps.add_floor(fragment);
                } else if is_minded && fragment.high > floors.end {
                    maps.obstacles[fragment.cell].take_in(fragment.low, fragment.high);
                }
                let is_seen_from_inside = is_minded && (fragment.at_centre - waist) * fragment.facing > 0.0;
                let distance = (fragment.at_centre - waist).abs() - if is_seen_from_inside { SLACK } else { 0.0 };
                if distance < nearest[fragment.cell].distance {
                    nearest[fragment.cell] = Face { distance, is_seen_from_inside };
                }
            });
        }
        for (span, _) in maps.obstacles.iter_mut().zip(nearest).filter(|(_, face)| face.is_seen_from_inside) {
            span.take_in(waist, waist);
        }
        // The plane is a floor only where nothing else is.
        let mut corners = Bounds::around(DVec3::ZERO, reach.extend(0.0)).corners().into_iter().take(4);
        if let Some(plane) = corners.find_map(|corner| rest.plane_beneath(survey.start + axes * corner, -deepest)) {
            let cells = maps.layers.iter_mut().flat_map(|layer| &mut layer.floor);
            cells.filter(|floor| **floor == NOTHING).for_each(|floor| *floor = plane as f32);
        }
        let bits = |row: &[Span]| row.iter().rev().fold(0, |bits, span| bits << 1 | u64::from(span.high > NOTHING));
        maps.obstructed = maps.obstacles.chunks(maps.width).map(bits).collect();
        maps
    }

    #[inline]
    fn add_own(&mut self, Fragment { cell, low, high, at_centre, .. }: Fragment) {
        self.shape[cell].take_in(-high, -low);
        for (layer, height) in self.layers.iter_mut().zip([high, at_centre]) {
            raise(&mut layer.underside[cell], height);
        }
    }

    #[inline]
    fn add_floor(&mut self, Fragment { cell, high, at_centre, .. }: Fragment) {
        for (layer, height) in self.layers.iter_mut().zip([high, at_centre]) {
            raise(&mut layer.floor[cell], height);
        }
    }

    /// The slide to each cell near the aim, and to every other one beyond, as on a chessboard.
    pub fn slides(&self) -> impl Iterator<Item = DVec3> {
        let IVec2 { x, y } = self.rings;
        let cells = (-y..=y).flat_map(move |row| (-x..=x).map(move |column| IVec2::new(column, row)));
        let cells =
            cells.filter(|cell| cell.abs().max_element() <= FINE_RINGS || cell.element_sum() & 1 == self.parity);
        cells.map(|cell| self.cells.axes * (self.middle + cell.as_dvec2() * self.cells.size).extend(0.0))
    }

    /// `None` where it surely does not stand, and beyond the maps.
    pub fn guess(&self, slide: DVec3) -> Option<Guess> {
        let at = (self.cells.count(slide) - self.middle / self.cells.size + 0.5).floor().as_ivec2();
        let at = Some(at + self.rings).filter(|_| at.abs().cmple(self.rings).all())?;
        let (column, row) = (at.x as usize, at.y as usize);
        let [highest, central] = self.layers.each_ref().map(|layer| self.rest(layer, row * self.width + column));
        // It cannot be much lower than something that is well inside its outline.
        let least_lift = || {
            self.lift(&self.layers[0].floor, &self.core, row * self.width + column)
                - self.cells.size.max_element() as f32
        };
        let central = central.filter(|central| highest.is_some() || central.lift >= least_lift());
        let Resting { lift, margin } = highest.or(central)?;
        let tight = self.way_out(column, row, lift)?;
        let is_on_the_brink = highest.into_iter().chain(central).all(|resting| resting.margin < 0.5);
        // Its rim may catch on what it is thought to drop past, which nearly always spoils the guess.
        let Layer { floor, underside } = &self.layers[0];
        let may_catch = highest.is_none()
            && self.lift(floor, underside, row * self.width + column)
                > lift + 2.0 * self.cells.size.max_element() as f32;
        let doubts =
            [highest.is_none() || central.is_none(), is_on_the_brink, tight != Vec2::ZERO, may_catch, may_catch];
        Some(Guess {
            lift: lift.into(),
            margin: (f64::from(margin) + 1.5) * self.cells.size.max_element(),
            doubts: doubts.into_iter().map(u8::from).sum(),
            tight: (self.cells.axes * tight.as_dvec2().extend(0.0)).try_normalize(),
        })
    }

    /// How far each cell of one of the prop's rows would lift it, with its first cell over `first`.
    #[inline(always)]
    fn lifts(&self, floor: &[f32], underside: &Underside, first: usize, row: usize) -> [Vec4; ACROSS / 4] {
        let (floor, underside) = (&floor[first + row * self.width..][..ACROSS], &underside[row * ACROSS..]);
        std::array::from_fn(|four| Vec4::from_slice(&floor[4 * four..]) + Vec4::from_slice(&underside[4 * four..]))
    }

    fn lift(&self, floor: &[f32], underside: &Underside, first: usize) -> f32 {
        let lifts = (0..ACROSS).flat_map(|row| self.lifts(floor, underside, first, row));
        lifts.fold(Vec4::splat(NOTHING), Vec4::max).max_element()
    }

    /// How it rests on one layer, unless it has nothing under it or topples.
    fn rest(&self, Layer { floor, underside }: &Layer, first: usize) -> Option<Resting> {
        let (lift, lifts) = (self.lift(floor, underside, first), |row: usize| self.lifts(floor, underside, first, row));
        let Some(plumb) = self.plumb.filter(|_| lift > NOTHING) else {
            return (lift > NOTHING).then_some(Resting { lift, margin: f32::INFINITY });
        };
        // How far the contacts reach in sixteen directions. Only each row's ends can be furthest.
        const X: [Vec4; 2] = [Vec4::new(1.0, 0.92, 0.71, 0.38), Vec4::new(0.0, -0.38, -0.71, -0.92)];
        const Y: [Vec4; 2] = [Vec4::new(0.0, 0.38, 0.71, 0.92), Vec4::new(1.0, 0.92, 0.71, 0.38)];
        let (least, mut ahead, mut behind) =
            (Vec4::splat(lift - (GIVE - CONTACT) as f32), [Vec4::MIN; 2], [Vec4::MIN; 2]);
        for row in 0..ACROSS {
            let touching = lifts(row).map(|lifts| BVec4A::bitmask(lifts.cmpge(least)));
            let bits = touching.into_iter().rev().fold(0, |bits, four| bits << 4 | four);
            for column in [bits.trailing_zeros(), bits.checked_ilog2().unwrap_or(0)].into_iter().filter(|_| bits != 0) {
                let contact = Vec2::new(column as f32, row as f32) + 0.5 - plumb;
                for half in 0..2 {
                    let along = X[half] * contact.x + Y[half] * contact.y;
                    (ahead[half], behind[half]) = (ahead[half].max(along), behind[half].max(-along));
                }
            }
        }
        let margin = ahead.into_iter().chain(behind).fold(Vec4::MAX, Vec4::min).min_element();
        (margin >= -0.75).then_some(Resting { lift, margin })
    }

    /// The axis that leads away from what its rim is in, which is zero if it is clear. `None` if it is deeper in something than that.
    fn way_out(&self, column: usize, row: usize, lift: f32) -> Option<Vec2> {
        let (mut away, mut is_clear) = (Vec2::ZERO, true);
        for y in 0..ACROSS {
            let mut bits = (self.obstructed[row + y] >> column) & ((1 << ACROSS) - 1);
            while bits != 0 {
                let x = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let obstacle = self.obstacles[(row + y) * self.width + column + x];
                let is_in = |at: IVec2| {
                    at.min_element() >= 0
                        && at.max_element() < ACROSS as i32
                        && self.shape[at.y as usize * ACROSS + at.x as usize].meets(obstacle, lift)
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

#[derive(Clone, Copy)]
struct Resting {
    lift: f32,
    /// In cells.
    margin: f32,
}

#[derive(Clone, Copy)]
struct Face {
    distance: f32,
    is_seen_from_inside: bool,
}
