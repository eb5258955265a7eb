//! Centres of mass, and the outlines that must be under them.

use super::rotation::nearest_whole;
use super::{Bounds, Placed, triangle};
use glam::{DVec2, DVec3, Vec3};

/// A larger prop is judged by an even sample of its triangles.
pub const MOST_TRIANGLES: usize = 20_000;

/// The corners of the parts' triangles.
pub fn vertices(parts: &[Placed]) -> Vec<DVec3> {
    let count = |part: &Placed| part.mesh.triangles().len();
    let stride = parts.iter().map(count).sum::<usize>().div_ceil(MOST_TRIANGLES).max(1);
    parts
        .iter()
        .flat_map(|part| (0..count(part)).step_by(stride).flat_map(|index| part.triangle(index as u32)))
        .collect()
}

/// The corners of a convex hull, and its centre of mass.
#[derive(Clone, Debug, Default)]
pub struct ConvexHull {
    pub corners: Vec<DVec3>,
    pub centre: DVec3,
    /// The share of its box that it fills.
    pub fullness: f64,
}

impl ConvexHull {
    /// Points that are flat are all kept, with the middle of their box.
    pub fn of(points: &[DVec3]) -> Self {
        let bounds = Bounds::of(points.iter().copied());
        let (middle, size) = (if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() }, bounds.size());
        let flat = || Self { corners: points.to_vec(), centre: middle, fullness: 1.0 };
        if bounds.is_empty() || size.min_element() <= size.max_element() * 1e-4 || !size.is_finite() {
            return flat();
        }
        // A hull in a unit box is as exact as `f32` allows, and stretching keeps its centre.
        let mut unit: Vec<Vec3> = points.iter().map(|point| ((*point - middle) / size).as_vec3()).collect();
        unit.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        unit.dedup();
        let (corners, faces) = parry3d::transformation::try_convex_hull(&unit).unwrap_or_default();
        let (mut volume, mut moment) = (0.0, DVec3::ZERO);
        for [a, b, c] in faces.iter().map(|face| face.map(|index| corners[index as usize].as_dvec3())) {
            let cone = a.dot(b.cross(c));
            (volume, moment) = (volume + cone, moment + (a + b + c) * cone / 4.0);
        }
        if volume.abs() <= 1e-4 {
            return flat();
        }
        let corners = corners.iter().map(|corner| middle + corner.as_dvec3() * size).collect();
        Self { corners, centre: middle + moment / volume * size, fullness: volume.abs() / 6.0 }
    }

    /// The hull of some parts, from each mesh's own.
    pub fn round(parts: &[Placed]) -> Self {
        let placed = |part: &Placed| {
            let Self { corners, centre, fullness } = part.mesh.hull();
            let corners = corners.iter().map(|corner| part.transform.transform_point3(*corner)).collect();
            Self { corners, centre: part.transform.transform_point3(*centre), fullness: *fullness }
        };
        match parts {
            [only] => placed(only),
            _ => Self::of(&parts.iter().flat_map(|part| placed(part).corners).collect::<Vec<DVec3>>()),
        }
    }
}

/// The convex outline of some points, counter-clockwise.
pub fn outline(mut points: Vec<DVec2>) -> Vec<DVec2> {
    // Points on one edge must sort along it, whatever their rounding errors.
    const STEPS_IN_A_METRE: f64 = (1 << 20) as f64;
    points
        .iter_mut()
        .for_each(|point| *point = point.map(|value| nearest_whole(value * STEPS_IN_A_METRE) / STEPS_IN_A_METRE));
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    if points.len() < 3 { points } else { [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat() }
}

/// From the nearest point of an outline to a point, or zero if that is inside. `None` with no outline.
pub fn overhang(outline: &[DVec2], point: DVec2) -> Option<DVec2> {
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    if outline.len() > 2 && edges().all(|(&from, &to)| (to - from).perp_dot(point - from) >= 0.0) {
        return Some(DVec2::ZERO);
    }
    let nearest = |(from, to): (&DVec2, &DVec2)| {
        triangle::nearest_on_segment(point.extend(0.0), (from.extend(0.0), to.extend(0.0)))
    };
    edges()
        .map(|edge| point - nearest(edge).truncate())
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}

/// How far inside an outline a point is. It is negative outside, and −∞ with no outline.
pub fn margin(outline: &[DVec2], point: DVec2) -> f64 {
    let depth = |(from, to): (&DVec2, &DVec2)| (*to - *from).normalize().perp_dot(point - *from);
    match overhang(outline, point) {
        Some(DVec2::ZERO) if outline.len() > 2 => {
            outline.iter().zip(outline.iter().cycle().skip(1)).map(depth).fold(f64::INFINITY, f64::min)
        }
        over => over.map_or(f64::NEG_INFINITY, |over| -over.length()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_keeps_both_ends_through_rounding_errors() {
        let edge = [(0.0, 0.0), (1e-16, 1.0), (2e-16, -1.0), (3e-16, 0.5)].map(|(x, y)| DVec2::new(x, y));
        let triangle = outline(edge.into_iter().chain([DVec2::X]).collect());
        assert_eq!([1.0, -1.0].map(|y| overhang(&triangle, DVec2::new(-1.0, y))), [Some(DVec2::NEG_X); 2]);
    }

    use glam::{dvec2, dvec3};

    #[test]
    fn a_pyramids_centre_is_a_quarter_of_the_way_up() {
        let base = [(-1.0, -3.0), (1.0, -3.0), (1.0, 3.0), (-1.0, 3.0)].map(|(x, z)| dvec3(x, 0.0, z));
        let centre = ConvexHull::of(&[&base[..], &[DVec3::Y * 8.0, DVec3::Y]].concat()).centre;
        assert!(centre.abs_diff_eq(DVec3::Y * 2.0, 1e-5), "{centre}");
        assert_eq!([ConvexHull::of(&base).centre, ConvexHull::of(&[]).centre], [DVec3::ZERO; 2]);
    }

    #[test]
    fn overhang_is_measured_from_an_area_a_line_or_a_point() {
        let points = [dvec2(0.0, 0.0), dvec2(2.0, 0.0), dvec2(1.0, 0.5), dvec2(0.0, 2.0), dvec2(2.0, 2.0)];
        let from = |count: usize, point| overhang(&outline(points[..count].to_vec()), point);
        assert_eq!([from(5, DVec2::ONE), from(5, dvec2(3.0, 1.0))], [Some(DVec2::ZERO), Some(DVec2::X)]);
        assert_eq!([2, 1, 0].map(|count| from(count, DVec2::ONE)), [Some(DVec2::Y), Some(DVec2::ONE), None]);
    }
}
