//! Operations. Each looks at a [`Level`] and returns a [`Plan`](crate::Plan), and changes nothing.

pub(crate) mod copies;
mod drop;
mod fix;
pub(crate) mod nudge;
mod put;

pub use drop::{drop_all, drop_to_floor};
pub use fix::fix;
pub use put::{add, put};

use crate::model::{Prop, Settings};
use crate::scene::{Draft, Level, Refusal};
use crate::support::Supports;

/// Lifts those of some roots that may be moved, each as one body with what it carries, and notes why the others may not.
fn lift_movable<L: Level + ?Sized>(draft: &mut Draft<L>, roots: &[L::Id], settings: &Settings) -> Vec<Prop<L::Id>> {
    let mut props = Vec::new();
    for &root in roots {
        match draft.prop(root) {
            Some(prop) if prop.profile.locked != Some(true) => props.push(prop),
            prop => draft.skip(Some(root), prop.map_or(Refusal::Missing, |_| Refusal::Locked)),
        }
    }
    let props = Supports::new(draft, settings).laden(props);
    props.iter().flat_map(|prop| &prop.roots).for_each(|root| draft.lift(root.id));
    props
}
