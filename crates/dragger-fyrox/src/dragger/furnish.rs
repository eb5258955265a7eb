//! Running a recipe, at once or as a proposal.

use super::{Context, Dragger};
use crate::apply::Change;
use crate::files::FileError;
use crate::recipe::LoadedRecipe;
use crate::scene::Id;
use crate::scene::layouts::text;
use dragger_core::internal::FurnishStroke;

impl Dragger {
    /// Furnishes the selection, or the level if there is none, as one undo step. The readout says what was left out.
    pub fn furnish(&mut self, recipe: &LoadedRecipe, context: &mut Context) -> Result<Option<Change>, FileError> {
        self.propose(recipe, context)?;
        Ok(self.finish(context))
    }

    /// The same as a menu does it: the room is shown as ghosts, to roll again, keep or cancel.
    #[doc(hidden)]
    pub fn propose(&mut self, recipe: &LoadedRecipe, context: &mut Context) -> Result<(), FileError> {
        self.cancel(context);
        self.notice = None;
        let roots = self.fresh_roots(context);
        let mut prepare =
            |roots: &[Id]| recipe.prepare(context.graph, &mut self.index, roots, &context.preferences.settings);
        // What has just been laid is selected, and need not be what the recipe is for.
        let is_a_layout = |&root: &Id| text::of(&context.graph[root]).is_some();
        let furnisher =
            prepare(&roots).or_else(|error| if roots.iter().all(is_a_layout) { prepare(&[]) } else { Err(error) })?;
        self.bench.begin(Box::new(FurnishStroke::new(furnisher, recipe.file().recipe().seed)), &[]);
        self.begin(Vec::new(), &[], None, context);
        Ok(())
    }
}
