//! The catalogue bar, and a panel that can be dragged by its title.

use crate::rules::PIECES;
use dragger_fyrox::glam::DVec2;
use dragger_fyrox::pointer::PointerEvents;
use dragger_fyrox::{Hud, HudState};
use fyrox::core::algebra::Vector2;
use fyrox::core::color::Color;
use fyrox::core::math::Rect;
use fyrox::core::pool::Handle;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::button::{Button, ButtonBuilder, ButtonMessage};
use fyrox::gui::decorator::DecoratorMessage;
use fyrox::gui::image::ImageBuilder;
use fyrox::gui::message::UiMessage;
use fyrox::gui::screen::ScreenBuilder;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::{TextBuilder, TextMessage};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface, VerticalAlignment};
use fyrox::resource::texture::TextureResource;

const HELP: &str = "WASD walks, Q and E turn.\nN copies the house you point at.\nPull the lever and the drawer.";
const GOLD: Color = Color::opaque(240, 200, 110);
const RED: Color = Color::opaque(255, 110, 100);

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Piece(usize),
    Blueprint,
    Capture,
    SwitchView,
    Save,
    Load,
    Host,
    Join,
}

#[derive(PartialEq)]
pub struct Status {
    pub held: Option<Choice>,
    pub wood: i64,
    pub session: String,
}

pub struct Interface {
    hud: Hud,
    buttons: Vec<(Handle<Button>, Choice)>,
    prices: Vec<Handle<UiNode>>,
    wood: Handle<UiNode>,
    session: Handle<UiNode>,
    shown: Option<Status>,
}

fn text(ctx: &mut BuildContext, text: &str, margin: f32) -> Handle<UiNode> {
    TextBuilder::new(WidgetBuilder::new().with_margin(Thickness::uniform(margin))).with_text(text).build(ctx).to_base()
}

fn centred(ctx: &mut BuildContext, line: &str) -> Handle<UiNode> {
    let text = TextBuilder::new(WidgetBuilder::new()).with_horizontal_text_alignment(HorizontalAlignment::Center);
    text.with_text(line).build(ctx).to_base()
}

fn stack(
    ctx: &mut BuildContext,
    way: Orientation,
    children: impl IntoIterator<Item = Handle<UiNode>>,
) -> Handle<UiNode> {
    StackPanelBuilder::new(WidgetBuilder::new().with_children(children)).with_orientation(way).build(ctx).to_base()
}

/// A button that kept the focus would take Space and Enter for clicks.
pub fn keep_keys_for_the_game(ui: &UserInterface, message: &UiMessage) {
    if matches!(message.data(), Some(WidgetMessage::Focus)) && message.destination() != ui.root() {
        ui.send(message.destination(), WidgetMessage::Unfocus);
    }
}

impl Interface {
    pub fn new(ui: &mut UserInterface, thumbnails: &TextureResource, events: &mut PointerEvents) -> Self {
        let (buttons, prices, wood, session, shown) = Default::default();
        let mut interface = Self { hud: Hud::over_screen(ui), buttons, prices, wood, session, shown };
        interface.build_bar(&mut ui.build_ctx(), thumbnails);
        let (panel, title) = interface.build_panel(&mut ui.build_ctx());

        // A widget's callback takes no arguments, so it keeps the scene's pointer.
        let (pointer, sender, mut position) = (events.info(), ui.sender(), ui[panel].desired_local_position());
        events.on_mouse_drag(title, move || {
            position += Vector2::from(pointer.get().screen_delta.unwrap_or_default().as_vec2().to_array());
            let _ = sender.send(UiMessage::for_widget(panel, WidgetMessage::DesiredPosition(position)));
        });
        interface
    }

    fn button(
        &mut self,
        ctx: &mut BuildContext,
        content: Handle<UiNode>,
        width: f32,
        choice: Choice,
    ) -> Handle<UiNode> {
        ctx[content].set_vertical_alignment(VerticalAlignment::Center);
        let widget = WidgetBuilder::new()
            .with_width(width)
            .with_min_size([0.0, 28.0].into())
            .with_margin(Thickness::uniform(2.0));
        let button = ButtonBuilder::new(widget).with_content(content).build(ctx);
        self.buttons.push((button, choice));
        button.to_base()
    }

    fn build_bar(&mut self, ctx: &mut BuildContext, thumbnails: &TextureResource) {
        let (share, mut slots) = (1.0 / PIECES.len() as f32, Vec::new());
        for (index, (name, price, _)) in PIECES.into_iter().enumerate() {
            let frame = WidgetBuilder::new().with_width(64.0).with_height(64.0).with_margin(Thickness::uniform(3.0));
            let picture = ImageBuilder::new(frame)
                .with_texture(thumbnails.clone())
                .with_flip(true)
                .with_keep_aspect_ratio(false)
                .with_sync_with_texture_size(false);
            let picture = picture.with_uv_rect(Rect::new(share * index as f32, 0.0, share, 1.0)).build(ctx).to_base();
            let [name, price] =
                [format!("{}  {name}", (index + 1) % 10), format!("{price} wood")].map(|line| centred(ctx, &line));
            let content = stack(ctx, Orientation::Vertical, [picture, name, price]);
            slots.push(self.button(ctx, content, 80.0, Choice::Piece(index)));
            self.prices.push(price);
        }
        let lines = ["B", "Blueprint"].map(|line| centred(ctx, line));
        let content = stack(ctx, Orientation::Vertical, lines);
        slots.push(self.button(ctx, content, 80.0, Choice::Blueprint));
        let bar = stack(ctx, Orientation::Horizontal, slots);
        ctx[bar]
            .set_horizontal_alignment(HorizontalAlignment::Center)
            .set_vertical_alignment(VerticalAlignment::Bottom)
            .set_margin(Thickness::bottom(30.0));
        ScreenBuilder::new(WidgetBuilder::new().with_hit_test_visibility(false).with_child(bar)).build(ctx);
    }

    /// The panel, and its title.
    fn build_panel(&mut self, ctx: &mut BuildContext) -> (Handle<UiNode>, Handle<UiNode>) {
        (self.wood, self.session) = (text(ctx, "", 6.0), text(ctx, "", 6.0));
        let title =
            WidgetBuilder::new().with_background(ctx.style.property(Style::BRUSH_DIM_BLUE)).with_child(self.wood);
        let title: Handle<UiNode> = BorderBuilder::new(title).build(ctx).to_base();
        let mut rows = vec![title, text(ctx, HELP, 6.0)];
        let lines: [&[(&str, Choice)]; 3] = [
            &[("First Person / Cursor (Tab)", Choice::SwitchView)],
            &[("Save (F5)", Choice::Save), ("Load (F9)", Choice::Load)],
            &[("Host", Choice::Host), ("Join", Choice::Join)],
        ];
        for line in &lines[..lines.len() - usize::from(crate::IN_A_BROWSER)] {
            let button = |&(label, choice): &(&str, Choice)| {
                let label = centred(ctx, label);
                self.button(ctx, label, 216.0 / line.len() as f32 - 4.0, choice)
            };
            let buttons: Vec<Handle<UiNode>> = line.iter().map(button).collect();
            rows.push(stack(ctx, Orientation::Horizontal, buttons));
        }
        let content = stack(ctx, Orientation::Vertical, rows.into_iter().chain([self.session]));
        let panel = WidgetBuilder::new()
            .with_desired_position(Vector2::new(16.0, 40.0))
            .with_background(ctx.style.property(Style::BRUSH_DARK));
        (BorderBuilder::new(panel.with_child(content)).build(ctx).to_base(), title)
    }

    pub fn covers(&self, ui: &UserInterface, pixel: DVec2) -> bool {
        let widget = ui.hit_test_unrestricted(pixel.as_vec2().to_array().into());
        widget.is_some() && widget != ui.root()
    }

    pub fn choice(&self, message: &UiMessage) -> Option<Choice> {
        self.buttons
            .iter()
            .find(|(button, _)| matches!(message.data_from(*button), Some(ButtonMessage::Click)))
            .map(|(_, choice)| *choice)
    }

    pub fn show(&mut self, ui: &mut UserInterface, state: HudState, status: Status) {
        self.hud.show(ui, state);
        if self.shown.as_ref() == Some(&status) {
            return;
        }
        for &(button, choice) in &self.buttons {
            let selected = [
                DecoratorMessage::SelectedBrush(ui.style.property(Style::BRUSH_DIM_BLUE)),
                DecoratorMessage::Select(Some(choice) == status.held),
            ];
            ui.send_many(*ui[button].decorator, selected);
        }
        for (&label, (_, price, _)) in self.prices.iter().zip(PIECES) {
            let color = if i64::from(price) <= status.wood { GOLD } else { RED };
            ui.send(label, WidgetMessage::Foreground(Brush::Solid(color).into()));
        }
        ui.send(self.wood, TextMessage::Text(format!("{} wood", status.wood)));
        ui.send(self.session, TextMessage::Text(status.session.clone()));
        self.shown = Some(status);
    }
}
