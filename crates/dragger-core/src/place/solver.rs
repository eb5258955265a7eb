//! One update: runs the stages and gathers their results into a placement.

use super::grid::Lattice;
use super::rest::Rest;
use super::search::Floor;
use super::surface::{Scale, Surface};
use super::target::Landing;
use super::{Controls, socket, soft, surface, turn};
use crate::geometry::Ray;
use crate::geometry::rotation::looks_up;
use crate::geometry::tolerance::NOISE;
use crate::level::surface_frame::round_to_grid;
use crate::level::{
    Aim, Blocked, Contact, Grid, MeasuredProp, Overlap, Placement, RestOn, Scene, Snap, Turn, Turned, World,
};
use crate::support::Probe;
use crate::support::ground::bed_depth;
use crate::support::judge::MOST_PARTS;
use glam::DVec3;

/// A profile's slopes are met by a surface this close to them, in degrees.
const SLOPE_SLACK: f64 = 0.01;
/// A face whose normal has more Y than this is a top.
const TOP: f64 = 0.7;

pub struct Solver<'a, S: Scene> {
    pub measured: &'a MeasuredProp<S::Id>,
    pub controls: &'a Controls,
    /// How far soft snapping reaches from a point, in metres.
    pub margin: &'a dyn Fn(DVec3) -> f64,
    pub world: &'a World<'a, S>,
}

/// What a prop sits on, and its turn there.
#[derive(Clone, Copy)]
pub(super) struct Seat<Id> {
    pub surface: Surface<Id>,
    pub turn: Turn,
    /// The face that was hit looks up, whatever the surface round it does.
    pub aimed_at_top: bool,
    /// It is taken to be level, because nothing stood on it as it is.
    pub is_levelled: bool,
    /// It is a bedded prop on a floor, where it is not sunk.
    pub is_unbedded: bool,
    /// The wall that it stands at the foot of, and the way out from that.
    pub wall: Option<Id>,
    pub against: Option<DVec3>,
    /// The floor beneath the wall that it is on.
    pub floor: Option<Floor<Id>>,
}

/// Where the stages after the turn put the pivot, and why.
#[derive(Clone, Copy)]
pub(super) struct Snapped<Id> {
    pub pivot: DVec3,
    pub snap: Snap,
    pub snapped_to: Option<DVec3>,
    pub grid: Option<Grid>,
    pub spacing: Option<f64>,
    pub blocked: Option<Blocked<Id>>,
}

impl<Id> Snapped<Id> {
    pub fn new(pivot: DVec3, snap: Snap) -> Self {
        Self { pivot, snap, snapped_to: None, grid: None, spacing: None, blocked: None }
    }

    pub fn on_grid<S: Scene>(pivot: DVec3, lattice: &Lattice<S>) -> Self {
        let grid = lattice.picture(pivot);
        Self {
            snapped_to: Some(grid.point),
            grid: Some(grid),
            spacing: Some(lattice.spacing),
            ..Self::new(pivot, Snap::Grid)
        }
    }
}

impl<S: Scene> Solver<'_, S> {
    pub fn on_surface(&self, landing: &Landing<S::Id>, ray: &Ray) -> Placement<S::Id> {
        let (measured, settings) = (self.measured, &self.world.settings);
        let width = measured.body.widths(measured.tipped_side(self.controls.tips)).1;
        let scale = Scale { width, step: measured.body.step(), up: measured.up() };
        let surface = surface::judge(landing, ray, &scale, self.world);
        if let Some(joined) = self.on_socket(&surface) {
            return joined;
        }
        if settings.rest_on == RestOn::Grid {
            return self.as_kit_piece(&surface);
        }
        let seat = self.seat(surface, matches!(landing, Landing::Solid(hit) if hit.normal.y > TOP));
        let (surface, turned) = (&seat.surface, Turned::new(measured, seat.turn));
        // A bedded prop goes straight down onto the hit.
        let normal = if self.is_bedded_in(&seat) { DVec3::Y } else { surface.contact.normal };
        let rest = Rest::new(self.world, &measured.body, &turned, Contact { normal, ..surface.contact });
        let flush = |pivot: DVec3| {
            seat.against
                .map_or(pivot, |out| pivot + out * ((surface.contact.point - pivot).dot(out) - turned.lowest(out)))
        };
        let mut start = flush(self.on_plane(&rest));
        if settings.fit_grid
            && self.snaps().0
            && seat.wall.is_none()
            && surface.has_relief
            && turned.parts.len() <= MOST_PARTS
        {
            start = rest.over_relief(start, ray);
        }

        let mut snapped = match self.snaps() {
            (true, _) => self.on_grid(&rest, surface, start),
            (false, soft) => self.off_grid(&rest, start, soft),
        };
        if flush(snapped.pivot).distance(snapped.pivot) > NOISE {
            (snapped.pivot, snapped.snapped_to) = (rest.settle(flush(snapped.pivot).with_y(start.y), normal), None);
        }
        let (slope, profile) = (surface.contact.normal.angle_between(DVec3::Y).to_degrees(), &measured.prop.profile);
        if slope < profile.min_slope.unwrap_or(0.0) - SLOPE_SLACK
            || slope > profile.max_slope.unwrap_or(180.0) + SLOPE_SLACK
        {
            snapped.blocked = Some(Blocked::Slope(slope));
        }
        // No slide along a wall helps what is too big for that.
        let is_hopeless = !looks_up(normal)
            && !seat.aimed_at_top
            && matches!(landing, Landing::Solid(hit) if !measured.can_hang_on(hit.solid.size()));
        let effort = if is_hopeless { 0 } else { self.controls.effort };
        Solver { controls: &Controls { effort, ..*self.controls }, ..*self }.standing(&seat, &rest, start, snapped)
    }

    /// The placement at a spot, as deep in the surface as the prop's profile puts it.
    pub(super) fn seated(&self, seat: &Seat<S::Id>, turned: &Turned, mut snapped: Snapped<S::Id>) -> Placement<S::Id> {
        let (measured, contact) = (self.measured, seat.surface.contact);
        if self.is_bedded_in(seat) {
            snapped.pivot.y -=
                bed_depth(measured, turned.side, turned.rotation, snapped.pivot, contact.target, self.world);
        }
        snapped.pivot -= contact.normal * measured.sink();
        Placement { contact: Some(contact), hanging: seat.turn.hanging, ..placement(measured, turned, snapped) }
    }

    fn is_bedded_in(&self, seat: &Seat<S::Id>) -> bool {
        self.measured.is_bedded() && !seat.is_unbedded && looks_up(seat.surface.contact.normal)
    }

    /// Whether its profile is about to set it into the surface.
    pub(super) fn is_embedded_in(&self, seat: &Seat<S::Id>) -> bool {
        if seat.is_unbedded { self.measured.sink() != 0.0 } else { self.measured.is_embedded() }
    }

    /// Upright, with its foot over the hit and its pivot at the hit's height, on the grid.
    fn as_kit_piece(&self, surface: &Surface<S::Id>) -> Placement<S::Id> {
        let (measured, turn) = (self.measured, turn::in_the_air(self.measured, DVec3::Y, self.controls));
        let anchor = if self.world.settings.aim == Aim::Foot { measured.foot(turn.side) } else { measured.point };
        let pivot = surface.contact.point - (turn.rotation * anchor).with_y(0.0);
        let placement = self.floating(turn, pivot, DVec3::ONE);
        let steps = [DVec3::X, DVec3::Z].map(|axis| axis * self.world.settings.grid_size);
        let grid = placement.snapped_to.map(|point| Grid { point, steps });
        Placement { contact: Some(surface.contact), snap_point: placement.pivot, grid, stands: Some(true), ..placement }
    }

    pub(super) fn on_plane(&self, rest: &Rest<S>) -> DVec3 {
        let measured = self.measured;
        rest.on_plane(if self.world.settings.aim == Aim::Foot {
            measured.foot(rest.turned.side)
        } else {
            measured.point
        })
    }

    /// A socket outranks resting and the grid, so the prop looks for one without turning to the surface.
    fn on_socket(&self, surface: &Surface<S::Id>) -> Option<Placement<S::Id>> {
        const MOST_TRIES: usize = 4;
        let measured = self.measured;
        let is_freed =
            if self.world.settings.always_join { self.controls.invert_snap } else { self.snaps() == (false, false) };
        if measured.prop.sockets.is_empty() || is_freed {
            return None;
        }
        let upright = turn::in_the_air(measured, DVec3::Y, self.controls);
        let start =
            self.on_plane(&Rest::new(self.world, &measured.body, &Turned::new(measured, upright), surface.contact));
        let mut first = None;
        for join in socket::joins(measured, surface.contact.point, start, upright.rotation, self.world)
            .into_iter()
            .take(MOST_TRIES)
        {
            let turned = Turned::new(measured, Turn { rotation: join.rotation, ..upright });
            let blocked = self.blocker(&turned, join.pivot, &join.joined);
            let snapped = Snapped { snapped_to: Some(join.at), blocked, ..Snapped::new(join.pivot, Snap::Socket) };
            let joined = Placement {
                contact: Some(surface.contact),
                snap_point: join.at,
                joined: join.joined,
                stands: Some(true),
                ..placement(measured, &turned, snapped)
            };
            if blocked.is_none() {
                return Some(joined);
            }
            first.get_or_insert(joined);
        }
        first
    }

    /// A free drag, with the grabbed point at `point`. In 2D, `facing` points at the viewer.
    pub fn in_the_air(&self, point: DVec3, facing: Option<DVec3>) -> Placement<S::Id> {
        let measured = self.measured;
        let turn = turn::in_the_air(measured, facing.unwrap_or(DVec3::Y), self.controls);
        // Depth is a 2D scene's drawing order.
        self.floating(turn, point - turn.rotation * measured.point, DVec3::ONE.with_z(f64::from(facing.is_none())))
    }

    /// The prop with nothing under it. The grid acts on the axes that are 1 in `snapping`.
    pub fn floating(&self, turn: Turn, pivot: DVec3, snapping: DVec3) -> Placement<S::Id> {
        let (measured, settings) = (self.measured, &self.world.settings);
        let (turned, kit) = (Turned::new(measured, turn), settings.rest_on == RestOn::Grid);
        let mut snapped = Snapped::new(pivot, Snap::Free);
        let on_grid = if kit { settings.grid_size > 0.0 && !self.controls.invert_snap } else { self.snaps().0 };
        if on_grid {
            let from = if kit { pivot } else { pivot + turned.rotation * measured.snap_point };
            let to = DVec3::select(
                snapping.cmpgt(DVec3::ZERO),
                from.map(|value| round_to_grid(value, settings.grid_size)),
                from,
            );
            snapped =
                Snapped { snapped_to: Some(to), ..Snapped::new(if kit { to } else { pivot + to - from }, Snap::Grid) };
        }
        snapped.blocked = self.blocker(&turned, snapped.pivot, &[]);
        placement(measured, &turned, snapped)
    }

    /// Whether the grid is on, and whether soft snapping is.
    pub(super) fn snaps(&self) -> (bool, bool) {
        let (settings, invert) = (&self.world.settings, self.controls.invert_snap);
        let usable = settings.grid_size > 0.0 && settings.grid_size.is_finite();
        (settings.grid_snap != invert && usable, settings.soft_snap != invert)
    }

    /// What a pose that is not judged is inside of, if overlap is refused.
    pub(super) fn blocker(&self, turned: &Turned, pivot: DVec3, joined: &[S::Id]) -> Option<Blocked<S::Id>> {
        let is_refused = self.controls.overlap(&self.world.settings) == Overlap::Refuse;
        is_refused
            .then(|| Probe::new(&self.measured.body, turned).blocker(self.measured, pivot, joined, self.world))?
            .map(Blocked::By)
    }

    fn on_grid(&self, rest: &Rest<S>, surface: &Surface<S::Id>, start: DVec3) -> Snapped<S::Id> {
        let mut lattice = Lattice::new(rest, &surface.frame, start, self.measured.snap_point);
        match lattice.snap() {
            Some(pivot) => Snapped::on_grid(pivot, &lattice),
            None => self.off_grid(rest, start, false),
        }
    }

    fn off_grid(&self, rest: &Rest<S>, start: DVec3, soft: bool) -> Snapped<S::Id> {
        let (settings, normal) = (&self.world.settings, rest.contact.normal);
        let unsnapped = if soft { Snap::Face } else { Snap::Free };
        let mut snapped = Snapped::new(rest.settle(start, normal), unsnapped);
        if soft {
            let point = snapped.pivot + rest.turned.rotation * self.measured.snap_point;
            let from = if settings.rest_on == RestOn::Bounds {
                point
            } else {
                rest.underside(snapped.pivot, self.measured.snap_point)
            };
            if let Some((snap, to)) = soft::nearest_feature(from, (self.margin)(point), self.world) {
                let offset = (to - from).reject_from_normalized(normal);
                let pivot = rest.slide(start, offset, normal).unwrap_or_else(|| rest.settle(start + offset, normal));
                snapped = Snapped { snapped_to: Some(to), ..Snapped::new(pivot, snap) };
            }
        }
        snapped
    }
}

fn placement<Id: Copy>(measured: &MeasuredProp<Id>, turned: &Turned, snapped: Snapped<Id>) -> Placement<Id> {
    let Snapped { pivot, snap, snapped_to, grid, blocked, .. } = snapped;
    Placement { snap, snapped_to, grid, blocked, ..turned.at(measured, pivot) }
}
