//! Laying that takes more than a moment goes on over several frames, and can be cancelled.

use crate::layout::placer::Poses;
use crate::layout::relay::Request;
use crate::level::{Identity, Level, Plan};
use crate::tool::{Action, Frame, Label, Phase, Preview, Stroke};

/// So many poses are worked out at once, which takes under a second, and so many more in each frame after that.
const AT_ONCE: usize = 2500;
const IN_A_FRAME: usize = 150;

pub struct Work<Id> {
    title: &'static str,
    request: Request<Id>,
    poses: Poses<Id>,
    all: usize,
    plan: Plan<Id>,
    preview: Preview<Id>,
}

impl<Id: Identity> Work<Id> {
    /// Its phase is `Done` if that was all.
    pub fn begin(title: &'static str, request: Request<Id>, mut poses: Poses<Id>, level: &dyn Level<Id = Id>) -> Self {
        poses.allow(AT_ONCE);
        let plan = request.plan(level, &mut poses).named(title);
        let phase = if poses.waiting() == 0 { Phase::Done } else { Phase::Playing };
        let preview = Preview {
            phase,
            actions: &[Action::Confirm],
            gestures: &[["Right Drag", "Look"]],
            is_working: true,
            ..Preview::default()
        };
        Self { title, request, all: AT_ONCE + poses.waiting(), poses, plan, preview }
    }

    pub fn is_done(&self) -> bool {
        self.preview.phase == Phase::Done
    }

    fn finish(&mut self, level: &dyn Level<Id = Id>) {
        self.poses.allow(usize::MAX);
        (self.plan, self.preview.phase) = (self.request.plan(level, &mut self.poses).named(self.title), Phase::Done);
    }
}

impl<Id: Identity + Send + Sync> Stroke<Id> for Work<Id> {
    fn update(&mut self, _: &Frame<Id>, level: &dyn Level<Id = Id>) {
        self.poses.work(level, IN_A_FRAME);
        let progress = format!("Placing {} of {}", self.all - self.poses.waiting(), self.all);
        self.preview.labels = vec![Label::Text(self.title.into()), Label::Text(progress.into())];
        if self.poses.waiting() == 0 && !self.is_done() {
            self.finish(level);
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
            self.finish(level);
        }
        None
    }
}
