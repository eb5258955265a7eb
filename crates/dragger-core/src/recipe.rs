//! Furnishing from a recipe: say what goes where, and get a plan in which everything stands.
//!
//! ```
//! use dragger_core::glam::{DAffine3, dvec3};
//! use dragger_core::recipe::{Furnisher, Item, Recipe};
//! use dragger_core::{Mesh, Prop, PropSet, Settings};
//!
//! let block = |size| Prop::new(0, DAffine3::IDENTITY).with_mesh(Mesh::cuboid(size).into(), DAffine3::IDENTITY);
//! let mut level = PropSet::default();
//! level.insert(block(dvec3(12.0, 0.2, 12.0)));
//! level.set_name(0, "Floor");
//! level.insert_prefab("table", block(dvec3(1.2, 0.8, 1.2)));
//! level.insert_prefab("stool", block(dvec3(0.4, 0.5, 0.4)));
//!
//! let recipe = Recipe::default()
//!     .with(Item::new("Table", ["table"]).count(3).on("Floor").gap(1.2))
//!     .with(Item::new("Stool", ["stool"]).each(4).around("Table*"));
//! let room = Furnisher::new(&level, &recipe, &[], &Settings::default())?.run(recipe.seed);
//! assert!(room.shortfalls.is_empty());
//! assert_eq!(room.plan.steps.len(), 15);
//! level.apply(&room.plan);
//! # Ok::<(), dragger_core::recipe::RecipeError>(())
//! ```

pub use crate::layout::recipe::{Furnisher, Furnishing, Furniture, Obstacle, Shortfall};
pub use crate::level::recipe::{Item, Recipe, RecipeError, Rule};
