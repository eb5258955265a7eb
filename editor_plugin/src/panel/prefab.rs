//! Saving the selection as a prefab.

use super::widgets;
use crate::viewport;
use dragger_fyrox::Preferences;
use dragger_fyrox::internal::write_atomically;
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use fyrox::gui::file_browser::{FileSelector, FileSelectorMessage, FileType};
use fyrox::gui::message::UiMessage;
use fyrox::gui::window::{WindowAlignment, WindowMessage, WindowTitle};
use fyroxed_base::{Editor, make_save_file_selector};
use std::error::Error;
use std::path::Path;

const FAILURE: &str = "The prefab cannot be saved";
const NO_SELECTION: &str = "Nothing is selected. Select what the prefab is to hold.";

#[derive(Default)]
pub struct PrefabDialog(Handle<FileSelector>);

impl PrefabDialog {
    pub fn open(&mut self, editor: &mut Editor) {
        if viewport::selected_nodes(editor).is_empty() {
            return widgets::alert(editor, FAILURE, NO_SELECTION);
        }
        let (ui, file_type) = (
            editor.engine.user_interfaces.first_mut(),
            FileType::new().with_description("Prefab").with_extension("rgs"),
        );
        self.0 = make_save_file_selector(&mut ui.build_ctx(), "prefab.rgs".into(), file_type, Uuid::new_v4());
        ui.send(self.0, WindowMessage::Title(WindowTitle::text("Save as Prefab")));
        ui.send(self.0, WindowMessage::Open { alignment: WindowAlignment::Center, modal: true, focus_content: true });
        ui.send(self.0, FileSelectorMessage::Root(Some(editor.engine.resource_manager.registry_folder())));
    }

    pub fn handle_message(&self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        if let Some(FileSelectorMessage::Commit(path)) = message.data_for(self.0) {
            let path = path.with_extension("rgs");
            viewport::focus(editor);
            match save(&path, preferences, editor) {
                Ok(()) => Log::info(format!("The selection is saved as {}.", path.display())),
                Err(error) => widgets::alert(editor, FAILURE, &format!("{}: {error}", path.display())),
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
    let (mut prefab, mut visitor) = (None, Visitor::new());
    viewport::edit(editor, preferences, |dragger, context| {
        prefab = dragger.prefab(&path.file_stem()?.to_string_lossy(), context);
        None
    });
    prefab.ok_or(NO_SELECTION)?.save("Scene", &mut visitor)?;
    Ok(write_atomically(path, visitor.save_ascii_to_string().as_bytes())?)
}
