//! The foot of a wall, and the tops of things that are too thin to be judged level.

use super::Solver;
use super::rest::Rest;
use super::solver::Seat;
use super::surface::Surface;
use super::turn;
use crate::geometry::Ray;
use crate::geometry::rotation::is_wall;
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::model::{Contact, RestOn, Target};
use crate::query::Turned;
use crate::scene::Scene;
use glam::DVec3;

/// A floor reaches at least this far from its wall, in metres. A skirting board or a brick does not.
const FLOOR_DEPTH: f64 = 0.3;

impl<S: Scene> Solver<'_, S> {
    /// What the prop sits on for an aim at a surface. `top` is whether the face that was hit looks up.
    pub(super) fn seat(&self, surface: Surface<S::Id>, top: bool) -> Seat<S::Id> {
        let on = |surface: Surface<S::Id>| {
            let turn = turn::on_surface(self.grab, &surface, self.controls, &self.world.settings);
            Seat { surface, turn, aimed_at_top: top, wall: None, floor: None, against: None }
        };
        let (seat, Contact { target, point, normal }) = (on(surface), surface.contact);
        let Target::Prop(wall) = target else { return seat };
        if self.world.settings.rest_on != RestOn::Shape || !is_wall(normal) {
            return seat;
        }
        let (out, width) = (normal.with_y(0.0).normalize(), self.grab.body.widths(seat.turn.side).1);
        let level = |target: Target<S::Id>, point: DVec3| {
            on(Surface { contact: Contact { target, point, normal: DVec3::Y }, ..surface })
        };
        let behind = Ray::new(point + DVec3::Y * (0.25 * width).max(AGAINST) + out * width, -out);
        if top && self.world.cast_ray(&behind, 1.5 * width, |solid| solid.prop() == wall).is_none() {
            return level(target, point);
        }

        let turned = Turned::new(self.grab, seat.turn);
        let rest = Rest::new(self.world, &self.grab.body, &turned, surface.contact);
        let lowest = self.on_plane(&rest).y + turned.lowest(DVec3::Y);
        let Some((floor, height)) = self.floor_beneath(point, out, -turned.lowest(-out) - turned.lowest(out)) else {
            return seat;
        };
        if seat.turn.hanging || lowest >= height - CONTACT {
            return Seat { floor: Some((floor, height)), ..seat };
        }
        Seat { wall: Some(wall), against: Some(out), ..level(floor, point.with_y(height)) }
    }

    /// The floor below a point of a wall, within the prop's reach, and its height.
    fn floor_beneath(&self, point: DVec3, out: DVec3, depth: f64) -> Option<(Target<S::Id>, f64)> {
        let reach = self.grab.body.own.size().length() + self.world.settings.grid_size;
        let below = |from_wall: f64| {
            let ray = Ray::new(point + out * from_wall + DVec3::Y * CONTACT, DVec3::NEG_Y);
            let hit = self.world.cast_ray(&ray, f64::INFINITY, |_| true);
            let ground = self.world.ground().filter(|&height| point.y >= height).map(|height| (Target::Ground, height));
            let floor = hit
                .map_or(ground, |hit| (!is_wall(hit.normal)).then_some((Target::Prop(hit.solid.prop()), hit.point.y)));
            floor.filter(|(_, height)| point.y - height <= reach)
        };
        let (near, far) = (below((0.5 * depth).max(AGAINST))?, below((0.5 * depth).max(FLOOR_DEPTH))?);
        Some(if near.1 <= far.1 { near } else { far })
    }
}
