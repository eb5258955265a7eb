//! The name and the values of the entries that are chosen.

use super::terms::TermsForm;
use crate::palette_models::PaletteModels;
use crate::panel::control::{Control, Reading};
use crate::panel::form::Subject;
use crate::panel::profile_form::{ProfileForm, with_the_files};
use crate::panel::rules_form::{Rule, RulesForm};
use crate::panel::{icons, widgets};
use crate::viewport;
use dragger_core::internal::{FieldKind, Value};
use dragger_core::{Level, Pick};
use dragger_fyrox::build::Terms;
use dragger_fyrox::{CatalogueEntry, PaletteEntry, Preferences, Profile, Response, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonBuilder, ToggleButtonMessage};
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};
use fyroxed_base::Editor;
use std::ops::RangeInclusive;
use std::path::Path;

pub struct EntryForm {
    pub root: Handle<UiNode>,
    name: Handle<UiNode>,
    favourite: Handle<ToggleButton>,
    opener: Handle<ToggleButton>,
    weight: Control,
    scale: Control,
    rules: RulesForm,
    tool: ToolKind,
    /// Whether the rest of the rules and of the profile show.
    pub is_open: bool,
    terms: TermsForm,
    profile: ProfileForm,
}

fn toggled(button: Handle<ToggleButton>, message: &UiMessage) -> Option<bool> {
    if let &ToggleButtonMessage::Toggled(on) = message.data_from(button)? { Some(on) } else { None }
}

impl EntryForm {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [weight, scale] = ["weight", "scale"].map(|name| {
            Control::new(
                ctx,
                FieldKind::Number { min: 0.0, max: f64::INFINITY },
                &format!("DraggerEntry.{name}"),
                false,
            )
        });
        let name = widgets::label(ctx, "");
        let help = make_simple_tooltip(ctx, "Lists the chosen entries among the favourites.");
        let favourite = widgets::cell("DraggerEntry.favourite").with_width(widgets::ROW_HEIGHT).with_tooltip(help);
        let favourite = ToggleButtonBuilder::new(favourite).with_content(icons::star(ctx)).build(ctx);
        let help = "Shows where the chosen entries grow, their prices in a game, and the rest of the profile that is written on each instance.";
        let opener = widgets::toggle(ctx, "DraggerEntry.profile", "More...", help);
        let numbers = [
            widgets::half_row(ctx, "Weight", "How often the chosen entries come up beside others.", weight.root),
            widgets::half_row(ctx, "Scale", "What their size is multiplied by.", scale.root),
        ];
        let rules = RulesForm::new(ctx, "DraggerEntry");
        let terms = TermsForm::new(ctx);
        let profile = ProfileForm::new(ctx, "DraggerEntry");
        ctx[profile.rest()].set_visibility(false);
        let rows = [
            widgets::strip(ctx, &[name, favourite.to_base(), opener.to_base()]),
            profile.description(),
            widgets::pairs(ctx, &numbers),
            rules.root,
            terms.root,
            profile.rest(),
        ];
        Self {
            root: widgets::stack(ctx, rows),
            name,
            favourite,
            opener,
            weight,
            scale,
            rules,
            tool: ToolKind::Select,
            is_open: false,
            terms,
            profile,
        }
    }

    pub fn show(
        &mut self,
        entries: &[&CatalogueEntry],
        tool: ToolKind,
        preferences: &Preferences,
        editor: &mut Editor,
    ) {
        let profiles = profiles(entries, preferences, editor);
        let ui = editor.engine.user_interfaces.first();
        let name = match entries {
            [] => return ui.send(self.opener, ToggleButtonMessage::Toggled(false)),
            [only] => only.name.clone(),
            _ => format!("{} entries", entries.len()),
        };
        ui.send(self.name, TextMessage::Text(name));
        ui.send_sync(self.favourite, ToggleButtonMessage::Toggled(entries.iter().all(|entry| entry.favourite)));
        self.weight.show(Reading::of(entries.iter().map(|entry| Value::Number(entry.weight))), false, ui);
        self.scale.show(Reading::of(entries.iter().map(|entry| Value::Number(entry.scale))), false, ui);
        self.rules.show(&entries.iter().map(|entry| entry.pick()).collect::<Vec<Pick>>(), &preferences.settings, ui);
        self.tool = tool;
        self.rules.arrange(tool, self.is_open, ui);
        self.terms.show(&entries.iter().map(|entry| &entry.terms).collect::<Vec<&Terms>>(), ui);
        self.profile.show(&profiles, ui);
    }

    /// Opens or closes the rest if the message asks for that, and says whether it does.
    pub fn opens(&mut self, message: &UiMessage, ui: &UserInterface) -> bool {
        let Some(is_open) = toggled(self.opener, message) else { return false };
        self.is_open = is_open;
        ui.send(self.terms.root, WidgetMessage::Visibility(is_open));
        ui.send(self.profile.rest(), WidgetMessage::Visibility(is_open));
        self.rules.arrange(self.tool, is_open, ui);
        true
    }

    /// Applies a message to the chosen entries, and says whether it was this form's.
    pub fn read(
        &self,
        message: &UiMessage,
        shelf: &mut PaletteModels,
        chosen: &[String],
        preferences: &mut Preferences,
        ui: &UserInterface,
    ) -> bool {
        let number = |control: &Control, range: RangeInclusive<f64>| match control.read(message, ui)? {
            Some(Value::Number(value)) if !value.is_nan() => Some(value.clamp(*range.start(), *range.end())),
            _ => None,
        };
        if let Some(weight) = number(&self.weight, PaletteEntry::WEIGHTS) {
            shelf.edit(chosen, preferences, |entry| entry.weight = weight);
        } else if let Some(scale) = number(&self.scale, PaletteEntry::SCALES) {
            shelf.edit(chosen, preferences, |entry| entry.scale = scale);
        } else if let Some(favourite) = toggled(self.favourite, message) {
            shelf.edit(chosen, preferences, |entry| entry.favourite = favourite);
        } else if let Some(rule) = self.rules.read(message, ui) {
            shelf.edit(chosen, preferences, |entry| match &rule {
                Rule::Variation(edit) => edit.apply(&mut entry.variation),
                Rule::Near(rule) => entry.near.clone_from(rule),
                Rule::ClearOf(rule) => entry.clear_of.clone_from(rule),
            });
        } else if let Some(edit) = self.terms.read(message, ui) {
            shelf.edit(chosen, preferences, |entry| edit.apply(&mut entry.terms));
        } else if let Some(edit) = self.profile.read(message, ui) {
            let mut models = std::mem::take(&mut preferences.models);
            shelf.edit(chosen, preferences, |entry| {
                let file = (!entry.model.is_empty()).then(|| Path::new(&entry.model));
                edit.apply_to_either(&mut entry.profile, file, &mut models);
            });
            preferences.models = models;
        } else {
            return false;
        }
        true
    }
}

fn profiles(entries: &[&CatalogueEntry], preferences: &Preferences, editor: &mut Editor) -> Vec<Subject<Profile>> {
    let (mut subjects, resources) = (Vec::new(), editor.engine.resource_manager.clone());
    viewport::with_tool(editor, preferences, |dragger, context| {
        let level = dragger.index().targets(context.graph);
        let subject = |entry: &&CatalogueEntry| Subject {
            own: with_the_files(entry.profile, resources.resource_path(&entry.prefab).as_deref(), &preferences.models),
            in_force: level
                .prefab(&entry.name)
                .map_or(entry.profile, |prop| prop.profile_in_force(&preferences.settings)),
        };
        subjects = entries.iter().map(subject).collect();
        Response::default()
    });
    subjects
}
