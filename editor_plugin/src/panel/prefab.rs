//! Saving the selection as a prefab.

use super::widgets;
use crate::dialog;
use crate::{saving, viewport};
use dragger_fyrox::Preferences;
use dragger_fyrox::internal::SceneKind;
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::gui::file_browser::{FileSelector, FileSelectorMessage, FileSelectorMode};
use fyrox::gui::message::UiMessage;
use fyroxed_base::Editor;
use std::error::Error;
use std::path::Path;

const FAILURE: &str = "The prefab cannot be saved";
const NO_SELECTION: &str = "Nothing is selected. Select what the prefab is to hold.";

#[derive(Default)]
pub struct PrefabDialog(Handle<FileSelector>);

impl PrefabDialog {
    pub fn open(&mut self, editor: &mut Editor) {
        if viewport::selected_nodes(editor).is_empty() {
            return dialog::alert(editor, FAILURE, NO_SELECTION);
        }
        let (ui, folder) =
            (editor.engine.user_interfaces.first_mut(), editor.engine.resource_manager.registry_folder());
        let mode = FileSelectorMode::Save { default_file_name: "prefab.rgs".into() };
        let selector = widgets::file_selector("Save as Prefab", "Prefab", "rgs").with_mode(mode);
        self.0 = widgets::open_selector(selector.with_root(folder.clone()).with_path(folder), ui);
    }

    pub fn handle_message(&self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        if let Some(FileSelectorMessage::Commit(path)) = message.data_for(self.0) {
            let path = path.with_extension("rgs");
            viewport::focus(editor);
            match save(&path, preferences, editor) {
                Ok(()) => Log::info(format!("Saved {}", path.display())),
                Err(error) => dialog::alert(editor, FAILURE, &format!("{}: {error}", path.display())),
            }
        }
    }
}

fn save(path: &Path, preferences: &Preferences, editor: &mut Editor) -> Result<(), Box<dyn Error>> {
    let is_this =
        |open: &Path| open.canonicalize().is_ok_and(|open| path.canonicalize().is_ok_and(|path| path == open));
    if editor.scenes.iter().any(|entry| entry.path.as_deref().is_some_and(is_this)) {
        return Err("It is open as a scene. Choose another name.".into());
    }
    let mut prefab = None;
    viewport::edit(editor, preferences, |dragger, context| {
        prefab = dragger.prefab(&path.file_stem()?.to_string_lossy(), context);
        None
    });
    Ok(saving::write_scene(editor, prefab.ok_or(NO_SELECTION)?, SceneKind::Prefab, path)
        .map_err(|error| error.message)?)
}
