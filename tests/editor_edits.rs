//! The editor keeps what the tool and the user have done.

use crate::support::{CRATE, NO_SNAP, reopen_project, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{Preferences, PreferencesFile, Settings};
use dragger_test::{Error, Harness, Host};
use fyrox::graph::SceneGraph;
use fyrox::scene::{base::BaseBuilder, particle_system::ParticleSystemBuilder, sound::SoundBuilder};
use fyroxed_base::{Editor, Message, Mode};

#[test]
fn an_edit_during_a_preview_outlasts_the_next_save() {
    let drag = "Press(0, 3, 0), AimAt(3, 0, 0), Release";
    for (sound, edit) in [(false, drag), (false, r#"Tap("End")"#), (true, drag)] {
        let outcome = Harness::new(Host::Editor, stage(CRATE, NO_SNAP)).run(|driver| {
            let sibling = driver.node("Crate")?;
            driver.with_scene(move |scene| {
                let base = BaseBuilder::new().with_name("Effect");
                let node = if sound {
                    SoundBuilder::new(base).build_node()
                } else {
                    ParticleSystemBuilder::new(base).build_node()
                };
                let node = scene.graph.add_node(node);
                scene.graph[node].set_position_xyz(0.0, 3.0, 0.0);
                scene.graph.link_nodes(node, scene.graph[sibling].parent());
            })?;
            driver.play(r#"Pick(["Effect"]), Wait(0.5), Click("Preview"), Wait(0.3), MoveTo(0, 0, 0)"#)?;
            assert!(driver.with_editor(|editor| {
                editor.particle_system_control_panel.is_in_preview_mode()
                    || editor.audio_preview_panel.is_in_preview_mode()
            })?);
            driver.play(&format!(r#"{edit}, Tap("Ctrl+S"), Wait(0.3)"#))?;
            assert!(driver.position("Effect")?.y < 1.001);
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("sound {sound}, {edit}: {error}"));
    }
}

#[test]
#[cfg(unix)]
fn play_replaces_the_level_whole() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).run(|driver| {
        driver.play(r#"Tap("Ctrl+S"), Press(0.2, 1, -0.1), AimAt(7, 0, 0), Release"#)?;
        let old = std::fs::read("scenario.rgs").unwrap();
        std::fs::hard_link("scenario.rgs", "witness").unwrap();
        driver.with_editor(|editor| {
            let chosen = editor.settings.build.selected_profile;
            let profile = &mut editor.settings.build.profiles[chosen];
            (profile.run_command.command, profile.run_command.args) = ("true".into(), Vec::new());
            profile.build_commands = vec![profile.run_command.clone()];
            let script = ["-c", r#"echo "$2" > played"#].map(String::from);
            (profile.run_command.command, profile.run_command.args) = ("sh".into(), script.into());
            editor.message_sender.send(Message::SwitchMode);
        })?;
        driver.until_editor(600.0, |editor| matches!(editor.mode, Mode::Edit) && std::fs::exists("played").unwrap())?;
        assert_eq!(std::fs::read_to_string("played").unwrap(), "scenario.rgs\n");
        assert!(std::fs::read("witness").unwrap() == old && std::fs::read("scenario.rgs").unwrap() != old);
        let path = driver.with_editor(|editor| editor.scenes.current_scene_entry_ref().path.clone())?;
        assert_eq!(path, Some("scenario.rgs".into()));
        Ok(())
    })
}

#[test]
fn the_editor_takes_up_preferences_that_are_typed_while_it_is_open() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).without_dragger().editor_plugin(DraggerPlugin::default()).run(
        |driver| {
            reopen_project(driver)?;
            let grid = |editor: &mut Editor| editor.plugins.get::<DraggerPlugin>().preferences().settings.grid_size;
            // A file that is half typed changes nothing.
            for (text, size) in [("(grid_size: 0.25)", 0.25), ("(grid_size: ", 0.25), ("(grid_size: 2) // mine", 2.0)] {
                std::fs::write("dragger.ron", text).unwrap();
                driver.wait(0.1)?;
                assert_eq!(driver.with_editor(grid)?, size);
            }
            driver.with_editor(|editor| {
                let plugin = editor.plugins.get_mut::<DraggerPlugin>();
                let mut preferences = plugin.preferences().clone();
                preferences.settings.soft_snap = false;
                plugin.set_preferences(preferences);
            })?;
            let saved = PreferencesFile::in_project(".").load().unwrap().0.settings;
            assert_eq!((saved.grid_size, saved.soft_snap), (2.0, false));
            Ok(())
        },
    )
}

#[test]
fn preferences_that_would_not_load_are_not_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut preferences) = (PreferencesFile::in_project(&folder), Preferences::default());
    for size in [-1.0, f64::NAN] {
        preferences.settings.grid_size = size;
        assert!(file.save(&preferences).unwrap_err().to_string().contains("`grid_size` cannot be"));
        assert!(!file.path().exists());
    }
}

#[test]
fn a_click_passes_through_a_face_that_is_not_drawn() -> Result<(), Error> {
    let roof = r#"(name: "Roof", shape: Triangles([(-20, 3, -20), (20, 3, -20), (0, 3, 30)]))"#;
    Harness::new(Host::Editor, stage(&format!("{CRATE}, {roof}"), "")).run(|driver| {
        driver.play(r#"Press(0, 1, 0), Release, Expect(selection: ["Crate"]), Wait(1)"#)?;
        driver.play(r#"Settings(skip_back_faces: false), Press(0, 1, 0), Release, Expect(selection: ["Roof"])"#)
    })
}

#[test]
fn a_project_has_the_defaults_whatever_else_its_file_names() -> Result<(), Error> {
    let harness = Harness::new(Host::Editor, stage(CRATE, "")).without_dragger();
    harness.editor_plugin(DraggerPlugin::default()).run(|driver| {
        reopen_project(driver)?;
        let settings = |editor: &mut Editor| editor.plugins.get::<DraggerPlugin>().preferences().settings;
        assert_eq!(driver.with_editor(settings)?, Settings::default());
        driver.click("DraggerAlign")?;
        let text = std::fs::read_to_string("dragger.ron").unwrap();
        assert_eq!(text, "(\n    version: 2,\n    surface_align: false,\n)\n");

        std::fs::write("dragger.ron", "(version: 1, grid_size: 2)").unwrap();
        driver.wait(0.2)?;
        let edited = driver.with_editor(settings)?;
        assert_eq!((edited.grid_size, edited.carry), (2.0, true));
        Ok(())
    })
}
