use super::*;
use crate::support::desktop::Desktop;
use crate::support::{command, copy_folder, output, repository};
use fyrox::core::algebra::Vector3;
use fyrox::scene::base::{LevelOfDetail, LodGroup};
use fyrox::scene::graph::physics::{Intersection, RayCastOptions};
use image::RgbImage;

#[test]
fn a_trunk_stops_a_ray_and_a_player_where_its_node_would() -> Result<(), Error> {
    let player = r#"(name: "Player", shape: Sphere(0.3), physics: Dynamic, position: (0, 1, 30))"#;
    harness(Host::Game, &stage(&format!("{FLOOR}, {player}"))).run(|driver| {
        driver.play(&lay(12.0))?;
        let distances = |driver: &mut Driver| {
            driver.wait(0.1)?;
            driver.with_scene(|scene| {
                let cast = |step: i32| {
                    let (mut hits, ray_origin) =
                        (Vec::<Intersection>::new(), Vector3::new(step as f32 * 0.2, 1.0, -20.0).into());
                    let options = RayCastOptions {
                        ray_origin,
                        ray_direction: Vector3::z(),
                        max_len: 40.0,
                        groups: Default::default(),
                        sort_results: true,
                    };
                    scene.graph.physics.cast_ray(options, &mut hits);
                    hits.first().map_or(40.0, |hit| hit.toi)
                };
                (-50..50).map(cast).collect::<Vec<f32>>()
            })
        };
        let as_nodes = distances(driver)?;
        driver.play("Change(form: Batches)")?;
        let packed = distances(driver)?;
        assert!(as_nodes.iter().filter(|&&distance| distance < 40.0).count() > 60);
        assert!(as_nodes.iter().zip(&packed).all(|(a, b)| (a - b).abs() < 0.01), "{as_nodes:?} {packed:?}");

        let (trunk, player) = (near_the_middle(driver, "Pine")?[0], driver.node("Player")?);
        driver.with_scene(move |scene| {
            let body = scene.graph[player].as_rigid_body_mut();
            body.set_position_xyz(trunk.x, 1.0, trunk.z - 1.5);
            body.set_gravity_scale(0.0);
            body.set_lin_vel(Vector3::z() * 2.0);
        })?;
        driver.wait(1.5)?;
        assert!(
            (0.6..1.0).contains(&(trunk.z - driver.position("Player")?.z as f32)),
            "{}",
            driver.position("Player")?
        );

        driver.play(&format!("Select([{WOOD:?}]), Do(Delete)"))?;
        assert!(distances(driver)?.iter().filter(|&&distance| distance < 40.0).count() <= 4);
        Ok(())
    })
}

fn share_that_differs(a: &RgbImage, b: &RgbImage) -> f64 {
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 12);
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / f64::from(a.width() * a.height())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_wood_looks_the_same_in_both_forms() -> Result<(), Error> {
    // A tower is tall from near by, and a ball from afar.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("forest-pictures");
    copy_folder(&repository().join("assets/data/props"), &folder.join("data/props"));
    let tower = r#"(name: "Tower"), (name: "Near", parent: "Tower", shape: Box(0.6, 3, 0.6), position: (0, 1.5, 0)),
        (name: "Far", parent: "Tower", shape: Sphere(0.5), position: (0, 0.5, 0))"#;
    harness(Host::Game, &fields(&folder, tower)).run(|driver| {
        let [tower, near, far] = ["Tower", "Near", "Far"].map(|name| driver.node(name).unwrap());
        driver.with_scene(move |scene| {
            let z_far =
                scene.graph.linear_iter().find(|node| node.is_camera()).unwrap().as_camera().projection().z_far();
            let levels = vec![
                LevelOfDetail::new(0.0, 16.0 / z_far, vec![near]),
                LevelOfDetail::new(16.0 / z_far, 1.0, vec![far]),
            ];
            scene.graph[tower].set_lod_group(Some(LodGroup { levels }));
        })?;
        driver.play(r#"Save("data/tower.rgs")"#)
    })?;

    let palette = r#"settings: (brush_spin: 180, brush_scale: 0.3), palette: [(name: "Pine", shape: Model("data/props/tree.rgs"), spacing: 5),
        (name: "Stone", shape: Model("data/tower.rgs"), spacing: 3)]"#;
    let steps = format!(
        r#"{}, Camera(eye: (0, 6, 20), target: (0, 0, 5), fov: 60), MoveToPixel(1, 1), Select([]), Snapshot("nodes"),
        Select([{WOOD:?}]), Change(form: Batches), Select([]), Snapshot("batches"),
        Select([{WOOD:?}]), Change(entry: "Pine", draw_distance: 12), Select([]), Snapshot("near"), Select([{WOOD:?}]), Do(Delete)"#,
        lay(14.0)
    );
    let text = format!("(nodes: [{FLOOR}], viewport: (640, 400), {palette}, {ABOVE}, steps: [{steps}])");
    std::fs::write(folder.join("a.ron"), text).unwrap();
    let (desktop, flags) = (Desktop::open("800x600"), ["run", "a.ron", "--host", "game", "--screenshot", "."]);
    output(desktop.on_display(command().args(flags).current_dir(&folder))).succeeded();
    let [as_nodes, batches, near, bare] = ["01-nodes", "02-batches", "03-near", "04-end"]
        .map(|name| image::open(folder.join(format!("a-{name}.png"))).unwrap().to_rgb8());
    let [by_form, by_distance, by_wood] = [&batches, &near, &bare].map(|other| share_that_differs(&as_nodes, other));
    assert!(by_form < 0.002 && by_distance > 0.03 && by_wood > by_distance + 0.03, "{by_form} {by_distance} {by_wood}");
    Ok(())
}
