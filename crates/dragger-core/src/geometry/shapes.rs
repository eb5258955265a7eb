use super::{Bounds, Mesh};
use glam::{DVec2, DVec3};
use std::f64::consts::{PI, TAU};

impl Mesh {
    /// A box of the given full size, centred on the origin.
    pub fn cuboid(size: DVec3) -> Self {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = Bounds::around(DVec3::ZERO, size.abs() * 0.5).corners();
        let triangles = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self::new(corners.map(|corner| corner.as_vec3()).to_vec(), triangles.collect())
    }

    /// A ball centred on the origin, with `sides` facets round its equator.
    pub fn sphere(radius: f64, sides: u32) -> Self {
        let rings = (sides / 2).max(2);
        let outline: Vec<DVec2> = (0..=rings)
            .map(|ring| {
                let (across, down) = (PI * f64::from(ring) / f64::from(rings)).sin_cos();
                DVec2::new(if ring == rings { 0.0 } else { across }, -down) * radius
            })
            .collect();
        Self::lathe(&outline, sides)
    }

    /// An outline of (radius, height) points, from the bottom up, turned about the Y axis.
    pub fn lathe(outline: &[DVec2], sides: u32) -> Self {
        let sides = sides.max(3);
        let vertices = outline.iter().flat_map(|point| {
            (0..sides).map(move |side| {
                let (x, z) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
                DVec3::new(x * point.x, point.y, z * point.x).as_vec3()
            })
        });
        let triangles = (1..outline.len() as u32).flat_map(|ring| {
            (0..sides).flat_map(move |side| {
                let (c, d) = (ring * sides + (side + 1) % sides, ring * sides + side);
                [[d - sides, c - sides, c], [d - sides, c, d]]
            })
        });
        Self::new(vertices.collect(), triangles.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::triangle::area_vector;

    #[test]
    fn faces_point_outward() {
        for mesh in [Mesh::cuboid(DVec3::new(1.0, 2.0, 3.0)), Mesh::sphere(2.0, 12)] {
            assert!(mesh.is_closed());
            assert!(mesh.triangles().all(|corners| area_vector(&corners).dot(corners[0]) > 0.0));
        }
    }
}
