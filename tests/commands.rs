//! The one table of commands.

use crate::support::stage;
use dragger_fyrox::{Action, Keys};
use dragger_test::{Driver, Error, Harness, Host};

const NODES: &str = r#"(name: "Table", shape: Box(2, 1, 1), position: (0, 0.8, 0), rotation: (axis: (0, 1, 0), degrees: 20)),
    (name: "Cup", shape: Box(0.2, 0.2, 0.2), position: (0.5, 1.4, 0)), (name: "Twin", shape: Box(2, 1, 1), position: (5, 0.5, 0))"#;

/// The scene after some steps, which are then undone.
fn outcome(driver: &mut Driver, steps: &str) -> Result<String, Error> {
    driver.play(&format!(r#"Select(["Table"]), {steps}, Wait(0.1), Tap("Enter")"#))?;
    let report = driver.report()?;
    assert_eq!(report.undo_depth, 1, "{steps}");
    driver.play("Undo")?;
    Ok(format!("{:?} {:?}", report.nodes, report.selection))
}

#[test]
fn a_key_a_menu_and_a_scenario_step_do_the_same() -> Result<(), Error> {
    use Action::{Drop, SelectCarried, SelectSame, Settle, Spin, Tip};
    Harness::new(Host::Editor, stage(NODES, "")).run(|driver| {
        driver.play("MoveTo(-3, 0, 0)")?;
        for action in [Spin, Tip, Drop, Settle, SelectSame, SelectCarried] {
            let by_step = outcome(driver, &format!("Do({action:?})"))?;
            let by_key = outcome(driver, &format!(r#"Tap("{}")"#, Keys::default().get(action)))?;
            let by_menu = outcome(driver, &format!(r#"Click("DraggerArrange"), Click("{}")"#, action.label()))?;
            assert!(by_step == by_key && by_step == by_menu, "{action:?}:\n{by_step}\n{by_key}\n{by_menu}");
        }
        Ok(())
    })
}
