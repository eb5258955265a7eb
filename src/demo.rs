//! The demo project, which is embedded in the command.

use crate::project::user_data;
use dragger_core::internal::digest;
use dragger_fyrox::internal::write_atomically;
use dragger_test::Error;
use include_dir::{Dir, DirEntry, include_dir};
use std::path::{Path, PathBuf};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
const LEVEL: &str = "data/demo.rgs";
/// A file that tells which release's demo a folder has.
const EDITION: &str = ".edition";

/// Unpacks the demo into the user's data folder, and returns its level. Files that are there
/// already are the user's edits, and stay.
pub fn unpack() -> Result<PathBuf, Error> {
    let level = ASSETS.get_file(LEVEL).map_or(&[][..], |file| file.contents());
    let edition = digest(level.iter().copied().map(i64::from)).to_string();
    let folder = folder_for(&edition, &user_data());
    let marked =
        std::fs::create_dir_all(&folder).and_then(|()| write_atomically(&folder.join(EDITION), edition.as_bytes()));
    marked.and_then(|()| write_missing(&ASSETS, &folder)).map_err(|error| {
        Error::unusable(format!(
            "The demo cannot be unpacked to {}: {error}. Set XDG_DATA_HOME to a writable folder.",
            folder.display()
        ))
    })?;
    eprintln!("The demo project is in {}. Delete that folder to start afresh.", folder.display());
    Ok(folder.join(LEVEL))
}

/// The tutorial describes this release's demo, so another's is left as it is, and this one goes beside it.
fn folder_for(edition: &str, parent: &Path) -> PathBuf {
    let usual = parent.join("demo");
    let is_ours = std::fs::read_to_string(usual.join(EDITION)).is_ok_and(|text| text == edition);
    if is_ours || !usual.join(LEVEL).exists() { usual } else { parent.join(format!("demo-{edition}")) }
}

fn write_missing(source: &Dir, folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder.join(source.path()))?;
    source.entries().iter().try_for_each(|entry| match entry {
        DirEntry::Dir(inner) => write_missing(inner, folder),
        DirEntry::File(file) if folder.join(file.path()).exists() => Ok(()),
        DirEntry::File(file) => write_atomically(&folder.join(file.path()), file.contents()),
    })
}
