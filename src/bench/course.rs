//! One drag to repeat: a camera, a press and the cursor's path.

use dragger_core::{Lens, View};
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

pub const VIEWPORT: DVec2 = DVec2::new(1280.0, 720.0);
pub const FOV: f64 = 1.0;
/// Where the camera is, for a cursor that wanders `RANGE` metres from the origin in steps of `STEP`.
pub const EYE: DVec3 = DVec3::new(0.0, 12.0, 14.0);
pub const RANGE: f64 = 9.0;
const STEP: f64 = 0.2;

pub struct Course {
    pub view: View,
    pub press: DVec2,
    /// The selection, with the pressed prop first.
    pub held: Vec<Handle<Node>>,
    pub path: Vec<DVec2>,
}

pub fn camera(eye: DVec3, target: DVec3) -> View {
    View::looking_at(eye, target, Lens::Perspective { fov: FOV }, VIEWPORT)
}

/// A seeded walk on the level plane through `centre`, at `scale` times the usual range and step.
pub fn walk(view: View, centre: DVec3, scale: f64, seed: u64) -> impl Iterator<Item = DVec2> {
    let (mut random, mut at, mut heading) = (StdRng::seed_from_u64(seed), DVec2::ZERO, seed as f64 - 7.0);
    std::iter::from_fn(move || {
        heading = if at.abs().max_element() > RANGE { (-at).to_angle() } else { heading + random.gen_range(-0.4..0.4) };
        at += DVec2::from_angle(heading) * STEP;
        view.project(centre + DVec3::new(at.x, 0.0, at.y) * scale)
    })
}
