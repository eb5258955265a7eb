//! Whether a scene may take a file's place.

use super::assets::{files_under, has_type, stored_id};
use super::unknown_types::count_in;
use super::{Loaders, SceneFile, SceneKind};
use crate::files::is_vacant;
use fyrox::core::visitor::{Visit, Visitor};
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOT_A_SCENE: &str = "The file is no scene that Fyrox can load, so it is not replaced. Choose another name.";

/// The mark that the file gets, or the cause and the remedy if writing `new` would lose something.
pub fn check(destination: &SceneFile, new: &Graph) -> Result<Option<&'static str>, String> {
    let (file, mark) = (destination.full_path(), destination.kind.mark());
    if is_vacant(&file) {
        return Ok(mark);
    }
    if has_instance(new, destination) {
        return Err(
            "What is saved has an instance of this file, so it would contain itself. Choose another name.".into()
        );
    }
    let bytes = std::fs::read(&file)
        .map_err(|error| format!("The file cannot be read, so it is not replaced: {error}. Choose another name."))?;
    let mut old = parse(&bytes).ok_or(NOT_A_SCENE)?;
    let unknown = count_in(&old, destination.loaders);
    if unknown > 0 {
        return Err(format!(
            "The file has scripts or user data that this program has no code for ({unknown}), and saving would drop them. \
             Save under another name, or use the game's own editor."
        ));
    }
    let is_unedited = mark.is_some_and(|mark| old.enter_region(mark).is_ok());
    if matches!(destination.kind, SceneKind::OwnLevel | SceneKind::Scripted { is_own: true }) {
        return Ok(mark.filter(|_| is_unedited));
    }

    let old = load(old, destination.loaders).ok_or(NOT_A_SCENE)?;
    let keeps_nodes = keeps_the_nodes_of(&old, new);
    let may_replace = match destination.kind {
        SceneKind::Prefab => is_unedited || keeps_nodes,
        SceneKind::Furnishing | SceneKind::Scripted { .. } => is_unedited,
        SceneKind::OwnLevel | SceneKind::Level => true,
    };
    if !may_replace {
        return Err(
            "This may be a level, or has been edited since Dragger wrote it. Name a new file, or delete this one."
                .into(),
        );
    }
    match (!keeps_nodes).then(|| user_of(destination)).flatten() {
        Some(user) => Err(format!(
            "{user} has instances of this file, which other nodes would scramble. Open the file and edit it, or choose another name."
        )),
        None => Ok(mark),
    }
}

/// Fyrox's readers panic on some damaged files.
fn parse(bytes: &[u8]) -> Option<Visitor> {
    let mut visitor = catch_unwind(|| Visitor::load_from_memory(bytes)).ok()?.ok()?;
    let is_a_scene = visitor.enter_region("Scene").is_ok();
    is_a_scene.then_some(visitor)
}

/// The nodes as they are stored. Nothing waits for their models.
fn load(mut visitor: Visitor, loaders: &Loaders) -> Option<Graph> {
    visitor.blackboard.register(loaders.serialization.clone());
    visitor.blackboard.register(loaders.dyn_types.clone());
    visitor.blackboard.register(Arc::new(loaders.resources.clone()));
    let (mut graph, mut scene) = (Graph::default(), visitor.enter_region("Scene").ok()?);
    catch_unwind(AssertUnwindSafe(|| graph.visit("Graph", &mut scene))).ok()?.ok()?;
    Some(graph)
}

/// An instance finds its parts in the prefab by their handles, so each must still be the same node.
fn keeps_the_nodes_of(old: &Graph, new: &Graph) -> bool {
    let model = |node: &Node| node.resource().map(|model| model.resource_uuid());
    old.pair_iter().all(|(handle, node)| {
        new.try_get_node(handle).is_ok_and(|other| {
            other.name() == node.name() && other.parent() == node.parent() && model(other) == model(node)
        })
    })
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether a graph has an instance of the destination, also inside another prefab.
fn has_instance(graph: &Graph, destination: &SceneFile) -> bool {
    let models = |graph: &Graph| -> Vec<ModelResource> {
        graph.linear_iter().filter(|node| node.is_resource_instance_root()).filter_map(|node| node.resource()).collect()
    };
    let (mut open, mut seen) = (models(graph), FxHashSet::default());
    while let Some(model) = open.pop() {
        if !seen.insert(model.key()) {
            continue;
        }
        let path = destination.loaders.resources.resource_path(&model);
        if path.is_some_and(|path| is_same_file(&destination.project.join(path), &destination.full_path())) {
            return true;
        }
        open.extend(model.data_ref().as_loaded_ref().map(|model| models(&model.get_scene().graph)).unwrap_or_default());
    }
    false
}

/// What to call a scene that uses the destination, open or on disk.
fn user_of(destination: &SceneFile) -> Option<String> {
    if destination.open.iter().any(|graph| has_instance(graph, destination)) {
        return Some("An open level".to_owned());
    }
    let id = stored_id(&destination.full_path())?;
    let as_text = id.to_string();
    let names_it = |scene: &PathBuf| {
        let bytes = std::fs::read(scene).unwrap_or_default();
        [as_text.as_bytes(), id.as_bytes()].iter().any(|id| bytes.windows(id.len()).any(|window| window == *id))
    };
    let user = files_under(destination.project).filter(|file| has_type(file, &["rgs"])).find(names_it)?;
    Some(format!("\"{}\"", user.strip_prefix(destination.project).unwrap_or(&user).display()))
}
