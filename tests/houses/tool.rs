//! What is shown and what is saved of a building, on both hosts.

use crate::support::{copy_folder, on_both_hosts, played, repository};
use dragger_test::{Host, Scenario};
use fyrox::scene::Scene;
use std::collections::HashSet;
use std::path::Path;

const KIT: &str = r#"palette: [(name: "Floor", shape: Model("floor.rgs")), (name: "Wall", shape: Model("wall.rgs")),
    (name: "Roof", shape: Model("roof.rgs")), (name: "Door", shape: Model("wall_door.rgs"))],"#;
const HOUSE: &str = r#"Tool(Room), Press(0, 0, 0), MoveTo(6, 0, 4), Release, Do(AddStorey), Do(AddRoof),
    Tool(Place), Choose(["Door"]), Press(6.1, 1, 1), Release, Tool(Select)"#;
const WIDEN: &str = r#"Expect(props: 38), Tool(Room), Press(6.1, 1, 3), MoveTo(8.1, 1, 3), Release,
    Expect(node: "Door", position: (8, 0, 1), within: 0.002, props: 48, errors: 0)"#;

fn fields(project: &Path, more: &str) -> String {
    format!("project: {project:?}, {more} camera: (eye: (14, 14, 16), target: (3, 0, 2))")
}

/// How many nodes the renderer leaves out for their level of detail.
fn hidden(scene: &mut Scene) -> usize {
    let levels = scene.graph.linear_iter().filter_map(|node| node.lod_group()).flat_map(|group| &group.levels);
    levels.flat_map(|level| &level.objects).collect::<HashSet<_>>().len()
}

#[test]
fn a_cutaway_hides_what_is_over_the_storey() {
    let scenario =
        Scenario::parse(&format!("({}, steps: [])", fields(&repository().join("assets/data/kit"), KIT))).unwrap();
    on_both_hosts(&scenario, |driver| {
        driver.play(HOUSE)?;
        for (key, count) in [(",", 6), (",", 6 + 10 + 6), (";", 22 + 5), (";", 22), (".", 6), (".", 0)] {
            driver.tap(key)?;
            assert_eq!(driver.with_scene(hidden)?, count, "after {key}");
        }
        Ok(())
    });
}

#[test]
fn a_cutaway_is_not_saved_and_a_building_opens_ready_to_change() {
    let project = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("assets/data/kit"), project.path());
    for host in [Host::Game, Host::Editor] {
        let level = format!("{}.rgs", host.name());
        played(host, fields(project.path(), KIT), &format!(r#"{HOUSE}, Tap(","), Tap(","), Save({level:?})"#));
        let saved = std::fs::read(project.path().join(&level)).unwrap();
        assert!(!String::from_utf8_lossy(&saved).contains("Cutaway"), "{level}");
        played(host, fields(project.path(), &format!("scene: {level:?},")), WIDEN);
    }
}

#[test]
fn a_building_of_the_first_version_can_be_changed() {
    let project = tempfile::tempdir().unwrap();
    copy_folder(&repository().join("tests/samples/building-v1"), project.path());
    played(Host::Editor, fields(project.path(), r#"scene: "level.rgs","#), WIDEN);
}

#[test]
#[ignore = "needs ../shared"]
fn a_wall_of_another_kit_brings_that_kit_s_door() {
    let project = tempfile::tempdir().unwrap();
    for (kit, folder) in [("kaykit-dungeon", "dungeon"), ("kaykit-restaurant", "diner")] {
        copy_folder(&crate::support::shared(&format!("assets/{kit}")), &project.path().join(folder));
    }
    let palette = r#"palette: [
        (name: "floor", shape: Model("dungeon/floor_tile_large.gltf.glb")),
        (name: "wall", shape: Model("dungeon/wall.gltf.glb")),
        (name: "wall_doorway", shape: Model("dungeon/wall_doorway.glb")),
        (name: "wall (2)", shape: Model("diner/wall.glb")),
        (name: "wall_doorway (2)", shape: Model("diner/wall_doorway.glb")),
    ],"#;
    let steps = r#"Tool(Room), Choose(["floor", "wall"]), Press(0, 0, 0), MoveTo(8, 0, 4), Release,
        Tool(Place), Choose(["wall_doorway"]), Press(2, 2, 4.5), Release,
        Select(["Building"]), Do(Restyle("wall (2)")),
        Expect(node: "wall_doorway (2)", position: (2, 0, 4), within: 0.01, props: 8),
        Do(Restyle("wall")),
        Expect(node: "wall_doorway", position: (2, 0, 4), within: 0.01, props: 8)"#;
    played(Host::Game, fields(project.path(), palette), steps);
}
