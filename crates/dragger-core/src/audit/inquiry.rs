//! An audit's work, on numbered props. It is not generic, so it is compiled once, with the core's optimisation.

use super::adrift::name_the_adrift;
use super::piles::Piles;
use super::remedy::remedy;
use super::severity::{Evidence, Habits};
use super::snapshot::Snapshot;
use super::verdict::{Verdict, with_case};
use super::{Fault, Finding, Reason, Severity};
use crate::level::threads::in_parallel;
use crate::level::{Draft, Level, MeasuredProp, Settings, Step, Target, Targets};
use crate::support::Supports;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One fix can uncover another fault, so it looks again this many times.
const MOST_ROUNDS: usize = 4;

pub struct Inquiry {
    pub level: Snapshot,
    settings: Settings,
    tolerance: f64,
    checked: Arc<AtomicUsize>,
}

impl Inquiry {
    pub fn new(level: Snapshot, settings: Settings, tolerance: f64) -> Self {
        Self { level, settings, tolerance, checked: Arc::default() }
    }

    /// One of another level, which counts on from this one's props.
    pub fn sequel(&self, level: Snapshot) -> Self {
        Self { level, checked: self.checked.clone(), ..*self }
    }

    pub fn start_counting(&self) {
        self.checked.store(0, Ordering::Relaxed);
    }

    pub fn checked(&self) -> usize {
        self.checked.load(Ordering::Relaxed)
    }

    pub fn run(&self) -> Vec<Finding<u32>> {
        let piles = Piles::of(&self.supports(&self.level, Targets::Both));
        piles.completed(self.findings(&piles.thinned(&self.level), &|_| true))
    }

    pub fn fix(&self, wanted: &(dyn Fn(u32) -> bool + Sync)) -> Vec<Step<u32>> {
        let (mut draft, mut moved) =
            (Piles::of(&self.supports(&self.level, Targets::Both)).thinned(&self.level), FxHashSet::default());
        for _ in 0..MOST_ROUNDS {
            let mut errors = self.findings(&draft, &|prop| wanted(prop) && !moved.contains(&prop));
            errors.retain(|finding| finding.fixable);
            // Those whose fault is only that they have left their grid. An earlier move may mend any other.
            let supports = self.supports(&draft, Targets::Both);
            let has_strayed = |prop: &u32| with_case(&supports, *prop, |case| case.verdict()).is_none();
            let strayed: FxHashSet<u32> = errors.iter().map(|finding| finding.prop).filter(has_strayed).collect();
            drop(supports);
            let height = |draft: &Draft<Snapshot>, prop: u32| {
                draft.prop(prop).map_or(0.0, |prop| MeasuredProp::standing(prop).bounds().min.y)
            };
            let mut props: Vec<(f64, u32)> =
                errors.iter().map(|finding| (height(&draft, finding.prop), finding.prop)).collect();
            props.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut is_done = true;
            for (bottom, prop) in props {
                let has_moved = self.mend(&mut draft, prop, true, strayed.contains(&prop));
                is_done &= !has_moved;
                // Only a fall leaves it with its whole allowance.
                moved.extend((has_moved && height(&draft, prop) >= bottom - self.tolerance).then_some(prop));
            }
            if is_done {
                break;
            }
        }
        draft.into_plan("").steps
    }

    pub fn fix_one(&self, prop: u32) -> Vec<Step<u32>> {
        let mut draft = Draft::new(&self.level);
        self.mend(&mut draft, prop, false, true);
        draft.into_plan("").steps
    }

    fn supports<'a, L: Level<Id = u32>>(&self, level: &'a L, targets: Targets) -> Supports<'a, L> {
        Supports::new(level, &Settings { targets, ..self.settings }).within(self.tolerance)
    }

    fn mend(&self, draft: &mut Draft<Snapshot>, prop: u32, cautious: bool, has_strayed: bool) -> bool {
        let supports = self.supports(draft, Targets::Both);
        let adrift =
            || (!supports.is_grounded(prop)).then(|| with_case(&supports, prop, |case| case.unheld())).flatten();
        let verdict = with_case(&supports, prop, |case| case.verdict());
        let is_in_a_ring = || {
            supports.holders(prop).into_iter().all(|holder| matches!(holder, Target::Prop(holder) if supports.holders(holder).contains(&Target::Prop(prop))))
        };
        let strayed = || with_case(&supports, prop, |case| case.as_guest()).filter(|_| has_strayed);
        let verdict = verdict.or_else(strayed).or_else(|| is_in_a_ring().then(adrift).flatten());
        let placement = verdict.and_then(|verdict| remedy(&supports, prop, &verdict, cautious));
        placement.map(|placement| draft.push(Step::Move(placement))).is_some()
    }

    fn findings<L: Level<Id = u32> + Sync>(
        &self,
        level: &L,
        wanted: &(dyn Fn(u32) -> bool + Sync),
    ) -> Vec<Finding<u32>> {
        let (count, supports) = (self.level.props().len(), self.supports(level, Targets::Both));
        let by_settings = self.supports(level, self.settings.targets);
        in_parallel(count, |prop| self.level.solids(prop as usize).iter().for_each(|solid| solid.mesh().build_tree()));
        let mut verdicts = in_parallel(count, |prop| {
            self.checked.fetch_add(1, Ordering::Relaxed);
            // What was placed on meshes alone, or on colliders alone, is right by those.
            let excused = || {
                self.settings.targets != Targets::Both && with_case(&by_settings, prop, |case| case.verdict()).is_none()
            };
            let is_plain = || supports.bonds(prop).is_some_and(|bonds| bonds.is_plain());
            let is_judged = !supports.is_fixed(prop) && !is_plain();
            is_judged.then(|| with_case(&supports, prop, |case| case.verdict())).flatten().filter(|_| !excused())
        });
        name_the_adrift(&supports, &mut verdicts);

        let evidence = in_parallel(count, |prop| Evidence::of(&supports, prop, verdicts[prop as usize].as_ref()));
        let mut models: FxHashMap<u64, Vec<&Evidence>> = FxHashMap::default();
        evidence.iter().flatten().for_each(|instance| models.entry(instance.model).or_default().push(instance));
        let habits: FxHashMap<u64, Habits> =
            models.into_iter().map(|(model, instances)| (model, Habits::of(&instances))).collect();
        let overall = Habits::of(&evidence.iter().flatten().collect::<Vec<&Evidence>>());
        let finding = |prop: u32| {
            let own = evidence[prop as usize].as_ref().filter(|_| wanted(prop))?;
            let habits = habits.get(&own.model)?;
            // Of two that are inside each other, the one that has left its grid is at fault, whichever is larger.
            let strayed =
                || habits.is_broken_by(own).then(|| with_case(&supports, prop, |case| case.as_guest())).flatten();
            let verdict = &overall.in_context(verdicts[prop as usize].clone().or_else(strayed)?);
            let reason = with_case(&supports, prop, |case| Some(habits.reason(&overall, own, case, verdict)))?;
            // Scatter is never meant to float, however much of it does.
            let is_a_gap =
                verdict.fault == Fault::Floating && reason != Reason::Slight && self.level.scattered.contains(&prop);
            let reason = if is_a_gap { Reason::Gap } else { reason };
            let (&Verdict { fault, other, .. }, severity) = (verdict, reason.severity());
            let fixable = severity == Severity::Error && remedy(&supports, prop, verdict, true).is_some();
            Some(Finding { prop, fault, other, fix: verdict.fix(), severity, reason, fixable })
        };
        in_parallel(count, finding).into_iter().flatten().collect()
    }
}
