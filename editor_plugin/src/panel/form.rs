//! A row of widgets for each field of the settings or of a profile.

use super::control::{Control, Reading};
use super::widgets;
use dragger_core::internal::{Field, Value};
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct Form<T: 'static> {
    pub root: Handle<UiNode>,
    controls: Vec<(&'static Field<T>, Control)>,
}

/// One of the things that a form shows.
pub struct Subject<T> {
    /// What has been set on it, and so can be taken back.
    pub own: T,
    /// The same, with what it inherits or is guessed to be.
    pub in_force: T,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Rows,
    TwoToARow,
}

impl<T> Form<T> {
    /// Each editor's widget is named `<prefix>.<field>`. With `optional`, a field can be unset again.
    pub fn new(
        ctx: &mut BuildContext,
        fields: impl IntoIterator<Item = &'static Field<T>>,
        prefix: &str,
        layout: Layout,
        optional: bool,
    ) -> Self {
        let row = if layout == Layout::Rows { widgets::row } else { widgets::half_row };
        let (mut rows, mut controls) = (Vec::new(), Vec::new());
        for field in fields {
            let control = Control::new(ctx, field.kind, &format!("{prefix}.{}", field.name), optional);
            rows.push(row(ctx, field.label, field.help, control.root));
            controls.push((field, control));
        }
        let root = match layout {
            Layout::Rows => widgets::stack(ctx, rows),
            Layout::TwoToARow => widgets::pairs(ctx, &rows),
        };
        Self { root, controls }
    }

    /// Shows something whose every field has a value.
    pub fn show(&self, owner: &T, ui: &UserInterface) {
        self.controls.iter().for_each(|(field, control)| control.show(Reading::of(field.get(owner)), false, ui));
    }

    pub fn show_all(&self, subjects: &[Subject<T>], ui: &UserInterface) {
        for (field, control) in &self.controls {
            let reading = Reading::of(subjects.iter().filter_map(|subject| field.get(&subject.in_force)));
            control.show(reading, subjects.iter().any(|subject| field.get(&subject.own).is_some()), ui);
        }
    }

    /// The edit that a message makes, if it is this form's.
    pub fn read(&self, message: &UiMessage, ui: &UserInterface) -> Option<Edit<T>> {
        self.controls.iter().find_map(|(field, control)| Some(Edit { field, value: control.read(message, ui)? }))
    }
}

pub struct Edit<T: 'static> {
    pub field: &'static Field<T>,
    /// `None` unsets it.
    pub value: Option<Value>,
}

impl<T> Edit<T> {
    /// A value that the field refuses changes nothing.
    pub fn apply(&self, owner: &mut T) {
        match self.value {
            Some(value) => _ = self.field.set(owner, value),
            None => self.field.clear(owner),
        }
    }
}
