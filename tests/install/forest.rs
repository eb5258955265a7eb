//! A game from Fyrox's template, in a forest of batches.

use super::project::{Project, Source, cargo, folder, succeed};
use crate::support::desktop::{Desktop, wait_for};
use crate::support::{copy_folder, repository, stage};
use dragger_test::{Harness, Host};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
use fyrox::scene::light::{BaseLightBuilder, directional::DirectionalLightBuilder};
use fyrox::scene::rigidbody::{RigidBodyBuilder, RigidBodyType};

/// The player starts this far before a trunk.
const RUN_UP: f32 = 3.0;

fn write_scenes() {
    let scenes = folder().join("forest");
    copy_folder(&repository().join("assets/data/props"), &scenes.join("data/props"));
    let tree = r#"(name: "Crown", shape: Model("data/props/tree.rgs")),
        (name: "Trunk", shape: Cylinder(0.3, 2), position: (0, 1, 0), physics: Static, mesh: false)"#;
    let project = format!("project: {scenes:?}");
    Harness::new(Host::Game, stage(tree, &project)).run(|driver| driver.play(r#"Save("data/pine.rgs")"#)).unwrap();

    let floor = r#"(name: "Floor", shape: Box(400, 1, 400), position: (0, -0.5, 0), physics: Static)"#;
    let fields = format!(
        r#"{project}, camera: (eye: (0, 60, 0), target: (0, 0, 0), up: (0, 0, -1), ortho_height: 400),
        palette: [(name: "Pine", shape: Model("data/pine.rgs"), spacing: 5, draw_distance: 60)]"#
    );
    let made = Harness::new(Host::Game, stage(floor, &fields)).run(|driver| {
        driver.play(
            r#"Tool(Area), Choose(["Pine"]), Press(-160, 0, -160), Release, Press(160, 0, -160), Release, Press(160, 0, 160), Release,
            DoubleClick(-160, 0, 160), Wait(2), Tool(Select), Change(form: Nodes), Wait(2)"#,
        )?;
        let (trunk, floor) = (driver.position("Pine 700")?.as_vec3(), driver.node("Floor")?);
        driver.play("Undo")?;
        assert!(driver.report()?.props > 2000 && driver.report()?.nodes.len() < 100);
        std::fs::write(scenes.join("trunk.txt"), trunk.z.to_string()).unwrap();
        driver.with_scene(move |scene| {
            let graph = &mut scene.graph;
            let camera = CameraBuilder::new(BaseBuilder::new()).build(graph);
            graph[camera].set_position_xyz(1.0, 0.7, -3.0);
            let shape = ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::cuboid(0.3, 0.3, 0.3)).build(graph);
            let player = RigidBodyBuilder::new(BaseBuilder::new().with_name("Player").with_child(camera).with_child(shape));
            let player = player.with_body_type(RigidBodyType::Dynamic).with_locked_rotations(true);
            let player = player.with_gravity_scale(0.0).with_can_sleep(false).build(graph);
            graph[player].set_position_xyz(trunk.x, 1.0, trunk.z - RUN_UP);
            let sun = DirectionalLightBuilder::new(BaseLightBuilder::new(BaseBuilder::new()).with_scatter_enabled(false)).build(graph);
            graph[sun].set_rotation(UnitQuaternion::from_axis_angle(&Vector3::x_axis(), -0.6));
            graph.link_nodes(player, graph[floor].parent());
graph.link_nodes(sun, graph[floor].parent());
        })?;
        driver.play(r#"Save("data/scene.rgs")"#)
    });
    made.unwrap();
}

/// How far past the trunk the player is after a walk of 6 m, and how many pixels are green.
fn walk(project: &Project) -> (f32, usize) {
    succeed(cargo(&project.path).args(["build", "-p", "executor"]));
    let (mut desktop, walked) = (Desktop::open("1280x720"), project.path.join("walked-2.txt"));
    let _ = std::fs::remove_file(&walked);
    desktop.start(&mut project.command("executor"));
    let number = |file| std::fs::read_to_string(file).ok()?.parse::<f32>().ok();
    let past = wait_for("the player", || number(&walked)) - number(&project.path.join("trunk.txt")).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(3));
    desktop.keep_screenshot("install-forest");
    let is_green =
        |pixel: &&image::Rgb<u8>| pixel[1] > pixel[0].saturating_add(10) && pixel[1] > pixel[2].saturating_add(10);
    (past, desktop.screenshot().pixels().filter(is_green).count())
}

#[test]
#[ignore = "builds the engine again"]
fn with_the_line_a_player_sees_the_trees_and_is_stopped_by_a_trunk() {
    write_scenes();
    let project = Project::of(Source::Git, "forest");
    std::fs::write(project.path.join("game/src/lib.rs"), format!("pub use fyrox;\n{}", include_str!("walker.rs")))
        .unwrap();
    let (past, green) = walk(&project);
    assert!(past > 1.0 && green < 1000, "without the line: {past} m, {green} pixels");

    project.add_the_game_plugin();
    let (past, green) = walk(&project);
    assert!((-0.8..-0.4).contains(&past) && green > 20_000, "with the line: {past} m, {green} pixels");
}
