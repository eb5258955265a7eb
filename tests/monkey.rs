//! Seeded random input. `MONKEY_EVENTS` sets how much each host gets.

use crate::support::{CRATE, SLAB, stage};
use dragger_test::{Error, Harness, Host, Report};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::time::Duration;

const NODES: &str = r#"(name: "Ball", shape: Sphere(0.5), position: (2, 0.5, 2)), (name: "Lamp", shape: Light(3), position: (1, 2, -2)),
    (name: "Group", position: (-2, 0, 0), scale: (1, 2, 1)), (name: "Post", parent: "Group", shape: Cylinder(0.4, 1), position: (0, 0.5, 0)),
    (name: "Wall", shape: Box(8, 3, 0.5), position: (2, 1.5, -4), rotation: (axis: (0, 1, 0), degrees: 10))"#;
const KEYS: &[&str] = &[
    "R", "T", "C", "L", "H", "V", "G", "[", "]", "/", "PageUp", "PageDown", "End", "Left", "Up", "Escape", "Ctrl+D",
    "Delete", "2", "1", "1",
];
/// Everything is undone this often, which keeps the scene small and the history within its limit.
const ROUND: usize = 150;

fn step(random: &mut StdRng) -> String {
    let (x, y) = (random.gen_range(400..900), random.gen_range(200..500));
    match random.gen_range(0..24) {
        0..4 => format!("PressPixel({x}, {y})"),
        4..11 => format!("MoveToPixel({x}, {y})"),
        11..14 => "Release".to_owned(),
        14..20 => format!("Tap({:?})", KEYS.choose(random).unwrap()),
        20 => format!(
            "{}({:?})",
            ["KeyDown", "KeyUp", "KeyUp"].choose(random).unwrap(),
            ["Shift", "Alt"].choose(random).unwrap()
        ),
        _ => (*["Undo", "Redo", "LoseFocus", "RightClick"].choose(random).unwrap()).to_owned(),
    }
}

fn scene(report: Report) -> Vec<String> {
    let mut nodes: Vec<String> = report.nodes.iter().map(|node| format!("{node:?}")).collect();
    nodes.sort();
    nodes
}

fn play(host: Host, events: usize) -> Result<(), Error> {
    let events = std::env::var("MONKEY_EVENTS").map_or(events, |text| text.parse().unwrap());
    Harness::new(host, stage(&format!("{CRATE}, {SLAB}, {NODES}"), ""))
        .timeout(Duration::from_secs(300 + events as u64))
        .run(|driver| {
            let count = |scene: &mut fyrox::scene::Scene| fyrox::graph::SceneGraph::linear_iter(&scene.graph).count();
            let (mut random, start, nodes) =
                (StdRng::seed_from_u64(8), scene(driver.report()?), driver.with_scene(count)?);
            let mut edited = false;
            for round in 0..events / ROUND {
                let steps: Vec<String> = (0..ROUND).map(|_| step(&mut random)).collect();
                driver.play(&steps.join(", "))?;
                driver.play(r#"KeyUp("Shift"), KeyUp("Alt"), Release, Tap("1"), Expect(dragging: false)"#)?;
                let report = driver.report()?;
                assert!(
                    report.readout.is_none() && report.nodes.iter().flat_map(|node| node.world).all(f32::is_finite),
                    "{report:?}"
                );
                (0..report.undo_depth).try_for_each(|_| driver.play("Undo"))?;
                edited |= scene(report) != start;
                assert_eq!(
                    (scene(driver.report()?), driver.with_scene(count)?),
                    (start.clone(), nodes),
                    "round {round}"
                );
            }
            assert!(edited);
            Ok(())
        })
}

#[test]
fn the_game_host_survives() -> Result<(), Error> {
    play(Host::Game, 3000)
}

#[test]
fn the_editor_host_survives() -> Result<(), Error> {
    play(Host::Editor, 450)
}
