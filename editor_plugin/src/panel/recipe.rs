//! Choosing a recipe, and having its room proposed.

use super::widgets;
use crate::dialog;
use crate::viewport;
use dragger_fyrox::internal::{asset_folder, files_under, has_type, outside_the_assets, typed_path};
use dragger_fyrox::recipe::{LoadedRecipe, RecipeFile};
use dragger_fyrox::{FileError, Preferences};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::gui::UiNode;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::window::{WindowAlignment, WindowBuilder, WindowMessage, WindowTitle};
use fyroxed_base::Editor;
use std::path::{Path, PathBuf};

const TITLE: &str = "Furnish from a Recipe";
const NO_RECIPES: &str = "The project has no recipe yet. A recipe is a .ron file that starts with `Recipe(`.";

#[derive(Default)]
pub struct RecipeDialog {
    window: Handle<UiNode>,
    choices: Vec<(Handle<Button>, PathBuf)>,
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
    /// Lists the project's recipes, wherever they are among its other `.ron` files.
    pub fn open(&mut self, editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let is_a_recipe = |path: &PathBuf| has_type(path, &["ron"]) && RecipeFile::is_one(path);
        let choice = |path: PathBuf| {
            let path = path.strip_prefix(".").unwrap_or(&path).to_owned();
            let name = typed_path(&path.to_string_lossy());
            (widgets::button(ctx, "", &name, "Shows the room that this recipe makes, before anything is kept."), path)
        };
        self.choices = files_under(Path::new(".")).filter(is_a_recipe).map(choice).collect();
        let none = self.choices.is_empty().then(|| widgets::note(ctx, NO_RECIPES));
        let list = widgets::stack(ctx, self.choices.iter().map(|(button, _)| button.to_base()).chain(none));
        self.window = WindowBuilder::new(WidgetBuilder::new().with_name(TITLE).with_width(360.0).with_height(260.0))
            .with_title(WindowTitle::text(TITLE))
            .with_content(ScrollViewerBuilder::new(widgets::cell("")).with_content(list).build(ctx))
            .open(false)
            .with_remove_on_close(true)
            .build(ctx)
            .to_base();
        ui.send(
            self.window,
            WindowMessage::Open { alignment: WindowAlignment::Center, modal: true, focus_content: true },
        );
    }

    pub fn handle_message(&mut self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        let is_clicked = |button: Handle<Button>| matches!(message.data_from(button), Some(ButtonMessage::Click));
        if let Some((_, path)) = self.choices.iter().find(|(button, _)| is_clicked(*button)) {
            self.last = Some(path.clone());
            editor.engine.user_interfaces.first().send(self.window, WindowMessage::Close);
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
