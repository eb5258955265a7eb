//! The editor's menus, outlines and hints.

use crate::support::{CRATE, stage};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::color::Color;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};
use fyrox::gui::text::Text;

fn in_the_editor(nodes: &str, test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) -> Result<(), Error> {
    Harness::new(Host::Editor, stage(nodes, "")).run(test)
}

fn hints(driver: &mut Driver) -> Result<Vec<(String, String)>, Error> {
    driver.with_editor(|editor| editor.plugins.get::<dragger_editor::DraggerPlugin>().hud().unwrap().hints.clone())
}

/// The colours of the lines that are drawn more than a little above the ground.
fn colours(driver: &mut Driver) -> Result<Vec<Color>, Error> {
    driver.with_scene(|scene| {
        let mut colours: Vec<Color> = Vec::new();
        for line in scene.drawing_context.lines.iter().filter(|line| line.begin.y > 0.3) {
            colours.extend((!colours.contains(&line.color)).then_some(line.color));
        }
        colours
    })
}

#[test]
fn commands_are_grey_until_enough_is_selected() -> Result<(), Error> {
    let is_grey = |driver: &mut Driver, label: &'static str| {
        driver.with_ui(move |ui| {
            let texts =
                ui.nodes().pair_iter().filter(|(_, node)| node.cast::<Text>().is_some_and(|text| text.text() == label));
            let states: Vec<bool> = texts.map(|(handle, _)| !ui.is_node_enabled(handle)).collect();
            assert!(states.len() >= 2 && states.iter().all(|state| *state == states[0]), "{label}: {states:?}");
            states[0]
        })
    };
    in_the_editor(CRATE, |driver| {
        driver.play(r#"Click("DraggerArrange")"#)?;
        assert!(is_grey(driver, "Mirror")? && !is_grey(driver, "Furnish...")?);
        driver.play(r#"Select(["Crate"]), Wait(0.1)"#)?;
        assert!(!is_grey(driver, "Mirror")?);
        Ok(())
    })
}

#[test]
fn a_prop_has_one_outline_and_a_fault_is_not_a_selection() -> Result<(), Error> {
    let nodes = r#"(name: "Floor", shape: Box(20, 0.2, 20), position: (0, -0.1, 0), profile: (locked: true)),
        (name: "High", shape: Box(1, 1, 1), position: (0, 2, 0)), (name: "Safe", shape: Box(1, 1, 1), position: (3, 0.5, 0), profile: (locked: true))"#;
    in_the_editor(nodes, |driver| {
        driver.play("MoveTo(0, 2.5, 0), Wait(0.1)")?;
        let hovered = colours(driver)?;
        driver.play("Press(0, 2.5, 0), Release, Wait(0.1)")?;
        let selected = colours(driver)?;
        driver.play(r#"Click("Audit")"#)?;
        // The audit runs on a thread, in real time.
        let start = std::time::Instant::now();
        while colours(driver)? == selected {
            assert!(start.elapsed().as_secs() < 60, "the audit marked nothing");
            driver.wait(0.1)?;
        }
        let faulty = colours(driver)?;
        assert_eq!([hovered.len(), selected.len(), faulty.len()], [1; 3]);
        assert!(hovered != selected && faulty != hovered);

        driver.play("MoveTo(3, 1, 0), Wait(0.1)")?;
        assert!(colours(driver)?.contains(&Color::WHITE), "no padlock");
        Ok(())
    })
}

#[test]
fn the_arrows_nudge_after_a_click_in_the_outliner() -> Result<(), Error> {
    in_the_editor(CRATE, |driver| {
        let label = format!("Crate ({})", driver.node("Crate")?);
        driver.click(&label)?;
        driver.play("MoveTo(3, 0, 2)")?;
        assert!(hints(driver)?.iter().any(|(key, _)| key == "Arrows"));
        driver.play(r#"Tap("Right"), Expect(node: "Crate", position: (1, 0.5, 0), selection: ["Crate"])"#)?;

        driver.play(r#"Click("DraggerGridSize"), MoveTo(3, 0, 3)"#)?;
        assert!(hints(driver)?.iter().all(|(key, _)| key.contains("Click") || key.contains("Drag")));
        Ok(())
    })
}

#[test]
fn a_hint_names_a_key_by_what_it_types() -> Result<(), Error> {
    in_the_editor(CRATE, |driver| {
        driver.play("MoveTo(3, 0, 2)")?;
        assert!(hints(driver)?.contains(&("/".to_owned(), "All Keys".to_owned())));
        driver.with_ui(|ui| {
            for (state, text) in [(ButtonState::Pressed, "!"), (ButtonState::Released, "")] {
                ui.process_os_event(&OsEvent::KeyboardInput { button: KeyCode::Slash, state, text: text.to_owned() });
            }
        })?;
        driver.play("MoveTo(3, 0, 3)")?;
        assert!(hints(driver)?.contains(&("!".to_owned(), "All Keys".to_owned())));
        Ok(())
    })
}
