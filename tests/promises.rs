//! What earlier releases stored opens whole. Never edit those files.

use crate::support::{command, contents, copy_folder, output, repository, run, shared};
use dragger_core::Overlap;
use dragger_fyrox::build::{Edit, SavedBuild, read_save};
use dragger_fyrox::{Action, PreferencesFile};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
struct Data {
    hp: u32,
}

fn first_release_opens(files: &Path) {
    let before = contents(files);
    output(command().args(["audit", "level.ron", "--baseline", "audit.jsonl", "--errors"]).current_dir(files))
        .succeeded();
    for host in ["game", "editor"] {
        run(files.join("level.ron"), &["--host", host]).succeeded();
    }

    let (preferences, warnings) = PreferencesFile::in_project(files).load().unwrap();
    let settings = preferences.settings;
    assert_eq!((warnings, settings.overlap, settings.grid_size), (vec![], Overlap::Refuse, 0.25));
    assert_eq!(
        [settings.stamp_spin, settings.brush_spin, settings.stamp_spacing, settings.path_spacing],
        [10.0, 10.0, 1.5, 1.5]
    );
    assert!(settings.carry, "what it does not name is today's default");
    assert_eq!(preferences.keys.get(Action::HalveGrid).to_string(), "Shift+Alt+F5");

    let json = |name: &str| std::fs::read(files.join(name)).unwrap();
    let edits: Vec<Edit<Data>> = serde_json::from_slice(&json("edits.json")).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&json("build-save.json")).unwrap();
    let saved: SavedBuild<Data> = serde_json::from_value(saved.get("built").unwrap_or(&saved).clone()).unwrap();
    assert!(!edits.is_empty() && !saved.pieces.is_empty());
    assert!(contents(files) == before);
}

#[test]
fn the_first_releases_files_open() {
    first_release_opens(&repository().join("tests/samples/first-release"));
}

#[test]
#[ignore = "needs ../shared"]
fn each_releases_files_open() {
    let copy = tempfile::tempdir().unwrap();
    copy_folder(&shared("released"), copy.path());
    first_release_opens(&copy.path().join("6d3fd26"));

    let second = copy.path().join("f8036a3");
    output(command().args(["run", "open.ron", "recording.ron", "load-build.ron"]).current_dir(&second)).succeeded();
    output(command().args(["audit", "data/level.rgs", "--baseline", "audit.jsonl"]).current_dir(&second)).succeeded();
    let (preferences, warnings) = PreferencesFile::in_project(&second).load().unwrap();
    assert_eq!(
        (warnings, preferences.settings.overlap, preferences.settings.brush_scale),
        (vec![], Overlap::Refuse, 0.2)
    );
    let saved: SavedBuild<()> = read_save(second.join("build.ron")).unwrap();
    assert_eq!(saved.pieces.len(), 2);
}
