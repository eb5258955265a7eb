//! Bounds on some triangles that follow their tilt. On a slope or a curve they are far tighter than a box.

use super::triangle::Triangle;
use super::{Bounds, triangle};
use glam::{DVec2, DVec3};

/// A plane that rises faster than this bounds less well than a box does.
const STEEPEST: f64 = 8.0;

/// What a search keeps of a piece of a mesh, beside its box.
pub trait Hull: Copy {
    fn new(slab: Slab, bounds: &Bounds, is_fixed: bool, reach: f64) -> Self;
    /// The most that a fixed piece and one of the prop can score.
    fn limit(fixed: (&Self, &Bounds), prop: (&Self, &Bounds)) -> f64;
    /// The most that its piece can score with a triangle of the other mesh.
    fn limit_with(&self, corners: &Triangle, is_fixed: bool) -> f64;
}

/// A slab that is thicker by a reach, for pieces that need only come near each other.
#[derive(Clone, Copy)]
pub struct Padded {
    slab: Slab,
    reach: f64,
}

impl Hull for Padded {
    #[inline(always)]
    fn new(slab: Slab, _: &Bounds, _: bool, reach: f64) -> Self {
        Self { slab: Slab { half: slab.half + reach * slab.normal.length(), ..slab }, reach }
    }

    #[inline(always)]
    fn limit((fixed, a): (&Self, &Bounds), (prop, b): (&Self, &Bounds)) -> f64 {
        Slab::limit((&fixed.slab, &a.grown(fixed.reach)), (&prop.slab, &b.grown(prop.reach)))
    }

    #[inline(always)]
    fn limit_with(&self, corners: &Triangle, is_fixed: bool) -> f64 {
        self.slab.limit_with(corners, is_fixed)
    }
}

/// The points whose dot product with `normal`, from `origin`, is within `half` of `middle`. As a
/// hull, it rules out the pieces that cannot touch. Numbers that are not finite rule out nothing.
#[derive(Clone, Copy, Debug)]
pub struct Slab {
    pub normal: DVec3,
    pub origin: DVec3,
    pub middle: f64,
    pub half: f64,
}

impl Slab {
    #[inline(always)]
    pub fn of(corners: &Triangle) -> Self {
        // A sliver's normal is mostly rounding error, so its other corners are measured too.
        let normal = triangle::area_vector(corners);
        let half = normal.dot(corners[1] - corners[0]).abs() + normal.dot(corners[2] - corners[0]).abs();
        Self { normal, origin: corners[0], middle: 0.0, half }
    }

    /// Whether it is apart from the part of `other` that is in a box.
    #[inline(always)]
    fn misses(&self, other: &Self, centre: DVec3, half_size: DVec3) -> bool {
        let offset = |slab: &Self| slab.normal.dot(centre - slab.origin) - slab.middle;
        if offset(self).abs() > self.half + self.normal.abs().dot(half_size) {
            return true;
        }
        // The other slab bounds the share of this normal that is its own, and the box bounds the rest.
        let share = self.normal.dot(other.normal) / other.normal.length_squared();
        let rest = (self.normal - other.normal * share).abs().dot(half_size);
        (offset(self) - share * offset(other)).abs() > self.half + share.abs() * other.half + rest
    }
}

impl Hull for Slab {
    #[inline(always)]
    fn new(slab: Slab, _: &Bounds, _: bool, _: f64) -> Self {
        slab
    }

    #[inline(always)]
    fn limit((fixed, a): (&Self, &Bounds), (prop, b): (&Self, &Bounds)) -> f64 {
        let shared = a.shared_with(b).grown(super::tolerance::NOISE);
        let (centre, half_size) = (shared.centre(), shared.size() * 0.5);
        let apart = fixed.misses(prop, centre, half_size) || prop.misses(fixed, centre, half_size);
        if apart { f64::NEG_INFINITY } else { f64::INFINITY }
    }

    #[inline(always)]
    fn limit_with(&self, corners: &Triangle, _: bool) -> f64 {
        let heights = triangle::heights(corners, self.normal) - (self.normal.dot(self.origin) + self.middle);
        let apart = heights.min_element() > self.half || heights.max_element() < -self.half;
        if apart { f64::NEG_INFINITY } else { f64::INFINITY }
    }
}

/// The plane Z = `gradient` · XY + `height`, over a fixed piece or under one of the prop. It limits
/// their [`triangle::rise`].
#[derive(Clone, Copy, Debug)]
pub struct Incline {
    gradient: DVec2,
    height: f64,
}

impl Hull for Incline {
    #[inline(always)]
    fn new(Slab { normal, origin, middle, half }: Slab, bounds: &Bounds, is_fixed: bool, _: f64) -> Self {
        let scale = normal.z.recip();
        let (gradient, margin) = (normal.truncate() * -scale, half * scale.abs());
        let height = origin.z + middle * scale - gradient.dot(origin.truncate());
        if gradient.x.abs() + gradient.y.abs() <= STEEPEST && margin < f64::INFINITY {
            Self { gradient, height: if is_fixed { height + margin } else { height - margin } }
        } else {
            Self { gradient: DVec2::ZERO, height: if is_fixed { bounds.max.z } else { bounds.min.z } }
        }
    }

    #[inline(always)]
    fn limit((fixed, a): (&Self, &Bounds), (prop, b): (&Self, &Bounds)) -> f64 {
        let (min, max) = (a.min.truncate().max(b.min.truncate()), a.max.truncate().min(b.max.truncate()));
        let gradient = fixed.gradient - prop.gradient;
        fixed.height - prop.height + (gradient * min).max(gradient * max).element_sum()
    }

    #[inline(always)]
    fn limit_with(&self, corners: &Triangle, is_fixed: bool) -> f64 {
        let over = triangle::heights(corners, self.gradient.extend(-1.0)) + self.height;
        if is_fixed { over.max_element() } else { -over.min_element() }
    }
}
