//! Sliding out of other things.

use super::grid::{Lattice, OnGrid};
use super::rest::Rest;
use crate::geometry::Solid;
use crate::geometry::crossing::crossings;
use crate::geometry::rotation::basis;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::triangle::{self, Triangle};
use crate::query::Probe;
use crate::scene::Scene;
use glam::DVec3;
use std::cell::Cell;
use std::ops::ControlFlow;

/// These bound the search, and so the time that an update in a crowded place takes.
const MOST_POSES: usize = 32;
const MOST_DIRECTIONS: usize = 12;
const MOST_PUSHES: usize = 24;
const MOST_RINGS: i32 = 5;
const MOST_CROSSINGS: usize = 100_000;
/// A face must lean this much against a move to be what the move gets out of.
const OPPOSES: f64 = 0.2;

/// The nearest free grid point within the prop's own size.
pub fn free_grid_point<S: Scene>(
    probe: &Probe,
    rest: &Rest<S>,
    lattice: &Lattice<S>,
    start: DVec3,
    from: &OnGrid,
) -> Option<OnGrid> {
    let reach = rest.body.longest() + CONTACT;
    let rings = (reach / lattice.spacing).ceil();
    // A fine grid has too many points to try, so look round the nearest free pose.
    let candidates = if rings > f64::from(MOST_RINGS) {
        lattice.around(lattice.coordinates_after(free_pose(probe, rest, start)? - start), 2)
    } else {
        lattice.around(from.coordinates, rings as i32)
    };
    candidates
        .into_iter()
        .filter(|point| point.distance(from.coordinates).min(point.distance(lattice.coordinates)) <= reach)
        .filter_map(|point| lattice.at(point))
        .find(|found| probe.blocker(found.pivot, &[], rest.world).is_none())
}

/// The nearest pose within the prop's own size where it only touches. `start` is on the plane.
pub fn free_pose<S: Scene>(probe: &Probe, rest: &Rest<S>, start: DVec3) -> Option<DVec3> {
    let stride = (rest.body.widths(rest.turned.side).0 * 0.5).max(rest.body.longest() / 8.0);
    push_out(probe, rest, &|_| true, (MOST_POSES, MOST_CROSSINGS), stride, |offset| {
        match rest.slide(start, offset, rest.contact.normal) {
            Some(pivot) if probe.blocker(pivot, &[], rest.world).is_none() => ControlFlow::Break(pivot),
            pivot => ControlFlow::Continue(pivot),
        }
    })
}

/// Offers `attempt` slides within the prop's own size, the shortest first, until it takes one. It
/// answers the others with a pivot to push out from. Where no face is in the way, the push is `stride`.
///
/// From each such pivot it tries the exact way out along the prop's axes and along the normals of
/// the faces that it crosses, so two steps leave a corner.
pub fn push_out<S: Scene, T>(
    probe: &Probe,
    rest: &Rest<S>,
    obstacle: &dyn Fn(&Solid<S::Id>) -> bool,
    (most_poses, most_crossings): (usize, usize),
    stride: f64,
    mut attempt: impl FnMut(DVec3) -> ControlFlow<T, Option<DVec3>>,
) -> Option<T> {
    let reach = rest.body.longest() + CONTACT;
    let (mut open, mut seen) = (vec![DVec3::ZERO], vec![DVec3::ZERO]);
    let search = Search { probe, rest, obstacle, crossings_left: Cell::new(most_crossings) };
    for _ in 0..most_poses {
        let offset = open.pop()?;
        let pivot = match attempt(offset) {
            ControlFlow::Break(found) => return Some(found),
            ControlFlow::Continue(Some(pivot)) => pivot,
            ControlFlow::Continue(None) => continue,
        };
        for direction in search.ways_out(pivot) {
            let Some(distance) = search.way_out(pivot, direction, 2.0 * reach) else { break };
            let next = offset + direction * if distance > 0.0 { distance } else { stride };
            if next.length() <= reach && seen.iter().all(|other| other.distance(next) > GRAZE) {
                seen.push(next);
                open.push(next);
            }
        }
        open.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    }
    None
}

struct Search<'a, S: Scene> {
    probe: &'a Probe<'a>,
    rest: &'a Rest<'a, S>,
    obstacle: &'a dyn Fn(&Solid<S::Id>) -> bool,
    crossings_left: Cell<usize>,
}

impl<S: Scene> Search<'_, S> {
    /// Calls `visit` with each crossing pair: a triangle of the scene, and one of the prop at its
    /// true size. `None` once the search has seen too many.
    fn each_crossing(&self, pivot: DVec3, mut visit: impl FnMut(&Triangle, Triangle)) -> Option<()> {
        self.crossings_left.get().checked_sub(1)?;
        for solid in
            self.rest.world.solids(&self.probe.bounds.moved(pivot)).into_iter().filter(|solid| (self.obstacle)(solid))
        {
            let fixed = solid.placed().moved(-pivot);
            for part in self.probe.parts_near(fixed.bounds()) {
                let flow = crossings(&fixed, &self.probe.parts[part], |corners, index| {
                    visit(corners, self.rest.turned.parts[part].triangle(index));
                    self.crossings_left.update(|left| left.saturating_sub(1));
                    if self.crossings_left.get() > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                flow.continue_value()?;
            }
        }
        Some(())
    }

    fn ways_out(&self, pivot: DVec3) -> Vec<DVec3> {
        let (normal, tangent) = (self.rest.contact.normal, self.rest.tangent());
        let mut ways = vec![tangent, -tangent, normal.cross(tangent), tangent.cross(normal)];
        self.each_crossing(pivot, |fixed, _| {
            let flat = triangle::area_vector(fixed).normalize_or_zero().reject_from_normalized(normal);
            let way = flat.normalize_or_zero();
            let is_new = || ways.iter().all(|known| known.dot(way) < 0.999_99);
            if flat.length() > OPPOSES && ways.len() < MOST_DIRECTIONS && is_new() {
                ways.extend([way, -way]);
            }
        });
        ways
    }

    /// How far the prop must go along `direction` to cross no face that opposes that move.
    fn way_out(&self, pivot: DVec3, direction: DVec3, limit: f64) -> Option<f64> {
        let to_frame = basis(direction, self.rest.contact.normal).transpose();
        let in_frame = |[a, b, c]: Triangle| [to_frame * a, to_frame * b, to_frame * c];
        let mut distance = 0.0;
        for _ in 0..MOST_PUSHES {
            let mut push: f64 = 0.0;
            self.each_crossing(pivot + direction * distance, |fixed, prop| {
                if triangle::area_vector(fixed).normalize_or_zero().dot(direction).abs() > OPPOSES {
                    push = push.max(triangle::rise(&in_frame(*fixed), &in_frame(prop)).unwrap_or(0.0)).max(GRAZE);
                }
            })?;
            distance += push;
            if push == 0.0 || distance > limit {
                break;
            }
        }
        Some(distance)
    }
}
