//! What stood on some props rests again on their new shapes.

use super::stance::measure_in;
use crate::geometry::Bounds;
use crate::geometry::tolerance::CONTACT;
use crate::level::{Draft, Level, MeasuredProp, Overlap, Placement, Prop, Settings, Target, World};
use crate::place::{Controls, Site, site};
use crate::support::fall::Sweep;
use crate::support::stands_clear;
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// How a prop's box has changed.
#[derive(Clone, Copy)]
pub struct Growth {
    pub from: Bounds,
    pub to: Bounds,
}

impl Growth {
    fn map(&self, point: DVec3) -> DVec3 {
        self.to.min + (point - self.from.min) / self.from.size().max(DVec3::splat(CONTACT)) * self.to.size()
    }
}

/// The props that an edit has changed so far.
pub struct Changes<Id> {
    /// By their old ids.
    growths: FxHashMap<Id, Growth>,
    /// The ids of all that they are made of now.
    pub parts: rustc_hash::FxHashSet<Id>,
    /// What is on a prop spreads with it, even where it could stay.
    spreads: bool,
}

impl<Id: Copy + Eq + Hash + std::fmt::Debug> Changes<Id> {
    pub fn new(spreads: bool) -> Self {
        Self { growths: FxHashMap::default(), parts: Default::default(), spreads }
    }

    pub fn note(&mut self, old: Vec<Id>, new: Vec<Id>, growth: Growth) {
        self.growths.extend(old.into_iter().map(|id| (id, growth)));
        self.parts.extend(new);
    }

    /// Whether any of some holders has changed.
    pub fn reach(&self, holders: &[Id]) -> bool {
        holders.iter().any(|holder| self.growths.contains_key(holder))
    }

    /// Where the foot of something that was on some holders may be now, the likeliest place first.
    fn places(&self, foot: DVec3, up: DVec3, holders: &[Id]) -> Vec<DVec3> {
        let growths: Vec<&Growth> = holders.iter().filter_map(|holder| self.growths.get(holder)).collect();
        let Some(top) = growths.iter().map(|growth| growth.to.max.y).reduce(f64::max) else { return Vec::new() };
        let mapped = growths.iter().map(|growth| growth.map(foot)).sum::<DVec3>() / growths.len() as f64;
        let kept = foot + (mapped - foot).project_onto_normalized(up);
        // What spans several holders stays where it is between them.
        let spreads = self.spreads && holders.len() == 1;
        let level = if spreads { vec![mapped] } else { vec![kept, mapped] };
        level.into_iter().flat_map(|point| [point, point.with_y(top)]).collect()
    }

    /// Rests a body on what is now in the place of its holders, or else on what is beneath that.
    pub fn rest<L: Level<Id = Id> + ?Sized>(
        &self,
        body: Prop<Id>,
        holders: &[Id],
        level: &L,
        others: &Draft<L>,
        settings: &Settings,
    ) -> Option<Placement<Id>> {
        let before = Draft::hiding(level, body.roots.iter().flat_map(|root| level.members(root.id)));
        let body = measure_in(body, settings, &before);
        let settings = &Settings { square_to_surface: false, overlap: Overlap::Warn, ..*settings };
        let places = self.places(body.standing_point(), body.up(), holders);
        let rest = |point: &DVec3| {
            let placement = Site::on(*point, body.up()).rest(&body, &Controls::default(), settings, others);
            placement.filter(|placement| placement.blocked.is_none())
        };
        let is_held = |placement: &Placement<Id>| {
            let on = placement.contact.map(|contact| contact.target);
            placement.flaw.is_none() && matches!(on, Some(Target::Prop(on)) if self.parts.contains(&on))
        };
        let held =
            |point: &DVec3| self.lowered(&body, *point, others, settings).or_else(|| rest(point).filter(is_held));
        let anywhere = || places.iter().filter_map(rest).min_by_key(|placement| placement.flaw.is_some());
        places.iter().find_map(held).or_else(anywhere)
    }

    /// The body straight above or below a point, if it stands there on a changed prop. No aim finds a plank's
    /// trestles, because nothing is under its middle.
    fn lowered<L: Level<Id = Id> + ?Sized>(
        &self,
        body: &MeasuredProp<Id>,
        foot: DVec3,
        others: &Draft<L>,
        settings: &Settings,
    ) -> Option<Placement<Id>> {
        if site::up_from(body.up()) != DVec3::Y || body.is_planted() {
            return None;
        }
        let start = body.at_start().moved(foot - body.standing_point());
        let (here, world) =
            (MeasuredProp::standing(body.moved_to(&start)), World::by_shape(others, settings, &body.prop));
        let (rise, on) = Sweep::new(&here, &world).rest_from(0.0, |solid| self.parts.contains(&solid.prop()))?;
        let placement = start.moved(DVec3::Y * rise);
        let stands = || stands_clear(&MeasuredProp::standing(body.moved_to(&placement)), &world);
        (matches!(on, Target::Prop(on) if self.parts.contains(&on)) && stands()).then_some(placement)
    }
}
