//! A mesh as convex parts, which is what physics can drop.

use super::Mesh;
use glam::{DVec3, Vec3};
use parry3d::transformation::try_convex_hull;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

/// A mesh is one part if its faces lie, on average, no deeper in its hull than this share of its box.
const NEARLY_CONVEX: f64 = 0.01;
const MOST_SAMPLES: usize = 512;
const VOXELS: u32 = 32;

/// The corners of each part. They are found in a unit box, so that a thin prop gets as many voxels as a stout one.
pub fn parts(mesh: &Mesh) -> Vec<Vec<DVec3>> {
    let (middle, size, wrap) = (mesh.bounds().centre(), mesh.bounds().size(), mesh.wrap());
    let unit = |point: DVec3| ((point - middle) / size).as_vec3();
    if wrap.fullness >= 1.0
        || depth(mesh, &wrap.corners.iter().copied().map(unit).collect::<Vec<Vec3>>(), unit) <= NEARLY_CONVEX
    {
        return vec![wrap.corners.clone()];
    }
    let points: Vec<Vec3> = mesh.triangles().flatten().map(unit).collect();
    let faces: Vec<[u32; 3]> =
        (0..points.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
    let parameters =
        VHACDParameters { resolution: VOXELS, concavity: 0.01, max_convex_hulls: 32, ..VHACDParameters::default() };
    let parts = VHACD::decompose(&parameters, &points, &faces, true).compute_primitive_intersections(&points, &faces);
    let corners = |part: Vec<Vec3>| {
        let corners = try_convex_hull(&part).map_or(part, |(corners, _)| corners);
        corners.into_iter().map(|corner| middle + corner.as_dvec3() * size).collect()
    };
    parts.into_iter().filter(|part| part.len() >= 3).map(corners).collect()
}

/// How deep a mesh's surface lies inside a hull, on average.
fn depth(mesh: &Mesh, hull: &[Vec3], unit: impl Fn(DVec3) -> Vec3) -> f64 {
    let (corners, faces) = try_convex_hull(hull).unwrap_or_default();
    let plane = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|index| corners[index as usize]);
        Some((a, (b - a).cross(c - a).try_normalize()?))
    };
    let planes: Vec<(Vec3, Vec3)> = faces.iter().filter_map(plane).collect();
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
