//! The lines that are drawn in the scene.

use crate::convert::vector3;
use dragger_core::{Bounds, Grid, Placement, View};
use fyrox::core::color::Color;
use fyrox::scene::debug::{Line, SceneDrawingContext};
use glam::DVec3;

pub const HOVER: Color = Color::opaque(20, 160, 255);
pub const LOAD: Color = Color::opaque(120, 240, 220);
pub const SELECTED: Color = Color::opaque(70, 255, 90);
const LOCKED: Color = Color::opaque(170, 170, 180);
const MEASURE: Color = Color::opaque(255, 110, 200);
const SOCKET: Color = Color::opaque(255, 205, 60);
const GRID: Color = Color::opaque(235, 245, 255);
/// In metres from where a ray through a pixel starts.
const IN_FRONT: f64 = 0.2;
/// From the middle of a handle to its edge.
const HANDLE_PX: i32 = 4;
/// The grid reaches this many cells beyond the prop, and no more than `MOST_CELLS` in all.
const SPARE_CELLS: f64 = 1.5;
const MOST_CELLS: f64 = 12.0;

/// Lines are depth tested, so they are drawn a little toward the eye, where they look the same.
pub fn draw_line(lines: &mut SceneDrawingContext, from: DVec3, to: DVec3, color: Color, view: &View) {
    let lifted = |point: DVec3| {
        let away = view.project(point).map_or(view.forward(), |pixel| view.ray(pixel).direction);
        vector3(point - away * view.metres(3.0, point))
    };
    lines.add_line(Line { begin: lifted(from), end: lifted(to), color });
}

/// Lines are one pixel wide, so three side by side make a bold one.
pub fn draw_bold_line(lines: &mut SceneDrawingContext, [from, to]: [DVec3; 2], color: Color, view: &View) {
    let pixel = view.metres(0.9, from);
    for shift in [DVec3::ZERO, view.up() * pixel, view.up().cross(view.forward()) * pixel] {
        draw_line(lines, from + shift, to + shift, color, view);
    }
}

/// A bold line that shows through whatever is before it, as a handle must in a wood.
pub fn draw_line_in_front(lines: &mut SceneDrawingContext, ends: [DVec3; 2], color: Color, view: &View) {
    // The same pixels, just beyond the camera's near plane.
    let near = |point: DVec3| Some(view.ray(view.project(point)?).at(IN_FRONT));
    match ends.map(near) {
        [Some(from), Some(to)] => draw_bold_line(lines, [from, to], color, view),
        _ => draw_bold_line(lines, ends, color, view),
    }
}

/// A solid square that can be dragged.
pub fn draw_handle(lines: &mut SceneDrawingContext, at: DVec3, color: Color, view: &View) {
    let (up, right) = (view.up() * view.metres(1.0, at), view.forward().cross(view.up()) * view.metres(1.0, at));
    for row in (-HANDLE_PX..=HANDLE_PX).map(f64::from) {
        let ends = [-1.0, 1.0].map(|side| at + up * row + right * side * f64::from(HANDLE_PX));
        draw_line_in_front(lines, ends, color, view);
    }
}

/// The edges of a box.
pub fn draw_box(lines: &mut SceneDrawingContext, corners: &[DVec3; 8], color: Color, view: &View) {
    for from in 0..8 {
        for axis in [1, 2, 4].into_iter().filter(|axis| from & axis == 0) {
            draw_bold_line(lines, [corners[from], corners[from | axis]], color, view);
        }
    }
}

/// Gives each prop one box: the first that it is asked for.
#[derive(Default)]
pub struct Outlines(Vec<Bounds>);

impl Outlines {
    /// Notes a box, and says whether it is the first there.
    pub fn claim(&mut self, corners: &[DVec3; 8]) -> bool {
        let own = Bounds::of(*corners);
        let is_it =
            |other: &Bounds| other.min.distance(own.min).max(other.max.distance(own.max)) <= 0.1 * own.size().length();
        let is_first = !self.0.iter().any(is_it);
        self.0.push(own);
        is_first
    }

    /// A box, if it is the first there.
    pub fn draw(&mut self, lines: &mut SceneDrawingContext, corners: &[DVec3; 8], color: Color, view: &View) {
        if self.claim(corners) {
            draw_box(lines, corners, color, view);
        }
    }

    /// A grey box, with a padlock above it.
    pub fn draw_locked(&mut self, lines: &mut SceneDrawingContext, corners: &[DVec3; 8], view: &View) {
        // In pixels: round the body from the shackle's left foot, and then over the shackle.
        const PADLOCK: [[f64; 2]; 11] = [
            [-4.0, 16.0],
            [7.0, 16.0],
            [7.0, 6.0],
            [-7.0, 6.0],
            [-7.0, 16.0],
            [-4.0, 16.0],
            [-4.0, 21.0],
            [-2.0, 24.0],
            [2.0, 24.0],
            [4.0, 21.0],
            [4.0, 16.0],
        ];
        self.draw(lines, corners, LOCKED, view);
        let bounds = Bounds::of(*corners);
        let (top, right) = (bounds.centre().with_y(bounds.max.y), view.forward().cross(view.up()));
        let points = PADLOCK.map(|[across, up]| top + (right * across + view.up() * up) * view.metres(1.0, top));
        points.windows(2).for_each(|ends| draw_line(lines, ends[0], ends[1], Color::WHITE, view));
    }
}

/// A box with its sides crossed out, which no colour is needed to tell from a selection.
pub fn draw_warning(lines: &mut SceneDrawingContext, corners: &[DVec3; 8], color: Color, view: &View) {
    draw_box(lines, corners, color, view);
    for from in 0..8 {
        for across in [3, 6].into_iter().filter(|across| from < from ^ across) {
            draw_line(lines, corners[from], corners[from ^ across], color, view);
        }
    }
}

/// A line with a tick across each end.
pub fn draw_measure(lines: &mut SceneDrawingContext, [from, to]: [DVec3; 2], view: &View) {
    let tick = (to - from).cross(view.forward()).normalize_or_zero() * view.metres(4.0, from);
    for line in [[from, to], [from - tick, from + tick], [to - tick, to + tick]] {
        draw_bold_line(lines, line, MEASURE, view);
    }
}

pub fn draw_socket(lines: &mut SceneDrawingContext, at: DVec3, view: &View) {
    let size = view.metres(4.0, at);
    draw_box(lines, &Bounds::around(at, DVec3::splat(size)).corners(), SOCKET, view);
}

pub fn draw_placement<Id>(lines: &mut SceneDrawingContext, placement: &Placement<Id>, view: &View) {
    if let Some(color) = super::tint::warning(placement) {
        draw_warning(lines, &placement.corners, color.to_opaque(), view);
    }
    // A grid that is too fine to make out would only hide what is under it.
    if let Some(grid) = placement.grid.as_ref().filter(|grid| grid.steps[0].length() >= view.metres(8.0, grid.point)) {
        draw_grid(lines, grid, placement.corners[0].distance(placement.corners[7]) * 0.5, view);
    }
}

/// A disc of the grid. Lines cannot be translucent, so it fades by shrinking to crosses.
fn draw_grid(lines: &mut SceneDrawingContext, grid: &Grid, prop_radius: f64, view: &View) {
    let radius = (prop_radius / grid.steps[0].length() + SPARE_CELLS).min(MOST_CELLS) + 0.5;
    let cells = radius as i32;
    for (x, y) in (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |y| (f64::from(x), f64::from(y)))) {
        let arm = ((radius - x.hypot(y)) * 0.4).min(0.5);
        let point = grid.point + grid.steps[0] * x + grid.steps[1] * y;
        for step in grid.steps.into_iter().filter(|_| arm > 0.0) {
            draw_line(lines, point - step * arm, point + step * arm, GRID, view);
        }
    }
}
