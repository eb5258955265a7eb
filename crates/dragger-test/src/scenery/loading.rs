//! Makes Fyrox's loaders end, and say which file is at fault and why.

use crate::isolate::warn;
use crate::sandbox;
use dragger_fyrox::internal::{has_type, outside_the_assets, subtree};
use fyrox::asset::io::ResourceIo;
use fyrox::asset::loader::{
    BoxedImportOptionsLoaderFuture, BoxedLoaderFuture, ResourceLoader, ResourceLoadersContainer,
};
use fyrox::asset::manager::ResourceManager;
use fyrox::asset::options::BaseImportOptions;
use fyrox::asset::state::{LoadError, ResourceState};
use fyrox::asset::untyped::UntypedResource;
use fyrox::core::futures::FutureExt;
use fyrox::core::uuid::Uuid;
use fyrox::resource::gltf::GltfLoader;
use fyrox::resource::model::{ModelResource, loader::ModelLoader};
use fyrox::resource::texture::loader::TextureLoader;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::node::Node;
use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A loader that panics would leave its resource pending for ever.
pub fn guard_loaders(resources: &ResourceManager) {
    fn guard<L: ResourceLoader>(loaders: &mut ResourceLoadersContainer) {
        let inner = loaders.try_replace::<L, Guarded<L>>(Guarded(None));
        loaders.find_mut::<Guarded<L>>().into_iter().zip(inner).for_each(|(guarded, inner)| guarded.0 = Some(inner));
    }
    let loaders = resources.state().loaders.clone();
    let loaders = &mut *loaders.lock();
    guard::<GltfLoader>(loaders);
    guard::<ModelLoader>(loaders);
    guard::<TextureLoader>(loaders);
}

/// It is empty only while it changes places with the loader.
struct Guarded<L>(Option<L>);

impl<L: ResourceLoader> ResourceLoader for Guarded<L> {
    fn extensions(&self) -> &[&str] {
        self.0.as_ref().map_or(&[], L::extensions)
    }

    fn is_native_extension(&self, extension: &str) -> bool {
        self.0.as_ref().is_some_and(|inner| inner.is_native_extension(extension))
    }

    fn data_type_uuid(&self) -> Uuid {
        self.0.as_ref().map(L::data_type_uuid).unwrap_or_default()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let loading = self.0.as_ref().map(|inner| inner.load(path.clone(), io));
        Box::pin(async move {
            prepare(&path).map_err(LoadError::new)?;
            let damaged = || LoadError::new("It is damaged, and Fyrox's importer stopped on it".to_owned());
            AssertUnwindSafe(loading.ok_or_else(damaged)?).catch_unwind().await.unwrap_or_else(|_| Err(damaged()))
        })
    }

    fn try_load_import_settings(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedImportOptionsLoaderFuture {
        self.0.as_ref().map_or(Box::pin(async { None }), |inner| inner.try_load_import_settings(path, io))
    }

    fn default_import_options(&self) -> Option<Box<dyn BaseImportOptions>> {
        self.0.as_ref()?.default_import_options()
    }
}

/// Finds the faults that Fyrox's own errors do not name. An empty file stands in for a glTF's missing texture.
fn prepare(path: &Path) -> Result<(), String> {
    let mut head = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut head));
    if head.starts_with(b"version https://git-lfs") {
        return Err("It is a Git LFS pointer, which `git lfs pull` replaces".to_owned());
    }
    let folder = path.parent().unwrap_or(path);
    if let Some(buffer) = sandbox::gltf_files(path, "buffers").into_iter().find(|file| !folder.join(file).is_file()) {
        return Err(format!("It needs \"{buffer}\", which is not beside it"));
    }
    for image in sandbox::gltf_files(path, "images") {
        if !folder.ancestors().any(|folder| folder.join(&image).exists()) {
            warn(&format!("\"{}\" needs \"{image}\", which is missing. A game will not load it.", path.display()));
            sandbox::stand_in(&folder.join(image));
        }
    }
    Ok(())
}

/// A sentence for each model of a scene that did not load, or that a game would not find in the folder of its
/// `assets`. Its prefabs' models are included. It warns of those that have no shape.
pub fn missing_models(graph: &Graph, resources: &ResourceManager, assets: &Path) -> BTreeSet<String> {
    let mut search = Search { resources, assets, seen: HashSet::new(), missing: BTreeSet::new() };
    search.look_in(graph);
    search.missing
}

/// Warns of an imported model that has no triangles.
pub fn warn_if_shapeless(graph: &Graph, path: &Path) {
    let has_shape = |node: &Node| node.cast::<Mesh>().is_some_and(|mesh| !mesh.surfaces().is_empty());
    if !has_type(path, &["rgs"]) && !graph.linear_iter().any(has_shape) {
        let cause = "Fyrox leaves out the parts of a glTF that have no material.";
        warn(&format!("\"{}\" has no shape, so nothing rests on it. {cause}", path.display()));
    }
}

struct Search<'a> {
    resources: &'a ResourceManager,
    assets: &'a Path,
    seen: HashSet<u64>,
    missing: BTreeSet<String>,
}

impl Search<'_> {
    fn look_in(&mut self, graph: &Graph) {
        for (_, node) in subtree(graph, graph.get_root()) {
            node.resource().into_iter().for_each(|model| self.open(&model, node));
            for surface in node.cast::<Mesh>().into_iter().flat_map(Mesh::surfaces) {
                self.note(&surface.data().into_untyped(), node);
            }
        }
    }

    fn open(&mut self, model: &ModelResource, user: &Node) {
        if self.note(model.as_ref(), user) {
            let path = self.resources.resource_path(model);
            if let Some(data) = model.data_ref().as_loaded_ref() {
                path.iter().for_each(|path| warn_if_shapeless(&data.get_scene().graph, path));
                self.look_in(&data.get_scene().graph);
            }
        }
    }

    /// Says whether the resource is new to the search.
    fn note(&mut self, resource: &UntypedResource, user: &Node) -> bool {
        if !self.seen.insert(resource.key()) {
            return false;
        }
        let failure = match &resource.lock().state {
            ResourceState::LoadError { path, error } => Some((path.clone(), error.to_string())),
            ResourceState::Ok { .. } => None,
            _ => Some(Default::default()),
        };
        let path = self.resources.resource_path(resource).filter(|path| failure.is_none() && path.is_file());
        self.missing.extend(path.and_then(|path| outside_the_assets(&path, self.assets)).map(|problem| problem + "."));
        self.missing.extend(failure.map(|(path, cause)| {
            let id = resource.resource_uuid();
            match Some(path).filter(|path| path.file_name().is_some()).or_else(|| sandbox::file_with_id(id)) {
                Some(path) if path.exists() => format!("\"{}\" cannot be loaded: {cause}.", path.display()),
                Some(path) => format!("\"{}\" is missing.", path.display()),
                None => format!("The model of {:?} is missing: no .meta file has its id, {id}.", user.name()),
            }
        }));
        true
    }
}
