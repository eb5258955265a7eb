//! The search for the nearest pose that stands, for one turn of the prop.

use super::grid::{Lattice, OnGrid};
use super::overlap;
use super::rest::Rest;
use crate::geometry::tolerance::GRAZE;
use crate::model::{Contact, Flaw, RestOn};
use crate::query::ground::is_upright_on_a_slope;
use crate::query::stance::{Demands, LEEWAY, MOST_PARTS, Stance};
use crate::query::{Grab, Turned, World};
use crate::scene::Scene;
use glam::{DVec2, DVec3};
use std::ops::ControlFlow;

/// The search tries this many points across the prop's width, each way.
const POINTS_IN_A_WIDTH: f64 = 9.0;
/// A prop would rather slide this many metres than climb or fall one.
const CLIMB: f64 = 2.0;
const MOST_PUSHED_POSES: usize = 10;
const BISECTIONS: usize = 7;
const HALVINGS: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub pivot: DVec3,
    /// The slide from the aim.
    offset: DVec3,
    /// How far it has gone, with climbing counted dearer.
    pub cost: f64,
    /// Whether it is still where the designer aimed.
    pub near: bool,
}

pub struct Nearest<'a, S: Scene> {
    pub rest: &'a Rest<'a, S>,
    pub stance: &'a Stance<'a, S>,
    /// The pivot on the surface's plane, at the aim.
    pub start: DVec3,
    /// How far the aim may be from the prop's box.
    pub nearness: f64,
}

impl<S: Scene> Nearest<'_, S> {
    pub fn is_near(&self, pivot: DVec3) -> bool {
        let Rest { body, turned, contact, .. } = self.rest;
        let aim = body.axes.transpose() * (turned.rotation.inverse() * (contact.point - pivot));
        body.own.distance_squared(aim) <= self.nearness * self.nearness
    }

    /// The prop at rest after a slide, whether or not it stands.
    pub fn settled(&self, offset: DVec3) -> Found {
        let pivot = self.rest.settle(self.start + offset, self.rest.contact.normal);
        let cost = offset.length() + CLIMB * (pivot - self.start - offset).length();
        Found { pivot, offset, cost, near: self.is_near(pivot) }
    }

    /// The same if it stands, and is better than `best`.
    pub fn improve(&self, best: Option<Found>, offset: DVec3) -> Option<Found> {
        let found = self.settled(offset);
        let wins = best.is_none_or(|best| (!found.near, found.cost) < (!best.near, best.cost));
        (wins && self.stance.flaw(found.pivot, GRAZE).is_none()).then_some(found)
    }

    /// The nearest pose that stands flush with what the prop is inside of after a slide.
    pub fn flush(&self, from: DVec3) -> Option<Found> {
        let (stance, normal) = (self.stance, self.rest.contact.normal);
        let uphill = DVec3::Y.reject_from_normalized(normal);
        let below = stance.demands.floor.map_or(0.0, |(_, height)| height - (self.start + from).y - stance.bottom);
        let from = from + if uphill.y > 0.5 { uphill / uphill.y * below.max(0.0) } else { DVec3::ZERO };
        let obstacle = |solid: &_| stance.demands.forbid(solid);
        overlap::push_out(&stance.probe, self.rest, &obstacle, MOST_PUSHED_POSES, 0.0, |push| {
            let found = self.settled(from + push);
            match stance.flaw(found.pivot, GRAZE) {
                None if found.near => ControlFlow::Break(found),
                Some(Flaw::Inside(_)) if found.near => ControlFlow::Continue(Some(found.pivot)),
                // It has climbed what it should have slid out of.
                _ => ControlFlow::Continue(Some(self.start + found.offset + normal * GRAZE)),
            }
        })
    }

    /// A point of the grid, or of a finer one, that stands near the aim.
    pub fn on_grid(&self, lattice: &mut Lattice<S>) -> Option<OnGrid> {
        let whole = lattice.spacing;
        (0..=HALVINGS).find_map(|halvings| {
            lattice.spacing = whole / 2.0_f64.powi(halvings);
            let points = lattice.around(lattice.coordinates, 1).into_iter().take(4);
            let stands = |found: &OnGrid| self.is_near(found.pivot) && self.stance.flaw(found.pivot, GRAZE).is_none();
            points.filter_map(|coordinates| lattice.at(coordinates)).find(stands)
        })
    }

    /// The best pose within the prop's own width. The points that are tried belong to the world and
    /// not to the aim, so that a small foothold is not found in one frame and missed in the next.
    pub fn anywhere(&self) -> Option<Found> {
        let (narrow, wide) = self.rest.body.widths(self.rest.turned.side);
        let (spacing, tangent) = ((narrow + wide) * 0.5 / POINTS_IN_A_WIDTH, self.rest.tangent());
        let axes = [tangent, self.rest.contact.normal.cross(tangent)];
        let mut best = self.flush(DVec3::ZERO);

        let aim = DVec2::from(axes.map(|axis| self.start.dot(axis))) / spacing.max(GRAZE);
        let ring = || (-POINTS_IN_A_WIDTH as i32..=POINTS_IN_A_WIDTH as i32).map(f64::from);
        let mut steps: Vec<DVec2> =
            ring().flat_map(|x| ring().map(move |y| aim.round() + DVec2::new(x, y) - aim)).collect();
        steps.retain(|step| step.length() <= POINTS_IN_A_WIDTH);
        steps.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let pushed = best.map(|found| found.offset);
        for offset in steps.into_iter().map(|step| (axes[0] * step.x + axes[1] * step.y) * spacing) {
            if best.is_some_and(|best| best.near && best.cost <= offset.length()) {
                break;
            }
            best = self.improve(best, offset).or(best);
        }
        best.map(|found| {
            if Some(found.offset) == pushed {
                found
            } else {
                axes.into_iter().fold(found, |found, axis| self.draw_in(found, axis))
            }
        })
    }

    /// Takes back as much of a slide along one axis as it can.
    fn draw_in(&self, mut best: Found, axis: DVec3) -> Found {
        let mut failed = best.offset.reject_from_normalized(axis);
        if let Some(found) = self.improve(Some(best), failed) {
            return found;
        }
        for _ in 0..BISECTIONS {
            let between = best.offset.lerp(failed, 0.5);
            match self.improve(Some(best), between) {
                Some(found) => best = found,
                None => failed = between,
            }
        }
        best
    }
}

/// Where a prop that has fallen to `pivot` stands without turning, and why it does not if nothing
/// near does. `None` if it is not one that is judged.
pub fn steadied<S: Scene>(
    grab: &Grab<S::Id>,
    contact: Contact<S::Id>,
    pivot: DVec3,
    world: &World<S>,
) -> Option<(DVec3, Option<Flaw<S::Id>>)> {
    let turned = Turned::still(grab);
    if world.settings.rest_on != RestOn::Shape || grab.is_embedded() || !(1..=MOST_PARTS).contains(&turned.parts.len())
    {
        return None;
    }
    let balance = !is_upright_on_a_slope(grab, pivot, world);
    let demands = Demands { clear_of: [None; 2], clear_of_all: false, excused: None, floor: None, balance };
    let mut stance = Stance::new(grab, &turned, world, demands);
    let Some(flaw) = stance.flaw(pivot, LEEWAY) else { return Some((pivot, None)) };
    stance.demands.clear_of_all = true;
    let rest = Rest::new(world, &grab.body, &turned, contact);
    let found = Nearest { rest: &rest, stance: &stance, start: pivot, nearness: f64::INFINITY }.anywhere();
    Some(found.map_or((pivot, Some(flaw)), |found| (found.pivot, None)))
}
