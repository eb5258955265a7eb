//! The end of a search: from a cell that stands, to the exact pose that is nearest to the aim.

use super::cells::Cells;
use super::search::{Found, Search};
use crate::geometry::sweep::Impact;
use crate::geometry::tolerance::{CONTACT, GRAZE};
use crate::geometry::{Placed, Solid, sweep};
use crate::level::Scene;
use glam::DVec3;

/// The nearer cells were ruled out, so a pose has no more than this many to go.
pub const CELLS: f64 = 3.0;
/// A pose stands before it glides, so that may be cut short.
const EFFORT: u32 = 6000;
const BISECTIONS: usize = 5;

impl<S: Scene> Search<'_, S> {
    pub(super) fn glide(&self, found: Found, cells: &Cells) -> Found {
        let reach = CELLS * cells.size.max_element();
        let drawn_in = |found: Found, axis: usize| self.drawn_in(found, cells.axes.col(axis), CELLS * cells.size[axis]);
        self.rest
            .world
            .effort
            .within(EFFORT, || self.flush(found, reach).unwrap_or_else(|| [0, 1].into_iter().fold(found, drawn_in)))
    }

    /// Goes toward the aim until something is in the way, and then along that. `None` if nothing is, or it would not stand there.
    fn flush(&self, found: Found, reach: f64) -> Option<Found> {
        let from = found.slide.offset;
        let travel =
            |offset: DVec3, by: DVec3| self.travel(found.pivot + offset - from, by.try_normalize()?, by.length());
        let impact = travel(from, -from.clamp_length_max(2.0 * reach))?;
        let touching = from - from.normalize() * impact.distance;
        let face = impact.normal.cross(self.rest.contact.normal).normalize_or_zero();
        let along = -face * touching.dot(face);
        let stands = |offset: DVec3| {
            if offset.distance(from) <= GRAZE { Some(found) } else { self.improve(Some(found), offset.into()) }
        };
        let slid = travel(touching, along).map_or(along, |corner| along.normalize() * corner.distance);
        stands(touching + slid).or_else(|| (slid.length() > GRAZE).then(|| stands(touching))?)
    }

    /// Where the prop meets something that it minds or would climb as it slides, if that is within `limit`.
    fn travel(&self, pivot: DVec3, way: DVec3, limit: f64) -> Option<Impact> {
        let (world, own) = (self.rest.world, self.judge.bounds.moved(pivot));
        let solids = world.solids(&own.union(&own.moved(way * limit)).grown(CONTACT));
        let base = self.rest.underside(pivot, DVec3::ZERO);
        let is_in_the_way = |solid: &&Solid<S::Id>| {
            ((self.minds)(solid) || self.rest.is_support(solid, base)) && !world.interlocks(solid)
        };
        let obstacles = solids.into_iter().filter(is_in_the_way);
        // It is a hair above its floor, and narrower by as much, so that it passes what it is flush with.
        let (centre, size) = (self.judge.bounds.centre(), self.judge.bounds.size().min_element().max(CONTACT));
        let slim = sweep::narrowing(way, centre, 1.0 - 2.0 * GRAZE / size);
        let raised = self.rest.contact.normal * GRAZE;
        let parts: Vec<Placed> = self.rest.turned.parts.iter().map(|part| part.then(&slim).moved(raised)).collect();
        sweep::travel(obstacles.map(|solid| solid.placed().moved(-pivot)), &parts, way, limit, &world.effort)
    }

    /// Takes back as much of a slide along one axis as it can, up to `reach`.
    fn drawn_in(&self, mut best: Found, axis: DVec3, reach: f64) -> Found {
        let start = best;
        let mut failed = start.slide.offset - axis * start.slide.offset.dot(axis).clamp(-reach, reach);
        if let Some(found) = self.improve(Some(best), failed.into()) {
            return found;
        }
        for _ in 0..BISECTIONS {
            let between = best.slide.offset.lerp(failed, 0.5);
            match self.improve(Some(best), between.into()) {
                Some(found) => best = found,
                None => failed = between,
            }
        }
        // A contact can vanish within a hair of the last pose that stood.
        let back = (start.slide.offset - best.slide.offset).clamp_length_max(2.0 * CONTACT);
        (back != DVec3::ZERO)
            .then(|| self.improve(Some(start), (best.slide.offset + back).into()))
            .flatten()
            .unwrap_or(best)
    }
}
