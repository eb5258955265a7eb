//! What has been worked out for a stroke, and what waits for a later frame.

use super::item::Item;
use super::path::Grounds;
use super::placer::{Outcome, Placer};
use super::scatter::{Grown, Job};
use crate::edit::wish::Wish;
use crate::level::threads::CORES;
use crate::level::{Identity, Level, Member};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The poses that have been worked out. They hold for as long as the surfaces stay as they are.
pub struct Poses<Id> {
    known: FxHashMap<u64, Outcome<Id>>,
    pub grounds: Grounds,
    /// So many more may be worked out at once. Any others wait.
    allowance: usize,
    waiting: Vec<(Arc<Placer<Id>>, usize, Wish)>,
    /// The parts of scatter that wait, each with its layout, and those that have grown since.
    jobs: Vec<(Id, Job<Id>)>,
    grown: FxHashMap<Id, Vec<Grown<Id>>>,
    /// The members of each layout, if nothing at all changes in the level meanwhile.
    members: Option<FxHashMap<Id, Vec<Member<Id>>>>,
}

impl<Id> Default for Poses<Id> {
    fn default() -> Self {
        Self {
            known: FxHashMap::default(),
            grounds: Grounds::default(),
            allowance: usize::MAX,
            waiting: Vec::new(),
            jobs: Vec::new(),
            grown: FxHashMap::default(),
            members: None,
        }
    }
}

impl<Id: Identity> Poses<Id> {
    /// A long drag would otherwise keep every pose that it has passed.
    const MOST_KEPT: usize = 60_000;

    pub fn for_a_still_level() -> Self {
        Self { members: Some(FxHashMap::default()), ..Self::default() }
    }

    pub fn members(&mut self, level: &dyn Level<Id = Id>, layout: Id) -> Vec<Member<Id>> {
        match &mut self.members {
            Some(known) => known.entry(layout).or_insert_with(|| level.layout_members(layout)).clone(),
            None => level.layout_members(layout),
        }
    }

    /// `None` if it has to wait.
    pub fn get(
        &mut self,
        placer: &Arc<Placer<Id>>,
        level: &dyn Level<Id = Id>,
        entry: usize,
        wish: &Wish,
    ) -> Option<Outcome<Id>> {
        let stamp = wish.stamp(&placer.models[entry].name);
        if !self.known.contains_key(&stamp) {
            let Some(left) = self.allowance.checked_sub(1) else {
                self.waiting.push((placer.clone(), entry, *wish));
                return None;
            };
            self.allowance = left;
            self.known.insert(stamp, placer.pose(level, &placer.models[entry], wish).map(Arc::new));
        }
        self.known.get(&stamp).cloned()
    }

    /// Works out at once those of some poses that are not known, as far as the allowance goes. [`get`](Self::get) then has them.
    pub fn foresee<'a>(
        &mut self,
        placer: &Placer<Id>,
        level: &dyn Level<Id = Id>,
        items: impl Iterator<Item = &'a Item>,
    ) {
        let stamp = |entry: usize, wish: &Wish| wish.stamp(&placer.models[entry].name);
        let unknown: Vec<&Item> = items
            .filter(|item| !self.known.contains_key(&stamp(item.entry, &item.wish)))
            .take(self.allowance)
            .collect();
        if !unknown.is_empty() {
            self.allowance -= unknown.len();
            let posed = placer.pose_all(level, &unknown).into_iter();
            self.known.extend(posed.map(|posed| (stamp(posed.entry, &posed.wish), posed.outcome)));
        }
    }

    /// What has grown for a layout over the last frames.
    pub fn grown(&self, layout: Id) -> Option<Vec<Grown<Id>>> {
        self.grown.get(&layout).cloned()
    }

    /// `None` if they have to wait.
    pub fn grow(&mut self, layout: Id, jobs: Vec<Job<Id>>) -> Option<Vec<Grown<Id>>> {
        if jobs.iter().map(|job| job.cost).sum::<usize>() <= self.allowance {
            return Some(Job::run_all(jobs));
        }
        self.jobs.extend(jobs.into_iter().map(|job| (layout, job)));
        None
    }

    /// How much waits, counted in poses.
    pub fn waiting(&self) -> usize {
        self.waiting.len() + self.jobs.iter().map(|(_, job)| job.cost).sum::<usize>()
    }

    /// Works out some of those that wait: so many on each core.
    pub fn work(&mut self, level: &dyn Level<Id = Id>, count: usize) {
        self.allowance = usize::MAX;
        for (placer, entry, wish) in self.waiting.split_off(self.waiting.len().saturating_sub(count)) {
            self.get(&placer, level, entry, &wish);
        }
        let mut left = count * *CORES;
        let is_due = |(_, job): &&(Id, Job<Id>)| {
            let has_time = left > 0;
            left = left.saturating_sub(job.cost.min(count));
            has_time
        };
        let due = self.jobs.iter().take_while(is_due).count();
        let (layouts, jobs): (Vec<Id>, Vec<Job<Id>>) = self.jobs.drain(..due).unzip();
        for (layout, grown) in layouts.into_iter().zip(Job::run_all(jobs)) {
            self.grown.entry(layout).or_default().push(grown);
        }
    }

    /// Forgets those that wait, and allows so many more.
    pub fn allow(&mut self, count: usize) {
        if self.known.len() > Self::MOST_KEPT {
            self.known.clear();
        }
        self.grounds.next_move();
        for (layout, _) in self.jobs.drain(..) {
            self.grown.remove(&layout);
        }
        (self.waiting, self.allowance) = (Vec::new(), count);
    }
}
