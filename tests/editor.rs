//! The plugin in the real editor, without a window.

use crate::support::{CRATE, SLAB, on_both_hosts, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{HudState, Preset, profile_of};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::TypeUuidProvider;
use fyrox::gui::message::MouseButton;
use fyroxed_base::interaction::move_mode::MoveInteractionMode;
use fyroxed_base::interaction::rotate_mode::RotateInteractionMode;
use fyroxed_base::interaction::scale_mode::ScaleInteractionMode;
use fyroxed_base::interaction::select_mode::SelectInteractionMode;
use fyroxed_base::scene::GameScene;
use fyroxed_base::{Editor, Message};
use glam::DVec2;

const DRAG: &str =
    r#"Press(0.2, 1, -0.1), AimAt(4, 0.5, 0), Tap("R"), Tap("Ctrl+D"), AimAt(2, 0, 3), Expect(dragging: true)"#;

fn in_editor(test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) {
    Harness::new(Host::Editor, stage(&format!("{SLAB}, {CRATE}"), "")).run(test).unwrap();
}

fn hud(driver: &mut Driver) -> Result<HudState, Error> {
    driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().hud().unwrap().clone())
}

fn is_idle(driver: &mut Driver) -> Result<bool, Error> {
    let mut shown = hud(driver)?;
    Ok(std::mem::take(&mut shown.hints).iter().all(|(_, label)| label != "Cancel") && shown == HudState::default())
}

fn yaw(editor: &mut Editor) -> f32 {
    editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().unwrap().camera_controller.yaw()
}

#[test]
fn the_dragger_has_selects_place_and_hotkey_and_the_gizmos_keep_theirs() {
    in_editor(|driver| {
        let ids = driver.with_editor(|editor| {
            editor
                .scenes
                .current_scene_entry_mut()
                .interaction_modes
                .iter_mut()
                .map(|mode| mode.uuid())
                .collect::<Vec<_>>()
        })?;
        let stock = [
            SelectInteractionMode::type_uuid(),
            MoveInteractionMode::type_uuid(),
            RotateInteractionMode::type_uuid(),
            ScaleInteractionMode::type_uuid(),
        ];
        assert_eq!((&ids[..4], ids.len()), (&stock[..], 6));
        driver.play(r#"Tap("2"), Press(0.2, 1, -0.1), MoveTo(3, 0, 3), Expect(dragging: false), Release, Tap("1")"#)?;
        driver.play(r#"Expect(node: "Crate", position: (0, 0.5, 0))"#)?;
        driver.play(DRAG)
    });
}

#[test]
fn whatever_pulls_the_scene_away_cancels() {
    type Interruption = fn(&mut Editor) -> Vec<Message>;
    let interruptions: [Interruption; 5] = [
        |_| {
            [MoveInteractionMode::type_uuid(), SelectInteractionMode::type_uuid()]
                .map(Message::SetInteractionMode)
                .into()
        },
        |editor| vec![Message::NewScene, Message::SetCurrentScene(editor.scenes.current_scene_entry_ref().id)],
        |editor| vec![Message::NewUiScene, Message::SetCurrentScene(editor.scenes.current_scene_entry_ref().id)],
        |editor| {
            vec![Message::SaveScene { id: editor.scenes.current_scene_entry_ref().id, path: "scenario.rgs".into() }]
        },
        |_| vec![Message::RedoCurrentSceneCommand],
    ];
    in_editor(|driver| {
        std::fs::write("scenario.rgs", "").unwrap();
        driver.play(r#"Select(["Slab"])"#)?;
        let before = driver.report()?;
        for interruption in interruptions {
            driver.play(DRAG)?;
            for step in 0..2 {
                // The second message is worked out before the first acts, and sent after it has.
                driver.with_editor(move |editor| {
                    let first = editor.scenes.entries[0].id;
                    match (step, interruption(editor).into_iter().nth(step)) {
                        (1, Some(Message::SetCurrentScene(_))) => {
                            editor.message_sender.send(Message::SetCurrentScene(first))
                        }
                        (_, message) => message.into_iter().for_each(|message| editor.message_sender.send(message)),
                    }
                })?;
                assert!(is_idle(driver)?);
            }
            driver.play("Release")?;
            assert_eq!(driver.report()?, before);
        }
        assert!(!std::fs::read_to_string("scenario.rgs").unwrap().contains("Crate 2"));

        driver.play(DRAG)?;
        driver.with_editor(|editor| {
            editor.message_sender.send(Message::CloseScene(editor.scenes.current_scene_entry_ref().id))
        })?;
        assert!(is_idle(driver)?);
        Ok(())
    });
}

#[test]
fn the_right_button_only_cancels_and_the_middle_one_orbits() {
    in_editor(|driver| {
        let before = driver.with_editor(yaw)?;
        driver.play(DRAG)?;
        driver.drag(MouseButton::Right, DVec2::new(600.0, 300.0), DVec2::new(700.0, 300.0))?;
        driver.play("Expect(dragging: false, node_count: 2), Release")?;
        assert_eq!(driver.with_editor(yaw)?, before);

        driver.play(DRAG)?;
        driver.drag(MouseButton::Middle, DVec2::new(600.0, 300.0), DVec2::new(650.0, 300.0))?;
        assert_ne!(driver.with_editor(yaw)?, before);
        // The mouse is still captured, so a release outside the viewport confirms.
        driver.play("Expect(dragging: true), MoveToPixel(-60, 500), Release, Expect(dragging: false, undo_depth: 1)")
    });
}

#[test]
fn hints_follow_the_bindings_and_a_drags_show_only_during_it() {
    in_editor(|driver| {
        driver.play(r#"Settings(keys: (tip: "ctrl+y")), MoveTo(0, 1, 0)"#)?;
        assert!(is_idle(driver)?);
        driver.play(DRAG)?;
        let hints: Vec<String> = hud(driver)?.hints.iter().map(|(key, label)| format!("{key} {label}")).collect();
        let expected = [
            "Release Confirm",
            "Esc Cancel",
            "Shift Free / Snap",
            "Alt Keep Orientation",
            "R Spin 90",
            "Ctrl+Y Tip Over",
            "Ctrl+D Stamp Copy",
        ];
        assert_eq!(hints[..7], expected);
        driver.play(
            r#"Tap("T"), Tap("Ctrl+Y"), Expect(readout_contains: "Spin 90  |  Tipped  |  Stamped 1"), Release"#,
        )?;
        assert!(is_idle(driver)?);
        Ok(())
    });
}

#[test]
fn hovering_outlines_what_a_press_would_grab() {
    in_editor(|driver| {
        let mut lines_at = |step: &str| {
            driver.play(step)?;
            driver.with_editor(|editor| {
                let mut lines = Default::default();
                DraggerPlugin::dragger(editor)
                    .unwrap()
                    .draw(&mut lines, &dragger_editor::internal::view(editor).unwrap());
                lines
                    .lines
                    .iter()
                    .map(|line: &fyrox::scene::debug::Line| line.begin.x)
                    .fold((f32::MAX, f32::MIN), |(low, high), x| (low.min(x), high.max(x)))
            })
        };
        let (low, high) = lines_at("MoveTo(4, 0.5, 0)")?;
        assert!((low - 2.0).abs() < 0.1 && (high - 6.0).abs() < 0.1);
        assert!(lines_at(r#"Select(["Slab", "Crate"])"#)?.0 < -0.4);
        // Once both are locked, only the one under the pointer is outlined.
        assert!(lines_at(r#"Tap("L"), MoveBy(1, 0)"#)?.0 > 1.9);
        Ok(())
    });
}

#[test]
fn the_toolbar_and_the_window_edit_the_settings_keys_and_profile() {
    in_editor(|driver| {
        let preferences = |driver: &mut Driver| {
            driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().clone())
        };
        driver.play(
            r#"Click("DraggerGrid"), Click("DraggerAlign"), Click("DraggerGridSize"), Tap("Ctrl+A"), Type("0.25\n")"#,
        )?;
        let settings = preferences(driver)?.settings;
        assert_eq!(
            (settings.grid_snap, settings.soft_snap, settings.surface_align, settings.grid_size),
            (false, true, false, 0.25)
        );

        driver.play(r#"Click("Settings..."), Click("DraggerPreset"), Click("Classic")"#)?;
        assert_eq!(preferences(driver)?.settings, Preset::Classic.settings());
        driver.play(r#"Click("DraggerSettings.carry")"#)?;
        assert!(preferences(driver)?.settings.carry);

        driver.play(r#"Click("Keys"), Click("DraggerKeys.spin"), Tap("Ctrl+A"), Type("g\n")"#)?;
        assert_eq!(preferences(driver)?.keys.get(dragger_fyrox::Action::Spin).to_string(), "G");

        let node = driver.node("Crate")?;
        driver.play(r#"Select(["Crate"]), Click("Profile"), Click("DraggerProfile.collidable"), Click("No"), Expect(undo_depth: 1)"#)?;
        assert_eq!(driver.with_scene(move |scene| profile_of(&scene.graph[node]).collidable)?, Some(false));
        driver.play("Undo, Expect(undo_depth: 0)")?;
        assert_eq!(driver.with_scene(move |scene| profile_of(&scene.graph[node]).collidable)?, None);
        Ok(())
    });
}

#[test]
fn what_other_tools_move_is_hit_where_it_now_is() {
    on_both_hosts(&stage(&format!("{SLAB}, {CRATE}"), ""), |driver| {
        let slab = driver.node("Slab")?;
        driver.with_scene(move |scene| scene.graph[slab].set_position_xyz(4.0, 1.25, 0.0))?;
        driver.play(r#"Press(0.2, 1, -0.1), AimAt(4, 1.5, 1), Release, Expect(node: "Crate", position: (4, 2, 1))"#)
    });
}

#[test]
fn a_socket_is_added_in_the_window_and_dragged_to_a_corner() {
    in_editor(|driver| {
        driver.play(r#"Select(["Crate"]), Click("Settings..."), Click("Profile"), Click("Add Socket"), Expect(selection: ["Socket corner"])"#)?;
        driver.play(r#"Settings(grid_snap: false), Press(0, 0.5, 0), AimAt(0.45, 1, 0.45), Release"#)?;
        driver.play(r#"Expect(node: "Socket corner", position: (0.5, 1, 0.5), parent: "Crate"), Undo, Undo, Expect(node_count: 2)"#)
    });
}

#[test]
fn a_copy_in_hand_is_out_of_reach_of_the_editors_commands() {
    let is_captured = |driver: &mut Driver| {
        driver.with_editor(|editor| editor.engine.user_interfaces.first().captured_node().is_some())
    };
    in_editor(|driver| {
        driver.play(r#"Select(["Crate"]), MoveTo(2, 0, 3), Tap("Ctrl+D"), Expect(dragging: true, node_count: 3)"#)?;
        assert!(is_captured(driver)?);
        driver.play(r#"Tap("Delete"), Expect(dragging: false, node_count: 2, selection: ["Crate"])"#)?;
        assert!(!is_captured(driver)?);
        Ok(())
    });
}
