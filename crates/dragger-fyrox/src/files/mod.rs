//! Reads RON as people save and type it, and says where and why it cannot.

mod document;
mod entries;
mod error;
mod lenient;
mod limits;
mod path;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "disk.rs")]
mod store;

pub use document::{Document, options};
pub use entries::{Entry, set_fields};
pub use error::{FileError, remedy, suggestion};
pub use limits::ListLimit;
pub use path::typed_path;
pub use store::{WRITE_REMEDY, is_vacant, write_atomically};
