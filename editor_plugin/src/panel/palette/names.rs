//! The row that opens, names, adds and deletes palettes.

use crate::palette_models::PaletteModels;
use crate::panel::widgets;
use dragger_fyrox::{Palette, Preferences};
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonContent, ButtonMessage};
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct Names {
    pub root: Handle<UiNode>,
    list: Handle<UiNode>,
    /// It takes the list's place while a name is typed.
    field: Handle<UiNode>,
    add: Handle<Button>,
    rename: Handle<Button>,
    delete: Handle<Button>,
    /// Delete has been clicked once.
    is_asking: bool,
    shown: Vec<String>,
}

impl Names {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let list = widgets::dropdown(ctx, "DraggerPalettes", [""; 0]);
        let field = widgets::text_box(ctx, widgets::cell("DraggerPaletteName").with_visibility(false), "Name");
        let add = widgets::button(
            ctx,
            "DraggerPaletteNew",
            "New",
            "Starts another palette. Palettes are saved in dragger.ron.",
        );
        let rename = widgets::button(ctx, "DraggerPaletteRename", "Rename", "Names this palette.");
        let delete = widgets::button(
            ctx,
            "DraggerPaletteDelete",
            "Delete",
            "Deletes this palette. One that has entries needs a second click.",
        );
        let root = widgets::strip(ctx, &[list, add.to_base(), rename.to_base(), delete.to_base()]);
        ctx.link(field, root);
        Self { root, list, field, add, rename, delete, is_asking: false, shown: Vec::new() }
    }

    pub fn show(&mut self, palettes: &[Palette], open: usize, ui: &mut UserInterface) {
        let names: Vec<String> = palettes.iter().map(|palette| palette.name.clone()).collect();
        if std::mem::replace(&mut self.shown, names) != self.shown {
            let items = widgets::options(&mut ui.build_ctx(), &self.shown);
            ui.send_sync(self.list, DropdownListMessage::Items(items));
            ui.send_sync(self.list, DropdownListMessage::Selection(None));
        }
        ui.send_sync(self.list, DropdownListMessage::Selection(palettes.get(open).map(|_| open)));
        widgets::enable(self.delete.to_base(), open < palettes.len(), ui);
        let label = widgets::small_label(&mut ui.build_ctx(), if self.is_asking { "Really?" } else { "Delete" });
        ui.send(self.delete, ButtonMessage::Content(ButtonContent::Node(label)));
    }

    fn set_typing(&self, typing: bool, ui: &UserInterface) {
        ui.send(self.list, WidgetMessage::Visibility(!typing));
        ui.send(self.field, WidgetMessage::Visibility(typing));
    }

    /// Acts on a message, and says whether it was this row's.
    pub fn read(
        &mut self,
        message: &UiMessage,
        shelf: &mut PaletteModels,
        preferences: &mut Preferences,
        ui: &UserInterface,
    ) -> bool {
        let clicked = |button: Handle<Button>| matches!(message.data_from(button), Some(ButtonMessage::Click));
        if clicked(self.add) {
            shelf.open = preferences.palettes.len();
            preferences.palettes.push(Palette::new(&format!("Palette {}", shelf.open + 1)));
        }
        if clicked(self.add) || clicked(self.rename) {
            self.set_typing(true, ui);
            ui.send_sync(self.field, TextMessage::Text(shelf.palette(preferences).name.clone()));
            ui.send(self.field, WidgetMessage::Focus);
        } else if clicked(self.delete) && shelf.open < preferences.palettes.len() {
            self.is_asking = !self.is_asking && !preferences.palettes[shelf.open].entries.is_empty();
            if !self.is_asking {
                preferences.palettes.remove(shelf.open);
            }
        } else if self.is_asking && matches!(message.data_from(self.delete), Some(WidgetMessage::Unfocus)) {
            self.is_asking = false;
        } else if let Some(&DropdownListMessage::Selection(Some(open))) = message.data_from(self.list) {
            self.is_asking = false;
            shelf.open_palette(open, preferences);
        } else if let Some(TextMessage::Text(name)) = message
            .data_from(self.field)
            .filter(|text| !matches!(text, TextMessage::Text(name) if name.trim().is_empty()))
        {
            shelf.palette(preferences).name = name.trim().to_owned();
            self.set_typing(false, ui);
        } else if let Some(WidgetMessage::Unfocus) = message.data_from(self.field) {
            self.set_typing(false, ui);
        } else {
            return false;
        }
        true
    }
}
