use crate::check::{Audit, Finding};
use crate::model::Settings;
use crate::scene::{Draft, Level, Plan, Step};
use glam::DVec3;

/// One fix can uncover or cause another fault, so it looks again this many times.
const MOST_ROUNDS: usize = 8;

/// Puts right what an audit of `tolerance` finds: one prop's fault, or everything.
pub fn fix<L>(level: &L, only: Option<L::Id>, tolerance: f64, settings: &Settings) -> Plan<L::Id>
where
    L: Level<Id: Send + Sync> + ?Sized,
{
    let mut draft = Draft::new(level);
    for _ in 0..MOST_ROUNDS {
        let mut findings = Audit::of(&draft, settings, tolerance).run();
        findings.retain(|finding| finding.fix != DVec3::ZERO && only.is_none_or(|only| only == finding.prop));
        // Parents come before their children, whose places are worked out before anything moves.
        let step =
            |finding: &Finding<L::Id>| Some(Step::Move(draft.prop(finding.prop)?.placement().moved(finding.fix)));
        let steps: Vec<Step<L::Id>> = findings.iter().filter_map(step).collect();
        if steps.is_empty() {
            break;
        }
        steps.into_iter().for_each(|step| draft.push(step));
    }
    draft.into_plan("Fix Placement")
}
