//! A bar that is filled up to its value, with its name on it. A click or a drag anywhere on it sets it.

use super::widgets::{self, ROW_HEIGHT};
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::gui::border::BorderBuilder;
use fyrox::gui::brush::Brush;
use fyrox::gui::message::{MouseButton, UiMessage};
use fyrox::gui::progress_bar::{ProgressBarBuilder, ProgressBarMessage};
use fyrox::gui::text::TextMessage;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, Thickness, UiNode, UserInterface};

const TRACK: Color = Color::opaque(28, 28, 28);
const FILL: Color = Color::opaque(52, 104, 150);
/// A bar has this many places to stop at.
const STOPS: f64 = 100.0;
/// So many pixels at each end all mean that end.
const END: f32 = 8.0;

pub struct Slider {
    pub root: Handle<UiNode>,
    bar: Handle<UiNode>,
    reading: Handle<UiNode>,
}

impl Slider {
    pub fn new(ctx: &mut BuildContext, name: &str, label: &str, help: &str) -> Self {
        let [track, fill] = [TRACK, FILL].map(|color| {
            let plain = BorderBuilder::new(WidgetBuilder::new().with_background(Brush::Solid(color).into()));
            plain.with_stroke_thickness(Thickness::zero().into()).build(ctx).to_base()
        });
        let bar =
            ProgressBarBuilder::new(WidgetBuilder::new()).with_body(track).with_indicator(fill).build(ctx).to_base();
        let (label, reading) = (widgets::small_label(ctx, label), widgets::small_label(ctx, ""));
        let texts = widgets::strip(ctx, &[label, reading]);
        let widget = widgets::cell(name).with_height(ROW_HEIGHT - 2.0).with_tooltip(make_simple_tooltip(ctx, help));
        let root = BorderBuilder::new(widget.with_children([bar, texts])).build(ctx).to_base();
        Self { root, bar, reading }
    }

    /// `share` is from 0 to 1, and `reading` is what that means.
    pub fn show(&self, share: f64, reading: String, ui: &UserInterface) {
        ui.send(self.bar, ProgressBarMessage::Progress(share as f32));
        ui.send(self.reading, TextMessage::Text(reading));
    }

    pub fn show_percent(&self, share: f64, ui: &UserInterface) {
        self.show(share, format!("{:.0}%", 100.0 * share), ui);
    }

    /// The share that a message moves it to.
    pub fn read(&self, message: &UiMessage, ui: &mut UserInterface) -> Option<f64> {
        let is_held = ui.captured_node() == self.root;
        let is_on_it = |ui: &UserInterface| {
            message.destination() == self.root || ui.is_node_child_of(message.destination(), self.root)
        };
        let pointer = match *message.data::<WidgetMessage>()? {
            WidgetMessage::MouseDown { pos, button: MouseButton::Left } if is_on_it(ui) => {
                ui.capture_mouse(self.root).then_some(pos)?
            }
            WidgetMessage::MouseMove { pos, .. } if is_held => pos,
            WidgetMessage::MouseUp { .. } if is_held => {
                ui.release_mouse_capture();
                return None;
            }
            _ => return None,
        };
        let bounds = ui[self.root].screen_bounds();
        let share = (pointer.x - bounds.x() - END) / (bounds.w() - 2.0 * END).max(1.0);
        Some((f64::from(share).clamp(0.0, 1.0) * STOPS).round() / STOPS)
    }
}
