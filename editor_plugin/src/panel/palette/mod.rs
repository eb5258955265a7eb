//! The page of thumbnails, with the chosen entries' values and the tool's own settings beneath them.

mod categories;
mod entry;
mod kit;
mod names;
mod terms;
mod tile;
mod tiles;

use super::form::{Form, Layout};
use super::slider::Slider;
use super::widgets;
use crate::palette_models::PaletteModels;
use crate::viewport;
use dragger_fyrox::core::internal::Field;
use dragger_fyrox::{CatalogueEntry, Palette, Preferences, Settings, ToolKind};
use entry::EntryForm;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::grid::{Column, GridBuilder, GridMessage, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::searchbar::SearchBarMessage;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, Thickness, UiNode};
use fyroxed_base::Editor;
use fyroxed_base::asset::item::AssetItem;
use names::Names;
use tiles::Tiles;

/// What the entries' values need. A page that is twice as wide has them to the right.
const DETAILS_WIDTH: f32 = 300.0;

const EMPTY: &str = "Drop models or a folder here from the asset browser, or point at a prop in the level and press I.";

/// A tool's own settings, and the seed that they share.
pub fn settings_of(tool: ToolKind) -> impl Iterator<Item = &'static Field<Settings>> {
    let own = Settings::FIELDS.iter().filter(move |field| tool.settings_groups().contains(&field.group));
    own.chain(
        Settings::FIELDS
            .iter()
            .filter(move |field| field.name == "vary_seed" && !matches!(tool, ToolKind::Select | ToolKind::Room)),
    )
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
    size: Slider,
    /// It describes the Room tool's kit, and the entries that that is yet to be measured for.
    kit_note: Handle<UiNode>,
    unmeasured: Option<Vec<String>>,
    /// It holds the shelf, and the chosen entries' values beneath it or to its right.
    split: Handle<UiNode>,
    details: Handle<UiNode>,
    arranged: Option<Arrangement>,
    /// The palette that the search is for.
    open: usize,
}

/// Where the chosen entries' values are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    Beneath,
    /// With the whole profile, in half of the height.
    HalfAndHalf,
    ToTheRight,
}

impl PalettePage {
    pub fn new(ctx: &mut BuildContext, resources: &ResourceManager) -> Self {
        let (names, tiles, entry, empty) =
            (Names::new(ctx), Tiles::new(ctx, resources), EntryForm::new(ctx), widgets::note(ctx, EMPTY));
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
        let content = widgets::stack(ctx, [empty, tiles.root]);
        let shelf =
            ScrollViewerBuilder::new(widgets::cell("DraggerPalette")).with_content(content).build(ctx).to_base();
        let details = widgets::cell("").with_visibility(false);
        let details = ScrollViewerBuilder::new(details).with_content(entry.root).build(ctx).to_base();
        let split = GridBuilder::new(WidgetBuilder::new().with_children([shelf, details])).build(ctx).to_base();
        let size = Slider::new(ctx, "DraggerThumbnailSize", "Zoom", "The size of the thumbnails.");
        let form = |&tool: &ToolKind| {
            (tool, Form::new(ctx, settings_of(tool), &format!("Dragger{tool:?}"), Layout::TwoToARow, false))
        };
        let forms: Vec<(ToolKind, Form<Settings>)> = ToolKind::ALL.iter().map(form).collect();
        let kit_note = widgets::note(ctx, "");
        let tool = widgets::stack(ctx, forms.iter().map(|(_, form)| form.root).chain([kit_note]));
        ctx[tool].set_margin(Thickness::top(3.0));
        let tool = WidgetBuilder::new().with_background(ctx.style.property(Style::BRUSH_DARK)).with_child(tool);
        let tool = BorderBuilder::new(tool.with_foreground(ctx.style.property(Style::BRUSH_LIGHTEST)))
            .with_stroke_thickness(Thickness::top(1.0).into())
            .build(ctx)
            .to_base();
        let rows = [
            names.root,
            widgets::strip(ctx, &[search, replace.to_base(), remove.to_base()]),
            widgets::columns(ctx, &[tiles.categories.root, size.root]),
            split,
            tool,
        ];
        rows.iter().enumerate().for_each(|(row, &widget)| _ = ctx[widget].set_row(row));
        let root = GridBuilder::new(WidgetBuilder::new().with_allow_drop(true).with_children(rows))
            .add_rows(vec![Row::auto(), Row::auto(), Row::auto(), Row::stretch(), Row::auto()])
            .add_column(Column::stretch())
            .build(ctx)
            .to_base();
        Self {
            root,
            names,
            search,
            replace,
            remove,
            shelf,
            empty,
            tiles,
            entry,
            forms,
            size,
            kit_note,
            unmeasured: None,
            split,
            details,
            arranged: None,
            open: 0,
        }
    }

    pub fn show(
        &mut self,
        preferences: &Preferences,
        shelf: &PaletteModels,
        tool: ToolKind,
        chosen: &[String],
        editor: &mut Editor,
    ) {
        let size = preferences.palettes.get(shelf.open).unwrap_or(&Palette::default()).thumbnail_size as f32;
        self.tiles.show(&shelf.catalogue, chosen, size, editor);
        let entries: Vec<&CatalogueEntry> = chosen.iter().filter_map(|name| shelf.catalogue.entry(name)).collect();
        self.entry.show(&entries, tool, preferences, editor);
        let ui = editor.engine.user_interfaces.first_mut();
        self.names.show(&preferences.palettes, shelf.open, ui);
        if std::mem::replace(&mut self.open, shelf.open) != shelf.open {
            ui.send(self.search, SearchBarMessage::Text(String::new()));
            self.tiles.search("", ui);
        }
        let (least, most) = Palette::THUMBNAIL_SIZES.into_inner();
        self.size.show((f64::from(size) - least) / (most - least), size.to_string(), ui);
        ui.send(self.details, WidgetMessage::Visibility(!entries.is_empty()));
        ui.send(self.empty, WidgetMessage::Visibility(shelf.catalogue.entries().is_empty()));
        ui.send(self.remove, WidgetMessage::Enabled(!chosen.is_empty()));
        ui.send(self.kit_note, WidgetMessage::Visibility(tool == ToolKind::Room));
        self.unmeasured = (tool == ToolKind::Room).then(|| chosen.to_vec());
        if self.unmeasured.is_none() {
            self.tiles.show_roles(None, ui);
        }
        for (own, form) in &self.forms {
            ui.send(form.root, WidgetMessage::Visibility(*own == tool));
            form.show(&preferences.settings, ui);
        }
    }

    /// Draws thumbnails, and follows the page's width.
    pub fn update(&mut self, editor: &mut Editor) {
        self.tiles.draw(self.shelf, editor);
        let ui = editor.engine.user_interfaces.first();
        self.tiles.fit(ui[self.shelf].actual_local_size().x, ui);
        self.tiles.categories.show_choice(ui);
        let has_loaded = |_: &mut Vec<String>| editor.engine.resource_manager.state().count_pending_resources() == 0;
        if let Some(kit) = self.unmeasured.take_if(has_loaded).and_then(|chosen| kit::of(&chosen, editor)) {
            self.tiles.show_roles(kit.as_ref().ok(), ui);
            ui.send(
                self.kit_note,
                TextMessage::Text(kit.map_or_else(|problem| problem + ".", |kit| kit::summary(&kit))),
            );
        }
        let arrangement = match (ui[self.root].actual_local_size().x >= 2.0 * DETAILS_WIDTH, self.entry.is_open) {
            (true, _) => Arrangement::ToTheRight,
            (false, true) => Arrangement::HalfAndHalf,
            (false, false) => Arrangement::Beneath,
        };
        if self.arranged.replace(arrangement) == Some(arrangement) {
            return;
        }
        let is_right = arrangement == Arrangement::ToTheRight;
        let lower = if arrangement == Arrangement::HalfAndHalf { Row::stretch() } else { Row::auto() };
        ui.send(self.split, GridMessage::Rows(vec![Row::stretch(), lower]));
        // The column is there with nothing chosen too, so that a click moves no tile.
        let right = Column::strict(if is_right { DETAILS_WIDTH } else { 0.0 });
        ui.send(self.split, GridMessage::Columns(vec![Column::stretch(), right]));
        let [row, column] = [!is_right, is_right].map(usize::from);
        ui.send_many(self.details, [WidgetMessage::Row(row), WidgetMessage::Column(column)]);
    }

    pub fn is_drawing(&self) -> bool {
        self.tiles.is_drawing || self.unmeasured.is_some()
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
        let size = self.size.read(message, editor.engine.user_interfaces.first_mut());
        let ui = editor.engine.user_interfaces.first();
        if let Some(SearchBarMessage::Text(text)) = message.data_from(self.search) {
            self.tiles.search(text, ui);
        } else if self.tiles.categories.read(message) {
            self.tiles.filter(ui);
        } else if self.entry.opens(message, ui) {
        } else if let Some(share) = size {
            let (least, most) = Palette::THUMBNAIL_SIZES.into_inner();
            shelf.palette(preferences).thumbnail_size = (least + share * (most - least)).round();
            return true;
        } else if let Some(names) = self.tiles.click(message, chosen, ui) {
            viewport::take_over(editor);
            shelf.choose(names, true, preferences, editor);
        } else if let Some(&WidgetMessage::Drop(item)) =
            message.data_from(self.root).or(message.data_from(self.replace))
        {
            ui.try_get_of_type::<AssetItem>(item).into_iter().for_each(|item| shelf.add(&item.path, preferences));
            return true;
        } else if let Some(ButtonMessage::Click) = message.data_from(self.remove) {
            shelf.remove(chosen, preferences);
            return true;
        } else if let Some(edit) = self.forms.iter().find_map(|(_, form)| form.read(message, ui)) {
            edit.apply(&mut preferences.settings);
            return true;
        } else {
            return self.entry.read(message, shelf, chosen, preferences, ui)
                || self.names.read(message, shelf, preferences, ui);
        }
        false
    }
}
