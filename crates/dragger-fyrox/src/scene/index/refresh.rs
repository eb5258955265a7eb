//! Keeps the index in step with the graph.

use super::survey::Animation;
use super::{Entry, Form, SceneIndex, shapes};
use crate::scene::props::{
    GHOST, draws_anything, has_geometry, is_body, is_shown, lineage, prop_of, roots_of, subtree,
};
use dragger_core::{Bounds, Mesh, RestOn, Solid, SolidKey, SolidKind};
use fyrox::core::algebra::Matrix4;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use glam::DAffine3;
use std::ops::Range;
use std::sync::Arc;

/// [`SceneIndex::refresh_some`] looks at this many nodes. That takes under a millisecond, or about ten if all are new.
const SLICE: u32 = 4096;
/// [`SceneIndex::keep_fresh`] looks at this many.
const SLICE_IN_A_FRAME: u32 = 512;

impl SceneIndex {
    /// Compares the whole graph with the index in one pass, and refits what changed.
    pub fn refresh(&mut self, graph: &Graph) {
        self.is_read = true;
        self.refresh_slots(graph, 0..graph.capacity(), Animation::Followed);
    }

    /// The same for the next 4,096 nodes, so that it takes no longer in a large level than in a small one.
    #[doc(hidden)]
    pub fn refresh_some(&mut self, graph: &Graph) {
        self.refresh_slice(graph, SLICE, Animation::Followed);
    }

    /// The same for fewer nodes, which is quick enough for every frame.
    pub(crate) fn keep_fresh(&mut self, graph: &Graph) {
        self.refresh_slice(graph, SLICE_IN_A_FRAME, Animation::Ignored);
    }

    fn refresh_slice(&mut self, graph: &Graph, length: u32, animation: Animation) {
        if graph.capacity() <= length {
            self.is_read = true;
            return self.refresh_slots(graph, 0..graph.capacity(), animation);
        }
        let end = self.next_slot.saturating_add(length).min(graph.capacity());
        self.refresh_slots(graph, self.next_slot..end, animation);
        self.next_slot = end % graph.capacity();
        self.is_read |= self.next_slot == 0;
    }

    pub(crate) fn track_changes(&mut self) {
        self.changes = Some(Vec::new());
    }

    /// The same as [`take_changes`](Self::take_changes), and it tracks no more.
    pub(crate) fn stop_tracking(&mut self) -> Vec<Bounds> {
        self.changes.take().unwrap_or_default()
    }

    /// Does something that moves nothing, and so is not tracked.
    pub(crate) fn untracked<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (changes, result) = (self.changes.take(), work(self));
        self.changes = changes;
        result
    }

    /// The boxes of the solids that have come or gone since the last call.
    pub(crate) fn take_changes(&mut self) -> Vec<Bounds> {
        self.changes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// For an index that began [`unread`](Self::unread), the share of the graph that it has read, until that is all.
    #[doc(hidden)]
    pub fn progress(&self, graph: &Graph) -> Option<f64> {
        (!self.is_read).then(|| f64::from(self.next_slot) / f64::from(graph.capacity().max(1)))
    }

    fn refresh_slots(&mut self, graph: &Graph, slots: Range<u32>, animation: Animation) {
        if animation == Animation::Followed {
            self.prefabs.get_mut().clear();
            self.read_layouts(graph);
            self.read_cells(graph);
        }
        let mut changes = self.survey.changes(graph, self.root, slots.clone(), animation, self.meshes.get_mut());
        changes.gone.into_iter().for_each(|slot| self.forget(slot));
        // What is beneath a new node has its own turn coming.
        if !self.is_read {
            changes.reshaped.append(&mut changes.recast);
        }
        // Whether a body's collider counts, and which prop its parts belong to, depend on all beneath it.
        let body_over =
            |node| lineage(graph, self.root, node).filter(|(_, node)| is_body(node)).last().map(|(body, _)| body);
        let recast = changes.recast.iter().map(|&node| body_over(node).unwrap_or(node));
        let tops: Vec<Handle<Node>> = recast.chain(changes.left.into_iter().filter_map(body_over)).collect();
        for (handle, node) in roots_of(graph, Handle::NONE, &tops).into_iter().flat_map(|top| subtree(graph, top)) {
            if !slots.contains(&handle.index()) {
                self.survey.doubt(handle, node.parent());
            }
            self.read(graph, handle);
        }
        changes.reshaped.into_iter().for_each(|handle| self.read(graph, handle));
        match animation {
            Animation::Followed => self.meshes.get_mut().drop_unused(),
            Animation::Ignored => self.meshes.get_mut().drop_unused_if_many(),
        }
    }

    /// Reads one node and its descendants again. Nodes that left the graph need no call: they are
    /// never hit, and the next [`refresh`](Self::refresh) frees them.
    pub fn refresh_node(&mut self, graph: &Graph, node: Handle<Node>) {
        for (handle, node) in subtree(graph, node) {
            self.survey.doubt(handle, node.parent());
            self.read(graph, handle);
        }
        self.meshes.get_mut().drop_unused_if_many();
    }

    /// Reads the rigid bodies that are awake, or have moved, again.
    pub(crate) fn refresh_bodies(&mut self, graph: &Graph) {
        self.movers.retain(|&body, _| graph.is_valid_handle(body));
        let is_stale = |&(&body, place): &(&Handle<Node>, &Matrix4<f32>)| {
            graph[body].cast::<RigidBody>().is_some_and(|body| !body.is_sleeping() || body.global_transform() != *place)
        };
        let mut awake: Vec<Handle<Node>> = self.movers.iter().filter(is_stale).map(|(&body, _)| body).collect();
        awake.sort_by_key(|body| body.index());
        awake.into_iter().for_each(|body| self.refresh_node(graph, body));
    }

    /// Frees a node and its descendants at once. Call it before they leave the graph.
    pub fn remove_node(&mut self, graph: &Graph, node: Handle<Node>) {
        for (handle, node) in subtree(graph, node) {
            self.survey.doubt(handle, node.parent());
            self.forget(handle.index() as usize);
            self.layouts.remove(&handle);
            self.forget_cell(handle);
        }
    }

    fn read(&mut self, graph: &Graph, handle: Handle<Node>) {
        let node = &graph[handle];
        self.read_layout(graph, handle);
        self.read_cell(graph, handle);
        if node.cast::<RigidBody>().is_some_and(|body| body.body_type() != RigidBodyType::Static) {
            self.movers.insert(handle, node.global_transform());
        }
        if self.entry(handle).is_some_and(|entry| entry.held) {
            return;
        }
        match Form::of(graph, node).filter(|_| handle != self.root && node.tag() != GHOST) {
            Some(form) => self.store(graph, handle, form),
            None => self.forget(handle.index() as usize),
        }
    }

    fn store(&mut self, graph: &Graph, node: Handle<Node>, form: Form) {
        let mut found: Vec<(Arc<Mesh>, DAffine3)> = Vec::with_capacity(1);
        shapes::shapes(graph, &graph[node], self.meshes.get_mut(), &mut |mesh, place| found.push((mesh, place)));
        let (kind, owner) = if form == Form::Collider {
            let body = graph[node].parent();
            let carrier = graph.try_get_node(graph[body].parent());
            let covered = draws_anything(graph, body, Handle::NONE)
                || carrier.is_ok_and(|carrier| has_geometry(carrier) && is_shown(carrier));
            (if covered { SolidKind::CoveredCollider } else { SolidKind::BareCollider }, body)
        } else {
            (SolidKind::Visible, node)
        };
        let prop = prop_of(graph, self.root, owner);
        let profile = self.profile(graph, node, prop);
        let kit = profile.rest_on == Some(RestOn::Grid);
        let collidable = !form.is_marker() && profile.collidable != Some(false);
        let two_sided = shapes::is_two_sided(&graph[node]);

        let slot = node.index() as usize;
        let mut keys = self.take(slot);
        self.rectangles += usize::from(form == Form::Rectangle);
        let same = |(&key, (mesh, place)): (&SolidKey, &(Arc<Mesh>, DAffine3))| {
            self.solids.get(key).is_some_and(|old| {
                Arc::ptr_eq(old.mesh(), mesh)
                    && (old.transform(), old.prop(), old.part(), old.kind()) == (place, prop, node, kind)
                    && (old.is_kit(), old.is_collidable(), old.is_two_sided()) == (kit, collidable, two_sided)
            })
        };
        if keys.len() != found.len() || !keys.iter().zip(found.iter()).all(same) {
            self.revision += 1;
            keys.into_iter().for_each(|key| self.remove_solid(key));
            keys = found
                .iter()
                .map(|(mesh, place)| {
                    let solid = Solid::new(prop, mesh.clone(), *place)
                        .with_part(node)
                        .with_two_sides(two_sided)
                        .with_terrain(form == Form::Terrain);
                    self.changes.iter_mut().for_each(|changes| changes.push(solid.bounds()));
                    self.solids.insert(solid.with_kind(kind).with_kit(kit).with_collidable(collidable))
                })
                .collect();
        }
        let layers = if form.is_drawn() { graph[node].render_mask.0 } else { u32::MAX };
        let locked = profile.locked == Some(true);
        *self.entries.slot(slot) = Some(Entry { node, prop, form, locked, held: false, layers, keys });
    }

    fn forget(&mut self, slot: usize) {
        for key in self.take(slot) {
            self.revision += 1;
            self.remove_solid(key);
        }
    }

    fn remove_solid(&mut self, key: SolidKey) {
        if let Some(changes) = &mut self.changes {
            changes.extend(self.solids.get(key).map(Solid::bounds));
        }
        self.solids.remove(key);
    }

    /// Empties a slot, and returns its solids' keys.
    fn take(&mut self, slot: usize) -> Vec<SolidKey> {
        let Some(entry) = self.entries.get_mut(slot).and_then(Option::take) else { return Vec::new() };
        self.rectangles -= usize::from(entry.form == Form::Rectangle);
        entry.keys
    }
}
