use crate::model::Target;
use crate::scene::{Draft, Level, Plan, Refusal, Skipped, Step};
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::fmt::Debug;
use std::hash::Hash;

/// Who asks for a plan.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The owner of what they build.
    pub name: Option<String>,
    /// Where their reach is measured from.
    pub position: DVec3,
}

impl Player {
    /// A named player at a place.
    pub fn new(name: &str, position: DVec3) -> Self {
        Self { name: Some(name.to_owned()), position }
    }
}

/// Allows a step or refuses it. It needs no drag and no camera. Functions are checks too.
pub trait Check<Id> {
    /// Judges one step. `level` has the plan's earlier steps in it, and not this one.
    fn check(&self, level: &dyn Level<Id = Id>, step: &Step<Id>, player: &Player) -> Result<(), Refusal<Id>>;
}

impl<Id, F: Fn(&dyn Level<Id = Id>, &Step<Id>, &Player) -> Result<(), Refusal<Id>>> Check<Id> for F {
    fn check(&self, level: &dyn Level<Id = Id>, step: &Step<Id>, player: &Player) -> Result<(), Refusal<Id>> {
        self(level, step, player)
    }
}

/// Refuses a step that the solver found no room for, or no slope that suits.
pub fn unblocked<Id: Copy>(_: &dyn Level<Id = Id>, step: &Step<Id>, _: &Player) -> Result<(), Refusal<Id>> {
    step.placement().and_then(|placement| placement.blocked).map_or(Ok(()), |blocked| Err(Refusal::Blocked(blocked)))
}

/// Refuses a step whose placement has no [contact](crate::Placement::contact), unless its height is held.
pub fn supported<Id: Copy>(_: &dyn Level<Id = Id>, step: &Step<Id>, _: &Player) -> Result<(), Refusal<Id>> {
    let in_the_air = step.placement().is_some_and(|placement| placement.contact.is_none() && !placement.held);
    if in_the_air { Err(Refusal::Unsupported) } else { Ok(()) }
}

/// The plan with only the steps that every check allows. The first to refuse gives the reason. A step
/// that rests on one that was refused is refused too.
pub fn vet<Id: Copy + Eq + Hash + Debug>(
    mut plan: Plan<Id>,
    level: &dyn Level<Id = Id>,
    checks: &[&dyn Check<Id>],
    player: &Player,
) -> Plan<Id> {
    let (mut draft, mut steps) = (Draft::new(level), std::mem::take(&mut plan.steps).into_iter().peekable());
    let mut absent: FxHashSet<Id> = FxHashSet::default();
    while let Some(step) = steps.next() {
        let verdict = match step.placement().and_then(|placement| placement.contact).map(|contact| contact.target) {
            Some(Target::Prop(support)) if absent.contains(&support) => Err(Refusal::Unsupported),
            _ => checks.iter().try_for_each(|check| check.check(&draft, &step, player)),
        };
        match verdict {
            Err(refusal) => {
                match &step {
                    Step::Move(placement) => absent.extend(placement.poses.iter().map(|pose| pose.id)),
                    Step::Add { ids, .. } => absent.extend(ids),
                    Step::Remove(_) => {}
                }
                plan.skipped.push(Skipped::of(&step, refusal));
            }
            Ok(()) => {
                // A drag is vetted in every frame, and nothing comes after its one step.
                if steps.peek().is_some() {
                    draft.push(step.clone());
                }
                plan.steps.push(step);
            }
        }
    }
    plan
}
