//! Operations. Each looks at a [`Level`] and returns a [`Plan`](crate::Plan), and changes nothing.

pub(crate) mod copies;
pub(crate) mod dice;
mod drop;
pub(crate) mod erase;
mod fill;
mod fix;
pub(crate) mod furnish;
pub(crate) mod nudge;
pub(crate) mod paint;
pub(crate) mod path;
mod placer;
mod put;
pub(crate) mod rebuild;
pub(crate) mod revise;
mod ring;
pub(crate) mod settle;
pub(crate) mod stock;
mod topple;

pub use drop::drop_all;
pub use erase::erase;
pub use fill::fill;
pub use fix::fix;
pub use paint::paint;
pub use path::path;
pub use put::{add, put};
pub use revise::{align, distribute, mirror, replace, resize, tilt, tip, turn};
pub use ring::ring;
pub use settle::{pour, settle};

use crate::model::{Prop, Settings};
use crate::scene::{Draft, Level, Refusal, props_of};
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
