//! Files on the web, where each is an entry of the site's local storage, named by its path.

use std::io::{Error, ErrorKind, Result};
use std::path::Path;
use web_sys::Storage;

pub const READ_REMEDY: &str = "Save first, and let this site store data";
pub const WRITE_REMEDY: &str = "Let this site store data, or free some of what it has stored";

fn storage() -> Result<Storage> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
    storage.ok_or_else(|| Error::other("the browser gives this page no storage"))
}

fn key(path: &Path) -> String {
    format!("dragger:{}", path.display())
}

/// The browser's own limit is far below `most`.
pub fn read(path: &Path, _most: u64) -> Result<Vec<u8>> {
    let text = storage()?.get_item(&key(path)).ok().flatten();
    text.map(String::into_bytes).ok_or_else(|| Error::new(ErrorKind::NotFound, "the browser has none of that name"))
}

pub fn is_vacant(path: &Path) -> bool {
    !read(path, 1).is_ok_and(|bytes| !bytes.is_empty())
}

/// Replaces an entry, whole or not at all. It holds only text.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let text = str::from_utf8(contents).map_err(Error::other)?;
    storage()?.set_item(&key(path), text).map_err(|_| Error::other("the browser's storage is full"))
}
