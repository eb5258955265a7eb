//! A mesh as convex parts, which is what physics can drop.

use super::{Bounds, Mesh};
use glam::{DVec3, Vec3};
use parry3d::transformation::try_convex_hull;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

/// A mesh is one part if its faces lie, on average, no deeper in its hull than this share of its box.
const NEARLY_CONVEX: f64 = 0.01;
const MOST_SAMPLES: usize = 512;
const VOXELS: u32 = 32;
/// A hull of more corners than this may be out by this share of its box.
const FEW_CORNERS: usize = 32;
const SLACK: f32 = 0.02;

/// The corners of each part. They are found in a unit box, so that a thin prop gets as many voxels as a stout one.
pub fn parts(mesh: &Mesh) -> Vec<Vec<DVec3>> {
    let (middle, size, hull) = (mesh.bounds().centre(), mesh.bounds().size(), mesh.hull());
    let unit = |point: DVec3| ((point - middle) / size).as_vec3();
    if hull.fullness >= 1.0
        || depth(mesh, &hull.corners.iter().copied().map(unit).collect::<Vec<Vec3>>(), unit) <= NEARLY_CONVEX
    {
        return vec![coarsened(hull.corners.clone())];
    }
    let points: Vec<Vec3> = mesh.triangles().flatten().map(unit).collect();
    let faces: Vec<[u32; 3]> =
        (0..points.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
    let parameters =
        VHACDParameters { resolution: VOXELS, concavity: 0.01, max_convex_hulls: 32, ..VHACDParameters::default() };
    let parts = VHACD::decompose(&parameters, &points, &faces, true).compute_primitive_intersections(&points, &faces);
    let corners = |part: Vec<Vec3>| {
        let corners = try_convex_hull(&part).map_or(part, |(corners, _)| corners);
        coarsened(corners.into_iter().map(|corner| middle + corner.as_dvec3() * size).collect())
    };
    parts.into_iter().filter(|part| part.len() >= 3).map(corners).collect()
}

/// Fewer corners, whose hull is a little larger. Physics looks at every corner many times in each step.
fn coarsened(corners: Vec<DVec3>) -> Vec<DVec3> {
    let bounds = Bounds::of(corners.iter().copied());
    let all: Vec<Vec3> = corners.iter().map(|corner| ((*corner - bounds.centre()) / bounds.size()).as_vec3()).collect();
    if all.len() <= FEW_CORNERS || !all.iter().all(|corner| corner.is_finite()) {
        return corners;
    }
    let furthest = |way: Vec3| all.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default();
    let mut kept: Vec<Vec3> =
        Bounds::around(DVec3::ZERO, DVec3::ONE).corners().map(|way| furthest(way.as_vec3())).into();
    while kept.len() < all.len() {
        let faces = planes(&kept);
        let beyond = |&(point, normal): &(Vec3, Vec3)| ((furthest(normal) - point).dot(normal), furthest(normal));
        let Some((error, corner)) = faces.iter().map(beyond).max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        if error <= SLACK {
            // It is grown until it holds the real shape, so that real shapes never cross.
            let middle = kept.iter().sum::<Vec3>() / kept.len() as f32;
            let growth = |face: &(Vec3, Vec3)| 1.0 + beyond(face).0 / (face.0 - middle).dot(face.1).max(SLACK);
            let growth = faces.iter().map(growth).fold(1.0, f32::max);
            let grown = |corner: Vec3| bounds.centre() + middle.lerp(corner, growth).as_dvec3() * bounds.size();
            return kept.into_iter().map(grown).collect();
        }
        kept.push(corner);
    }
    corners
}

/// A point and the outward normal of each face of a hull.
fn planes(corners: &[Vec3]) -> Vec<(Vec3, Vec3)> {
    let (corners, faces) = try_convex_hull(corners).unwrap_or_default();
    let plane = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|index| corners[index as usize]);
        Some((a, (b - a).cross(c - a).try_normalize()?))
    };
    faces.iter().filter_map(plane).collect()
}

/// How deep a mesh's surface lies inside a hull, on average.
fn depth(mesh: &Mesh, hull: &[Vec3], unit: impl Fn(DVec3) -> Vec3) -> f64 {
    let planes = planes(hull);
    let (mut sum, mut area) = (0.0, f32::MIN_POSITIVE);
    for [a, b, c] in
        mesh.triangles().step_by(mesh.triangles().len().div_ceil(MOST_SAMPLES).max(1)).map(|corners| corners.map(&unit))
    {
        let (centre, weight) = ((a + b + c) / 3.0, (b - a).cross(c - a).length());
        sum += weight
            * planes.iter().map(|(point, normal)| (centre - *point).dot(*normal).abs()).reduce(f32::min).unwrap_or(0.0);
        area += weight;
    }
    f64::from(sum / area)
}
