//! Meshes as heights on a grid. Here X and Y are in cells, and Z is the height.

use super::tree::{Contents, Node, Tree};
use super::{Bounds, Effort, Mesh, Placed};
use glam::{BVec4A, DVec3, IVec2, Mat3A, Vec2, Vec3A, Vec3Swizzles, Vec4};
use std::ops::{Deref, DerefMut};

/// A part of a mesh that is no more cells across than this is drawn as its box.
const SPECK: f32 = 1.6;
/// A triangle that reaches no further than this into a cell is not in it.
const EDGE: f32 = 1e-3;

/// A stroke is about a quarter of the work of a unit of effort.
const STROKES_IN_A_UNIT: i64 = 4;

/// The centres of a strip's cells, from its left edge.
const CENTRES: Vec4 = Vec4::new(0.5, 1.5, 2.5, 3.5);

/// What one piece of a mesh has in four cells of a row. Most pieces are no wider, so a row is one step with no branch.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// The first cell's place, row by row.
    pub cell: usize,
    /// +∞ in a cell that it is not in.
    pub low: Vec4,
    /// −∞ in a cell that it is not in.
    pub high: Vec4,
    /// Its height over each cell's centre, or −∞ where it is not over that.
    pub at_centre: Vec4,
    /// 1 if it faces up, −1 if it faces down, and 0 for a speck.
    pub facing: f32,
}

/// A height in each cell of a canvas, row by row.
#[derive(Clone, Debug)]
pub struct Heights(Vec<f32>);

impl Heights {
    pub fn new(canvas: &Canvas, height: f32) -> Self {
        // The last strip may run past the end.
        Self(vec![height; canvas.cells() + 3])
    }

    /// Raises four cells to at least these heights.
    #[inline(always)]
    pub fn raise(&mut self, cell: usize, to: Vec4) {
        let four = &mut self.0[cell..cell + 4];
        to.max(Vec4::from_slice(four)).write_to_slice(four);
    }

    /// Lowers four cells to at most these heights.
    #[inline(always)]
    pub fn lower(&mut self, cell: usize, to: Vec4) {
        let four = &mut self.0[cell..cell + 4];
        to.min(Vec4::from_slice(four)).write_to_slice(four);
    }
}

impl Deref for Heights {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl DerefMut for Heights {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

/// The cells that are drawn in, and the heights that matter.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub size: IVec2,
    pub lowest: f64,
    /// Below this height, only the faces of a closed mesh that look up are drawn.
    pub undersides_from: f64,
    pub highest: f64,
}

impl Canvas {
    pub fn cells(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: DVec3::Z * self.lowest, max: self.size.as_dvec2().extend(self.highest) }
    }

    pub fn draw(&self, placed: &Placed, effort: &Effort, visit: impl FnMut(Strip)) {
        // Terrain is large, so the numbers are made small before they are rounded.
        let near = placed.transform.inverse().transform_point3(self.bounds().centre());
        let bounds = placed.mesh.bounds();
        let origin = if near.is_finite() { near.clamp(bounds.min, bounds.max) } else { bounds.centre() }.as_vec3();
        let linear = Mat3A::from(placed.transform.matrix3.as_mat3());
        let mut pen = Pen {
            canvas: self,
            mesh: placed.mesh,
            tree: placed.mesh.tree(),
            origin: origin.into(),
            linear,
            spread: linear.abs(),
            undersides_from: if placed.mesh.is_closed() { self.undersides_from as f32 } else { f32::NEG_INFINITY },
            winding: placed.transform.matrix3.determinant().signum() as f32,
            offset: placed.transform.transform_point3(origin.as_dvec3()).as_vec3a(),
            limits: [self.bounds().min.as_vec3a(), self.bounds().max.as_vec3a()],
            left: effort.left().saturating_mul(STROKES_IN_A_UNIT),
            visit,
        };
        let before = pen.left;
        pen.draw_node(pen.tree.root());
        effort.spend((2 + (before - pen.left) / STROKES_IN_A_UNIT) as usize);
    }
}

struct Pen<'a, F> {
    canvas: &'a Canvas,
    mesh: &'a Mesh,
    tree: &'a Tree,
    /// A point of the mesh goes to `linear * (point - origin) + offset`.
    origin: Vec3A,
    linear: Mat3A,
    offset: Vec3A,
    /// Carries a box's half size.
    spread: Mat3A,
    /// −1 for a mirrored mesh.
    winding: f32,
    undersides_from: f32,
    limits: [Vec3A; 2],
    /// The strokes that it may still make.
    left: i64,
    visit: F,
}

impl<F: FnMut(Strip)> Pen<'_, F> {
    #[inline(always)]
    fn place(&self, point: Vec3A) -> Vec3A {
        self.linear * (point - self.origin) + self.offset
    }

    #[inline(always)]
    fn is_on_the_canvas(&self, min: Vec3A, max: Vec3A) -> bool {
        (min.cmple(self.limits[1]) & max.cmpge(self.limits[0])).all()
    }

    fn draw_node(&mut self, node: &Node) {
        let [low, high] = node.corners();
        let (centre, half) = (self.place((low + high) * 0.5), self.spread * ((high - low) * 0.5));
        self.left -= 2;
        if self.left <= 0 || !self.is_on_the_canvas(centre - half, centre + half) {
            return;
        }
        if half.x.max(half.y) <= 0.5 * SPECK {
            return self.draw_box(centre - half, centre + half);
        }
        match self.tree.contents(node) {
            Contents::Children([left, right]) => {
                self.draw_node(left);
                self.draw_node(right);
            }
            Contents::Triangles(triangles) => {
                for &index in triangles {
                    let [a, b, c] = self.mesh.corners(index);
                    self.draw_triangle(self.place(a), self.place(b), self.place(c));
                }
            }
        }
    }

    /// The first cell that a box is in, and the one past the last.
    #[inline(always)]
    fn range(&self, min: Vec3A, max: Vec3A) -> [IVec2; 2] {
        let cell = |end: Vec3A| end.max(Vec3A::ZERO).min(self.limits[1]).xy().as_ivec2();
        [cell(min + EDGE), cell(max + (1.0 - EDGE))]
    }

    #[inline(always)]
    fn cell(&self, x: i32, y: i32) -> usize {
        (y * self.canvas.size.x + x) as usize
    }

    fn draw_box(&mut self, min: Vec3A, max: Vec3A) {
        let [from, to] = self.range(min, max);
        self.left -= 2;
        // A speck is never wider than a strip.
        let xs = CENTRES + from.x as f32;
        let is_in = xs.cmplt(Vec4::splat(to.x as f32));
        let is_across = is_in & xs.cmpge(Vec4::splat(min.x)) & xs.cmple(Vec4::splat(max.x));
        let (low, high) = (Vec4::splat(min.z), Vec4::splat(max.z));
        for y in (from.y..to.y).filter(|_| from.x < to.x) {
            let is_over = is_across & BVec4A::splat((min.y..=max.y).contains(&(y as f32 + 0.5)));
            let cell = self.cell(from.x, y);
            (self.visit)(Strip {
                cell,
                low: Vec4::select(is_in, low, Vec4::INFINITY),
                high: Vec4::select(is_in, high, Vec4::NEG_INFINITY),
                at_centre: Vec4::select(is_over, high, Vec4::NEG_INFINITY),
                facing: 0.0,
            });
        }
    }

    fn draw_triangle(&mut self, a: Vec3A, b: Vec3A, c: Vec3A) {
        let (min, max, normal) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a));
        self.left -= 2;
        if !self.is_on_the_canvas(min, max) || (max.z < self.undersides_from && normal.z * self.winding <= 0.0) {
            return;
        }
        let [from, to] = self.range(min, max);
        // Each of these has an element for each edge. `depth` is positive on the inner side.
        let (xs, ys) = (Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y));
        let sign = 1.0_f32.copysign(normal.z);
        let (per_x, per_y) = ((ys - ys.yzx()) * sign, (xs.yzx() - xs) * sign);
        let reach = (per_x.abs() + per_y.abs()) * (EDGE - 0.5);
        let is_upright = normal.z * normal.z <= 1e-8 * normal.length_squared();
        let gradient = if is_upright { Vec2::ZERO } else { normal.xy() / -normal.z };
        let spread = if is_upright { f32::INFINITY } else { 0.5 * gradient.abs().element_sum() };
        let facing = sign * self.winding;
        let inside = Vec4::splat(if is_upright { f32::INFINITY } else { 0.0 });
        self.left -= 2 + i64::from((to - from).max(IVec2::ZERO).element_product()) / 3;
        for x in (from.x..to.x).step_by(4) {
            let (centres, first_y) = (CENTRES + x as f32, from.y as f32 + 0.5);
            let is_in_range = centres.cmplt(Vec4::splat(to.x as f32));
            let depth = |edge: usize| (centres - xs[edge]) * per_x[edge] + per_y[edge] * (first_y - ys[edge]);
            let mut depths = [depth(0), depth(1), depth(2)];
            let mut height = (centres - a.x) * gradient.x + (a.z + gradient.y * (first_y - a.y));
            for y in from.y..to.y {
                let reaches = |edge: usize| depths[edge].cmpge(Vec4::splat(reach[edge]));
                let is_in = is_in_range & reaches(0) & reaches(1) & reaches(2);
                let is_over = is_in_range & depths[0].min(depths[1]).min(depths[2]).cmpge(inside);
                let cell = self.cell(x, y);
                (self.visit)(Strip {
                    cell,
                    low: Vec4::select(is_in, (height - spread).max(Vec4::splat(min.z)), Vec4::INFINITY),
                    high: Vec4::select(is_in, (height + spread).min(Vec4::splat(max.z)), Vec4::NEG_INFINITY),
                    at_centre: Vec4::select(is_over, height, Vec4::NEG_INFINITY),
                    facing,
                });
                depths = [depths[0] + per_y.x, depths[1] + per_y.y, depths[2] + per_y.z];
                height += gradient.y;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Ray;
    use glam::{DAffine3, DQuat, dvec3};

    #[test]
    fn heights_agree_with_rays_and_bound_each_cell() {
        let mesh = Mesh::sphere(5.0, 10);
        let transform = DAffine3::from_rotation_translation(DQuat::from_rotation_x(0.7), dvec3(6.3, 5.9, 0.0));
        let canvas = Canvas { size: IVec2::splat(12), lowest: -9.0, undersides_from: -9.0, highest: 9.0 };
        let [mut centres, mut highest] = [(); 2].map(|()| Heights::new(&canvas, f32::NEG_INFINITY));
        canvas.draw(&Placed { mesh: &mesh, transform }, &Effort::unlimited(), |strip| {
            centres.raise(strip.cell, strip.at_centre);
            highest.raise(strip.cell, strip.high);
        });
        let height = |x: f64, y: f64| {
            let back = transform.inverse();
            let ray = Ray::new(back.transform_point3(dvec3(x, y, 9.0)), back.transform_vector3(DVec3::NEG_Z));
            mesh.cast_ray(&ray, 99.0).map_or(f32::NEG_INFINITY, |(_, distance)| 9.0 - distance as f32)
        };
        for cell in 0..144 {
            let (x, y) = ((cell % 12) as f64, (cell / 12) as f64);
            let centre = height(x + 0.5, y + 0.5);
            assert!(centre == centres[cell] || (centre - centres[cell]).abs() < 1e-3, "cell {cell}");
            assert!([0.01, 0.99].iter().all(|by| height(x + by, y + by) <= highest[cell] + 1e-3), "cell {cell}");
        }
    }
}
