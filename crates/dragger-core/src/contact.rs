use crate::geometry::distance::distance;
use crate::geometry::{Bounds, Mesh, Placed};
use crate::prop::Prop;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::stage::world::World;
use crate::tolerance::NOISE;
use glam::DVec3;

/// Whether a prop, where it is, comes within `tolerance` of something in the scene or of the ground.
pub fn touches<S: Scene>(prop: &Prop<S::Id>, tolerance: f64, settings: &Settings, scene: &S) -> bool {
    let world = World::new(scene, settings, prop, &[]);
    let speck = Mesh::cuboid(DVec3::splat(NOISE));
    let mut parts: Vec<Placed> = prop.roots.iter().flat_map(|root| root.parts()).collect();
    if parts.is_empty() {
        let at_pivot = |pivot: DVec3| Placed { mesh: &speck, transform: glam::DAffine3::from_translation(pivot) };
        parts.extend(prop.roots.iter().map(|root| at_pivot(root.transform.translation)));
    }
    parts.iter().any(|part| {
        let reaches = |height: f64| {
            part.lowest(DVec3::Y, f64::INFINITY) <= height + tolerance
                && -part.lowest(DVec3::NEG_Y, f64::INFINITY) >= height - tolerance
        };
        let region: Bounds = part.bounds().grown(tolerance);
        world.ground().is_some_and(reaches)
            || world.solids(&region).iter().any(|solid| distance(&solid.placed(), part, tolerance + NOISE).is_some())
    })
}
