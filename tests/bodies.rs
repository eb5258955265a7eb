//! What is seen is what plays. Physics itself is the judge.

use crate::support::{judge, stage};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::algebra::{Point3, Vector3};
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::InteractionGroups;
use fyrox::scene::graph::physics::{Intersection, RayCastOptions};

const FLOOR: &str =
    r#"(name: "Floor", shape: Box(30, 1, 30), position: (0, -0.5, 0), physics: Static, profile: (locked: true))"#;
const WEDGE: &str = "Triangles([(0, 0, -1), (0, 0, 1), (2, 1, 1), (0, 0, -1), (2, 1, 1), (2, 1, -1), \
                     (2, 0, -1), (2, 1, -1), (2, 1, 1), (2, 0, -1), (2, 1, 1), (2, 0, 1)])";

/// Rays that fall on a grid over a node meet its colliders where they meet its meshes.
fn assert_solid_as_seen(driver: &mut Driver, name: &str) -> Result<(), Error> {
    driver.wait(0.05)?;
    let node = driver.node(name)?;
    let heights = driver.with_scene(move |scene| {
        let seen = judge::triangles(&scene.graph, node);
        let (centre, half) = (seen.local_aabb().center(), seen.local_aabb().half_extents());
        let shares = [-1.3, -0.55, 0.0, 0.55, 1.3];
        let spots = shares.into_iter().flat_map(|x| shares.map(|z| (centre.x + x * half.x, centre.z + z * half.z)));
        let heights = spots.map(|(x, z)| {
            let ray = RayCastOptions {
                ray_origin: Point3::new(x, 50.0, z),
                ray_direction: -Vector3::y(),
                max_len: 100.0,
                groups: InteractionGroups::default(),
                sort_results: true,
            };
            let mut hits: Vec<Intersection> = Vec::new();
            scene.graph.physics.cast_ray(ray, &mut hits);
            let is_own = |hit: &&Intersection| {
                scene
                    .graph
                    .traverse_handle_iter(node)
                    .any(|part| part == hit.collider.to_base::<fyrox::scene::node::Node>())
            };
            (judge::height(&seen, x, z), hits.iter().find(is_own).map(|hit| hit.position.y))
        });
        heights.collect::<Vec<_>>()
    })?;
    assert!(heights.iter().any(|(seen, _)| seen.is_some()));
    for &(seen, solid) in &heights {
        let agree = seen.zip(solid).map_or(seen == solid, |(seen, solid)| (seen - solid).abs() < 0.03);
        assert!(agree, "{name} is seen at {seen:?} and solid at {solid:?}, among {heights:?}");
    }
    Ok(())
}

#[test]
fn resizing_and_its_undo_take_each_kind_of_collider_along() -> Result<(), Error> {
    let nodes = format!(
        r#"{FLOOR}, (name: "Box", shape: Box(1, 2, 3), position: (-8, 1, 0), physics: Static),
        (name: "Ball", shape: Sphere(0.5), position: (-4, 0.5, 0), physics: Static),
        (name: "Drum", shape: Cylinder(0.5, 1), position: (0, 0.5, 0), physics: Static),
        (name: "Wedge", shape: {WEDGE}, position: (3, 0, 0), physics: Static)"#
    );
    Harness::new(Host::Game, stage(&nodes, "")).run(|driver| {
        for name in ["Box", "Ball", "Drum", "Wedge"] {
            driver.play(&format!(
                r#"Select(["{name}"]), Do(Resize(1.5)), Expect(node: "{name}", scale: (1.5, 1.5, 1.5))"#
            ))?;
            for step in ["Wait(0)", "Undo", "Redo"] {
                driver.play(step)?;
                assert_solid_as_seen(driver, name)?;
            }
        }
        Ok(())
    })
}

#[test]
fn a_resized_group_takes_the_colliders_beneath_it_along() -> Result<(), Error> {
    let nodes = format!(
        r#"{FLOOR}, (name: "Group"),
        (name: "Box", shape: Box(1, 1, 1), position: (-2, 0.5, 1), physics: Static, parent: "Group"),
        (name: "Wedge", shape: {WEDGE}, position: (1, 0, -1), physics: Static, parent: "Group")"#
    );
    Harness::new(Host::Game, stage(&nodes, "")).run(|driver| {
        for step in [r#"Select(["Group"]), Do(Resize(2)), Expect(node: "Group", scale: (2, 2, 2))"#, "Undo"] {
            driver.play(step)?;
            assert_solid_as_seen(driver, "Box")?;
            assert_solid_as_seen(driver, "Wedge")?;
        }
        Ok(())
    })
}

#[test]
fn a_mirrored_body_is_solid_where_it_is_seen() -> Result<(), Error> {
    let nodes = format!(r#"{FLOOR}, (name: "Wedge", shape: {WEDGE}, position: (1, 0, 0), physics: Static)"#);
    Harness::new(Host::Game, stage(&nodes, "")).run(|driver| {
        let wedge = driver.node("Wedge")?;
        driver.with_scene(move |scene| {
            let mesh = scene.graph.find(wedge, &mut |node| node.is_mesh()).unwrap().0;
            let material = fyrox::material::Material::standard_two_sides();
            scene.graph[mesh].as_mesh_mut().surfaces_mut()[0]
                .set_material(fyrox::asset::Resource::new_embedded(material));
        })?;
        driver.play(r#"Select(["Wedge"]), Do(Mirror)"#)?;
        assert_solid_as_seen(driver, "Wedge")
    })
}

#[test]
fn a_palettes_scale_and_its_variety_reach_the_colliders() -> Result<(), Error> {
    let fields = r#"settings: (vary_scale: 0.5),
        palette: [(name: "Crate", shape: Box(1, 1, 1), scale: (2, 2, 2), physics: Static)]"#;
    Harness::new(Host::Game, stage(FLOOR, fields)).run(|driver| {
        driver.play(r#"Tool(Place), Choose(["Crate"]), Press(-2, 0, 0), Release, Press(5, 0, 0), Release"#)?;
        assert_solid_as_seen(driver, "Crate")?;
        assert_solid_as_seen(driver, "Crate 2")
    })
}

#[test]
fn a_plank_that_was_settled_against_a_wall_stays_there_in_play() -> Result<(), Error> {
    let nodes = format!(
        r#"{FLOOR}, (name: "Wall", shape: Box(1, 4, 4), position: (1.5, 2, 0), physics: Static, profile: (locked: true)),
        (name: "Plank", shape: Box(0.1, 2, 0.6), position: (0.5, 1.05, 0), rotation: (axis: (0, 0, 1), degrees: -22), physics: Dynamic)"#
    );
    Harness::new(Host::Game, stage(&nodes, "")).run(|driver| {
        driver.play(r#"Select(["Plank"]), Do(Settle)"#)?;
        let settled = driver.position("Plank")?;
        driver.wait(3.0)?;
        let played = driver.position("Plank")?;
        assert!(settled.y > 0.8 && settled.distance(played) < 0.02, "from {settled} to {played}");
        Ok(())
    })
}
