//! Laying many props at once.
//!
//! A [`Layout`](crate::Layout)'s shape gives `item`s, each with a lasting key. `laying` plans the difference from what
//! is there, with a `placer` for the poses. `turn` takes the hand edits away first, and `relay` gives each layout its turn.

pub(crate) mod building;
pub(crate) mod copies;
mod entry;
pub(crate) mod erase;
pub(crate) mod fill;
mod item;
mod laying;
pub(crate) mod outline;
pub(crate) mod paint;
pub(crate) mod path;
pub(crate) mod placer;
pub(crate) mod poses;
pub(crate) mod recipe;
pub(crate) mod relay;
pub(crate) mod revise;
mod riders;
pub(crate) mod ring;
mod scatter;
mod scope;
mod side_by_side;
mod turn;
