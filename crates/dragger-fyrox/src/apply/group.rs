//! Nodes that only hold others: a designer's own, and the one for what a stroke added.

use super::hold::Hold;
use super::stamp::Names;
use super::{Change, family};
use crate::convert::{affine, vector3};
use crate::scene::Id;
use crate::scene::bodies::{Earlier, fit};
use crate::scene::props::{MADE_GROUP, is_a_made_group};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, Property, PropertyValue};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DAffine3, DVec3};

pub fn add(name: &str, parent: Id, at: DVec3, graph: &mut Graph) -> Id {
    let group: Id = PivotBuilder::new(BaseBuilder::new().with_name(name)).build(graph).to_base();
    put(group, parent, at, graph);
    group
}

/// Makes a new group one that goes with the last of its props.
pub fn mark(group: &mut Node) {
    group.set_properties(vec![Property { name: MADE_GROUP.to_owned(), value: PropertyValue::U8(1) }]);
}

fn put(group: Id, parent: Id, at: DVec3, graph: &mut Graph) {
    graph.link_nodes(group, parent);
    let position = affine(&graph[parent].global_transform()).inverse().transform_point3(at);
    graph[group].set_position(vector3(if position.is_finite() { position } else { DVec3::ZERO }));
    graph.update_hierarchical_data_for_descendants(group);
}

/// A new node beneath a group that is stretched as a root's parent is, if the root is skewed by that. No node can skew itself.
fn stretched_holder(root: Id, group: Id, graph: &mut Graph) -> Option<Id> {
    let local = affine(&graph[group].global_transform()).inverse() * affine(&graph[root].global_transform());
    let (scale, rotation, position) = local.to_scale_rotation_translation();
    if DAffine3::from_scale_rotation_translation(scale, rotation.normalize(), position).abs_diff_eq(local, 1e-4) {
        return None;
    }
    let parent = graph[root].parent();
    let holder: Id = PivotBuilder::new(BaseBuilder::new().with_name(graph[parent].name())).build(graph).to_base();
    graph.link_nodes(holder, parent);
    graph.update_hierarchical_data_for_descendants(holder);
    family::relink(graph, holder, group);
    Some(holder)
}

/// Whether a node is such a group, with nothing left in it.
pub fn is_spent(node: Id, graph: &Graph) -> bool {
    graph.try_get_node(node).is_ok_and(|node| node.children().is_empty() && is_a_made_group(node))
}

impl Change {
    /// Puts some roots under a new node at a point, which takes the first one's place and is selected.
    pub(crate) fn group(graph: &mut Graph, top: Id, roots: &[Id], at: DVec3, selection: &mut Vec<Id>) -> Option<Self> {
        let (mut change, first, name) = (Self::new("Group"), *roots.first()?, Names::of(graph).free("Group"));
        // Beneath a stretched node, any prop that is turned would be skewed.
        let is_stretched = |node: &Id| !family::keeps_shapes(graph, graph[*node].parent());
        let have_one_parent = roots.iter().all(|&root| graph[root].parent() == graph[first].parent());
        let ancestors =
            std::iter::successors(Some(first), |&node| Some(graph[node].parent()).filter(|&above| above != top));
        let first = ancestors.clone().find(|node| have_one_parent || !is_stretched(node)).or(ancestors.last())?;
        let parent = graph[first].parent();
        change.note_family(graph, parent);
        roots.iter().for_each(|&root| change.note_family(graph, graph[root].parent()));
        let group = add(&name, parent, at, graph);
        family::put_before(graph, group, first);
        change.note_family(graph, group);
        change.note_added(group);
        let hold = Hold::take(graph, roots);
        let mut earlier = Earlier::default();
        for &root in roots {
            earlier.transforms.insert(root, graph[root].local_transform().clone());
            let holder = stretched_holder(root, group, graph);
            holder.into_iter().for_each(|holder| change.note_family(graph, holder));
            family::relink(graph, root, holder.unwrap_or(group));
        }
        hold.release(graph, false);
        roots.iter().for_each(|&root| fit(graph, root, DVec3::ONE, &mut earlier));
        change.note_earlier(earlier);
        Some(change.selected(std::mem::replace(selection, vec![group]), selection))
    }
}
