//! Records what a designer does in the editor as a scenario.

mod recording;
mod script;

use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{alert, toggle};
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::engine::ApplicationLoopController;
use fyrox::gui::message::UiMessage;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonMessage};
use fyrox::gui::widget::WidgetMessage;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::{Editor, Message};
use recording::{Recording, Unrecordable};

/// Adds a Record toggle to the dragger's toolbar. While it is on, what the designer does is
/// recorded; when it goes off, a scenario and its starting scene are saved in the project's
/// `recordings` folder.
///
/// Add it before the [`DraggerPlugin`], so that it sees input that the dragger consumes.
#[derive(Default)]
pub struct RecorderPlugin {
    toggle: Handle<ToggleButton>,
    recording: Option<Recording>,
}

impl RecorderPlugin {
    /// Passes the editor to the recording, and stops at what that cannot record.
    fn watch(
        &mut self,
        editor: &mut Editor,
        watch: impl FnOnce(&mut Recording, &mut Editor) -> Result<(), Unrecordable>,
    ) {
        if let Some(Err(action)) = self.recording.as_mut().map(|recording| watch(recording, editor)) {
            self.stop(editor, Some(action));
        }
    }

    fn stop(&mut self, editor: &mut Editor, reason: Option<Unrecordable>) {
        let Some(recording) = self.recording.take() else { return };
        editor.engine.user_interfaces.first().send_sync(self.toggle, ToggleButtonMessage::Toggled(false));
        match (recording.finish(editor, reason), reason) {
            (Ok(path), None) => {
                Log::info(format!("The recording is saved. Replay it with: dragger run {}", path.display()))
            }
            (Ok(path), Some(Unrecordable(action))) => {
                alert(
                    editor,
                    "Recording stopped",
                    &format!("{action} cannot be recorded. What came before it is saved as {}.", path.display()),
                );
            }
            (Err(error), _) => alert(editor, "The recording cannot be saved", &error.to_string()),
        }
    }
}

impl EditorPlugin for RecorderPlugin {
    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        if self.toggle.is_none()
            && let Some(toolbar) = editor.plugins.try_get::<DraggerPlugin>().and_then(DraggerPlugin::toolbar)
        {
            let ui = editor.engine.user_interfaces.first_mut();
            self.toggle = toggle(
                &mut ui.build_ctx(),
                "DraggerRecord",
                "Record",
                "Record what you do as a scenario that a test can replay.",
            );
            ui.send(self.toggle, WidgetMessage::LinkWith(toolbar));
        }
        self.watch(editor, |recording, editor| recording.on_tick(editor));
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        match message.data_from(self.toggle) {
            Some(ToggleButtonMessage::Toggled(true)) if self.recording.is_none() => match Recording::start(editor) {
                Ok(recording) => self.recording = Some(recording),
                Err(error) => {
                    editor.engine.user_interfaces.first().send_sync(self.toggle, ToggleButtonMessage::Toggled(false));
                    alert(editor, "Recording cannot start", &error.to_string());
                }
            },
            Some(ToggleButtonMessage::Toggled(false)) => self.stop(editor, None),
            _ => self.watch(editor, |recording, editor| recording.on_ui_message(message, editor)),
        }
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        self.watch(editor, |recording, editor| recording.on_message(message, editor));
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.watch(editor, |recording, editor| recording.follow_history(editor));
    }
}
