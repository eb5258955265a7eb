//! What a file gets that names no option, and what former names now mean.

use crate::support::{on_both_hosts, stage};
use dragger_core::Overlap;
use dragger_fyrox::{Preferences, PreferencesFile, Preset, Settings};

fn load(text: &str) -> Preferences {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dragger.ron"), text).unwrap();
    let (preferences, warnings) = PreferencesFile::in_project(folder.path()).load().unwrap();
    assert_eq!(warnings, []);
    preferences
}

#[test]
fn a_cup_is_carried_unless_the_scenario_is_of_version_1() {
    let nodes = r#"(name: "Table", shape: Box(2, 1, 2), position: (0, 0.5, 0)), (name: "Cup", shape: Box(0.2, 0.2, 0.2), position: (0, 1.1, 0))"#;
    for (fields, x) in
        [("", 4), ("version: 2", 4), ("preset: Default", 4), ("version: 1, preset: Dress", 4), ("version: 1", 0)]
    {
        on_both_hosts(&stage(nodes, fields), |driver| {
            driver.play(&format!(
                r#"Press(0.7, 1, 0.7), AimAt(4, 0, 0), Release, Expect(node: "Cup", position: ({x}, 1.1, 0))"#
            ))
        });
    }
}

#[test]
fn preferences_of_any_version_start_from_todays_defaults() {
    for text in
        ["()", "(version: 1)", "(version: 1, preset: Default)", "(version: 2, preset: Dress, number_assets: false)"]
    {
        assert_eq!(load(text).settings, Settings::default(), "{text}");
    }
    let settings = load("(version: 1, carry: false)").settings;
    assert!(!settings.carry && settings.fit_grid && Preset::Build.settings().carry);
}

#[test]
fn former_names_are_read_and_todays_outrank_them() {
    for (text, overlap) in [
        ("(keep_clear: false)", Overlap::Allow),
        ("(avoid_overlap: false)", Overlap::Warn),
        ("(keep_clear: false, avoid_overlap: true)", Overlap::Refuse),
        ("(preset: Build, avoid_overlap: false)", Overlap::Warn),
        ("(preset: Classic, avoid_overlap: false)", Overlap::Allow),
        ("(overlap: Warn, avoid_overlap: true)", Overlap::Warn),
    ] {
        assert_eq!(load(text).settings.overlap, overlap, "{text}");
    }
    let settings = load("(brush_spin: 180, vary_spin: 10)").settings;
    assert_eq!((settings.stamp_spin, settings.brush_spin), (10.0, 180.0));
}

#[test]
fn the_version_2_samples_open() {
    let samples = crate::support::repository().join("tests/samples");
    let settings = load(&std::fs::read_to_string(samples.join("preferences-v2.ron")).unwrap()).settings;
    assert_eq!(
        (settings.overlap, settings.stamp_spin, settings.brush_spin, settings.path_spacing),
        (Overlap::Allow, 5.0, 180.0, 2.0)
    );
    crate::support::run(samples.join("scenario-v2.ron"), &[]).succeeded();
}
