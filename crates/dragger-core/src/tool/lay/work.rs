//! Laying that takes more than a moment goes on over several frames, and can be cancelled.

use crate::layout::poses::Poses;
use crate::layout::relay::Request;
use crate::level::{Identity, Level, Plan};
use crate::tool::{Action, Frame, Label, Phase, Preview, Stroke};

/// So many poses are worked out at once, which takes under a second, and so many more in each frame after that.
const AT_ONCE: usize = 2500;
const IN_A_FRAME: usize = 150;
/// Each layout that makes room may have to wait in its turn. After so many, the rest is done at once.
const MOST_ROUNDS: usize = 8;

pub struct Work<Id> {
    title: &'static str,
    request: Request<Id>,
    poses: Poses<Id>,
    /// How much waited when this round began.
    all: usize,
    rounds: usize,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity> Work<Id> {
    /// Its phase is `Done` if that was all.
    pub fn begin(title: &'static str, request: Request<Id>, poses: Poses<Id>, level: &dyn Level<Id = Id>) -> Self {
        let preview = Preview {
            actions: &[Action::Confirm],
            gestures: &[["Right Drag", "Look"]],
            is_working: true,
            ..Preview::default()
        };
        let mut work = Self { title, request, all: 0, rounds: 0, poses, plan: Plan::new(title, []), preview };
        work.lay(AT_ONCE, level);
        work
    }

    pub fn is_done(&self) -> bool {
        self.preview.phase == Phase::Done
    }

    fn lay(&mut self, allowance: usize, level: &dyn Level<Id = Id>) {
        self.poses.allow(allowance);
        self.plan = self.request.plan(level, &mut self.poses).named(self.title);
        (self.all, self.rounds) = (self.poses.waiting(), self.rounds + 1);
        self.preview.phase = if self.all == 0 { Phase::Done } else { Phase::Playing };
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for Work<Id> {
    fn update(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.poses.work(level, IN_A_FRAME);
        let progress = format!("Placing: {}%", 100 - 100 * self.poses.waiting() / self.all.max(1));
        self.preview.labels = vec![Label::Text(self.title.into()), Label::Text(progress.into())];
        if self.poses.waiting() == 0 && !self.is_done() {
            self.lay(if self.rounds < MOST_ROUNDS { AT_ONCE } else { usize::MAX }, level);
        }
    }

    fn preview(&self) -> &Preview<Id> {
        &self.preview
    }

    fn plan(&self) -> Plan<Id> {
        self.plan.clone()
    }

    fn act(&mut self, _: Action, _: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Plan<Id>> {
        if !self.is_done() {
            self.lay(usize::MAX, level);
        }
        None
    }
}
