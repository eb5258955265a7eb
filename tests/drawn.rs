//! What is hit is what the camera draws, and input means the same on every display.

use crate::building::world;
use crate::support::{CRATE, NO_SNAP, on_both_hosts, stage};
use dragger_core::{Lens, View};
use dragger_fyrox::build::BuildMode;
use dragger_fyrox::internal::view_of;
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Hud, Preferences};
use fyrox::core::algebra::{Matrix4, Vector2};
use fyrox::core::math::Rect;
use fyrox::event::{DeviceId, Event, MouseScrollDelta, TouchPhase, WindowEvent};
use fyrox::graph::SceneGraph;
use fyrox::gui::UserInterface;
use fyrox::gui::message::{KeyboardModifiers, OsEvent};
use fyrox::scene::Scene;
use fyrox::scene::base::{BaseBuilder, LevelOfDetail, LodGroup};
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::collider::BitMask;
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::{Surface, SurfaceData, SurfaceResource};
use glam::{DVec2, DVec3, dvec2, dvec3};

#[test]
fn levels_of_detail_are_one_prop_with_the_nearest_ones_shape() {
    let rock = r#"(name: "Rock", position: (4, 0, 0)),
        (name: "Near", parent: "Rock", shape: Box(2, 1, 2), position: (0, 0.5, 0)),
        (name: "Far", parent: "Rock", shape: Box(2.2, 1.5, 2.2), position: (0, 0.75, 0))"#;
    on_both_hosts(&stage(&format!("{CRATE}, {rock}"), NO_SNAP), |driver| {
        let [rock, near, far] = [driver.node("Rock")?, driver.node("Near")?, driver.node("Far")?];
        driver.with_scene(move |scene| {
            let levels = vec![LevelOfDetail::new(0.5, 1.0, vec![far]), LevelOfDetail::new(0.0, 0.5, vec![near])];
            scene.graph[rock].set_lod_group(Some(LodGroup { levels }));
        })?;
        driver.play(
            r#"Expect(findings: 0), Press(4, 1, 0), AimAt(5, 0, 0), Release, Expect(node: "Rock", position: (5, 0, 0)),
            Press(0, 1, 0), AimAt(5, 1, 0), Release, Expect(node: "Crate", position: (5, 1.5, 0))"#,
        )
    });
}

#[test]
fn nothing_is_hit_or_left_beyond_the_far_plane() {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building);
    *build.preferences_mut() = Preferences::default();
    add_slab(&mut scene, &mut build, dvec3(0.0, 1.0, -60.0));
    build.set_crosshair(true);
    build.hold(&mut scene.graph, "Crate").unwrap();
    let view =
        View::looking_at(DVec3::Y * 3.0, dvec3(0.0, 1.0, -60.0), Lens::Perspective { fov: 1.0 }, DVec2::splat(600.0));
    for (far, depths) in [(100.0, 55.0..65.0), (40.0, 35.0..40.0)] {
        build.update(&mut scene.graph, view.with_far(far), 0.0);
        assert!(depths.contains(&-build.placement().unwrap().pivot.z), "{:?}", build.placement());
    }
}

/// A 6 × 1 × 6 m slab, which only cameras with the second bit of their mask draw.
fn add_slab(scene: &mut Scene, build: &mut BuildMode<u32>, at: DVec3) {
    let shape = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&[6.0, 1.0, 6.0].into()));
    let surfaces = vec![Surface::new(SurfaceResource::new_embedded(shape))];
    let slab = MeshBuilder::new(BaseBuilder::new()).with_surfaces(surfaces).build(&mut scene.graph);
    scene.graph[slab].set_position_xyz(at.x as f32, at.y as f32, at.z as f32);
    scene.graph[slab].render_mask.set_value_and_mark_modified(BitMask(2));
    scene.graph.update_hierarchical_data();
    build.building_mut().index_mut().refresh(&scene.graph);
}

#[test]
fn a_game_cameras_mask_and_rectangle_are_followed() {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building);
    *build.preferences_mut() = Preferences::default();
    add_slab(&mut scene, &mut build, dvec3(0.0, 1.5, 0.0));
    // The top right quarter of the frame, looking straight down.
    let camera =
        CameraBuilder::new(BaseBuilder::new()).with_viewport(Rect::new(0.5, 0.5, 0.5, 0.5)).build(&mut scene.graph);
    scene.graph[camera].set_position_xyz(0.0, 10.0, 0.0);
    scene.graph[camera].set_rotation_angles(std::f32::consts::FRAC_PI_2, 0.0, 0.0);
    scene.graph.update_hierarchical_data();
    build.hold(&mut scene.graph, "Crate").unwrap();
    build.handle(&mut scene.graph, &Input::Os(OsEvent::CursorMoved { position: Vector2::new(600.0, 150.0) }));
    for (mask, height) in [(3, 2.5), (1, 0.5)] {
        scene.graph[camera].render_mask.set_value_and_mark_modified(BitMask(mask));
        let view = view_of(&scene.graph[camera], Vector2::new(800.0, 600.0));
        build.update(&mut scene.graph, view, 0.0);
        assert!(build.placement().unwrap().pivot.abs_diff_eq(DVec3::Y * height, 1e-4), "{:?}", build.placement());
    }
}

fn holding(scale_factor: f64) -> (Scene, BuildMode<u32>) {
    let (mut scene, building) = world();
    let mut build = BuildMode::new(building);
    *build.preferences_mut() = Preferences::default();
    build.set_crosshair(true);
    build.hold(&mut scene.graph, "Crate").unwrap();
    let view =
        View::looking_at(dvec3(0.0, 6.0, 6.0), DVec3::ZERO, Lens::Perspective { fov: 1.0 }, dvec2(1600.0, 1200.0));
    build.update(&mut scene.graph, view.with_scale_factor(scale_factor), 0.0);
    (scene, build)
}

#[test]
fn a_hundred_pixels_of_the_wheel_spin_as_far_as_a_notch() {
    let delta = MouseScrollDelta::PixelDelta((0.0, 2.0).into());
    let event = WindowEvent::MouseWheel { device_id: DeviceId::dummy(), delta, phase: TouchPhase::Moved };
    let from_window = Input::from_event(&Event::WindowEvent { window_id: 0.into(), event }).unwrap();
    for (input, times) in [(from_window, 50), (Input::Os(OsEvent::MouseWheel(0.0, 20.0)), 5)] {
        let (mut scene, mut build) = holding(1.0);
        let modifiers = KeyboardModifiers { control: true, ..Default::default() };
        build.handle(&mut scene.graph, &Input::Os(OsEvent::KeyboardModifiers(modifiers)));
        (0..times).for_each(|_| _ = build.handle(&mut scene.graph, &input));
        assert!((build.placement().unwrap().rotation.to_axis_angle().1.to_degrees() - 15.0).abs() < 0.01);
    }
}

#[test]
fn a_games_hints_grow_with_the_scale_factor() {
    let [plain, dense] = [1.0, 2.0].map(|scale_factor| {
        let size = Vector2::new(1600.0, 1200.0);
        let mut ui = UserInterface::new(size);
        let mut hud = Hud::over_screen(&mut ui);
        for _ in 0..4 {
            hud.show(&mut ui, holding(scale_factor).1.hud());
            while ui.poll_message().is_some() {}
            ui.update(size, 0.1, &Default::default());
        }
        let hints = ui.find_by_name_from_root("DraggerHints").unwrap().1.screen_bounds();
        assert!(
            (hints.center().x - 800.0).abs() < 4.0 && (hints.right_bottom_corner().y - 1200.0).abs() < 10.0,
            "{hints:?}"
        );
        hints.h()
    });
    assert!((1.8..2.2).contains(&(dense / plain)), "{plain} and {dense}");
}
