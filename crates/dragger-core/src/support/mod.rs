//! What stands, and what holds what. [`Judge`] decides, and everything else asks it.

mod balance;
pub(crate) mod fall;
mod graph;
pub(crate) mod ground;
mod hanging;
pub(crate) mod judge;
mod load;
mod lone;
mod probe;
mod rigid_group;
mod strength;
pub(crate) mod structure;
pub(crate) mod subject;

pub use graph::Supports;
pub(crate) use judge::Judge;
pub use load::MOST_CARRIED;
pub(crate) use lone::{has_landed, stands_clear};
pub use lone::{overlapping, rests, stands, touches};
pub(crate) use probe::Probe;
pub(crate) use rigid_group::RigidGroup;
pub use strength::Strength;
