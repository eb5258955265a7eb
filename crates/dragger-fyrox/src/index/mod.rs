//! What can be hit in a scene, kept in a tree so that no update walks the graph.

mod colliders;
mod level;
mod meshes;
mod shapes;
mod targets;

pub(crate) use shapes::Form;
pub(crate) use targets::Filter;
pub use targets::Targets;

use crate::convert::{affine, point};
use crate::models::ModelProfile;
use crate::props::{draws_anything, has_geometry, is_shown, prop_of, subtree};
use crate::sockets::socket_name;
use dragger_core::{Bounds, Hit, Mesh, Prop, Ray, RestOn, Solid, SolidKey, SolidKind, SolidSet};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use glam::DAffine3;
use meshes::MeshCache;
use std::sync::Arc;

/// The meshes, terrain and colliders beneath one node of a graph.
///
/// Fyrox does not say when a scene changes. Call [`refresh_node`](Self::refresh_node) for what you
/// moved, added or removed, or [`refresh`](Self::refresh) when you do not know.
pub struct SceneIndex {
    root: Handle<Node>,
    solids: SolidSet<Handle<Node>>,
    /// The node that each solid came from, by the solid's key.
    owners: Vec<Handle<Node>>,
    /// By the node's place in the graph's pool.
    entries: Vec<Option<Entry>>,
    meshes: MeshCache,
    /// The bodies that physics may move.
    movers: FxHashSet<Handle<Node>>,
    models: Option<(Vec<ModelProfile>, ResourceManager)>,
    rectangles: usize,
    pass: u32,
}

/// What is known of one node that has a shape.
#[derive(Debug)]
pub(crate) struct Entry {
    pub node: Handle<Node>,
    pub prop: Handle<Node>,
    pub form: Form,
    pub collidable: bool,
    pub locked: bool,
    /// It is being dragged, so nothing hits it and its solids are out of date.
    held: bool,
    keys: Vec<SolidKey>,
    seen: u32,
}

impl SceneIndex {
    /// Indexes everything beneath `root`.
    pub fn new(graph: &Graph, root: Handle<Node>) -> Self {
        let mut index = Self {
            root,
            solids: SolidSet::default(),
            owners: Vec::new(),
            entries: Vec::new(),
            meshes: MeshCache::default(),
            movers: FxHashSet::default(),
            models: None,
            rectangles: 0,
            pass: 0,
        };
        index.refresh(graph);
        index
    }

    /// The node that everything indexed is beneath.
    pub fn root(&self) -> Handle<Node> {
        self.root
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let keys: usize = self.entries().map(|entry| entry.keys.capacity() * size_of::<SolidKey>()).sum();
        let tables =
            self.entries.capacity() * size_of::<Option<Entry>>() + self.owners.capacity() * size_of::<Handle<Node>>();
        self.solids.bytes() + tables + keys
    }

    /// Compares the whole graph with the index in one pass, and refits what changed.
    pub fn refresh(&mut self, graph: &Graph) {
        self.pass = self.pass.wrapping_add(1);
        self.read_subtree(graph, self.root);
        for slot in 0..self.entries.len() {
            if self.entries[slot].as_ref().is_some_and(|entry| entry.seen != self.pass) {
                self.forget(slot);
            }
        }
        self.meshes.drop_unused();
    }

    /// Reads one node and its descendants again. Nodes that left the graph need no call: they are
    /// never hit, and the next [`refresh`](Self::refresh) frees them.
    pub fn refresh_node(&mut self, graph: &Graph, node: Handle<Node>) {
        self.read_subtree(graph, node);
    }

    /// Reads the rigid bodies that are awake again. In a game, call it before a frame's queries.
    pub fn refresh_bodies(&mut self, graph: &Graph) {
        self.movers.retain(|&body| graph.is_valid_handle(body));
        let awake = |body: &Handle<Node>| graph[*body].cast::<RigidBody>().is_some_and(|body| !body.is_sleeping());
        let mut awake: Vec<Handle<Node>> = self.movers.iter().copied().filter(awake).collect();
        awake.sort_by_key(|body| body.index());
        awake.into_iter().for_each(|body| self.read_subtree(graph, body));
    }

    /// Frees a node and its descendants at once. Call it before they leave the graph.
    pub fn remove_node(&mut self, graph: &Graph, node: Handle<Node>) {
        subtree(graph, node).for_each(|(handle, _)| self.forget(handle.index() as usize));
    }

    /// The scene as the solver sees it.
    pub fn targets<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        Targets::new(self, graph)
    }

    /// Describes nodes that are to move as one body. The first is the one that was grabbed.
    ///
    /// A root is measured by the visible geometry beneath it, or else by its colliders.
    pub fn measure(&mut self, graph: &Graph, roots: &[Handle<Node>]) -> Option<Prop<Handle<Node>>> {
        let mut prop: Option<Prop<Handle<Node>>> = None;
        let (mut dynamic, mut flat, mut deep) = (false, false, false);
        let mut sockets = Vec::new();
        for &root in roots {
            let node = graph.try_get_node(root).ok()?;
            let place = affine(&node.global_transform());
            let parent = graph.try_get_node(node.parent()).map(|parent| affine(&parent.global_transform()));
            let drawn = draws_anything(graph, root, Handle::NONE);
            let mut meshes: Vec<(Arc<Mesh>, DAffine3)> = Vec::new();
            for (handle, node) in subtree(graph, root) {
                let form = Form::of(graph, node);
                if form == Some(Form::Socket) && handle != root {
                    sockets.extend(socket_name(node).map(|name| (name, point(node.global_position()))));
                }
                if form.is_some_and(|form| if drawn { form.is_drawn() } else { form == Form::Collider }) {
                    shapes::shapes(graph, node, &mut self.meshes, &mut |mesh, place| meshes.push((mesh, place)));
                    deep |= form != Some(Form::Rectangle);
                }
                dynamic |= node.cast::<RigidBody>().is_some_and(|body| body.body_type() == RigidBodyType::Dynamic);
                flat |= form == Some(Form::Rectangle) || node.cast::<dim2::collider::Collider>().is_some();
            }
            let grown = prop
                .map_or_else(|| Prop::new(root, place), |prop| prop.with_root(root, place))
                .with_parent(parent.unwrap_or_default());
            prop = Some(meshes.into_iter().fold(grown, |prop, (mesh, place)| prop.with_mesh(mesh, place)));
        }
        // A light or a sound is part of a 2D scene if the scene has rectangles.
        let in_2d = flat || (!deep && self.rectangles > 0);
        let prop = prop?.with_dynamic(dynamic).with_two_dimensional(in_2d);
        Some(sockets.into_iter().fold(prop, |prop, (name, position)| prop.with_socket(name, position)))
    }

    /// What a press along this ray lands on.
    pub(crate) fn pick(&self, graph: &Graph, ray: &Ray) -> Option<(&Entry, Hit<'_, Handle<Node>>)> {
        let pickable = |key, solid: &Solid<Handle<Node>>| {
            // The camera that is looked through has a marker too.
            let at_eye = || solid.bounds().intersects(&Bounds::of([ray.origin]));
            solid.kind() != SolidKind::CoveredCollider
                && self.live(graph, key).is_some_and(|entry| match entry.form {
                    Form::Marker => !at_eye(),
                    // A prefab's sockets are edited in the prefab.
                    Form::Socket => entry.prop == entry.node,
                    _ => true,
                })
        };
        let (key, hit) = self.solids.cast_ray_where(ray, f64::INFINITY, pickable)?;
        Some((self.live(graph, key)?, hit))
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
        let pickable = |key, solid: &Solid<Handle<Node>>| {
            solid.kind() != SolidKind::CoveredCollider && self.live(graph, key).is_some_and(wanted)
        };
        let (key, hit) = self.solids.cast_ray_where(ray, f64::INFINITY, pickable)?;
        Some((self.live(graph, key)?, hit))
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().flatten()
    }

    pub(crate) fn entry(&self, node: Handle<Node>) -> Option<&Entry> {
        self.entries.get(node.index() as usize)?.as_ref().filter(|entry| entry.node == node)
    }

    pub(crate) fn solids_of<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Solid<Handle<Node>>> {
        entry.keys.iter().filter_map(|&key| self.solids.get(key))
    }

    /// Takes a node and its descendants out of all queries, or puts them back where they now are.
    pub(crate) fn set_held(&mut self, graph: &Graph, top: Handle<Node>, held: bool) {
        for (handle, _) in subtree(graph, top) {
            if let Some(Some(entry)) = self.entries.get_mut(handle.index() as usize) {
                entry.held = held;
            }
        }
        if !held {
            self.read_subtree(graph, top);
        }
    }

    /// A solid's entry, unless it is held or its node has gone.
    fn live(&self, graph: &Graph, key: SolidKey) -> Option<&Entry> {
        self.entry(*self.owners.get(key.index())?).filter(|entry| !entry.held && graph.is_valid_handle(entry.node))
    }

    fn read_subtree(&mut self, graph: &Graph, top: Handle<Node>) {
        let mut found: Vec<(Arc<Mesh>, DAffine3)> = Vec::new();
        for (handle, node) in subtree(graph, top) {
            let slot = handle.index() as usize;
            if node.cast::<RigidBody>().is_some_and(|body| body.body_type() != RigidBodyType::Static) {
                self.movers.insert(handle);
            }
            if let Some(Some(entry)) = self.entries.get_mut(slot)
                && entry.node == handle
                && entry.held
            {
                entry.seen = self.pass;
            } else if let Some(form) = Form::of(graph, node).filter(|_| handle != self.root) {
                shapes::shapes(graph, node, &mut self.meshes, &mut |mesh, place| found.push((mesh, place)));
                self.store(graph, handle, form, &mut found);
            } else {
                self.forget(slot);
            }
        }
    }

    fn store(&mut self, graph: &Graph, node: Handle<Node>, form: Form, found: &mut Vec<(Arc<Mesh>, DAffine3)>) {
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

        let slot = node.index() as usize;
        if self.entries.len() <= slot {
            self.entries.resize_with(slot + 1, || None);
        }
        let mut keys = self.take(slot);
        self.rectangles += usize::from(form == Form::Rectangle);
        let same = |(&key, (mesh, place)): (&SolidKey, &(Arc<Mesh>, DAffine3))| {
            self.solids.get(key).is_some_and(|old| {
                Arc::ptr_eq(old.mesh(), mesh)
                    && (old.transform(), old.prop(), old.kind(), old.is_kit()) == (place, prop, kind, kit)
            })
        };
        if keys.len() != found.len() || !keys.iter().zip(found.iter()).all(same) {
            for key in keys {
                self.solids.remove(key);
            }
            keys = found
                .iter()
                .map(|(mesh, place)| {
                    self.solids.insert(Solid::new(prop, mesh.clone(), *place).with_kind(kind).with_kit(kit))
                })
                .collect();
        }
        found.clear();
        for key in &keys {
            if self.owners.len() <= key.index() {
                self.owners.resize(key.index() + 1, Handle::NONE);
            }
            self.owners[key.index()] = node;
        }
        let (collidable, locked) =
            (!form.is_marker() && profile.collidable != Some(false), profile.locked == Some(true));
        self.entries[slot] = Some(Entry { node, prop, form, collidable, locked, held: false, keys, seen: self.pass });
    }

    fn forget(&mut self, slot: usize) {
        for key in self.take(slot) {
            self.solids.remove(key);
        }
    }

    /// Empties a slot, and returns its solids' keys.
    fn take(&mut self, slot: usize) -> Vec<SolidKey> {
        let Some(entry) = self.entries.get_mut(slot).and_then(Option::take) else { return Vec::new() };
        self.rectangles -= usize::from(entry.form == Form::Rectangle);
        entry.keys
    }
}
