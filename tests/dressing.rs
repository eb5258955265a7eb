//! Variation, model profiles and the asset browser.

use crate::support::{CRATE, repository, run, stage};
use dragger_fyrox::core::RestOn;
use dragger_fyrox::{ModelProfile, PreferencesFile, Profile};
use dragger_test::{Error, Harness, Host};
use glam::Mat4;

#[test]
fn varied_copies_rest_stay_in_range_and_follow_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let copies = |seed: u32| {
        let steps = r#"Press(0, 1, 0), AimAt(-5, 0, 0), Tap("Ctrl+D"), AimAt(8, 0, 0), Tap("F"), Release, Expect(findings: 0, undo_depth: 1)"#;
        let settings = format!("vary_spin: 30, vary_scale: 0.2, vary_seed: {seed}, row_spacing: 2");
        let file = folder.path().join("vary.ron");
        std::fs::write(
            &file,
            format!("(nodes: [{CRATE}], {}, settings: ({settings}), steps: [{steps}])", crate::support::CAMERA),
        )
        .unwrap();
        let report = run(&file, &["--json", "--host", "editor"]).succeeded().reports().remove(0);
        report.nodes[1..]
            .iter()
            .map(|node| Mat4::from_cols_array(&node.world).to_scale_rotation_translation())
            .collect::<Vec<_>>()
    };
    let first = copies(1);
    assert_eq!(first.len(), 6);
    for (scale, rotation, position) in &first {
        assert!((0.8..=1.2).contains(&scale.x) && (position.y - scale.y * 0.5).abs() < 1e-4, "{scale} at {position}");
        assert!(rotation.angle_between(glam::Quat::IDENTITY) <= 30.01_f32.to_radians());
    }
    assert!(first.windows(2).all(|pair| pair[0].0 != pair[1].0 && pair[0].1 != pair[1].1));
    assert!(first == copies(1) && first != copies(2));
}

#[test]
fn a_model_from_the_browser_takes_keys_is_one_step_and_goes_on_a_cancel() -> Result<(), Error> {
    let scenario = stage(crate::support::SLAB, &format!("project: {:?}", repository().join("assets")));
    Harness::new(Host::Editor, scenario).run(|driver| {
        let bring = r#"DragAsset("data/props/crate.rgs"), AimAt(4.2, 0.5, 0.9)"#;
        driver.play(&format!(
            r#"{bring}, Tap("Ctrl+D"), Tap("Escape"), Expect(node_count: 1, undo_depth: 0, selection: [])"#
        ))?;
        driver.play(&format!(
            r#"{bring}, Tap("R"), Expect(readout_contains: "Spin 90"), Release, Expect(undo_depth: 1, findings: 0)"#
        ))?;
        let report = driver.report()?;
        assert_eq!(report.nodes[1].world[12..15], [4.0, 0.5, 1.0]);
        driver.play(&format!(
            "Undo, Expect(node_count: 1, selection: []), Redo, Expect(node_count: {})",
            report.nodes.len()
        ))
    })
}

#[test]
fn the_profile_page_gives_a_profile_to_a_model_and_a_nodes_own_overrides_it() -> Result<(), Error> {
    let model = r#"shape: Model("data/props/crate.rgs")"#;
    let nodes = format!(
        r#"(name: "A", {model}, position: (0, 3, 0), profile: (audit: false)), (name: "B", {model}, position: (3, 3, 0)),
        (name: "C", {model}, position: (6, 3, 0), profile: (audit: true))"#
    );
    Harness::new(Host::Editor, stage(&nodes, &format!("project: {:?}", repository().join("assets")))).run(|driver| {
        driver.play(r#"Expect(findings: 2), Select(["A"]), Click("DraggerSettings"), Click("Profile"), Click("DraggerShareProfile")"#)?;
        let found = driver.audit(1e-3, |_, _| {})?;
        assert_eq!(found.iter().map(|finding| finding.node.as_str()).collect::<Vec<_>>(), ["C"]);
        Ok(())
    })
}

#[test]
fn model_profiles_are_saved_beside_those_that_were_typed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, typed) =
        (PreferencesFile::in_project(folder.path()), r#"(pattern: "wall*", /* kit */ rest_on: Grid, later: 1)"#);
    std::fs::write(file.path(), format!("(models: [{typed}])")).unwrap();
    let (mut preferences, warnings) = file.load().unwrap();
    assert_eq!((preferences.models[0].profile.rest_on, warnings.len()), (Some(RestOn::Grid), 1));
    let mut profile = Profile::default();
    profile.sink = Some(0.25);
    preferences.models.push(ModelProfile::new("data/é \"rock\".glb", profile));
    file.save(&preferences).unwrap();
    assert_eq!(file.load().unwrap().0, preferences);
    assert!(std::fs::read_to_string(file.path()).unwrap().contains(typed));
}

#[test]
#[ignore = "needs ../shared"]
fn a_two_storey_room_is_built_with_every_kit_pivot_on_the_grid() {
    let report = run(repository().join("tests/scenarios/room.ron"), &["--json", "--host", "editor"])
        .succeeded()
        .reports()
        .remove(0);
    let named = |starts: &'static [&str]| {
        report
            .nodes
            .iter()
            .filter(move |node| node.parent.is_none() && starts.iter().any(|start| node.name.starts_with(start)))
    };
    let kit: Vec<&[f32]> = named(&["floor_", "wall", "stairs"]).map(|node| &node.world[12..15]).collect();
    assert_eq!(kit.len(), 14, "{report:?}");
    assert!(kit.iter().copied().flatten().all(|value| value.fract() == 0.0), "{kit:?}");
    assert_eq!(kit.iter().filter(|pivot| pivot[1] == 4.0).count(), 3);
    assert_eq!(named(&["torch", "shelf"]).filter(|node| node.world[5] > 0.9999 && node.world[13] > 1.0).count(), 3);
}
