//! The kinds of node that a scenario file cannot declare.

use crate::support::{CRATE, NO_SNAP, SLAB, judge, on_both_hosts, repository, stage};
use dragger_fyrox::{Profile, profile_of, set_profile};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox::core::pool::Handle;
use fyrox::core::visitor::{Visit, Visitor};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::{Collider, ColliderShape};
use fyrox::scene::dim2::rectangle::RectangleBuilder;
use fyrox::scene::mesh::buffer::{TriangleBuffer, VertexBuffer};
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceData, SurfaceResource};
use fyrox::scene::mesh::vertex::AnimatedVertex;
use fyrox::scene::mesh::{BatchingMode, MeshBuilder};
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::RigidBodyType;
use fyrox::scene::terrain::Terrain;

fn props() -> String {
    format!("project: {:?}", repository().join("assets"))
}

/// A node and all beneath it as a file would have them, which includes what is marked as changed.
fn serialised(driver: &mut Driver, name: &str) -> Result<Vec<String>, Error> {
    let top = driver.node(name)?;
    driver.with_scene(move |scene| {
        let write = |(_, node): (_, &Node)| {
            let mut visitor = Visitor::new();
            node.clone_box().visit("Node", &mut visitor).unwrap();
            visitor.save_ascii_to_string()
        };
        scene.graph.traverse_iter(top).map(write).collect()
    })
}

#[test]
fn cancel_and_undo_leave_no_mark_on_a_prefab_instance() {
    let nodes = r#"(name: "Roof", shape: Box(6, 0.1, 6), position: (5, 0.7, 0)), (name: "Crate", shape: Model("data/props/crate.rgs"))"#;
    on_both_hosts(
        &stage(
            nodes,
            &format!(
                "{}, preset: Build, camera: (eye: (2, 1.2, 14), target: (2, 0, 0)), settings: (use_ground: true)",
                props()
            ),
        ),
        |driver| {
            let node = driver.node("Crate")?;
            driver.with_scene(move |scene| {
                let transform = scene.graph[node].local_transform_mut();
                fyrox::core::variable::mark_inheritable_properties_non_modified(transform, &[]);
            })?;
            let before = serialised(driver, "Crate")?;
            let drag = r#"Press(0.2, 0.8, 0.46), AimAt(-2, 0, 0), Tap("R"), Tap("Ctrl+D"), AimAt(5, 0, 0), Expect(readout_contains: "Blocked by Roof")"#;
            driver.play(&format!(r#"{drag}, Tap("Escape"), Release"#))?;
            assert!(serialised(driver, "Crate")? == before, "after a cancel");
            driver.play(&format!("{drag}, AimAt(-4, 0, 0), Release"))?;
            let after = serialised(driver, "Crate")?;
            assert!(after[0] != before[0] && after[1..] == before[1..], "only the root changes");
            driver.play("Undo")?;
            assert!(serialised(driver, "Crate")? == before, "after an undo");
            driver.play("Redo")?;
            assert!(serialised(driver, "Crate")? == after, "after a redo");
            Ok(())
        },
    );
}

#[test]
fn a_stamp_is_whole_and_its_own() {
    let nodes = r#"(name: "Group"), (name: "Table", shape: Model("data/props/table.rgs"), parent: "Group")"#;
    on_both_hosts(&stage(nodes, &props()), |driver| {
        driver.play(r#"Press(0.3, 0.9, 0.2), AimAt(4, 0, 0), Tap("Ctrl+D"), AimAt(0, 0, 3), Release, Expect(node: "Table 2", parent: "Group")"#)?;
        let tables = [driver.node("Table")?, driver.node("Table 2")?];
        driver.with_scene(move |scene| {
            let graph = &scene.graph;
            let [original, copy] = tables.map(|table| graph.traverse_iter(table).collect::<Vec<_>>());
            assert_eq!(copy.len(), 3);
            for ((_, a), (handle, b)) in original.iter().zip(&copy) {
                assert!(a.instance_id() != b.instance_id() && graph.id_to_node_handle(b.instance_id()) == Some(handle));
                assert!(
                    a.resource() == b.resource() && a.original_handle_in_resource() == b.original_handle_in_resource()
                );
                assert!(!a.is_mesh() || a.as_mesh().surfaces()[0].data() == b.as_mesh().surfaces()[0].data());
            }
            let collider = copy.iter().find_map(|(_, node)| node.cast::<Collider>()).unwrap();
            let ColliderShape::Trimesh(shape) = collider.shape() else { panic!("the table's collider is its mesh") };
            assert_eq!(graph[shape.sources[0].0].parent(), tables[1]);
            assert_eq!(collider.collision_groups(), Default::default());
        })?;
        driver.play(r#"Tap("Delete"), Expect(node: "Table 2", position: (4, 0, 0), node_count: 2)"#)
    });
}

#[test]
fn a_held_body_pushes_nothing_and_is_dynamic_again_afterwards() {
    let nodes = r#"(name: "Floor", shape: Box(20, 1, 20), position: (0, -0.5, 0), physics: Static),
        (name: "Crate", shape: Box(1, 1, 1), position: (0, 0.5, 0), physics: Dynamic),
        (name: "Pin", shape: Box(0.3, 0.3, 0.3), position: (3, 0.15, -0.3), physics: Dynamic)"#;
    let run = Harness::new(Host::Game, stage(nodes, NO_SNAP)).run(|driver| {
        driver.play(r#"Press(0.2, 1, -0.1), AimAt(3, 0, 0), Wait(1), Expect(node: "Pin", position: (3, 0.15, -0.3), within: 0.003)"#)?;
        driver.play(r#"AimAt(5, 0, 2), Release, Wait(2), Expect(node: "Crate", position: (5, 0.5, 2), within: 0.005)"#)?;
        let node = driver.node("Crate")?;
        assert_eq!(driver.with_scene(move |scene| scene.graph[node].as_rigid_body().body_type())?, RigidBodyType::Dynamic);
        Ok(())
    });
    run.unwrap();
}

#[test]
fn a_nested_prefab_is_one_prop_and_passes_its_profile_on() {
    let folder = tempfile::tempdir().unwrap();
    let save = |nodes: &str, name: &str| {
        std::fs::write(
            folder.path().join("make.ron"),
            format!("(nodes: [{nodes}], {}, steps: [Save(\"{name}\")])", crate::support::CAMERA),
        )
        .unwrap();
        crate::support::run(folder.path().join("make.ron"), &[]).succeeded();
    };
    save(
        r#"(name: "Cup", shape: Box(1, 1, 1), position: (0, 0.5, 0), profile: (sink: 0.25, surface_align: false))"#,
        "cup.rgs",
    );
    save(
        r#"(name: "Left", shape: Model("cup.rgs")), (name: "Right", shape: Model("cup.rgs"), position: (2, 0, 0))"#,
        "pair.rgs",
    );
    let scenario = folder.path().join("play.ron");
    let steps = r#"Press(0.2, 1, -0.1), AimAt(4, 0, 2), Release, Expect(node: "Pair", position: (3, -0.25, 2), selection: ["Pair"]),
        DoubleClick(3.2, 0.75, 2), Expect(selection: ["Left"]), DoubleClick(3.2, 0.75, 2), Expect(selection: ["Cup#1"])"#;
    std::fs::write(
        &scenario,
        format!(
            "(nodes: [(name: \"Pair\", shape: Model(\"pair.rgs\"))], {}, steps: [{steps}])",
            crate::support::CAMERA
        ),
    )
    .unwrap();
    for host in ["game", "editor"] {
        crate::support::run(&scenario, &["--host", host]).succeeded();
    }
}

#[test]
fn an_instances_own_field_does_not_hide_its_prefabs_others() {
    let run = Harness::new(Host::Game, stage(r#"(name: "Stool", shape: Model("data/props/stool.rgs"))"#, &props()))
        .run(|driver| {
            let node = driver.node("Stool")?;
            let profile = driver.with_scene(move |scene| {
                let (mut inherited, mut own) = (Profile::default(), Profile::default());
                (inherited.sink, inherited.locked, own.locked) = (Some(0.5), Some(true), Some(false));
                let model = scene.graph[node].resource().unwrap();
                let mut prefab = model.data_ref().get_scene().clone_one_to_one().0;
                set_profile(&mut prefab.graph[scene.graph[node].original_handle_in_resource()], &inherited);
                *model.data_ref() = fyrox::resource::model::Model::new(fyrox::graph::NodeMapping::UseHandles, prefab);
                set_profile(&mut scene.graph[node], &own);
                profile_of(&scene.graph[node])
            })?;
            assert_eq!((profile.sink, profile.locked), (Some(0.5), Some(false)));
            Ok(())
        });
    run.unwrap();
}

#[test]
fn fbx_pivots_and_pre_rotations_are_kept_and_the_prop_still_rests() {
    let ramp =
        r#"(name: "Ramp", shape: Box(6, 0.5, 4), position: (5, 1, 0), rotation: (axis: (0, 0, 1), degrees: 30))"#;
    on_both_hosts(&stage(&format!("{ramp}, {CRATE}"), NO_SNAP), |driver| {
        let (ramp, node) = (driver.node("Ramp")?, driver.node("Crate")?);
        let (before, after) =
            (UnitQuaternion::from_euler_angles(-1.2, 0.3, 0.0), UnitQuaternion::from_euler_angles(0.2, 0.0, 0.7));
        driver.with_scene(move |scene| {
            let transform = scene.graph[node].local_transform_mut();
            transform
                .set_pre_rotation(before)
                .set_post_rotation(after)
                .set_rotation_pivot(Vector3::new(0.3, -0.2, 0.1));
            transform
                .set_scaling_pivot(Vector3::new(0.1, 0.1, 0.0))
                .set_rotation_offset(Vector3::y())
                .set_scale(Vector3::new(1.0, 1.5, 0.8));
        })?;
        let at = driver.position("Crate")?;
        driver.play(&format!("Press({}, {}, {}), AimAt(4.875, 1.21651, 0), Tap(\"R\"), Release", at.x, at.y, at.z))?;
        driver.with_scene(move |scene| {
            let (prop, target) = (judge::triangles(&scene.graph, node), judge::triangles(&scene.graph, ramp));
            assert!(judge::touches(&prop, &target) && !judge::is_sunk(&prop, &target));
            let (world, normal) = (judge::world_matrix(&scene.graph, node), glam::vec3(-0.5, 0.75_f32.sqrt(), 0.0));
            assert!((0..3).any(|axis| world.col(axis).truncate().normalize().dot(normal).abs() > 0.99999));
            assert_eq!(**scene.graph[node].local_transform().pre_rotation(), before);
        })
    });
}

#[test]
fn a_skinned_mesh_counts_as_it_is_posed() {
    let nodes = format!(
        r#"{CRATE}, (name: "Beast", position: (4, 0, 0)), (name: "Bone", position: (0, 1, 0), parent: "Beast")"#
    );
    on_both_hosts(&stage(&nodes, ""), |driver| {
        let (beast, bone) = (driver.node("Beast")?, driver.node("Bone")?);
        driver.with_scene(move |scene| {
            let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
            let vertex = |(x, z)| AnimatedVertex {
                position: Vector3::new(x, 0.0, z),
                bone_weights: [1.0, 0.0, 0.0, 0.0],
                ..Default::default()
            };
            let triangles =
                TriangleBuffer::new([[0, 1, 2], [0, 2, 3]].map(fyrox::core::math::TriangleDefinition).to_vec());
            let data = SurfaceResource::new_embedded(SurfaceData::new(
                VertexBuffer::new(4, corners.map(vertex).to_vec()).unwrap(),
                triangles,
            ));
            let skin = MeshBuilder::new(BaseBuilder::new().with_name("Skin"))
                .with_surfaces(vec![SurfaceBuilder::new(data).with_bones(vec![bone]).build()]);
            let skin = skin.build(&mut scene.graph);
            scene.graph.link_nodes(skin, beast);
        })?;
        driver.play(r#"Press(0.2, 1, -0.1), AimAt(4, 1, 0), Expect(node: "Crate", position: (4, 1.5, 0)), Tap("Escape"), Release"#)?;
        driver.play(r#"Select(["Beast"]), Press(4.3, 1, 0.2), AimAt(-3, 0, 0), Tap("Ctrl+D"), AimAt(-3, 0, 4), Release, Expect(node: "Beast 2", position: (-3, -1, 0))"#)?;
        let (skin, bone) = (driver.node("Skin#2")?, driver.node("Bone#2")?);
        assert_eq!(driver.with_scene(move |scene| scene.graph[skin].as_mesh().surfaces()[0].bones().to_vec())?, [bone]);
        Ok(())
    });
}

#[test]
fn a_static_batch_is_undone_while_a_member_moves() {
    let nodes = format!(
        r#"(name: "Batch", shape: Triangles([])), {SLAB}, (name: "Crate", shape: Box(1, 1, 1), position: (0, 0.5, 0), parent: "Batch")"#
    );
    on_both_hosts(&stage(&nodes, ""), |driver| {
        let batch = driver.node("Batch")?;
        let mode = |driver: &mut Driver| driver.with_scene(move |scene| scene.graph[batch].as_mesh().batching_mode());
        driver.with_scene(move |scene| scene.graph[batch].as_mesh_mut().set_batching_mode(BatchingMode::Static))?;
        driver.play("Press(0.2, 1, -0.1), AimAt(4, 0.5, 1)")?;
        assert_eq!(mode(driver)?, BatchingMode::None);
        driver.play(r#"Release, Expect(node: "Crate", position: (4, 1, 1))"#)?;
        assert_eq!(mode(driver)?, BatchingMode::Static);
        Ok(())
    });
}

#[test]
fn the_aim_falls_through_a_hole_in_terrain_and_follows_sculpting() {
    let terrain = r#"(name: "Hill", shape: Terrain(size: (6, 6), heights: [[1, 1, 1], [1, 1, 1], [1, 1, 1]]), position: (2, 0, -3))"#;
    on_both_hosts(
        &stage(&format!("{terrain}, {CRATE}"), &format!("{NO_SNAP}, camera: (eye: (3, 14, 3), target: (3, 0, 0))")),
        |driver| {
            let hill = driver.node("Hill")?;
            driver.with_scene(move |scene| {
                let terrain = scene.graph[hill].cast_mut::<Terrain>().unwrap();
                terrain.set_holes_enabled(true);
                terrain.chunks_ref()[0].hole_mask().unwrap().data_ref().modify().data_mut()[0] = 0;
                terrain.for_each_height_map_pixel(|height, _| *height = 2.0);
            })?;
            driver.play(
                r#"Press(0.2, 1, -0.1), AimAt(3.5, 0, -1.8), Expect(node: "Crate", position: (3.5, 0.5, -1.8))"#,
            )?;
            driver.play(r#"AimAt(6.5, 2, -1.5), Expect(node: "Crate", position: (6.5, 2.5, -1.5))"#)
        },
    );
}

#[test]
fn a_2d_scene_drags_freely_and_keeps_its_layers() {
    on_both_hosts(
        &stage(r#"(name: "Layer")"#, "camera: (eye: (0, 0, -5), target: (0, 0, 0), ortho_height: 10)"),
        |driver| {
            let layer = driver.node("Layer")?;
            driver.with_scene(move |scene| {
                for (name, depth, size) in [("Tile", 0.25, 1.0), ("Backdrop", 0.5, 8.0)] {
                    let node: Handle<Node> =
                        RectangleBuilder::new(BaseBuilder::new().with_name(name)).build(&mut scene.graph).to_base();
                    scene.graph[node]
                        .local_transform_mut()
                        .set_position(Vector3::z() * depth)
                        .set_scale(Vector3::repeat(size));
                    scene.graph.link_nodes(node, layer);
                }
            })?;
            driver.play(
                r#"Press(0.05, 0.05, 0.25), MoveTo(2.2, -2.9, 0.25), Expect(node: "Tile", position: (2, -3, 0.25))"#,
            )?;
            driver.play(
                r#"Tap("R"), Expect(node: "Tile", position: (2, -3, 0.25), rotation: (axis: (0, 0, -1), degrees: 90))"#,
            )
        },
    );
}
