//! The catalogue bar, and a panel that can be dragged by its title.

use dragger_fyrox::glam::DVec2;
use dragger_fyrox::pointer::PointerEvents;
use dragger_fyrox::{Hud, HudState};
use fyrox::core::algebra::Vector2;
use fyrox::core::pool::Handle;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::button::{Button, ButtonBuilder, ButtonMessage};
use fyrox::gui::decorator::DecoratorMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::screen::ScreenBuilder;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::style::Style;
use fyrox::gui::style::resource::StyleResourceExt;
use fyrox::gui::text::TextBuilder;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface, VerticalAlignment};

const HELP: &str = "WASD walks, Q and E turn.\n1 to 0 take a piece in hand.\nPull the lever and the drawer.";

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Piece(usize),
    SwitchView,
    Save,
    Load,
}

pub struct Interface {
    hud: Hud,
    buttons: Vec<(Handle<Button>, Choice)>,
    held: Option<usize>,
}

impl Interface {
    pub fn new(ui: &mut UserInterface, pieces: &[&str], events: &mut PointerEvents) -> Self {
        let hud = Hud::over_screen(ui);
        let (ctx, mut buttons) = (&mut ui.build_ctx(), Vec::new());
        let mut button = |ctx: &mut BuildContext, text: &str, width: f32, choice: Choice| -> Handle<UiNode> {
            let widget = WidgetBuilder::new().with_width(width).with_height(30.0).with_margin(Thickness::uniform(2.0));
            buttons.push((ButtonBuilder::new(widget).with_text(text).build(ctx), choice));
            buttons[buttons.len() - 1].0.to_base()
        };

        let slots: Vec<Handle<UiNode>> = pieces
            .iter()
            .enumerate()
            .map(|(index, name)| button(ctx, &format!("{}  {name}", (index + 1) % 10), 84.0, Choice::Piece(index)))
            .collect();
        let bar = WidgetBuilder::new()
            .with_horizontal_alignment(HorizontalAlignment::Center)
            .with_vertical_alignment(VerticalAlignment::Bottom);
        let bar = StackPanelBuilder::new(bar.with_margin(Thickness::bottom(30.0)).with_children(slots))
            .with_orientation(Orientation::Horizontal)
            .build(ctx);
        ScreenBuilder::new(WidgetBuilder::new().with_hit_test_visibility(false).with_child(bar)).build(ctx);

        let text = |ctx: &mut BuildContext, text: &str| {
            TextBuilder::new(WidgetBuilder::new().with_margin(Thickness::uniform(6.0))).with_text(text).build(ctx)
        };
        let title = WidgetBuilder::new()
            .with_background(ctx.style.property(Style::BRUSH_DIM_BLUE))
            .with_child(text(ctx, "Drag this panel"));
        let title: Handle<UiNode> = BorderBuilder::new(title).build(ctx).to_base();
        let rows = [
            title,
            text(ctx, HELP).to_base(),
            button(ctx, "First Person / Cursor (Tab)", 196.0, Choice::SwitchView),
            button(ctx, "Save (F5)", 196.0, Choice::Save),
            button(ctx, "Load (F9)", 196.0, Choice::Load),
        ];
        let mut position = Vector2::new(16.0, 40.0);
        let content = StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx);
        let panel = WidgetBuilder::new()
            .with_desired_position(position)
            .with_background(ctx.style.property(Style::BRUSH_DARK))
            .with_child(content);
        let panel = BorderBuilder::new(panel).build(ctx);

        // A widget's callback takes no arguments, so it keeps the scene's pointer.
        let (pointer, sender) = (events.info(), ui.sender());
        events.on_mouse_drag(title, move || {
            position += Vector2::from(pointer.get().screen_delta.unwrap_or_default().as_vec2().to_array());
            let _ = sender.send(UiMessage::for_widget(panel, WidgetMessage::DesiredPosition(position)));
        });
        Self { hud, buttons, held: None }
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

    pub fn show(&mut self, ui: &mut UserInterface, state: HudState, held: Option<usize>) {
        self.hud.show(ui, state);
        if std::mem::replace(&mut self.held, held) != held {
            for &(button, choice) in &self.buttons {
                let selected = [
                    DecoratorMessage::SelectedBrush(ui.style.property(Style::BRUSH_BRIGHT_BLUE)),
                    DecoratorMessage::Select(Some(choice) == held.map(Choice::Piece)),
                ];
                ui.send_many(*ui[button].decorator, selected);
            }
        }
    }
}
