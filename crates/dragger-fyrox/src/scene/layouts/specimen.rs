//! One disabled instance of each model that a layout packs. With it the engine loads the model along with the level, and
//! keeps it up to date. Specimens and cells are beneath one node of the layout, its holder.

use super::{property, set_property};
use crate::scene::Id;
use crate::scene::props::{lineage, subtree};
use crate::scene::sockets::socket_name;
use fyrox::graph::{NodeMapping, SceneGraph};
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::Scene;
use fyrox::scene::animation::AnimationPlayer;
use fyrox::scene::base::Base;
use fyrox::scene::collider::{Collider, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};

const SPECIMEN: &str = "dragger.specimen";
const HOLDER: &str = "dragger.batches";

pub fn is_a_holder(node: &Base) -> bool {
    property(node, HOLDER).is_some()
}

pub fn make_a_holder(node: &mut Base) {
    set_property(node, HOLDER, Some(String::new()));
}

pub fn holder_of(graph: &Graph, layout: Id) -> Option<Id> {
    let children = graph.try_get_node(layout).ok()?.children();
    children.iter().copied().find(|&child| graph.try_get_node(child).is_ok_and(|node| is_a_holder(node)))
}

/// Makes an instance the specimen of the model that cells know by `source`.
pub fn make(node: &mut Base, source: &str) {
    set_property(node, SPECIMEN, Some(source.to_owned()));
    node.set_enabled(false);
}

/// A holder's specimens, each with its source.
pub fn all(graph: &Graph, holder: Id) -> impl Iterator<Item = (Id, &str)> {
    let children = graph.try_get_node(holder).map_or(&[][..], |holder| holder.children());
    children.iter().filter_map(|&child| Some((child, property(graph.try_get_node(child).ok()?, SPECIMEN)?)))
}

/// The specimen of one of a cell's models.
pub fn find(graph: &Graph, cell: Id, source: &str) -> Option<Id> {
    let (holder, _) = lineage(graph, Id::NONE, cell).find(|(_, node)| is_a_holder(node))?;
    all(graph, holder).find(|(_, own)| *own == source).map(|(specimen, _)| specimen)
}

/// What a specimen is of, and the scale that it has beyond that.
pub fn model(graph: &Graph, specimen: Id) -> Option<(ModelResource, f64)> {
    let Some(model) = instantiated(&graph[specimen]) else {
        // A model that was no file is not saved with the level, and the specimen is all that is left of it.
        let mut scene = Scene::new();
        let (copy, _) =
            graph.copy_node(specimen, &mut scene.graph, false, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {});
        set_property(&mut scene.graph[copy], SPECIMEN, None);
        scene.graph[copy].set_enabled(true);
        return Some((ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, scene)), 1.0));
    };
    let height = |node: &Node| f64::from(node.local_transform().scale().y);
    let authored = model
        .data_ref()
        .as_loaded_ref()
        .map(|model| &model.get_scene().graph)
        .map(|graph| height(&graph[graph.get_root()]))?;
    Some((model, height(&graph[specimen]) / authored))
}

/// In an instance of a prefab, a specimen's own resource is that prefab.
fn instantiated(specimen: &Node) -> Option<ModelResource> {
    const DEEPEST: usize = 16;
    let source = |node: &Node| Some((node.resource()?, node.original_handle_in_resource()));
    let inner = |(prefab, original): &(ModelResource, Id)| {
        let data = prefab.data_ref();
        let original = data.as_loaded_ref()?.get_scene().graph.try_get_node(*original).ok()?;
        property(original, SPECIMEN).and_then(|_| source(original))
    };
    std::iter::successors(source(specimen), inner).take(DEEPEST).last().map(|(model, _)| model)
}

/// Whether a model is nothing but still meshes and static colliders.
pub fn can_be_packed(model: &ModelResource) -> bool {
    let data = model.data_ref();
    let Some(graph) = data.as_loaded_ref().map(|model| &model.get_scene().graph) else { return false };
    let is_still = |node: &Node| {
        if let Some(mesh) = node.cast::<Mesh>() {
            mesh.blend_shapes().is_empty() && mesh.surfaces().iter().all(|surface| surface.bones().is_empty())
        } else if let Some(player) = node.cast::<AnimationPlayer>() {
            // An importer may add one with nothing to play.
            player.animations().iter().all(|animation| animation.track_bindings().is_empty())
        } else if let Some(collider) = node.cast::<Collider>() {
            !matches!(collider.shape(), ColliderShape::Heightfield(_))
        } else if let Some(body) = node.cast::<RigidBody>() {
            body.body_type() == RigidBodyType::Static
        } else {
            node.is_pivot() && socket_name(node).is_none() && !is_a_holder(node)
        }
    };
    let nodes = || subtree(graph, graph.get_root()).map(|(_, node)| node);
    nodes().all(|node| is_still(node) && node.scripts().next().is_none())
        && nodes().any(|node| node.cast::<Mesh>().is_some())
}
