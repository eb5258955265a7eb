//! Reads RON as people save and type it, and says where and why it cannot.

mod atomic;
mod document;
mod entries;
mod error;
mod lenient;
mod limits;
mod unknown_types;

pub use atomic::write_atomically;
pub use document::{Document, options};
pub use entries::Entry;
pub use error::{FileError, remedy, suggestion};
pub use limits::ListLimit;
pub use unknown_types::unknown_types;
