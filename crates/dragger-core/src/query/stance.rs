//! Whether a pose stands: it touches, is clear of its target, and is balanced.

use super::{MeasuredProp, Probe, Turned, World};
use crate::geometry::balance::overhang;
use crate::geometry::contacts::{Contacts, cuts};
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::{Mesh, Placed, Ray, Solid, effort};
use crate::model::{Flaw, Target};
use crate::scene::Scene;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use std::cell::LazyCell;
use std::sync::LazyLock;

/// The contacts are where the prop would cut its supports if it sank by each of these.
pub const DROPS: [f64; 3] = [2.0 * CONTACT, 0.01, 0.02];
/// A centre of mass that is this far outside them is still over them.
pub const LEEWAY: f64 = 0.005;
/// A selection of more parts than this is laid out, not stood up.
pub const MOST_PARTS: usize = 64;

static CUBE: LazyLock<Mesh> = LazyLock::new(|| Mesh::cuboid(DVec3::ONE));

/// What a pose is held to.
#[derive(Clone, Copy, Debug)]
pub struct Demands<Id> {
    /// The objects that it may not be inside of: its target, and a wall that it stands against.
    pub clear_of: [Option<Id>; 2],
    /// Nor may it be inside any other, but for `excused`.
    pub clear_of_all: bool,
    pub excused: Option<Id>,
    /// A floor that none of it may be below, and its height.
    pub floor: Option<(Target<Id>, f64)>,
    pub balance: bool,
}

impl<Id: Copy + PartialEq> Demands<Id> {
    /// It has only to touch and to be balanced.
    pub const BALANCE: Self =
        Self { clear_of: [None; 2], clear_of_all: false, excused: None, floor: None, balance: true };

    pub fn forbid(&self, solid: &Solid<Id>) -> bool {
        let prop = Some(solid.prop());
        prop != self.excused && (self.clear_of_all || self.clear_of.contains(&prop))
    }
}

/// Judges the positions of one turned prop.
pub struct Stance<'a, S: Scene> {
    pub grab: &'a MeasuredProp<S::Id>,
    pub turned: &'a Turned<'a>,
    pub world: &'a World<'a, S>,
    pub probe: Probe<'a>,
    pub demands: Demands<S::Id>,
    /// The height of its lowest point above its pivot.
    pub bottom: f64,
}

impl<'a, S: Scene> Stance<'a, S> {
    pub fn new(
        grab: &'a MeasuredProp<S::Id>,
        turned: &'a Turned<'a>,
        world: &'a World<'a, S>,
        demands: Demands<S::Id>,
    ) -> Self {
        Self { grab, turned, world, probe: Probe::new(&grab.body, turned), demands, bottom: turned.lowest(DVec3::Y) }
    }

    /// Why it does not stand with its pivot here. Its centre of mass may overhang by `leeway`, or
    /// must be that far inside its contacts if that is negative.
    pub fn flaw(&self, pivot: DVec3, leeway: f64) -> Option<Flaw<S::Id>> {
        self.seen_flaw(pivot, leeway).or_else(|| effort::is_spent().then_some(Flaw::Unsupported))
    }

    fn seen_flaw(&self, pivot: DVec3, leeway: f64) -> Option<Flaw<S::Id>> {
        if let Some((floor, _)) = self.demands.floor.filter(|(_, height)| pivot.y + self.bottom < height - CONTACT) {
            return Some(Flaw::Inside(floor));
        }
        let (tight, solids) = (self.probe.bounds.moved(pivot), self.near(pivot));
        let inside = |solid: &Solid<S::Id>| {
            self.demands.forbid(solid)
                && solid.bounds().intersects(&tight)
                && !self.world.interlocks(solid)
                && self.probe.overlaps(solid, pivot, self.world)
        };
        if let Some(solid) = solids.iter().find(|solid| inside(solid)) {
            return Some(Flaw::Inside(Target::Prop(solid.prop())));
        }
        if self.demands.excused.is_some() || (self.demands.balance && self.is_on_its_toes(pivot, &solids)) {
            return None;
        }
        // Rays settle most cases, at a tenth of the cost of the real shapes.
        let supports = LazyCell::new(|| self.supports(pivot, &solids));
        let lowest = self.grab.toes(self.turned.side).map(|toe| self.turned.rotation * toe);
        let has_a_toe_down = !self.turned.distorted && self.is_held(pivot + lowest[0], CONTACT, &solids);
        if !has_a_toe_down && !supports.iter().any(|support| self.touches(support)) {
            return Some(Flaw::Unsupported);
        }
        let low = self.grab.low_toes(self.turned.side).map(|toe| self.turned.rotation * toe);
        let drawn_in = low.map(|toe| toe + (self.centre() - toe.xz()).clamp_length_max(CONTACT).extend(0.0).xzy());
        let is_safe = || {
            self.is_between(drawn_in, -leeway.min(0.0), |toe| {
                self.is_held(pivot + toe, DROPS[2] - 2.0 * CONTACT, &solids)
            })
        };
        (self.demands.balance && !is_safe() && !self.is_balanced(&supports, leeway)).then_some(Flaw::Topples)
    }

    /// How far inside its contacts its centre of mass should be to look safe. A round bottom has none to spare.
    pub fn margin(&self) -> f64 {
        let reach = |toe: DVec3| (self.turned.rotation * toe).xz().distance(self.centre());
        0.2 * self.grab.toes(self.turned.side).map(reach).into_iter().fold(f64::INFINITY, f64::min)
    }

    /// Whether a neighbour holds it above its target, as the edge of a rug does.
    pub fn is_propped_over(&self, target: Target<S::Id>, pivot: DVec3) -> bool {
        let touches = |solid: &&Solid<S::Id>| self.touches(&solid.placed().moved(-pivot));
        let touched: Vec<&Solid<S::Id>> = self.near(pivot).into_iter().filter(touches).collect();
        !touched.is_empty() && touched.iter().all(|solid| Target::Prop(solid.prop()) != target)
    }

    fn touches(&self, support: &Placed) -> bool {
        self.turned.parts.iter().any(|part| is_within(support, part, CONTACT))
    }

    /// The level way that it would topple in.
    pub fn falls_toward(&self, pivot: DVec3) -> Option<DVec3> {
        let (supports, parts) = (self.supports(pivot, &self.near(pivot)), self.sunk());
        let lean = overhang(&cuts(supports.into_iter(), &parts), self.centre())?;
        DVec3::new(lean.x, 0.0, lean.y).try_normalize()
    }

    fn near(&self, pivot: DVec3) -> Vec<&'a Solid<S::Id>> {
        self.world.solids(&self.probe.bounds.moved(pivot).grown(DROPS[2] + CONTACT))
    }

    fn centre(&self) -> DVec2 {
        (self.turned.rotation * self.grab.wrap().centre).xz()
    }

    /// Whether its base is flat on something, or its balance is not asked about.
    pub fn is_flat_footed(&self, pivot: DVec3) -> bool {
        !self.demands.balance || self.is_on_its_toes(pivot, &self.near(pivot))
    }

    /// The quick answer for a flat base on a flat face.
    fn is_on_its_toes(&self, pivot: DVec3, solids: &[&Solid<S::Id>]) -> bool {
        let toes = self.grab.toes(self.turned.side).map(|toe| self.turned.rotation * toe);
        self.is_between(toes, 0.0, |toe| self.is_held(pivot + toe, CONTACT, solids))
    }

    /// Whether something is no more than `depth` beneath a point.
    fn is_held(&self, at: DVec3, depth: f64, solids: &[&Solid<S::Id>]) -> bool {
        let down = Ray::new(at + DVec3::Y * CONTACT, DVec3::NEG_Y);
        self.world.ground().is_some_and(|height| (-CONTACT..=depth).contains(&(at.y - height)))
            || solids.iter().any(|solid| solid.cast_ray(&down, CONTACT + depth).is_some())
    }

    /// Whether its centre of mass is at least `margin` inside the outline of four toes that are held, or of three.
    fn is_between(&self, toes: [DVec3; 4], margin: f64, is_held: impl Fn(DVec3) -> bool) -> bool {
        let (held, centre) = (
            toes.map(|toe| {
                LazyCell::new({
                    let is_held = &is_held;
                    move || is_held(toe)
                })
            }),
            self.centre(),
        );
        let surrounds = |corners: &[usize]| {
            let at = |place: usize| toes[corners[place % corners.len()]].xz() - centre;
            let sides = || {
                (0..corners.len()).map(|place| (at(place).perp_dot(at(place + 1)), at(place).distance(at(place + 1))))
            };
            let area: f64 = sides().map(|(turn, _)| turn).sum();
            let is_inside = |(turn, length): (f64, f64)| turn * area.signum() >= margin * length - area.abs() * 1e-4;
            area != 0.0 && sides().all(is_inside) && corners.iter().all(|&corner| *held[corner])
        };
        let mut threes = (0..4).map(|first| [first, (first + 1) % 4, (first + 2) % 4]);
        !self.turned.distorted && (threes.any(|three| surrounds(&three)) || surrounds(&[0, 1, 2, 3]))
    }

    /// The solids round it and the ground, from its pivot.
    fn supports(&self, pivot: DVec3, solids: &[&'a Solid<S::Id>]) -> Vec<Placed<'a>> {
        let (size, centre) = (self.probe.bounds.size() + 1.0, self.probe.bounds.centre());
        let ground = self.world.ground().map(|height| height - pivot.y);
        let ground = ground.filter(|height| (-CONTACT..=DROPS[2]).contains(&(self.bottom - height))).map(|height| {
            let place = centre.with_y(height - size.y * 0.5);
            Placed { mesh: &CUBE, transform: DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, place) }
        });
        solids.iter().map(|solid| solid.placed().moved(-pivot)).chain(ground).collect()
    }

    /// Its parts at each of the drops, the deepest first. They are a little narrower, so that a wall that it is flush with holds nothing up.
    fn sunk(&self) -> Vec<Placed<'a>> {
        let (centre, size) = (self.probe.bounds.centre(), self.probe.bounds.size());
        let trim = (1.0 - 0.5 * GRAZE / size.max(DVec3::splat(CONTACT))).with_y(1.0);
        let slim = DAffine3::from_scale_rotation_translation(trim, DQuat::IDENTITY, centre - trim * centre);
        let at = |drop: f64| self.turned.parts.iter().map(move |part| part.then(&slim).moved(DVec3::NEG_Y * drop));
        DROPS.into_iter().rev().flat_map(at).collect()
    }

    fn is_balanced(&self, supports: &[Placed], leeway: f64) -> bool {
        let parts = self.sunk();
        let mut contacts = Contacts::new(supports, &parts);
        let ways = DVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let is_over_them = |way: DVec2| contacts.reach(self.centre() + way * leeway.min(0.0), leeway.max(0.0));
        // A sheet cuts nothing as it sinks.
        let is_a_sheet = || self.probe.bounds.size().y <= DROPS[0] && cuts(supports.iter().copied(), &parts).is_empty();
        ways.take(if leeway < 0.0 { 4 } else { 1 }).all(is_over_them) || is_a_sheet()
    }
}
