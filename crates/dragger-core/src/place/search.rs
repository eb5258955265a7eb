//! The search for the pose of least cost that stands, for one turn of the prop.
//!
//! Height maps rank every slide, the judge tries the best few, and the winner then glides toward the aim.

use super::cells::Cells;
use super::glide;
use super::grid::Lattice;
use super::height_maps::{Guess, HeightMaps, Survey};
use super::rest::Rest;
use crate::geometry::tolerance::{AGAINST, CONTACT, NOISE};
use crate::geometry::{Ray, Solid};
use crate::level::{Contact, Flaw, Scene, Target};
use crate::support::Judge;
use crate::support::fall::Sweep;
use crate::support::judge::{Judgement, LEEWAY};
use glam::DVec3;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// A prop would rather slide this many metres than climb or fall one.
const CLIMB: f64 = 2.0;
/// A point of a coarser grid wins over a nearer one by this share of its spacing.
const COARSER_IS_BETTER: f64 = 0.3;
/// Of two slides that are as long as each other, this favours the one toward +∞.
const TIE_BREAK: f64 = 0.02;
/// Each doubt about a guess puts it back by this many cells.
const DOUBT: f64 = 2.5;
/// The judge is asked about no more guesses.
const MOST_TRIALS: usize = 30;
const MOST_ON_THE_GRID: usize = 5;
/// A pose that is found has some balance to spare, for the engine's rounding.
const SEARCH_LEEWAY: f64 = 0.8 * LEEWAY;

/// A floor that none of the prop may be below.
#[derive(Clone, Copy, Debug)]
pub struct Floor<Id> {
    pub target: Target<Id>,
    pub height: f64,
}

/// A slide along the surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slide {
    pub offset: DVec3,
    /// The spacing of the grid that it ends on, if it does.
    pub spacing: Option<f64>,
}

impl From<DVec3> for Slide {
    fn from(offset: DVec3) -> Self {
        Self { offset, spacing: None }
    }
}

/// A pose that stands.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub pivot: DVec3,
    pub slide: Slide,
    pub is_on_the_brink: bool,
    pub cost: f64,
}

pub struct Search<'a, S: Scene> {
    pub rest: &'a Rest<'a, S>,
    pub judge: &'a Judge<'a, S>,
    /// Where the pivot is wanted, on the surface's plane.
    pub start: DVec3,
    /// How far the aim may be from the prop's box.
    pub nearness: f64,
    /// The solids that it may not be inside of.
    pub minds: &'a dyn Fn(&Solid<S::Id>) -> bool,
    pub floor: Option<Floor<S::Id>>,
    /// Leaning and hanging will not do.
    pub must_balance: bool,
    /// A pose that only just balances costs more, as it always does on the grid.
    pub shuns_brinks: bool,
}

/// A slide that waits its turn.
struct Candidate {
    /// The least that it can cost, by what is known so far.
    cost: f64,
    slide: Slide,
    guess: Guess,
}

/// A slide that the maps have not been asked about. Most never become candidates.
struct Unguessed {
    cost: f64,
    slide: Slide,
}

/// The cheapest is the greatest, and so the first out of a heap.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost)
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

impl<'a, S: Scene> Search<'a, S> {
    /// The one cost. Off the grid is worse than on its brink, and that is worse than any slide.
    fn cost(&self, Slide { offset, spacing }: Slide, lift: f64, is_on_the_brink: bool) -> f64 {
        let rank = u8::from(is_on_the_brink) + 2 * u8::from(spacing.is_none());
        let favour = spacing.map_or(0.0, |spacing| COARSER_IS_BETTER * spacing + TIE_BREAK * offset.element_sum());
        offset.length() + CLIMB * lift.abs() - favour + f64::from(rank) * 8.0 * self.furthest()
    }

    fn furthest(&self) -> f64 {
        self.rest.body.longest().max(self.nearness)
    }

    /// The least margin of balance that keeps a slide off the brink.
    fn safe_margin(&self, slide: Slide) -> Option<f64> {
        (self.must_balance && (self.shuns_brinks || slide.spacing.is_some()))
            .then(|| self.judge.safe_margin())
            .filter(|margin| *margin > CONTACT)
    }

    /// Whether the prop is still where the designer aimed.
    pub fn is_near(&self, pivot: DVec3) -> bool {
        let Rest { body, turned, contact, .. } = self.rest;
        let aim = body.axes.transpose() * (turned.rotation.inverse() * (contact.point - pivot));
        body.own.distance_squared(aim) <= self.nearness * self.nearness
    }

    /// Whether something that is taller than its middle is between the aim and the prop.
    fn is_walled_off(&self, pivot: DVec3) -> bool {
        let (Contact { point, normal, .. }, own) = (self.rest.contact, self.judge.bounds.moved(pivot));
        let from = point + normal * (own.centre() - point).dot(normal).max(AGAINST);
        let way = (own.centre() - from).reject_from_normalized(normal);
        own.distance_squared(from) > 0.0 && self.rest.world.cast_ray(&Ray::new(from, way), 1.0, self.minds).is_some()
    }

    /// The floor, if some of the prop would be below it.
    pub fn floor_above(&self, pivot: DVec3) -> Option<Floor<S::Id>> {
        self.floor.filter(|floor| pivot.y + self.judge.bounds.min.y < floor.height - CONTACT)
    }

    /// The judge's verdict.
    pub fn flaw(&self, judgement: &Judgement<S>) -> Option<Flaw<S::Id>> {
        let Some(floor) = self.floor_above(judgement.pivot) else {
            // Its profile is about to set it into the surface.
            let inside = || judgement.inside(self.minds).map(|other| Flaw::Inside(Target::Prop(other.prop())));
            return if self.judge.measured.is_embedded() { inside() } else { judgement.flaw(self.minds) };
        };
        Some(Flaw::Inside(floor.target))
    }

    /// A judged pose with its cost, if it is one that the search could end at.
    pub fn rate(&self, judgement: &Judgement<S>, slide: Slide) -> Option<Found> {
        let (pivot, margin) = (judgement.pivot, self.safe_margin(slide));
        if !self.is_near(pivot) || self.floor_above(pivot).is_some() {
            return None;
        }
        let is_clear = || judgement.inside(self.minds).is_none();
        let stands = match self.must_balance {
            true => is_clear() && judgement.is_balanced(-SEARCH_LEEWAY),
            false => self.flaw(judgement).is_none(),
        };
        let is_on_the_brink = stands && margin.is_some_and(|margin| !judgement.is_balanced(margin));
        let detour = if stands && self.is_walled_off(pivot) { 4.0 * self.furthest() } else { 0.0 };
        let cost = self.cost(slide, (pivot - self.start).dot(self.rest.contact.normal), is_on_the_brink) + detour;
        (stands && !self.rest.world.effort.is_spent()).then_some(Found { pivot, slide, is_on_the_brink, cost })
    }

    /// The prop after a slide, if it stands and is better than `best`.
    pub(super) fn improve(&self, best: Option<Found>, slide: Slide) -> Option<Found> {
        self.attempt(best, slide).ok()
    }

    /// The same, or else what it is inside of, if that is the reason.
    fn attempt(&self, best: Option<Found>, slide: Slide) -> Result<Found, Option<&'a Solid<S::Id>>> {
        let (normal, limit) = (self.rest.contact.normal, best.map_or(f64::INFINITY, |best| best.cost - NOISE));
        if self.rest.world.effort.is_spent() {
            return Err(None);
        }
        let pivot = self.rest.settle(self.start + slide.offset, normal);
        if self.cost(slide, (pivot - self.start).dot(normal), false) >= limit || !self.is_near(pivot) {
            return Err(None);
        }
        let judgement = self.judge.at(pivot);
        self.rate(&judgement, slide).filter(|found| found.cost < limit).ok_or_else(|| judgement.inside(self.minds))
    }

    /// The best pose, or else `best`. With a lattice, its points and those of finer ones come first.
    /// `obstacle` is what the prop is inside of at the start.
    pub fn run(
        &self,
        best: Option<Found>,
        lattice: Option<&Lattice<S>>,
        obstacle: Option<&Solid<S::Id>>,
    ) -> Option<Found> {
        if self.rest.world.effort.is_spent() {
            return best;
        }
        let cells = Cells::new(self.rest, self.nearness, self.furthest());
        let flush: Vec<Candidate> = obstacle.map_or(Vec::new(), |obstacle| self.beside(obstacle, DVec3::ZERO, &cells));
        // A glide covers as much ground as a short slide does, so that needs no maps.
        let shortest =
            flush.iter().max().filter(|shortest| cells.count(shortest.slide.offset).length() <= glide::CELLS);
        let quick = shortest.filter(|_| lattice.is_none()).and_then(|shortest| self.improve(best, shortest.slide));
        let points = lattice.into_iter().flat_map(|lattice| lattice.finer_points(self.furthest()));
        let found = quick.or_else(|| self.best_guessed(best, points, flush.into(), cells))?;
        Some(if found.slide.spacing.is_some() { found } else { self.glide(found, &cells) })
    }

    /// The slides to each side of an obstacle's box. No cell need be the one that fits a gap exactly.
    fn beside(&self, obstacle: &Solid<S::Id>, from: DVec3, cells: &Cells) -> Vec<Candidate> {
        let guess = Guess { lift: 0.0, margin: f64::INFINITY, doubts: 1, tight: None };
        let slides = cells.flush_with(obstacle.placed().moved(-self.start), from).into_iter().map(Slide::from);
        let hopeful = slides.filter(|slide| self.is_hopeful(*slide, &guess, 0.0));
        hopeful.map(|slide| Candidate { cost: self.cost(slide, 0.0, false), slide, guess }).collect()
    }

    /// Tries the most promising of the slides to some points and to every cell, and of the candidates in `queue`.
    fn best_guessed(
        &self,
        mut best: Option<Found>,
        points: impl Iterator<Item = Slide>,
        mut queue: BinaryHeap<Candidate>,
        cells: Cells,
    ) -> Option<Found> {
        let (&Self { start, nearness, minds, .. }, effort) = (self, &self.rest.world.effort);
        let centre = self.must_balance.then(|| self.judge.centre());
        let maps = HeightMaps::new(self.rest, cells, &Survey { start, nearness, minds, centre });
        let mut unguessed: Vec<Unguessed> = Vec::new();
        let slides = points.chain(maps.slides().map(Slide::from));
        slides.for_each(|slide| unguessed.push(Unguessed { cost: self.cost(slide, 0.0, false), slide }));
        unguessed.sort_unstable_by(|a, b| b.cost.total_cmp(&a.cost));
        let (mut tried, doubt): (Vec<DVec3>, f64) = (Vec::new(), DOUBT * cells.size.element_sum() * 0.5);
        while tried.len() < MOST_TRIALS && !effort.is_spent() {
            // A glide makes up for a doubtful slide that is passed over, but on a grid there is none.
            let limit = best.map_or(f64::INFINITY, |best| best.cost + best.slide.spacing.map_or(0.0, |_| 3.0 * doubt));
            let to_beat = queue.peek().map_or(limit, |first| first.cost.min(limit));
            if let Some(Unguessed { slide, .. }) = unguessed.pop_if(|next| next.cost < to_beat) {
                effort.spend(3);
                if let Some(guess) = maps.guess(slide.offset)
                    && self.is_hopeful(slide, &guess, cells.size.min_element())
                {
                    queue.push(Candidate { cost: self.guessed_cost(slide, &guess), slide, guess });
                }
                continue;
            }
            let Some(Candidate { cost, slide, guess }) = queue.pop().filter(|first| first.cost < limit) else { break };
            let is_hopeless = best.is_some_and(|best| self.guessed_cost(slide, &guess) >= best.cost)
                || (slide.spacing.is_some() && tried.len() >= MOST_ON_THE_GRID)
                || tried.iter().any(|other| other.distance(slide.offset) <= CONTACT);
            // Each failure makes doubts dearer, and casts some on the slides beside it.
            let doubts = usize::from(guess.doubts)
                + 2 * tried.iter().filter(|other| cells.count(**other - slide.offset).length() < glide::CELLS).count();
            let wary = self.guessed_cost(slide, &guess) + (doubts * (1 + tried.len())) as f64 * doubt;
            if is_hopeless {
                continue;
            } else if wary > cost + NOISE {
                queue.push(Candidate { cost: wary, slide, guess });
                continue;
            }
            tried.push(slide.offset);
            let slide = self.freed(slide, &guess, 2.0 * doubt);
            match self.attempt(best, slide) {
                Ok(found) => best = Some(found),
                Err(obstacle) => {
                    queue.extend(obstacle.into_iter().flat_map(|obstacle| self.beside(obstacle, slide.offset, &cells)))
                }
            }
        }
        best
    }

    fn is_hopeful(&self, slide: Slide, guess: &Guess, slack: f64) -> bool {
        let lift = guess.lift - guess.lift.clamp(-slack, slack);
        let pivot = self.start + slide.offset + self.rest.contact.normal * lift;
        self.is_near(pivot) && self.floor_above(pivot).is_none()
    }

    fn guessed_cost(&self, slide: Slide, guess: &Guess) -> f64 {
        self.cost(slide, guess.lift, self.safe_margin(slide).is_some_and(|safe| guess.margin < safe))
    }

    /// A slide, moved out of what the prop's rim is in.
    fn freed(&self, slide: Slide, guess: &Guess, limit: f64) -> Slide {
        let Some(way) = guess.tight.filter(|_| slide.spacing.is_none()) else { return slide };
        let pivot = self.start + slide.offset + self.rest.contact.normal * (guess.lift + CONTACT);
        let distance =
            Sweep::at(self.judge.measured, self.rest.turned, pivot, self.rest.world).way_out(way, limit, self.minds);
        Slide::from(slide.offset + way * if distance <= limit { distance } else { 0.0 })
    }
}
