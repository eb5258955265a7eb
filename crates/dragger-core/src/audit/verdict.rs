//! What is wrong with one prop, by what it touches.

use super::Fault;
use crate::geometry::rotation::nearest_axis;
use crate::geometry::tolerance::CONTACT;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::bonds::{Bonds, Tie};
use crate::level::{Contact, Draft, Kind, Level, RestOn, Target, Turned, World};
use crate::place::steadied;
use crate::support::Probe;
use crate::support::fall::{Exit, Sweep, level_ways};
use crate::support::ground::widest_gap;
use crate::support::subject::Subject;
use crate::support::{Judge, Supports};
use glam::{DMat3, DVec3};

/// A prop that stands on nothing else comes up, unless a level move is this many times shorter.
const RISING_IS_BETTER: f64 = 4.0;
/// A way out that is this many times longer than the shortest is of no use.
const LONGEST_DETOUR: f64 = 4.0;
/// Beneath a bedded prop, the ground may rise by this many times its width.
const STEEPEST_BED: f64 = 2.0;
/// A prop is buried if this share of its hull's corners is hidden.
const BURIED: f64 = 0.95;
/// No player sees a fault that is smaller than this, in metres.
pub const VISIBLE: f64 = 0.01;
const MOST_SAMPLES: usize = 48;
/// The most effort that goes into finding where a prop that is off balance would stand.
const SLIDE_EFFORT: u32 = 40_000;

/// What a fault looks like, which is what instances of a model are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Its base is on nothing, whatever else of it is in something.
    InTheAir,
    OffBalance,
    PartlyIn,
    InThePlane,
    Buried,
    Twin,
}

impl Look {
    pub const ALL: [Self; 6] =
        [Self::InTheAir, Self::OffBalance, Self::PartlyIn, Self::InThePlane, Self::Buried, Self::Twin];
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub fault: Fault,
    pub look: Look,
    pub other: Option<Target<u32>>,
    /// The shortest move that would mend it.
    pub remedy: Option<DVec3>,
}

impl Verdict {
    pub fn fix(&self) -> DVec3 {
        self.remedy.unwrap_or_default()
    }
}

fn hides(solid: &Solid<u32>, point: DVec3) -> bool {
    (solid.bounds().distance_squared(point) == 0.0 || solid.is_terrain()) && solid.covers(point)
}

/// One prop among the others.
pub struct Case<'a, L: Level<Id = u32>> {
    pub supports: &'a Supports<'a, L>,
    pub subject: &'a Subject<u32>,
    pub bonds: &'a Bonds<u32>,
    world: &'a World<'a, Draft<'a, L>>,
    pub sweep: &'a Sweep<'a, Draft<'a, L>>,
}

/// Calls `judge` for a prop, unless that is never listed.
pub fn with_case<L: Level<Id = u32>, T>(
    supports: &Supports<L>,
    prop: u32,
    judge: impl FnOnce(&Case<L>) -> Option<T>,
) -> Option<T> {
    let subject = supports.subject(prop).filter(|subject| !subject.is_fixed())?;
    let (bonds, others) = (supports.bonds(prop)?, subject.others(supports.level));
    let world = World::by_shape(&others, &supports.settings, &subject.measured.prop);
    judge(&Case {
        supports,
        subject: &subject,
        bonds: &bonds,
        world: &world,
        sweep: &Sweep::new(&subject.measured, &world),
    })
}

impl<L: Level<Id = u32>> Case<'_, L> {
    /// Its fault, if it has one whatever its holders do.
    pub fn verdict(&self) -> Option<Verdict> {
        let (prop, partners) = (self.subject.id(), self.partners());

        let is_twin = |&other: &u32| self.supports.subject(other).is_some_and(|other| other.is_twin_of(self.subject));
        let verdict = match partners.iter().copied().find(is_twin) {
            Some(twin) => Some(self.twin(twin)),
            None if !partners.is_empty() => {
                let (inside, measured) = (self.inside(&partners), &self.subject.measured);
                // What it only grazes does not excuse it from being in the air.
                let is_grazing =
                    inside.look == Look::InTheAir && inside.fix().length() < VISIBLE && self.bonds.hold.is_none();
                (is_grazing
                    && (Judge::new(measured, &Turned::still(measured), self.world).is_furniture(measured.body.pivot)
                        || !self.can_hang_on(&partners)))
                .then(|| self.unheld())
                .flatten()
                .or(Some(inside))
            }
            None if self.supports.stands(prop) => None,
            None if self.crossed().iter().any(|other| !is_twin(other)) && self.is_footed() => None,
            None => self.unheld(),
        };
        verdict.filter(|verdict| verdict.remedy.is_none() || verdict.fix().length() > self.supports.tolerance)
    }

    /// The props that are inside it, and are at fault for that unless it is shown to be.
    fn crossed(&self) -> Vec<u32> {
        self.bonds.list.iter().filter(|bond| bond.tie == Tie::Crossed).filter_map(|bond| bond.prop()).collect()
    }

    /// Its fault if it is taken for the guest of all that it is inside of.
    pub fn as_guest(&self) -> Option<Verdict> {
        let crossed = self.crossed();
        (!crossed.is_empty())
            .then(|| self.inside(&crossed))
            .filter(|verdict| verdict.fix().length() > self.supports.tolerance)
    }

    fn twin(&self, twin: u32) -> Verdict {
        let remedy = self.ways_past_a_twin().into_iter().min_by(|a, b| a.length().total_cmp(&b.length()));
        Verdict { fault: Fault::Overlapping, look: Look::Twin, other: Some(Target::Prop(twin)), remedy }
    }

    /// Shapes that coincide need not cross, so each way out is the length of its box.
    fn ways_past_a_twin(&self) -> Vec<DVec3> {
        let body = &self.subject.measured.body;
        let length = |way: DVec3| body.own.size()[nearest_axis(&body.axes, way)].max(VISIBLE);
        level_ways(&[body.axes]).into_iter().map(|way| way * length(way)).collect()
    }

    /// The other level moves that would end an overlap, the shortest first.
    pub fn detours(&self, verdict: &Verdict) -> Vec<DVec3> {
        let mut moves = match (verdict.fault, verdict.look, verdict.other) {
            (_, Look::Twin, _) => self.ways_past_a_twin(),
            (Fault::Overlapping, _, Some(Target::Prop(other))) => {
                let (partners, limit) = (self.partners(), LONGEST_DETOUR * verdict.fix().length() + VISIBLE);
                let is_partner = |solid: &Solid<u32>| solid.prop() == other || partners.contains(&solid.prop());
                let ways = self.ways_aside(other).into_iter();
                ways.filter_map(|way| self.sweep.shortest_way_out(&[way], limit, is_partner)).collect()
            }
            _ => Vec::new(),
        };
        moves.retain(|by| by.distance(verdict.fix()) > CONTACT);
        moves.sort_by(|a, b| a.length().total_cmp(&b.length()));
        moves
    }

    /// The props that it is at fault for being inside of, by more than either one's profile allows.
    pub fn partners(&self) -> Vec<u32> {
        let (own, prop) = (self.subject, self.subject.id());
        // A prop that rests by its pivot is meant to have its foot in the surface.
        let allowances = |subject: &Subject<u32>| {
            let by_pivot = subject.measured.prop.profile.rest_on == Some(RestOn::Pivot);
            subject.measured.sinkings().chain(by_pivot.then_some(DVec3::NEG_Y * subject.measured.body.aligned.min.y))
        };
        let is_its_fault = |other: &Subject<u32>, tie: Tie| {
            let is_equal = !other.is_set_in(own) && !own.is_set_in(other);
            let is_guest = if is_equal || own.is_twin_of(other) {
                prop > other.id() || other.is_fixed()
            } else {
                tie == Tie::SetIn
            };
            let slope = std::iter::once_with(|| self.slope_allowance(other)).flatten();
            let mut offsets = allowances(own).chain(allowances(other).map(|offset| -offset)).chain(slope);
            let is_deeper =
                offsets.all(|offset| self.sweep.inside(offset, |solid| solid.prop() == other.id()).next().is_some());
            // A tool asks only whether the later of two is inside the earlier, and at a graze the two answers can differ.
            let is_mutual = || {
                let (body, turned) = (&other.measured.body, Turned::still(&other.measured));
                let (probe, world) =
                    (Probe::new(body, &turned), World::bare(self.supports.level, &self.supports.settings));
                other.is_fixed()
                    || !is_equal
                    || own.measured.prop.solids().any(|solid| probe.overlaps(&solid, body.pivot, &world))
            };
            is_guest
                && (own.is_twin_of(other)
                    || (is_deeper && is_mutual() && own.measured.prop.profile.collidable != Some(false)))
        };
        let overlaps = self.bonds.list.iter().filter(|bond| bond.overlaps());
        let others = overlaps.filter_map(|bond| Some((self.supports.subject(bond.prop()?)?, bond.tie)));
        others.filter(|(other, tie)| is_its_fault(other, *tie)).map(|(other, _)| other.id()).collect()
    }

    /// On a slope, a low and wide plant is deep in the uphill side although it has sunk only until no daylight shows.
    /// If it is such a one, this is the rise that takes it out of that ground.
    fn slope_allowance(&self, ground: &Subject<u32>) -> Option<DVec3> {
        let measured = Some(&self.subject.measured).filter(|measured| measured.is_bedded())?;
        let (side, solids) = (measured.footing.side, ground.measured.prop.solids().collect::<Vec<Solid<u32>>>());
        let rim: Vec<DVec3> = measured.base(side).iter().map(|&point| measured.body.pivot + point).collect();
        let reach = STEEPEST_BED * measured.body.widths(side).1;
        let gap = widest_gap(&rim, reach, &solids.iter().collect::<Vec<&Solid<u32>>>())?;
        (gap + measured.sink() >= -VISIBLE).then_some(DVec3::Y * (reach + measured.sink()))
    }

    /// Sunk or overlapping, by which way out is the shorter.
    fn inside(&self, partners: &[u32]) -> Verdict {
        let is_partner = |solid: &Solid<u32>| partners.contains(&solid.prop());
        let look = match self.hidden_share() >= BURIED {
            true => Look::Buried,
            false if self.is_footed() || (self.subject.measured.is(Kind::Hangs) && self.can_hang_on(partners)) => {
                Look::PartlyIn
            }
            false => Look::InTheAir,
        };
        let Exit { distance: free, flush_with } = self.sweep.exit(0.0, DVec3::Y, f64::INFINITY, is_partner);
        let is_planted = |prop: &u32| self.supports.subject(*prop).is_some_and(|prop| prop.measured.is(Kind::Planted));
        let limit = match look {
            // Nothing is meant to stand on a plant.
            _ if partners.iter().all(is_planted) => f64::INFINITY,
            _ if self.subject.measured.prop.is_kit() || self.sweep.passes_a_roof(free) => f64::INFINITY,
            _ if self.bonds.has(Tie::Beneath) && look != Look::Buried => free - CONTACT,
            _ => free / RISING_IS_BETTER,
        };
        if let Some(aside) = self.sweep.shortest_way_out(&self.ways_aside(partners[0]), limit, is_partner) {
            let other = Some(Target::Prop(partners[0]));
            return Verdict { fault: Fault::Overlapping, look, other, remedy: Some(aside) };
        }
        let landing = || self.sweep.landing(free, is_partner).filter(|(rise, _)| *rise > 0.0);
        let (rise, on) = flush_with.map(|on| (free, on)).or_else(landing).unwrap_or((free, partners[0]));
        let up = DVec3::Y * (rise - self.subject.measured.sink());
        Verdict { fault: Fault::Sunk, look, other: Some(Target::Prop(on)), remedy: Some(up) }
    }

    fn can_hang_on(&self, others: &[u32]) -> bool {
        let mut others = others.iter().filter_map(|&other| self.supports.subject(other));
        others.any(|other| self.subject.measured.can_hang_on(other.measured.body.own.size()))
    }

    /// The level ways along its own axes and another prop's.
    fn ways_aside(&self, other: u32) -> Vec<DVec3> {
        let theirs = self.supports.subject(other).map_or(DMat3::IDENTITY, |other| other.measured.body.axes);
        level_ways(&[self.subject.measured.body.axes, theirs])
    }

    /// Whether some of its base is on or in something.
    fn is_footed(&self) -> bool {
        let (measured, bounds) = (&self.subject.measured, self.sweep.bounds);
        if self.bonds.list.iter().any(|bond| bond.other == Target::Ground || bond.tie == Tie::Beneath) {
            return true;
        }
        let sole = Bounds { min: bounds.min, max: bounds.max.with_y(bounds.min.y) }.grown(VISIBLE);
        let (mut solids, base) = (self.world.solids(&sole), self.subject.low_corners());
        solids.extend(self.world.solids(&bounds).into_iter().filter(|solid| solid.is_terrain()));
        let middle = base.iter().sum::<DVec3>() / base.len().max(1) as f64;
        let is_held = |point: DVec3| {
            let point = (measured.body.pivot + point.lerp(middle, 0.1)).with_y(bounds.min.y + 2.0 * CONTACT);
            let is_under = |solid: &Solid<u32>| {
                solid.cast_ray(&Ray::new(point, DVec3::NEG_Y), VISIBLE).is_some_and(|hit| !hit.from_behind)
            };
            let is_in = |solid: &Solid<u32>| {
                hides(solid, point) && (solid.is_terrain() || solid.bounds().min.y < bounds.min.y - CONTACT)
            };
            solids.iter().any(|solid| is_in(solid) || is_under(solid))
        };
        base.iter().copied().step_by(base.len().div_ceil(8).max(1)).chain([middle]).any(is_held)
    }

    /// How much of it is inside other things.
    pub fn hidden_share(&self) -> f64 {
        *self.subject.hidden_share.get_or_init(|| self.measure_hidden_share())
    }

    fn measure_hidden_share(&self) -> f64 {
        let (measured, bounds) = (&self.subject.measured, self.sweep.bounds);
        let (solids, hull) = (self.world.solids(&bounds), measured.hull());
        let is_hidden = |corner: &&DVec3| {
            let point = measured.body.pivot + corner.lerp(hull.centre, 0.03);
            solids.iter().any(|solid| hides(solid, point))
        };
        // Its highest corner shows for longest, and so is always among them.
        let top = hull.corners.iter().max_by(|a, b| a.y.total_cmp(&b.y));
        let samples = || hull.corners.iter().step_by(hull.corners.len().div_ceil(MOST_SAMPLES).max(1));
        let share = samples().filter(is_hidden).count() as f64 / samples().count().max(1) as f64;
        if top.filter(is_hidden).is_some() { share } else { share.min(BURIED * 0.9) }
    }

    /// The fault of a prop that is inside no other, and that nothing holds.
    pub fn unheld(&self) -> Option<Verdict> {
        let (measured, bounds) = (&self.subject.measured, self.sweep.bounds);
        let verdict = |fault: Fault, look: Look, other: Option<Target<u32>>, remedy: Option<DVec3>| Verdict {
            fault,
            look,
            other,
            remedy,
        };
        if let Some(holder) =
            self.bonds.list.iter().find(|bond| bond.tie == Tie::Beneath).filter(|_| !self.bonds.stands())
        {
            let contact = Contact { target: holder.other, point: measured.standing_point(), normal: DVec3::Y };
            let steady = self
                .world
                .effort
                .within(SLIDE_EFFORT, || steadied(measured, contact, measured.body.pivot, self.world))
                .filter(|steady| steady.flaw.is_none());
            let slide = steady.map(|steady| steady.pivot - measured.body.pivot);
            return Some(verdict(Fault::Floating, Look::OffBalance, Some(holder.other), slide));
        }
        let is_loose = |solid: &Solid<u32>| {
            !self.bonds.list.iter().any(|bond| bond.is_rigid() && bond.prop() == Some(solid.prop()))
        };
        let is_apart = |solid: &Solid<u32>| !self.bonds.list.iter().any(|bond| bond.prop() == Some(solid.prop()));
        // What it touches does not hold it, though that may seem to stop its fall at once.
        let landing = match self.sweep.landing(0.0, is_loose) {
            Some((rise, _)) if rise >= -self.supports.tolerance => self.sweep.landing(0.0, is_apart),
            landing => landing,
        };
        let landing = landing.map(|(rise, on)| (rise, Target::Prop(on)));
        let Some((rise, on)) = landing.or_else(|| self.sweep.rest_on_nothing()) else {
            return Some(verdict(Fault::Floating, Look::InTheAir, None, None));
        };
        let fix = DVec3::Y * (rise - measured.sink());
        Some(match fix.y > 0.0 {
            true if on != Target::Ground && rise >= bounds.size().y => {
                verdict(Fault::Sunk, Look::Buried, Some(on), Some(fix))
            }
            true => verdict(Fault::Sunk, Look::InThePlane, Some(on), Some(fix)),
            false => verdict(Fault::Floating, Look::InTheAir, Some(on), Some(fix)),
        })
    }

    pub fn is_on_terrain(&self, other: u32) -> bool {
        let region = Bounds::around(self.sweep.bounds.centre(), self.sweep.bounds.size());
        self.world.solids(&region).iter().any(|solid| solid.prop() == other && solid.is_terrain())
    }
}
