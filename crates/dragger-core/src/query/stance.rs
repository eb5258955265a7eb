//! Whether a pose stands: it touches, is clear of its target, and is balanced.

use super::{Grab, Probe, Turned, World};
use crate::geometry::balance::{outline, overhang, piercings};
use crate::geometry::crossing::crossings;
use crate::geometry::distance::is_within;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::{Mesh, Placed, Ray, Solid};
use crate::model::{Flaw, Target};
use crate::scene::Scene;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use std::ops::ControlFlow;
use std::sync::LazyLock;

/// The contacts are where the prop would cut its supports if it sank by each of these.
pub const DROPS: [f64; 3] = [2.0 * CONTACT, 0.01, 0.02];
/// A centre of mass that is this far outside them is still over them.
pub const LEEWAY: f64 = 0.005;
pub const MOST_CONTACTS: usize = 20_000;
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
    pub grab: &'a Grab<S::Id>,
    pub turned: &'a Turned<'a>,
    pub world: &'a World<'a, S>,
    pub probe: Probe<'a>,
    pub demands: Demands<S::Id>,
    /// The height of its lowest point above its pivot.
    pub bottom: f64,
}

impl<'a, S: Scene> Stance<'a, S> {
    pub fn new(
        grab: &'a Grab<S::Id>,
        turned: &'a Turned<'a>,
        world: &'a World<'a, S>,
        demands: Demands<S::Id>,
    ) -> Self {
        Self { grab, turned, world, probe: Probe::new(&grab.body, turned), demands, bottom: turned.lowest(DVec3::Y) }
    }

    /// Why it does not stand with its pivot here. Its centre of mass may overhang by `leeway`, or
    /// must be that far inside its contacts if that is negative.
    pub fn flaw(&self, pivot: DVec3, leeway: f64) -> Option<Flaw<S::Id>> {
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
        let supports = self.supports(pivot, &solids);
        if !supports.iter().any(|support| self.touches(support)) {
            return Some(Flaw::Unsupported);
        }
        let topples = || self.lean(&supports, leeway).is_none_or(|lean| lean.length() > leeway.max(0.0));
        (self.demands.balance && topples()).then_some(Flaw::Topples)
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
        let lean = self.lean(&self.supports(pivot, &self.near(pivot)), 0.0)?;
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
        let is_held = |toe: &DVec3| {
            let (at, down) = (pivot + *toe, Ray::new(pivot + *toe + DVec3::Y * CONTACT, DVec3::NEG_Y));
            self.world.ground().is_some_and(|height| (at.y - height).abs() <= CONTACT)
                || solids.iter().any(|solid| solid.cast_ray(&down, 2.0 * CONTACT).is_some())
        };
        let toes = self.grab.toes(self.turned.side).map(|toe| self.turned.rotation * toe);
        // Three are enough, if the centre is between them.
        let surrounds = |three: [DVec3; 3]| {
            let [a, b, c] = three.map(|toe| toe.xz() - self.centre());
            let turns = DVec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
            let slack = turns.element_sum().abs() * 1e-4;
            slack > 0.0 && (turns.min_element() >= -slack || turns.max_element() <= slack) && three.iter().all(is_held)
        };
        !self.turned.distorted && (0..4).any(|first| surrounds([0, 1, 2].map(|next| toes[(first + next) % 4])))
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

    /// From its contacts to its centre of mass, seen from above. It stops once that is within `enough`.
    fn lean(&self, supports: &[Placed], enough: f64) -> Option<DVec2> {
        // A little narrower, so that a wall that it is flush with holds nothing up.
        let (centre, size) = (self.probe.bounds.centre(), self.probe.bounds.size());
        let trim = (1.0 - 0.5 * GRAZE / size.max(DVec3::splat(CONTACT))).with_y(1.0);
        let slim = DAffine3::from_scale_rotation_translation(trim, DQuat::IDENTITY, centre - trim * centre);
        let (mut contacts, mut lean): (Vec<DVec2>, Option<DVec2>) = (Vec::new(), None);
        for drop in DROPS {
            for part in self.turned.parts.iter().map(|part| part.then(&slim).moved(DVec3::NEG_Y * drop)) {
                for support in supports {
                    let _ = crossings(support, &part, |&fixed, index| {
                        contacts.extend(piercings(fixed, part.triangle(index)).map(DVec3::xz));
                        if contacts.len() < MOST_CONTACTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                    });
                }
            }
            contacts = outline(contacts);
            let leans = DVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]).take(if enough < 0.0 { 4 } else { 1 });
            let leans = leans.filter_map(|way| overhang(&contacts, self.centre() + way * enough.min(0.0)));
            lean = leans.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            if lean.is_some_and(|lean| lean.length() <= enough.max(0.0)) {
                break;
            }
        }
        // A sheet cuts nothing as it sinks.
        lean.or((size.y <= DROPS[0]).then_some(DVec2::ZERO))
    }
}
