use crate::change::Change;
use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use crate::hold::Hold;
use crate::index::SceneIndex;
use crate::props::subtree;
use crate::stamp::{self, Names};
use crate::tint::{self, Tint};
use dragger_core::{Drag, Input, Pose, Profile, Settings, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;
use glam::{DQuat, DVec3};

/// A root that ends up this close to where it began has not moved, in metres.
const UNMOVED: f64 = 1e-5;

/// Owns one drag of scene nodes. Every way out is [`confirm`](Self::confirm) or [`cancel`](Self::cancel).
#[must_use = "a session must be confirmed or cancelled"]
pub(crate) struct Session {
    pub drag: Drag<Handle<Node>>,
    roots: Vec<Handle<Node>>,
    starts: Vec<Start>,
    stamps: Vec<Handle<Node>>,
    names: Option<Names>,
    hold: Hold,
    tint: Option<Tint>,
}

/// Where a root was at the grab.
pub(crate) struct Start {
    /// Whole, because setting a part of it marks that part as changed from its prefab.
    transform: Transform,
    position: DVec3,
    moved: bool,
}

impl Start {
    pub fn of(node: &Node) -> Self {
        Self { transform: node.local_transform().clone(), position: point(node.global_position()), moved: false }
    }
}

/// Where some roots were pressed. The first root is the one under the pointer.
pub(crate) struct Press<'a> {
    pub roots: Vec<Handle<Node>>,
    pub profile: Profile,
    pub point: DVec3,
    pub view: &'a View,
}

impl Session {
    pub fn begin(graph: &mut Graph, index: &mut SceneIndex, press: Press, settings: &Settings) -> Option<Self> {
        let prop = index.measure(graph, &press.roots)?.with_profile(press.profile);
        press.roots.iter().for_each(|&root| index.set_held(graph, root, true));
        let drag = Drag::grab(prop, press.point, press.view, settings, &index.targets(graph));
        let starts = press.roots.iter().map(|&root| Start::of(&graph[root])).collect();
        let hold = Hold::take(graph, &press.roots);
        Some(Self { drag, roots: press.roots, starts, stamps: Vec::new(), names: None, hold, tint: None })
    }

    /// Whether every dragged node is still in the graph.
    pub fn is_intact(&self, graph: &Graph) -> bool {
        self.roots.iter().all(|&root| graph.is_valid_handle(root))
    }

    pub fn update(&mut self, graph: &mut Graph, index: &SceneIndex, input: &Input, settings: &Settings) {
        self.drag.update(input, settings, &index.targets(graph));
        self.show(graph);
    }

    /// Writes the latest placement.
    fn show(&mut self, graph: &mut Graph) {
        let placement = self.drag.placement();
        for (pose, start) in placement.poses.iter().zip(&mut self.starts) {
            write(graph, pose, start);
        }
        match (placement.blocked.is_some(), self.tint.take()) {
            (true, tint) => self.tint = tint.or_else(|| Some(Tint::apply(graph, &self.roots, tint::BLOCKED))),
            (false, Some(tint)) => tint.remove(graph),
            (false, None) => {}
        }
    }

    /// Leaves a copy where the prop is, unless it is blocked there.
    pub fn stamp(&mut self, graph: &mut Graph, index: &mut SceneIndex) {
        if self.drag.placement().blocked.is_some() {
            return;
        }
        // The copies must not inherit the hold.
        std::mem::take(&mut self.hold).release(graph, false);
        let copies = stamp::copy(graph, &self.roots, self.names.get_or_insert_with(|| Names::of(graph)));
        Hold::take(graph, &copies).release(graph, true);
        self.hold = Hold::take(graph, &self.roots);

        copies.iter().for_each(|&copy| index.refresh_node(graph, copy));
        let nodes = copies.iter().flat_map(|&copy| subtree(graph, copy));
        self.drag.stamped(nodes.filter_map(|(handle, _)| Some(index.entry(handle)?.prop)));
        self.stamps.extend(copies);
    }

    /// Keeps the pose that is shown. A blocked prop is cancelled instead, and gives `None`.
    pub fn confirm(mut self, graph: &mut Graph, index: &mut SceneIndex) -> Option<Change> {
        if self.drag.placement().blocked.is_some() || !self.is_intact(graph) {
            self.cancel(graph, index);
            return None;
        }
        let mut change = Change::new("Drag");
        for (&root, start) in self.roots.iter().zip(self.starts.drain(..)).filter(|(_, start)| start.moved) {
            change.moved(root, start.transform);
        }
        self.stamps.iter().for_each(|&stamp| change.added(stamp));
        self.end(graph, index, change.edits_scene());
        Some(change)
    }

    pub fn cancel(mut self, graph: &mut Graph, index: &mut SceneIndex) {
        for (&root, start) in self.roots.iter().zip(self.starts.drain(..)) {
            if let Ok(node) = graph.try_get_node_mut(root) {
                node.set_local_transform(start.transform);
                graph.update_hierarchical_data_for_descendants(root);
            }
        }
        graph.remove_nodes(&self.stamps);
        self.end(graph, index, false);
    }

    fn end(self, graph: &mut Graph, index: &mut SceneIndex, moved: bool) {
        if let Some(tint) = self.tint {
            tint.remove(graph);
        }
        self.hold.release(graph, moved);
        self.roots.iter().for_each(|&root| index.set_held(graph, root, false));
    }
}

pub(crate) fn write(graph: &mut Graph, pose: &Pose<Handle<Node>>, start: &mut Start) {
    let Ok(node) = graph.try_get_node(pose.id) else { return };
    let mut transform = start.transform.clone();
    let turned = pose.turn != DQuat::IDENTITY;
    let moved = turned || pose.position.distance(start.position) > UNMOVED;
    if turned {
        // The pre-rotation comes between the parent and the rotation that can be set.
        let before = quat(transform.pre_rotation());
        transform.set_rotation(unit_quaternion(before.inverse() * pose.turn * before * quat(transform.rotation())));
    }
    if moved {
        // FBX pivots and offsets put the node's origin somewhere other than its position.
        let mut at_origin = transform.clone();
        let offset = affine(&at_origin.set_position(Default::default()).matrix()).translation;
        let parent =
            graph.try_get_node(node.parent()).map(|parent| affine(&parent.global_transform())).unwrap_or_default();
        transform.set_position(vector3(parent.inverse().transform_point3(pose.position) - offset));
    }
    if transform.matrix().iter().all(|value| value.is_finite()) {
        start.moved = moved;
        graph[pose.id].set_local_transform(transform);
        graph.update_hierarchical_data_for_descendants(pose.id);
    }
}
