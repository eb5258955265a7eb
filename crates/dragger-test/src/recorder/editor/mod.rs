//! The editor's Record button.

mod history;
mod input;
mod palette;
mod recording;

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
use recording::{Break, Recording};

/// Adds a Record toggle to the dragger's toolbar. While it is on, what the designer does is
/// recorded; when it goes off, a scenario and its starting scene are saved in the project's
/// `recordings` folder.
///
/// Add it before the [`DraggerPlugin`], so that it sees input that the dragger consumes.
#[derive(Default)]
pub struct RecorderPlugin {
    toggle: Handle<ToggleButton>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Off,
    /// A scenario begins at the first tick after this many in which the dragger is idle.
    Waiting(u8),
    On(Box<Recording>),
}

/// An edit that is announced in one tick has been made, and layouts have followed it, after so many.
const TICKS_FOR_AN_EDIT: u8 = 2;

impl RecorderPlugin {
    /// Passes the editor to the recording. What has no step ends its scenario, and becomes part of the next one's scene.
    fn watch(&mut self, editor: &mut Editor, watch: impl FnOnce(&mut Recording, &mut Editor) -> Result<(), Break>) {
        if let State::On(recording) = &mut self.state
            && let Err(Break(cause)) = watch(recording, editor)
        {
            Log::info(format!("{cause} has no step, so the recording goes on in a new scenario."));
            self.save(editor, State::Waiting(TICKS_FOR_AN_EDIT));
        }
    }

    fn save(&mut self, editor: &mut Editor, next: State) {
        let State::On(recording) = std::mem::replace(&mut self.state, next) else { return };
        match recording.save(editor) {
            Ok(Some(path)) => {
                Log::info(format!("The recording is saved. Replay it with: dragger run {}", path.display()));
                if matches!(self.state, State::Off) {
                    DraggerPlugin::edit(editor, |dragger, _| {
                        dragger.warn(&format!("Saved as {}", path.display()));
                        None
                    });
                }
            }
            Ok(None) => {}
            Err(error) => self.fail(editor, "The recording cannot be saved", &error),
        }
    }

    fn stop(&mut self, editor: &mut Editor) {
        self.watch(editor, |recording, editor| recording.wind_up(editor));
        self.save(editor, State::Off);
        editor.engine.user_interfaces.first().send_sync(self.toggle, ToggleButtonMessage::Toggled(false));
    }

    fn start(&mut self, editor: &mut Editor) {
        match Recording::start(editor) {
            Ok(recording) => self.state = State::On(recording.into()),
            Err(error) => self.fail(editor, "Nothing more is recorded", &error),
        }
    }

    fn fail(&mut self, editor: &mut Editor, title: &str, error: &crate::Error) {
        self.state = State::Off;
        editor.engine.user_interfaces.first().send_sync(self.toggle, ToggleButtonMessage::Toggled(false));
        alert(editor, title, &error.to_string());
    }
}

impl EditorPlugin for RecorderPlugin {
    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        if self.toggle.is_none()
            && let Some(toolbar) = editor.plugins.try_get::<DraggerPlugin>().and_then(DraggerPlugin::toolbar)
        {
            let (ui, tip) =
                (editor.engine.user_interfaces.first_mut(), "Record what you do as a scenario that a test can replay.");
            self.toggle = toggle(&mut ui.build_ctx(), "DraggerRecord", "Record", tip);
            ui.send(self.toggle, WidgetMessage::LinkWith(toolbar));
        }
        match &mut self.state {
            State::Waiting(0) if !recording::is_active(editor) => self.start(editor),
            State::Waiting(ticks) => *ticks = ticks.saturating_sub(1),
            _ => self.watch(editor, |recording, editor| recording.on_tick(editor)),
        }
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        match message.data_from(self.toggle) {
            Some(ToggleButtonMessage::Toggled(true)) if matches!(self.state, State::Off) => self.start(editor),
            Some(ToggleButtonMessage::Toggled(false)) if !matches!(self.state, State::Off) => self.stop(editor),
            _ => self.watch(editor, |recording, editor| recording.on_ui_message(message, editor)),
        }
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        match (&self.state, message) {
            (State::Off, _) => {}
            (_, Message::Exit { .. }) => self.stop(editor),
            _ => self.watch(editor, |recording, editor| recording.on_message(message, editor)),
        }
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.watch(editor, |recording, editor| recording.on_sync(editor));
    }
}
