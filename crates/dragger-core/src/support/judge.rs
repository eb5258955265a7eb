//! Whether a prop stands at a pose: what it is inside of, what it touches, and how those hold it.

use super::Probe;
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::geometry::{Bounds, Placed, Ray, Solid};
use crate::level::bonds::{Bond, Bonds, Hold, Tie};
use crate::level::{Flaw, MeasuredProp, Scene, Target, Turned, World};
use glam::{DAffine3, DVec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::OnceCell;
use std::hash::BuildHasher;

/// What a prop would touch if it sank by this much steadies it.
pub const GIVE: f64 = 0.02;
/// A centre of mass that is this far outside the contacts is still over them.
pub const LEEWAY: f64 = 0.005;
/// A body of more parts than this goes without guides and gaps, and is judged only where it has few neighbours.
pub const MOST_PARTS: usize = 64;
/// The most pairs of a part and a neighbour that such a body is judged by.
pub const MOST_PAIRS: usize = 32_768;

/// Judges the positions of one turned prop, in a scene that lacks it.
pub struct Judge<'a, S: Scene> {
    pub measured: &'a MeasuredProp<S::Id>,
    pub turned: &'a Turned<'a>,
    pub world: &'a World<'a, S>,
    pub probe: Probe<'a>,
    /// Its box, from its pivot.
    pub bounds: Bounds,
    /// Shapes this close touch.
    pub tolerance: f64,
    /// The small sinkings that find its contacts, which every neighbour is asked about.
    pub(super) drops: OnceCell<[DAffine3; 3]>,
}

impl<'a, S: Scene> Judge<'a, S> {
    pub fn new(measured: &'a MeasuredProp<S::Id>, turned: &'a Turned<'a>, world: &'a World<'a, S>) -> Self {
        let (probe, bounds) = (Probe::new(&measured.body, turned), turned.bounds(measured));
        Self { measured, turned, world, probe, bounds, tolerance: CONTACT, drops: OnceCell::new() }
    }

    pub fn at(&'a self, pivot: DVec3) -> Judgement<'a, S> {
        let solids = self.world.solids(&self.bounds.moved(pivot).grown(GIVE + self.tolerance));
        let neighbour = |solid| Neighbour { solid, is_entered: OnceCell::new(), is_touched: OnceCell::new() };
        let joined = if self.measured.prop.sockets.is_empty() {
            Vec::new()
        } else {
            self.world.joints(&self.measured.moved_to(&self.turned.at(self.measured, pivot))).joined
        };
        Judgement {
            judge: self,
            pivot,
            near: solids.into_iter().map(neighbour).collect(),
            joined,
            plane: OnceCell::new(),
        }
    }
}

/// One pose. Each finding is worked out when it is first asked for.
pub struct Judgement<'a, S: Scene> {
    pub(super) judge: &'a Judge<'a, S>,
    pub pivot: DVec3,
    pub(super) near: Vec<Neighbour<'a, S::Id>>,
    joined: Vec<S::Id>,
    plane: OnceCell<Option<f64>>,
}

pub(super) struct Neighbour<'a, Id> {
    pub solid: &'a Solid<Id>,
    is_entered: OnceCell<bool>,
    is_touched: OnceCell<bool>,
}

impl<'a, S: Scene> Judgement<'a, S> {
    /// Why it does not stand, where it may not be inside the solids that it `minds`.
    pub fn flaw(&self, minds: impl Fn(&Solid<S::Id>) -> bool) -> Option<Flaw<S::Id>> {
        if let Some(other) = self.inside(minds) {
            return Some(Flaw::Inside(Target::Prop(other.prop())));
        }
        match self.hold() {
            Some(_) => None,
            None if self.is_underpinned() => Some(Flaw::Topples),
            None => Some(self.touched().next().map_or(Flaw::Unsupported, |other| Flaw::TooBigFor(other.solid.prop()))),
        }
    }

    /// The first solid that it `minds` and is inside of, but for those that it is joined to.
    pub fn inside(&self, minds: impl Fn(&Solid<S::Id>) -> bool) -> Option<&'a Solid<S::Id>> {
        let forbidden = |other: &&Neighbour<S::Id>| minds(other.solid) && !self.is_joined_to(other.solid);
        self.near.iter().filter(forbidden).find(|other| self.enters(other)).map(|other| other.solid)
    }

    /// What keeps it in place, if anything does. What it is inside of holds it only if it is made to be there.
    pub fn hold(&self) -> Option<Hold> {
        if self.is_fixed() {
            return Some(Hold::Fixed);
        }
        if self.is_balanced(-LEEWAY) {
            return Some(Hold::Balanced);
        }
        let is_underpinned = self.is_underpinned();
        if is_underpinned && self.is_upright_on_a_slope() {
            Some(Hold::Upright)
        } else if is_underpinned && self.leaned_on().is_some() {
            Some(Hold::Leaning)
        } else {
            self.hung_on().next().map(|_| Hold::Hanging)
        }
    }

    /// Whether it touches anything that it is not inside of.
    pub fn is_touching(&self) -> bool {
        self.touched().next().is_some() || self.is_on_the_plane() || self.is_in_the_plane()
    }

    /// Whether the plane passes through it, and it is on nothing else.
    pub fn is_through_the_plane(&self) -> bool {
        let own = self.judge.bounds.moved(self.pivot).grown(-self.judge.tolerance);
        self.plane().is_some_and(|height| (own.min.y..own.max.y).contains(&height)) && !self.is_underpinned()
    }

    /// How it meets each of its neighbours. It is taken to be set in all that it is inside of.
    pub fn bonds(&self) -> Bonds<S::Id> {
        let hold = self.hold();
        // What hangs on a wall goes on hanging there when something is joined to it.
        let may_hang_too = || {
            !self.joined.is_empty()
                && !self.is_underpinned()
                && self.touched().any(|other| !self.is_joined_to(other.solid))
        };
        let hangs = hold == Some(Hold::Hanging) || may_hang_too();
        let hung_on: Vec<S::Id> = if hangs { self.hung_on().collect() } else { Vec::new() };
        let leaned_on = if hold == Some(Hold::Leaning) { self.leaned_on().unwrap_or_default() } else { Vec::new() };
        let tie = |other: &Neighbour<S::Id>| match other.solid.prop() {
            _ if !self.enters(other) && !self.touches(other) => None,
            _ if self.is_joined_to(other.solid) => Some(Tie::Joined),
            _ if self.enters(other) => Some(Tie::SetIn),
            prop if hung_on.contains(&prop) => Some(Tie::Hanging),
            _ if self.is_beneath(other) => Some(Tie::Beneath),
            prop if leaned_on.contains(&prop) => Some(Tie::Leaning),
            _ => Some(Tie::Touching),
        };
        let mut near: Vec<&Neighbour<S::Id>> = self.near.iter().collect();
        near.sort_by(|a, b| a.solid.bounds().min.y.total_cmp(&b.solid.bounds().min.y));
        let joined = self.joined.iter().map(|&other| (other, Tie::Joined));
        let met = near.into_iter().filter_map(|other| Some((other.solid.prop(), tie(other)?)));

        let mut list: Vec<Bond<S::Id>> = Vec::new();
        let mut places: FxHashMap<S::Id, usize> = FxHashMap::default();
        for (other, tie) in joined.chain(met) {
            let place = *places.entry(other).or_insert(list.len());
            match list.get_mut(place) {
                Some(bond) => bond.tie = bond.tie.min(tie),
                None => list.push(Bond { other: Target::Prop(other), tie }),
            }
        }
        if self.is_in_the_plane() || self.is_on_the_plane() {
            let tie = if self.is_on_the_plane() { Tie::Beneath } else { Tie::SetIn };
            list.push(Bond { other: Target::Ground, tie });
        }
        Bonds { list, hold }
    }

    /// A number that changes with anything that a [balanced](Hold::Balanced) prop's bonds depend on.
    pub fn fingerprint(&self) -> u64 {
        let shape = |placed: Placed| (placed.mesh.serial(), placed.transform.to_cols_array().map(f64::to_bits));
        let own = self.judge.turned.parts.iter().map(|part| FxBuildHasher.hash_one(shape(part.moved(self.pivot))));
        let near = self.near.iter().map(|Neighbour { solid, .. }| {
            FxBuildHasher.hash_one((solid.prop(), self.is_joined_to(solid), shape(solid.placed())))
        });
        let rules = (self.judge.tolerance.to_bits(), self.plane().map(f64::to_bits), self.judge.measured.is_planted());
        own.chain(near).fold(FxBuildHasher.hash_one((rules, &self.joined)), u64::wrapping_add)
    }

    fn is_joined_to(&self, solid: &Solid<S::Id>) -> bool {
        self.joined.contains(&solid.prop()) || self.judge.world.interlocks(solid)
    }

    /// Whether a socket holds it, or its profile sets it into something that it meets.
    fn is_fixed(&self) -> bool {
        let meets = || self.near.iter().any(|other| self.enters(other) || self.touches(other));
        let is_planted = self.judge.measured.is_planted();
        !self.joined.is_empty() || (is_planted && (self.is_on_the_plane() || self.is_in_the_plane() || meets()))
    }

    pub(super) fn enters(&self, other: &Neighbour<S::Id>) -> bool {
        let Judge { probe, world, .. } = self.judge;
        *other.is_entered.get_or_init(|| {
            other.solid.bounds().intersects(&probe.bounds.moved(self.pivot))
                && probe.overlaps(other.solid, self.pivot, world)
        })
    }

    pub(super) fn touches(&self, other: &Neighbour<S::Id>) -> bool {
        let Judge { turned, tolerance, world, .. } = self.judge;
        *other.is_touched.get_or_init(|| {
            let fixed = self.seen(other);
            self.has_a_toe_on(other)
                || turned.parts.iter().any(|part| is_within(&fixed, part, tolerance + NOISE, &world.effort))
        })
    }

    /// The neighbours that it touches and is not inside of.
    pub(super) fn touched(&self) -> impl Iterator<Item = &Neighbour<'a, S::Id>> {
        self.near.iter().filter(|other| !self.enters(other) && self.touches(other))
    }

    /// A neighbour, from the prop's pivot.
    pub(super) fn seen(&self, other: &Neighbour<'a, S::Id>) -> Placed<'a> {
        other.solid.placed().moved(-self.pivot)
    }

    /// The ground plane's height, if it is at the prop and counts there: nothing real is beneath, and no terrain is overhead.
    pub(super) fn plane(&self) -> Option<f64> {
        *self.plane.get_or_init(|| {
            let (world, own) = (self.judge.world, self.judge.bounds.moved(self.pivot));
            let reach = own.grown(self.judge.tolerance.max(GIVE));
            let height = world.ground().filter(|height| (reach.min.y..=reach.max.y).contains(height))?;
            let is_entered = |solid: &Solid<S::Id>| {
                self.near.iter().any(|other| std::ptr::eq(other.solid, solid) && self.enters(other))
            };
            let down = Ray::new(own.centre().with_y(own.min.y + CONTACT), DVec3::NEG_Y);
            let floor = world.cast_ray(&down, f64::INFINITY, |solid| {
                solid.bounds().min.y < own.min.y + CONTACT && !is_entered(solid)
            });
            // A rug that it leans on is no floor.
            let has_floor =
                floor.is_some_and(|hit| !hit.from_behind || hit.solid.bounds().min.y <= own.min.y - CONTACT);
            let up = Ray::new(own.centre().with_y(own.max.y), DVec3::Y);
            (!has_floor && world.cast_ray(&up, f64::INFINITY, Solid::is_terrain).is_none()).then_some(height)
        })
    }

    pub(super) fn is_on_the_plane(&self) -> bool {
        self.is_at_the_plane(self.judge.bounds.min.y)
    }

    /// The plane has no inside, so a floor tile may lie just under it.
    fn is_in_the_plane(&self) -> bool {
        let own = self.judge.bounds.moved(self.pivot);
        let straddles = || self.plane().is_some_and(|height| (own.min.y..own.max.y).contains(&height));
        self.is_at_the_plane(self.judge.bounds.max.y) || (self.judge.measured.is_planted() && straddles())
    }

    fn is_at_the_plane(&self, above_pivot: f64) -> bool {
        let is_level = |height: f64| (self.pivot.y + above_pivot - height).abs() <= self.judge.tolerance;
        self.judge.world.ground().is_some_and(is_level) && self.plane().is_some()
    }
}
