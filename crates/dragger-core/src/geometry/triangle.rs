use super::tolerance::{NOISE, TINY};
use super::{Bounds, Ray};
use glam::{DVec3, Vec3Swizzles};
use std::ops::Range;

pub type Triangle = [DVec3; 3];

/// The normal by winding, as long as the area.
#[inline]
pub fn area_vector([a, b, c]: &Triangle) -> DVec3 {
    (*b - *a).cross(*c - *a) * 0.5
}

#[inline]
pub fn bounds([a, b, c]: &Triangle) -> Bounds {
    Bounds { min: a.min(*b).min(*c), max: a.max(*b).max(*c) }
}

/// Each corner's dot product with `direction`.
#[inline]
pub fn heights([a, b, c]: &Triangle, direction: DVec3) -> DVec3 {
    DVec3::new(a.dot(direction), b.dot(direction), c.dot(direction))
}

/// Each corner's height over the plane through `point`, times the length of its `normal`.
#[inline]
pub fn heights_over([a, b, c]: &Triangle, point: DVec3, normal: DVec3) -> DVec3 {
    heights(&[*a - point, *b - point, *c - point], normal)
}

#[inline]
pub fn edges(&[a, b, c]: &Triangle) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Its edges as vectors.
#[inline]
pub fn sides(&[a, b, c]: &Triangle) -> [DVec3; 3] {
    [b - a, c - b, a - c]
}

/// The distance along the ray to either side of the triangle. Edges count, so seams do not leak.
#[inline]
pub fn cast_ray([a, b, c]: &Triangle, ray: &Ray) -> Option<f64> {
    let (first, second) = (*b - *a, *c - *a);
    let across = ray.direction.cross(second);
    let determinant = first.dot(across);
    if determinant * determinant <= TINY * TINY * first.length_squared() * across.length_squared() {
        return None;
    }
    let inverse = determinant.recip();
    let offset = ray.origin - *a;
    let u = offset.dot(across) * inverse;
    if !(-NOISE..=1.0 + NOISE).contains(&u) {
        return None;
    }
    let turned = offset.cross(first);
    let v = ray.direction.dot(turned) * inverse;
    let distance = second.dot(turned) * inverse;
    (v >= -NOISE && u + v <= 1.0 + NOISE && distance >= 0.0).then_some(distance)
}

/// Whether it is at least `width` across, every way.
pub fn is_wider_than(triangle: &Triangle, width: f64) -> bool {
    let squared = (2.0 * area_vector(triangle)).length_squared();
    edges(triangle).iter().all(|(from, to)| squared >= width * width * from.distance_squared(*to))
}

pub fn nearest_on_segment(point: DVec3, (start, end): (DVec3, DVec3)) -> DVec3 {
    let along = end - start;
    start + along * ((point - start).dot(along) / along.length_squared().max(TINY)).clamp(0.0, 1.0)
}

/// The bounds of the part of the triangle that is inside `region`.
pub fn clipped_bounds(triangle: &Triangle, region: &Bounds) -> Option<Bounds> {
    let whole = bounds(triangle);
    if !whole.intersects(region) {
        return None;
    }
    // Each of the six planes adds at most one corner; the rest is room for rounding.
    let [mut polygon, mut before] = [&mut [DVec3::ZERO; 16], &mut [DVec3::ZERO; 16]];
    polygon[..3].copy_from_slice(triangle);
    let mut count = 3;
    for axis in 0..3 {
        for (sign, limit, reach) in
            [(1.0, region.max[axis], whole.max[axis]), (-1.0, region.min[axis], whole.min[axis])]
        {
            if (reach - limit) * sign <= 0.0 {
                continue;
            }
            std::mem::swap(&mut polygon, &mut before);
            let corners = std::mem::take(&mut count);
            for index in 0..corners {
                let (from, to) = (before[index], before[if index + 1 < corners { index + 1 } else { 0 }]);
                let (from_out, to_out) = ((from[axis] - limit) * sign, (to[axis] - limit) * sign);
                if count + 2 > polygon.len() {
                    break;
                }
                if from_out <= 0.0 {
                    polygon[count] = from;
                    count += 1;
                }
                if from_out * to_out < 0.0 {
                    polygon[count] = from.lerp(to, from_out / (from_out - to_out));
                    count += 1;
                }
            }
        }
    }
    (count > 0).then(|| Bounds::of(polygon[..count].iter().copied()))
}

/// How far `upper` must move along +Z to lie on `lower`, if one is over the other.
pub fn rise(lower: &Triangle, upper: &Triangle) -> Option<f64> {
    // `sides(a, b)[i][j]` tells on which side of a's edge i b's corner j lies, seen from above.
    let sides = |a: &Triangle, b: &Triangle| -> [[f64; 3]; 3] {
        let of_edge = |from: DVec3, to: DVec3| {
            let side = |corner: DVec3| (to - from).xy().perp_dot((corner - from).xy());
            [side(b[0]), side(b[1]), side(b[2])]
        };
        [of_edge(a[0], a[1]), of_edge(a[1], a[2]), of_edge(a[2], a[0])]
    };
    let (of_upper, of_lower) = (sides(lower, upper), sides(upper, lower));
    let height_inside = |triangle: &Triangle, sides: &[[f64; 3]; 3], corner: usize| -> Option<f64> {
        let weights = DVec3::new(sides[1][corner], sides[2][corner], sides[0][corner]);
        let total = weights.element_sum();
        let inside = weights.min_element() >= 0.0 || weights.max_element() <= 0.0;
        (inside && total.abs() > TINY)
            .then(|| weights.dot(DVec3::new(triangle[0].z, triangle[1].z, triangle[2].z)) / total)
    };

    let mut highest = f64::NEG_INFINITY;
    for i in 0..3 {
        if let Some(height) = height_inside(lower, &of_upper, i) {
            highest = highest.max(height - upper[i].z);
        }
        if let Some(height) = height_inside(upper, &of_lower, i) {
            highest = highest.max(lower[i].z - height);
        }
        for j in 0..3 {
            let (next_i, next_j) = ((i + 1) % 3, (j + 1) % 3);
            let (a, b) = (of_lower[j][i], of_lower[j][next_i]);
            let (c, d) = (of_upper[i][j], of_upper[i][next_j]);
            if a * b <= 0.0 && c * d <= 0.0 && (a - b).abs() > TINY && (c - d).abs() > TINY {
                let below = lower[i].z + (lower[next_i].z - lower[i].z) * a / (a - b);
                let above = upper[j].z + (upper[next_j].z - upper[j].z) * c / (c - d);
                highest = highest.max(below - above);
            }
        }
    }
    highest.is_finite().then_some(highest)
}

/// Whether each passes through the other. Triangles that only touch or share a plane do not.
pub fn cross(a: &Triangle, b: &Triangle) -> bool {
    let (normal_a, normal_b) = (area_vector(a), area_vector(b));
    let Some(a_over_b) = heights_astride(a, b[0], normal_b) else { return false };
    let Some(b_over_a) = heights_astride(b, a[0], normal_a) else { return false };
    let line = normal_a.cross(normal_b);
    let (first, second) = (stretch(heights(a, line), a_over_b), stretch(heights(b, line), b_over_a));
    first.start < second.end && second.start < first.end
}

/// The heights of a triangle's corners over a plane, if it has some on each side.
#[inline(always)]
fn heights_astride(triangle: &Triangle, point: DVec3, normal: DVec3) -> Option<DVec3> {
    let heights = heights_over(triangle, point, normal);
    let least = heights.max_element().min(-heights.min_element());
    (least > 0.0 && least * least > normal.length_squared() * NOISE * NOISE).then_some(heights)
}

/// The stretch of a line in a plane that a triangle covers, from its corners' places along the line and heights over the plane.
#[inline(always)]
fn stretch(places: DVec3, heights: DVec3) -> Range<f64> {
    let (next_places, next_heights) = (places.yzx(), heights.yzx());
    let crosses = (heights * next_heights).cmple(DVec3::ZERO) & heights.cmpne(next_heights);
    let at = places + (next_places - places) * (heights / (heights - next_heights));
    DVec3::select(crosses, at, DVec3::INFINITY).min_element()
        ..DVec3::select(crosses, at, DVec3::NEG_INFINITY).max_element()
}

/// The area of the part of the triangle that is within `radius` of the origin.
pub fn area_in_ball(triangle: &Triangle, normal: DVec3, radius: f64) -> f64 {
    let height = triangle[0].dot(normal);
    let disc = radius * radius - height * height;
    if disc <= 0.0 {
        return 0.0;
    }
    let flat = triangle.map(|corner| corner - normal * height);
    let wedge = |from: DVec3, to: DVec3| from.cross(to).dot(normal);
    let sector = |from: DVec3, to: DVec3| disc * wedge(from, to).atan2(from.dot(to));
    // The sum of the signed fans from the disc's centre to each edge, cut off by the disc.
    let twice: f64 = edges(&flat)
        .map(|(from, to)| {
            let along = to - from;
            let length = along.length_squared().max(TINY);
            let middle = -from.dot(along) / length;
            let half = (middle * middle - (from.length_squared() - disc) / length).max(0.0).sqrt();
            let (enter, leave) = ((middle - half).max(0.0), (middle + half).min(1.0));
            if enter >= leave {
                return sector(from, to);
            }
            let (first, last) = (from + along * enter, from + along * leave);
            let before = if enter > 0.0 { sector(from, first) } else { 0.0 };
            let after = if leave < 1.0 { sector(last, to) } else { 0.0 };
            before + wedge(first, last) + after
        })
        .iter()
        .sum();
    twice.abs() * 0.5
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec3;

    const FLOOR: Triangle = [dvec3(-9.0, -9.0, 0.0), dvec3(9.0, -9.0, 0.0), dvec3(0.0, 9.0, 0.0)];

    #[test]
    fn a_corner_rests_on_a_face() {
        let spike = [dvec3(0.0, 0.0, -0.25), dvec3(1.0, 0.0, 1.0), dvec3(0.0, 1.0, 1.0)];
        assert_eq!(rise(&FLOOR, &spike), Some(0.25));
        assert_eq!(rise(&FLOOR, &spike.map(|corner| corner + DVec3::X * 20.0)), None);
    }

    #[test]
    fn upright_triangles_rest_edge_on_edge() {
        let blade = [dvec3(-1.0, 0.0, 2.0), dvec3(1.0, 0.0, 2.0), dvec3(0.0, 0.0, 0.0)];
        let across = [dvec3(0.5, -1.0, 0.5), dvec3(0.5, 1.0, 0.5), dvec3(0.5, 0.0, 3.0)];
        assert_eq!(rise(&blade, &across), Some(1.5));
    }

    #[test]
    fn touching_is_not_crossing() {
        let upright = |bottom| [dvec3(0.0, 0.0, bottom), dvec3(1.0, 0.0, bottom), dvec3(0.0, 0.0, 1.0)];
        assert!(cross(&FLOOR, &upright(-0.01)));
        assert!(!cross(&FLOOR, &upright(0.0)));
        assert!(!cross(&FLOOR, &FLOOR));
    }

    #[test]
    fn a_ball_cuts_discs_and_sectors() {
        use std::f64::consts::PI;
        assert!((area_in_ball(&FLOOR, DVec3::Z, 2.0) - 4.0 * PI).abs() < 1e-9);
        let corner = [DVec3::ZERO, DVec3::X * 9.0, DVec3::Y * 9.0];
        assert!((area_in_ball(&corner, DVec3::Z, 2.0) - PI).abs() < 1e-9);
        assert!((area_in_ball(&corner, DVec3::Z, 20.0) - 40.5).abs() < 1e-9);
    }

    #[test]
    fn clipping_finds_the_height_over_a_region() {
        let ramp = [dvec3(0.0, -9.0, 0.0), dvec3(0.0, 9.0, 0.0), dvec3(8.0, 0.0, 4.0)];
        let part = clipped_bounds(&ramp, &Bounds::around(dvec3(2.0, 0.0, 0.0), dvec3(1.0, 1.0, 9.0))).unwrap();
        assert!((part.min.z - 0.5).abs() < 1e-12 && (part.max.z - 1.5).abs() < 1e-12);
    }
}
