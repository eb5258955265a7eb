//! Profiles that models get by their paths.

use super::Id;
use super::props::{is_body, subtree};
use crate::files::{set_fields, typed_path};
use dragger_core::Profile;
use fyrox::asset::manager::ResourceManager;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use std::path::{Path, PathBuf};
use wildmatch::WildMatch;

/// A profile for every instance of the models that match a pattern. A node's own fields override it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelProfile {
    /// `*` stands for any text and `?` for one letter, in any case. With a slash in it, it is matched
    /// against the path in the project, and otherwise against the file's name.
    pub pattern: String,
    /// What the models get.
    pub profile: Profile,
}

impl ModelProfile {
    /// A profile for a pattern.
    pub fn new(pattern: impl Into<String>, profile: Profile) -> Self {
        Self { pattern: typed_path(&pattern.into()), profile }
    }

    /// A profile for the one model at a path in the project.
    pub fn of_file(path: &Path, profile: Profile) -> Self {
        Self::new(format!("./{}", typed_path(&path.to_string_lossy()).trim_start_matches("./")), profile)
    }

    fn matches(&self, path: &Path) -> bool {
        let plain = |text: &str| text.to_lowercase().replace('\\', "/");
        let (pattern, path) = (plain(&self.pattern), plain(&path.to_string_lossy()));
        let text = if pattern.contains('/') { &path } else { path.rsplit('/').next().unwrap_or_default() };
        WildMatch::new(pattern.trim_start_matches("./")).matches(text.trim_start_matches("./"))
    }
}

/// As it is written in the preferences.
impl std::fmt::Display for ModelProfile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "(pattern: {:?}{})", self.pattern, set_fields(Profile::FIELDS, &self.profile))
    }
}

/// Asks for a model. Fyrox's own call panics on a path that is not within the project.
pub fn request_model(resources: &ResourceManager, path: impl AsRef<Path>) -> Option<ModelResource> {
    resources.try_request(resources.resource_io().canonicalize_path(path.as_ref()).ok()?)
}

/// The model that a prop is an instance of, perhaps beneath a body of its own.
pub(crate) fn model_of(graph: &Graph, prop: Id) -> Option<ModelResource> {
    let node = graph.try_get_node(prop).ok()?;
    let inner = node.children().iter().filter(|_| is_body(node)).map(|&child| &graph[child]);
    [node].into_iter().chain(inner).find(|node| node.is_resource_instance_root())?.resource()
}

/// What the file that a prop came from is called, as far as a graph tells. A node's own name is anybody's choice.
pub(crate) fn file_name_of(graph: &Graph, prop: Id) -> Option<String> {
    const MOST_NODES: usize = 8;
    let instances = || subtree(graph, prop).take(MOST_NODES).filter(|(_, node)| node.is_resource_instance_root());
    // An imported model's root is named after its file, and a prefab's is not.
    let imported = |(_, node): (Id, &Node)| {
        let model = node.resource()?;
        let data = model.data_ref();
        let original = &data.as_loaded_ref()?.get_scene().graph;
        Some(original[original.get_root()].name()).filter(|name| name.contains('.')).map(str::to_owned)
    };
    let saved = |(_, node): (Id, &Node)| node.resource()?.kind().is_external().then(|| node.name_owned());
    // A group of instances is no model.
    let is_whole = model_of(graph, prop).is_some();
    is_whole.then(|| instances().find_map(imported).or_else(|| instances().find_map(saved))).flatten()
}

/// The model that a prop came from, in the project.
pub fn model_path(graph: &Graph, prop: Id, resources: &ResourceManager) -> Option<PathBuf> {
    subtree(graph, prop).find_map(|(_, node)| resources.resource_path(&node.resource()?))
}

/// The name of that file, or else the prop's own name without its number.
pub fn model_name(graph: &Graph, prop: Id, resources: &ResourceManager) -> String {
    let path = model_path(graph, prop, resources);
    let own = || {
        graph
            .try_get_node(prop)
            .map(|node| node.name().trim_end_matches(|last: char| last.is_ascii_digit()).trim_end().to_owned())
    };
    path.and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .unwrap_or_else(|| own().unwrap_or_default())
}

/// What the list gives a model. A later entry's fields override an earlier one's.
pub fn profile_for(models: &[ModelProfile], path: &Path) -> Profile {
    models
        .iter()
        .filter(|model| model.matches(path))
        .fold(Profile::default(), |earlier, model| model.profile.or(&earlier))
}

/// What the list says of one file alone.
pub fn own_profile_of_file(models: &[ModelProfile], path: &Path) -> Profile {
    let pattern = ModelProfile::of_file(path, Profile::default()).pattern;
    models.iter().rfind(|model| model.pattern == pattern).map(|model| model.profile).unwrap_or_default()
}

/// Replaces that. It goes last, where it overrides any pattern.
pub fn set_profile_of_file(models: &mut Vec<ModelProfile>, path: &Path, profile: Profile) {
    let new = ModelProfile::of_file(path, profile);
    models.retain(|model| model.pattern != new.pattern);
    models.extend((profile != Profile::default()).then_some(new));
}

/// Keeps a model's profile when its file is moved or renamed.
pub fn follow_move(models: &mut Vec<ModelProfile>, from: &Path, to: &Path) {
    let profile = profile_for(models, from);
    let names_one_file = |pattern: &str| pattern.contains('/') && !pattern.contains(['*', '?']);
    for model in models.iter_mut().filter(|model| names_one_file(&model.pattern) && model.matches(from)) {
        *model = ModelProfile::of_file(to, model.profile);
    }
    let now = profile_for(models, to);
    if profile.or(&now) != now {
        models.push(ModelProfile::of_file(to, profile));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_names_or_paths() {
        let matches = |pattern: &str| {
            ModelProfile::new(pattern, Profile::default()).matches(Path::new("data/Kit/floor_tile.glb"))
        };
        assert!(["floor_*", "*", "FLOOR_????.*b", "data\\kit\\*", "./data/*/floor_tile.glb"].into_iter().all(matches));
        assert!(!["floor", "tile*", "data*", "kit/*", "", "floor_?.glb"].into_iter().any(matches));
    }
}
