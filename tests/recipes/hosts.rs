//! Recipes in a scenario and in the editor.

use super::demo;
use crate::support::{on_both_hosts, stage};
use dragger_test::{Error, Harness, Host, Scenario};
use std::path::Path;

const LAY: &str =
    r#"(items: [(name: "Wine", models: ["data/props/bottle.rgs"], count: 2, each: true, rules: [On("Bench*")])])"#;

fn benches(project: &Path) -> Scenario {
    let bench = |number: u32| {
        format!(r#"(name: "Bench {number}", shape: Model("data/props/table.rgs"), position: ({}, 0, 0))"#, 4 * number)
    };
    std::fs::write(project.join("data/lay.ron"), LAY).unwrap();
    stage(&[0, 1, 2].map(bench).join(", "), &format!("project: {project:?}"))
}

#[test]
fn the_demos_recipe_is_one_step_with_no_finding() {
    let project = demo();
    on_both_hosts(&stage("", &format!("project: {:?}, scene: \"data/demo.rgs\"", project.path())), |driver| {
        let before = driver.report()?.nodes;
        driver.play(r#"Do(Furnish("data/hall.ron")), Expect(findings: 0, undo_depth: 1, node: "Trestle 3", rests_on: ["Hall Floor"])"#)?;
        assert_eq!(driver.report()?.readout, None);
        driver.play("Undo")?;
        assert_eq!(driver.report()?.nodes, before);
        Ok(())
    });
}

#[test]
fn with_a_selection_only_that_is_laid() {
    let project = demo();
    on_both_hosts(&benches(project.path()), |driver| {
        driver.play(r#"Select(["Bench 1"]), Do(Furnish("data/lay.ron"))"#)?;
        driver.play(r#"Expect(node: "Wine", rests_on: ["Bench 1"]), Expect(node: "Wine 2", rests_on: ["Bench 1"])"#)?;
        assert!(driver.node("Wine 3").is_err());
        let refusal = driver.play(r#"Select(["Wine"]), Do(Furnish("data/lay.ron"))"#).unwrap_err();
        assert!(refusal.to_string().contains("No item goes to what is selected"), "{refusal}");
        Ok(())
    });
}

#[test]
fn the_editor_proposes_rolls_again_and_keeps_or_drops() -> Result<(), Error> {
    let project = demo();

    Harness::new(Host::Editor, benches(project.path())).run(|driver| {
        let count = |driver: &mut dragger_test::Driver| driver.with_scene(|scene| scene.graph.linear_iter().count());
        let shows = |driver: &mut dragger_test::Driver, text: &str| -> Result<(), Error> {
            // The room is worked out on a thread, in real time.
            while !driver.report()?.readout.ok_or(Error::failed("Nothing is proposed."))?.contains(text) {
                driver.wait(0.1)?;
            }
            Ok(())
        };
        // The editor runs in a copy of the project, which has only its assets.
        std::fs::write("data/lay.ron", LAY).unwrap();
        std::fs::write("data/notes.ron", "(title: \"No recipe\")").unwrap();
        let before = count(driver)?; driver.play(r#"Click("DraggerArrange"), Click("Furnish...")"#)?;
        assert!(driver.widget_pixel("data/notes.ron").is_err());
        driver.play(r#"Click("data/lay.ron")"#)?;
        shows(driver, "Props 6  |  Seed 0")?;
        assert!(count(driver)? > before && driver.node("Wine").is_err());
        driver.play(r#"MoveTo(0, 0, 3), Tap("Escape"), Expect(undo_depth: 0)"#)?;
        assert_eq!(count(driver)?, before);

        driver.play(r#"Click("DraggerArrange"), Click("Furnish Again"), MoveTo(0, 0, 2), Tap("N")"#)?;
        shows(driver, "Seed 1")?;
        driver.play(r#"Tap("Enter"), Expect(undo_depth: 1, findings: 0, node: "Wine 6", rests_on: ["Bench 2"]), Undo, Expect(node_count: 3)"#)
    })
}
