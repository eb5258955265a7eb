//! From a recipe to a plan.
//!
//! `compiled_recipe` reads the recipe against the level. `search` then asks `spots` where each prop might go, has `trial` try
//! those, and keeps what passes in a `room`. When a prop finds no place, it moves what is in the way.

mod compiled_recipe;
mod faces;
mod figure;
mod outcome;
mod piece;
mod relaying;
mod relocation;
mod room;

mod search;
mod spots;
mod trial;
mod walkways;

pub use outcome::{Furnishing, Furniture, Obstacle, Shortfall};
pub(super) use relaying::items;
pub use relocation::relocate;

use super::building::contents::rooms_of;
use super::relay::SPARE_FOR_A_LAYOUT;
use crate::audit::snapshot::Snapshot;
use crate::level::Draft;
use crate::level::recipe::{Recipe, RecipeError};
use crate::level::{Identity, Layout, Level, Prop, Settings};
use compiled_recipe::CompiledRecipe;
use compiled_recipe::Selection;
use rustc_hash::FxHashSet;

/// A recipe, and a copy of the level that it is for. It borrows nothing, so it can run on any thread, and more than once.
pub struct Furnisher<Id> {
    compiled: CompiledRecipe,
    /// The level's id for each prop of the copy, and then for each that may be added.
    ids: Vec<Id>,
    /// What the room is stored as, and its spare id.
    layout: Option<(Id, Layout)>,
}

impl<Id: Identity> Furnisher<Id> {
    /// Reads a recipe against a level, whose [prefabs](Level::prefab) are its models.
    ///
    /// With a `selection`, each item goes only to the selected props, and to those that the recipe adds. A piece of a building's floor stands for its whole room.
    pub fn new<L: Level<Id = Id> + ?Sized>(
        level: &L,
        recipe: &Recipe,
        selection: &[Id],
        settings: &Settings,
    ) -> Result<Self, RecipeError> {
        Self::with_models(level, recipe, selection, settings, &|name| Some(level.prefab(name)?.renamed(0)))
    }

    fn with_models<L: Level<Id = Id> + ?Sized>(
        level: &L,
        recipe: &Recipe,
        selection: &[Id],
        settings: &Settings,
        model: &dyn Fn(&str) -> Option<Prop<u32>>,
    ) -> Result<Self, RecipeError> {
        recipe.check()?;
        let (snapshot, mut ids) = Snapshot::of(level);
        let names: Vec<String> = ids.iter().map(|&id| level.name(id).unwrap_or_default().to_owned()).collect();
        let roots: Vec<Id> = selection.iter().flat_map(|&root| level.members(root)).collect();
        let rooms = rooms_of(&Draft::new(level), &roots);
        let (is_in_rooms, chosen): (bool, FxHashSet<Id>) =
            (!rooms.is_empty(), roots.into_iter().chain(rooms).collect());
        let selected = (!selection.is_empty())
            .then(|| Selection { has: ids.iter().map(|id| chosen.contains(id)).collect(), is_in_rooms });

        let layouts: Vec<Option<&str>> = ids.iter().map(|&id| level.name(level.layout_of(id)?)).collect();
        let compiled = CompiledRecipe::new(recipe, snapshot, names, &layouts, selected, model, settings)?;
        ids.extend((0..compiled.wanted as u32).map(|index| level.spare_id(index)));
        let layout = relaying::describe(level, recipe, selection, settings)
            .map(|layout| (level.spare_id(SPARE_FOR_A_LAYOUT), layout));
        Ok(Self { compiled, ids, layout })
    }

    /// The most props that it will place.
    pub fn wanted(&self) -> usize {
        self.compiled.wanted
    }

    /// The room that a seed gives.
    pub fn run(&self, seed: u64) -> Furnishing<Id> {
        self.run_while(seed, |_| true)
    }

    /// The same. After each prop it tells `goes_on` how many it has dealt with, and stops short if that says no.
    pub fn run_while(&self, seed: u64, mut goes_on: impl FnMut(usize) -> bool) -> Furnishing<Id> {
        let (room, shortfalls) = search::furnish(&self.compiled, seed, &mut goes_on);
        let mut furnishing = Furnishing::of(&room, shortfalls, &self.ids);
        self.layout.iter().for_each(|(id, layout)| furnishing.record(*id, layout.clone(), seed));
        furnishing
    }
}
