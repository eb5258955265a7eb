mod copies;

pub(crate) use copies::MOST_COPIED_NODES;

use crate::change::Change;
use crate::hold::Hold;
use crate::index::SceneIndex;
use crate::keys::Action;
use crate::pose::{PoseWriter, Start};
use crate::row_preview::RowPreview;
use crate::stamp::Names;
use crate::tint::{self, Tint};
use dragger_core::{Drag, Input, Profile, Prop, Settings, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;

/// Owns one drag of scene nodes. Every way out is [`confirm`](Self::confirm) or [`cancel`](Self::cancel).
#[must_use = "a session must be confirmed or cancelled"]
pub(crate) struct Session {
    pub drag: Drag<Handle<Node>>,
    roots: Vec<Handle<Node>>,
    starts: Vec<Start>,
    stamps: Vec<Handle<Node>>,
    /// How many nodes the copies that were asked for have.
    copied_nodes: usize,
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
    pub row: RowPreview,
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
            copied_nodes: 0,
            names: None,
            hold,
            tint: None,
            is_new: false,
            members: Vec::new(),
            scattered: Vec::new(),
            flip_scatter: false,
            scattering: false,
            row: RowPreview::default(),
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
        self.row.follow(&self.drag, view, settings, &targets);
        self.show(graph);
    }

    /// Writes the latest placement.
    fn show(&mut self, graph: &mut Graph) {
        let placement = self.drag.placement();
        let bodies = if self.scattering { &self.scattered[..] } else { std::slice::from_ref(&self.drag) };
        let mut writer = PoseWriter::new(graph);
        for (pose, start) in bodies.iter().flat_map(|body| &body.placement().poses).zip(&mut self.starts) {
            writer.write(pose.id, pose.position, pose.turn, start);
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
