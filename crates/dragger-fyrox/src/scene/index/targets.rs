use super::{Entry, Form, SceneIndex};
use crate::convert::{point, vector3};
use crate::scene::props::{prop_of, subtree};
use crate::scene::sockets::{socket_name, socket_of};
use dragger_core::{Bounds, Hit, Ray, Scene, Socket, Solid, SolidKind};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::graph::physics::{Intersection, RayCastOptions};
use fyrox::scene::node::Node;
use glam::DVec3;
use std::cell::Cell;

/// Physics and a collider's triangles agree if their hits are this close, in metres.
const AGREEMENT: f64 = 2e-4;

pub(crate) type Filter<'a> = dyn Fn(Handle<Node>, &Node) -> bool + 'a;

/// The drop targets of a Fyrox scene, as a [`Scene`] for the solver and a [`Level`](dragger_core::Level) for plans.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub(super) index: &'a SceneIndex,
    pub(super) graph: &'a Graph,
    /// The colliders that it rejects still take up room.
    filter: Option<&'a Filter<'a>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(index: &'a SceneIndex, graph: &'a Graph) -> Self {
        Self { index, graph, filter: None }
    }

    pub(crate) fn filtered_by(self, filter: Option<&'a Filter<'a>>) -> Self {
        Self { filter, ..self }
    }

    /// Whether the filter rejects every shape of a prop.
    pub(crate) fn rejects(&self, prop: Handle<Node>) -> bool {
        let entries = || {
            subtree(self.graph, prop)
                .filter_map(|(node, _)| self.index.entry(node))
                .filter(|entry| !entry.form.is_marker())
        };
        self.filter.is_some() && !entries().any(|entry| self.accepts(entry))
    }

    /// A number that changes when a solid comes or goes.
    pub(crate) fn revision(&self) -> u64 {
        self.index.revision
    }

    pub(super) fn accepts(&self, entry: &Entry) -> bool {
        self.filter.is_none_or(|filter| filter(entry.node, &self.graph[entry.node]))
    }

    fn is_target(&self, solid: &Solid<Handle<Node>>) -> bool {
        solid.is_collidable() && self.index.live(self.graph, solid).is_some_and(|entry| self.accepts(entry))
    }

    /// Whether the members of a cell count. A filter is asked about its node.
    pub(super) fn takes_cell(&self, number: u32) -> bool {
        let node = self.index.cells.node(number).and_then(|id| Some((id, self.graph.try_get_node(id).ok()?)));
        node.is_some_and(|(id, node)| self.filter.is_none_or(|filter| filter(id, node)))
    }

    /// The nearest hit on the shape of a node.
    fn cast_at_nodes(
        &self,
        ray: &Ray,
        reach: f64,
        accept: &dyn Fn(&Solid<Handle<Node>>) -> bool,
    ) -> Option<Hit<'a, Handle<Node>>> {
        let passes_collider = Cell::new(false);
        let admit = |_, solid: &Solid<Handle<Node>>| {
            let admitted = accept(solid) && self.is_target(solid);
            passes_collider.set(passes_collider.get() || (admitted && solid.kind() != SolidKind::Visible));
            admitted
        };
        let by_triangles = self.index.solids.cast_ray_where(ray, reach, admit).map(|(_, hit)| hit);
        if !passes_collider.get() {
            return by_triangles;
        }
        // Physics knows round and decomposed colliders exactly. On a flat face the triangles say
        // the same in `f64`, and they also know a collider that physics has not been given yet.
        let nearer = by_triangles.map_or(reach, |hit| hit.distance - AGREEMENT);
        self.cast_physics_ray(ray, nearer.max(0.0), accept).or(by_triangles)
    }

    /// The nearest hit of a physics ray on a collider that is a target.
    fn cast_physics_ray(
        &self,
        ray: &Ray,
        reach: f64,
        accept: &dyn Fn(&Solid<Handle<Node>>) -> bool,
    ) -> Option<Hit<'a, Handle<Node>>> {
        let options = RayCastOptions {
            ray_origin: vector3(ray.origin).into(),
            ray_direction: vector3(ray.direction),
            max_len: reach.min(f32::MAX.into()) as f32,
            groups: Default::default(),
            sort_results: true,
        };
        let mut hits: Vec<Intersection> = Vec::new();
        self.graph.physics.cast_ray(options, &mut hits);
        hits.iter().find_map(|hit| {
            // A ray that starts inside a shape has no normal.
            let normal = point(hit.normal).try_normalize().filter(|_| hit.toi > 0.0)?;
            // Physics is a tick behind an edit, so a hit counts only where the collider now is.
            let place = Bounds::around(point(hit.position.coords), DVec3::splat(AGREEMENT));
            let mut solids = self.index.solids_of(self.index.entry(hit.collider.to_base())?);
            let solid =
                solids.find(|solid| self.is_target(solid) && accept(solid) && solid.bounds().intersects(&place))?;
            Some(Hit::new(solid, ray, hit.toi.into(), normal))
        })
    }
}

impl Scene for Targets<'_> {
    type Id = Handle<Node>;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<Self::Id>) -> bool) -> Option<Hit<'_, Self::Id>> {
        let on_a_node = self.cast_at_nodes(ray, reach, accept);
        let (cells, reach) = (&self.index.cells.placed, on_a_node.map_or(reach, |hit| hit.distance));
        cells
            .cast_ray(ray, reach, &|cell| !self.takes_cell(cell), &|solid| solid.is_collidable() && accept(solid))
            .or(on_a_node)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<Self::Id>)) {
        self.index
            .solids
            .near(region)
            .map(|(_, solid)| solid)
            .filter(|solid| self.is_target(solid) || self.is_obstacle(solid))
            .for_each(&mut *visit);
        self.index.cells.placed.visit_solids(region, &|cell| !self.takes_cell(cell), &mut |solid| {
            if solid.is_collidable() {
                visit(solid);
            }
        });
    }

    fn visit_sockets<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(Socket<'a, Self::Id>)) {
        let (graph, entries) =
            (self.graph, self.index.solids.near(region).filter_map(|(_, solid)| self.index.live(self.graph, solid)));
        for entry in entries.filter(|entry| entry.form == Form::Socket && self.accepts(entry)) {
            let node = &graph[entry.node];
            let prop = prop_of(graph, self.index.root, node.parent());
            let count = subtree(graph, prop).filter(|(_, node)| socket_name(node).is_some()).count();
            let level =
                [graph[prop].side_vector(), graph[prop].look_vector()].map(|axis| point(axis).normalize_or_zero());
            let heading = if level[0].y.abs() <= level[1].y.abs() { level[0] } else { level[1] };
            socket_of(node, prop, heading, count).into_iter().for_each(|socket| visit(socket.with_part(entry.node)));
        }
    }

    fn is_cut_away(&self, prop: Self::Id) -> bool {
        self.index.cut_away.contains(&prop)
    }

    fn is_obstacle(&self, solid: &Solid<Self::Id>) -> bool {
        let is_rejected = |entry: &Entry| {
            !self.accepts(entry)
                || self.filter.is_some_and(|filter| {
                    self.graph.try_get_node(entry.prop).is_ok_and(|prop| !filter(entry.prop, prop))
                })
        };
        self.filter.is_some()
            && solid.kind() != SolidKind::Visible
            && solid.is_collidable()
            && self.index.live(self.graph, solid).is_some_and(is_rejected)
    }
}
