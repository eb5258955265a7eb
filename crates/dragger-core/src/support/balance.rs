//! The judge's questions about balance. A prop's contacts are where it would cut its supports if it sank a little.

use super::ground::is_even;
use super::judge::{GIVE, Judge, Judgement, LEEWAY, Neighbour};
use crate::geometry::balance::{margin, outline, overhang};
use crate::geometry::contacts::{Contacts, cuts, footprint};
use crate::geometry::crossing::first_crossing;
use crate::geometry::tolerance::{CONTACT, NOISE, NOISE_ANGLE};
use crate::geometry::{Bounds, Hit, Mesh, Placed, Ray};
use crate::level::body::Side;
use crate::level::{Contact, Scene, Target};
use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};
use std::sync::LazyLock;

/// It sinks by each of these, because a thin prop would pass right through at the deepest.
const DROPS: [f64; 3] = [GIVE - 0.5 * CONTACT, 0.5 * GIVE, 2.0 * CONTACT];
/// How far a prop is pushed the way that it would fall, to find what it leans on.
const LEAN: f64 = 0.015;
/// Props that only touch may be this far inside each other.
const SKIN: f64 = 1.2 * CONTACT;
/// A prop looks safe with its centre of mass this far inside its contacts, as a share of its base's radius.
const SAFE: f64 = 0.2;

static CUBE: LazyLock<Mesh> = LazyLock::new(|| Mesh::cuboid(DVec3::ONE));

impl<'a, S: Scene> Judge<'a, S> {
    /// What it balances by, from its pivot. That is its centre of mass, but a tree that leans is held by its foot.
    pub fn centre(&self) -> DVec3 {
        let Self { measured, turned, .. } = self;
        let is_rooted = measured.is_bedded() && turned.side == Side::BOTTOM;
        turned.rotation * if is_rooted { measured.foot(turned.side) } else { measured.hull().centre }
    }

    /// The margin of balance at which it looks safe. A round bottom has none to spare.
    pub fn safe_margin(&self) -> f64 {
        let radius = |toe: DVec3| (self.turned.rotation * toe - self.centre()).xz().length();
        SAFE * self.measured.toes(self.turned.side).map(radius).into_iter().fold(f64::INFINITY, f64::min)
    }

    /// Pushes its parts, and takes off their skin across the push, so that what they only brush past does not stop them.
    fn push(&self, push: DVec3) -> DAffine3 {
        let (sideways, upward) = if push.y < 0.0 { (SKIN, 0.0) } else { (0.25 * LEAN, SKIN) };
        let (axes, bounds) = self.plumb_box();
        let skin = DVec3::from([0, 1, 2].map(|axis| if axes.col(axis).y.abs() > 0.5 { upward } else { sideways }));
        let trim = 1.0 - 2.0 * skin / bounds.size().max(4.0 * skin + NOISE);
        let offset = axes * (bounds.centre() * (1.0 - trim)) + push;
        DAffine3::from_mat3_translation(axes * DMat3::from_diagonal(trim) * axes.transpose(), offset)
    }

    fn parts_after(&self, push: DAffine3) -> impl Iterator<Item = Placed<'a>> {
        self.turned.parts.iter().map(move |part| part.then(&push))
    }

    /// A box round it with one axis upright. Its own comes first, for the world's is much too thick round a thin prop that is turned.
    fn plumb_box(&self) -> (DMat3, Bounds) {
        let axes = DMat3::from_quat(self.turned.rotation) * self.measured.body.axes;
        let is_plumb = !self.turned.distorted && axes.row(1).abs().max_element() > NOISE_ANGLE.cos();
        if is_plumb { (axes, self.measured.body.own) } else { (DMat3::IDENTITY, self.bounds) }
    }

    fn sunk(&self) -> impl Iterator<Item = Placed<'a>> {
        let push = |drop: f64| self.push(DVec3::NEG_Y * (drop + self.tolerance - CONTACT));
        self.drops.get_or_init(|| DROPS.map(push)).iter().flat_map(|&drop| self.parts_after(drop))
    }

    /// Its outermost low corners, drawn in a little, or they would stand on the edge of what is beside them.
    fn toes(&self, corners: [DVec3; 4]) -> impl Iterator<Item = DVec3> {
        let (rotation, middle) = (self.turned.rotation, corners.into_iter().sum::<DVec3>() / 4.0);
        let drawn_in = move |toe: DVec3| rotation * (toe + (middle - toe).clamp_length_max(2.0 * SKIN));
        // A round bottom has one toe.
        let distinct = (0..4).filter(move |&place| !corners[..place].contains(&corners[place]));
        distinct.filter(|_| !self.turned.distorted).map(move |place| drawn_in(corners[place]))
    }
}

impl<'a, S: Scene> Judgement<'a, S> {
    /// Whether something is beneath it, and its centre of mass is at least `least` inside its contacts. That may be negative.
    pub fn is_balanced(&self, least: f64) -> bool {
        let Judge { measured, turned, tolerance, bounds, .. } = *self.judge;
        // Rays settle most cases, at a tenth of the cost of the real shapes.
        let is_between = |corners: [DVec3; 4], depth: f64| {
            let held = self.judge.toes(corners).filter(|&toe| self.is_held(toe, depth));
            margin(&outline(held.map(DVec3::xz).collect()), self.judge.centre().xz()) >= least
        };
        // A sheet cuts nothing as it sinks.
        let is_a_lying_sheet =
            || bounds.size().y <= DROPS[2] && self.is_held(self.judge.centre().with_y(bounds.min.y), tolerance);
        let is_over_contacts =
            || is_between(measured.low_toes(turned.side), GIVE - 2.0 * CONTACT) || self.has_contacts_round(least);
        is_between(measured.toes(turned.side), tolerance)
            || is_a_lying_sheet()
            || (is_over_contacts() && self.is_underpinned())
    }

    fn has_contacts_round(&self, least: f64) -> bool {
        let parts: Vec<Placed> = self.judge.sunk().collect();
        let (supports, centre) = (self.supports(), self.judge.centre().xz());
        let mut contacts = Contacts::new(&supports, &parts, &self.judge.world.effort);
        if least <= 0.0 {
            return contacts.reach(centre, -least);
        }
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]
            .into_iter()
            .all(|way| contacts.reach(centre + way * least, 0.0))
    }

    /// From its contacts to its centre of mass, seen from above. `None` with no contacts.
    pub fn overhang(&self) -> Option<DVec2> {
        overhang(&footprint(&self.contacts()), self.judge.centre().xz())
    }

    fn contacts(&self) -> Vec<DVec3> {
        let parts: Vec<Placed> = self.judge.sunk().collect();
        cuts(self.supports().into_iter(), &parts, &self.judge.world.effort)
    }

    /// Whether it touches something that is beneath it.
    pub(super) fn is_underpinned(&self) -> bool {
        self.touched().any(|other| self.is_beneath(other)) || self.is_on_the_plane()
    }

    /// Whether a neighbour that it touches is under it.
    pub(super) fn is_beneath(&self, other: &Neighbour<'a, S::Id>) -> bool {
        let cuts = |part: Placed| first_crossing(&self.seen(other), &part, &self.judge.world.effort).is_some();
        let is_under_its_middle =
            || self.is_over(other, self.judge.centre().with_y(self.judge.bounds.min.y), self.judge.tolerance);
        self.has_a_toe_on(other) || self.judge.sunk().any(cuts) || is_under_its_middle()
    }

    pub(super) fn has_a_toe_on(&self, other: &Neighbour<S::Id>) -> bool {
        let Judge { measured, turned, tolerance, .. } = *self.judge;
        self.judge.toes(measured.toes(turned.side)).any(|toe| self.is_over(other, toe, tolerance))
    }

    /// What keeps it from toppling, if that can be done.
    pub(super) fn leaned_on(&self) -> Option<Vec<S::Id>> {
        let (mut contacts, mut others) = (self.contacts(), Vec::new());
        let (centre, base) = (self.judge.centre().xz(), contacts.iter().map(|contact| contact.y).reduce(f64::min)?);
        // In a corner it leans on one wall, and then on the other.
        for _ in 0..3 {
            let lean = overhang(&footprint(&contacts), centre)?.try_normalize()? * LEAN;
            let parts: Vec<Placed> = self.judge.parts_after(self.judge.push(DVec3::new(lean.x, 0.0, lean.y))).collect();
            let known = others.len();
            for other in self.touched() {
                let mut found = cuts([self.seen(other)].into_iter(), &parts, &self.judge.world.effort);
                // It tips about its base, so nothing down there is in its way.
                found.retain(|contact| contact.y > base + GIVE);
                others.extend((!found.is_empty()).then(|| other.solid.prop()));
                contacts.extend(found);
            }
            if others.len() == known {
                break;
            } else if margin(&footprint(&contacts), centre) >= -LEEWAY - 2.0 * SKIN {
                return Some(others);
            }
        }
        None
    }

    /// Whether it is on an even slope that it does not lean with.
    pub(super) fn is_upright_on_a_slope(&self) -> bool {
        let Judge { measured, turned, world, .. } = *self.judge;
        let (foot, (narrow, wide)) = (turned.rotation * measured.foot(turned.side), measured.body.widths(turned.side));
        let down = Ray::new(self.pivot + foot + DVec3::Y * CONTACT, DVec3::NEG_Y);
        (turned.rotation * measured.body.up(turned.side)).y > 1.0 - NOISE
            && world.cast_ray(&down, wide, |_| true).is_some_and(|hit| {
                let contact = Contact { target: Target::Prop(hit.solid.prop()), point: hit.point, normal: hit.normal };
                let is_on_it =
                    || self.touched().any(|other| other.solid.prop() == hit.solid.prop() && self.is_beneath(other));
                hit.normal.y < 1.0 - NOISE && is_on_it() && is_even(&contact, narrow, world)
            })
    }

    /// Whether something is no more than `depth` beneath a point of the prop.
    fn is_held(&self, point: DVec3, depth: f64) -> bool {
        let is_under = |height: f64| (-CONTACT..=depth).contains(&(self.pivot.y + point.y - height));
        self.near.iter().any(|other| self.is_over(other, point, depth))
            || (self.judge.world.ground().is_some_and(is_under) && self.plane().is_some())
    }

    fn is_over(&self, other: &Neighbour<S::Id>, point: DVec3, depth: f64) -> bool {
        let down = Ray::new(self.pivot + point + DVec3::Y * CONTACT, DVec3::NEG_Y);
        let path = Bounds::of([down.origin, down.origin - DVec3::Y * (CONTACT + depth)]).grown(CONTACT);
        self.judge.world.effort.spend(2);
        // A floor that is a sheet may be wound either way.
        let is_a_floor = |hit: Hit<S::Id>| !hit.from_behind || !other.solid.mesh().is_closed();
        other.solid.bounds().intersects(&path) && other.solid.cast_ray(&down, CONTACT + depth).is_some_and(is_a_floor)
    }

    /// The neighbours that it is not inside of, and the plane, from its pivot.
    fn supports(&self) -> Vec<Placed<'a>> {
        let own = self.judge.bounds;
        let plane = self
            .plane()
            .map(|height| height - self.pivot.y)
            .filter(|height| own.min.y - height >= -self.judge.tolerance);
        let plane = plane.map(|height| {
            let size = own.size() + 1.0;
            let place = own.centre().with_y(height - size.y * 0.5);
            Placed { mesh: &CUBE, transform: DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, place) }
        });
        self.near.iter().filter(|other| !self.enters(other)).map(|other| self.seen(other)).chain(plane).collect()
    }
}
