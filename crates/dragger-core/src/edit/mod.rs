//! Moving and changing props that are there, and adding one.

pub(crate) mod dice;
pub(crate) mod drop;
pub(crate) mod fix;
pub(crate) mod nudge;
pub(crate) mod put;
pub(crate) mod rebuild;
pub(crate) mod revise;
pub(crate) mod settle;
pub(crate) mod stock;
pub(crate) mod wish;

use crate::level::{Draft, Level, Plan, Prop, Refusal, Settings, Skipped};
use crate::support::{MOST_CARRIED, Supports};
use rustc_hash::FxHashSet;

/// Lifts those of some roots that may be moved, each as one body with what it carries, and notes why the others may not.
fn lift_movable<L: Level + ?Sized>(draft: &mut Draft<L>, roots: &[L::Id], settings: &Settings) -> Vec<Prop<L::Id>> {
    let (mut props, mut seen) = (Vec::new(), FxHashSet::default());
    for &root in roots.iter().filter(|&&root| seen.insert(root)) {
        match draft.prop(root) {
            Some(prop) if prop.profile.locked != Some(true) => props.push(prop),
            prop => draft.skip(Some(root), prop.map_or(Refusal::Missing, |_| Refusal::Locked)),
        }
    }
    let Some(props) = Supports::new(draft, settings).laden(props) else {
        draft.skip(roots.first().copied(), Refusal::Overloaded(MOST_CARRIED));
        return Vec::new();
    };
    props.iter().flat_map(|prop| &prop.roots).for_each(|root| draft.lift(root.id));
    props
}

/// A plan that does nothing, and says why.
pub fn refused<Id>(name: &str, refusal: Refusal<Id>) -> Plan<Id> {
    Plan { skipped: vec![Skipped { prop: None, refusal, corners: None }], ..Plan::new(name, []) }
}
