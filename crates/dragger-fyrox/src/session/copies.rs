//! Stamps and rows.

use super::Session;
use crate::hold::Hold;
use crate::index::SceneIndex;
use crate::pose::PoseWriter;
use crate::props::subtree;
use crate::stamp::{self, Names};
use dragger_core::{Duplicate, Settings, View};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// The most nodes that the stamps and rows of one drag add.
pub const MOST_COPIED_NODES: usize = 100_000;

impl Session {
    /// Leaves a copy where the prop is, unless it is blocked there.
    pub fn stamp(&mut self, graph: &mut Graph, index: &mut SceneIndex, view: &View, settings: &Settings) {
        if let Some(copy) = self.drag.stamp(view, settings, &index.targets(graph))
            && self.make_room(graph)
        {
            // Scattered props are not where the group's placement has them.
            let props = self.leave(graph, index, Some(&copy).filter(|_| !self.scattering));
            self.drag.stamped(props);
        }
    }

    /// Leaves copies from the last stamp to the prop, unless it is blocked.
    pub fn fill_row(&mut self, graph: &mut Graph, index: &mut SceneIndex, view: &View, settings: &Settings) {
        if self.drag.placement().blocked.is_none() {
            for copy in self.drag.row(view, settings, &index.targets(graph)) {
                if !self.make_room(graph) {
                    break;
                }
                let props = self.leave(graph, index, Some(&copy));
                self.drag.left_copy(&copy, props);
            }
        }
    }

    /// Whether a copy has been refused for being over the limit.
    pub fn is_full(&self) -> bool {
        self.copied_nodes > MOST_COPIED_NODES
    }

    fn make_room(&mut self, graph: &Graph) -> bool {
        self.copied_nodes += self.roots.iter().flat_map(|&root| subtree(graph, root)).count();
        !self.is_full()
    }

    /// Copies the roots, to `place` or else where they are, and returns the new props.
    fn leave(
        &mut self,
        graph: &mut Graph,
        index: &mut SceneIndex,
        place: Option<&Duplicate<Handle<Node>>>,
    ) -> Vec<Handle<Node>> {
        // The copies must not inherit the hold.
        std::mem::take(&mut self.hold).release(graph, false);
        let copies = stamp::copy(graph, &self.roots, self.names.get_or_insert_with(|| Names::of(graph)));
        let hold = Hold::take(graph, &copies);
        if let Some(Duplicate { placement, scale, .. }) = place {
            let mut writer = PoseWriter::new(graph);
            for ((&copy, pose), start) in copies.iter().zip(&placement.poses).zip(&self.starts) {
                writer.write(copy, pose.position, pose.turn, &mut start.scaled(*scale));
            }
        }
        hold.release(graph, true);
        self.hold = Hold::take(graph, &self.roots);
        copies.iter().for_each(|&copy| index.refresh_node(graph, copy));
        self.stamps.extend(&copies);
        copies
            .iter()
            .flat_map(|&copy| subtree(graph, copy))
            .filter_map(|(handle, _)| Some(index.entry(handle)?.prop))
            .collect()
    }
}
