//! The judge's questions about what a wall or a ceiling holds.

use super::judge::{GIVE, Judge, Judgement, Neighbour};
use crate::geometry::rotation::looks_up;
use crate::geometry::tolerance::{AGAINST_ANGLE, CONTACT};
use crate::geometry::{Bounds, Ray};
use crate::level::body::Side;
use crate::level::{Kind, Scene};
use glam::DVec3;

/// An upright prop that is this deep and this tall is furniture, unless it is made to hang. In metres.
const FURNITURE_DEPTH: f64 = 0.45;
const FURNITURE_HEIGHT: f64 = 0.35;
/// So is any that is this deep, and nearer to a floor than this share of its height.
const CABINET_DEPTH: f64 = 0.25;
const NEAR_THE_FLOOR: f64 = 0.25;
/// Of what is made to hang, that is true only where its hull fills this share of its box, as a banner's does not.
const BOXY: f64 = 0.8;
/// A side lies against a wall if their normals' dot product is more than this.
const PARALLEL: f64 = 0.95;

impl<S: Scene> Judge<'_, S> {
    /// Whether it belongs on a floor, so that no wall holds it with its pivot here.
    pub fn is_furniture(&self, pivot: DVec3) -> bool {
        let (body, own) = (&self.measured.body, self.bounds.moved(pivot));
        let (depth, height) = (body.widths(Side::BOTTOM).0, body.own.size().y);
        let is_upright = (self.turned.rotation * body.up(Side::BOTTOM)).y >= AGAINST_ANGLE.cos();
        let is_a_shelf = depth >= 4.0 * height;
        let is_bulky = depth >= FURNITURE_DEPTH && height >= FURNITURE_HEIGHT && !self.measured.is_made_to_hang();
        let is_a_cabinet =
            depth >= CABINET_DEPTH && (!self.measured.is(Kind::Hangs) || self.measured.hull().fullness >= BOXY);
        let is_near_a_floor = || {
            let (down, reach) =
                (Ray::new(own.centre().with_y(own.min.y + CONTACT), DVec3::NEG_Y), NEAR_THE_FLOOR * height);
            self.world.cast_ray(&down, reach, |solid| solid.size().length() > own.size().length()).is_some()
                || self.world.ground().is_some_and(|ground| (0.0..reach).contains(&(down.origin.y - ground)))
        };
        is_upright && !is_a_shelf && (is_bulky || (is_a_cabinet && is_near_a_floor()))
    }
}

impl<'a, S: Scene> Judgement<'a, S> {
    /// The objects whose sides or undersides hold it.
    pub(super) fn hung_on(&self) -> impl Iterator<Item = S::Id> {
        let (is_underpinned, is_furniture) = (self.is_underpinned(), self.judge.is_furniture(self.pivot));
        let body = &self.judge.measured.body;
        let is_plumb =
            Side::all().into_iter().any(|side| (self.judge.turned.rotation * body.up(side)).y >= AGAINST_ANGLE.cos());
        let holds = move |other: &&Neighbour<'a, S::Id>| {
            // What is off balance on something, or is askew, is not saved by brushing a wall.
            let is_on_a_wall =
                || !is_furniture && ((is_plumb && !is_underpinned) || self.lies_against(other, !is_underpinned));
            self.is_strong(other) && ((!is_underpinned && self.is_overhead(other)) || is_on_a_wall())
        };
        self.touched().filter(holds).map(|other| other.solid.prop())
    }

    fn is_strong(&self, other: &Neighbour<S::Id>) -> bool {
        let parts = self.near.iter().filter(|part| part.solid.prop() == other.solid.prop());
        let whole = parts.fold(Bounds::EMPTY, |all, part| all.union(&part.solid.bounds()));
        let own = self.judge.bounds.moved(self.pivot);
        let is_a_ceiling =
            whole.min.y >= own.max.y - CONTACT && whole.size().with_y(f64::INFINITY).cmpge(own.size() - CONTACT).all();
        let size = if whole == other.solid.bounds() { other.solid.size() } else { whole.size() };
        is_a_ceiling || self.judge.measured.can_hang_on(size)
    }

    fn is_overhead(&self, other: &Neighbour<S::Id>) -> bool {
        let own = self.judge.bounds.moved(self.pivot);
        let up = Ray::new(own.centre(), DVec3::Y);
        let ceiling = other.solid.cast_ray(&up, 0.5 * own.size().y + GIVE);
        other.solid.bounds().min.y >= own.max.y - CONTACT
            || ceiling.is_some_and(|hit| hit.normal.y < -PARALLEL && hit.point.y >= own.max.y - GIVE)
    }

    /// Whether its back, its bottom or a broad side of a thin prop is flat on a neighbour's wall or ceiling.
    fn lies_against(&self, other: &Neighbour<S::Id>, by_any_side: bool) -> bool {
        let (body, rotation) = (&self.judge.measured.body, self.judge.turned.rotation);
        let is_mounting = |side: &Side| {
            by_any_side
                || *side == Side::BOTTOM
                || self.judge.measured.back() == Some(*side)
                || 3.0 * body.own.size()[side.axis] <= body.widths(*side).0
        };
        let is_flat_on_it = |side: Side| {
            let (out, depth) = (rotation * body.up(side), body.own.size()[side.axis]);
            let [x, y] = side.across().map(|axis| rotation * body.axes.col(axis) * body.own.size()[axis] * 0.3);
            let middle = self.pivot + rotation * body.middle(side) + out * 0.5 * depth;
            let meets_a_wall = |offset: DVec3| {
                let hit = other
                    .solid
                    .cast_ray(&Ray::new(middle + offset, -out), 0.5 * depth + 0.5 * body.widths(side).0 + GIVE);
                hit.is_some_and(|hit| hit.normal.dot(out) > PARALLEL && !looks_up(hit.normal))
            };
            !looks_up(out) && [DVec3::ZERO, x + y, x - y, y - x, -x - y].into_iter().any(meets_a_wall)
        };
        Side::all().into_iter().filter(is_mounting).any(is_flat_on_it)
    }
}
