//! How one prop meets each of its neighbours, and which of them hold it.

use super::subject::{Subject, TWIN};
use crate::geometry::balance::{outline, overhang};
use crate::geometry::contacts::cuts;
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::{CONTACT, GRAZE, NOISE};
use crate::geometry::{Bounds, Placed, Ray, Solid};
use crate::model::Target;
use crate::query::fall::{MOST_PARTNERS, Sweep};
use crate::query::ground::is_upright_on_a_slope;
use crate::query::stance::{DROPS, LEEWAY};
use crate::query::{Probe, Turned, World, joined};
use crate::scene::Scene;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};

/// A prop is judged by no more of the objects that it touches, the lowest first.
const MOST_BONDS: usize = 256;
/// How far a prop is pushed the way that it would fall, to find what it leans on.
const LEAN: f64 = 0.01;
/// Props that only touch may be this far inside each other.
const SKIN: f64 = 1.2 * CONTACT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// The other is under it.
    Beneath,
    /// The other keeps it from toppling.
    Leaning,
    /// It hangs on the other's side or underside.
    Hanging,
    /// By a socket, or as kit pieces.
    Joined,
    /// It is partly inside the other, which holds it.
    SetIn,
    /// They are inside each other, and the other is the guest or an equal.
    Crossed,
    /// They touch, and the other holds nothing of it.
    Touching,
}

#[derive(Clone, Debug)]
pub struct Bond<Id> {
    pub other: Target<Id>,
    pub tie: Tie,
    /// The outline of where they meet, from above and from the pivot.
    contacts: Vec<DVec2>,
}

impl<Id: Copy> Bond<Id> {
    pub fn holds(&self) -> bool {
        !matches!(self.tie, Tie::Crossed | Tie::Touching)
    }

    pub fn overlaps(&self) -> bool {
        matches!(self.tie, Tie::SetIn | Tie::Crossed)
    }

    pub fn prop(&self) -> Option<Id> {
        if let Target::Prop(prop) = self.other { Some(prop) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Bonds<Id> {
    pub list: Vec<Bond<Id>>,
    /// Its centre of mass from above, unless it stands on whatever it touches.
    centre: Option<DVec2>,
    /// Contacts with things that are a little too low to touch. They steady it, and do not hold it.
    spare: Vec<DVec2>,
}

impl<Id: Copy + PartialEq> Bonds<Id> {
    /// Whether it stands on those of its holders that `counts` admits.
    pub fn stands(&self, mut counts: impl FnMut(&Bond<Id>) -> bool) -> bool {
        let held: Vec<&Bond<Id>> = self.list.iter().filter(|bond| bond.holds() && counts(bond)).collect();
        held.iter().any(|bond| matches!(bond.tie, Tie::Hanging | Tie::Joined | Tie::SetIn))
            || (held.iter().any(|bond| bond.tie == Tie::Beneath) && self.lean(held.into_iter()).is_none())
    }

    /// The level way that it would topple in, on some of its holders.
    fn lean<'a>(&self, held: impl Iterator<Item = &'a Bond<Id>>) -> Option<DVec2>
    where
        Id: 'a,
    {
        let contacts = held.flat_map(|bond| &bond.contacts).chain(&self.spare).copied().collect();
        overhang(&outline(contacts), self.centre?).filter(|lean| lean.length() > LEEWAY + 2.0 * SKIN)
    }

    /// From its contacts to its centre of mass, if that is beyond them.
    pub fn overhang(&self) -> Option<DVec2> {
        self.lean(self.list.iter())
    }

    pub fn has(&self, tie: Tie) -> bool {
        self.list.iter().any(|bond| bond.tie == tie)
    }
}

/// Works out one prop's bonds.
pub struct Survey<'a, S: Scene> {
    pub subject: &'a Subject<S::Id>,
    /// The scene without it.
    pub world: &'a World<'a, S>,
    pub scene: &'a S,
    pub tolerance: f64,
    /// Asks a question about a neighbour. The answer is no for one that is no prop.
    pub ask: &'a Ask<'a, S::Id>,
}

pub type Ask<'a, Id> = dyn Fn(Id, &dyn Fn(&Subject<Id>) -> bool) -> bool + 'a;

impl<S: Scene> Survey<'_, S> {
    pub fn bonds(&self) -> Bonds<S::Id> {
        let (grab, pivot) = (&self.subject.grab, self.subject.grab.body.pivot);
        let turned = Turned::still(grab);
        let mut solids = self.world.solids(&grab.bounds().grown(DROPS[2] + self.tolerance));
        // A twin comes first, however crowded the place is.
        let own: Vec<Bounds> = grab.prop.roots[0].parts().take(1).map(|part| part.bounds()).collect();
        let rank = |bounds: Bounds| (!own.iter().any(|own| own.is_near(&bounds, TWIN)), (bounds.min.y / GRAZE) as i64);
        solids.sort_by_cached_key(|solid| rank(solid.bounds()));
        let mut bonds = Bonds { list: Vec::new(), centre: Some(grab.wrap().centre.xz()), spare: Vec::new() };
        let apart = self.meet(&solids, &turned, &mut bonds);
        let of = |other: Target<S::Id>| solids.iter().filter(move |solid| Target::Prop(solid.prop()) == other);
        let cuts = |other: Target<S::Id>, push: DVec3| {
            cuts(of(other).map(|solid| solid.placed().moved(-pivot)), &slimmed(&turned, &grab.body.aligned, push))
        };

        self.add_plane(&mut bonds);
        for bond in bonds.list.iter_mut().filter(|bond| bond.tie == Tie::Touching) {
            bond.contacts = self.toes_on(of(bond.other).copied());
            bond.tie = if bond.contacts.is_empty() { Tie::Touching } else { Tie::Beneath };
        }
        // A flat base on one flat face is the usual case, and needs no more.
        let is_plain =
            bonds.list.iter().all(|bond| bond.tie != Tie::Touching) && bonds.stands(|bond| bond.tie == Tie::Beneath);
        for drop in DROPS.into_iter().filter(|_| !is_plain) {
            for bond in bonds.list.iter_mut().filter(|bond| matches!(bond.tie, Tie::Touching | Tie::Beneath)) {
                let found = cuts(bond.other, DVec3::NEG_Y * (drop + self.tolerance - CONTACT));
                bond.contacts = outline([&bond.contacts[..], &found].concat());
                bond.tie = if bond.contacts.is_empty() { Tie::Touching } else { Tie::Beneath };
            }
            if bonds.stands(|_| true) {
                break;
            }
        }
        if bonds.has(Tie::Beneath) && !bonds.stands(|_| true) {
            bonds.spare =
                apart.into_iter().flat_map(|other| cuts(Target::Prop(other), DVec3::NEG_Y * DROPS[2])).collect();
            if grab.is_planted() || is_upright_on_a_slope(grab, pivot, self.world) {
                bonds.centre = None;
            }
            // In a corner it leans on one wall, and then on the other.
            for _ in 0..3 {
                let Some(lean) = bonds.lean(bonds.list.iter()) else { break };
                for bond in
                    bonds.list.iter_mut().filter(|bond| matches!(bond.tie, Tie::Touching | Tie::Beneath | Tie::Leaning))
                {
                    let found = cuts(bond.other, DVec3::new(lean.x, 0.0, lean.y).normalize() * LEAN);
                    bond.tie = if bond.tie == Tie::Touching && !found.is_empty() { Tie::Leaning } else { bond.tie };
                    bond.contacts.extend(found);
                }
            }
        }
        if !bonds.stands(|_| true) {
            self.hang(&mut bonds, |other| of(other).any(|solid| grab.can_hang_on(solid.size())));
        }
        bonds
    }

    /// Adds a bond for each object that it touches or is inside of, and returns the others.
    fn meet(&self, solids: &[&Solid<S::Id>], turned: &Turned, bonds: &mut Bonds<S::Id>) -> Vec<S::Id> {
        let (grab, pivot) = (&self.subject.grab, self.subject.grab.body.pivot);
        let (probe, joined) = (Probe::new(&grab.body, turned), joined(&grab.prop, self.scene));
        let (mut apart, mut partners): (Vec<S::Id>, usize) = (Vec::new(), 0);
        let bond = |other: S::Id, tie: Tie| Bond { other: Target::Prop(other), tie, contacts: Vec::new() };
        bonds.list.extend(joined.iter().map(|&other| bond(other, Tie::Joined)));
        bonds.list.dedup_by_key(|bond| bond.other);
        for &solid in solids {
            let known = bonds.list.iter().position(|bond| bond.prop() == Some(solid.prop()));
            if bonds.list.len() >= MOST_BONDS || partners >= MOST_PARTNERS {
                break;
            }
            if known.is_some_and(|known| bonds.list[known].tie != Tie::Touching) {
                continue;
            }
            let is_inside =
                solid.bounds().intersects(&probe.bounds.moved(pivot)) && probe.overlaps(solid, pivot, self.world);
            let is_near = || {
                let fixed = solid.placed().moved(-pivot);
                !self.toes_on([solid].into_iter()).is_empty()
                    || turned.parts.iter().any(|part| is_within(&fixed, part, self.tolerance + NOISE))
            };
            let is_twin = || (self.ask)(solid.prop(), &|other| self.subject.is_twin_of(other));
            let tie = match is_inside {
                false if known.is_none() && !is_near() => {
                    apart.extend((apart.len() < MOST_BONDS && !apart.contains(&solid.prop())).then(|| solid.prop()));
                    continue;
                }
                _ if is_twin() => Tie::Crossed,
                _ if self.world.interlocks(solid) => Tie::Joined,
                true if (self.ask)(solid.prop(), &|other| !self.subject.is_set_in(other)) => Tie::Crossed,
                true => Tie::SetIn,
                false => Tie::Touching,
            };
            partners += usize::from(matches!(tie, Tie::SetIn | Tie::Crossed));
            match known {
                Some(known) => bonds.list[known].tie = tie,
                None => bonds.list.push(bond(solid.prop(), tie)),
            }
        }
        apart.retain(|other| bonds.list.iter().all(|bond| bond.prop() != Some(*other)));
        apart
    }

    /// Those of its lowest corners that are on some solids.
    fn toes_on<'s>(&self, solids: impl Iterator<Item = &'s Solid<S::Id>> + Clone) -> Vec<DVec2>
    where
        S::Id: 's,
    {
        let grab = &self.subject.grab;
        // A toe is drawn in a little, or it would stand on the edge of what is beside it.
        let is_held = |toe: &DVec3| {
            let inward = (grab.wrap().centre - *toe).with_y(0.0).normalize_or_zero() * 2.0 * CONTACT;
            let down = Ray::new(grab.body.pivot + *toe + inward + DVec3::Y * CONTACT, DVec3::NEG_Y);
            let hit = |solid: &Solid<S::Id>| {
                solid.cast_ray(&down, CONTACT + self.tolerance).is_some_and(|hit| !hit.from_behind)
            };
            solids.clone().any(hit)
        };
        grab.toes(grab.footing.side).into_iter().filter(is_held).map(DVec3::xz).collect()
    }

    /// The plane holds what is on it, if nothing real is beneath that and no terrain is over it.
    fn add_plane(&self, bonds: &mut Bonds<S::Id>) {
        let (grab, bounds) = (&self.subject.grab, self.subject.grab.bounds());
        let Some(height) = self.world.ground() else { return };
        let near = |level: f64| (level - height).abs() <= self.tolerance;
        // The plane has no inside, so a floor may lie just under it.
        let is_in = near(bounds.max.y) || (grab.is_planted() && (bounds.min.y..bounds.max.y).contains(&height));
        if !near(bounds.min.y) && !is_in {
            return;
        }
        let down = Ray::new(bounds.centre().with_y(bounds.min.y + CONTACT), DVec3::NEG_Y);
        let is_clear =
            |solid: &Solid<S::Id>| !bonds.list.iter().any(|bond| bond.overlaps() && bond.prop() == Some(solid.prop()));
        let has_floor = self
            .world
            .cast_ray(&down, f64::INFINITY, |solid| solid.bounds().min.y < bounds.min.y + CONTACT && is_clear(solid));
        if has_floor.is_none_or(|hit| hit.from_behind && hit.solid.bounds().min.y > bounds.min.y - CONTACT)
            && Sweep::new(grab, self.world).unearthed().is_none()
        {
            let low = |corner: &&DVec3| corner.y <= grab.body.aligned.min.y + DROPS[2];
            let corners = &grab.wrap().corners;
            // An edge that leaves the plane is cut as it sinks, though its far corner is high.
            let lowest = corners.iter().min_by(|a, b| a.y.total_cmp(&b.y)).copied().unwrap_or_default();
            let cut =
                |corner: &DVec3| lowest.lerp(*corner, (DROPS[2] / (corner.y - lowest.y).max(NOISE)).min(1.0)).xz();
            let contacts =
                corners.iter().filter(low).map(|corner| corner.xz()).chain(corners.iter().map(cut)).collect();
            let tie = if near(bounds.min.y) { Tie::Beneath } else { Tie::SetIn };
            bonds.list.push(Bond { other: Target::Ground, tie, contacts: outline(contacts) });
        }
    }

    /// A side or an underside holds what nothing else does, if that is small or is made to hang. Ground overhead holds anything.
    fn hang(&self, bonds: &mut Bonds<S::Id>, is_strong: impl Fn(Target<S::Id>) -> bool) {
        let grab = &self.subject.grab;
        let is_off_balance = bonds.has(Tie::Beneath);
        let middle = grab.body.pivot + grab.wrap().centre;
        for bond in bonds.list.iter_mut().filter(|bond| bond.tie != Tie::Crossed) {
            let Some(other) = bond.prop() else { continue };
            // What is under it holds it only if it is against that with a side too, as on a brick wall.
            let is_beside = || {
                let ways = [0, 1, 2]
                    .into_iter()
                    .flat_map(|axis| [1.0, -1.0].map(|sign| (axis, grab.body.axes.col(axis) * sign)));
                ways.filter(|(_, way)| way.y.abs() < 0.5).any(|(axis, way)| {
                    self.world
                        .cast_ray(&Ray::new(middle, way), grab.body.own.size()[axis], |solid| solid.prop() == other)
                        .is_some()
                })
            };
            let is_a_ceiling =
                |other: &Subject<S::Id>| other.is_fixed() && other.grab.bounds().min.y >= grab.bounds().max.y - CONTACT;
            let holds = is_strong(bond.other)
                || (self.ask)(other, &|other| is_a_ceiling(other) || grab.can_hang_on(other.grab.body.own.size()));
            if holds && (!is_off_balance || is_beside()) {
                bond.tie = Tie::Hanging;
            }
        }
    }
}

/// The parts without their skin across a push, so that what they only brush past does not stop it.
fn slimmed<'a>(turned: &Turned<'a>, bounds: &Bounds, push: DVec3) -> Vec<Placed<'a>> {
    let trim = 1.0 - 2.0 * SKIN / bounds.size().max(DVec3::splat(4.0 * SKIN));
    let trim = if push.y < 0.0 { trim.with_y(1.0) } else { trim };
    let slim = DAffine3::from_scale_rotation_translation(trim, DQuat::IDENTITY, bounds.centre() * (1.0 - trim) + push);
    turned.parts.iter().map(|part| part.then(&slim)).collect()
}
