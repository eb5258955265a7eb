//! The page of presets and settings, in groups.

use super::form::{self, Form};
use super::{palette, widgets};
use dragger_fyrox::core::Field;
use dragger_fyrox::{Preferences, Preset, Settings, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

const GROUPS: &[(&str, &[&str])] = &[
    (
        "Snapping",
        &[
            "grid_snap",
            "grid_size",
            "fit_grid",
            "soft_snap",
            "soft_snap_margin_px",
            "guides",
            "always_join",
            "grid_frame",
            "snap_by",
        ],
    ),
    ("Other Props", &["avoid_overlap", "keep_clear", "carry", "scatter"]),
    (
        "Resting",
        &[
            "surface_align",
            "square_to_surface",
            "hang_wall_props",
            "rest_on",
            "aim",
            "targets",
            "use_ground",
            "ground_height",
        ],
    ),
    ("Stamps and Rows", &["row_spacing", "vary_spin", "vary_scale", "vary_seed"]),
];

pub struct SettingsPage {
    pub root: Handle<UiNode>,
    presets: Handle<UiNode>,
    forms: Vec<Form<Settings>>,
}

impl SettingsPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let names: Vec<String> =
            Preset::ALL.iter().map(|preset| format!("{preset:?}")).chain(["Custom".to_owned()]).collect();
        let presets = form::dropdown(ctx, "DraggerPreset", names.iter().map(String::as_str));
        let (mut rows, mut forms) =
            (vec![widgets::row(ctx, "Preset", "Sets everything at once.", presets)], Vec::new());
        let named = |names: &[&str]| {
            names.iter().flat_map(|name| Settings::FIELDS.iter().find(|field| field.name == *name)).collect()
        };
        let is_elsewhere = |name: &str| {
            let is_a_tools =
                ToolKind::ALL.iter().flat_map(|&tool| palette::settings_of(tool)).any(|(own, _)| *own == name);
            is_a_tools || GROUPS.iter().any(|(_, names)| names.contains(&name))
        };
        let rest: Vec<&Field<Settings>> = Settings::FIELDS.iter().filter(|field| !is_elsewhere(field.name)).collect();
        for (title, fields) in
            GROUPS.iter().map(|&(title, names)| (title, named(names))).chain([("Mouse and Names", rest)])
        {
            let form = Form::new(ctx, fields, "DraggerSettings", false);
            rows.extend([widgets::heading(ctx, title), form.root]);
            forms.push(form);
        }
        rows.push(widgets::note(ctx, "Each tool's own settings are on the Palette tab, while it is in use."));
        Self {
            root: StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base(),
            presets,
            forms,
        }
    }

    pub fn show(&self, settings: &Settings, ui: &UserInterface) {
        let preset = Preset::ALL.iter().position(|preset| preset.settings() == *settings);
        ui.send_sync(self.presets, DropdownListMessage::Selection(Some(preset.unwrap_or(Preset::ALL.len()))));
        self.forms.iter().for_each(|form| form.show(settings, ui));
    }

    /// Applies a message to the preferences, and says whether it was this page's.
    pub fn read(&self, message: &UiMessage, preferences: &mut Preferences) -> bool {
        if let Some(&DropdownListMessage::Selection(Some(index))) = message.data_from(self.presets) {
            if let Some(&preset) = Preset::ALL.get(index) {
                (preferences.preset, preferences.settings) = (Some(preset), preset.settings());
            }
            return true;
        }
        let edit = self.forms.iter().find_map(|form| form.read(message));
        edit.map(|(field, value)| form::apply(field, &mut preferences.settings, value)).is_some()
    }
}
