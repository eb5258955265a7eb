//! The places where meshes cut each other, seen from above.

use super::balance::{outline, overhang};
use super::crossing::{crossings, crossings_by};
use super::tolerance::NOISE;
use super::triangle::{self, Triangle};
use super::{Bounds, Effort, Placed, Ray};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::ControlFlow;

/// Each round comes nearer, and a few nearly always settle it. At a brink they may creep, so then all are listed.
const MOST_ROUNDS: usize = 12;

/// Where some parts pass through some supports.
pub fn cuts<'a>(supports: impl Iterator<Item = Placed<'a>>, parts: &[Placed], effort: &Effort) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = Vec::new();
    for support in supports {
        for part in parts {
            let _ = crossings(&support, part, effort, |fixed, index| {
                visit_piercings(fixed, &part.triangle(index), |point| points.push(point));
                ControlFlow::Continue(())
            });
        }
    }
    points
}

/// Where the edges of each triangle pass through the other.
fn visit_piercings(a: &Triangle, b: &Triangle, mut visit: impl FnMut(DVec3)) {
    for (edged, face) in [(a, b), (b, a)] {
        let heights = triangle::heights_over(edged, face[0], triangle::area_vector(face));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            // An edge that stays on one side of the plane needs no ray.
            if heights[from] * heights[to] > 0.0 {
                continue;
            }
            let edge = Ray::new(edged[from], edged[to] - edged[from]);
            if let Some(share) = triangle::cast_ray(face, &edge).filter(|&share| share <= 1.0) {
                visit(edge.at(share));
            }
        }
    }
}

/// The outline of some points, seen from above.
pub fn footprint(points: &[DVec3]) -> Vec<DVec2> {
    outline(points.iter().map(|point| point.xz()).collect())
}

/// The same places, found only as they are needed. On a curve, listing them all takes several times as long.
pub struct Contacts<'a> {
    supports: &'a [Placed<'a>],
    parts: &'a [Placed<'a>],
    /// The outline of those that have been found.
    known: Vec<DVec2>,
    effort: &'a Effort,
}

impl<'a> Contacts<'a> {
    pub fn new(supports: &'a [Placed<'a>], parts: &'a [Placed<'a>], effort: &'a Effort) -> Self {
        Self { supports, parts, known: Vec::new(), effort }
    }

    /// Whether their outline comes within `leeway` of a point. Each round asks only for one contact on the point's far side.
    pub fn reach(&mut self, point: DVec2, leeway: f64) -> bool {
        for _ in 0..MOST_ROUNDS {
            let way = match overhang(&self.known, point) {
                Some(lean) if lean.length() <= leeway + NOISE => return true,
                lean => lean.map_or(DVec2::X, DVec2::normalize),
            };
            if !self.find_one(way, point.dot(way) - leeway - NOISE) {
                return false;
            }
        }
        self.known = footprint(&cuts(self.supports.iter().copied(), self.parts, self.effort));
        overhang(&self.known, point).is_some_and(|lean| lean.length() <= leeway + NOISE)
    }

    /// Adds a contact that is at least `least` along `way`, if there is one.
    fn find_one(&mut self, way: DVec2, least: f64) -> bool {
        // A contact that is far out leaves the fewest rounds to go.
        let beyond = |shared: &Bounds| (shared.min.xz() * way).max(shared.max.xz() * way).element_sum() - least;
        let mut found = std::mem::take(&mut self.known);
        let mut pairs = self.parts.iter().flat_map(|part| self.supports.iter().map(move |support| (support, part)));
        let flow = pairs.try_for_each(|(support, part)| {
            crossings_by(support, part, self.effort, beyond, |fixed: &Triangle, index| {
                let before = found.len();
                visit_piercings(fixed, &part.triangle(index), |point| found.push(point.xz()));
                if found[before..].iter().any(|point| point.dot(way) >= least) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })
        });
        self.known = outline(found);
        flow.is_break()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;
    use glam::DAffine3;

    #[test]
    fn a_ball_that_is_sunk_in_a_slab_stands_on_a_disc() {
        let (ball, slab) = (Mesh::sphere(1.0, 96), Mesh::cuboid(DVec3::splat(10.0)));
        let at = |mesh, y| [Placed { mesh, transform: DAffine3::from_translation(DVec3::Y * y) }];
        let (supports, parts) = (at(&slab, -5.0), at(&ball, 0.8));
        for degrees in (0..360).step_by(25) {
            let way = DVec2::from_angle(f64::from(degrees).to_radians());
            let reaches = |radius: f64, leeway| {
                Contacts::new(&supports, &parts, &Effort::unlimited()).reach(way * radius, leeway)
            };
            assert_eq!([0.0, 0.59, 0.61, 3.0].map(|radius| reaches(radius, 0.0)), [true, true, false, false]);
            assert_eq!([0.69, 0.71].map(|radius| reaches(radius, 0.1)), [true, false]);
        }
    }

    #[test]
    fn a_finely_cut_drum_is_balanced_right_up_to_its_rim() {
        let outline = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(DVec2::from);
        let (drum, slab) = (Mesh::lathe(&outline, 1000), Mesh::cuboid(DVec3::splat(10.0)));
        let at = |mesh, y| [Placed { mesh, transform: DAffine3::from_translation(DVec3::Y * y) }];
        let (supports, parts) = (at(&slab, -5.0), at(&drum, -0.01));
        for degrees in (0..360).step_by(7) {
            let way = DVec2::from_angle(f64::from(degrees).to_radians());
            let reaches =
                |radius: f64| Contacts::new(&supports, &parts, &Effort::unlimited()).reach(way * radius, 0.004);
            assert_eq!([1.0039, 1.0041].map(reaches), [true, false], "{degrees}");
        }
    }
}
