//! Files where there is a file system.

use std::io::{Read, Write};
use std::path::Path;

pub const READ_REMEDY: &str = "Check its path and its permissions";
pub const WRITE_REMEDY: &str = "Make the file and its folder writable";

/// No more than `most` of a file's bytes.
pub fn read(path: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether a file is known not to be there, or to be empty.
pub fn is_vacant(path: &Path) -> bool {
    path.metadata()
        .map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |file| file.is_file() && file.len() == 0)
}

/// Replaces a file so that a crash leaves the old contents or the new, never a part.
pub fn write_atomically(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    // Through a link, so that the link stays one.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let permissions = path.metadata().map(|metadata| metadata.permissions()).ok();
    if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
        return Err(std::io::ErrorKind::PermissionDenied.into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().prefix(".dragger-").make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(contents)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
