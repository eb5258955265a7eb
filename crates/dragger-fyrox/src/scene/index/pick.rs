//! What the pointer is over.

use super::{Entry, Filter, Form, SceneIndex};
use dragger_core::{Bounds, Hit, Settings, Solid, SolidKind, View, internal::first_seen};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec2;

/// A pixel of a view.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    view: &'a View,
    pixel: DVec2,
    skip_back_faces: bool,
}

impl<'a> Sight<'a> {
    pub fn new(view: &'a View, pixel: DVec2, settings: &Settings) -> Self {
        Self { view, pixel, skip_back_faces: settings.skip_back_faces }
    }
}

impl SceneIndex {
    /// What a press lands on, of the entries that are `wanted`.
    pub(crate) fn pick(
        &self,
        graph: &Graph,
        sight: Sight,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        let eye = Bounds::of([sight.view.ray(sight.pixel).origin]);
        self.pick_where(graph, sight, |entry, solid| match entry.form {
            _ if !wanted(entry) => false,
            // The camera that is looked through has a marker too.
            Form::Marker => !solid.bounds().intersects(&eye),
            // A prefab's sockets are edited in the prefab.
            Form::Socket => entry.prop == entry.node,
            _ => true,
        })
    }

    /// The packed member that a press would land on, of those within `reach` in the cells whose nodes are `wanted`.
    pub(crate) fn pick_packed(
        &self,
        Sight { view, pixel, .. }: Sight,
        reach: f64,
        wanted: impl Fn(Handle<Node>) -> bool,
    ) -> Option<Hit<'_, Handle<Node>>> {
        let ray = view.shows(pixel).then(|| view.ray(pixel))?;
        self.cells.placed.cast_ray(
            &ray,
            reach.min(view.reach(&ray)),
            &|cell| !self.cells.node(cell).is_some_and(&wanted),
            &|_| true,
        )
    }

    /// What a player's pointer lands on: no marker, and nothing that the game's filter rejects.
    pub(crate) fn pick_surface(
        &self,
        graph: &Graph,
        sight: Sight,
        filter: Option<&Filter>,
    ) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        self.pick_where(graph, sight, |entry, _| {
            !entry.form.is_marker() && filter.is_none_or(|filter| filter(entry.node, &graph[entry.node]))
        })
    }

    fn pick_where(
        &self,
        graph: &Graph,
        Sight { view, pixel, skip_back_faces }: Sight,
        wanted: impl Fn(&Entry, &Solid<Handle<Node>>) -> bool,
    ) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        self.look_from(view);
        let ray = view.shows(pixel).then(|| view.ray(pixel))?;
        let hit = first_seen(&ray, view.reach(&ray), skip_back_faces, |reach, unpassed| {
            let pickable = |_, solid: &Solid<Handle<Node>>| {
                solid.kind() != SolidKind::CoveredCollider
                    && unpassed(solid)
                    && !self.cut_away.contains(&solid.prop())
                    && self.live(graph, solid).is_some_and(|entry| wanted(entry, solid))
            };
            self.solids.cast_ray_where(&ray, reach, pickable).map(|(_, hit)| hit)
        })?;
        Some((self.live(graph, hit.solid)?, hit))
    }
}
