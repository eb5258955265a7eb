//! Whether a foot that has slid is still on the surface that was aimed at.

use super::rest::{LEDGE, Rest, top};
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Ray, Solid};
use crate::level::Scene;
use glam::DVec3;

/// How far along `lift` the surface is from a foot on its plane, `travel` from the hit.
pub fn height<S: Scene>(rest: &Rest<S>, target: S::Id, foot: DVec3, lift: DVec3, travel: f64) -> Option<f64> {
    let (normal, narrow) = (rest.contact.normal, rest.body.widths(rest.turned.side).0);
    let (step, ledge, span) = (rest.body.step().max(AGAINST), (narrow * LEDGE).max(AGAINST), narrow * 0.25);
    let reach = step + 2.0 * travel + AGAINST;
    let region = Bounds::around(foot, lift.abs() * reach + 1.5 * span + AGAINST);
    let foothold = Foothold { solids: rest.world.solids(&region), target, normal, lift, travel, step, ledge, reach };
    if foothold.solids.is_empty() {
        return None;
    }
    // A foot over the gap between two planks is still on them.
    let bridged = || {
        let x = rest.tangent() * span;
        let y = normal.cross(x);
        [x, y, x + y, x - y]
            .into_iter()
            .find_map(|way| Some(foothold.under(foot + way)?.max(foothold.under(foot - way)?)))
    };
    foothold.under(foot).or_else(bridged)
}

struct Foothold<'a, Id> {
    solids: Vec<&'a Solid<Id>>,
    target: Id,
    normal: DVec3,
    lift: DVec3,
    travel: f64,
    step: f64,
    ledge: f64,
    reach: f64,
}

impl<Id: Copy + PartialEq> Foothold<'_, Id> {
    fn under(&self, point: DVec3) -> Option<f64> {
        match self.probe(point, -1.0) {
            Some(below) if below >= -AGAINST => Some(below),
            Some(below) => Some(self.probe(point, 1.0).filter(|above| *above < -below).unwrap_or(below)),
            None => self.probe(point, 1.0),
        }
    }

    /// The height of the target, or of a neighbour that is flush with it, above or below by `sign`.
    fn probe(&self, point: DVec3, sign: f64) -> Option<f64> {
        let ray = Ray::new(point - self.lift * sign * AGAINST, self.lift * sign);
        let solids = |own: bool| self.solids.iter().filter(move |solid| (solid.prop() == self.target) == own);
        let faces = solids(true).filter_map(|solid| solid.cast_ray(&ray, self.reach));
        let own = faces.min_by(|a, b| a.distance.total_cmp(&b.distance)).filter(|hit| {
            // A surface that curves away is still the same one; a parallel one below is not.
            let bend = hit.normal.cross(self.normal).length() / hit.normal.dot(self.normal).abs().max(0.5);
            hit.distance - AGAINST <= self.step + self.travel * bend
        });
        let flush = |solid: &&Solid<Id>| {
            let distance = solid.cast_ray(&ray, self.ledge + AGAINST)?.distance;
            (-AGAINST..=self.ledge).contains(&top(solid, point, self.normal)).then_some(distance)
        };
        let distance = own.map(|hit| hit.distance).or_else(|| solids(false).filter_map(flush).reduce(f64::min));
        distance.map(|distance| (distance - AGAINST) * sign)
    }
}
