use super::{Action, Frame, Label, Phase, Preview, Stroke};
use crate::layout::recipe::{Furnisher, Furnishing, Shortfall};
use crate::level::{Identity, Level, Plan, Refusal, Skipped};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

const MOST_SHORTFALLS: usize = 2;

/// The stroke that shows a recipe's room as ghosts, until it is kept or rolled again.
pub struct FurnishStroke<Id> {
    furnisher: Arc<Furnisher<Id>>,
    seed: u64,
    /// The thread stops when it alone has the count of the props that it has dealt with.
    work: Option<(JoinHandle<Furnishing<Id>>, Arc<AtomicUsize>)>,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity + Send + Sync + 'static> FurnishStroke<Id> {
    /// Begins to work out the room that a seed gives.
    pub fn new(furnisher: Furnisher<Id>, seed: u64) -> Self {
        let preview = Preview {
            actions: &[Action::Confirm, Action::Reroll],
            gestures: &[["Right Drag", "Look"]],
            ..Preview::default()
        };
        let mut proposer = Self { furnisher: furnisher.into(), seed, work: None, plan: Plan::new("", []), preview };
        proposer.roll();
        proposer
    }

    fn roll(&mut self) {
        let (furnisher, seed, done) = (self.furnisher.clone(), self.seed, Arc::new(AtomicUsize::new(0)));
        let count = done.clone();
        let goes_on = move |props: usize| {
            count.store(props, Relaxed);
            Arc::strong_count(&count) > 1
        };
        self.preview.phase = Phase::Playing;
        self.work = std::thread::Builder::new()
            .spawn(move || furnisher.run_while(seed, goes_on))
            .ok()
            .map(|thread| (thread, done));
        if self.work.is_none() {
            self.show(self.furnisher.run(seed));
        }
    }

    fn wait(&mut self) {
        if let Some((thread, _done)) = self.work.take() {
            self.preview.phase = Phase::Open;
            thread.join().into_iter().for_each(|room| self.show(room));
        }
    }

    fn show(&mut self, Furnishing { mut plan, shortfalls, .. }: Furnishing<Id>) {
        self.preview.show("Furnish", &plan);
        let shown = shortfalls.iter().take(MOST_SHORTFALLS).map(ToString::to_string);
        let more =
            (shortfalls.len() > MOST_SHORTFALLS).then(|| format!("and {} more", shortfalls.len() - MOST_SHORTFALLS));
        let notes = [format!("Seed {}", self.seed)].into_iter().chain(shown).chain(more);
        self.preview.labels.extend(notes.map(|note| Label::Text(note.into())));
        // The host says what a plan has skipped, when the room is kept.
        let skipped = |shortfall: &Shortfall| {
            vec![Skipped { prop: None, refusal: Refusal::Rule(shortfall.to_string()), corners: None }; shortfall.count]
        };
        plan.skipped = shortfalls.iter().flat_map(skipped).collect();
        (self.plan, self.preview.phase) = (plan, Phase::Open);
    }
}

impl<Id: Identity + Send + Sync + 'static> Stroke<Id> for FurnishStroke<Id> {
    fn update(&mut self, _: &Frame<Id>, _: &dyn Level<Id = Id>) {
        match &self.work {
            Some((thread, _)) if thread.is_finished() => self.wait(),
            Some((_, done)) => {
                let progress = format!("Placing {} of {}", done.load(Relaxed), self.furnisher.wanted());
                self.preview.labels = vec![Label::Text("Furnish".into()), Label::Text(progress.into())];
            }
            None => {}
        }
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, action: Action, _: &Frame<Id>, _: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if action == Action::Reroll {
            self.seed = self.seed.wrapping_add(1);
            self.roll();
        } else {
            self.wait();
            self.preview.phase = Phase::Done;
        }
        None
    }
}
