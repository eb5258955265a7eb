//! Hosts the core on another ECS. A crate is pressed, dragged onto a slab and spun.
//!
//! A host has three jobs: answer the [`Scene`] queries, describe the [`Prop`], and write each [`Pose`].

use dragger_core::glam::{DAffine3, DQuat, DVec2, DVec3};
use dragger_core::{Bounds, Drag, Gesture, Hit, Input, Lens, Mesh, Pose, Prop, Ray, Scene, Settings, Solid, View};
use hecs::{Entity, World};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
struct Transform {
    position: DVec3,
    rotation: DQuat,
}

impl Transform {
    fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }
}

/// The world's solids in a plain list. A large world would use `dragger_core::SolidSet`.
struct Solids(Vec<Solid<Entity>>);

impl Solids {
    fn of(world: &World) -> Self {
        let mut query = world.query::<(&Transform, &Arc<Mesh>)>();
        Self(
            query
                .iter()
                .map(|(entity, (transform, mesh))| Solid::new(entity, mesh.clone(), transform.affine()))
                .collect(),
        )
    }
}

impl Scene for Solids {
    type Id = Entity;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Entity>) -> bool) -> Option<Hit<'_, Entity>> {
        let hits = self.0.iter().filter(|solid| accept(solid)).filter_map(|solid| solid.cast_ray(ray, reach));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Entity>)) {
        self.0.iter().filter(|solid| solid.bounds().intersects(region)).for_each(visit);
    }
}

fn write(world: &mut World, start: Transform, pose: &Pose<Entity>) -> Option<()> {
    *world.query_one_mut::<&mut Transform>(pose.id).ok()? =
        Transform { position: pose.position, rotation: pose.turn * start.rotation };
    Some(())
}

/// Plays the drag, and returns where the crate ends up.
fn play() -> Option<Transform> {
    let mut world = World::new();
    let mut spawn =
        |size, position| world.spawn((Transform { position, rotation: DQuat::IDENTITY }, Arc::new(Mesh::cuboid(size))));
    spawn(DVec3::new(4.0, 0.5, 4.0), DVec3::new(4.0, 0.25, 0.0));
    spawn(DVec3::ONE, DVec3::new(0.0, 0.5, 0.0));
    let view = View::looking_at(
        DVec3::new(2.0, 8.0, 10.0),
        DVec3::X * 2.0,
        Lens::Perspective { fov: 1.0 },
        DVec2::new(1280.0, 720.0),
    );
    let settings = Settings::default();

    // The press picks an entity, which then leaves the scene and becomes the prop.
    let mut gesture = Gesture::press(view.project(DVec3::new(0.2, 1.0, -0.1))?, settings.drag_threshold_px);
    let mut scene = Solids::of(&world);
    let hit = scene.cast_ray(&view.ray(gesture.pressed_at()), f64::INFINITY, &|_| true)?;
    let (entity, point, mesh) = (hit.solid.prop(), hit.point, hit.solid.mesh().clone());
    scene.0.retain(|solid| solid.prop() != entity);
    let start = *world.query_one_mut::<&Transform>(entity).ok()?;
    let prop = Prop::new(entity, start.affine()).with_mesh(mesh, start.affine());
    let mut drag = Drag::grab(prop, point, &view, &settings, &scene);

    let end = view.project(DVec3::new(4.2, 0.5, 0.9))? - drag.aim_offset();
    drag.spin(90.0);
    for frame in 1..=4 {
        let cursor = gesture.pressed_at().lerp(end, f64::from(frame) / 4.0);
        if gesture.move_to(cursor).is_some() {
            let placement = drag.update(&Input::new(view, cursor), &settings, &scene);
            placement.poses.iter().try_for_each(|pose| write(&mut world, start, pose))?;
            println!("{}", drag.readout(|entity| format!("{entity:?}")));
        }
    }
    world.query_one_mut::<&Transform>(entity).ok().copied()
}

fn main() {
    println!("{:?}", play());
}

#[test]
fn the_crate_ends_on_the_slab_and_on_the_grid() {
    let end = play().unwrap();
    assert_eq!(end.position, DVec3::new(4.0, 1.0, 1.0));
    assert!((end.rotation * DVec3::X).abs_diff_eq(DVec3::NEG_Z, 1e-9));
}
