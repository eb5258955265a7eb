//! The foot of a wall, and the tops of things that are too thin to be judged level.

use super::rest::Rest;
use super::search::Floor;
use super::solver::Seat;
use super::surface::Surface;
use super::{Controls, Solver, turn};
use crate::geometry::Ray;
use crate::geometry::rotation::{is_wall, looks_up};
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::level::body::Side;
use crate::level::{Contact, RestOn, Scene, Target, Turn, Turned};
use crate::support::Judge;
use crate::support::ground::is_over_a_floor;
use glam::DVec3;

/// A floor reaches at least this far from its wall, in metres. A skirting board or a brick does not.
const FLOOR_DEPTH: f64 = 0.3;

impl<S: Scene> Solver<'_, S> {
    /// What the prop sits on for an aim at a surface. `top` is whether the face that was hit looks up.
    pub(super) fn seat(&self, surface: Surface<S::Id>, top: bool) -> Seat<S::Id> {
        let on = |surface: Surface<S::Id>| {
            let turn = turn::on_surface(self.measured, &surface, self.controls, &self.world.settings);
            let is_unbedded = self.measured.is_bedded()
                && !self.controls.beds_in_floors
                && looks_up(surface.contact.normal)
                && is_over_a_floor(self.measured, turn.side, &surface.contact, self.world);
            Seat {
                surface,
                turn,
                is_unbedded,
                aimed_at_top: top,
                is_levelled: false,
                wall: None,
                floor: None,
                against: None,
            }
        };
        let (seat, Contact { target, point, normal }) = (on(surface), surface.contact);
        let Target::Prop(wall) = target else { return seat };
        if self.world.settings.rest_on != RestOn::Shape || !is_wall(normal) {
            return seat;
        }
        let (out, width) = (normal.with_y(0.0).normalize(), self.measured.body.widths(seat.turn.side).1);
        let level = |target: Target<S::Id>, point: DVec3| {
            on(Surface { contact: Contact { target, point, normal: DVec3::Y }, ..surface })
        };
        let behind = Ray::new(point + DVec3::Y * (0.25 * width).max(AGAINST) + out * width, -out);
        if top && self.world.cast_ray(&behind, 1.5 * width, |solid| solid.prop() == wall).is_none() {
            return level(target, point);
        }

        // A spin leans a picture, but furniture keeps its back to the wall.
        let unspun = Controls { spin: 0.0, heading: 0.0, ..*self.controls };
        let backed =
            seat.turn.hanging.then(|| turn::on_surface(self.measured, &surface, &unspun, &self.world.settings));
        let pivot_of =
            |turned: &Turned| self.on_plane(&Rest::new(self.world, &self.measured.body, turned, surface.contact));
        let upright = Turned::new(self.measured, backed.unwrap_or(seat.turn));
        let is_furniture = !self.controls.keep_orientation
            && Judge::new(self.measured, &upright, self.world).is_furniture(pivot_of(&upright));
        let turned = if is_furniture { upright } else { Turned::new(self.measured, seat.turn) };
        let (pivot, depth) = (pivot_of(&turned), -turned.lowest(-out) - turned.lowest(out));
        let reach = if is_furniture {
            f64::INFINITY
        } else {
            self.measured.body.own.size().length() + self.world.settings.grid_size
        };
        let Some(floor) = self.floor_beneath(point, out, depth).filter(|floor| point.y - floor.height <= reach) else {
            return seat;
        };
        if !is_furniture && (seat.turn.hanging || pivot.y + turned.lowest(DVec3::Y) >= floor.height - CONTACT) {
            return Seat { floor: Some(floor), ..seat };
        }
        let standing = level(floor.target, point.with_y(floor.height));
        let turn = backed.map_or(standing.turn, |turn| Turn { side: Side::BOTTOM, hanging: false, ..turn });
        Seat { wall: Some(wall), against: Some(out), turn, ..standing }
    }

    /// The floor below a point of a wall, for a prop that stands out from that by `depth`.
    fn floor_beneath(&self, point: DVec3, out: DVec3, depth: f64) -> Option<Floor<S::Id>> {
        let below = |from_wall: f64| {
            let ray = Ray::new(point + out * from_wall + DVec3::Y * CONTACT, DVec3::NEG_Y);
            match self.world.cast_ray(&ray, f64::INFINITY, |_| true) {
                Some(hit) => (!is_wall(hit.normal))
                    .then_some(Floor { target: Target::Prop(hit.solid.prop()), height: hit.point.y }),
                None => self
                    .world
                    .ground()
                    .filter(|&height| point.y >= height)
                    .map(|height| Floor { target: Target::Ground, height }),
            }
        };
        let (near, far) = (below((0.5 * depth).max(AGAINST))?, below((0.5 * depth).max(FLOOR_DEPTH))?);
        Some(if near.height <= far.height { near } else { far })
    }
}
