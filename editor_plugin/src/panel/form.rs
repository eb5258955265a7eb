//! A row of widgets for each field of the settings or of a profile.

use super::widgets;
use dragger_core::internal::{Field, FieldKind, Value};
use fyrox::core::pool::Handle;
use fyrox::gui::check_box::{CheckBoxBuilder, CheckBoxMessage};
use fyrox::gui::dropdown_list::{DropdownListBuilder, DropdownListMessage};
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::numeric::NumericUpDownMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::utils::make_dropdown_list_option_with_height;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, UiNode, UserInterface, VerticalAlignment};

pub struct Form<T: 'static> {
    pub root: Handle<UiNode>,
    controls: Vec<(&'static Field<T>, Control)>,
}

enum Control {
    Check(Handle<UiNode>),
    List(Handle<UiNode>, Vec<Option<Value>>),
    /// The number, and the box that says whether an optional one is set.
    Number(Handle<UiNode>, Option<Handle<UiNode>>),
}

pub fn dropdown<'a>(ctx: &mut BuildContext, name: &str, options: impl IntoIterator<Item = &'a str>) -> Handle<UiNode> {
    let items = options.into_iter().map(|option| make_dropdown_list_option_with_height(ctx, option, 20.0)).collect();
    DropdownListBuilder::new(widgets::cell(name)).with_items(items).with_close_on_selection(true).build(ctx).to_base()
}

pub fn check_box(ctx: &mut BuildContext, name: &str) -> Handle<UiNode> {
    let widget = widgets::cell(name)
        .with_horizontal_alignment(HorizontalAlignment::Left)
        .with_vertical_alignment(VerticalAlignment::Center);
    CheckBoxBuilder::new(widget).checked(Some(false)).build(ctx).to_base()
}

impl<T> Form<T> {
    /// Each editor's widget is named `<prefix>.<field>`. With `optional`, a field can be left unset.
    pub fn new(
        ctx: &mut BuildContext,
        fields: impl IntoIterator<Item = &'static Field<T>>,
        prefix: &str,
        optional: bool,
    ) -> Self {
        let (mut rows, mut controls) = (Vec::new(), Vec::new());
        for field in fields {
            let (widget, control) = Control::new(ctx, field, &format!("{prefix}.{}", field.name), optional);
            rows.push(widgets::row(ctx, field.label, field.help, widget));
            controls.push((field, control));
        }
        Self { root: StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base(), controls }
    }

    /// Two fields to a row.
    pub fn compact(ctx: &mut BuildContext, fields: impl Iterator<Item = &'static Field<T>>, prefix: &str) -> Self {
        let (mut cells, mut controls) = (Vec::new(), Vec::new());
        for field in fields {
            let (widget, control) = Control::new(ctx, field, &format!("{prefix}.{}", field.name), false);
            cells.push(widgets::half_row(ctx, field.label, field.help, widget));
            controls.push((field, control));
        }
        Self { root: widgets::pairs(ctx, &cells), controls }
    }

    pub fn show(&self, owner: &T, ui: &UserInterface) {
        for (field, control) in &self.controls {
            let value = field.get(owner);
            match control {
                Control::Check(check) => {
                    ui.send_sync(*check, CheckBoxMessage::Check(Some(value == Some(Value::Flag(true)))))
                }
                Control::List(list, values) => {
                    ui.send_sync(*list, DropdownListMessage::Selection(values.iter().position(|other| *other == value)))
                }
                Control::Number(number, is_set) => {
                    ui.send_sync(
                        *number,
                        NumericUpDownMessage::Value(if let Some(Value::Number(number)) = value { number } else { 0.0 }),
                    );
                    ui.send(*number, WidgetMessage::Enabled(value.is_some()));
                    is_set.iter().for_each(|&check| ui.send_sync(check, CheckBoxMessage::Check(Some(value.is_some()))));
                }
            }
        }
    }

    /// The field that a message edits, and its new value.
    pub fn read(&self, message: &UiMessage) -> Option<(&'static Field<T>, Option<Value>)> {
        self.controls.iter().find_map(|(field, control)| Some((*field, control.read(message)?)))
    }
}

/// Applies an edit. A value that the field refuses changes nothing.
pub fn apply<T>(field: &Field<T>, owner: &mut T, value: Option<Value>) {
    match value {
        Some(value) => _ = field.set(owner, value),
        None => field.clear(owner),
    }
}

impl Control {
    fn new<T>(ctx: &mut BuildContext, field: &Field<T>, name: &str, optional: bool) -> (Handle<UiNode>, Self) {
        let mut list = |choices: Vec<(&str, Value)>| {
            let unset = optional.then_some(("Not Set", None));
            let (labels, values): (Vec<&str>, _) =
                unset.into_iter().chain(choices.into_iter().map(|(label, value)| (label, Some(value)))).unzip();
            let list = dropdown(ctx, name, labels);
            (list, Self::List(list, values))
        };
        match field.kind {
            FieldKind::Choice(names) => list(names.iter().map(|&name| (name, Value::Choice(name))).collect()),
            FieldKind::Number { min, max } => {
                let number = widgets::number(ctx, widgets::cell(name).on_column(1), min, max).to_base();
                let is_set = optional.then(|| check_box(ctx, &format!("{name}.set")));
                let both = GridBuilder::new(WidgetBuilder::new().with_children(is_set.into_iter().chain([number])))
                    .add_row(Row::stretch())
                    .add_columns(vec![Column::auto(), Column::stretch()]);
                (both.build(ctx).to_base(), Self::Number(number, is_set))
            }
            _ if optional => list(vec![("Yes", Value::Flag(true)), ("No", Value::Flag(false))]),
            _ => {
                let check = check_box(ctx, name);
                (check, Self::Check(check))
            }
        }
    }

    fn read(&self, message: &UiMessage) -> Option<Option<Value>> {
        let checked =
            |check: Handle<UiNode>| message.data_from(check).and_then(|&CheckBoxMessage::Check(checked)| checked);
        match self {
            Self::Check(check) => checked(*check).map(|flag| Some(Value::Flag(flag))),
            Self::List(list, values) => match message.data_from(*list)? {
                DropdownListMessage::Selection(index) => values.get((*index)?).copied(),
                _ => None,
            },
            Self::Number(number, is_set) => match message.data_from(*number) {
                Some(&NumericUpDownMessage::Value(number)) => Some(Some(Value::Number(number))),
                _ => checked((*is_set)?).map(|set| set.then_some(Value::Number(0.0))),
            },
        }
    }
}
