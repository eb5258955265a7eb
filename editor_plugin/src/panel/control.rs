//! The widgets that edit one value, of one thing or of several.

use super::{icons, widgets};
use dragger_core::internal::{FieldKind, Value};
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonBuilder, ButtonMessage};
use fyrox::gui::check_box::{CheckBoxBuilder, CheckBoxMessage};
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::numeric::NumericUpDownMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, HorizontalAlignment, UiNode, UserInterface, VerticalAlignment};
use std::cell::Cell;

const MIXED: &str = "Mixed";

/// What the things that a control shows have for a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Nothing,
    Same(Value),
    Mixed,
}

impl Reading {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        values.into_iter().fold(Self::Nothing, |so_far, value| match so_far {
            Self::Nothing => Self::Same(value),
            _ if so_far == Self::Same(value) => so_far,
            _ => Self::Mixed,
        })
    }
}

pub struct Control {
    pub root: Handle<UiNode>,
    editor: Handle<UiNode>,
    form: Form,
    /// While the values differ, a number's place is taken by a box to type one in, and a list has a word over it.
    mixed: Handle<UiNode>,
    reset: Handle<Button>,
    shown: Cell<Reading>,
}

enum Form {
    Check,
    List(Vec<Value>),
    Number,
}

/// `PlusZ` reads better as "+Z".
fn choice_label(name: &str) -> String {
    name.replace("Plus", "+").replace("Minus", "-")
}

impl Control {
    /// With `optional` it has a button that unsets the value.
    pub fn new(ctx: &mut BuildContext, kind: FieldKind, name: &str, optional: bool) -> Self {
        let (editor, form) = match kind {
            FieldKind::Choice(names) => {
                let list = widgets::dropdown(ctx, name, names.iter().map(|name| choice_label(name)));
                (list, Form::List(names.iter().map(|name| Value::Choice(name)).collect()))
            }
            FieldKind::Number { min, max } => {
                (widgets::number(ctx, widgets::cell(name), min, max).to_base(), Form::Number)
            }
            _ if optional => {
                (widgets::dropdown(ctx, name, ["Yes", "No"]), Form::List(vec![Value::Flag(true), Value::Flag(false)]))
            }
            _ => {
                let widget = widgets::cell(name)
                    .with_horizontal_alignment(HorizontalAlignment::Left)
                    .with_vertical_alignment(VerticalAlignment::Center);
                (CheckBoxBuilder::new(widget).checked(Some(false)).build(ctx).to_base(), Form::Check)
            }
        };
        let mixed = match form {
            Form::Number => widgets::text_box(ctx, widgets::cell(&format!("{name}.mixed")), MIXED),
            _ => widgets::small_label(ctx, MIXED),
        };
        ctx[mixed].set_visibility(false).hit_test_visibility.set_value_and_mark_modified(matches!(form, Form::Number));
        let help = make_simple_tooltip(ctx, "This has been set. Click to go back to the guess or the default.");
        let reset = widgets::cell(&format!("{name}.reset")).with_width(16.0).with_visibility(false).with_tooltip(help);
        let reset = ButtonBuilder::new(reset).with_content(icons::cross(ctx)).build(ctx);
        let root = widgets::strip(ctx, &[editor, reset.to_base()]);
        ctx.link(mixed, root);
        Self { root, editor, form, mixed, reset, shown: Cell::new(Reading::Nothing) }
    }

    pub fn show(&self, reading: Reading, is_set: bool, ui: &UserInterface) {
        self.shown.set(reading);
        ui.send(self.mixed, WidgetMessage::Visibility(reading == Reading::Mixed));
        ui.send(
            self.editor,
            WidgetMessage::Visibility(reading != Reading::Mixed || matches!(self.form, Form::List(_))),
        );
        ui.send(self.reset, WidgetMessage::Visibility(is_set));
        let value = if let Reading::Same(value) = reading { Some(value) } else { None };
        match &self.form {
            Form::Check => ui.send_sync(self.editor, CheckBoxMessage::Check(Some(value == Some(Value::Flag(true))))),
            Form::List(values) => {
                let place = values.iter().position(|&other| Some(other) == value);
                ui.send_sync(self.editor, DropdownListMessage::Selection(place));
            }
            Form::Number => {
                let number = if let Some(Value::Number(number)) = value { number } else { 0.0 };
                ui.send_sync(self.editor, NumericUpDownMessage::Value(number));
            }
        }
    }

    /// The value that a message sets. `Some(None)` unsets it.
    pub fn read(&self, message: &UiMessage, ui: &UserInterface) -> Option<Option<Value>> {
        if let Some(ButtonMessage::Click) = message.data_from(self.reset) {
            return Some(None);
        }
        if let Some(TextMessage::Text(text)) = message.data_from(self.mixed) {
            let number = text.trim().replace(',', ".").parse().ok()?;
            ui.send_sync(self.mixed, TextMessage::Text(String::new()));
            return Some(Some(Value::Number(number)));
        }
        let value = match &self.form {
            Form::Check => {
                message.data_from(self.editor).and_then(|&CheckBoxMessage::Check(checked)| checked).map(Value::Flag)
            }
            Form::List(values) => match message.data_from(self.editor)? {
                DropdownListMessage::Selection(index) => values.get((*index)?).copied(),
                _ => None,
            },
            Form::Number => match message.data_from(self.editor)? {
                &NumericUpDownMessage::Value(number) => Some(Value::Number(number)),
                _ => None,
            },
        }?;
        // A list echoes what it was told to show, which is no edit.
        (self.shown.get() != Reading::Same(value)).then_some(Some(value))
    }
}
