//! Recipes: as a step, and for `dragger place`.

use super::{Driver, audit, saving};
use crate::error::Error;
use crate::hosts::no_scene;
use crate::sandbox;
use dragger_core::{Level, PropSet, Settings, Target};
use dragger_fyrox::internal::{SceneKind, scene_of};
use dragger_fyrox::recipe::{Furnished, Furniture, LoadedRecipe, RecipeFile, Shortfall};
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use glam::DVec3;
use std::path::PathBuf;

/// A line of `dragger place --json`.
#[derive(serde::Serialize)]
#[allow(missing_docs, reason = "internal")]
pub struct Placed {
    pub name: String,
    pub item: String,
    pub model: String,
    pub world: [f32; 16],
    pub on: String,
}

impl Driver<'_> {
    pub(super) fn furnish(&mut self, file: RecipeFile) -> Result<(), Error> {
        sandbox::bring(&self.scenario.project, &sandbox::models_of(&self.scenario, &file)?, false)?;
        self.link.call(move |running| {
            let (recipe, mut fault) = (block_on(LoadedRecipe::new(file, &running.loaders().resources))?, None);
            running.edit(&mut |dragger, context| {
                dragger.furnish(&recipe, context).map_err(|error| fault = Some(error)).ok()?
            })?;
            fault.map_or(Ok(()), |fault| Err(fault.into()))
        })?;
        self.settle()
    }

    /// The level's props and a recipe's models, with no engine behind them.
    #[doc(hidden)]
    pub fn copy_level(&mut self, file: RecipeFile) -> Result<(PropSet<u32>, Settings), Error> {
        self.link.call(move |running| {
            let (settings, mut index, mut copy) =
                (running.preferences().settings, audit::index(running)?, PropSet::default());
            let (recipe, graph) =
                (block_on(LoadedRecipe::new(file, &running.loaders().resources))?, running.nodes()?.graph);
            recipe.prepare(graph, &mut index, &[], &settings)?;
            let level = index.targets(graph);
            for (id, number) in level.props().into_iter().zip(0..) {
                level.prop(id).into_iter().for_each(|prop| copy.insert(prop.renamed(number)));
                copy.set_name(number, graph[id].name());
            }
            for (model, _) in recipe.file().models() {
                level.prefab(model).into_iter().for_each(|prefab| copy.insert_prefab(model, prefab.renamed(0)));
            }
            Ok((copy, settings))
        })
    }

    /// Runs a recipe on the whole level, and writes what it adds to `out`.
    #[doc(hidden)]
    pub fn place(
        &mut self,
        file: RecipeFile,
        seed: u64,
        out: Option<PathBuf>,
    ) -> Result<(Vec<Placed>, Vec<Shortfall>), Error> {
        let project = self.scenario.project.clone();
        self.link.call(move |running| {
            let (resources, settings, mut index) =
                (running.loaders().resources, running.preferences().settings, audit::index(running)?);
            let recipe = block_on(LoadedRecipe::new(file, &resources))?;
            let graph = &mut running.scene_mut().ok_or_else(no_scene)?.graph;
            let room = recipe.prepare(graph, &mut index, &[], &settings)?.run(seed);
            let Furnished { furniture, shortfalls, change, .. } = Furnished::apply(room, graph, &mut index);
            if let Some(out) = &out {
                let nodes: Vec<Handle<Node>> = change.added().collect();
                let scene =
                    scene_of(graph, &nodes, DVec3::ZERO, &out.file_stem().unwrap_or_default().to_string_lossy());
                saving::write(running, scene, SceneKind::Furnishing, &project, out)?;
            }
            let nodes = running.nodes()?;
            let line = |Furniture { id, name, item, model, on, .. }: Furniture<Handle<Node>>| {
                let on = if let Target::Prop(on) = on { nodes.name(on) } else { "ground" }.to_owned();
                Placed {
                    name,
                    item,
                    model,
                    on,
                    world: std::array::from_fn(|place| nodes.graph[id].global_transform()[place]),
                }
            };
            Ok((furniture.into_iter().map(line).collect(), shortfalls))
        })
    }
}
