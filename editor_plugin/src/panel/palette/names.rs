//! The row that opens, names, adds and deletes palettes.

use crate::palette_models::PaletteModels;
use crate::panel::widgets;
use dragger_fyrox::{Palette, Preferences};
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBoxBuilder, TextCommitMode};

use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface, VerticalAlignment};

pub struct Names {
    pub root: Handle<UiNode>,
    list: Handle<UiNode>,
    /// It takes the list's place while a name is typed.
    field: Handle<UiNode>,
    add: Handle<Button>,
    rename: Handle<Button>,
    delete: Handle<Button>,
    shown: Vec<String>,
}

impl Names {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let list = widgets::dropdown(ctx, "DraggerPalettes", [""; 0]);
        let field = TextBoxBuilder::new(widgets::cell("DraggerPaletteName").with_visibility(false))
            .with_text_commit_mode(TextCommitMode::LostFocusPlusEnter)
            .with_vertical_text_alignment(VerticalAlignment::Center)
            .build(ctx)
            .to_base();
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
            "Deletes this palette, once its entries have been removed.",
        );
        let root = widgets::strip(ctx, &[list, add.to_base(), rename.to_base(), delete.to_base()]);
        ctx.link(field, root);
        Self { root, list, field, add, rename, delete, shown: Vec::new() }
    }

    pub fn show(&mut self, palettes: &[Palette], open: usize, ui: &mut UserInterface) {
        let names: Vec<String> = palettes.iter().map(|palette| palette.name.clone()).collect();
        if std::mem::replace(&mut self.shown, names) != self.shown {
            let items = widgets::options(&mut ui.build_ctx(), &self.shown);
            ui.send_sync(self.list, DropdownListMessage::Items(items));
            ui.send_sync(self.list, DropdownListMessage::Selection(None));
        }
        ui.send_sync(self.list, DropdownListMessage::Selection(palettes.get(open).map(|_| open)));
        ui.send(
            self.delete,
            WidgetMessage::Enabled(palettes.get(open).is_some_and(|palette| palette.entries.is_empty())),
        );
    }

    fn set_typing(&self, typing: bool, ui: &UserInterface) {
        ui.send(self.list, WidgetMessage::Visibility(!typing));
        ui.send(self.field, WidgetMessage::Visibility(typing));
    }

    /// Acts on a message, and says whether it was this row's.
    pub fn read(
        &self,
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
            preferences.palettes.remove(shelf.open);
        } else if let Some(&DropdownListMessage::Selection(Some(open))) = message.data_from(self.list) {
            shelf.open = open;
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
