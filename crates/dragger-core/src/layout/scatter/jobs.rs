//! Divides scatter into patches that threads can grow side by side.

use super::Field;
use super::coverage::{Patch, area, grown, overlap, squares, union};
use super::grower::Grower;
use super::pattern::CELL;
use super::plot::{Harvest, grow};
use super::surroundings::Surroundings;
use super::tiers::{Tier, influence};
use crate::layout::scope::Scope;
use crate::layout::side_by_side::named_refusal;
use crate::level::threads::in_parallel;
use crate::level::{Identity, Refusal};
use glam::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A plant takes this share of the time that the solver takes for a pose.
const ROOTED_COST: f64 = 0.08;
/// So many patches are grown to tell whether all would be too many.
const SAMPLES: usize = 12;
/// For each member that there may be, so many squares and cells of the pattern may be looked at.
const SQUARES_FOR_A_MEMBER: f64 = 0.5;
const CELLS_FOR_A_MEMBER: f64 = 100.0;

/// One patch, with all that it takes to grow it.
pub struct Job<Id> {
    task: Task,
    /// The level's id for each of its surroundings' numbers.
    ids: Vec<Id>,
    /// In poses of the solver.
    pub cost: usize,
}

struct Task {
    grower: Arc<Grower>,
    around: Surroundings,
    patch: Patch,
}

/// A job that is done.
#[derive(Clone)]
pub struct Grown<Id> {
    pub patch: Patch,
    pub harvest: Arc<Harvest>,
    pub misses: Vec<Refusal<Id>>,
}

impl<Id: Identity> Job<Id> {
    pub fn new(field: &Field<Id>, grower: &Arc<Grower>, patch: Patch) -> Self {
        let (around, ids) = Surroundings::of(field, grower, patch);
        let cost = |tier: &Tier| {
            let is_rooted = tier.entries.iter().all(|&entry| grower.species[entry].is_rooted);
            area(patch) * tier.density() * if is_rooted { ROOTED_COST } else { 1.0 }
        };
        let cost = grower.tiers.iter().map(cost).sum::<f64>() as usize + 1;
        Self { task: Task { grower: grower.clone(), around, patch }, ids, cost }
    }

    pub fn run_all(jobs: Vec<Self>) -> Vec<Grown<Id>> {
        let tasks: Vec<&Task> = jobs.iter().map(|job| &job.task).collect();
        let harvests = in_parallel(tasks.len(), |place| {
            let Task { grower, around, patch } = tasks[place as usize];
            grow(grower, around, *patch)
        });
        let named = |(job, (harvest, misses)): (&Self, (Harvest, Vec<Refusal<u32>>))| {
            let miss = |refusal: Refusal<u32>| named_refusal(&refusal, &job.ids);
            Grown { patch: job.task.patch, harvest: harvest.into(), misses: misses.into_iter().map(miss).collect() }
        };
        jobs.iter().zip(harvests).map(named).collect()
    }
}

/// The patches of all of a region, or of what a change in a `part` of the level can reach. `None` if they would hold well over `most`.
pub fn patches<Id: Identity>(
    field: &Field<Id>,
    grower: &Arc<Grower>,
    part: Option<&Scope>,
    most: usize,
) -> Option<Vec<Patch>> {
    let size = patch_size(grower);
    let wanted = part.map_or_else(|| grower.coverage.patches(), |part| reached(grower, part));
    let spanned: f64 = wanted.iter().map(|[low, high]| ((high - low) / size).element_product()).sum();
    (spanned <= SQUARES_FOR_A_MEMBER * most as f64).then_some(())?;
    // Changes that are far apart stay apart, but all that is painted in a square is grown at once.
    let mut found: BTreeMap<([i64; 2], usize), Patch> = BTreeMap::new();
    for (place, &patch) in wanted.iter().enumerate() {
        for square in squares(patch, size) {
            let whole = [square, square + 1].map(|end| end.as_dvec2() * size);
            if let Some(own) = overlap(grown(patch, 1e-6), whole).filter(|own| grower.coverage.may_meet(*own)) {
                let all = found.entry((square.to_array(), if part.is_some() { place } else { 0 })).or_insert(own);
                *all = union(*all, own);
            }
        }
    }
    let patches: Vec<Patch> = found.into_values().collect();
    let cells = |patch: &Patch| {
        let in_tier =
            |tier: &Tier| Some(area(grower.clipped(grown(*patch, tier.margin))?) / (CELL * tier.spacing).powi(2));
        grower.tiers.iter().filter_map(in_tier).sum::<f64>()
    };
    let is_bearable = patches.iter().map(cells).sum::<f64>() <= CELLS_FOR_A_MEMBER * most as f64;
    (is_bearable && !are_too_many(field, grower, &patches, most)).then_some(patches)
}

/// Half a cell, unless the margins would then be most of the work.
fn patch_size(grower: &Grower) -> f64 {
    let work = |size: f64| {
        grower.tiers.iter().map(|tier| (1.0 + 2.0 * tier.margin / size).powi(2) * tier.density()).sum::<f64>()
    };
    let mut sizes = (-1..24).map(|doublings| grower.cell_size * f64::from(doublings).exp2());
    sizes.find(|&size| work(size) <= 1.3 * work(f64::INFINITY)).unwrap_or(grower.cell_size)
}

fn reached(grower: &Grower, part: &Scope) -> Vec<Patch> {
    let (margin, mut merged) = (influence(&grower.tiers), Vec::<Patch>::new());
    for mut one in
        part.boxes().iter().filter_map(|bounds| grower.clipped(grown(grower.coverage.plane.shadow(bounds), margin)))
    {
        // Two are merged where that takes in little more.
        while let Some(place) = merged.iter().position(|other| area(union(*other, one)) <= area(*other) + area(one)) {
            one = union(merged.swap_remove(place), one);
        }
        merged.push(one);
    }
    merged
}

fn are_too_many<Id: Identity>(field: &Field<Id>, grower: &Arc<Grower>, patches: &[Patch], most: usize) -> bool {
    let all: f64 = patches.iter().copied().map(area).sum();
    if all * grower.tiers.iter().map(Tier::density).sum::<f64>() <= most as f64 {
        return false;
    }
    // A corner of each of a few patches, which are spread by the golden ratio so that they fall in no row.
    let sample = |number: usize| {
        let patch @ [low, _] = patches[((number as f64 * 0.618_034 + 0.5).fract() * patches.len() as f64) as usize];
        overlap(patch, [low, low + DVec2::splat(grower.cell_size)])
    };
    let samples = Job::run_all((0..SAMPLES).filter_map(sample).map(|patch| Job::new(field, grower, patch)).collect());
    let sprouts: usize = samples.iter().map(|grown| grown.harvest.sprouts.len()).sum();
    sprouts as f64 * all > 1.2 * most as f64 * samples.iter().map(|grown| area(grown.patch)).sum::<f64>()
}
