//! What a listener asks for, and what it is told.

use dragger_core::Ray;
use dragger_core::internal::{Button, DragKind};
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// When a node's callback is called.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DragOptions {
    /// The button that must be pressed on the node. A finger counts as `Primary`.
    pub button: Button,
    /// How many pixels the pointer moves before the first call.
    pub threshold: f64,
}

impl Default for DragOptions {
    fn default() -> Self {
        Self::button(Button::Primary)
    }
}

impl DragOptions {
    /// For this button, with no threshold.
    pub fn button(button: Button) -> Self {
        Self { button, threshold: 0.0 }
    }

    /// The same, with a threshold in pixels.
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }
}

/// Where the press that began a drag landed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PressHit {
    /// The mesh or collider, which is the listening node or is beneath it.
    pub node: Handle<Node>,
    /// The point in the world.
    pub position: DVec3,
    /// The surface's normal there.
    pub normal: DVec3,
    /// The event's delta in X and Y, where ADR-401 has it. Z is 0.
    pub direction: DVec3,
}

/// What a node's callback is told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointerDrag {
    /// What happened.
    pub kind: DragKind,
    /// The node that listens. After a cancelled `DragEnd` it may be gone from the graph.
    pub node: Handle<Node>,
    /// What is, or was, held.
    pub button: Button,
    /// The press's hit.
    pub hit: PressHit,
    /// The pixels moved since the last call, with Y down. They add up to the whole movement.
    pub delta: DVec2,
    /// Whether a `DragEnd` came from a cancel and not from a release.
    pub cancelled: bool,
    /// The pointer's ray in the world. In a locked drag, it is where the pointer would have gone.
    pub ray: Ray,
    pub(super) last_ray: Ray,
}

impl PointerDrag {
    /// The metres that the pointer has moved since the last call, along a line in the world through the press's hit.
    /// It is 0 while the line points at the camera.
    pub fn along(&self, axis: DVec3) -> f64 {
        let axis = axis.normalize_or_zero();
        let nearest = |ray: &Ray| {
            let across =
                Some(axis.reject_from_normalized(ray.direction)).filter(|across| across.length_squared() > 1e-3)?;
            Some((ray.origin - self.hit.position).dot(across) / across.length_squared())
        };
        nearest(&self.ray).zip(nearest(&self.last_ray)).map_or(0.0, |(to, from)| to - from)
    }
}
