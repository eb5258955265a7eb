//! Recording in the editor, and replaying what was recorded.

use crate::support::{CRATE, SLAB, run, stage};
use dragger_editor::DraggerPlugin;
use dragger_test::{Driver, Error, Harness, Host, RecorderPlugin};

fn recorded(test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) {
    let harness = Harness::new(Host::Editor, stage(&format!("{SLAB}, {CRATE}"), "")).without_dragger();
    let harness = harness
        .editor_plugin(RecorderPlugin::default())
        .editor_plugin(DraggerPlugin::with_preferences(Default::default()));
    harness.run(test).unwrap();
}

/// Replays the recording on both hosts, and returns its text. It ends in its own expectations.
fn replay() -> String {
    let path = std::path::absolute("recordings/recording-1.ron").unwrap();
    for host in ["game", "editor"] {
        run(&path, &["--host", host]).succeeded();
    }
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn drags_keys_settings_camera_moves_and_undo_replay_to_the_same_poses() {
    recorded(|driver| {
        driver.play(
            r#"Select(["Slab"]), Click("Record"), Click("DraggerGrid"),
            Press(0.2, 1, -0.1), AimAt(4.3, 0.5, 1.2), Tap("R"), Tap("Ctrl+D"), Wheel(3), KeyDown("Shift"), AimAt(-1, 0, 2), Release, KeyUp("Shift"),
            Camera(eye: (0, 15, 0), target: (0, 0, 0), up: (1, 0, 1)), Press(-1, 1, 2), MoveBy(80, 10), RightClick, Release,
            DoubleClick(3, 0.5, -1), Pick(["Crate 2"]), Press(-1, 1, 2), MoveBy(-50, 70), Tap("T"), Release, Undo, Undo, Redo, Redo,
            Click("Record")"#,
        )?;
        let (text, at) = (replay(), driver.position("Crate")?);
        assert!(text.contains("Expect(node: \"Crate 2\"") && text.contains("undo_depth: 5"), "{text}");
        let replayed = run("recordings/recording-1.ron", &["--json"]).reports().pop().unwrap();
        let world = replayed.nodes.iter().find(|node| node.name == "Crate").unwrap().world;
        assert!(glam::Vec3::from_slice(&world[12..]).as_dvec3().distance(at) < 1e-4 && at.x != -1.0);
        Ok(())
    });
}

#[test]
fn it_stops_and_says_so_at_what_it_cannot_record() {
    for (action, reason) in [
        (r#"Tap("2")"#, "another tool"),
        (r#"Tap("Delete")"#, "an edit that is not the dragger's"),
        ("Undo, Undo", "undoing what came before"),
    ] {
        recorded(|driver| {
            driver.play(
                r#"Press(4, 0.5, 0), Release, Click("Record"), Press(0.2, 1, -0.1), AimAt(4, 0.5, 1), Release"#,
            )?;
            driver.play(action)?;
            driver.widget_pixel("Recording stopped")?;
            let text = replay();
            assert!(text.lines().next().unwrap().contains(reason), "{text}");
            Ok(())
        });
    }
}

#[test]
fn the_palettes_tools_the_menus_commands_and_a_fall_replay() {
    let project = tempfile::tempdir().unwrap();
    crate::support::copy_folder(&crate::support::repository().join("assets/data/props"), &project.path().join("data"));
    let mut preferences = dragger_fyrox::Preferences::default();
    preferences.palettes.push(dragger_fyrox::Palette::new("Cellar"));
    preferences.palettes[0].entries.push(dragger_fyrox::PaletteEntry::new("data/barrel.rgs"));
    preferences.palettes[0].entries[0].scale = 0.5;
    let high = r#"(name: "High", shape: Box(1, 1, 1), position: (0, 2, -4))"#;
    let scenario = stage(&format!("{CRATE}, {high}"), &format!("project: {:?}", project.path()));
    let harness = Harness::new(Host::Editor, scenario).without_dragger().editor_plugin(RecorderPlugin::default());
    let run = harness.editor_plugin(DraggerPlugin::with_preferences(preferences)).run(|driver| {
        driver.play(
            r#"Click("DraggerTool.Place"), Wait(0.2), Click("DraggerPalette.barrel"), Click("Record"),
            MoveTo(3, 0, 0), Tap("R"), Press(3, 0, 0), Release,
            Click("DraggerTool.Brush"), Press(-1, 0, 3), MoveTo(2, 0, 3), Release,
            Click("DraggerTool.Ring"), Press(4, 0, -4), MoveTo(5.5, 0, -4), Release, Tap("Escape"),
            Pick(["Crate"]), Click("DraggerArrange"), Click("Spin 90"),
            Pick(["High"]), Click("DraggerArrange"), Click("Settle")"#,
        )?;
        while driver.report()?.dragging {
            driver.wait(0.5)?;
        }
        driver.play(r#"Click("Record")"#)?;
        let text = replay();
        assert!(["Tool(Brush)", "Do(Spin)", "undo_depth: 7"].iter().all(|step| text.contains(step)), "{text}");
        Ok(())
    });
    run.unwrap();
}
