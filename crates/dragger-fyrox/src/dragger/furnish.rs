//! Running a recipe, at once or as a proposal.

use super::{Context, Dragger};
use crate::apply::Change;
use crate::files::FileError;
use crate::recipe::{Furnisher, LoadedRecipe};
use crate::scene::Id;
use dragger_core::internal::Proposer;

impl Dragger {
    /// Furnishes the selection, or the level if there is none, as one undo step. The readout says what was left out.
    pub fn furnish(&mut self, recipe: &LoadedRecipe, context: &mut Context) -> Result<Option<Change>, FileError> {
        let room = self.furnisher(recipe, context)?.run(recipe.file().recipe().seed);
        let change = self.apply(&room.plan, context);
        let shortfalls: Vec<String> = room.shortfalls.iter().map(ToString::to_string).collect();
        self.notice = (!shortfalls.is_empty()).then(|| shortfalls.join("  |  "));
        Ok(change)
    }

    /// The same as a menu does it: the room is shown as ghosts, to roll again, keep or cancel.
    pub fn propose(&mut self, recipe: &LoadedRecipe, context: &mut Context) -> Result<(), FileError> {
        let furnisher = self.furnisher(recipe, context)?;
        self.bench.begin(Box::new(Proposer::new(furnisher, recipe.file().recipe().seed)), &[]);
        self.begin(Vec::new(), &[], None, context);
        Ok(())
    }

    fn furnisher(&mut self, recipe: &LoadedRecipe, context: &mut Context) -> Result<Furnisher<Id>, FileError> {
        self.cancel(context);
        self.notice = None;
        let roots = self.fresh_roots(context);
        recipe.prepare(context.graph, self.index_mut(), &roots, &context.preferences.settings)
    }
}
