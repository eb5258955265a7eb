//! What holds what. It is worked out from geometry when it is asked for, and stored nowhere.

pub(crate) mod bonds;
mod company;
mod graph;
mod load;
mod lone;
mod strength;
pub(crate) mod structure;
pub(crate) mod subject;

pub(crate) use company::Company;
pub use graph::Supports;
pub use load::MOST_CARRIED;
pub(crate) use lone::bonds_of;
pub use lone::stands;
pub use strength::Strength;
