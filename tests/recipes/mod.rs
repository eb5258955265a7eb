//! Recipes, from the file to the room.

mod command;
mod hosts;
mod judge;
mod own_command;
mod rooms;

use crate::support::{copy_folder, repository};

/// A copy of the demo project.
fn demo() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("assets"), folder.path());
    folder
}
