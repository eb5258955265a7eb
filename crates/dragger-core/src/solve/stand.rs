//! The last stage: a pose that does not stand gives way to the nearest that does.

use super::grid::Lattice;
use super::nearest::{Found, Nearest, SEARCH_LEEWAY};
use super::rest::Rest;
use super::solver::{Seat, Spot};
use super::{Solver, turn};
use crate::geometry::effort;
use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::{CONTACT, NOISE};
use crate::model::Overlap;
use crate::model::{Blocked, Contact, Flaw, Placement, RestOn, Snap, Target};
use crate::query::ground::{is_even, is_featureless};
use crate::query::stance::{Demands, LEEWAY, MOST_PARTS, Stance};
use crate::query::{Turn, Turned};
use crate::scene::Scene;
use glam::{DQuat, DVec3};

/// A prop is where it was aimed if the aim is this near to its box, in metres. Its own
/// width, or on the grid a step, may allow more.
const NEAR: f64 = 0.25;
const NEAR_FOR_ITS_SIZE: f64 = 0.125;
const NEAR_ON_THE_GRID: f64 = 0.75;
/// Where nothing upright stands, a prop tilts in this many steps of this angle.
const TILTS: usize = 8;
const TILT: f64 = 3.0_f64.to_radians();

impl<S: Scene> Solver<'_, S> {
    /// The pose at `spot` with its verdict, or else the nearest that stands. `start` is the aim's pivot on the plane.
    pub(super) fn standing(
        &self,
        seat: &Seat<S::Id>,
        rest: &Rest<S>,
        start: DVec3,
        spot: Spot<S::Id>,
    ) -> Placement<S::Id> {
        let (grab, settings) = (self.grab, &self.world.settings);
        if settings.rest_on != RestOn::Shape
            || self.controls.laying_out
            || !(1..=MOST_PARTS).contains(&rest.turned.parts.len())
        {
            return self.seated(seat, rest.turned, spot);
        }
        let (normal, width) = (rest.contact.normal, grab.body.widths(seat.turn.side).0);
        let looks_up = normal.y > 0.0 && !is_wall(normal);
        let on_slope = looks_up && normal != DVec3::Y && is_even(&rest.contact, width, self.world);
        let leans = (seat.turn.rotation * grab.body.up(seat.turn.side)).dot(normal) > 1.0 - NOISE;
        let stance = Stance::new(grab, rest.turned, self.world, self.demands(seat, looks_up && (leans || !on_slope)));
        let nearest =
            Nearest { rest, stance: &stance, start, nearness: self.nearness(spot.snap), leeway: SEARCH_LEEWAY };
        let flaw = stance.flaw(spot.pivot, LEEWAY);
        let first = Placement { stands: Some(flaw.is_none()), flaw, ..self.seated(seat, rest.turned, spot) };
        let blocked_for_good = match spot.blocked {
            Some(Blocked::By(other)) => {
                !self.controls.minds_others(settings) && rest.contact.target != Target::Prop(other)
            }
            blocked => blocked.is_some(),
        };
        let on_a_rug = flaw == Some(Flaw::Topples)
            && !self.controls.minds_others(settings)
            && stance.is_propped_over(rest.contact.target, spot.pivot);
        let on_a_ledge = seat.aimed_at_top && !looks_up && !seat.turn.hanging;
        let is_right = flaw.is_none() && !on_a_ledge && (grab.is_embedded() || nearest.is_near(spot.pivot));
        // Grid lines run along edges, where a prop would only just balance.
        let on_the_brink = || stance.flaw(spot.pivot, -stance.margin()) == Some(Flaw::Topples);
        if is_right && settings.fit_grid && spot.snap == Snap::Grid && spot.blocked.is_none() && on_the_brink() {
            let safer = self.search(|| self.on_finer_grid(seat, &nearest, true));
            return safer.map_or(first, |placement| Placement { stands: Some(true), ..placement });
        }
        if is_right
            && looks_up
            && settings.overlap != Overlap::Allow
            && spot.snapped_to.is_none()
            && let Some(found) = self.search(|| nearest.past_a_sliver(spot.pivot))
        {
            return Placement {
                stands: Some(true),
                ..self.seated(seat, rest.turned, Spot { pivot: found.pivot, ..spot })
            };
        }
        if blocked_for_good || on_a_rug || is_right {
            return first;
        }

        // Only an even slope keeps a prop leaning, and only a wall that was aimed at keeps it on its side.
        let slid = || self.slid(seat, &nearest, &spot, flaw);
        let upright = || (normal != DVec3::Y && (looks_up || on_a_ledge)).then(|| self.upright(seat, &spot)).flatten();
        let other = || match (on_a_ledge, looks_up && normal != DVec3::Y && !on_slope) {
            (true, _) => upright().or_else(|| flaw.and_then(|_| slid())),
            (false, true) => upright(),
            (false, false) => slid().or_else(upright),
        };
        let tilted = || (flaw.is_some() && looks_up && !on_slope).then(|| self.tilted(seat)).flatten();
        self.search(|| other().or_else(tilted)).map_or(first, |placement| Placement { stands: Some(true), ..placement })
    }

    fn search<T>(&self, search: impl FnOnce() -> Option<T>) -> Option<T> {
        effort::within(self.controls.effort, || (!effort::is_spent()).then(search).flatten())
    }

    fn demands(&self, seat: &Seat<S::Id>, balance: bool) -> Demands<S::Id> {
        let Contact { target, point, .. } = seat.surface.contact;
        let own = if let Target::Prop(prop) = target { Some(prop) } else { None };
        // The ground is no floor for what is in a cellar.
        let ground = self.world.ground().filter(|&height| balance && point.y >= height - CONTACT && own.is_some());
        let embedded = self.grab.is_embedded();
        Demands {
            clear_of: [own, seat.wall],
            clear_of_all: self.controls.minds_others(&self.world.settings),
            excused: own.filter(|_| embedded),
            floor: seat.floor.or(ground.map(|height| (Target::Ground, height))).filter(|_| !embedded),
            balance: balance && !embedded,
        }
    }

    fn nearness(&self, snap: Snap) -> f64 {
        let large = self.grab.body.widths(self.grab.footing.side).0 * NEAR_FOR_ITS_SIZE;
        NEAR.max(large).max(if snap == Snap::Grid { NEAR_ON_THE_GRID * self.world.settings.grid_size } else { 0.0 })
    }

    /// The nearest pose with the same turn.
    fn slid(
        &self,
        seat: &Seat<S::Id>,
        nearest: &Nearest<S>,
        spot: &Spot<S::Id>,
        flaw: Option<Flaw<S::Id>>,
    ) -> Option<Placement<S::Id>> {
        let Nearest { rest, start, .. } = *nearest;
        let loose = if self.snaps().1 { Snap::Face } else { Snap::Free };
        let placed = |found: Found, spot: Spot<S::Id>| {
            self.seated(seat, rest.turned, Spot { pivot: found.pivot, blocked: None, ..spot })
        };
        let topples = || nearest.stance.flaw(nearest.settled(DVec3::ZERO).pivot, LEEWAY) == Some(Flaw::Topples);
        if is_featureless(&rest.contact, self.grab.body.longest(), self.world) && topples() {
            return None;
        }
        // Against a neighbour or a floor it keeps the grid line that runs along that.
        let stopped = matches!(flaw, Some(Flaw::Inside(other)) if other != rest.contact.target) || seat.wall.is_some();
        if spot.snap == Snap::Grid {
            let snapped = (spot.pivot - start).reject_from_normalized(rest.contact.normal);
            if let Some(found) = stopped.then(|| effort::with_half(|| nearest.flush(snapped))).flatten() {
                return Some(placed(found, Spot { snapped_to: None, ..*spot }));
            }
            if let Some(placement) = effort::with_half(|| self.on_finer_grid(seat, nearest, false)) {
                return Some(placement);
            }
        }
        let unsnapped = nearest.improve(None, DVec3::ZERO);
        unsnapped.or_else(|| nearest.anywhere()).map(|found| placed(found, Spot::new(start, loose)))
    }

    fn on_finer_grid(&self, seat: &Seat<S::Id>, nearest: &Nearest<S>, only_safe: bool) -> Option<Placement<S::Id>> {
        let mut lattice = Lattice::new(nearest.rest, &seat.surface.frame, nearest.start, self.grab.snap_point);
        let found = nearest.on_grid(&mut lattice, only_safe)?;
        Some(self.seated(seat, nearest.rest.turned, Spot::on_grid(found.pivot, &lattice)))
    }

    /// The seat as if its surface were level.
    fn levelled(&self, seat: &Seat<S::Id>) -> Seat<S::Id> {
        let mut surface = seat.surface;
        surface.contact.normal = DVec3::Y;
        Seat {
            surface,
            turn: turn::on_surface(self.grab, &surface, self.controls, &self.world.settings),
            floor: None,
            ..*seat
        }
    }

    fn with_nearest<T>(&self, seat: &Seat<S::Id>, snap: Snap, call: impl FnOnce(&Nearest<S>) -> T) -> T {
        let turned = Turned::new(self.grab, seat.turn);
        let rest = Rest::new(self.world, &self.grab.body, &turned, seat.surface.contact);
        let stance = Stance::new(self.grab, &turned, self.world, self.demands(seat, true));
        call(&Nearest {
            rest: &rest,
            stance: &stance,
            start: self.on_plane(&rest),
            nearness: self.nearness(snap),
            leeway: SEARCH_LEEWAY,
        })
    }

    fn upright(&self, seat: &Seat<S::Id>, spot: &Spot<S::Id>) -> Option<Placement<S::Id>> {
        let seat = self.levelled(seat);
        self.with_nearest(&seat, spot.snap, |nearest| self.slid(&seat, nearest, spot, None))
    }

    /// The prop at the aim, tipped the way that it would fall until something catches it.
    fn tilted(&self, seat: &Seat<S::Id>) -> Option<Placement<S::Id>> {
        let settings = &self.world.settings;
        let mut seat =
            Some(self.levelled(seat)).filter(|_| settings.surface_align && !self.controls.keep_orientation)?;
        for _ in 0..=TILTS {
            let outcome = self.with_nearest(&seat, Snap::Free, |nearest| {
                let found = nearest.settled(DVec3::ZERO);
                let spot = Spot::new(found.pivot, Snap::Free);
                match nearest.stance.flaw(found.pivot, 0.0) {
                    None if found.near => Ok(self.seated(&seat, nearest.rest.turned, spot)),
                    Some(Flaw::Topples) => Err(nearest.stance.falls_toward(found.pivot)),
                    _ => Err(None),
                }
            });
            match outcome {
                Ok(placement) => return Some(placement),
                Err(way) => {
                    let rotation = DQuat::from_axis_angle(DVec3::Y.cross(way?), TILT) * seat.turn.rotation;
                    seat.turn = Turn { rotation: rotation.normalize(), ..seat.turn };
                }
            }
        }
        None
    }
}
