//! The findings that pass the filters, as rows and as markers in the viewport.

use super::Id;
use crate::interaction_mode::{DraggerMode, Marker};
use crate::panel::widgets;
use crate::viewport;
use dragger_fyrox::Preferences;
use dragger_fyrox::core::{Fault, Finding, Level, Severity, Target};
use dragger_fyrox::internal::model_name;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::gui::brush::Brush;
use fyrox::gui::button::{Button, ButtonBuilder, ButtonMessage};
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::searchbar::{SearchBar, SearchBarBuilder, SearchBarMessage};
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonMessage};
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, UiNode};
use fyroxed_base::{Editor, Message};

/// More rows than this would slow the whole editor's UI.
const MOST_ROWS: usize = 200;
const KINDS: [(&str, Option<Fault>); 5] = [
    ("Every kind", None),
    ("Floating", Some(Fault::Floating)),
    ("Sunk", Some(Fault::Sunk)),
    ("Overlapping", Some(Fault::Overlapping)),
    ("Shut Rooms", Some(Fault::Shut)),
];
const ERROR: Color = Color::opaque(255, 110, 100);
const NOTE: Color = Color::opaque(190, 190, 120);

/// A row's prop, the button that frames it and the one that fixes it.
type Buttons = (Id, Handle<Button>, Handle<Button>);

struct Entry {
    finding: Finding<Id>,
    name: String,
    help: String,
    /// What the search looks through, in lower case.
    words: String,
    marker: Option<Marker>,
}

pub struct List {
    pub root: Handle<UiNode>,
    search: Handle<SearchBar>,
    kinds: Handle<UiNode>,
    /// Selection Only, Markers and Notes, and whether each is on.
    toggles: [(Handle<ToggleButton>, bool); 3],
    rest: Handle<UiNode>,
    panel: Handle<UiNode>,
    query: String,
    kind: Option<Fault>,
    entries: Vec<Entry>,
    rows: Vec<Buttons>,
    /// Whether the page was in sight when the rows were made. `None` if they are out of date.
    shown: Option<bool>,
}

impl List {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let search = SearchBarBuilder::new(widgets::cell("DraggerAuditSearch")).build(ctx);
        let kinds = widgets::dropdown(ctx, "DraggerAuditKind", KINDS.map(|(name, _)| name));
        let toggles = [
            (
                widgets::toggle(
                    ctx,
                    "DraggerAuditSelection",
                    "Selection Only",
                    "Lists and fixes only what is selected, or beneath that.",
                ),
                false,
            ),
            (widgets::toggle(ctx, "DraggerAuditMarkers", "Markers", "Marks the listed props in the viewport."), true),
            (
                widgets::toggle(
                    ctx,
                    "DraggerAuditNotes",
                    "Show Notes",
                    "Also lists what is too small to see, or looks meant.",
                ),
                false,
            ),
        ];
        ctx.inner().send_sync(toggles[1].0, ToggleButtonMessage::Toggled(true));
        ctx.inner().send_sync(kinds, DropdownListMessage::Selection(Some(0)));
        let (rest, panel) = (widgets::note(ctx, ""), StackPanelBuilder::new(WidgetBuilder::new()).build(ctx).to_base());
        let switches =
            StackPanelBuilder::new(WidgetBuilder::new().with_children(toggles.map(|(toggle, _)| toggle.to_base())));
        let switches = switches.with_orientation(fyrox::gui::Orientation::Horizontal).build(ctx).to_base();
        let children = [widgets::columns(ctx, &[search.to_base(), kinds]), switches, panel, rest];
        let root = StackPanelBuilder::new(WidgetBuilder::new().with_children(children)).build(ctx).to_base();
        let (query, kind, entries, rows, shown) = Default::default();
        Self { root, search, kinds, toggles, rest, panel, query, kind, entries, rows, shown }
    }

    /// Takes new findings, and returns a line that counts them.
    pub fn set(&mut self, findings: &[Finding<Id>], editor: &Editor) -> String {
        self.entries = findings.iter().filter_map(|finding| entry(finding, editor)).collect();
        self.entries.sort_by_key(|entry| entry.finding.severity);
        self.shown = None;
        let errors = self.entries.partition_point(|entry| entry.finding.severity == Severity::Error);
        match self.entries.len() {
            0 => "Nothing floats, is sunk or overlaps.".to_owned(),
            all => format!("Errors: {errors}. Notes: {}.", all - errors),
        }
    }

    /// The nodes that Selection Only admits, if it is on.
    pub fn scope(&self, editor: &Editor) -> Option<FxHashSet<Id>> {
        let graph = &editor.engine.scenes[viewport::scene(editor).filter(|_| self.toggles[0].1)?].graph;
        let index = DraggerMode::of(editor)?.dragger.index();
        Some(viewport::selected_nodes(editor).iter().flat_map(|&root| index.all_beneath(graph, root)).collect())
    }

    pub fn follow_selection(&mut self) {
        self.shown.take_if(|_| self.toggles[0].1);
    }

    /// Follows the filters, and frames a finding that is clicked. Returns a prop whose Fix is.
    pub fn handle_message(
        &mut self,
        message: &UiMessage,
        preferences: &Preferences,
        editor: &mut Editor,
    ) -> Option<Id> {
        if let Some(SearchBarMessage::Text(text)) = message.data_from(self.search) {
            (self.query, self.shown) = (text.trim().to_lowercase(), None);
        }
        if let Some(&DropdownListMessage::Selection(Some(place))) = message.data_from(self.kinds) {
            (self.kind, self.shown) = (KINDS.get(place).and_then(|(_, kind)| *kind), None);
        }
        for (toggle, is_on) in &mut self.toggles {
            if let Some(&ToggleButtonMessage::Toggled(on)) = message.data_from(*toggle) {
                (*is_on, self.shown) = (on, None);
            }
        }
        let &(prop, frame, _) = self.rows.iter().find(|row| message.is_from(row.1) || message.is_from(row.2))?;
        if !matches!(message.data(), Some(ButtonMessage::Click)) {
            return None;
        }
        let graph = &editor.engine.scenes[viewport::scene(editor)?].graph;
        DraggerMode::of(editor)?.dragger.index().targets(graph).name(prop)?;
        if message.is_from(frame) {
            viewport::edit(editor, preferences, |dragger, context| dragger.select(&[prop], context));
            if let Some(&node) = viewport::selected_nodes(editor).first() {
                editor.message_sender.send(Message::FocusObject(node));
            }
            viewport::focus(editor);
        }
        Some(prop).filter(|_| !message.is_from(frame))
    }

    pub fn update(&mut self, in_sight: bool, editor: &mut Editor) {
        if self.shown.replace(in_sight) == Some(in_sight) {
            return;
        }
        let (scope, [_, (_, markers), (_, notes)]) = (self.scope(editor), self.toggles);
        let passes = |entry: &&Entry| {
            (notes || entry.finding.severity == Severity::Error)
                && self.kind.is_none_or(|kind| kind == entry.finding.fault)
                && entry.words.contains(&self.query)
                && scope.as_ref().is_none_or(|scope| scope.contains(&entry.finding.prop))
        };
        let listed: Vec<&Entry> = self.entries.iter().filter(passes).collect();
        if let Some(mode) = editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>() {
            mode.markers = listed
                .iter()
                .take(MOST_ROWS)
                .filter(|_| markers && in_sight)
                .filter_map(|entry| entry.marker)
                .collect();
        }
        let ui = editor.engine.user_interfaces.first_mut();
        let none = (listed.is_empty() && !self.entries.is_empty())
            .then(|| format!("No {} passes the filters.", if notes { "finding" } else { "error" }));
        let rest =
            listed.len().checked_sub(MOST_ROWS + 1).map(|more| format!("{} more. Search to reach them.", more + 1));
        ui.send(self.rest, TextMessage::Text(rest.or(none).unwrap_or_default()));
        let rows: Vec<(Handle<UiNode>, Buttons)> = listed
            .into_iter()
            .take(MOST_ROWS)
            .zip(1..)
            .map(|(entry, number)| row(&mut ui.build_ctx(), entry, number))
            .collect();
        let widgets;
        (widgets, self.rows) = rows.into_iter().unzip();
        ui.send(self.panel, WidgetMessage::ReplaceChildren(widgets));
    }
}

fn color(finding: &Finding<Id>) -> Color {
    if finding.severity == Severity::Error { ERROR } else { NOTE }
}

fn entry(finding: &Finding<Id>, editor: &Editor) -> Option<Entry> {
    let graph = &editor.engine.scenes[viewport::scene(editor)?].graph;
    let index = DraggerMode::of(editor)?.dragger.index();
    let name = |prop: Id| index.targets(graph).name(prop).map(str::to_owned);
    let (own, model) =
        (name(finding.prop)?, model_name(graph, index.node_like(graph, finding.prop), &editor.engine.resource_manager));
    let other = finding.other.map(|other| {
        if let Target::Prop(other) = other { name(other).unwrap_or_default() } else { "the ground".to_owned() }
    });
    let help = format!(
        "{own}\n{}\nClick to frame it.",
        other.map_or("Nothing is beneath it.".to_owned(), |other| format!("Measured to {other}."))
    );
    let prop = index.targets(graph).prop(finding.prop);
    let marker = prop.map(|prop| Marker {
        corners: prop.placement().corners,
        rise: finding.fix.y.max(0.0),
        color: color(finding),
    });
    Some(Entry {
        finding: *finding,
        words: format!("{own}\n{model}\n{}", finding.reason).to_lowercase(),
        name: own,
        help,
        marker,
    })
}

/// The name has a line of its own, so that a long one hides nothing else.
fn row(ctx: &mut BuildContext, Entry { finding, name, help, .. }: &Entry, number: usize) -> (Handle<UiNode>, Buttons) {
    let metres = if finding.fix.length() > 0.0 { format!(" {:.3} m", finding.fix.length()) } else { String::new() };
    let lines =
        [widgets::label(ctx, name), widgets::label(ctx, &format!("{}{metres}, {}", finding.fault, finding.reason))];
    ctx[lines[1]].set_foreground(Brush::Solid(color(finding)));
    let content = StackPanelBuilder::new(WidgetBuilder::new().with_children(lines)).build(ctx);
    let tooltip = make_simple_tooltip(ctx, help);
    let frame = ButtonBuilder::new(widgets::cell(&format!("DraggerFinding{number}")).with_tooltip(tooltip))
        .with_content(content)
        .build(ctx);
    let fix =
        widgets::button(ctx, &format!("DraggerFix{number}"), "Fix", "Moves it by that distance, with what is on it.");
    ctx[fix].set_column(1).set_enabled(!metres.is_empty());
    let grid = GridBuilder::new(WidgetBuilder::new().with_child(frame).with_child(fix)).add_row(Row::strict(40.0));
    (grid.add_columns(vec![Column::stretch(), Column::strict(36.0)]).build(ctx).to_base(), (finding.prop, frame, fix))
}
