//! What holds what. It is worked out from geometry when it is asked for, and stored nowhere.

pub(crate) mod bonds;
mod graph;
mod load;
mod lone;
pub(crate) mod subject;

pub use graph::Supports;
pub use load::MOST_CARRIED;
pub(crate) use load::first_to_fall;
pub(crate) use lone::bonds_of;
pub use lone::stands;
