//! From plans to nodes, and back again by undo.

mod ballast;
mod change;
pub mod family;
mod group;
mod history;
pub mod hold;
mod packed;
mod pose;
pub mod prefab;
mod records;
pub mod stamp;
mod transaction;

pub use ballast::add_ballast;
pub use change::Change;
pub use history::History;
pub(crate) use transaction::{MOST_COPIED_NODES, Transaction};
