use super::{Action, Frame, Ghost, Label, Phase, Preview, Stroke};
use crate::edit::settle::{STEPS_IN_A_SECOND, Settling};
use crate::level::{Level, Placement, Plan, Settings, Step};
use std::fmt::Debug;
use std::hash::Hash;

/// A slow frame slows the fall, so that the next frame is no slower still.
const LONGEST_FRAME: f64 = 0.2;
/// In units of effort: about ten milliseconds.
const POLISH_IN_A_FRAME: i64 = 250_000;

/// The stroke that plays a fall.
pub struct SettleStroke<Id> {
    settling: Settling<Id>,
    /// The time up to which it has been played.
    clock: Option<f64>,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> SettleStroke<Id> {
    /// Lets some roots of the level go.
    pub fn of(level: &dyn Level<Id = Id>, roots: &[Id], settings: &Settings) -> Self {
        Self::new(Settling::of(level, roots, settings))
    }

    pub(super) fn new(settling: Settling<Id>) -> Self {
        let preview = Preview {
            actions: &[Action::Confirm],
            gestures: &[["Click", "Finish"]],
            phase: Phase::Playing,
            ..Preview::default()
        };
        Self { settling, clock: None, plan: Plan::new("", []), preview }
    }

    /// Every root that it may move.
    pub fn roots(&self) -> Vec<Id> {
        self.settling.roots()
    }

    fn play(&mut self, steps: usize, level: &dyn Level<Id = Id>) {
        if self.preview.phase == Phase::Done {
            return;
        }
        for _ in 0..steps {
            if self.settling.has_fallen() {
                if let Some(plan) = self.settling.polish(level, POLISH_IN_A_FRAME) {
                    (self.plan, self.preview.phase) = (plan, Phase::Done);
                }
                break;
            }
            self.settling.step(level);
        }
        self.show();
    }

    fn skip_to_the_end(&mut self, level: &dyn Level<Id = Id>) {
        if self.preview.phase != Phase::Done {
            (self.plan, self.preview.phase) = (self.settling.run(level), Phase::Done);
            self.show();
        }
    }

    fn show(&mut self) {
        let (moved, added): (Vec<Step<Id>>, Vec<Step<Id>>) =
            self.settling.moment().partition(|step| matches!(step, Step::Move(_)));
        let poses = moved.iter().filter_map(Step::placement).flat_map(|placement| placement.poses.clone()).collect();
        self.preview.placement =
            moved.first().and_then(Step::placement).map(|first| Placement { poses, ..first.clone() });
        self.preview.ghosts = added.iter().flat_map(Ghost::of).collect();
        let (title, count) = (if moved.is_empty() { "Pour" } else { "Settle" }, moved.len() + added.len());
        self.preview.labels = vec![Label::Text(title.into()), Label::Amount("Props", count as f64)];
        let progress = self.settling.progress().filter(|_| self.preview.phase != Phase::Done);
        let text = |(pass, seen): (usize, usize)| format!("Bedding in: pass {pass}, prop {}", seen.min(count));
        self.preview.labels.extend(progress.map(|progress| Label::Text(text(progress).into())));
    }
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync> Stroke<Id> for SettleStroke<Id> {
    fn update(&mut self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) {
        let clock = self.clock.unwrap_or(frame.time).max(frame.time - LONGEST_FRAME);
        let steps = ((frame.time - clock) * f64::from(STEPS_IN_A_SECOND)).floor().max(0.0);
        self.clock = Some(clock + steps / f64::from(STEPS_IN_A_SECOND));
        self.play(steps as usize, level);
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, _: Action, _: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        self.skip_to_the_end(level);
        None
    }

    fn press(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.skip_to_the_end(level);
    }
}
