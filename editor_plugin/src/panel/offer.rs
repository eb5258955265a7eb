//! Offers the Dress preset to a project whose preferences are older than it.

use super::widgets;
use dragger_fyrox::{Preferences, Preset, Settings};
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{UiNode, UserInterface};

/// Two buttons on the toolbar. Either answer names a preset in the file, so it is asked once.
pub struct Offer {
    accept: Handle<Button>,
    decline: Handle<Button>,
    shown: bool,
}

impl Offer {
    pub fn new(ui: &mut UserInterface, toolbar: Handle<UiNode>) -> Self {
        let ctx = &mut ui.build_ctx();
        let help = "Fit the grid to each prop, stop flush with other things, carry what is on a prop, and click through faces that are not drawn. Your other settings stay.";
        let accept = widgets::button(ctx, "DraggerUseDress", "Use the Dress Preset", help);
        let decline = widgets::button(
            ctx,
            "DraggerKeepPreset",
            "Keep Mine",
            "Leave the settings as they are, and do not ask again.",
        );
        for button in [accept, decline] {
            ui.send_many(button, [WidgetMessage::Visibility(false), WidgetMessage::LinkWith(toolbar)]);
        }
        Self { accept, decline, shown: false }
    }

    pub fn show(&mut self, shown: bool, ui: &UserInterface) {
        if std::mem::replace(&mut self.shown, shown) != shown {
            [self.accept, self.decline]
                .into_iter()
                .for_each(|button| ui.send(button, WidgetMessage::Visibility(shown)));
        }
    }

    /// Applies an answer, and says whether the message was one.
    pub fn read(&self, message: &UiMessage, preferences: &mut Preferences) -> bool {
        let answers = [(self.accept, Preset::Dress), (self.decline, Preset::Default)];
        let clicked =
            |(button, _): &(Handle<Button>, Preset)| matches!(message.data_from(*button), Some(ButtonMessage::Click));
        let Some((_, preset)) = answers.into_iter().find(clicked) else { return false };
        let (old, new) = (Settings::default(), preset.settings());
        for field in Settings::FIELDS.iter().filter(|field| field.get(&old) != field.get(&new)) {
            super::form::apply(field, &mut preferences.settings, field.get(&new));
        }
        preferences.preset = Some(preset);
        true
    }
}
