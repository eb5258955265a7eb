//! Scatter that is packed, and drawn in batches.

mod editing;
mod playing;
mod storing;

use crate::support::{pivot, places, run};
use dragger_test::{Driver, Error, Harness, Host, Report, Scenario};
use fyrox::scene::base::PropertyValue;
use glam::{Mat4, Vec3};
use std::collections::BTreeMap;
use std::path::Path;

/// It rises by 6 m from side to side, with a hump in the middle.
const HILL: &str = r#"(name: "Hill", shape: Terrain(size: (160, 160), heights: [[0, 1, 2, 3, 4], [0, 2, 3, 3, 5], [1, 2, 5, 4, 5],
    [1, 2, 3, 4, 6], [2, 3, 4, 5, 6]]), position: (-80, -5, -80))"#;
const FLOOR: &str = r#"(name: "Floor", shape: Box(160, 1, 160), position: (0, -0.5, 0), profile: (locked: true))"#;
const ABOVE: &str = "camera: (eye: (0, 60, 0), target: (0, 0, 0), up: (0, 0, -1), ortho_height: 150)";
const PALETTE: &str = r#"settings: (brush_spin: 180, brush_scale: 0.2, grid_snap: false), palette: [
    (name: "Pine", shape: Cylinder(0.5, 4), physics: Static, spacing: 3, profile: (kind: Planted)),
    (name: "Stone", shape: Box(0.8, 0.4, 0.7), spacing: 1.5), (name: "Tile", shape: Box(2, 0.1, 2))]"#;
const WOOD: &str = "Area of Pine and 1 more";

/// The steps that lay pines and stones on a square.
fn lay(half: f32) -> String {
    format!(
        r#"Tool(Area), Choose(["Pine", "Stone"]), Press(-{half}, 0, -{half}), Release, Press({half}, 0, -{half}), Release,
        Press({half}, 0, {half}), Release, DoubleClick(-{half}, 0, {half}), Wait(2), Tool(Select)"#
    )
}

fn stage(nodes: &str) -> String {
    format!("nodes: [{nodes}], {PALETTE}, {ABOVE}")
}

fn fields(project: &Path, nodes: &str) -> String {
    format!("project: {project:?}, {}", stage(nodes))
}

/// With no palette.
fn opened(project: &Path, level: &str) -> String {
    format!("project: {project:?}, scene: {level:?}, {ABOVE}")
}

fn harness(host: Host, fields: &str) -> Harness {
    Harness::new(host, Scenario::parse(&format!("({fields}, steps: [])")).unwrap())
}

#[track_caller]
fn played(host: Host, fields: &str, steps: &str) -> Vec<Report> {
    let file = tempfile::Builder::new().suffix(".ron").tempfile().unwrap();
    std::fs::write(&file, format!("({fields}, steps: [{steps}])")).unwrap();
    run(file.path(), &["--json", "--host", host.name()]).succeeded().reports()
}

/// Where the nodes whose names start so are, in the order of their places.
fn nodes(report: &Report, stem: &str) -> Vec<Mat4> {
    let is_a_member = |parent: &str| parent == WOOD || parent.starts_with("Part ");
    places(report, stem, is_a_member)
}

/// The text of each cell, by its node's name.
fn cells(driver: &mut Driver) -> Result<BTreeMap<String, String>, Error> {
    driver.with_scene(|scene| {
        let properties =
            scene.graph.linear_iter().flat_map(|node| node.properties.iter().map(move |property| (node, property)));
        let cells = properties.filter_map(|(node, property)| match &property.value {
            PropertyValue::String(text) if property.name == "dragger.cell" => Some((node.name_owned(), text.clone())),
            _ => None,
        });
        cells.collect()
    })
}

/// The pivots of the members whose names start so, the nearest to the middle first. They are seen as nodes, which is then undone.
fn near_the_middle(driver: &mut Driver, stem: &str) -> Result<Vec<Vec3>, Error> {
    driver.play(&format!("Select([{WOOD:?}]), Change(form: Nodes)"))?;
    let mut pivots: Vec<Vec3> = nodes(&driver.report()?, stem).iter().map(pivot).collect();
    pivots.sort_by(|a, b| a.with_y(0.0).length().total_cmp(&b.with_y(0.0).length()));
    driver.play("Undo, Select([])").map(|()| pivots)
}

#[track_caller]
fn assert_alike(a: &Report, b: &Report) {
    for stem in ["Pine", "Stone"] {
        let (a, b) = (nodes(a, stem), nodes(b, stem));
        assert!(a.len() == b.len() && a.len() > 100, "{stem}: {} and {}", a.len(), b.len());
        assert!(a.iter().all(|own| b.iter().any(|other| own.abs_diff_eq(*other, 5e-4))), "{stem}");
    }
}
