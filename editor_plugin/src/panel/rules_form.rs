//! How a layout spaces, varies and confines an entry: for a palette's entries, and for a layout's own.

use super::form::{Edit, Form, Layout, Subject};
use super::widgets;
use dragger_core::layouts::Given;
use dragger_core::{Pick, Proximity, Settings, ToolKind, Variation};
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::numeric::NumericUpDownMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

/// What a rule about other props starts with, in metres.
const USUAL_DISTANCE: f64 = 1.5;

pub struct RulesForm {
    pub root: Handle<UiNode>,
    variation: Form<Variation>,
    confines: Form<Variation>,
    lane: Form<Variation>,
    near: ProximityRow,
    clear_of: ProximityRow,
}

pub enum Rule {
    Variation(Edit<Variation>),
    Near(Option<Proximity>),
    ClearOf(Option<Proximity>),
}

impl Rule {
    /// The field's name and its value, as a layout's revision has them.
    pub fn given(self) -> (&'static str, Given) {
        let given = |rule: Option<Proximity>| rule.map_or(Given::Unset, Given::Proximity);
        match self {
            Self::Variation(edit) => (edit.field.name, edit.value.into()),
            Self::Near(rule) => ("near", given(rule)),
            Self::ClearOf(rule) => ("clear_of", given(rule)),
        }
    }
}

struct ProximityRow {
    root: Handle<UiNode>,
    pattern: Handle<UiNode>,
    metres: Handle<UiNode>,
    shown: Proximity,
}

impl ProximityRow {
    fn new(ctx: &mut BuildContext, name: &str, label: &str, help: &str) -> Self {
        let pattern = widgets::text_box(ctx, widgets::cell(name), "A name, like tree*");
        let metres =
            widgets::number(ctx, widgets::cell(&format!("{name}.metres")).with_width(72.0), 0.0, f64::INFINITY);
        let editors = widgets::strip(ctx, &[pattern, metres.to_base()]);
        let shown = (String::new(), USUAL_DISTANCE).into();
        Self { root: widgets::half_row(ctx, label, help, editors), pattern, metres: metres.to_base(), shown }
    }

    /// Entries that differ show no rule.
    fn show<'a>(&mut self, mut rules: impl Iterator<Item = &'a Option<Proximity>>, ui: &UserInterface) {
        let shared = rules.next().filter(|first| rules.all(|other| other == *first)).cloned().flatten();
        self.shown = shared.unwrap_or_else(|| (String::new(), USUAL_DISTANCE).into());
        ui.send_sync(self.pattern, TextMessage::Text(self.shown.pattern.clone()));
        ui.send_sync(self.metres, NumericUpDownMessage::Value(self.shown.metres));
        widgets::enable(self.metres, !self.shown.pattern.is_empty(), ui);
    }

    fn read(&self, message: &UiMessage) -> Option<Option<Proximity>> {
        let mut rule = self.shown.clone();
        if let Some(TextMessage::Text(text)) = message.data_from(self.pattern) {
            text.trim().clone_into(&mut rule.pattern);
        } else if let &NumericUpDownMessage::<f64>::Value(metres) = message.data_from(self.metres)? {
            rule.metres = metres.min(Proximity::MOST_METRES);
        }
        (rule != self.shown).then(|| Some(rule).filter(|rule| !rule.pattern.is_empty()))
    }
}

impl RulesForm {
    pub fn new(ctx: &mut BuildContext, prefix: &str) -> Self {
        let [variation, confines, lane] = ["Brush", "Where", "Path"].map(|group| {
            let fields = Variation::FIELDS.iter().filter(move |field| field.group == group);
            Form::new(ctx, fields, prefix, Layout::TwoToARow, true)
        });
        let help = "It grows only within so many metres of a prop with this name. * stands for any text.";
        let near = ProximityRow::new(ctx, &format!("{prefix}.near"), "Near", help);
        let help = "It keeps so many metres from every prop with this name. * stands for any text.";
        let clear_of = ProximityRow::new(ctx, &format!("{prefix}.clear_of"), "Clear Of", help);
        let root = widgets::stack(ctx, [variation.root, lane.root, near.root, clear_of.root, confines.root]);
        Self { root, variation, confines, lane, near, clear_of }
    }

    /// Shows the rules that a tool heeds. Without `is_whole`, it shows only the commonest.
    pub fn arrange(&self, tool: ToolKind, is_whole: bool, ui: &UserInterface) {
        let scatters = matches!(tool, ToolKind::Brush | ToolKind::Area);
        ui.send(self.variation.root, WidgetMessage::Visibility(scatters));
        ui.send(self.lane.root, WidgetMessage::Visibility(tool == ToolKind::Path));
        for part in [self.near.root, self.clear_of.root, self.confines.root] {
            ui.send(part, WidgetMessage::Visibility(scatters && is_whole));
        }
    }

    pub fn show(&mut self, picks: &[Pick], settings: &Settings, ui: &UserInterface) {
        let subject = |pick: &Pick| Subject { own: pick.variation, in_force: pick.variation.or_the_tools(settings) };
        let subjects: Vec<Subject<Variation>> = picks.iter().map(subject).collect();
        self.forms().for_each(|form| form.show_all(&subjects, ui));
        self.near.show(picks.iter().map(|pick| &pick.near), ui);
        self.clear_of.show(picks.iter().map(|pick| &pick.clear_of), ui);
    }

    fn forms(&self) -> impl Iterator<Item = &Form<Variation>> {
        [&self.variation, &self.confines, &self.lane].into_iter()
    }

    pub fn read(&self, message: &UiMessage, ui: &UserInterface) -> Option<Rule> {
        let variation = self.forms().find_map(|form| form.read(message, ui)).map(Rule::Variation);
        variation
            .or_else(|| self.near.read(message).map(Rule::Near))
            .or_else(|| self.clear_of.read(message).map(Rule::ClearOf))
    }
}
