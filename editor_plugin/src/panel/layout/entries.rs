//! A slider for each of a layout's entries, and the rules of the one that is open.

use super::is_click;
use crate::panel::control::{Control, Reading};
use crate::panel::rules_form::RulesForm;
use crate::panel::slider::Slider;
use crate::panel::widgets;
use dragger_core::Layout;
use dragger_core::internal::{FieldKind, Value};
use dragger_core::layouts::Revision;
use dragger_fyrox::{Catalogue, Command, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::gui::button::Button;
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonMessage};
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct Entries {
    pub root: Handle<UiNode>,
    list: Handle<UiNode>,
    rows: Vec<Row>,
    /// The name of the entry whose rules show.
    open: Option<String>,
    details: Handle<UiNode>,
    name: Handle<UiNode>,
    weight: Control,
    rules: RulesForm,
    remove: Handle<Button>,
    /// Lists of the palette's entries, each after a line that says what it is for.
    add: Handle<UiNode>,
    swap: Handle<UiNode>,
    palette: Option<Vec<String>>,
}

struct Row {
    root: Handle<UiNode>,
    name: String,
    density: Slider,
    opener: Handle<ToggleButton>,
}

impl Row {
    fn new(ctx: &mut BuildContext, name: &str) -> Self {
        let help = "The share of this entry's props that it keeps. Those that stay do not move.";
        let density = Slider::new(ctx, &format!("DraggerLayout.{name}"), name.rsplit('/').next().unwrap_or(name), help);
        let opener = widgets::toggle(ctx, &format!("DraggerLayout.{name}.rules"), "Rules", "Shows this entry's rules.");
        Self { root: widgets::strip(ctx, &[density.root, opener.to_base()]), name: name.to_owned(), density, opener }
    }
}

impl Entries {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [add, swap] = ["add", "swap"].map(|name| widgets::dropdown(ctx, &format!("DraggerLayout.{name}"), [""; 0]));
        let weight =
            Control::new(ctx, FieldKind::Number { min: 0.0, max: f64::INFINITY }, "DraggerLayoutEntry.weight", false);
        let remove =
            widgets::button(ctx, "DraggerLayout.remove", "Remove", "Takes this entry and its props out of the layout.");
        let (name, rules) = (widgets::label(ctx, ""), RulesForm::new(ctx, "DraggerLayoutEntry"));
        let weight_row = widgets::half_row(ctx, "Weight", "How often it comes up beside the others.", weight.root);
        let rows =
            [widgets::strip(ctx, &[name, remove.to_base()]), widgets::pairs(ctx, &[weight_row, swap]), rules.root];
        let (list, details) = (widgets::stack(ctx, []), widgets::stack(ctx, rows));
        let rows = [widgets::heading(ctx, "Entries"), list, widgets::strip(ctx, &[add]), details];
        Self {
            root: widgets::stack(ctx, rows),
            list,
            rows: Vec::new(),
            open: None,
            details,
            name,
            weight,
            rules,
            remove,
            add,
            swap,
            palette: None,
        }
    }

    pub fn show(&mut self, layout: &Layout, tool: ToolKind, catalogue: &Catalogue, ui: &mut UserInterface) {
        let names = || layout.entries.iter().map(|entry| &entry.pick.prefab);
        if !self.rows.iter().map(|row| &row.name).eq(names()) {
            self.rows.drain(..).for_each(|row| ui.send(row.root, WidgetMessage::Remove));
            self.rows = names().map(|name| Row::new(&mut ui.build_ctx(), name)).collect();
            self.rows.iter().for_each(|row| ui.send(row.root, WidgetMessage::LinkWith(self.list)));
        }
        for (row, entry) in self.rows.iter().zip(&layout.entries) {
            row.density.show_percent(entry.pick.variation.density.unwrap_or(1.0), ui);
            ui.send_sync(row.opener, ToggleButtonMessage::Toggled(self.open.as_ref() == Some(&row.name)));
        }
        self.list_palette(catalogue, ui);
        let open = layout.entries.iter().map(|entry| &entry.pick).find(|pick| self.open.as_ref() == Some(&pick.prefab));
        ui.send(self.details, WidgetMessage::Visibility(open.is_some()));
        if let Some(pick) = open {
            ui.send(self.name, TextMessage::Text(pick.prefab.clone()));
            self.weight.show(Reading::Same(Value::Number(pick.weight)), false, ui);
            self.rules.arrange(tool, true, ui);
            self.rules.show(std::slice::from_ref(pick), &layout.settings, ui);
        }
    }

    fn list_palette(&mut self, catalogue: &Catalogue, ui: &mut UserInterface) {
        let is_listed = self.palette.as_ref().is_some_and(|names| catalogue.names().eq(names));
        for (list, purpose) in [(self.add, "Add from the palette..."), (self.swap, "Swap for...")] {
            if !is_listed {
                let items = widgets::options(&mut ui.build_ctx(), [purpose].into_iter().chain(catalogue.names()));
                ui.send_sync(list, DropdownListMessage::Items(items));
                ui.send_sync(list, DropdownListMessage::Selection(None));
            }
            ui.send_sync(list, DropdownListMessage::Selection(Some(0)));
        }
        self.palette = Some(catalogue.names().map(str::to_owned).collect());
    }

    /// Opens or closes an entry's rules if a message asks for that, and says whether it does.
    pub fn opens(&mut self, message: &UiMessage) -> bool {
        let toggled = |row: &Row| match message.data_from(row.opener)? {
            &ToggleButtonMessage::Toggled(is_open) => Some(is_open.then(|| row.name.clone())),
            _ => None,
        };
        self.rows.iter().find_map(toggled).map(|open| self.open = open).is_some()
    }

    pub fn read(&mut self, message: &UiMessage, ui: &mut UserInterface) -> Option<Command> {
        let listed = |list: Handle<UiNode>| match message.data_from(list)? {
            &DropdownListMessage::Selection(place) => self.palette.as_ref()?.get(place?.checked_sub(1)?).cloned(),
            _ => None,
        };
        let (added, swapped) = (listed(self.add), listed(self.swap));
        if let Some((row, share)) = self.rows.iter().find_map(|row| Some((row, row.density.read(message, ui)?))) {
            row.density.show_percent(share, ui);
            return Some(Command::Change(Revision::of_entry(&row.name).with("density", share)));
        } else if let Some(new) = added {
            return Some(Command::AddEntry(self.open.insert(new).clone()));
        } else if let Some(new) = swapped {
            return Some(Command::Swap(self.open.replace(new.clone())?, new));
        }
        let open = self.open.as_ref()?;
        if is_click(self.remove, message) {
            return Some(Command::RemoveEntry(open.clone()));
        }
        let weight = self.weight.read(message, ui).map(|weight| ("weight", weight.into()));
        let (field, value) = weight.or_else(|| Some(self.rules.read(message, ui)?.given()))?;
        Some(Command::Change(Revision::of_entry(open).with(field, value)))
    }
}
