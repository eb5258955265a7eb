//! Dropping a prop straight down, or bringing it up out of what it is sunk in.

use super::probe::{Probe, SKIN};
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

/// Where a prop comes free of what it is inside of.
pub struct Exit<Id> {
    pub distance: f64,
    /// What it left last, unless it may have gone further than it had to.
    pub flush_with: Option<Id>,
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
        self.exit(0.0, direction, limit, accept).distance
    }

    /// The same, from some way along.
    pub fn exit(&self, from: f64, direction: DVec3, limit: f64, accept: impl Fn(&Solid<S::Id>) -> bool) -> Exit<S::Id> {
        let mut flush_with = None;
        // A leap has just shown it to be out of this one, and to show that again costs as much.
        let mut left: Option<&Solid<S::Id>> = None;
        let (mut distance, stride) = (from, (self.bounds.size().dot(direction.abs()) * 0.5).max(CONTACT));

        for pushes in 0..MOST_PUSHES {
            let pivot = self.pivot + direction * distance;
            let mut solids = self.world.solids(&self.probe.bounds.moved(pivot));
            solids.retain(|solid| distance <= limit && accept(solid) && !self.world.interlocks(solid));
            solids.retain(|solid| left.is_none_or(|left| !std::ptr::eq(left, *solid)));
            // Leaving the one that reaches furthest mostly leaves the others too.
            solids.sort_by_cached_key(|solid| (far_side(solid.bounds(), direction) / -GRAZE) as i64);
            let Some(solid) = solids.into_iter().find(|solid| self.probe.overlaps(solid, pivot, self.world)) else {
                break;
            };
            let fixed = solid.placed().moved(-direction * distance);
            let push = |part: usize| self.push(&fixed, part, direction, pushes >= SHORT_PUSHES, limit - distance);
            // With no face crossed it is wholly inside, and feels its way.
            let enclosed = || stride.max(solid.bounds().size().dot(direction.abs()) / 16.0);
            let pushes: Vec<Leap> = (0..self.slim.len()).filter_map(push).collect();
            let push = pushes.iter().map(|&(Leap::Through(by) | Leap::Out(by))| by).reduce(f64::max);
            distance += push.map_or_else(enclosed, |push| push.max(GRAZE)) + NOISE;
            flush_with = push.map(|_| solid.prop());
            left = (self.slim.len() == 1 && matches!(pushes[..], [Leap::Out(_)])).then_some(solid);
        }
        Exit { distance, flush_with }
    }

    /// How far a part has to go at least, if it crosses a mesh. Past `limit`, any distance serves.
    fn push(&self, fixed: &Placed, part: usize, direction: DVec3, must_leap: bool, limit: f64) -> Option<Leap> {
        let effort = &self.world.effort;
        let (mut gone, is_fine) = sweep::clearance(fixed, &self.slim[part], direction, effort)?;
        for _ in (0..MOST_PUSHES).take_while(|_| is_fine || must_leap) {
            match sweep::leap(fixed, &self.probe.parts[part].moved(self.pivot + direction * gone), direction, effort) {
                Leap::Through(stride) if gone + stride <= limit => gone += stride,
                Leap::Through(stride) => return Some(Leap::Through(gone + stride)),
                // The probe is that much smaller than the prop.
                Leap::Out(distance) => return Some(Leap::Out(gone + distance + SKIN)),
            }
        }
        Some(Leap::Through(gone))
    }

    /// The shortest move along one of some ways that frees it of the solids that `accept` admits, if that is under `limit`.
    pub fn shortest_way_out(
        &self,
        ways: &[DVec3],
        limit: f64,
        accept: impl Fn(&Solid<S::Id>) -> bool,
    ) -> Option<DVec3> {
        let near = self.world.solids(&self.bounds).into_iter().filter(|solid| accept(solid));
        let obstacle = near.fold(Bounds::EMPTY, |all, solid| all.union(&solid.bounds()));
        // The way that the boxes favour is mostly the shortest, and then one test rules out each of the others.
        let mut ways = ways.to_vec();
        ways.sort_by_key(|way| ((far_side(obstacle, *way) + far_side(self.bounds, -*way)) / CONTACT).round() as i64);
        let (mut shortest, mut limit) = (None, limit);
        for way in ways {
            // Where it is still inside at the limit, a gap on the way would be too narrow to matter.
            if limit.is_finite() && self.inside(way * limit, &accept).next().is_some() {
                continue;
            }
            let distance = self.way_out(way, limit, &accept);
            if distance < limit {
                (shortest, limit) = (Some(way * distance), distance - GRAZE);
            }
        }
        shortest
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
        let is_sunk = |rise: f64| {
            rise <= CONTACT || self.shortest_way_out(&level_ways(&[self.axes]), rise / POKING, sunk_in).is_none()
        };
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
        let free = self.exit(from, DVec3::Y, f64::INFINITY, sunk_in).distance;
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

fn far_side(bounds: Bounds, direction: DVec3) -> f64 {
    (bounds.min * direction).max(bounds.max * direction).element_sum()
}

/// Both ways along each of some axes, as seen from above.
pub fn level_ways(axes: &[DMat3]) -> Vec<DVec3> {
    let mut ways: Vec<DVec3> = Vec::new();
    for axis in axes.iter().flat_map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]) {
        let level = axis.with_y(0.0).try_normalize().filter(|_| axis.normalize().y.abs() < 0.9);
        let new = level.filter(|level| ways.iter().all(|way| way.dot(*level) < 0.999));
        ways.extend(new.into_iter().flat_map(|way| [way, -way]));
    }
    ways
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
