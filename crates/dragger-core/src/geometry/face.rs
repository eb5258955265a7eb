//! The flat face that a point of a mesh lies on.

use super::rotation::basis;
use super::tolerance::{FLAT_ANGLE, GRAZE};
use super::triangle::Triangle;
use super::{Bounds, Placed, Ray, triangle};
use glam::I64Vec3;
use glam::{DAffine3, DVec3, dvec3};
use rustc_hash::FxHashMap;

/// Whether the flat face at the origin, which has this normal, is at least `width` across every way.
pub fn is_broad(placed: &Placed, normal: DVec3, width: f64) -> bool {
    const DIRECTIONS: usize = 24;
    let placed = placed.then(&DAffine3::from_mat3(basis(normal, DVec3::X).transpose()));
    let sheet = Bounds::around(DVec3::ZERO, dvec3(1.5 * width, 1.5 * width, GRAZE));
    // On a curve the face is a triangle or two, so the search widens only while the face does.
    let mut region = Bounds::around(DVec3::ZERO, DVec3::splat(GRAZE));
    let mut face = face_in(&placed, &region);
    for round in 0.. {
        let reached = Bounds::of(face.iter().flatten().copied()).grown(GRAZE).union(&region);
        let reached = Bounds { min: reached.min.max(sheet.min), max: reached.max.min(sheet.max) };
        if reached == region {
            break;
        }
        region = if round < 2 { reached } else { sheet };
        face = face_in(&placed, &region);
    }

    // A polygon is narrowest across one of its edges, and the largest triangles have those edges.
    face.sort_by(|a, b| triangle::area_vector(b).z.abs().total_cmp(&triangle::area_vector(a).z.abs()));
    let extent = |(from, to): (DVec3, DVec3)| {
        let across = DVec3::Z.cross(to - from).normalize_or_zero();
        Bounds::of(face.iter().flatten().map(|corner| DVec3::splat(corner.dot(across)))).size().x
    };
    !face.is_empty() && face.iter().flat_map(triangle::edges).take(DIRECTIONS).all(|edge| extent(edge) >= width - GRAZE)
}

/// The level triangles in a region that are joined to the origin. The nosings of a staircase can
/// share a plane, and are not one face.
fn face_in(placed: &Placed, region: &Bounds) -> Vec<Triangle> {
    let mut level: Vec<Triangle> = Vec::new();
    placed.triangles_in(region, |corners| {
        let area = triangle::area_vector(corners);
        if area.z * area.z >= FLAT_ANGLE.cos().powi(2) * area.length_squared() && area.z != 0.0 {
            level.push(*corners);
        }
    });
    let probe = Ray::new(DVec3::Z, DVec3::NEG_Z);
    let key = |corner: &DVec3| (*corner / GRAZE).round().as_i64vec3();
    let mut at_corner: FxHashMap<I64Vec3, Vec<usize>> = FxHashMap::default();
    for (index, corners) in level.iter().enumerate() {
        corners.iter().for_each(|corner| at_corner.entry(key(corner)).or_default().push(index));
    }
    let mut open: Vec<usize> =
        (0..level.len()).filter(|&index| triangle::cast_ray(&level[index], &probe).is_some()).collect();
    let (mut face, mut is_joined) = (Vec::new(), vec![false; level.len()]);
    while let Some(index) = open.pop() {
        if !std::mem::replace(&mut is_joined[index], true) {
            face.push(level[index]);
            open.extend(level[index].iter().filter_map(|corner| at_corner.remove(&key(corner))).flatten());
        }
    }
    face
}
