//! How far a prop must rise along +Z to sit on the triangles under it.

use super::pairs::{self, Search};
use super::triangle::{self, Triangle};
use super::{Bounds, Placed};
use crate::tolerance::NOISE;

/// A face whose normal has less Z than this is a wall or a riser.
const STEEP: f64 = 0.25;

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

pub fn lift(supports: &[Placed], prop: &[Placed], limits: Limits) -> Lift {
    let mut search = Highest { limits, lift: Lift { height: None, on_steep: false, met_ceiling: false }, steep: false };
    for support in supports {
        for part in prop {
            pairs::search(support, part, &mut search);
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

struct Highest {
    limits: Limits,
    lift: Lift,
    /// Whether the triangle that was admitted last is steep.
    steep: bool,
}

impl Search for Highest {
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

    fn admit(&mut self, fixed: &Triangle) -> Option<Bounds> {
        let part = triangle::clipped_bounds(fixed, &self.limits.column)?;
        if part.max.z > self.limits.step {
            return None;
        }
        if part.min.z > self.limits.ceiling {
            self.lift.met_ceiling = true;
            return None;
        }
        let normal = triangle::area_vector(fixed);
        self.steep = normal.z * normal.z < STEEP * STEEP * normal.length_squared();
        (self.limits.use_steep || !self.steep).then_some(part)
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, _index: u32) {
        if let Some(height) = triangle::rise(fixed, prop)
            && self.lift.height.is_none_or(|best| height > best)
        {
            self.lift.height = Some(height);
            self.lift.on_steep = self.steep;
        }
    }
}
