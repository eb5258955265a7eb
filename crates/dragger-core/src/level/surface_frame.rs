use crate::geometry::Solid;
use crate::geometry::rotation::{nearest_axis, swing, unit_axes};
use crate::geometry::tolerance::{CONTACT, HALFWAY, NOISE_ANGLE};
use glam::{DMat3, DVec3};

/// The axes and the grid origin of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceFrame {
    pub origin: DVec3,
    pub axes: DMat3,
}

impl SurfaceFrame {
    pub const WORLD: Self = Self { origin: DVec3::ZERO, axes: DMat3::IDENTITY };

    /// The world's frame if the solid's axes are the world's in some order, and else its own.
    pub fn of<Id: Copy>(solid: &Solid<Id>, normal: DVec3) -> Self {
        if solid.transform().matrix3 == DMat3::IDENTITY {
            return Self::WORLD;
        }
        let axes = unit_axes(&solid.transform().matrix3, normal);
        if axes.to_cols_array().iter().all(|value| (value - value.round()).abs() <= 5.0 * NOISE_ANGLE) {
            Self::WORLD
        } else {
            Self { origin: solid.transform().transform_point3(solid.mesh().bounds().min), axes }
        }
    }

    /// The two axes that run along a surface, and then the one nearest its normal.
    pub fn along(&self, normal: DVec3) -> [DVec3; 3] {
        let nearest = nearest_axis(&self.axes, normal);
        [1, 2, 3].map(|offset| self.axes.col((nearest + offset) % 3))
    }

    /// The direction that headings are measured from. It varies smoothly over a curved surface.
    pub fn heading(&self, normal: DVec3) -> DVec3 {
        let [first, _, up] = self.along(normal);
        swing(up * up.dot(normal).signum(), normal, first) * first
    }

    pub fn is_on_grid(&self, point: DVec3, normal: DVec3, spacing: f64) -> bool {
        spacing > 0.0
            && self.along(normal)[..2].iter().all(|axis| {
                let value = (point - self.origin).dot(*axis);
                (value - round_to_grid(value, spacing)).abs() <= CONTACT
            })
    }
}

/// The nearest multiple of `spacing`. Halfway goes toward +∞.
pub fn round_to_grid(value: f64, spacing: f64) -> f64 {
    ((value + HALFWAY.min(spacing * 0.01)) / spacing + 0.5).floor() * spacing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halfway_rounds_up_on_both_sides_of_zero() {
        assert_eq!([2.5, -2.5, 2.499_999, 2.49].map(|value| round_to_grid(value, 1.0)), [3.0, -2.0, 3.0, 2.0]);
    }
}
