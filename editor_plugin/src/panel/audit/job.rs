//! An audit that never holds the window: the level is copied over some frames, and checked on another thread.

use super::{Id, TOLERANCE};
use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::core::internal::Copying;
use dragger_fyrox::core::{Audit, Finding, Plan, Settings};
use fyrox::fxhash::FxHashSet;
use fyroxed_base::Editor;
use std::sync::Arc;
use std::thread::JoinHandle;

const COPIED_IN_A_FRAME: usize = 4000;

/// The findings, and the plan of Fix All if that was asked for.
type Outcome = (Vec<Finding<Id>>, Option<Plan<Id>>);

pub enum Progress {
    Working(String),
    /// `None` if it failed.
    Done(Option<Outcome>),
}

pub struct Job {
    with_plan: bool,
    /// The props that Fix All may move, unless that is all of them.
    scope: Option<FxHashSet<Id>>,
    copying: Option<Copying<Id>>,
    checking: Option<(Arc<Audit<Id>>, JoinHandle<Outcome>)>,
}

impl Job {
    pub fn new(with_plan: bool, scope: Option<FxHashSet<Id>>) -> Self {
        Self { with_plan, scope, copying: None, checking: None }
    }

    /// Does one frame's share. `revision` is that of the level which is copied: an edit meanwhile starts the copy again.
    pub fn advance(&mut self, revision: &mut u64, settings: &Settings, editor: &Editor) -> Progress {
        if let Some((_, thread)) = self.checking.take_if(|(_, thread)| thread.is_finished()) {
            return Progress::Done(thread.join().ok());
        }
        if let Some((done, all)) = self.checking.as_ref().map(|(audit, _)| audit.progress()) {
            return Progress::Working(format!("Checked {done} of {all} props..."));
        }
        let Some((mode, scene)) = DraggerMode::of(editor).zip(viewport::scene(editor)) else {
            return Progress::Done(None);
        };
        // What is in hand is no part of the level.
        if mode.dragger.is_dragging() {
            return Progress::Working("Waiting for the drag to end...".to_owned());
        }
        let index = mode.dragger.index();
        let (level, is_current) = (
            index.targets(&editor.engine.scenes[scene].graph),
            std::mem::replace(revision, index.revision()) == index.revision(),
        );
        let mut copying = self.copying.take().filter(|_| is_current).unwrap_or_else(|| Copying::new(&level));
        let left = copying.copy(&level, COPIED_IN_A_FRAME);
        if left > 0 {
            self.copying = Some(copying);
            return Progress::Working(format!("Reading the level: {left} props to go..."));
        }
        let (audit, scope, with_plan) =
            (Arc::new(copying.into_audit(settings, TOLERANCE)), self.scope.take(), self.with_plan);
        let shared = audit.clone();
        let check = move || {
            let is_wanted = |prop: Id| scope.as_ref().is_none_or(|scope| scope.contains(&prop));
            (shared.run(), with_plan.then(|| shared.fix(is_wanted)))
        };
        self.checking = std::thread::Builder::new().spawn(check).ok().map(|thread| (audit, thread));
        self.checking.as_ref().map_or(Progress::Done(None), |_| Progress::Working("Checking...".to_owned()))
    }
}
