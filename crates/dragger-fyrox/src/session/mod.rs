mod copies;

use crate::change::Change;
use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use crate::hold::Hold;
use crate::index::SceneIndex;
use crate::keys::Action;
use crate::stamp::Names;
use crate::tint::{self, Tint};
use dragger_core::{Drag, Input, Pose, Profile, Prop, Settings, View};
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
    /// The roots were added for this drag, and go if it is cancelled.
    is_new: bool,
    /// A selection's roots one by one, as they were at the grab, and their drags once they scatter.
    members: Vec<Prop<Handle<Node>>>,
    scattered: Vec<Drag<Handle<Node>>>,
    flip_scatter: bool,
    scattering: bool,
    /// The boxes of the copies that a row would leave.
    pub row: Vec<[DVec3; 8]>,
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

    /// The start of a copy of another size.
    fn scaled(&self, by: f64) -> Self {
        let mut start = Self { transform: self.transform.clone(), ..*self };
        if by != 1.0 {
            start.transform.set_scale(**self.transform.scale() * by as f32);
            // A scaling pivot moves the node, so its position is always written.
            start.position = DVec3::INFINITY;
        }
        start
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
        let member =
            |&root: &Handle<Node>| Some(index.measure(graph, &[root])?.with_profile(index.profile(graph, root, root)));
        let members = press.roots.iter().filter(|_| press.roots.len() > 1).filter_map(member).collect();
        Some(Self { members, ..Self::of(graph, drag, press.roots) })
    }

    /// Takes in hand a node that has just been added.
    pub fn begin_new(graph: &mut Graph, index: &mut SceneIndex, root: Handle<Node>, view: &View) -> Option<Self> {
        let prop = index.measure(graph, &[root])?.with_profile(index.profile(graph, root, root));
        index.refresh_node(graph, root);
        index.set_held(graph, root, true);
        Some(Self { is_new: true, ..Self::of(graph, Drag::hold_new(prop, view), vec![root]) })
    }

    fn of(graph: &mut Graph, drag: Drag<Handle<Node>>, roots: Vec<Handle<Node>>) -> Self {
        let starts = roots.iter().map(|&root| Start::of(&graph[root])).collect();
        let hold = Hold::take(graph, &roots);
        Self {
            drag,
            roots,
            starts,
            stamps: Vec::new(),
            names: None,
            hold,
            tint: None,
            is_new: false,
            members: Vec::new(),
            scattered: Vec::new(),
            flip_scatter: false,
            scattering: false,
            row: Vec::new(),
        }
    }

    pub fn flip_scatter(&mut self) {
        self.flip_scatter ^= true;
    }

    /// Whether the roots rest one by one.
    pub fn is_scattering(&self) -> bool {
        self.scattering
    }

    /// Whether every dragged node is still in the graph.
    pub fn is_intact(&self, graph: &Graph) -> bool {
        self.roots.iter().all(|&root| graph.is_valid_handle(root))
    }

    pub fn update(&mut self, graph: &mut Graph, index: &SceneIndex, input: &Input, settings: &Settings) {
        let (view, targets, mut input) = (&input.view, index.targets(graph), *input);
        self.scattering = self.roots.len() > 1 && settings.scatter != self.flip_scatter;
        // A scattered group gives only its layout, which must neither lean nor be blocked as a whole.
        input.keep_orientation |= self.scattering;
        let mut as_one = *settings;
        as_one.avoid_overlap &= !self.scattering;
        self.drag.update(&input, &as_one, &targets);
        if self.scattering {
            let grabs = self.members.drain(..).zip(&self.starts);
            self.scattered
                .extend(grabs.map(|(prop, start)| Drag::grab(prop, start.position, view, settings, &targets)));
            self.scattered.iter_mut().for_each(|member| member.follow(&self.drag, view, settings, &targets));
        }
        let row = if self.drag.has_stamped() { self.drag.row(view, settings, &targets) } else { Vec::new() };
        self.row = row.iter().map(|copy| copy.placement.corners).collect();
        self.show(graph);
    }

    /// Writes the latest placement.
    fn show(&mut self, graph: &mut Graph) {
        let placement = self.drag.placement();
        let bodies = if self.scattering { &self.scattered[..] } else { std::slice::from_ref(&self.drag) };
        for (pose, start) in bodies.iter().flat_map(|body| &body.placement().poses).zip(&mut self.starts) {
            write(graph, pose, start);
        }
        match (placement.blocked.is_some(), self.tint.take()) {
            (true, tint) => self.tint = tint.or_else(|| Some(Tint::apply(graph, &self.roots, tint::BLOCKED))),
            (false, Some(tint)) => tint.remove(graph),
            (false, None) => {}
        }
    }

    /// Keeps the pose that is shown. A blocked prop is cancelled instead, and gives `None`.
    pub fn confirm(mut self, graph: &mut Graph, index: &mut SceneIndex) -> Option<Change> {
        if self.drag.placement().blocked.is_some() || !self.is_intact(graph) {
            self.cancel(graph, index);
            return None;
        }
        let mut change = Change::new("Drag");
        for (&root, start) in
            self.roots.iter().zip(self.starts.drain(..)).filter(|(_, start)| start.moved && !self.is_new)
        {
            change.moved(root, start.transform);
        }
        self.stamps.extend(self.roots.iter().filter(|_| self.is_new));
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
        let added: Vec<Handle<Node>> = self.roots.iter().copied().filter(|_| self.is_new).collect();
        self.end(graph, index, false);
        graph.remove_nodes(&added);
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
    write_pose(graph, pose.id, pose.position, pose.turn, start);
}

/// Says whether the node is now away from its start.
pub(crate) fn write_pose(
    graph: &mut Graph,
    handle: Handle<Node>,
    position: DVec3,
    turn: DQuat,
    start: &mut Start,
) -> bool {
    let Ok(node) = graph.try_get_node(handle) else { return false };
    let mut transform = start.transform.clone();
    let turned = turn != DQuat::IDENTITY;
    let moved = turned || position.distance(start.position) > UNMOVED;
    if turned {
        // The pre-rotation comes between the parent and the rotation that can be set.
        let before = quat(transform.pre_rotation());
        transform.set_rotation(unit_quaternion(before.inverse() * turn * before * quat(transform.rotation())));
    }
    if moved {
        // FBX pivots and offsets put the node's origin somewhere other than its position.
        let mut at_origin = transform.clone();
        let offset = affine(&at_origin.set_position(Default::default()).matrix()).translation;
        let parent =
            graph.try_get_node(node.parent()).map(|parent| affine(&parent.global_transform())).unwrap_or_default();
        transform.set_position(vector3(parent.inverse().transform_point3(position) - offset));
    }
    if transform.matrix().iter().all(|value| value.is_finite()) {
        start.moved = moved;
        graph[handle].set_local_transform(transform);
        graph.update_hierarchical_data_for_descendants(handle);
    }
    start.moved
}

/// The keys that change only the drag, which the tool and build mode share.
pub(crate) fn steer(drag: &mut Drag<Handle<Node>>, action: Action, settings: &Settings) {
    match action {
        Action::Spin => drag.spin(90.0),
        Action::Tip => drag.tip(),
        Action::FlipOverlap => drag.flip_overlap(),
        Action::HoldHeight => drag.flip_level(),
        Action::Raise => drag.raise(1, settings),
        Action::Lower => drag.raise(-1, settings),
        Action::HalveGrid => drag.double_grid(-1),
        Action::DoubleGrid => drag.double_grid(1),
        Action::LockAxis => drag.flip_axis_lock(),
        _ => {}
    }
}
