//! The command as a function, in a project's own binary.

#[path = "../../examples/own_command/game.rs"]
mod game;

use super::demo;
use crate::support::{CAMERA, output};
use fyrox::core::visitor::Visitor;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{Surface, SurfaceData, SurfaceResource};
use fyrox::scene::{Scene, base::BaseBuilder};
use std::path::Path;
use std::process::Command;

#[test]
fn it_audits_furnishes_runs_and_saves_a_level_with_scripts() {
    let (project, mut scene, mut visitor) = (demo(), Scene::new(), Visitor::new());
    let cube =
        Surface::new(SurfaceResource::new_embedded(SurfaceData::make_cube(fyrox::core::algebra::Matrix4::identity())));
    let base = BaseBuilder::new().with_name("Box").with_script(game::Balloon(6.0));
    let node = MeshBuilder::new(base).with_surfaces(vec![cube]).build(&mut scene.graph);
    scene.graph[node].set_position_xyz(0.0, 0.5, 0.0);
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_file(project.path().join("data/own.rgs")).unwrap();
    for (name, text) in [
        (
            "recipe.ron",
            r#"(items: [(name: "Wine", models: ["data/props/bottle.rgs"], rules: [On("Box")])])"#.to_owned(),
        ),
        (
            "save.ron",
            format!(r#"(scene: "data/own.rgs", {CAMERA}, steps: [Do(Furnish("recipe.ron")), Save("data/own.rgs")])"#),
        ),
        ("rise.ron", format!(r#"(scene: "data/own.rgs", {CAMERA}, steps: [Wait(1)])"#)),
    ] {
        std::fs::write(project.path().join(name), text).unwrap();
    }
    let stock = Path::new(env!("CARGO_BIN_EXE_dragger"));
    let own = stock.with_file_name("examples").join("own_command");
    let run =
        |program: &Path, line: &str| output(Command::new(program).current_dir(project.path()).args(line.split(' ')));

    // The script would lift the box off the ground, if these ran it.
    run(&own, "audit data/own.rgs").succeeded();
    assert!(run(&own, "place recipe.ron --into data/own.rgs").succeeded().stdout.contains(", 1.00, "));
    assert_eq!(run(stock, "run save.ron --host editor").code, 2);
    run(&own, "run save.ron --host editor").succeeded();
    let nodes = run(&own, "run rise.ron --json").succeeded().reports().remove(0).nodes;
    let height = |name: &str| nodes.iter().find(|node| node.name == name).unwrap().world[13];
    assert!(height("Box") > 6.0 && (height("Wine") - 1.0).abs() < 1e-4, "{nodes:?}");
}
