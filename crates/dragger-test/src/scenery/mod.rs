//! Builds a scenario's scene.

mod builder;
mod colliders;
mod loading;
mod shapes;
mod tags;

pub use loading::guard_loaders;
pub use shapes::{flat_shaded, terrain, unfilter_heights};
pub use tags::{retag, untag};

use crate::error::Error;
use crate::format::{Located, NodeSpec, Physics, Scenario};
use crate::isolate::warn;
use crate::sandbox;
use builder::Builder;
use dragger_fyrox::CatalogueEntry;
use dragger_fyrox::build::Catalogue;
use dragger_fyrox::internal::Loaders;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::color::Color;
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::graph::NodeMapping;
use fyrox::graph::SceneGraph;
use fyrox::resource::model::{Model, ModelResource};
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::{EnvironmentLightingSource, Scene, SceneLoader};

const GROUP: usize = 512;

pub fn build(scenario: &Scenario, loaders: &Loaders) -> Result<Scene, Error> {
    let scene = match &scenario.scene {
        Some(path) => load_scene(scenario, &path.value, loaders)
            .map_err(|error| if scenario.follows_links { error } else { error.at(path.place(&scenario.document)) })?,
        None => studio(),
    };
    let mut builder = Builder::new(scene, scenario, &loaders.resources);
    for node in builder.nodes().listed() {
        builder.note_name(node);
    }
    // Fyrox searches the root's children for each node that it adds, so they wait in groups until the end.
    let (root, mut groups) = (builder.scene.graph.get_root(), Vec::<Handle<Node>>::new());
    for batch in scenario.nodes.chunks(GROUP) {
        let group = PivotBuilder::new(BaseBuilder::new()).build(&mut builder.scene.graph).to_base();
        groups.push(group);
        for node in batch {
            let added = builder.add(&node.value).map_err(|error| error.at(node.place(&scenario.document)))?;
            if builder.scene.graph[added].parent() == root {
                builder.scene.graph.link_nodes(added, group);
            }
        }
    }
    let graph = &mut builder.scene.graph;
    let waiting: Vec<Handle<Node>> = groups.iter().flat_map(|&group| graph[group].children()).copied().collect();
    waiting.into_iter().for_each(|node| graph.link_nodes(node, root));
    graph.remove_nodes(&groups);
    builder.scene.graph.update_hierarchical_data();
    Ok(builder.scene)
}

/// Each entry of a scenario's catalogue as a prefab.
pub fn catalogue(
    scenario: &Scenario,
    entries: &[Located<NodeSpec>],
    resources: &ResourceManager,
) -> Result<Catalogue, Error> {
    located(scenario, entries, |node| piece(scenario, node, resources))
}

/// A scenario's palette.
pub fn palette(scenario: &Scenario, resources: &ResourceManager) -> Result<Catalogue, Error> {
    located(scenario, &scenario.palette, |node| palette_entry(scenario, node, resources))
}

fn located(
    scenario: &Scenario,
    nodes: &[Located<NodeSpec>],
    entry: impl Fn(&NodeSpec) -> Result<CatalogueEntry, Error>,
) -> Result<Catalogue, Error> {
    nodes.iter().try_fold(Catalogue::default(), |catalogue, node| {
        Ok(catalogue.with_entry(entry(&node.value).map_err(|error| error.at(node.place(&scenario.document)))?))
    })
}

fn piece(scenario: &Scenario, node: &NodeSpec, resources: &ResourceManager) -> Result<CatalogueEntry, Error> {
    let mut builder = Builder::new(Scene::new(), scenario, resources);
    let root = builder.add(node)?;
    let (prefab, _) = builder.scene.clone_ex(root, false, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {});
    let prefab = ModelResource::new_embedded(Model::new(NodeMapping::UseHandles, prefab));
    let mut piece = CatalogueEntry::new(&node.name, prefab);
    piece.terms = node.terms.clone();
    Ok(piece)
}

/// An entry that is a plain model puts down instances of that model itself.
pub fn palette_entry(
    scenario: &Scenario,
    node: &NodeSpec,
    resources: &ResourceManager,
) -> Result<CatalogueEntry, Error> {
    let (mut entry, scale) = (piece(scenario, node, resources)?, node.scale.0);
    let is_bare = node.physics == Physics::None && node.rotation.is_none() && node.sockets.is_empty();
    if let Some(path) = node.model().filter(|_| is_bare && node.scale == (scale, scale, scale))
        && let Some(model) = resources.try_request::<Model>(sandbox::inside(&scenario.project, path)?)
    {
        (entry.prefab, entry.scale) = (model, scale);
        entry.folder = std::path::Path::new(path).parent().map(|folder| folder.display().to_string());
    }
    (entry.weight, entry.profile, entry.variation) = (node.weight.unwrap_or(1.0), node.profile, node.variation);
    (entry.near, entry.clear_of) = (node.near.clone(), node.clear_of.clone());
    Ok(entry)
}

/// An empty scene that shapes stand out against, for when it is shown.
fn studio() -> Scene {
    let mut scene = Scene::new();
    scene.set_skybox(None);
    let options = scene.rendering_options.get_value_mut_and_mark_modified();
    options.clear_color = Some(Color::opaque(14, 17, 22));
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(150, 150, 160);
    scene
}

fn load_scene(scenario: &Scenario, path: &str, loaders: &Loaders) -> Result<Scene, Error> {
    let file = sandbox::source(scenario, path)?;
    let (io, began) = (loaders.resources.resource_io(), std::time::Instant::now());
    let loading = SceneLoader::from_file(
        &file,
        &*io,
        loaders.serialization.clone(),
        loaders.dyn_types.clone(),
        loaders.resources.clone(),
    );
    let (loader, _) = block_on(loading).map_err(|error| {
        Error::unusable(format!("\"{path}\" is not a scene that Fyrox can load: {error}. Use a .rgs file."))
    })?;
    let scene = block_on(loader.finish());
    scenario.load_time.get_or_init(|| began.elapsed());
    let assets = sandbox::assets_for(&scenario.project, &file);
    let missing: Vec<String> = loading::missing_models(&scene.graph, &loaders.resources, assets).into_iter().collect();
    if scenario.needs_all_models && !missing.is_empty() {
        return Err(Error::unusable(format!(
            "\"{path}\" has models that cannot be loaded. Restore them. An audit can leave them out, with --allow-missing.\n    {}",
            missing.join("\n    ")
        )));
    }
    missing.iter().for_each(|sentence| warn(sentence));
    Ok(scene)
}
