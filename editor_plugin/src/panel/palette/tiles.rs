//! The palette's thumbnails.

use crate::panel::widgets;
use dragger_fyrox::{Catalogue, CatalogueEntry};
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::formatted_text::WrapMode;
use fyrox::gui::image::{ImageBuilder, ImageMessage};
use fyrox::gui::message::{MouseButton, UiMessage};
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::wrap_panel::WrapPanelBuilder;
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface, VerticalAlignment};
use fyrox::resource::model::ModelResource;
use fyroxed_base::Editor;
use fyroxed_base::asset::item::AssetItemMessage;
use fyroxed_base::asset::preview::cache::IconRequest;

const WIDTH: f32 = 66.0;
const PICTURE: f32 = 48.0;
const CAPTION: f32 = 24.0;

struct Tile {
    name: String,
    prefab: ModelResource,
    frame: Handle<UiNode>,
    picture: Handle<UiNode>,
}

pub struct Tiles {
    pub root: Handle<UiNode>,
    tiles: Vec<Tile>,
    /// In lower case.
    search: String,
}

impl Tile {
    fn new(ctx: &mut BuildContext, entry: &CatalogueEntry) -> Self {
        let passive = || WidgetBuilder::new().with_hit_test_visibility(false);
        let picture = ImageBuilder::new(
            passive().with_width(PICTURE).with_height(PICTURE).with_background(Brush::Solid(Color::TRANSPARENT).into()),
        )
        .build(ctx)
        .to_base();
        let caption = TextBuilder::new(passive().with_height(CAPTION))
            .with_text(entry.name.replace('_', " "))
            .with_font_size(10.0.into())
            .with_wrap(WrapMode::Word)
            .with_horizontal_text_alignment(HorizontalAlignment::Center)
            .build(ctx);
        let content = StackPanelBuilder::new(
            passive().with_margin(Thickness::uniform(2.0)).with_child(picture).with_child(caption),
        )
        .build(ctx);
        let frame = widgets::cell(&format!("DraggerPalette.{}", entry.name))
            .with_width(WIDTH)
            .with_tooltip(make_simple_tooltip(ctx, &entry.name))
            .with_child(content);
        let frame = BorderBuilder::new(frame)
            .with_stroke_thickness(Thickness::zero().into())
            .with_corner_radius(4.0.into())
            .with_pad_by_corner_radius(false);
        Self { name: entry.name.clone(), prefab: entry.prefab.clone(), frame: frame.build(ctx).to_base(), picture }
    }
}

impl Tiles {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let root = WrapPanelBuilder::new(WidgetBuilder::new().with_vertical_alignment(VerticalAlignment::Top))
            .with_orientation(Orientation::Horizontal);
        Self { root: root.build(ctx).to_base(), tiles: Vec::new(), search: String::new() }
    }

    pub fn show(&mut self, catalogue: &Catalogue, chosen: &[String], editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first_mut();
        if !self
            .tiles
            .iter()
            .map(|tile| (&tile.name, &tile.prefab))
            .eq(catalogue.entries().iter().map(|entry| (&entry.name, &entry.prefab)))
        {
            self.tiles = catalogue.entries().iter().map(|entry| Tile::new(&mut ui.build_ctx(), entry)).collect();
            ui.send(self.root, WidgetMessage::ReplaceChildren(self.tiles.iter().map(|tile| tile.frame).collect()));
            // The editor draws the latest request first.
            for tile in self.tiles.iter().rev() {
                _ = editor.asset_browser.preview_sender.send(IconRequest::new(
                    tile.picture,
                    tile.prefab.clone().into_untyped(),
                    false,
                ));
            }
            self.filter(ui);
        }
        for tile in &self.tiles {
            let brush = if chosen.contains(&tile.name) { Style::BRUSH_DIM_BLUE } else { Style::BRUSH_DARK };
            ui.send(tile.frame, WidgetMessage::Background(ui.style.property(brush)));
        }
    }

    pub fn search(&mut self, text: &str, ui: &UserInterface) {
        self.search = text.to_lowercase();
        self.filter(ui);
    }

    fn is_found(&self, tile: &Tile) -> bool {
        self.search.split_whitespace().all(|word| tile.name.to_lowercase().contains(word))
    }

    fn filter(&self, ui: &UserInterface) {
        self.tiles.iter().for_each(|tile| ui.send(tile.frame, WidgetMessage::Visibility(self.is_found(tile))));
    }

    /// Shows a thumbnail that the editor has drawn.
    pub fn receive(&self, message: &UiMessage, ui: &UserInterface) {
        if let Some(AssetItemMessage::Icon { texture, flip_y, color }) = message.data()
            && let Some(tile) =
                self.tiles.iter().find(|tile| tile.picture == message.destination() && ui.is_valid_handle(tile.picture))
        {
            ui.send_many(tile.picture, [ImageMessage::Texture(texture.clone()), ImageMessage::Flip(*flip_y)]);
            ui.send(tile.picture, WidgetMessage::Background(Brush::Solid(*color).into()));
        }
    }

    /// What is chosen after a click: with Ctrl one more or fewer, and with Shift all from the last one to it.
    pub fn click(&self, message: &UiMessage, chosen: &[String], ui: &UserInterface) -> Option<Vec<String>> {
        let Some(WidgetMessage::MouseDown { button: MouseButton::Left, .. }) = message.data() else { return None };
        let found: Vec<&Tile> = self.tiles.iter().filter(|tile| self.is_found(tile)).collect();
        let place = found.iter().position(|tile| tile.frame == message.destination())?;
        let (modifiers, name) = (ui.keyboard_modifiers(), &found[place].name);
        let last = found.iter().position(|tile| modifiers.shift && Some(&tile.name) == chosen.last()).unwrap_or(place);
        let range = found[last.min(place)..=last.max(place)].iter().map(|tile| &tile.name);
        let adds = modifiers.control || modifiers.system || modifiers.shift;
        let kept = chosen.iter().filter(|other| adds && (modifiers.shift || *other != name));
        Some(kept.chain(range.filter(|other| !adds || !chosen.contains(other))).cloned().collect())
    }
}
