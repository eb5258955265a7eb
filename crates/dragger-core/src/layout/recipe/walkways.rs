//! Where a person can walk, on a grid.
//!
//! A new prop may close off a nook, but not a door or the way to anything that is used. Only the floor round it is
//! looked at, so the cost does not grow with the room.

use crate::audit::snapshot::Snapshot;
use crate::geometry::balance::{outline, overhang};
use crate::geometry::{Bounds, Ray, triangle};
use crate::level::World;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A person steps over what is lower than this, and passes under what is higher than that.
pub const STEP: f64 = 0.12;
pub const HEADROOM: f64 = 1.9;
/// Floors this close in height are one storey.
pub const STOREY: f64 = 0.3;
/// A person reaches what is this far from touching.
const ARM: f64 = 0.3;
const CELLS_ACROSS_A_WALKWAY: f64 = 4.0;
const CHUNK: i32 = 16;
/// A way round that takes more cells than this to find is no way round.
const LONGEST_DETOUR: usize = 20_000;
/// A prop that is placed with care closes off no more cells than this.
const LARGEST_NOOK: usize = 30;
/// A prop whose box has more cells than this is a building, and is not followed.
const MOST_CELLS: i64 = 1_000_000;
const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The level alone leaves it free.
    is_floor: bool,
    /// A person can still get there.
    is_open: bool,
    is_at_a_door: bool,
    blockers: u16,
}

/// What is asked for a prop that goes on a floor.
pub struct Claim<'a> {
    pub outline: &'a [DVec2],
    /// It is reached only from in front of this point, and this way.
    pub front: Option<(DVec2, DVec2)>,
    pub must_be_reached: bool,
    /// With care, everything stays in reach, and not only what must.
    pub with_care: bool,
    /// What it may close the way to, if it is in reach itself: a table that it is a seat of.
    pub stands_for: Option<u32>,
}

struct Goal {
    approaches: Vec<IVec2>,
    must_be_reached: bool,
}

pub struct Storey<'a> {
    pub height: f64,
    world: World<'a, Snapshot>,
    /// Whether the ground plane is its floor.
    is_the_plane: bool,
    radius: f64,
    doors: Vec<Vec<DVec2>>,
    chunks: FxHashMap<IVec2, Vec<Cell>>,
    goals: FxHashMap<u32, Goal>,
    goals_at: FxHashMap<IVec2, Vec<u32>>,
    blocked: FxHashMap<u32, Vec<IVec2>>,
}

impl<'a> Storey<'a> {
    pub fn new(
        world: World<'a, Snapshot>,
        height: f64,
        is_the_plane: bool,
        walkway: f64,
        doors: Vec<Vec<DVec2>>,
    ) -> Self {
        let (chunks, goals, goals_at, blocked) = Default::default();
        Self { height, world, is_the_plane, radius: 0.5 * walkway, doors, chunks, goals, goals_at, blocked }
    }

    /// Keeps a way open to one of the level's props.
    pub fn keep_in_reach(&mut self, id: u32, outline: &[DVec2]) {
        self.set_goal(id, Goal { approaches: self.approaches(outline, None), must_be_reached: true });
    }

    /// Puts a prop in the way, unless that closes what must stay open. With `forced` it goes in all the same.
    pub fn admit(&mut self, id: u32, claim: &Claim, forced: bool) -> bool {
        let cells: Vec<IVec2> = self.cells_near(claim.outline, self.radius).map(|(cell, _)| cell).collect();
        let mut closed: Vec<IVec2> =
            cells.iter().copied().filter(|&cell| std::mem::take(&mut self.cell(cell).is_open)).collect();
        let nooks = self.nooks_beside(&closed);
        let is_harmless = nooks.as_ref().is_some_and(|nooks| {
            !(claim.with_care && nooks.len() > LARGEST_NOOK) && nooks.iter().all(|&cell| !self.cell(cell).is_at_a_door)
        });
        closed.extend(nooks.into_iter().flatten().inspect(|&cell| self.cell(cell).is_open = false));

        let approaches = self.approaches(claim.outline, claim.front.filter(|_| claim.with_care));
        let is_reached =
            self.any_open(&approaches) || approaches.iter().all(|&cell| !self.cell(cell).is_floor && !claim.with_care);
        let mut must_be_reached = claim.must_be_reached;
        let mut passes = is_harmless && (is_reached || !(must_be_reached || claim.with_care));
        let mut nearby: Vec<u32> =
            closed.iter().filter_map(|cell| self.goals_at.get(cell)).flatten().copied().collect();
        nearby.sort_unstable();
        nearby.dedup();
        for other in nearby {
            let Some(goal) = self.goals.remove(&other) else { continue };
            if (goal.must_be_reached || claim.with_care) && !self.any_open(&goal.approaches) {
                must_be_reached = true;
                passes &= is_reached && !claim.with_care && claim.stands_for == Some(other);
            }
            self.goals.insert(other, goal);
        }
        if passes || forced {
            cells.iter().for_each(|&cell| self.cell(cell).blockers += 1);
            self.blocked.insert(id, cells);
            self.set_goal(id, Goal { approaches, must_be_reached });
        } else {
            closed.into_iter().for_each(|cell| self.cell(cell).is_open = true);
        }
        passes
    }

    /// Takes a prop out of the way, and opens what it had closed.
    pub fn release(&mut self, id: u32) {
        for cell in self.goals.remove(&id).into_iter().flat_map(|goal| goal.approaches) {
            self.goals_at.entry(cell).or_default().retain(|&other| other != id);
        }
        let mut freed = self.blocked.remove(&id).unwrap_or_default();
        freed.iter().for_each(|&cell| self.cell(cell).blockers -= 1);
        freed.retain(|&cell| NEIGHBOURS.iter().any(|&way| self.cell(cell + way).is_open));
        while let Some(at) = freed.pop() {
            let cell = self.cell(at);
            if cell.is_floor && cell.blockers == 0 && !std::mem::replace(&mut cell.is_open, true) {
                freed.extend(NEIGHBOURS.map(|way| at + way));
            }
        }
    }

    fn set_goal(&mut self, id: u32, goal: Goal) {
        goal.approaches.iter().for_each(|&cell| self.goals_at.entry(cell).or_default().push(id));
        self.goals.insert(id, goal);
    }

    fn any_open(&mut self, cells: &[IVec2]) -> bool {
        cells.iter().any(|&cell| self.cell(cell).is_open)
    }

    fn approaches(&self, outline: &[DVec2], front: Option<(DVec2, DVec2)>) -> Vec<IVec2> {
        let is_before = |cell: IVec2| {
            front.is_none_or(|(from, way)| {
                (self.centre(cell) - from).dot(way) > 0.0
                    && (self.centre(cell) - from).perp_dot(way).abs() <= self.radius
            })
        };
        let near = self.cells_near(outline, self.radius + ARM.max(1.5 * self.pitch()));
        near.filter(|&(cell, distance)| distance > self.radius && is_before(cell)).map(|(cell, _)| cell).collect()
    }

    /// The cells that some closed ones have cut off. Floods from all round them join up or run dry, until one is left.
    fn nooks_beside(&mut self, closed: &[IVec2]) -> Option<Vec<IVec2>> {
        let mut flood_of: FxHashMap<IVec2, usize> = FxHashMap::default();
        let mut queue: VecDeque<IVec2> = VecDeque::new();
        for cell in closed.iter().flat_map(|&cell| NEIGHBOURS.map(|way| cell + way)) {
            if self.cell(cell).is_open && !flood_of.contains_key(&cell) {
                flood_of.insert(cell, queue.len());
                queue.push_back(cell);
            }
        }
        let mut joined: Vec<usize> = (0..queue.len()).collect();
        let (mut fronts, mut flowing): (Vec<usize>, usize) = (vec![1; queue.len()], queue.len());
        let root = |joined: &[usize], flood: usize| {
            std::iter::successors(Some(flood), |&at| Some(joined[at]).filter(|&next| next != at))
                .last()
                .unwrap_or(flood)
        };
        while let Some(at) = queue.pop_front().filter(|_| flowing > 1) {
            let own = root(&joined, flood_of[&at]);
            for next in NEIGHBOURS.map(|way| at + way).into_iter().filter(|&next| self.cell(next).is_open) {
                match flood_of.get(&next).map(|&flood| root(&joined, flood)) {
                    None => {
                        flood_of.insert(next, own);
                        queue.push_back(next);
                        fronts[own] += 1;
                    }
                    Some(other) if other != own => {
                        joined[other] = own;
                        fronts[own] += fronts[other];
                        flowing -= 1;
                    }
                    Some(_) => {}
                }
            }
            fronts[own] -= 1;
            flowing -= usize::from(fronts[own] == 0 && flowing > 1);
            if flood_of.len() > LONGEST_DETOUR {
                return None;
            }
        }
        let is_alone = flood_of.values().all(|&flood| fronts[root(&joined, flood)] == 0);
        Some(
            flood_of
                .into_iter()
                .filter(|&(_, flood)| !is_alone && fronts[root(&joined, flood)] == 0)
                .map(|(cell, _)| cell)
                .collect(),
        )
    }

    fn pitch(&self) -> f64 {
        2.0 * self.radius / CELLS_ACROSS_A_WALKWAY
    }

    fn centre(&self, cell: IVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.pitch()
    }

    /// The corners of the block of cells that are within `reach` of a box.
    fn span(&self, min: DVec2, max: DVec2, reach: f64) -> [IVec2; 2] {
        [min - reach, max + reach]
            .map(|corner| (corner / self.pitch()).floor().as_ivec2().clamp(IVec2::MIN / 2, IVec2::MAX / 2))
    }

    fn cells_near(&self, outline: &[DVec2], reach: f64) -> impl Iterator<Item = (IVec2, f64)> {
        let bounds = Bounds::of(outline.iter().map(|corner| corner.extend(0.0)));
        let [low, high] = self.span(bounds.min.xy(), bounds.max.xy(), reach);
        let is_followed = (high - low).as_i64vec2().element_product() <= MOST_CELLS;
        let cells = block(low, if is_followed { high } else { low - 1 });
        cells.filter_map(move |cell| {
            Some((cell, overhang(outline, self.centre(cell))?.length())).filter(|(_, distance)| *distance <= reach)
        })
    }

    fn cell(&mut self, at: IVec2) -> &mut Cell {
        let chunk = at.div_euclid(IVec2::splat(CHUNK));
        if !self.chunks.contains_key(&chunk) {
            self.chunks.insert(chunk, self.survey(chunk * CHUNK));
        }
        &mut self.chunks.entry(chunk).or_default()[place(at)]
    }

    /// A chunk, as the level alone leaves it.
    fn survey(&self, low: IVec2) -> Vec<Cell> {
        let (high, mut cells) = (low + CHUNK - 1, vec![Cell::default(); (CHUNK * CHUNK) as usize]);
        let at = |cell: IVec2, height: f64| DVec3::new(self.centre(cell).x, self.height + height, self.centre(cell).y);
        for cell in block(low, high) {
            let down = || self.world.cast_ray(&Ray::new(at(cell, STEP), DVec3::NEG_Y), STEP + STOREY, |_| true);
            cells[place(cell)].is_floor = self.is_the_plane || down().is_some();
        }
        let margin = DVec3::new(self.radius, 0.0, self.radius);
        let band = Bounds { min: at(low, STEP) - margin, max: at(high, HEADROOM) + margin };
        for solid in self.world.solids(&band) {
            solid.placed().triangles_in(&band, |corners| {
                let Some(part) = triangle::clipped_bounds(corners, &band) else { return };
                let ([from, to], shadow) =
                    (self.span(part.min.xz(), part.max.xz(), self.radius), outline(corners.map(DVec3::xz).into()));
                for cell in block(from.max(low), to.min(high)) {
                    let is_clear =
                        || overhang(&shadow, self.centre(cell)).is_none_or(|away| away.length() > self.radius);
                    cells[place(cell)].is_floor = cells[place(cell)].is_floor && is_clear();
                }
            });
        }
        let corners = [at(low, 0.0).xz(), at(high, 0.0).xz()];
        let square =
            outline(vec![corners[0], corners[1], corners[0].with_x(corners[1].x), corners[0].with_y(corners[1].y)]);
        let doors: Vec<&Vec<DVec2>> =
            self.doors.iter().filter(|door| super::figure::outlines_meet(door, &square)).collect();
        for at in block(low, high) {
            let cell = &mut cells[place(at)];
            cell.is_open = cell.is_floor;
            cell.is_at_a_door = doors.iter().any(|door| overhang(door, self.centre(at)) == Some(DVec2::ZERO));
        }
        cells
    }
}

fn block(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// A cell's place in its chunk.
fn place(cell: IVec2) -> usize {
    (cell.y.rem_euclid(CHUNK) * CHUNK + cell.x.rem_euclid(CHUNK)) as usize
}
