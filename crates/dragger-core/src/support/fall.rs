//! Dropping a prop straight down, or bringing it up out of what it is sunk in.

use super::Probe;
use crate::geometry::sweep::Leap;
use crate::geometry::tolerance::{CONTACT, GRAZE, NOISE};
use crate::geometry::{Bounds, Placed, Ray, Solid, sweep};
use crate::level::{MeasuredProp, Scene, Target, Turned, World};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A prop that is wholly beneath a floor by no more than this has sunk through it, in metres.
const BURIED: f64 = 1.0;
/// Most falls are shorter than this, in metres.
const NEAR: f64 = 0.5;
/// Further than any level is deep.
const ABYSS: f64 = 1e7;
/// A prop only pokes into something if its way out sideways is this many times shorter than its way up.
const POKING: f64 = 20.0;
const MOST_PUSHES: usize = 64;
/// Plain shapes part in no more exact pushes than this. After them it leaps.
const SHORT_PUSHES: usize = 3;

/// A prop that moves without turning. Offsets and rises are from where it is.
pub struct Sweep<'a, S: Scene> {
    world: &'a World<'a, S>,
    pivot: DVec3,
    axes: DMat3,
    pub bounds: Bounds,
    probe: Probe<'a>,
    /// Its meshes in the world, a little narrower, so that it slides down a wall that it touches.
    slim: Vec<Placed<'a>>,
}

impl<'a, S: Scene> Sweep<'a, S> {
    pub fn new(measured: &'a MeasuredProp<S::Id>, world: &'a World<'a, S>) -> Self {
        Self::at(measured, &Turned::still(measured), measured.body.pivot, world)
    }

    pub fn at(measured: &MeasuredProp<S::Id>, turned: &Turned<'a>, pivot: DVec3, world: &'a World<'a, S>) -> Self {
        let (own, axes) = (turned.bounds(measured), DMat3::from_quat(turned.rotation) * measured.body.axes);
        let trim = (1.0 - 2.0 * GRAZE / own.size().max(DVec3::splat(CONTACT))).with_y(1.0);
        let slimming =
            DAffine3::from_scale_rotation_translation(trim, DQuat::IDENTITY, pivot + own.centre() * (1.0 - trim));
        let slim = turned.parts.iter().map(|part| part.then(&slimming)).collect();
        Self { world, pivot, axes, bounds: own.moved(pivot), probe: Probe::new(&measured.body, turned), slim }
    }

    /// The solids that it is inside of, of those that `accept` admits.
    pub fn inside(
        &self,
        offset: DVec3,
        accept: impl Fn(&Solid<S::Id>) -> bool,
    ) -> impl Iterator<Item = &'a Solid<S::Id>> {
        self.probe.inside_where(self.pivot + offset, self.world, accept)
    }

    /// The rise, at most `from`, at which it lands on a solid that `accept` admits.
    pub fn landing(&self, from: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<(f64, S::Id)> {
        // What is near is looked at first, so that the top of a tall stack does not meet all of it.
        let down = Ray::new(self.bounds.centre().with_y(self.bounds.min.y + from), DVec3::NEG_Y);
        let within = |depth: f64| self.landing_within(from, depth, &accept).filter(|(rise, _)| from - rise <= depth);
        let found = within(NEAR)
            .or_else(|| within(self.world.cast_ray(&down, ABYSS, &accept)?.distance + self.bounds.size().y + CONTACT));
        found.or_else(|| self.landing_within(from, ABYSS, &accept))
    }

    fn landing_within(&self, from: f64, depth: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Option<(f64, S::Id)> {
        let start = self.bounds.moved(DVec3::Y * from);
        let mut solids =
            self.world.solids(&Bounds { min: start.min - DVec3::Y * depth, max: start.max + DVec3::Y * CONTACT });
        solids.retain(|solid| accept(solid));
        solids.sort_by(|a, b| b.bounds().max.y.total_cmp(&a.bounds().max.y));
        let mut best: Option<(f64, S::Id)> = None;
        for solid in solids {
            let rise = if self.slim.is_empty() {
                let ray = Ray::new(start.min + DVec3::Y * CONTACT, DVec3::NEG_Y);
                let rise = solid.cast_ray(&ray, ABYSS).map(|hit| CONTACT - hit.distance);
                rise.filter(|&rise| best.is_none_or(|best| rise > best.0))
            } else {
                sweep::landing(
                    &solid.placed().moved(DVec3::NEG_Y * from),
                    &self.slim,
                    best.map(|best| best.0),
                    &self.world.effort,
                )
            };
            best = rise.map(|rise| (rise, solid.prop())).or(best);
        }
        best.map(|(rise, on)| (from + rise, on))
    }

    /// How far along `direction` it is first free of the solids that `accept` admits. It gives up beyond `limit`.
    pub fn way_out(&self, direction: DVec3, limit: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> f64 {
        self.way_out_from(0.0, direction, limit, accept)
    }

    fn way_out_from(&self, from: f64, direction: DVec3, limit: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> f64 {
        let (mut distance, stride) = (from, (self.bounds.size().dot(direction.abs()) * 0.5).max(CONTACT));
        let far_side = |bounds: Bounds| (bounds.min * direction).max(bounds.max * direction).element_sum();
        for pushes in 0..MOST_PUSHES {
            let pivot = self.pivot + direction * distance;
            let mut solids = self.world.solids(&self.probe.bounds.moved(pivot));
            solids.retain(|solid| distance <= limit && accept(solid) && !self.world.interlocks(solid));
            // Leaving the one that reaches furthest mostly leaves the others too.
            solids.sort_by_cached_key(|solid| (far_side(solid.bounds()) / -GRAZE) as i64);
            let Some(solid) = solids.into_iter().find(|solid| self.probe.overlaps(solid, pivot, self.world)) else {
                break;
            };
            let fixed = solid.placed().moved(-direction * distance);
            let push = |part: usize| self.push(&fixed, part, direction, pushes >= SHORT_PUSHES, limit - distance);
            // With no face crossed it is wholly inside, and feels its way.
            let enclosed = || stride.max(solid.bounds().size().dot(direction.abs()) / 16.0);
            distance +=
                (0..self.slim.len()).filter_map(push).reduce(f64::max).map_or_else(enclosed, |push| push.max(GRAZE))
                    + NOISE;
        }
        distance
    }

    /// How far a part has to go at least, if it crosses a mesh. Past `limit`, any distance serves.
    fn push(&self, fixed: &Placed, part: usize, direction: DVec3, must_leap: bool, limit: f64) -> Option<f64> {
        let effort = &self.world.effort;
        let clearance =
            |after: f64| sweep::clearance(&fixed.moved(-direction * after), &self.slim[part], direction, effort);
        let (push, is_fine) = clearance(0.0)?;
        let mut gone = push;
        for _ in (0..MOST_PUSHES).take_while(|_| is_fine || must_leap) {
            match sweep::leap(fixed, &self.probe.parts[part].moved(self.pivot + direction * gone), direction, effort) {
                Leap::Through(stride) if gone + stride <= limit => gone += stride,
                Leap::Through(stride) => return Some(gone + stride),
                Leap::Out(distance) => {
                    return Some(gone + distance + clearance(gone + distance).map_or(0.0, |(push, _)| push));
                }
            }
        }
        Some(gone)
    }

    /// The level moves, shorter than `limit`, that free it of the solids that `accept` admits. The shortest is first.
    pub fn ways_aside(&self, axes: &[DMat3], limit: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Vec<DVec3> {
        let mut ways: Vec<DVec3> = Vec::new();
        for axis in axes.iter().flat_map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]) {
            let level = axis.with_y(0.0).try_normalize().filter(|_| axis.normalize().y.abs() < 0.9);
            let new = level.filter(|level| ways.iter().all(|way| way.dot(*level) < 0.999));
            ways.extend(new.into_iter().flat_map(|way| [way, -way]));
        }
        // Where it is still inside at the limit, a gap on the way would be too narrow to matter.
        let (mut moves, mut limit) = (Vec::new(), limit);
        for way in ways {
            if !limit.is_finite() || self.inside(way * limit, &accept).next().is_none() {
                let distance = self.way_out(way, limit, &accept);
                moves.extend((distance < limit).then_some(way * distance));
                // A way that is far longer than another is of no use.
                limit = limit.min(4.0 * distance + 10.0 * CONTACT);
            }
        }
        moves.sort_by(|a, b| a.length().total_cmp(&b.length()));
        moves
    }

    /// The rise that brings it to rest, and what it then stands on.
    pub fn rest(&self) -> Option<(f64, Target<S::Id>)> {
        let sunk_in = |solid: &Solid<S::Id>| {
            let other = solid.bounds();
            let higher = self.bounds.min.y > other.min.y && self.bounds.max.y > other.max.y;
            let carries_it = !higher && stands_over(&other, &self.bounds) && is_upper(&other, &self.bounds);
            stands_over(&self.bounds, &other) && !carries_it
        };
        // What only pokes into a wall does not climb it.
        let is_sunk = |rise: f64| rise <= CONTACT || self.ways_aside(&[self.axes], rise / POKING, sunk_in).is_empty();
        let risen = self.rest_from(0.0, sunk_in).filter(|&(rise, _)| !self.passes_a_roof(rise) && is_sunk(rise));
        risen.or_else(|| self.rest_from(0.0, |_| false)).or_else(|| self.rest_on_nothing())
    }

    /// Whether rising this far would take it through something that is overhead, and that it is clear of there.
    pub fn passes_a_roof(&self, rise: f64) -> bool {
        let up = Ray::new(self.bounds.centre().with_y(self.bounds.max.y), DVec3::Y);
        let is_wide = |solid: &Solid<S::Id>| is_upper(&self.bounds, &solid.bounds());
        let roof = self.world.cast_ray(&up, (rise - 0.5 * self.bounds.size().y).max(0.0), is_wide);
        roof.is_some_and(|hit| !hit.from_behind && !hit.solid.covers(self.bounds.centre()))
    }

    /// Comes up out of the solids that `sunk_in` admits, and then falls.
    pub fn rest_from(&self, from: f64, sunk_in: impl Fn(&Solid<S::Id>) -> bool) -> Option<(f64, Target<S::Id>)> {
        let free = self.way_out_from(from, DVec3::Y, f64::INFINITY, sunk_in);
        // It passes a wall that it pokes into, but not the floor of that wall's own mesh.
        let down = Ray::new(self.bounds.centre().with_y(self.bounds.min.y + free), DVec3::NEG_Y);
        let mut poked: Vec<&Solid<S::Id>> = self.probe.inside(self.pivot + DVec3::Y * free, self.world).collect();
        poked.retain(|solid| solid.cast_ray(&down, ABYSS).is_none_or(|hit| hit.from_behind));
        let landing = self.landing(free, |solid| !poked.iter().any(|poked| std::ptr::eq(*poked, solid)));
        let landing = landing.or_else(|| self.landing(free, |_| true).filter(|(rise, _)| *rise >= free - CONTACT));
        landing.map(|(rise, on)| (rise, Target::Prop(on)))
    }

    /// Onto the terrain that is over it.
    pub fn unearthed(&self) -> Option<(f64, Target<S::Id>)> {
        let top = self.bounds.centre().with_y(self.bounds.max.y);
        let hit = self.world.cast_ray(&Ray::new(top, DVec3::Y), ABYSS, Solid::is_terrain)?;
        self.rest_from(hit.point.y - self.bounds.min.y + 2.0 * CONTACT, |solid| solid.prop() == hit.solid.prop())
    }

    /// With no object under it: onto terrain or a floor that it has sunk right through, or onto the ground.
    pub fn rest_on_nothing(&self) -> Option<(f64, Target<S::Id>)> {
        if let Some(surface) = self.unearthed() {
            return Some(surface);
        }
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
