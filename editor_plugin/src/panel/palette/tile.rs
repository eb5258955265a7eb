//! One entry's thumbnail and name.

use crate::panel::{icons, widgets};
use dragger_core::internal::words;
use dragger_fyrox::CatalogueEntry;
use dragger_fyrox::core::Role;
use dragger_fyrox::internal::thumbnail;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::formatted_text::WrapMode;
use fyrox::gui::image::{ImageBuilder, ImageMessage};
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment};
use fyrox::resource::model::ModelResource;
use fyrox::resource::texture::TextureResource;
use glam::DVec3;

const FONT_SIZE: f32 = 10.0;
const BORDER: f32 = 2.0;
/// How much wider a tile is than its picture, with its border and its margin.
pub const RIM: f32 = 2.0 * (BORDER + 1.0);
const BROKEN: Color = Color::opaque(200, 60, 50);
const STAR: Color = Color::opaque(235, 150, 0);

pub struct Tile {
    pub name: String,
    pub prefab: ModelResource,
    pub frame: Handle<UiNode>,
    pub is_a_favourite: bool,
    /// What its picture was drawn for, if it has been.
    pub drawn: Option<Shot>,
    /// Nothing that could change the model's front has been edited since.
    pub is_checked: bool,
    picture: Handle<UiNode>,
    star: Handle<UiNode>,
    badge: Handle<UiNode>,
    role: Handle<UiNode>,
    longest_word: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub front: DVec3,
    pub pixels: u32,
}

/// A name as separate words, between which a line can break: `wallWindow_A` is "wall window A".
fn caption(name: &str) -> String {
    let plain = |word: &str| if word.chars().any(char::is_lowercase) { word.to_lowercase() } else { word.to_owned() };
    words(name).map(plain).collect::<Vec<String>>().join(" ")
}

fn longest_word(text: &str, ctx: &BuildContext) -> f32 {
    let font = ctx.default_font();
    let mut font = font.data_ref();
    let Some(font) = font.as_loaded_mut() else { return 0.0 };
    let width = |word: &str| word.chars().chain([' ']).map(|letter| font.glyph_advance(letter, FONT_SIZE)).sum();
    text.split(' ').map(width).fold(0.0, f32::max)
}

impl Tile {
    pub fn new(ctx: &mut BuildContext, entry: &CatalogueEntry) -> Self {
        let passive = || WidgetBuilder::new().with_hit_test_visibility(false);
        let star = icons::star(ctx);
        ctx[star].set_horizontal_alignment(HorizontalAlignment::Right).set_vertical_alignment(VerticalAlignment::Top);
        ctx[star].set_foreground(Brush::Solid(STAR));
        let role = TextBuilder::new(passive().with_margin(Thickness::left_right(2.0)))
            .with_font_size(FONT_SIZE.into())
            .build(ctx)
            .to_base();
        let badge = passive()
            .with_visibility(false)
            .with_background(ctx.style.property(Style::BRUSH_DIM_BLUE))
            .with_child(role);
        let badge = badge.with_height(FONT_SIZE + 3.0).with_vertical_alignment(VerticalAlignment::Bottom);
        let badge = BorderBuilder::new(badge).with_stroke_thickness(Thickness::zero().into()).build(ctx).to_base();
        let picture = passive().with_background(Brush::Solid(thumbnail::GROUND).into()).with_children([star, badge]);
        let picture = ImageBuilder::new(picture.with_horizontal_alignment(HorizontalAlignment::Center))
            .with_flip(true)
            .with_sync_with_texture_size(false)
            .build(ctx)
            .to_base();
        let text = caption(&entry.name);
        let longest_word = longest_word(&text, ctx);
        let caption = TextBuilder::new(passive())
            .with_text(text)
            .with_font_size(FONT_SIZE.into())
            .with_wrap(WrapMode::Word)
            .with_horizontal_text_alignment(HorizontalAlignment::Center)
            .build(ctx);
        let content = widgets::stack(ctx, [picture, caption.to_base()]);
        ctx[content].set_margin(Thickness::uniform(BORDER)).hit_test_visibility.set_value_and_mark_modified(false);
        let frame = widgets::cell(&format!("DraggerPalette.{}", entry.name))
            .with_tooltip(make_simple_tooltip(ctx, &entry.name))
            .with_child(content);
        let frame = BorderBuilder::new(frame)
            .with_stroke_thickness(Thickness::zero().into())
            .with_corner_radius(4.0.into())
            .with_pad_by_corner_radius(false)
            .build(ctx)
            .to_base();
        let (name, prefab) = (entry.name.clone(), entry.prefab.clone());
        Self {
            name,
            prefab,
            frame,
            is_a_favourite: false,
            drawn: None,
            is_checked: false,
            picture,
            star,
            badge,
            role,
            longest_word,
        }
    }

    /// It is made wider where a word would break.
    pub fn resize(&self, size: f32, ui: &UserInterface) {
        ui.send_many(self.picture, [WidgetMessage::Width(size), WidgetMessage::Height(size)]);
        ui.send(self.frame, WidgetMessage::Width(self.longest_word.clamp(size, 4.0 * size).ceil() + 2.0 * BORDER));
    }

    pub fn show(&mut self, entry: &CatalogueEntry, is_chosen: bool, ui: &UserInterface) {
        (self.is_a_favourite, self.is_checked) = (entry.favourite, false);
        let brush = if is_chosen { Style::BRUSH_DIM_BLUE } else { Style::BRUSH_DARK };
        ui.send(self.frame, WidgetMessage::Background(ui.style.property(brush)));
        ui.send(self.star, WidgetMessage::Visibility(entry.favourite));
    }

    pub fn show_role(&self, role: Option<Role>, ui: &UserInterface) {
        ui.send(self.badge, WidgetMessage::Visibility(role.is_some()));
        role.into_iter().for_each(|role| ui.send(self.role, TextMessage::Text(role.to_string())));
    }

    pub fn set_picture(&self, picture: Option<TextureResource>, ui: &UserInterface) {
        let blank = if self.prefab.is_failed_to_load() { BROKEN } else { thumbnail::GROUND };
        let ground = if picture.is_some() { Color::WHITE } else { blank };
        ui.send(self.picture, WidgetMessage::Background(Brush::Solid(ground).into()));
        ui.send(self.picture, ImageMessage::Texture(picture));
    }
}
