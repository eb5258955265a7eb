//! What the pointer is over.

use super::{Entry, Filter, Form, SceneIndex};
use dragger_core::{Bounds, Hit, Ray, Solid, SolidKind};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

impl SceneIndex {
    /// What a press along this ray lands on.
    pub(crate) fn pick(&self, graph: &Graph, ray: &Ray) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        let pickable = |_, solid: &Solid<Handle<Node>>| {
            // The camera that is looked through has a marker too.
            let at_eye = || solid.bounds().intersects(&Bounds::of([ray.origin]));
            solid.kind() != SolidKind::CoveredCollider
                && self.live(graph, solid).is_some_and(|entry| match entry.form {
                    Form::Marker => !at_eye(),
                    // A prefab's sockets are edited in the prefab.
                    Form::Socket => entry.prop == entry.node,
                    _ => true,
                })
        };
        let (_, hit) = self.solids.cast_ray_where(ray, f64::INFINITY, pickable)?;
        Some((self.live(graph, hit.solid)?, hit))
    }

    /// What a player's pointer lands on: no marker, and nothing that the game's filter rejects.
    pub(crate) fn pick_surface(
        &self,
        graph: &Graph,
        ray: &Ray,
        filter: Option<&Filter>,
    ) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        let wanted = |entry: &Entry| {
            !entry.form.is_marker() && filter.is_none_or(|filter| filter(entry.node, &graph[entry.node]))
        };
        let pickable = |_, solid: &Solid<Handle<Node>>| {
            solid.kind() != SolidKind::CoveredCollider && self.live(graph, solid).is_some_and(wanted)
        };
        let (_, hit) = self.solids.cast_ray_where(ray, f64::INFINITY, pickable)?;
        Some((self.live(graph, hit.solid)?, hit))
    }
}
