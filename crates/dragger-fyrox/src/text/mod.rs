//! Reads RON as people save and type it, and says where and why it cannot.

mod atomic;
mod document;
mod encoding;
mod entries;
mod error;
mod lenient;

pub use atomic::write_atomically;
pub use document::{Document, options};
pub use entries::Entry;
pub use error::{FileError, suggestion};
