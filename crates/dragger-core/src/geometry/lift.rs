//! How far a prop must rise along +Z to sit on the triangles under it.

use super::pairs::Search;
use super::slab::Incline;
use super::tolerance::NOISE;
use super::triangle::Triangle;
use super::{Bounds, Effort, Placed, pairs, triangle};

/// A face whose normal has less Z than this is a wall or a riser.
const STEEP: f64 = 0.25;

/// Of two supports that are as high, the one that a part is more squarely over is likelier to carry it.
const OFF_CENTRE: f64 = 0.01;

/// Which triangles may carry the prop.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The prop's outline seen from above, and the depth below which nothing counts.
    pub column: Bounds,
    /// A triangle that rises above this in the column is an obstacle.
    pub step: f64,
    /// A triangle that is wholly above this in the column is overhead.
    pub ceiling: f64,
    pub use_steep: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Lift {
    /// Negative where the prop has to come down. `None` if nothing is under it.
    pub height: Option<f64>,
    pub on_steep: bool,
    /// Whether something overhead could carry the prop if the ceiling were higher.
    pub met_ceiling: bool,
}

/// A support, and a part of the prop that is over it.
struct Pair<'a> {
    promise: f64,
    rank: f64,
    support: &'a Placed<'a>,
    part: &'a Placed<'a>,
}

/// Each part of the prop comes with its box.
pub fn lift(supports: &[Placed], prop: &[(Placed, Bounds)], limits: Limits, effort: &Effort) -> Lift {
    let mut search = Highest { limits, lift: Lift { height: None, on_steep: false, met_ceiling: false } };
    let pairs = supports.iter().flat_map(|support| {
        let (bounds, search) = (support.bounds(), &search);
        prop.iter().filter_map(move |(part, own)| {
            let promise = Some(search.promise(&bounds, own)).filter(|promise| *promise > f64::NEG_INFINITY)?;
            let rank = promise - OFF_CENTRE * bounds.centre().truncate().distance(own.centre().truncate());
            Some(Pair { promise, rank, support, part })
        })
    });
    // The highest mostly rules the others out.
    let mut pairs: Vec<Pair> = pairs.collect();
    pairs.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    for Pair { promise, support, part, .. } in pairs {
        if promise > search.threshold() {
            pairs::search(support, part, &mut search, effort);
        }
    }
    search.lift
}

/// Whether some triangle in the column rises through the step's height.
pub fn has_obstacle(supports: &[Placed], limits: &Limits) -> bool {
    let mut level = limits.column;
    (level.min.z, level.max.z) = (limits.step, limits.step);
    let mut found = false;
    for support in supports {
        support.triangles_in(&level, |corners| found = found || triangle::clipped_bounds(corners, &level).is_some());
    }
    found
}

fn is_steep(corners: &Triangle) -> bool {
    let normal = triangle::area_vector(corners);
    normal.z * normal.z < STEEP * STEEP * normal.length_squared()
}

struct Highest {
    limits: Limits,
    lift: Lift,
}

impl Search for Highest {
    type Hull = Incline;

    #[inline]
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        let over = fixed.min.x <= prop.max.x
            && prop.min.x <= fixed.max.x
            && fixed.min.y <= prop.max.y
            && prop.min.y <= fixed.max.y;
        if over && fixed.min.z <= self.limits.step && fixed.max.z >= self.limits.column.min.z {
            fixed.max.z.min(self.limits.step) - prop.min.z.max(0.0)
        } else {
            f64::NEG_INFINITY
        }
    }

    #[inline]
    fn threshold(&self) -> f64 {
        self.lift.height.map_or(f64::NEG_INFINITY, |height| height + NOISE)
    }

    fn admit(&mut self, fixed: &Triangle, whole: &Bounds) -> Option<Bounds> {
        let Limits { column, step, ceiling, .. } = self.limits;
        let part = if column.union(whole) == column { *whole } else { triangle::clipped_bounds(fixed, &column)? };
        if part.max.z > step {
            return None;
        }
        if part.min.z > ceiling {
            self.lift.met_ceiling = true;
            return None;
        }
        (self.limits.use_steep || !is_steep(fixed)).then_some(part)
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, _index: u32) {
        if let Some(height) = triangle::rise(fixed, prop)
            && self.lift.height.is_none_or(|best| height > best)
        {
            self.lift.height = Some(height);
            self.lift.on_steep = is_steep(fixed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;
    use glam::{DAffine3, DQuat, DVec3, dvec3};

    #[test]
    fn the_search_finds_the_highest_of_all_pairs() {
        let (ball, block) = (Mesh::sphere(0.5, 12), Mesh::cuboid(DVec3::ONE));
        let column = Bounds::around(DVec3::ZERO, DVec3::splat(50.0));
        let limits = Limits { column, step: 40.0, ceiling: 40.0, use_steep: true };
        for step in 0..120 {
            let wave = |rate: f64| (f64::from(step) * rate).sin();
            let place = |rate: f64, z: f64| {
                // Some are mirrored, and some nearly flat.
                let scale = dvec3(1.0 + wave(rate * 3.0) * 0.5, wave(rate * 5.0) * 2.0 + 0.01, 1.0);
                let turn = DQuat::from_scaled_axis(dvec3(wave(rate), wave(rate * 1.7), wave(rate * 2.3)) * 2.0);
                DAffine3::from_scale_rotation_translation(scale, turn, dvec3(wave(rate * 7.0) * 0.4, 0.0, z))
            };
            let fixed = Placed { mesh: if step % 5 == 0 { &block } else { &ball }, transform: place(1.0, 0.0) };
            let prop = Placed { mesh: if step % 3 == 0 { &block } else { &ball }, transform: place(0.77, 3.0) };
            let all = |placed: Placed| -> Vec<Triangle> {
                (0..placed.mesh.triangles().len() as u32).map(|index| placed.triangle(index)).collect()
            };
            let (lower, upper) = (all(fixed), all(prop));
            let scan = lower.iter().flat_map(|a| upper.iter().filter_map(|b| triangle::rise(a, b))).reduce(f64::max);
            let found = lift(&[fixed], &[(prop, prop.bounds())], limits, &Effort::unlimited()).height;
            assert_eq!(found.is_some(), scan.is_some(), "step {step}");
            assert!((found.unwrap_or(0.0) - scan.unwrap_or(0.0)).abs() <= NOISE, "step {step}: {found:?}, {scan:?}");
        }
    }
}
