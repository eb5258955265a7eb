//! The parts of a glTF or an FBX find their originals by name when a scene loads.
//!
//! Where two share a name, Fyrox turns the second into a copy of the first and adds the second again, so the scene
//! grows at each save. A part that was renamed finds nothing, and has no mesh.

use crate::scene::Id;
use crate::scene::catalogue::set_private;
use crate::scene::props::subtree;
use fyrox::asset::untyped::UntypedResource;
use fyrox::core::reflect::Reflect;
use fyrox::core::variable::mark_inheritable_properties_modified;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::{NodeMapping, PrefabData, SceneGraph};
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use std::any::TypeId;

/// The handles of a model's nodes that have each name, in the order that Fyrox searches them.
type Namesakes = FxHashMap<String, Vec<Id>>;

/// Changes a scene that is about to be saved, so that each part comes back as it is now.
///
/// One that is as its model made it is left out, and Fyrox puts it back. Any other keeps its own values.
pub fn keep_through_a_reload(graph: &mut Graph) {
    let mut models: FxHashMap<u64, Option<Namesakes>> = FxHashMap::default();
    let mut seen: FxHashSet<(Id, Id)> = FxHashSet::default();
    let (mut lost, mut doubles): (Vec<Id>, Vec<Id>) = (Vec::new(), Vec::new());
    for (handle, node) in subtree(graph, graph.get_root()).filter(|(_, node)| !node.is_resource_instance_root()) {
        let Some(model) = node.resource() else { continue };
        let Some(namesakes) = models.entry(model.key()).or_insert_with(|| namesakes_in(node)) else { continue };
        let (original, found) = (node.original_handle_in_resource(), namesakes.get(node.name()));
        if found.map(|found| found[0]) != Some(original) {
            lost.push(handle);
        } else if found.is_some_and(|found| found.len() > 1) && !seen.insert((node.parent(), original)) {
            // An earlier load has made this of the second part.
            doubles.push(handle);
        }
    }
    if lost.is_empty() && doubles.is_empty() {
        return;
    }
    let referred_to = referred_to(graph);
    let is_as_made = |graph: &Graph, part: Id| {
        subtree(graph, part).all(|(handle, node)| !referred_to.contains(&handle) && is_unchanged(node))
    };
    for part in doubles {
        if graph.is_valid_handle(part) && is_as_made(graph, part) {
            graph.remove_node(part);
        }
    }
    for part in lost {
        let Some(model) = graph.try_get_node(part).ok().and_then(|node| node.resource()) else { continue };
        let Some(Some(namesakes)) = models.get(&model.key()) else { continue };
        let node = &graph[part];
        let has_its_own_name =
            namesakes.get(node.name()).is_some_and(|all| all.contains(&node.original_handle_in_resource()));
        if has_its_own_name && is_as_made(graph, part) {
            graph.remove_node(part);
        } else {
            make_independent(&mut graph[part], namesakes);
        }
    }
}

/// Fyrox saves nothing of a model that is no file, so its instances become plain nodes that keep their own values.
pub fn detach_from_unsaved_models(graph: &mut Graph) {
    for node in graph.linear_iter_mut().filter(|node| node.resource().is_some_and(|model| model.kind().is_embedded())) {
        set_private(node, "resource", None::<ModelResource>);
        set_private(node, "is_resource_instance_root", false);
        node.as_reflect_mut(&mut |node| mark_inheritable_properties_modified(node, &[TypeId::of::<UntypedResource>()]));
    }
}

/// `None` unless the model that a node came from has loaded, and goes by names.
fn namesakes_in(node: &Node) -> Option<Namesakes> {
    let model = node.resource()?;
    let data = model.data_ref();
    let model = data.as_loaded_ref().filter(|model| matches!(model.mapping(), NodeMapping::UseNames))?;
    let mut namesakes = Namesakes::default();
    for (handle, node) in model.get_scene().graph.pair_iter() {
        namesakes.entry(node.name_owned()).or_default().push(handle);
    }
    Some(namesakes)
}

fn is_unchanged(node: &Node) -> bool {
    let mut is_changed = node.resource().is_none() || node.is_resource_instance_root() || node.has_scripts_assigned();
    visit_values(node, &mut |value| {
        value.as_inheritable_variable(&mut |variable| is_changed |= variable.is_some_and(|own| own.is_modified()));
    });
    !is_changed
}

/// The nodes that colliders, scripts and the level's other nodes name. Fyrox mends what an instance's own parts name.
fn referred_to(graph: &Graph) -> FxHashSet<Id> {
    let mut named = FxHashSet::default();
    for node in graph.linear_iter().filter(|node| node.resource().is_none() || node.has_scripts_assigned()) {
        visit_values(node, &mut |value| {
            value.as_handle(&mut |handle| named.extend(handle.map(|handle| Id::from(handle.reflect_as_erased()))));
        });
    }
    named
}

fn visit_values(node: &Node, visit: &mut dyn FnMut(&dyn Reflect)) {
    node.as_reflect(&mut |node| node.apply_recursively(&mut |value| visit(value), &[TypeId::of::<UntypedResource>()]));
}

/// With a name that the model lacks, a part keeps its place in the model and inherits nothing.
fn make_independent(part: &mut Node, namesakes: &Namesakes) {
    let mut name = part.name_owned();
    while namesakes.contains_key(&name) {
        name.push_str(" 2");
    }
    part.set_name(name);
    part.as_reflect_mut(&mut |part| mark_inheritable_properties_modified(part, &[TypeId::of::<UntypedResource>()]));
}
