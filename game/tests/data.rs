//! The files that the game ships with. Having a test also has `cargo test` build the game's program.

use dragger_fyrox::PreferencesFile;
use dragger_fyrox::build::{SavedSite, read_save};

#[test]
fn the_opening_build_has_only_pieces_of_the_palette() {
    let (preferences, warnings) = PreferencesFile::in_project(env!("CARGO_MANIFEST_DIR")).load().unwrap();
    let opening: SavedSite = read_save(concat!(env!("CARGO_MANIFEST_DIR"), "/data/opening.ron")).unwrap();
    let names = preferences.palettes[0].names();
    assert!(warnings.is_empty() && opening.built.pieces.len() > 30);
    assert!(opening.built.pieces.iter().all(|piece| names.contains(&piece.prefab)));
}

#[test]
fn every_asset_has_the_id_file_that_scenes_refer_to_it_by() {
    let pieces = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("data/pieces").read_dir().unwrap();
    let prefabs: Vec<_> =
        pieces.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "rgs").collect();
    assert!(prefabs.len() >= 8 && prefabs.iter().all(|path| path.with_added_extension("meta").is_file()));
}
