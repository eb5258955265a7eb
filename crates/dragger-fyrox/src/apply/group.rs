//! Nodes that only hold others: a designer's own, and the one for what a stroke added.

use super::hold::Hold;
use super::stamp::Names;
use super::{Change, family};
use crate::convert::{affine, vector3};
use crate::scene::Id;
use crate::scene::bodies::{Earlier, fit};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::pivot::PivotBuilder;
use glam::DVec3;

/// Tells such a group from a designer's own, which is never removed for being empty.
const MARK: &str = "dragger.stroke";

pub fn add(name: &str, parent: Id, at: DVec3, graph: &mut Graph) -> Id {
    let group: Id = PivotBuilder::new(BaseBuilder::new().with_name(name)).build(graph).to_base();
    graph[group].set_properties(vec![Property { name: MARK.to_owned(), value: PropertyValue::U8(1) }]);
    put(group, parent, at, graph);
    group
}

fn put(group: Id, parent: Id, at: DVec3, graph: &mut Graph) {
    graph.link_nodes(group, parent);
    let position = affine(&graph[parent].global_transform()).inverse().transform_point3(at);
    graph[group].set_position(vector3(if position.is_finite() { position } else { DVec3::ZERO }));
    graph.update_hierarchical_data_for_descendants(group);
}

/// Whether a node is such a group, with nothing left in it.
pub fn is_spent(node: Id, graph: &Graph) -> bool {
    graph
        .try_get_node(node)
        .is_ok_and(|node| node.children().is_empty() && node.properties.iter().any(|property| property.name == MARK))
}

impl Change {
    /// Puts some roots under a new node at a point, which takes the first one's place and is selected.
    pub(crate) fn group(graph: &mut Graph, roots: &[Id], at: DVec3, selection: &mut Vec<Id>) -> Option<Self> {
        let (mut change, first, name) = (Self::new("Group"), *roots.first()?, Names::of(graph).free("Group"));
        let parent = graph[first].parent();
        roots.iter().for_each(|&root| change.note_family(graph, graph[root].parent()));
        let group: Id = PivotBuilder::new(BaseBuilder::new().with_name(name)).build(graph).to_base();
        put(group, parent, at, graph);
        family::put_before(graph, group, first);
        change.note_family(graph, group);
        change.note_added(group);
        let hold = Hold::take(graph, roots);
        let mut earlier = Earlier::default();
        for &root in roots {
            earlier.transforms.insert(root, graph[root].local_transform().clone());
            family::relink(graph, root, group);
        }
        hold.release(graph, false);
        roots.iter().for_each(|&root| fit(graph, root, DVec3::ONE, &mut earlier));
        change.note_earlier(earlier);
        Some(change.selected(std::mem::replace(selection, vec![group]), selection))
    }
}
