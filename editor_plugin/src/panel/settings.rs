//! The page of presets and settings, in groups.

use super::form::{Form, Layout};
use super::widgets;
use dragger_fyrox::{Preferences, Preset, Settings, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct SettingsPage {
    pub root: Handle<UiNode>,
    presets: Handle<UiNode>,
    forms: Vec<Form<Settings>>,
}

impl SettingsPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let names: Vec<String> =
            Preset::ALL.iter().map(|preset| format!("{preset:?}")).chain(["Custom".to_owned()]).collect();
        let presets = widgets::dropdown(ctx, "DraggerPreset", names);
        let (mut rows, mut forms) =
            (vec![widgets::row(ctx, "Preset", "Sets everything at once.", presets)], Vec::new());
        for fields in Settings::FIELDS.chunk_by(|a, b| a.group == b.group) {
            let group = fields[0].group;
            // Place shares its settings with stamps, which need no tool.
            if ToolKind::ALL.iter().all(|&tool| tool == ToolKind::Place || !tool.settings_groups().contains(&group)) {
                let form = Form::new(ctx, fields, "DraggerSettings", Layout::Rows, false);
                rows.extend([widgets::heading(ctx, fields[0].group), form.root]);
                forms.push(form);
            }
        }
        rows.push(widgets::note(ctx, "Each tool's own settings are on the Palette tab, while it is in use."));
        Self { root: widgets::stack(ctx, rows), presets, forms }
    }

    pub fn show(&self, settings: &Settings, ui: &UserInterface) {
        let preset = Preset::ALL.iter().position(|preset| preset.settings() == *settings);
        ui.send_sync(self.presets, DropdownListMessage::Selection(Some(preset.unwrap_or(Preset::ALL.len()))));
        self.forms.iter().for_each(|form| form.show(settings, ui));
    }

    /// Applies a message to the preferences, and says whether it was this page's.
    pub fn read(&self, message: &UiMessage, preferences: &mut Preferences, ui: &UserInterface) -> bool {
        if let Some(&DropdownListMessage::Selection(Some(index))) = message.data_from(self.presets) {
            if let Some(&preset) = Preset::ALL.get(index) {
                (preferences.preset, preferences.settings) = (preset, preset.settings());
            }
            return true;
        }
        let edit = self.forms.iter().find_map(|form| form.read(message, ui));
        edit.map(|edit| edit.apply(&mut preferences.settings)).is_some()
    }
}
