use super::Ray;
use glam::{DAffine3, DVec3};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box that reaches `half_size` from `centre` both ways.
    #[inline]
    pub fn around(centre: DVec3, half_size: DVec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// The smallest box that holds the points.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(&Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box that is in both. It is inside out if they are apart.
    #[inline]
    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of the sides.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Whether the two share a point.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The corners. Bits 0, 1 and 2 of the index choose the high end of X, Y and Z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            let high = glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            DVec3::select(high, self.max, self.min)
        })
    }

    /// The smallest box that holds this one after `transform`.
    #[inline]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self::around(transform.transform_point3(self.centre()), transform.matrix3.abs() * (self.size() * 0.5))
    }

    #[inline]
    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub(crate) fn moved(&self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length_squared()
    }

    /// The distance at which the ray enters, which is 0 from inside.
    #[inline]
    pub(crate) fn entry(&self, ray: &SlabRay) -> Option<f64> {
        let low = (self.min - ray.origin) * ray.inverse;
        let high = (self.max - ray.origin) * ray.inverse;
        let enter = low.min(high).max_element().max(0.0);
        (enter <= low.max(high).min_element()).then_some(enter)
    }
}

/// A ray prepared for many box tests.
pub(crate) struct SlabRay {
    origin: DVec3,
    inverse: DVec3,
}

impl Ray {
    #[inline]
    pub(crate) fn for_boxes(&self) -> SlabRay {
        // A finite stand-in for 1/0 keeps 0 × ∞ out of the slab test.
        let inverse = self.direction.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200));
        SlabRay { origin: self.origin, inverse }
    }
}
