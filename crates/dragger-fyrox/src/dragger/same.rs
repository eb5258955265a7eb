//! Which props are instances of one model, and what replacing one would lose.

use super::select::MOST_UNPACKED;
use crate::scene::Id;
use crate::scene::index::{Form, SceneIndex};
use crate::scene::models::model_of;
use crate::scene::props::subtree;
use dragger_core::SolidKind;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::scene::graph::Graph;

/// The count of triangles and the size in millimetres of each of a prop's meshes.
type Shape = Vec<(usize, [i64; 3])>;

/// The unlocked props of the same models as those at or beneath some roots. Where either came from no file, their shapes decide.
pub fn of_the_same_models(index: &SceneIndex, graph: &Graph, roots: &[Id]) -> Vec<Id> {
    let mut shapes: FxHashMap<Id, Shape> = FxHashMap::default();
    for entry in index.entries().filter(|entry| !entry.form.is_marker() && entry.form != Form::Terrain && !entry.locked)
    {
        let solids = index.solids_of(entry).filter(|solid| solid.kind() != SolidKind::CoveredCollider);
        let prints = solids.map(|solid| {
            (solid.mesh().triangles().len(), (solid.mesh().bounds().size() * 1e3).round().as_i64vec3().to_array())
        });
        shapes.entry(entry.prop).or_default().extend(prints);
    }
    shapes.values_mut().for_each(|shape| shape.sort_unstable());
    let kind = |prop: Id| Some((model_of(graph, prop).map(|model| model.key()), shapes.get(&prop)?));
    let wanted: FxHashSet<(Option<u64>, &Shape)> =
        roots.iter().flat_map(|&root| subtree(graph, root)).filter_map(|(node, _)| kind(node)).collect();
    let wanted_shapes: FxHashSet<&Shape> = wanted.iter().map(|(_, shape)| *shape).collect();
    let is_wanted = |(model, shape): (Option<u64>, &Shape)| match model {
        Some(_) => wanted.contains(&(model, shape)) || wanted.contains(&(None, shape)),
        None => wanted_shapes.contains(shape),
    };
    let nodes = subtree(graph, index.root()).map(|(node, _)| node).filter(|&node| kind(node).is_some_and(is_wanted));
    let models: FxHashSet<u64> = wanted.iter().filter_map(|(model, _)| *model).collect();
    let cells = index.cells().filter(|(_, cell)| matches!(index.layout(graph, cell.layout), Some(Ok(_))));
    let members = cells.flat_map(|(_, cell)| cell.members()).map(|member| member.id);
    let packed = members.filter(|&id| index.model_of(graph, id).is_some_and(|model| models.contains(&model.key())));
    nodes.chain(packed.take(MOST_UNPACKED + 1)).collect()
}

/// How many scripts, and how many nodes that did not come with them, are at or beneath the props of some roots.
pub fn extras(index: &SceneIndex, graph: &Graph, roots: &[Id]) -> (usize, usize) {
    let nodes = || roots.iter().flat_map(|&root| subtree(graph, root));
    let props: FxHashSet<Id> = nodes()
        .filter_map(|(node, _)| index.entry(node))
        .filter(|entry| !entry.form.is_marker())
        .map(|entry| entry.prop)
        .collect();
    let (mut doomed, mut scripts, mut children) = (FxHashSet::default(), 0, 0);
    for (handle, node) in nodes() {
        let is_inside = doomed.contains(&node.parent());
        if is_inside || props.contains(&handle) {
            doomed.insert(handle);
            scripts += node.scripts().count();
            let is_a_part = index.entry(handle).is_some_and(|entry| entry.prop != handle || entry.form == Form::Socket);
            let came_with_it = node.resource().is_some() && !props.contains(&handle);
            children += usize::from(is_inside && !is_a_part && !came_with_it);
        }
    }
    (scripts, children)
}
