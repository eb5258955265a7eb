//! What holds what. It is worked out from geometry when it is asked for, and stored nowhere.

pub(crate) mod bonds;
mod graph;
mod load;
mod lone;
mod rigid_group;
mod strength;
pub(crate) mod structure;
pub(crate) mod subject;

pub use graph::Supports;
pub(crate) use lone::bonds_of;
pub use lone::stands;
pub(crate) use rigid_group::RigidGroup;
pub use strength::Strength;
