//! What holds what. It is worked out from geometry when it is asked for, and stored nowhere.

pub(crate) mod bonds;
mod graph;
mod lone;
mod load;
pub(crate) mod subject;

pub use graph::Supports;
pub use load::MOST_CARRIED;
pub(crate) use lone::bonds_of;
pub use lone::stands;
pub(crate) use load::first_to_fall;
