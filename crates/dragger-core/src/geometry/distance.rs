//! Whether two meshes are near each other.

use super::pairs::Search;
use super::slab::Padded;
use super::tolerance::TINY;
use super::triangle::Triangle;
use super::{Bounds, Effort, Placed, pairs, triangle};
use glam::DVec3;

/// Whether the least distance is under `limit`. It is 0 where they cross.
pub fn is_within(fixed: &Placed, prop: &Placed, limit: f64, effort: &Effort) -> bool {
    let mut search = Nearest { limit, found: false };
    pairs::search(fixed, prop, &mut search, effort);
    search.found
}

struct Nearest {
    limit: f64,
    found: bool,
}

impl Search for Nearest {
    type Hull = Padded;

    fn reach(&self) -> f64 {
        self.limit
    }

    #[inline]
    fn promise(&self, fixed: &Bounds, prop: &Bounds) -> f64 {
        -(fixed.min - prop.max).max(prop.min - fixed.max).max(DVec3::ZERO).length_squared()
    }

    #[inline]
    fn threshold(&self) -> f64 {
        if self.found { 0.0 } else { -self.limit * self.limit }
    }

    fn pair(&mut self, fixed: &Triangle, prop: &Triangle, _index: u32) {
        let parts_them = |axis: DVec3| {
            let (ours, theirs) = (triangle::heights(fixed, axis), triangle::heights(prop, axis));
            let gap = (ours.min_element() - theirs.max_element()).max(theirs.min_element() - ours.max_element());
            gap > 0.0 && gap * gap > self.limit * self.limit * axis.length_squared()
        };
        let (normals, sides) = ([fixed, prop].map(triangle::area_vector), [fixed, prop].map(triangle::sides));
        // These axes rule out nearly every pair, at a small part of the cost of measuring it.
        let is_apart = normals.into_iter().any(parts_them)
            || (0..2).any(|which| sides[which].into_iter().any(|side| parts_them(side.cross(normals[which]))))
            || sides[0].into_iter().any(|first| sides[1].into_iter().any(|second| parts_them(first.cross(second))));
        self.found |= !is_apart && between_triangles(fixed, prop) < self.limit;
    }
}

fn between_triangles(a: &Triangle, b: &Triangle) -> f64 {
    if triangle::cross(a, b) {
        return 0.0;
    }
    let corners = a.iter().map(|&corner| to_face(corner, b)).chain(b.iter().map(|&corner| to_face(corner, a)));
    let edges = triangle::edges(a)
        .into_iter()
        .flat_map(|first| triangle::edges(b).map(|second| between_segments(first, second)));
    corners.chain(edges).fold(f64::INFINITY, f64::min)
}

/// The distance to a triangle's plane, for a point that is over the triangle.
fn to_face(point: DVec3, corners: &Triangle) -> f64 {
    let normal = triangle::area_vector(corners);
    let over = triangle::edges(corners).iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    normal.try_normalize().filter(|_| over).map_or(f64::INFINITY, |normal| (point - corners[0]).dot(normal).abs())
}

fn between_segments(first: (DVec3, DVec3), second: (DVec3, DVec3)) -> f64 {
    let (along, other) = (first.1 - first.0, second.1 - second.0);
    let normal = along.cross(other);
    let share = (second.0 - first.0).cross(other).dot(normal) / normal.length_squared().max(TINY * TINY);
    // From the nearest point of the two lines, clamping to each segment in turn finds theirs.
    let on_second = triangle::nearest_on_segment(first.0 + along * share.clamp(0.0, 1.0), second);
    on_second.distance(triangle::nearest_on_segment(on_second, first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;
    use glam::{DAffine3, DQuat};

    #[test]
    fn cubes_are_measured_face_to_face_and_edge_to_edge() {
        let mesh = Mesh::cuboid(DVec3::ONE);
        let at = |turn, y| Placed { mesh: &mesh, transform: DAffine3::from_rotation_translation(turn, DVec3::Y * y) };
        let is_apart_by = |a, b, gap: f64| {
            is_within(&a, &b, gap + 1e-9, &Effort::unlimited()) && !is_within(&a, &b, gap - 1e-9, &Effort::unlimited())
        };
        assert!(is_apart_by(at(DQuat::IDENTITY, 0.0), at(DQuat::IDENTITY, 1.25), 0.25));
        let eighth = std::f64::consts::FRAC_PI_4;
        assert!(is_apart_by(
            at(DQuat::from_rotation_x(eighth), 0.0),
            at(DQuat::from_rotation_z(eighth), 2.0),
            2.0 - 2.0_f64.sqrt()
        ));
    }
}
