//! What one pass over a model's triangles shows. All of it is in the model's own box, taken as a unit cube, so it
//! holds at any size.

use super::balance::outline;
use super::triangle::{self, Triangle};
use super::{Bounds, Placed};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

/// What is this near to a side of the box is on it.
const SKIN: f64 = 0.04;
/// The heights at which the model is cut across.
const LEVELS: [f64; 3] = [0.13, 0.6, 0.85];
/// A larger model is measured by an even sample of its triangles.
const MOST_TRIANGLES: usize = 50_000;
/// A mesh remembers this many models that it is the first part of.
const MOST_KNOWN: usize = 8;

/// One of the six sides of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    pub axis: usize,
    pub is_high: bool,
}

impl End {
    pub const BOTTOM: Self = Self::at(1, false);
    pub const TOP: Self = Self::at(1, true);
    /// The usual back is first.
    pub const UPRIGHT: [Self; 4] = [Self::at(2, false), Self::at(2, true), Self::at(0, false), Self::at(0, true)];

    const fn at(axis: usize, is_high: bool) -> Self {
        Self { axis, is_high }
    }

    pub fn opposite(self) -> Self {
        Self::at(self.axis, !self.is_high)
    }

    fn index(self) -> usize {
        self.axis + 3 * usize::from(self.is_high)
    }
}

#[derive(Clone, Debug)]
pub struct Proportions {
    /// For each side, the share of it that flat faces cover, and the box of the corners that are on it.
    cover: [f64; 6],
    rims: [Bounds; 6],
    /// The box of each cut: low down, above the middle and near the top.
    pub cuts: [Bounds; LEVELS.len()],
    /// The outline of what is on its bottom.
    pub base: Vec<DVec2>,
    /// The middle of its surface.
    pub centroid: DVec3,
}

impl Proportions {
    /// The shape of some parts that fill the unit cube. It is measured once for all the instances of a model.
    pub fn of(parts: &[Placed]) -> Option<Arc<Self>> {
        let mut hasher = FxHasher::default();
        for Placed { mesh, transform } in parts {
            let [a, b] = [mesh.bounds().min, mesh.bounds().max];
            let corners = [a, a.with_x(b.x), a.with_y(b.y), a.with_z(b.z)];
            let rounded = |corner: DVec3| (transform.transform_point3(corner) * 4096.0 + 0.382).as_ivec3();
            (mesh.serial(), corners.map(rounded)).hash(&mut hasher);
        }
        Some(parts.first()?.mesh.proportions.get(hasher.finish(), || Self::measure(parts)))
    }

    fn measure(parts: &[Placed]) -> Self {
        let count = |part: &Placed| part.mesh.triangles().len();
        let stride = parts.iter().map(count).sum::<usize>().div_ceil(MOST_TRIANGLES).max(1);
        let mut shape = Self {
            cover: [0.0; 6],
            rims: [Bounds::EMPTY; 6],
            cuts: [Bounds::EMPTY; LEVELS.len()],
            base: Vec::new(),
            centroid: DVec3::ZERO,
        };
        let mut whole_area = 0.0;
        for part in parts {
            let weight = stride as f64 * part.transform.matrix3.determinant().signum();
            for corners in (0..count(part)).step_by(stride).map(|index| part.triangle(index as u32)) {
                let area = triangle::area_vector(&corners) * weight;
                shape.add(&corners, area);
                shape.centroid += (corners[0] + corners[1] + corners[2]) / 3.0 * area.length();
                whole_area += area.length();
            }
        }
        shape.centroid = if whole_area > 0.0 { shape.centroid / whole_area } else { DVec3::splat(0.5) };
        shape.base = outline(shape.base);
        shape
    }

    fn add(&mut self, corners: &Triangle, area: DVec3) {
        let bounds = triangle::bounds(corners);
        for side in End::UPRIGHT.into_iter().chain([End::BOTTOM, End::TOP]) {
            let depth = |point: DVec3| if side.is_high { 1.0 - point[side.axis] } else { point[side.axis] };
            let depths = [depth(bounds.min), depth(bounds.max)];
            if depths[0].min(depths[1]) > SKIN {
                continue;
            }
            if depths[0].max(depths[1]) <= SKIN {
                self.cover[side.index()] += (if side.is_high { area[side.axis] } else { -area[side.axis] }).max(0.0);
            }
            for &corner in corners.iter().filter(|corner| depth(**corner) <= SKIN) {
                self.rims[side.index()] = self.rims[side.index()].union(&Bounds::of([corner]));
                self.base.extend((side == End::BOTTOM).then(|| corner.xz()));
            }
        }
        for (cut, level) in self.cuts.iter_mut().zip(LEVELS) {
            if (bounds.min.y..bounds.max.y).contains(&level) {
                let crosses = |(from, to): &(DVec3, DVec3)| (from.y <= level) != (to.y <= level);
                let crossings = triangle::edges(corners).into_iter().filter(crosses);
                *cut = cut
                    .union(&Bounds::of(crossings.map(|(from, to)| from.lerp(to, (level - from.y) / (to.y - from.y)))));
            }
        }
    }

    /// The share of a side that is closed by flat faces.
    pub fn cover(&self, side: End) -> f64 {
        self.cover[side.index()].min(1.0)
    }

    /// The box round what would touch a plane at a side.
    pub fn rim(&self, side: End) -> Bounds {
        self.rims[side.index()]
    }

    /// The share of a side that its rim spans.
    pub fn span(&self, side: End) -> f64 {
        let size = self.rim(side).size().max(DVec3::ZERO);
        size[(side.axis + 1) % 3] * size[(side.axis + 2) % 3]
    }

    /// The share of the bottom that is inside the base's outline.
    pub fn base_area(&self) -> f64 {
        0.5 * self.base.iter().zip(self.base.iter().cycle().skip(1)).map(|(from, to)| from.perp_dot(*to)).sum::<f64>()
    }
}

/// The models that a mesh is the first part of, by how their parts are arranged.
#[derive(Debug, Default)]
pub struct KnownProportions(Mutex<Vec<(u64, Arc<Proportions>)>>);

impl KnownProportions {
    fn get(&self, key: u64, measure: impl FnOnce() -> Proportions) -> Arc<Proportions> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, shape)) = known.iter().find(|(other, _)| *other == key) {
            return shape.clone();
        }
        let shape = Arc::new(measure());
        known.truncate(MOST_KNOWN - 1);
        known.insert(0, (key, shape.clone()));
        shape
    }
}
