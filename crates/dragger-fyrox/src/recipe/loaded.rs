use super::RecipeFile;
use crate::apply::Change;
use crate::files::{Document, FileError};
use crate::scene::Id;
use crate::scene::catalogue::Catalogue;
use crate::scene::index::SceneIndex;
use crate::scene::models::request_model;
use crate::scene::props::is_a_made_group;
use dragger_core::recipe::{Furnisher, Furnishing, Furniture, Shortfall};
use dragger_core::{Settings, Target};
use fyrox::asset::manager::ResourceManager;
use fyrox::fxhash::FxHashMap;
use fyrox::resource::model::ModelResource;
use fyrox::scene::graph::Graph;
use std::path::Path;

/// A recipe with its models, ready to run on any scene.
#[derive(Clone, Debug)]
pub struct LoadedRecipe {
    file: RecipeFile,
    models: Catalogue,
}

/// A room that is in its scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Furnished {
    /// The undo step, for a game that keeps those.
    pub change: Change,
    /// The props, by their nodes.
    pub furniture: Vec<Furniture<Id>>,
    /// What found no place.
    pub shortfalls: Vec<Shortfall>,
}

impl LoadedRecipe {
    /// Reads a recipe as the engine reads its resources, and loads its models.
    pub async fn load(path: impl AsRef<Path>, resources: &ResourceManager) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = resources.resource_io().load_file(path).await;
        let bytes = bytes
            .map_err(|error| FileError::new(path, format!("The file cannot be read: {error}. Check its path.")))?;
        Self::new(RecipeFile::of(&Document::decode(path, &bytes)?)?, resources).await
    }

    /// Loads a recipe's models, whose paths start from the project.
    pub async fn new(recipe: impl Into<RecipeFile>, resources: &ResourceManager) -> Result<Self, FileError> {
        let file: RecipeFile = recipe.into();
        let request = |path: &str| request_model(resources, path.trim().replace('\\', "/"));
        // All are asked for first, so that they load side by side.
        let requests: Vec<(&str, FileError, Option<ModelResource>)> =
            file.models().map(|(path, place)| (path, place, request(path))).collect();
        let mut models = Catalogue::default();
        for (path, place, request) in requests {
            let fault = |cause: String| FileError {
                message: format!(
                    "The model \"{path}\" cannot be loaded{cause}. Name a glTF, FBX or .rgs file by its path from the project's folder."
                ),
                ..place.clone()
            };
            let model =
                request.ok_or_else(|| fault(String::new()))?.await.map_err(|error| fault(format!(": {error}")))?;
            models = models.with(path, model);
        }
        Ok(Self { file, models })
    }

    /// For models that are not files. The recipe names them as the catalogue does.
    pub fn with_models(recipe: impl Into<RecipeFile>, models: Catalogue) -> Self {
        Self { file: recipe.into(), models }
    }

    /// The recipe.
    pub fn file(&self) -> &RecipeFile {
        &self.file
    }

    /// Furnishes a whole scene, here and now.
    pub fn furnish(&self, graph: &mut Graph, seed: u64) -> Result<Furnished, FileError> {
        graph.update_hierarchical_data();
        let mut index = SceneIndex::new(graph, graph.get_root());
        let furnishing = self.prepare(graph, &mut index, &[], &Settings::default())?.run(seed);
        Ok(Furnished::apply(furnishing, graph, &mut index))
    }

    /// Copies what the work needs, so that any thread can [run](Furnisher::run) it. With a `selection`, each item goes
    /// only to those props. [`Furnished::apply`] then puts the result in, with the same index.
    pub fn prepare(
        &self,
        graph: &Graph,
        index: &mut SceneIndex,
        selection: &[Id],
        settings: &Settings,
    ) -> Result<Furnisher<Id>, FileError> {
        index.add_recipe_models(&self.models);
        Furnisher::new(&index.targets(graph), self.file.recipe(), selection, settings)
            .map_err(|error| self.file.locate(error))
    }
}

impl Furnished {
    /// Puts a room's props into the scene, under one new node.
    pub fn apply(
        Furnishing { plan, mut furniture, shortfalls, .. }: Furnishing<Id>,
        graph: &mut Graph,
        index: &mut SceneIndex,
    ) -> Self {
        let change = Change::apply(&plan, graph, index);
        let added = change.added().flat_map(|group| props_in(graph, group));
        let nodes: FxHashMap<Id, Id> = furniture.iter().map(|prop| prop.id).zip(added).collect();
        furniture.retain(|prop| nodes.contains_key(&prop.id));
        for prop in &mut furniture {
            prop.id = nodes[&prop.id];
            prop.name = graph[prop.id].name_owned();
            if let Target::Prop(on) = &mut prop.on {
                *on = nodes.get(on).copied().unwrap_or(*on);
            }
        }
        Self { change, furniture, shortfalls }
    }
}

/// A new group's props, in the order in which they were added. A large group keeps the later ones in parts.
fn props_in(graph: &Graph, group: Id) -> Vec<Id> {
    let props = |&child: &Id| if is_a_made_group(&graph[child]) { props_in(graph, child) } else { vec![child] };
    graph[group].children().iter().flat_map(props).collect()
}
