//! A quick guess at how a prop would rest after each of many slides, from its underside and the scene as heights on a grid.
//!
//! Heights at the cells' centres miss thin things, and the cells' highest points make too much of slopes. So there are both,
//! and a guess is in doubt where they differ.

mod guess;

pub use guess::Guess;

use super::cells::{ACROSS, Cells, MOST_RINGS};
use super::rest::Rest;
use crate::geometry::raster::{Canvas, Heights, Strip};
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Solid};
use crate::level::Scene;
use crate::support::judge::GIVE;
use glam::{DAffine3, DVec2, DVec3, IVec2, Vec2, Vec4};

const FINE_RINGS: i32 = 3;
/// Art is made of round numbers, and rounding would decide which cell those are in.
const OFF_ROUND_NUMBERS: f64 = 0.0382;
const NOTHING: f32 = f32::NEG_INFINITY;
/// Heights that are this near may only touch.
const SLACK: f32 = 2.0 * CONTACT as f32;

/// The heights between which something is, in each cell.
struct Spans {
    low: Heights,
    high: Heights,
}

impl Spans {
    fn new(canvas: &Canvas) -> Self {
        Self { low: Heights::new(canvas, f32::INFINITY), high: Heights::new(canvas, NOTHING) }
    }

    #[inline(always)]
    fn take_in(&mut self, cell: usize, low: Vec4, high: Vec4) {
        self.low.lower(cell, low);
        self.high.raise(cell, high);
    }
}

/// One way to sample the two.
struct Layer {
    floor: Heights,
    /// How far the prop's underside is below its lowest point in each cell, so never more than 0.
    underside: Heights,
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
    /// By each cell's highest point, and by its centre.
    highest: Layer,
    central: Layer,
    /// The underside that is there in a cell and in all those beside it.
    core: Heights,
    obstacles: Spans,
    /// A bit for each cell of a row that has an obstacle.
    obstructed: Vec<u64>,
    shape: Spans,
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
        let height = own.size().z;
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
        let own_canvas = Canvas {
            size: IVec2::splat(ACROSS as i32),
            lowest: -height - 1.0,
            undersides_from: f64::NEG_INFINITY,
            highest: 1.0,
        };
        let layer = || Layer { floor: Heights::new(&canvas, NOTHING), underside: Heights::new(&own_canvas, NOTHING) };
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
            highest: layer(),
            central: layer(),
            core: Heights::new(&own_canvas, NOTHING),
            obstacles: Spans::new(&canvas),
            obstructed: Vec::new(),
            shape: Spans::new(&own_canvas),
            plumb,
        };
        maps.draw_prop(rest, &own_canvas, &to_own);
        maps.draw_scene(rest, survey, &canvas, &to_scene, most_lift);

        // The plane is a floor only where nothing else is.
        let mut corners = Bounds::around(DVec3::ZERO, reach.extend(0.0)).corners().into_iter().take(4);
        if let Some(plane) = corners.find_map(|corner| rest.plane_beneath(survey.start + axes * corner, -deepest)) {
            for floor in [&mut maps.highest.floor, &mut maps.central.floor] {
                floor.iter_mut().for_each(|floor| *floor = if *floor == NOTHING { plane as f32 } else { *floor });
            }
        }
        maps
    }

    fn draw_prop<S: Scene>(&mut self, rest: &Rest<S>, canvas: &Canvas, to_canvas: &DAffine3) {
        let upside_down = DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0)) * *to_canvas;
        for part in &rest.turned.parts {
            canvas.draw(&part.then(&upside_down), &rest.world.effort, |strip| {
                self.shape.take_in(strip.cell, -strip.high, -strip.low);
                self.highest.underside.raise(strip.cell, strip.high);
                self.central.underside.raise(strip.cell, strip.at_centre);
            });
        }
        for cell in (1..ACROSS - 1).flat_map(|y| (1..ACROSS - 1).map(move |x| y * ACROSS + x)) {
            let around = [cell, cell - 1, cell + 1, cell - ACROSS, cell + ACROSS];
            self.core[cell] = around.into_iter().map(|cell| self.central.underside[cell]).fold(0.0, f32::min);
        }
    }

    /// Sorts the scene into floors, which are lower than `most_lift`, and obstacles.
    fn draw_scene<S: Scene>(
        &mut self,
        rest: &Rest<S>,
        survey: &Survey<S::Id>,
        canvas: &Canvas,
        to_canvas: &DAffine3,
        most_lift: f64,
    ) {
        let (Cells { axes, own, .. }, effort) = (self.cells, &rest.world.effort);
        let base = survey.start + axes.z_axis * own.min.z;
        let (waist, headroom) = (0.5 * own.size().z as f32, Vec4::splat((own.size().z + CONTACT) as f32));
        // The face that is nearest to the prop's waist says whether a cell is inside something there.
        let (mut to_any_face, mut to_inner_face) =
            (Heights::new(canvas, f32::INFINITY), Heights::new(canvas, f32::INFINITY));
        for solid in rest.world.solids(&canvas.bounds().transformed(&to_canvas.inverse())) {
            // What it would not come to rest on may still steady it.
            let floors = if rest.is_support(solid, base) { f64::NEG_INFINITY..most_lift } else { -GIVE..CONTACT };
            let (lowest_floor, highest_floor) = (Vec4::splat(floors.start as f32), Vec4::splat(floors.end as f32));
            let (placed, is_minded) = (solid.placed().then(to_canvas), (survey.minds)(solid));
            let Bounds { min, max } = placed.bounds();
            let may_enclose = is_minded && (min.z..max.z).contains(&f64::from(waist));
            canvas.draw(
                &placed,
                effort,
                #[inline(always)]
                |Strip { cell, low, high, at_centre, facing }| {
                    let is_floor = high.cmpge(lowest_floor) & high.cmplt(highest_floor) & low.cmple(headroom);
                    self.highest.floor.raise(cell, Vec4::select(is_floor, high, Vec4::NEG_INFINITY));
                    self.central.floor.raise(cell, Vec4::select(is_floor, at_centre, Vec4::NEG_INFINITY));

                    let is_obstacle = high.cmpgt(highest_floor);
                    if is_minded && is_obstacle.any() {
                        let low = Vec4::select(is_obstacle, low, Vec4::INFINITY);
                        self.obstacles.take_in(cell, low, Vec4::select(is_obstacle, high, Vec4::NEG_INFINITY));
                    }

                    if may_enclose {
                        let above = at_centre - waist;
                        let is_inner = (above * facing).cmpgt(Vec4::ZERO);
                        to_any_face.lower(cell, above.abs());
                        to_inner_face.lower(cell, Vec4::select(is_inner, above.abs(), Vec4::INFINITY));
                    }
                },
            );
        }
        for cell in (0..canvas.cells()).step_by(4) {
            let [any, inner] = [&to_any_face, &to_inner_face].map(|distances| Vec4::from_slice(&distances[cell..]));
            let is_inside = (inner - SLACK).cmplt(any);
            let low = Vec4::select(is_inside, Vec4::splat(waist), Vec4::INFINITY);
            self.obstacles.take_in(cell, low, Vec4::select(is_inside, low, Vec4::NEG_INFINITY));
        }
        let bits = |row: &[f32]| row.iter().rev().fold(0, |bits, high| bits << 1 | u64::from(*high > NOTHING));
        self.obstructed = self.obstacles.high.chunks_exact(self.width).map(bits).collect();
    }

    /// The slide to each cell near the aim, and to every other one beyond, as on a chessboard.
    pub fn slides(&self) -> impl Iterator<Item = DVec3> {
        let IVec2 { x, y } = self.rings;
        let cells = (-y..=y).flat_map(move |row| (-x..=x).map(move |column| IVec2::new(column, row)));
        let cells =
            cells.filter(|cell| cell.abs().max_element() <= FINE_RINGS || cell.element_sum() & 1 == self.parity);
        cells.map(|cell| self.cells.axes * (self.middle + cell.as_dvec2() * self.cells.size).extend(0.0))
    }
}
