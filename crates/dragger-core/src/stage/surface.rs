//! Which way the surface faces, at the prop's scale.

use super::frame::SurfaceFrame;
use super::target::Landing;
use super::world::World;
use crate::geometry::facets::{Facet, facets_in_ball};
use crate::geometry::rotation::tidy_direction;
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Bounds, Ray};
use crate::placement::{Contact, Target};
use crate::scene::{Hit, Scene};
use crate::settings::RestOn;
use crate::tolerance::{CONTACT, FLAT_ANGLE, GRAZE, NOISE_ANGLE};
use glam::DVec3;

/// The ball that is weighed, and the narrowest face that is taken as it is, in prop widths.
const REACH: f64 = 0.75;
/// Normals this close vote together.
const VOTE_ANGLE: f64 = 5.0_f64.to_radians();
/// How much more a vote for the way that the prop already stands counts.
const HABIT: f64 = 3.0;
/// Normals this close to the winner are averaged with it.
const BLEND_ANGLE: f64 = 20.0_f64.to_radians();
const BLEND_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Surface<Id> {
    pub contact: Contact<Id>,
    pub frame: SurfaceFrame,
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
        &Landing::Ground { point, normal } => {
            Surface { contact: Contact { target: Target::Ground, point, normal }, frame: SurfaceFrame::WORLD }
        }
        Landing::Solid(hit) => {
            let judged = (world.settings.rest_on == RestOn::Shape).then(|| normal_at_scale(hit, ray, scale, world));
            let normal = judged.flatten().unwrap_or(hit.normal);
            let normal = if normal.abs_diff_eq(scale.up, NOISE_ANGLE) { scale.up } else { tidy_direction(normal) };
            let contact = Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal };
            Surface { contact, frame: SurfaceFrame::of(hit.solid, normal) }
        }
    }
}

/// `None` where the face that was hit is the answer.
fn normal_at_scale<S: Scene>(hit: &Hit<S::Id>, ray: &Ray, scale: &Scale, world: &World<S>) -> Option<DVec3> {
    let radius = REACH * scale.width;
    if radius < CONTACT {
        return None;
    }
    let mut facets: Vec<Facet> = Vec::with_capacity(64);
    for solid in world.solids(&Bounds::around(hit.point, DVec3::splat(radius))) {
        if solid.prop() != hit.solid.prop() {
            continue;
        }
        // Only a closed mesh seen from outside has a winding that can be trusted.
        let two_sided = hit.from_behind || !solid.mesh().is_closed();
        facets_in_ball(&solid.placed().moved(-hit.point), radius, &mut |facet| {
            let facing = facet.normal.dot(ray.direction) < 0.0;
            let facet = if facing { facet } else { Facet { normal: -facet.normal, offset: -facet.offset, ..facet } };
            if (facing || two_sided) && facet.offset <= scale.step {
                facets.push(facet);
            }
        });
    }
    let normal = blend(&facets, vote(&facets, scale.up)?);
    (normal.dot(hit.normal) < NOISE_ANGLE.cos() && !is_broad(hit, radius)).then_some(normal)
}

/// The normal with the most area round it.
fn vote(facets: &[Facet], habit: DVec3) -> Option<DVec3> {
    let near = VOTE_ANGLE.cos();
    let mut groups: Vec<(DVec3, f64)> = Vec::with_capacity(facets.len() + 1);
    groups.push((habit, 0.0));
    for facet in facets {
        match groups.iter_mut().find(|(normal, _)| normal.dot(facet.normal) >= near) {
            Some((_, area)) => *area += facet.area,
            None => groups.push((facet.normal, facet.area)),
        }
    }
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
    let closeness = |facet: &Facet, normal: DVec3| ((facet.normal.dot(normal) - limit) / (1.0 - limit)).max(0.0);
    for _ in 0..BLEND_ROUNDS {
        let weight =
            |facet: &Facet| facet.area * closeness(facet, normal) * (1.0 - facet.distance * facet.distance).max(0.05);
        normal = facets.iter().map(|facet| facet.normal * weight(facet)).sum::<DVec3>().normalize_or(normal);
    }

    // A weighted majority vote finds the only direction that can have half.
    let flat = FLAT_ANGLE.cos();
    let weighted = || facets.iter().map(|facet| (facet.normal, facet.area * closeness(facet, normal)));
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

/// Whether the flat face that was hit is at least `width` across, every way.
fn is_broad<Id: Copy>(hit: &Hit<Id>, width: f64) -> bool {
    const DIRECTIONS: usize = 24;
    let frame = crate::geometry::rotation::basis(hit.normal, DVec3::X);
    let to_face = glam::DAffine3::from_mat3(frame.transpose()) * glam::DAffine3::from_translation(-hit.point);
    let sheet = Bounds::around(DVec3::ZERO, DVec3::new(1.5 * width, 1.5 * width, GRAZE));
    let mut loose: Vec<Triangle> = Vec::new();
    hit.solid.placed().then(&to_face).triangles_in(&sheet, |corners| {
        let tilt = triangle::area_vector(corners).normalize_or_zero();
        if tilt.z.abs() >= FLAT_ANGLE.cos() {
            loose.push(*corners);
        }
    });

    // Only what is joined to the hit counts: the nosings of a staircase can share a plane.
    let probe = Ray::new(DVec3::Z, DVec3::NEG_Z);
    let mut face: Vec<Triangle> =
        loose.extract_if(.., |corners| triangle::cast_ray(corners, &probe).is_some()).collect();
    let mut done = 0;
    while let Some(&known) = face.get(done) {
        let joined = |corners: &mut Triangle| corners.iter().any(|a| known.iter().any(|b| a.abs_diff_eq(*b, GRAZE)));
        face.extend(loose.extract_if(.., joined));
        done += 1;
    }

    // A polygon is narrowest across one of its edges, and the largest triangles have those edges.
    face.sort_by(|a, b| triangle::area_vector(b).z.abs().total_cmp(&triangle::area_vector(a).z.abs()));
    let extent = |(from, to): (DVec3, DVec3)| {
        let across = DVec3::Z.cross(to - from).normalize_or_zero();
        Bounds::of(face.iter().flatten().map(|corner| DVec3::splat(corner.dot(across)))).size().x
    };
    !face.is_empty() && face.iter().flat_map(triangle::edges).take(DIRECTIONS).all(|edge| extent(edge) >= width - GRAZE)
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
