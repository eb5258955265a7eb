//! Choosing a recipe, and having its room proposed.

use super::widgets;
use crate::dialog;
use crate::viewport;
use dragger_fyrox::internal::{asset_folder, outside_the_assets};
use dragger_fyrox::recipe::{LoadedRecipe, RecipeFile};
use dragger_fyrox::{FileError, Preferences};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::futures::executor::block_on;
use fyrox::core::make_relative_path;
use fyrox::core::pool::Handle;
use fyrox::gui::file_browser::{FileSelector, FileSelectorMessage};
use fyrox::gui::message::UiMessage;
use fyroxed_base::Editor;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct RecipeDialog {
    selector: Handle<FileSelector>,
    last: Option<PathBuf>,
}

/// A recipe whose models a level can keep.
fn load(path: &Path, resources: &ResourceManager) -> Result<LoadedRecipe, FileError> {
    let file = RecipeFile::read(path)?;
    for (model, mut fault) in file.models() {
        let model = resources.resource_io().canonicalize_path(Path::new(model.trim()));
        if let Some(problem) = model.ok().and_then(|model| outside_the_assets(&model, &asset_folder(resources))) {
            fault.message = format!("{problem}.");
            return Err(fault);
        }
    }
    block_on(LoadedRecipe::new(file, resources))
}

impl RecipeDialog {
    pub fn open(&mut self, editor: &mut Editor) {
        let (ui, folder) =
            (editor.engine.user_interfaces.first_mut(), editor.engine.resource_manager.registry_folder());
        let selector = widgets::file_selector("Furnish from a Recipe", "Recipe", "ron").with_root("./".into());
        self.selector = widgets::open_selector(selector.with_path(self.last.clone().unwrap_or(folder)), ui);
    }

    pub fn handle_message(&mut self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        if let Some(FileSelectorMessage::Commit(path)) = message.data_for(self.selector) {
            self.last = Some(make_relative_path(path).unwrap_or_else(|_| path.clone()));
            self.run(preferences, editor);
        }
    }

    /// Runs the last one, or asks for one if there has been none.
    pub fn run(&mut self, preferences: &Preferences, editor: &mut Editor) {
        let Some(path) = &self.last else { return self.open(editor) };
        let loaded = load(path, &editor.engine.resource_manager);
        let mut fault = loaded.as_ref().err().cloned();
        if let Ok(recipe) = &loaded {
            viewport::take_over(editor);
            viewport::edit(editor, preferences, |dragger, context| {
                fault = dragger.propose(recipe, context).err();
                None
            });
        }
        fault.into_iter().for_each(|fault| dialog::alert(editor, "The recipe cannot be run", &fault.to_string()));
    }
}
