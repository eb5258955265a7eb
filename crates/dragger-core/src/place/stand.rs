//! The last stage: a pose that does not stand gives way to the best that does.

use super::grid::Lattice;
use super::rest::{Rest, rests_by_its_shape};
use super::search::{Floor, Found, Search, Slide};
use super::solver::{Seat, Snapped};
use super::topple::{RigidPose, toppled};
use super::{Controls, Solver, turn};
use crate::geometry::rotation::{is_wall, looks_up};
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::{
    Blocked, Contact, Flaw, MeasuredProp, Overlap, Placement, Scene, Snap, Target, Turn, Turned, World,
};
use crate::support::Judge;
use crate::support::ground::is_even;
use crate::support::judge::{GIVE, MOST_PAIRS, MOST_PARTS};
use glam::DVec3;

/// A prop is where it was aimed if the aim is this near to its box, in metres. Its own
/// width, or on the grid a step, may allow more.
const NEAR: f64 = 0.25;
const NEAR_FOR_ITS_SIZE: f64 = 0.125;
const NEAR_ON_THE_GRID: f64 = 0.75;
/// Where nothing upright stands, a prop tips by at most this much.
const MOST_TILT: f64 = 24.0_f64.to_radians();

/// How a prop is turned while a pose is sought.
#[derive(Clone, Copy, PartialEq)]
enum Attitude {
    AsAimed,
    /// As on a level floor.
    Level,
    /// From there, the way that it would fall.
    Tipped,
}

/// Whether judging it at a pivot would take too long.
fn has_too_many_parts<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    turned: &Turned,
    pivot: DVec3,
    world: &World<S>,
) -> bool {
    let parts = turned.parts.len();
    let region = || Bounds::of(measured.body.corners().map(|corner| pivot + turned.rotation * corner)).grown(GIVE);
    parts > MOST_PAIRS || (parts > MOST_PARTS && parts * world.solids(&region()).len() > MOST_PAIRS)
}

impl<S: Scene> Solver<'_, S> {
    /// The pose at the aim if that stands, or else the best that does, or else the first with its flaw.
    /// `start` is the aim's pivot on the plane.
    pub(super) fn standing(
        &self,
        seat: &Seat<S::Id>,
        rest: &Rest<S>,
        start: DVec3,
        aimed: Snapped<S::Id>,
    ) -> Placement<S::Id> {
        let (settings, effort) = (&self.world.settings, &self.world.effort);
        let is_wanted = !self.controls.laying_out && rests_by_its_shape(rest.turned, self.world);
        if !is_wanted || has_too_many_parts(self.measured, rest.turned, aimed.pivot, self.world) {
            let blocked = aimed.blocked.or_else(|| self.blocker(rest.turned, aimed.pivot, &[]));
            let unjudged = self.seated(seat, rest.turned, Snapped { blocked, ..aimed });
            return Placement { has_too_many_parts: is_wanted, ..unjudged };
        }
        let (judge, minds) = (Judge::new(self.measured, rest.turned, self.world), self.minds(seat));
        let search = self.search(seat, rest, &judge, &minds, start, aimed.snap);
        let (judgement, normal) = (judge.at(aimed.pivot), rest.contact.normal);
        let spacing = aimed.spacing.filter(|_| settings.fit_grid);
        let slide = Slide { offset: (aimed.pivot - start).reject_from_normalized(normal), spacing };
        let first = search.rate(&judgement, slide);
        let stands = |placement: Placement<S::Id>| Placement { stands: Some(true), ..placement };
        let at_the_aim = || self.seated(seat, rest.turned, aimed);
        let is_a_ledge = seat.aimed_at_top && !looks_up(normal) && !seat.turn.hanging;
        if first.is_some_and(|first| !first.is_on_the_brink) && !is_a_ledge {
            return stands(at_the_aim());
        }

        let obstacle = if first.is_none() { judgement.inside(&minds) } else { None };
        let obstacle = obstacle.filter(|other| Target::Prop(other.prop()) != rest.contact.target);
        let is_stopped = obstacle.is_some() || seat.wall.is_some() || search.floor_above(aimed.pivot).is_some();
        // Only an even slope keeps a prop leaning, and only a wall that was aimed at keeps it on its side.
        let attitudes: &[Attitude] = match () {
            _ if aimed.blocked.is_some() => &[],
            _ if is_a_ledge => &[Attitude::Level, Attitude::AsAimed],
            _ if first.is_some() || !looks_up(normal) => &[Attitude::AsAimed],
            _ if normal == DVec3::Y => &[Attitude::AsAimed, Attitude::Tipped],
            _ if self.is_even(rest) => &[Attitude::AsAimed, Attitude::Level],
            _ => &[Attitude::Level, Attitude::Tipped],
        };
        let best = |attitude: &Attitude| match attitude {
            Attitude::AsAimed if is_a_ledge && first.is_some() => None,
            Attitude::AsAimed => self.slid(seat, &search, first, aimed, is_stopped.then_some(slide.offset), obstacle),
            Attitude::Level => {
                self.on_the_level(seat, aimed, |seat, search| self.slid(seat, search, None, aimed, None, None))
            }
            Attitude::Tipped => self.on_the_level(seat, aimed, |seat, search| self.tipped(seat, search)),
        };
        // One attitude may not use up all that the next could need.
        let share =
            if attitudes.ends_with(&[Attitude::Level]) { self.controls.effort / 2 } else { self.controls.effort };
        let better = effort.within(self.controls.effort, || {
            attitudes.iter().enumerate().find_map(|(place, attitude)| {
                effort.within(if place == 0 { share } else { u32::MAX }, || best(attitude))
            })
        });
        better.map(stands).unwrap_or_else(|| {
            let flaw = search.flaw(&judgement);
            let is_refused = self.controls.overlap(settings) == Overlap::Refuse;
            let blocked = aimed
                .blocked
                .or_else(|| is_refused.then(|| judgement.inside(&minds))?.map(|other| Blocked::By(other.prop())));
            Placement { stands: Some(flaw.is_none()), flaw, blocked, ..at_the_aim() }
        })
    }

    fn is_even(&self, rest: &Rest<S>) -> bool {
        is_even(&rest.contact, rest.body.widths(rest.turned.side).0, self.world)
    }

    /// It may be inside its target only if its profile says so, and inside other things only if overlap is allowed.
    fn minds(&self, seat: &Seat<S::Id>) -> impl Fn(&Solid<S::Id>) -> bool + use<S> {
        let (target, wall) = (seat.surface.contact.target, seat.wall);
        let (is_embedded, minds_others) = (self.is_embedded_in(seat), self.controls.minds_others(&self.world.settings));
        move |solid| match solid.prop() {
            prop if target == Target::Prop(prop) => !is_embedded,
            prop => minds_others || wall == Some(prop),
        }
    }

    fn search<'a>(
        &self,
        seat: &Seat<S::Id>,
        rest: &'a Rest<'a, S>,
        judge: &'a Judge<'a, S>,
        minds: &'a dyn Fn(&Solid<S::Id>) -> bool,
        start: DVec3,
        snap: Snap,
    ) -> Search<'a, S> {
        let (measured, Contact { point, normal, .. }) = (self.measured, rest.contact);
        let leans = (seat.turn.rotation * measured.body.up(seat.turn.side)).dot(normal) > 1.0 - NOISE;
        let is_kept_upright = !leans && normal != DVec3::Y && self.is_even(rest);
        let must_balance = looks_up(normal) && !is_kept_upright && !self.is_embedded_in(seat);
        // A prop that lies level comes to rest on the plane, but one that leans could pass through it.
        let is_a_floor = |height: &f64| {
            let (down, reaches_below) = (Ray::new(point + DVec3::Y * CONTACT, DVec3::NEG_Y), |solid: &Solid<S::Id>| {
                solid.bounds().min.y < height - CONTACT
            });
            must_balance
                && normal != DVec3::Y
                && point.y >= height - CONTACT
                && self.world.cast_ray(&down, f64::INFINITY, reaches_below).is_none()
        };
        let plane = self.world.ground().filter(is_a_floor);
        let floor = seat.floor.or(plane.map(|height| Floor { target: Target::Ground, height }));
        let by_size = measured.body.widths(measured.footing.side).0 * NEAR_FOR_ITS_SIZE;
        let by_grid = if snap == Snap::Grid { NEAR_ON_THE_GRID * self.world.settings.grid_size } else { 0.0 };
        Search {
            rest,
            judge,
            start,
            nearness: NEAR.max(by_size).max(by_grid),
            minds,
            floor: floor.filter(|_| !self.is_embedded_in(seat)),
            must_balance,
            shuns_brinks: false,
        }
    }

    /// The best pose with the same turn. One that was stopped at a grid point keeps the grid line that runs along what stopped it.
    fn slid(
        &self,
        seat: &Seat<S::Id>,
        search: &Search<S>,
        first: Option<Found>,
        aimed: Snapped<S::Id>,
        stopped_at: Option<DVec3>,
        obstacle: Option<&Solid<S::Id>>,
    ) -> Option<Placement<S::Id>> {
        let (rest, is_on_grid) = (search.rest, aimed.snap == Snap::Grid);
        let wanted = search.start + stopped_at.filter(|_| is_on_grid).unwrap_or_default();
        // On a wall, it first comes up out of the floor.
        let uphill = DVec3::Y.reject_from_normalized(rest.contact.normal);
        let depth = search.floor_above(wanted).map(|floor| floor.height - wanted.y - search.judge.bounds.min.y);
        let rise = depth.filter(|_| is_wall(rest.contact.normal)).map(|depth| uphill / uphill.y * depth);
        let search = Search { start: wanted + rise.unwrap_or_default(), ..*search };
        let lattice = (is_on_grid && (stopped_at.is_none() || first.is_some()))
            .then(|| Lattice::new(rest, &seat.surface.frame, search.start, self.measured.snap_point));
        let is_untried = lattice.is_none() && (rise.is_some() || seat.is_levelled);
        let found = is_untried
            .then(|| search.improve(None, Slide::default()))
            .flatten()
            .or_else(|| search.run(first, lattice.as_ref(), obstacle))?;
        let snapped = match (found.slide.spacing, lattice) {
            (Some(spacing), Some(mut lattice)) => {
                lattice.spacing = spacing;
                Snapped::on_grid(found.pivot, &lattice)
            }
            (_, None) if is_on_grid => Snapped { pivot: found.pivot, snapped_to: None, ..aimed },
            _ => Snapped::new(found.pivot, if self.snaps().1 { Snap::Face } else { Snap::Free }),
        };
        Some(self.seated(seat, rest.turned, snapped))
    }

    /// Searches as if the surface were level.
    fn on_the_level(
        &self,
        seat: &Seat<S::Id>,
        aimed: Snapped<S::Id>,
        find: impl FnOnce(&Seat<S::Id>, &Search<S>) -> Option<Placement<S::Id>>,
    ) -> Option<Placement<S::Id>> {
        if self.world.effort.is_spent() {
            return None;
        }
        let mut surface = seat.surface;
        surface.contact.normal = DVec3::Y;
        let turn = turn::on_surface(self.measured, &surface, self.controls, &self.world.settings);
        let (seat, turned) =
            (&Seat { surface, turn, floor: None, is_levelled: true, ..*seat }, Turned::new(self.measured, turn));
        let rest = Rest::new(self.world, &self.measured.body, &turned, surface.contact);
        let (judge, minds) = (Judge::new(self.measured, &turned, self.world), self.minds(seat));
        find(seat, &self.search(seat, &rest, &judge, &minds, self.on_plane(&rest), aimed.snap))
    }

    /// The prop at the aim, tipped the way that it would fall until something catches it.
    fn tipped(&self, seat: &Seat<S::Id>, search: &Search<S>) -> Option<Placement<S::Id>> {
        let may_turn = self.world.settings.surface_align && !self.controls.keep_orientation;
        // What it carries would slide off.
        if !may_turn || self.measured.prop.roots.len() > 1 {
            return None;
        }
        let from = RigidPose { rotation: seat.turn.rotation, pivot: search.rest.settle(search.start, DVec3::Y) };
        let RigidPose { rotation, pivot } = toppled(self.measured, from, MOST_TILT, self.world)?;
        let seat = &Seat { turn: Turn { rotation, ..seat.turn }, ..*seat };
        let turned = Turned::new(self.measured, seat.turn);
        let rest = Rest::new(self.world, &self.measured.body, &turned, seat.surface.contact);
        let judge = Judge::new(self.measured, &turned, self.world);
        Search { rest: &rest, judge: &judge, ..*search }.rate(&judge.at(pivot), Slide::default())?;
        Some(self.seated(seat, &turned, Snapped::new(pivot, Snap::Free)))
    }
}

/// Where a prop has ended up, and why it does not stand there if it does not.
pub struct Steadied<Id> {
    pub pivot: DVec3,
    pub flaw: Option<Flaw<Id>>,
}

/// Slides a prop that has fallen to `pivot` until it stands, without turning it. `None` if it is not one that is judged.
pub fn steadied<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    contact: Contact<S::Id>,
    pivot: DVec3,
    world: &World<S>,
) -> Option<Steadied<S::Id>> {
    let turned = Turned::still(measured);
    if !rests_by_its_shape(&turned, world)
        || has_too_many_parts(measured, &turned, pivot, world)
        || measured.is_embedded()
    {
        return None;
    }
    let (judge, rest) = (Judge::new(measured, &turned, world), Rest::new(world, &measured.body, &turned, contact));
    let flaw = judge.at(pivot).flaw(|_| false);
    let search = Search {
        rest: &rest,
        judge: &judge,
        start: pivot,
        nearness: measured.body.longest(),
        minds: &|_| true,
        floor: None,
        must_balance: true,
        shuns_brinks: true,
    };
    let found = flaw.and_then(|_| world.effort.within(Controls::default().effort, || search.run(None, None, None)));
    Some(found.map_or(Steadied { pivot, flaw }, |found| Steadied { pivot: found.pivot, flaw: None }))
}
