//! Moves outside a drag: dropping, nudging, and fixing an audit's findings.

use super::{Context, Dragger};
use crate::change::Change;
use crate::convert::point;
use crate::hold::Hold;
use crate::index::SceneIndex;
use crate::pose::{PoseWriter, Start};
use crate::props::{roots_of, subtree};
use dragger_core::{Drag, Finding, Pose, drop_to_floor};
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DQuat, DVec2, DVec3};

/// One fix can uncover or cause another fault, so "fix all" looks again this many times.
const MOST_ROUNDS: usize = 8;

/// Any number of moves, as one undo step.
struct Moves {
    change: Change,
    moved: FxHashSet<Handle<Node>>,
}

impl Moves {
    fn new(name: &'static str) -> Self {
        Self { change: Change::new(name), moved: FxHashSet::default() }
    }

    fn put(&mut self, graph: &mut Graph, index: &mut SceneIndex, node: Handle<Node>, position: DVec3, turn: DQuat) {
        let mut start = Start::of(&graph[node]);
        let hold = Hold::take(graph, &[node]);
        PoseWriter::new(graph).write(node, position, turn, &mut start);
        hold.release(graph, start.moved);
        if start.moved && self.moved.insert(node) {
            self.change.moved(node, start.transform);
        }
        index.refresh_node(graph, node);
    }

    fn put_all(&mut self, graph: &mut Graph, index: &mut SceneIndex, poses: &[Pose<Handle<Node>>]) {
        poses.iter().for_each(|pose| self.put(graph, index, pose.id, pose.position, pose.turn));
    }

    /// Parents come before their children, whose places were worked out before anything moved.
    fn fix(&mut self, graph: &mut Graph, index: &mut SceneIndex, findings: &[Finding<Handle<Node>>]) {
        let place = |finding: &Finding<Handle<Node>>| {
            Some((finding.prop, point(graph.try_get_node(finding.prop).ok()?.global_position()) + finding.fix))
        };
        let places: Vec<(Handle<Node>, DVec3)> = findings.iter().filter_map(place).collect();
        places.into_iter().for_each(|(node, position)| self.put(graph, index, node, position, DQuat::IDENTITY));
    }
}

impl Dragger {
    /// Puts right what an audit of `tolerance` finds: one prop's fault, or everything.
    pub fn fix(&mut self, only: Option<Handle<Node>>, tolerance: f64, context: &mut Context) -> Option<Change> {
        self.cancel(context);
        let (mut moves, index) = (Moves::new("Fix Placement"), self.index_mut());
        index.refresh(context.graph);
        for _ in 0..MOST_ROUNDS {
            let mut findings = index.audit(context.graph, &context.preferences.settings, tolerance).run();
            findings.retain(|finding| finding.fix != DVec3::ZERO && only.is_none_or(|only| only == finding.prop));
            if findings.is_empty() {
                break;
            }
            moves.fix(context.graph, index, &findings);
        }
        moves.change.if_any()
    }

    /// The selection's roots that may be moved, with the index up to date.
    fn movable(&mut self, context: &Context) -> Vec<Handle<Node>> {
        let (graph, index) = (&*context.graph, self.index_mut());
        index.refresh(graph);
        let mut roots = roots_of(graph, index.root(), context.selection);
        roots.retain(|&root| {
            let entries =
                || subtree(graph, root).filter_map(|(node, _)| index.entry(node)).filter(|entry| entry.prop == root);
            index.profile(graph, root, root).locked != Some(true)
                && !entries().any(|entry| entry.locked || entry.form == crate::index::Form::Terrain)
        });
        roots
    }

    /// Each selected prop falls onto what is under it, the lowest first.
    pub(super) fn drop_selection(&mut self, context: &mut Context) -> Change {
        let (mut roots, mut moves) = (self.movable(context), Moves::new("Drop to Floor"));
        let (graph, index) = (&mut *context.graph, &mut self.index);
        let bottom = |root: Handle<Node>| {
            let solids =
                subtree(graph, root).filter_map(|(node, _)| index.entry(node)).flat_map(|entry| index.solids_of(entry));
            solids.map(|solid| solid.bounds().min.y).reduce(f64::min).unwrap_or(graph[root].global_position().y.into())
        };
        roots.sort_by(|&a, &b| bottom(a).total_cmp(&bottom(b)));
        roots.iter().for_each(|&root| index.set_held(graph, root, true));
        for root in roots {
            let prop = index.measure(graph, &[root]).map(|prop| prop.with_profile(index.profile(graph, root, root)));
            let poses = prop.and_then(|prop| drop_to_floor(prop, &context.preferences.settings, &index.targets(graph)));
            moves.put_all(graph, index, &poses.unwrap_or_default());
            index.set_held(graph, root, false);
        }
        moves.change
    }

    /// Moves the selection a grid step along its surface, in a direction on screen.
    pub(super) fn nudge_selection(&mut self, direction: DVec2, context: &mut Context) -> Change {
        let (roots, mut moves) = (self.movable(context), Moves::new("Nudge"));
        let (graph, index, settings) = (&mut *context.graph, &mut self.index, &context.preferences.settings);
        roots.iter().for_each(|&root| index.set_held(graph, root, true));
        for body in roots.chunks(if settings.scatter { 1 } else { roots.len().max(1) }) {
            let Some(prop) = index.measure(graph, body) else { continue };
            let (prop, targets) = (prop.with_profile(index.profile(graph, body[0], body[0])), index.targets(graph));
            let drag = Drag::grab(prop, point(graph[body[0]].global_position()), &context.view, settings, &targets);
            let poses = drag.nudged(direction, &context.view, settings, &targets).map(|placement| placement.poses);
            moves.put_all(graph, index, &poses.unwrap_or_default());
        }
        roots.iter().for_each(|&root| index.set_held(graph, root, false));
        moves.change
    }
}
