//! From plans to nodes, and back again by undo.

mod ballast;
mod change;
pub mod family;
mod group;
mod history;
pub mod hold;
mod pose;
pub mod prefab;
pub mod stamp;
mod transaction;

pub use ballast::add_ballast;
pub use change::Change;
pub use history::History;
pub(crate) use transaction::{MOST_COPIED_NODES, Transaction};
