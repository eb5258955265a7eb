//! Dropping a prop straight down, or bringing it up out of what it is sunk in.

use super::{Grab, Probe, Turned, World};
use crate::geometry::tolerance::{CONTACT, GRAZE, NOISE};
use crate::geometry::{Bounds, Placed, Ray, Solid, sweep};
use crate::model::Target;
use crate::scene::Scene;
use glam::{DAffine3, DQuat, DVec3};

/// A prop that is wholly beneath a floor by no more than this has sunk through it, in metres.
const BURIED: f64 = 1.0;
/// Further than any level is deep.
const ABYSS: f64 = 1e7;
const MOST_PUSHES: usize = 64;

/// A prop that moves without turning. Offsets and rises are from where it is.
pub struct Faller<'a, S: Scene> {
    world: &'a World<'a, S>,
    pivot: DVec3,
    pub bounds: Bounds,
    probe: Probe<'a>,
    /// Its meshes in the world, a little narrower, so that it slides down a wall that it touches.
    slim: Vec<Placed<'a>>,
}

impl<'a, S: Scene> Faller<'a, S> {
    pub fn new(grab: &'a Grab<S::Id>, world: &'a World<'a, S>) -> Self {
        let (body, turned) = (&grab.body, Turned::still(grab));
        let (bounds, centre) = (body.aligned.moved(body.pivot), body.aligned.centre());
        let trim = (1.0 - 2.0 * GRAZE / bounds.size().max(DVec3::splat(CONTACT))).with_y(1.0);
        let slimming =
            DAffine3::from_scale_rotation_translation(trim, DQuat::IDENTITY, body.pivot + centre - trim * centre);
        let slim = turned.parts.iter().map(|part| part.then(&slimming)).collect();
        Self { world, pivot: body.pivot, bounds, probe: Probe::new(body, &turned), slim }
    }

    /// The solids that it is inside of.
    pub fn inside(&self, offset: DVec3) -> Vec<&'a Solid<S::Id>> {
        self.probe.inside(self.pivot + offset, self.world).collect()
    }

    /// The rise, at most `from`, at which it lands on a solid that `accept` admits.
    pub fn landing(&self, from: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<(f64, S::Id)> {
        let start = self.bounds.moved(DVec3::Y * from);
        let mut solids =
            self.world.solids(&Bounds { min: start.min.with_y(-ABYSS), max: start.max + DVec3::Y * CONTACT });
        solids.retain(|solid| accept(solid));
        solids.sort_by(|a, b| b.bounds().max.y.total_cmp(&a.bounds().max.y));
        let mut best: Option<(f64, S::Id)> = None;
        for solid in solids {
            let rise = if self.slim.is_empty() {
                let ray = Ray::new(start.min + DVec3::Y * CONTACT, DVec3::NEG_Y);
                let rise = solid.cast_ray(&ray, ABYSS).map(|hit| CONTACT - hit.distance);
                rise.filter(|&rise| best.is_none_or(|best| rise > best.0))
            } else {
                sweep::landing(&solid.placed().moved(DVec3::NEG_Y * from), &self.slim, best.map(|best| best.0))
            };
            best = rise.map(|rise| (rise, solid.prop())).or(best);
        }
        best.map(|(rise, on)| (from + rise, on))
    }

    /// How far along `direction` it is first free of the solids that `accept` admits.
    pub fn way_out(&self, from: f64, direction: DVec3, accept: impl Fn(&Solid<S::Id>) -> bool) -> f64 {
        let (mut distance, stride) = (from, (self.bounds.size().dot(direction.abs()) * 0.5).max(CONTACT));
        for _ in 0..MOST_PUSHES {
            let push = |solid: &Solid<S::Id>| {
                // With no face crossed it is wholly inside, and feels its way.
                let enclosed = || stride.max(solid.bounds().size().dot(direction.abs()) / 16.0);
                let fixed = solid.placed().moved(-direction * distance);
                sweep::clearance(&fixed, &self.slim, direction).map_or_else(enclosed, |push| push.max(GRAZE))
            };
            match self.inside(direction * distance).into_iter().filter(|solid| accept(solid)).map(push).reduce(f64::max)
            {
                Some(push) => distance += push + NOISE,
                None => break,
            }
        }
        distance
    }

    /// The rise that brings it to rest, and what it then stands on.
    pub fn rest(&self) -> Option<(f64, Target<S::Id>)> {
        let sunk_in = |solid: &Solid<S::Id>| {
            let other = solid.bounds();
            let higher = self.bounds.min.y > other.min.y && self.bounds.max.y > other.max.y;
            let carries_it = !higher && stands_over(&other, &self.bounds) && is_upper(&other, &self.bounds);
            stands_over(&self.bounds, &other) && !carries_it
        };
        self.rest_from(0.0, sunk_in).or_else(|| self.rest_on_nothing())
    }

    /// Comes up out of the solids that `sunk_in` admits, and then falls.
    pub fn rest_from(&self, from: f64, sunk_in: impl Fn(&Solid<S::Id>) -> bool) -> Option<(f64, Target<S::Id>)> {
        let free = self.way_out(from, DVec3::Y, sunk_in);
        // It passes a wall that it pokes into.
        let poked = self.inside(DVec3::Y * free);
        let landing = self.landing(free, |solid| !poked.iter().any(|poked| std::ptr::eq(*poked, solid)));
        let landing = landing.or_else(|| self.landing(free, |_| true).filter(|(rise, _)| *rise >= free - CONTACT));
        landing.map(|(rise, on)| (rise, Target::Prop(on)))
    }

    /// With no object under it: onto a floor that it has sunk right through, or onto the ground.
    pub fn rest_on_nothing(&self) -> Option<(f64, Target<S::Id>)> {
        let (bounds, ground) = (self.bounds, self.world.ground());
        let on_ground = ground.map(|ground| (ground - bounds.min.y, Target::Ground));
        if on_ground.is_some_and(|(rise, _)| rise <= CONTACT) {
            return on_ground;
        }
        let above = self.world.solids(&Bounds { min: bounds.min, max: bounds.max + DVec3::Y * BURIED });
        let covers = |other: &Bounds| is_upper(&bounds, other) && stands_over(&bounds, other);
        let floor = above.into_iter().filter(|solid| covers(&solid.bounds())).filter_map(|solid| {
            let hit = solid.cast_ray(&Ray::new(bounds.centre().with_y(bounds.max.y), DVec3::Y), BURIED)?;
            // A roof over a prop that is half in the ground is no floor.
            ground
                .is_none_or(|ground| hit.from_behind || hit.point.y <= ground + CONTACT || bounds.max.y < ground)
                .then_some(hit.point.y)
        });
        let lowest = floor.reduce(f64::min).map(|height| height - bounds.min.y + 2.0 * CONTACT);
        lowest.and_then(|rise| self.rest_from(rise, |_| true)).or(on_ground)
    }
}

/// Whether one box has its middle over another, or dips into its top.
pub fn stands_over(upper: &Bounds, lower: &Bounds) -> bool {
    let shared = upper.max.min(lower.max) - upper.min.max(lower.min);
    let dips = upper.min.y > lower.min.y + CONTACT && lower.max.y - upper.min.y <= shared.x.min(shared.z);
    dips || lower.distance_squared(upper.centre().with_y(lower.centre().y)) == 0.0
}

/// Of two boxes that could each stand on the other, whether the first does: it is the narrower,
/// or else the higher.
pub fn is_upper(first: &Bounds, second: &Bounds) -> bool {
    let [a, b] = [first, second].map(|bounds| bounds.size().x * bounds.size().z);
    let spans = (first.min.y < second.min.y) == (first.max.y > second.max.y);
    if a.max(b) > a.min(b) * if spans { 1.1 } else { 4.0 } { a < b } else { first.min.y >= second.min.y }
}
