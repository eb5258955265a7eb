//! Which way the surface faces, at the prop's scale.

use super::normal_histogram::NormalHistogram;
use super::target::Landing;
use crate::geometry::face::is_broad;
use crate::geometry::facets::{Facet, facets_in_ball};
use crate::geometry::rotation::tidy_direction;
use crate::geometry::tolerance::{CONTACT, FLAT_ANGLE, NOISE_ANGLE};
use crate::geometry::{Bounds, Hit, Ray, triangle};
use crate::level::surface_frame::SurfaceFrame;
use crate::level::{Contact, RestOn, Scene, Target, World};
use glam::DVec3;

/// The ball that is weighed, and the narrowest face that is taken as it is, in prop widths.
const REACH: f64 = 0.75;
/// How much more a vote for the way that the prop already stands counts.
const HABIT: f64 = 3.0;
/// Normals this close to the winner are averaged with it.
const BLEND_ANGLE: f64 = 20.0_f64.to_radians();
const BLEND_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Surface<Id> {
    pub contact: Contact<Id>,
    pub frame: SurfaceFrame,
    /// Whether the face that was hit is too small to rest on by itself.
    pub has_relief: bool,
}

/// The prop, as far as judging a surface goes.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub width: f64,
    pub step: f64,
    /// The normal that it stood on at the grab.
    pub up: DVec3,
}

pub fn judge<S: Scene>(landing: &Landing<S::Id>, ray: &Ray, scale: &Scale, world: &World<S>) -> Surface<S::Id> {
    match landing {
        &Landing::Ground { point, normal } => Surface {
            contact: Contact { target: Target::Ground, point, normal },
            frame: SurfaceFrame::WORLD,
            has_relief: false,
        },
        Landing::Solid(hit) => {
            let is_wide =
                |index: u32| triangle::is_wider_than(&hit.solid.placed().triangle(index), REACH * scale.width);
            let has_relief = world.settings.rest_on == RestOn::Shape && !hit.triangle.is_some_and(is_wide);
            let judged = has_relief.then(|| normal_at_scale(hit, ray, scale, world));
            let normal = judged.flatten().unwrap_or(hit.normal);
            let normal = if normal.abs_diff_eq(scale.up, NOISE_ANGLE) { scale.up } else { tidy_direction(normal) };
            let contact = Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal };
            Surface { contact, frame: SurfaceFrame::of(hit.solid, normal), has_relief }
        }
    }
}

/// `None` where the face that was hit is the answer.
fn normal_at_scale<S: Scene>(hit: &Hit<S::Id>, ray: &Ray, scale: &Scale, world: &World<S>) -> Option<DVec3> {
    let radius = REACH * scale.width;
    if radius < CONTACT {
        return None;
    }
    let mut facets: Vec<Facet> = Vec::with_capacity(256);
    for solid in world.solids(&Bounds::around(hit.point, DVec3::splat(radius))) {
        if solid.prop() != hit.solid.prop() {
            continue;
        }
        // Only a closed mesh seen from outside has a winding that can be trusted.
        let two_sided = hit.from_behind || !solid.mesh().is_closed();
        let seen_along = (!two_sided).then_some(ray.direction);
        facets_in_ball(&solid.placed().moved(-hit.point), radius, seen_along, &mut |facet| {
            let facing = facet.normal.dot(ray.direction) < 0.0;
            let facet = if facing { facet } else { Facet { normal: -facet.normal, offset: -facet.offset, ..facet } };
            if facet.offset <= scale.step {
                facets.push(facet);
            }
        });
    }
    let normal = blend(&facets, vote(&facets, scale.up)?);
    (normal.dot(hit.normal) < NOISE_ANGLE.cos() && !is_broad(&hit.solid.placed().moved(-hit.point), hit.normal, radius))
        .then_some(normal)
}

/// The normal with the most area round it.
fn vote(facets: &[Facet], habit: DVec3) -> Option<DVec3> {
    let mut histogram = NormalHistogram::new(facets.len() + 1);
    histogram.add(habit, 0.0);
    facets.iter().for_each(|facet| histogram.add(facet.normal, facet.area));
    let mut groups = histogram.groups;
    groups[0].1 *= HABIT;
    groups
        .into_iter()
        .filter(|(_, area)| *area > 0.0)
        .reduce(|a, b| if b.1 > a.1 { b } else { a })
        .map(|(normal, _)| normal)
}

/// The mean of the normals round `normal`, or exactly the one direction that has half their area.
fn blend(facets: &[Facet], mut normal: DVec3) -> DVec3 {
    let limit = BLEND_ANGLE.cos();
    // Each facet within the limit, with its area weighed by how far within it is.
    let round = |normal: DVec3| {
        facets.iter().filter_map(move |facet| {
            let closeness = facet.normal.dot(normal) - limit;
            (closeness > 0.0).then_some((facet, facet.area * closeness))
        })
    };
    for _ in 0..BLEND_ROUNDS {
        let pull = |(facet, weight): (&Facet, f64)| {
            facet.normal * (weight * (1.0 - facet.distance * facet.distance).max(0.05))
        };
        normal = round(normal).map(pull).sum::<DVec3>().normalize_or(normal);
    }

    // A weighted majority vote finds the only direction that can have half.
    let flat = FLAT_ANGLE.cos();
    let weighted = || round(normal).map(|(facet, weight)| (facet.normal, weight));
    let (leader, _) = weighted().fold((normal, 0.0), |(leader, lead), (normal, weight)| match lead - weight {
        _ if leader.dot(normal) >= flat => (leader, lead + weight),
        rest if rest >= 0.0 => (leader, rest),
        rest => (normal, -rest),
    });
    let held: DVec3 =
        weighted().filter(|(normal, _)| normal.dot(leader) >= flat).map(|(normal, weight)| normal * weight).sum();
    let total: f64 = weighted().map(|(_, weight)| weight).sum();
    if held.length() * 2.0 >= total { held.normalize_or(normal) } else { normal }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facet(degrees: f64, area: f64) -> Facet {
        let (x, y) = degrees.to_radians().sin_cos();
        Facet { normal: DVec3::new(x, y, 0.0), area, distance: 0.0, offset: 0.0 }
    }

    #[test]
    fn treads_outvote_risers_of_twice_their_area() {
        assert_eq!(vote(&[facet(90.0, 2.0), facet(0.0, 1.0)], DVec3::Y), Some(DVec3::Y));
        assert!(vote(&[facet(90.0, 4.0), facet(0.0, 1.0)], DVec3::Y).unwrap().x > 0.99);
    }

    #[test]
    fn a_flat_face_ignores_its_bevel_and_a_curve_is_averaged() {
        assert_eq!(blend(&[facet(12.0, 0.4), facet(0.0, 0.6)], DVec3::Y), DVec3::Y);
        let curve = blend(&[facet(2.0, 1.0), facet(4.0, 1.0), facet(9.0, 1.0)], DVec3::Y);
        assert!((curve.angle_between(DVec3::Y).to_degrees() - 5.0).abs() < 0.1);
    }
}
