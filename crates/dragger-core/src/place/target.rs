//! What the aim lands on.

use super::rest::LEDGE;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Hit, Ray};
use glam::DVec3;

/// Near the horizon, the ground is no further than this many times the grab's distance.
const HORIZON: f64 = 20.0;
/// Nor is it further than this share of the way to the far plane, so that the prop is still drawn.
const IN_SIGHT: f64 = 0.98;

/// The sides of a crack have normals with more Y than this.
const LEVEL: f64 = 0.99;

#[derive(Clone, Copy, Debug)]
pub enum Landing<'a, Id> {
    Solid(Hit<'a, Id>),
    Ground { point: DVec3, normal: DVec3 },
}

/// The nearest hit that `cast` gives within a reach. A ray that slips through a crack which a prop of this width could
/// not pass stops level with the crack's two sides.
pub fn over_cracks<'a, Id: Copy>(
    ray: &Ray,
    reach: f64,
    width: f64,
    cast: impl Fn(&Ray, f64) -> Option<Hit<'a, Id>>,
) -> Option<Hit<'a, Id>> {
    let hit = cast(ray, reach);
    if ray.direction.y >= 0.0 || width <= AGAINST {
        return hit;
    }
    // What is no higher than a ledge is climbed anyway.
    let before = hit.map_or(reach, |hit| hit.distance + LEDGE * width / ray.direction.y);
    let top =
        |aside: DVec3| cast(&Ray::new(ray.origin + aside, ray.direction), before).filter(|hit| hit.normal.y > LEVEL);
    let bridge = |axis: DVec3| {
        let (first, second) = top(axis * 0.25 * width).and_then(|first| Some((first, top(axis * -0.25 * width)?)))?;
        let is_flush = (first.point.y - second.point.y).abs() <= 2.0 * AGAINST;
        is_flush.then(|| Hit { point: ray.at(first.distance), ..first })
    };
    [DVec3::X, DVec3::Z].into_iter().filter(|_| before > 0.0).find_map(bridge).or(hit)
}

/// The hit, or else the ground at `ground`'s height. `None` is a free drag. Nothing is further than `reach`.
pub fn landing<'a, Id>(
    hit: Option<Hit<'a, Id>>,
    ray: &Ray,
    ground: Option<f64>,
    grab_distance: f64,
    reach: f64,
) -> Option<Landing<'a, Id>> {
    hit.filter(|hit| hit.distance <= reach).map(Landing::Solid).or_else(|| {
        let height = ground?;
        let distance = ray.distance_to_plane(DVec3::Y * height, DVec3::Y)?;
        let (below, drop) = (ray.origin.with_y(height), ray.origin.y - height);
        let furthest = (HORIZON * grab_distance).min(reach * IN_SIGHT).powi(2) - drop * drop;
        if furthest <= 0.0 && distance > reach {
            return None;
        }
        let along = ray.at(distance).with_y(height) - below;
        let point = below + if furthest > 0.0 { along.clamp_length_max(furthest.sqrt()) } else { along };
        Some(Landing::Ground { point, normal: if drop > 0.0 { DVec3::Y } else { DVec3::NEG_Y } })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ground_point(direction: DVec3) -> Option<DVec3> {
        match landing::<()>(None, &Ray::new(DVec3::Y * 2.0, direction.normalize()), Some(0.0), 5.0, f64::INFINITY)? {
            Landing::Ground { point, .. } => Some(point),
            Landing::Solid(_) => None,
        }
    }

    #[test]
    fn the_ground_ends_short_of_the_horizon() {
        assert!(ground_point(DVec3::new(1.0, -1.0, 0.0)).unwrap().abs_diff_eq(DVec3::X * 2.0, 1e-9));
        let far = ground_point(DVec3::new(1.0, -1e-6, 0.0)).unwrap();
        assert!(far.y == 0.0 && (far.distance(DVec3::Y * 2.0) - 100.0).abs() < 1e-9);
        assert_eq!(ground_point(DVec3::new(1.0, 0.1, 0.0)), None);
    }
}
