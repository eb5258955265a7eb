//! The page of thumbnails, with the chosen entries' values and the tool's own settings beneath them.

mod entry;
mod names;
mod tiles;

use super::form::{self, Form};
use super::widgets;
use crate::palette_models::PaletteModels;
use crate::viewport;
use dragger_fyrox::core::internal::Field;
use dragger_fyrox::{Preferences, Settings, ToolKind};
use entry::EntryForm;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::searchbar::SearchBarMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, Thickness, UiNode, UserInterface};
use fyroxed_base::Editor;
use fyroxed_base::asset::item::AssetItem;
use names::Names;
use tiles::Tiles;

const EMPTY: &str = "Drop models or a folder here from the asset browser, or point at a prop in the level and press I.";

/// A tool's own settings, and the seed that they share.
fn settings_of(tool: ToolKind) -> impl Iterator<Item = &'static Field<Settings>> {
    let own = Settings::FIELDS.iter().filter(move |field| Some(field.group) == tool.settings_group());
    own.chain(Settings::FIELDS.iter().filter(move |field| field.name == "vary_seed" && tool != ToolKind::Select))
}

pub struct PalettePage {
    pub root: Handle<UiNode>,
    names: Names,
    search: Handle<UiNode>,
    pub replace: Handle<Button>,
    remove: Handle<Button>,
    shelf: Handle<UiNode>,
    empty: Handle<UiNode>,
    tiles: Tiles,
    entry: EntryForm,
    forms: Vec<(ToolKind, Form<Settings>)>,
}

impl PalettePage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let (names, tiles, entry, empty) =
            (Names::new(ctx), Tiles::new(ctx), EntryForm::new(ctx), widgets::note(ctx, EMPTY));
        let search = widgets::search(ctx, "DraggerPaletteSearch", "Search");
        let replace = widgets::button(
            ctx,
            "DraggerReplace",
            "Replace",
            "Swaps each selected prop for the chosen entry, or for a model that is dropped on this button.",
        );
        ctx[replace].allow_drop.set_value_and_mark_modified(true);
        let remove = widgets::button(
            ctx,
            "DraggerPaletteRemove",
            "Remove",
            "Takes the chosen entries out of the palette. The level keeps its props.",
        );
        let content = StackPanelBuilder::new(WidgetBuilder::new().with_children([empty, tiles.root])).build(ctx);
        let shelf =
            ScrollViewerBuilder::new(widgets::cell("DraggerPalette")).with_content(content).build(ctx).to_base();
        let form = |&tool: &ToolKind| (tool, Form::compact(ctx, settings_of(tool), &format!("Dragger{tool:?}")));
        let forms: Vec<(ToolKind, Form<Settings>)> = ToolKind::ALL.iter().map(form).collect();
        let tool = StackPanelBuilder::new(WidgetBuilder::new().with_children(forms.iter().map(|(_, form)| form.root)))
            .build(ctx);
        let tool = WidgetBuilder::new().with_background(ctx.style.property(Style::BRUSH_DARK)).with_child(tool);
        let tool = BorderBuilder::new(tool).with_stroke_thickness(Thickness::zero().into()).build(ctx).to_base();
        let rows =
            [names.root, widgets::strip(ctx, &[search, replace.to_base(), remove.to_base()]), shelf, entry.root, tool];
        rows.iter().enumerate().for_each(|(row, &widget)| _ = ctx[widget].set_row(row));
        ctx[entry.sheet].set_row(2);
        let root =
            GridBuilder::new(WidgetBuilder::new().with_allow_drop(true).with_children(rows).with_child(entry.sheet))
                .add_rows(vec![Row::auto(), Row::auto(), Row::stretch(), Row::auto(), Row::auto()])
                .add_column(Column::stretch());
        Self { root: root.build(ctx).to_base(), names, search, replace, remove, shelf, empty, tiles, entry, forms }
    }

    pub fn show(
        &mut self,
        preferences: &Preferences,
        shelf: &PaletteModels,
        tool: ToolKind,
        chosen: &[String],
        editor: &mut Editor,
    ) {
        self.tiles.show(&shelf.catalogue, chosen, editor);
        let ui = editor.engine.user_interfaces.first_mut();
        self.names.show(&preferences.palettes, shelf.open, ui);
        self.entry.show(chosen.last().and_then(|name| shelf.catalogue.entry(name)), ui);
        ui.send(self.empty, WidgetMessage::Visibility(shelf.catalogue.entries().is_empty()));
        ui.send(self.remove, WidgetMessage::Enabled(!chosen.is_empty()));
        for (own, form) in &self.forms {
            ui.send(form.root, WidgetMessage::Visibility(*own == tool));
            form.show(&preferences.settings, ui);
        }
    }

    /// Takes a message that is on its way to a widget.
    pub fn receive(&self, message: &UiMessage, ui: &UserInterface) {
        self.tiles.receive(message, ui);
    }

    /// Acts on a message, and says whether it was an edit of the preferences or of the shelf.
    pub fn handle_message(
        &mut self,
        message: &UiMessage,
        shelf: &mut PaletteModels,
        chosen: &[String],
        preferences: &mut Preferences,
        editor: &mut Editor,
    ) -> bool {
        let ui = editor.engine.user_interfaces.first();
        if let Some(SearchBarMessage::Text(text)) = message.data_from(self.search) {
            self.tiles.search(text, ui);
        } else if let Some(open) = self.entry.opens(message) {
            ui.send(self.entry.sheet, WidgetMessage::Visibility(open));
            ui.send(self.shelf, WidgetMessage::Visibility(!open));
        } else if let Some(names) = self.tiles.click(message, chosen, ui) {
            viewport::take_over(editor);
            shelf.choose(names, true, preferences, editor);
        } else if let Some(&WidgetMessage::Drop(item)) =
            message.data_from(self.root).or(message.data_from(self.replace))
        {
            ui.try_get_of_type::<AssetItem>(item).into_iter().for_each(|item| shelf.add(&item.path, preferences));
            return true;
        } else if let Some(ButtonMessage::Click) = message.data_from(self.remove) {
            shelf.edit(chosen, preferences, &|_| false);
            return true;
        } else if let Some(edit) = self.entry.read(message) {
            shelf.edit(chosen, preferences, &|entry| {
                edit(entry);
                true
            });
            return true;
        } else if let Some((field, value)) = self.forms.iter().find_map(|(_, form)| form.read(message)) {
            form::apply(field, &mut preferences.settings, value);
            return true;
        } else {
            return self.names.read(message, shelf, preferences, ui);
        }
        false
    }
}
