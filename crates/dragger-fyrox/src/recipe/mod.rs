//! Furnishing a scene from a recipe, which is a RON file or is [built in code](Item).
//!
//! ```no_run
//! # use dragger_fyrox::{FileError, recipe::LoadedRecipe};
//! # async fn furnish(graph: &mut fyrox::scene::graph::Graph, resources: &fyrox::asset::manager::ResourceManager) -> Result<(), FileError> {
//! let tavern = LoadedRecipe::load("data/tavern.ron", resources).await?;
//! let room = tavern.furnish(graph, 7)?;
//! room.shortfalls.iter().for_each(|shortfall| println!("{shortfall}"));
//! # Ok(()) }
//! ```

mod file;
mod loaded;

pub use dragger_core::recipe::{Furnisher, Furnishing, Furniture, Item, Obstacle, Recipe, Rule, Shortfall};
pub use file::RecipeFile;
pub use loaded::{Furnished, LoadedRecipe};
