//! Other people's levels and models, and the demo.

use crate::support::{NO_SNAP, judge, on_both_hosts, repository, shared, stage};
use fyrox::scene::collider::Collider;

#[test]
#[ignore = "needs ../shared"]
fn a_fish_folly_tile_takes_its_collider_along_and_rests_on_another() {
    let project = shared("assets/fish-folly");
    on_both_hosts(&stage("", &format!("project: {project:?}, scene: \"data/maps/scene.rgs\", {NO_SNAP}")), |driver| {
        let (tile, other) = (driver.node("CenterTile#1")?, driver.node("CenterTile#3")?);
        let parts = move |scene: &mut fyrox::scene::Scene| {
            let collider = scene.graph[tile]
                .children()
                .iter()
                .find(|&&child| scene.graph[child].cast::<Collider>().is_some())
                .unwrap();
            assert!(scene.graph[tile].is_rigid_body());
            (
                judge::triangles(&scene.graph, tile),
                judge::triangles(&scene.graph, other),
                judge::world_matrix(&scene.graph, *collider).w_axis.truncate(),
            )
        };
        let (shape, target, collider) = driver.with_scene(parts)?;
        let [from, to] = [&shape, &target].map(|mesh| mesh.local_aabb().center().with_y(mesh.local_aabb().maxs.y));
        let triple = |point: glam::Vec3| format!("{}, {}, {}", point.x, point.y, point.z);
        driver.play(&format!(
            "Camera(eye: ({}), target: ({}))",
            triple(from.midpoint(to) + glam::vec3(1.0, 14.0, 4.0)),
            triple(from.midpoint(to))
        ))?;
        driver.play(&format!(
            "Press({}), AimAt({}), Release, Expect(selection: [\"CenterTile#1\"], undo_depth: 1)",
            triple(from),
            triple(to)
        ))?;

        let (moved, target, moved_collider) = driver.with_scene(parts)?;
        assert!(judge::touches(&moved, &target) && !judge::is_sunk(&moved, &target));
        assert!((moved.local_aabb().mins.y - to.y).abs() <= 1e-3);
        let travel = moved.local_aabb().center() - shape.local_aabb().center();
        assert!(travel.length() > 1.0 && (moved_collider - collider).abs_diff_eq(travel, 1e-3));
        Ok(())
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_kaykit_barrel_goes_onto_a_kaykit_table() {
    let project = shared("assets/kaykit-dungeon");
    let nodes = r#"(name: "Table", shape: Model("table_long.gltf.glb"), position: (4, 0, 0)), (name: "Barrel", shape: Model("barrel_small.gltf.glb"))"#;
    on_both_hosts(&stage(nodes, &format!("project: {project:?}")), |driver| {
        driver.play(r#"Press(0, 0.6, 0), AimAt(4.2, 1, -0.8), Release, Expect(node: "Barrel", position: (4, 1, -1), resting: true)"#)
    });
}

#[test]
fn every_prop_of_the_demo_rests() {
    on_both_hosts(
        &stage(
            "",
            &format!(
                "project: {:?}, scene: \"data/demo.rgs\", settings: (use_ground: false)",
                repository().join("assets")
            ),
        ),
        |driver| {
            let names: Vec<String> =
                driver.report()?.nodes.into_iter().filter(|node| node.parent.is_none()).map(|node| node.name).collect();
            assert!(names.len() > 24);
            driver.play("Expect(findings: 0)")?;
            for name in
                names.iter().filter(|name| !["Sun", "Overview", "Cottage", "Road", "Wood"].contains(&name.as_str()))
            {
                driver.play(&format!("Expect(node: {name:?}, resting: true)"))?;
            }
            driver.play(
                r#"Press(0.2, 1, 2.9), AimAt(-3, 0.92, 1.1), Release, Expect(node: "Crate", rests_on: ["Table"], findings: 0)"#,
            )
        },
    );
}

#[test]
fn the_benchmark_loads_audits_and_drags_a_level() {
    let mut command = crate::support::command();
    command.args(["bench", "--tiny", "--json", "--level"]).arg(repository().join("assets/data/demo.rgs"));
    let line: serde_json::Value =
        serde_json::from_str(&crate::support::output(&mut command).succeeded().stdout).unwrap();
    assert_eq!((&line["scene"], &line["props"]), (&"level".into(), &337.into()));
    for field in ["update", "update_p99", "update_max", "bare_ray", "load", "audit"] {
        assert!(line[field].as_f64().unwrap() > 0.0, "{field}: {line}");
    }
}
