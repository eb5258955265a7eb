//! The game is played by the workspace's `tests/game_window.rs`. Cargo builds it for that because
//! this package has an integration test.

#[test]
fn every_asset_has_the_id_file_that_scenes_refer_to_it_by() {
    let pieces = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("data/pieces").read_dir().unwrap();
    let prefabs: Vec<_> =
        pieces.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "rgs").collect();
    assert!(prefabs.len() >= 8 && prefabs.iter().all(|path| path.with_added_extension("meta").is_file()));
}
