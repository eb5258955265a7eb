//! Reads from a bare pose what a drag would have known of it.

use crate::geometry::Ray;
use crate::level::Role as KitRole;
use crate::level::bonds::Tie;
use crate::level::{Blocked, Contact, MeasuredProp, Placement, Scene, Settings, Snap, Target, World, joined};
use crate::support::fall::Sweep;
use crate::support::structure::{Role, Structure};
use glam::DVec3;
use std::fmt::Debug;
use std::hash::Hash;

/// A normal is measured less finely here than by the solver, so a profile's slopes get this many degrees.
const SLOPE_SLACK: f64 = 1.0;

/// Physics leaves a body no deeper than this in what it rests on, in metres.
const PHYSICS_SLACK: f64 = 0.01;

/// A placement, out of the dent that physics makes, so that a piece can be put back where that left it.
pub fn unsunk<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    placement: Placement<S::Id>,
    settings: &Settings,
    scene: &S,
) -> Placement<S::Id> {
    if !measured.prop.dynamic {
        return placement;
    }
    let here = MeasuredProp::standing(measured.moved_to(&placement));
    let rise = Sweep::new(&here, &World::new(scene, settings, &here.prop)).way_out(DVec3::Y, PHYSICS_SLACK, |_| true);
    if rise <= PHYSICS_SLACK { placement.moved(DVec3::Y * rise) } else { placement }
}

/// A piece's placement, with its contact and its joints.
pub fn judged<Id: Copy + Eq + Hash + Debug>(
    structure: &Structure<Id>,
    piece: Id,
    placement: Placement<Id>,
) -> Placement<Id> {
    let supports = &structure.supports;
    let Some((subject, bonds)) = supports.subject(piece).zip(supports.bonds(piece)) else { return placement };
    let (measured, others) = (&subject.measured, subject.others(supports.level));
    let (world, bounds) = (World::new(&others, &supports.settings, &measured.prop), measured.bounds());
    let touched = || bonds.list.iter().filter(|bond| structure.role_of(bond) != Role::Passing);
    let bond = touched()
        .find(|bond| bond.tie == Tie::Beneath)
        .or_else(|| touched().find(|bond| bond.holds()))
        .or(touched().next());
    let cast = |target: Target<Id>, from: DVec3, way: DVec3| {
        let hit = world
            .cast_ray(&Ray::new(from, way), bounds.size().length(), |solid| target == Target::Prop(solid.prop()))?;
        Some(Contact { target, point: hit.point, normal: hit.normal })
    };
    let contact = bond.map(|bond| {
        // One ray may meet a groove or a bevel, so the most level of several counts.
        let spots =
            bounds.corners().into_iter().map(|corner| corner.lerp(bounds.centre(), 0.5)).chain([bounds.centre()]);
        let beneath = spots
            .filter_map(|spot| cast(bond.other, spot, DVec3::NEG_Y))
            .max_by(|a, b| a.normal.y.total_cmp(&b.normal.y));
        let ways =
            || [0, 1, 2].into_iter().flat_map(|axis| [1.0, -1.0].map(|sign| measured.body.axes.col(axis) * sign));
        let distance = |contact: &Contact<Id>| contact.point.distance(bounds.centre());
        let beside = || {
            ways()
                .filter_map(|way| cast(bond.other, bounds.centre(), way))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let level = Contact { target: bond.other, point: bounds.centre().with_y(bounds.min.y), normal: DVec3::Y };
        if matches!(bond.tie, Tie::Beneath | Tie::SetIn) { beneath } else { beside() }.unwrap_or(level)
    });
    let is_fixed_to_a_piece =
        structure.strength(piece).is_some() && touched().any(|bond| structure.role_of(bond) != Role::Ground);
    let is_joined = bonds.has(Tie::Joined) || is_fixed_to_a_piece;
    let (slope, profile) =
        (contact.map_or(0.0, |contact| contact.normal.angle_between(DVec3::Y).to_degrees()), &measured.prop.profile);
    let suits = (profile.min_slope.unwrap_or(0.0) - SLOPE_SLACK..=profile.max_slope.unwrap_or(180.0) + SLOPE_SLACK)
        .contains(&slope);
    Placement {
        contact,
        snap: if is_joined { Snap::Socket } else { Snap::Free },
        joined: joined(&measured.prop, &others),
        hanging: bonds.has(Tie::Hanging) && (measured.back().is_some() || measured.is_made_to_hang()),
        blocked: (!suits && !is_joined).then_some(Blocked::Slope(slope)),
        ..placement
    }
}

/// Another of its shape in its place, which a kit piece would otherwise be allowed to overlap.
pub fn twin<Id: Copy + Eq + Hash + Debug>(structure: &Structure<Id>, piece: Id) -> Option<Id> {
    let (supports, own) = (&structure.supports, structure.supports.subject(piece)?);
    let bonds = supports.bonds(piece)?;
    let mut crossed = bonds.list.iter().filter(|bond| bond.tie == Tie::Crossed).filter_map(|bond| bond.prop());
    crossed.find(|&other| supports.subject(other).is_some_and(|other| own.is_twin_of(&other)))
}

/// Another wall that is in the plane of a wall, a door or a window, for a quarter of its length or more.
/// Kit pieces may overlap where they meet, but not so far.
pub fn burying<Id: Copy + Eq + Hash + Debug>(structure: &Structure<Id>, piece: Id) -> Option<Id> {
    let is_a_panel = |role: KitRole| role == KitRole::Wall || role.is_an_opening();
    let supports = &structure.supports;
    let subject =
        supports.subject(piece).filter(|subject| subject.measured.prop.profile.role.is_some_and(is_a_panel))?;
    let body = &subject.measured.body;
    let (size, along) = (body.own.size(), if body.own.size().x >= body.own.size().z { 0 } else { 2 });
    let (through, thickness) = (body.axes.col(2 - along), size[2 - along]);
    // Over any doorway, from just outside one face to the middle.
    let meets = |share: f64| {
        let offset = body.own.centre() + DVec3::AXES[along] * share * size[along] + DVec3::Y * 0.4 * size.y;
        let ray = Ray::new(body.pivot + body.axes * offset - through * 0.6 * thickness, through);
        let is_a_wall = |other: Id| {
            let role = supports.subject(other).and_then(|other| other.measured.prop.profile.role);
            other != piece && role.is_some_and(|role| is_a_panel(role) || role == KitRole::Corner)
        };
        let hit = supports.level.cast_ray(&ray, 0.6 * thickness, &|solid| is_a_wall(solid.prop()))?;
        (!hit.from_behind).then(|| hit.solid.prop())
    };
    [-0.25, 0.25].into_iter().find_map(meets)
}
