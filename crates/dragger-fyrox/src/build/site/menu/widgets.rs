//! Draws a menu's layout. Its widgets do nothing themselves.

use super::layout::{Button, Layout, Rect};
use crate::build::{BuildMode, Builder};
use crate::convert::vector2;
use crate::show::thumbnail::Studio;
use dragger_core::Level;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::canvas::CanvasBuilder;
use fyrox::gui::font::FontResource;
use fyrox::gui::image::ImageBuilder;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment};
use fyrox::plugin::PluginContext;
use fyrox::resource::texture::TextureResource;
use fyrox::scene::Scene;
use glam::{DVec2, DVec3, dvec2};

const GOLD: Color = Color::opaque(244, 206, 120);
const RED: Color = Color::opaque(255, 120, 110);

const THUMBNAIL_PIXELS: u32 = 128;
/// In pixels at a scale of 1.
const PICTURE: f64 = 58.0;
const LINE: f64 = 16.0;

#[derive(Clone, PartialEq)]
struct Look {
    panel: Color,
    accent: Color,
    text: Color,
    font: Option<FontResource>,
}

pub struct MenuWidgets {
    canvas: Handle<UiNode>,
    shown: Option<(Layout, Look)>,
    studio: Studio,
    /// `None` for one that cannot be drawn.
    thumbnails: FxHashMap<String, Option<TextureResource>>,
}

impl MenuWidgets {
    pub fn new(ui: &mut UserInterface) -> Self {
        let canvas =
            CanvasBuilder::new(WidgetBuilder::new().with_name("DraggerMenu")).build(&mut ui.build_ctx()).to_base();
        Self { canvas, shown: None, studio: Studio::default(), thumbnails: FxHashMap::default() }
    }

    pub fn hide(&mut self, ui: &UserInterface) {
        if self.shown.take().is_some() {
            ui.send(self.canvas, WidgetMessage::ReplaceChildren(Vec::new()));
        }
        self.thumbnails.clear();
    }

    pub fn show(
        &mut self,
        layout: Option<&Layout>,
        script: &Builder,
        build: &BuildMode,
        scene: Handle<Scene>,
        ui: Handle<UserInterface>,
        context: &mut PluginContext,
    ) {
        let Some(layout) = layout else { return self.hide(&context.user_interfaces[ui]) };
        let (panel, accent, text) = (*script.menu_color, *script.accent_color, *script.text_color);
        let look = Look { panel, accent, text, font: (*script.font).clone() };
        let has_drawn = self.draw_a_thumbnail(layout, build, scene, context);
        if !has_drawn && self.shown.as_ref().is_some_and(|shown| shown.0 == *layout && shown.1 == look) {
            return;
        }
        let ui = &mut context.user_interfaces[ui];
        let mut painter = Painter { ctx: &mut ui.build_ctx(), look: &look, scale: layout.scale, widgets: Vec::new() };
        painter.fill("DraggerMenu.panel", layout.panel, look.panel);
        painter.write("DraggerMenu.purse", &layout.purse, layout.purse_rect, GOLD, 14.0);
        layout.buttons.iter().for_each(|button| painter.button(button, &self.thumbnails));
        let widgets = painter.widgets;
        ui.send(self.canvas, WidgetMessage::ReplaceChildren(widgets));
        ui.send_many(
            self.canvas,
            [WidgetMessage::Width(ui.screen_size().x), WidgetMessage::Height(ui.screen_size().y)],
        );
        self.shown = Some((layout.clone(), look));
    }

    /// One in each frame, so that a new page makes no hitch. Says whether there is a new picture.
    fn draw_a_thumbnail(
        &mut self,
        layout: &Layout,
        build: &BuildMode,
        scene: Handle<Scene>,
        context: &mut PluginContext,
    ) -> bool {
        let mut prefabs = layout.buttons.iter().filter_map(|button| Some(&button.tile.as_ref()?.prefab));
        let Some(prefab) = prefabs.find(|prefab| !self.thumbnails.contains_key(*prefab)) else { return false };
        let prop = build.level(&context.scenes[scene].graph).prefab(prefab);
        let front = prop.map_or(DVec3::Z, |prop| prop.description().front.direction());
        let picture = build.building().catalogue().get(prefab).and_then(|model| {
            self.studio.draw(model, front, THUMBNAIL_PIXELS, context.graphics_context, context.resource_manager)
        });
        self.thumbnails.entry(prefab.clone()).or_insert(picture).is_some()
    }
}

/// Only what has a name is there for a hit test.
fn at(name: &str, rect: Rect) -> WidgetBuilder {
    let size = vector2(rect.size);
    WidgetBuilder::new()
        .with_hit_test_visibility(!name.is_empty())
        .with_name(name)
        .with_desired_position(vector2(rect.min))
        .with_width(size.x)
        .with_height(size.y)
}

struct Painter<'a, 'b> {
    ctx: &'a mut BuildContext<'b>,
    look: &'a Look,
    scale: f64,
    widgets: Vec<Handle<UiNode>>,
}

impl Painter<'_, '_> {
    fn fill(&mut self, name: &str, rect: Rect, color: Color) {
        let border = BorderBuilder::new(at(name, rect).with_background(Brush::Solid(color).into()))
            .with_stroke_thickness(Thickness::zero().into())
            .with_corner_radius((5.0 * self.scale as f32).into());
        self.widgets.push(border.build(self.ctx).to_base());
    }

    /// Words that are too long for their place are set smaller, and then cut short.
    fn write(&mut self, name: &str, words: &str, rect: Rect, color: Color, size: f64) {
        const LETTER: f64 = 0.49;
        const SMALLEST: f64 = 9.5;
        let room = rect.size.x / self.scale / LETTER;
        let size = size.min(room / words.chars().count().max(1) as f64).max(SMALLEST);
        let words: String = words.chars().take((room / size).round() as usize).collect();
        let text = TextBuilder::new(at(name, rect).with_foreground(Brush::Solid(color).into()))
            .with_font(self.look.font.clone().unwrap_or_else(|| self.ctx.default_font()))
            .with_font_size(((size * self.scale).round() as f32).into())
            .with_horizontal_text_alignment(HorizontalAlignment::Center)
            .with_vertical_text_alignment(VerticalAlignment::Center)
            .with_text(words);
        self.widgets.push(text.build(self.ctx).to_base());
    }

    fn button(&mut self, button: &Button, thumbnails: &FxHashMap<String, Option<TextureResource>>) {
        let (rect, look, scale) = (button.rect, self.look, self.scale);
        let raised = look.panel.to_opaque().lerp(look.text, if button.is_pointed_at { 0.24 } else { 0.1 });
        self.fill(&button.name(), rect, if button.is_chosen { look.accent } else { raised });
        let Some(tile) = &button.tile else { return self.write("", &button.label, rect, look.text, 13.0) };

        let part = |top: f64, size: DVec2| Rect {
            min: (rect.min + dvec2(0.5 * (rect.size.x - size.x * scale), top * scale)).round(),
            size: (size * scale).round(),
        };
        let width = rect.size.x / scale - 6.0;

        if let Some(Some(picture)) = thumbnails.get(&tile.prefab) {
            let image = ImageBuilder::new(at("", part(3.0, DVec2::splat(PICTURE)))).with_texture(picture.clone());
            self.widgets.push(image.with_flip(true).with_sync_with_texture_size(false).build(self.ctx).to_base());
        }
        let corner = Rect { min: rect.min + scale, size: DVec2::splat(LINE * scale) };
        self.write("", &tile.key.to_string(), corner, look.text, 11.0);
        self.write("", &shortened(&button.label), part(PICTURE + 4.0, dvec2(width, LINE)), look.text, 12.0);
        let color = if tile.is_affordable { GOLD } else { RED };
        self.write("", &tile.price, part(PICTURE + 4.0 + LINE, dvec2(width, LINE)), color, 12.0);
    }
}

/// Names of one kit tend to begin alike, so a long one keeps both of its ends.
fn shortened(label: &str) -> String {
    const END: usize = 8;
    let letters: Vec<char> = label.chars().collect();
    match letters.len().checked_sub(END).filter(|&tail| tail > END + 2) {
        Some(tail) => letters[..END].iter().chain(&['.'; 2]).chain(&letters[tail..]).collect(),
        None => label.to_owned(),
    }
}
