//! The page of the selected layout: its density, its entries and its tool's settings.

mod brush;
mod building;
mod entries;

use super::form::{self, Form};
use super::palette::settings_of;
use super::slider::Slider;
use super::widgets;
use crate::game_line::LINE;
use crate::interaction_mode::DraggerMode;
use crate::palette_models::PaletteModels;
use crate::viewport;
use building::BuildingForm;
use dragger_core::internal::Field;
use dragger_core::layouts::{Keeping, Revision, Shape};
use dragger_core::{Layout, Level};
use dragger_fyrox::core::Kit;
use dragger_fyrox::{Action, Command, Preferences, Settings, ToolKind};
use entries::Entries;
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{BuildContext, UiNode};
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use std::sync::Arc;

const EMPTY: &str = "What the Brush, Area, Path, Ring, Fill and Room tools and recipes lay can be changed here. \
    Select it, or any of its props.";

pub struct LayoutPage {
    pub root: Handle<UiNode>,
    /// It says why there is nothing to show.
    note: Handle<UiNode>,
    body: Handle<UiNode>,
    title: Handle<UiNode>,
    /// A building has a form of its own, in place of these.
    rules: Handle<UiNode>,
    building: BuildingForm,
    density: Slider,
    entries: Entries,
    keeping: Form<Keeping>,
    /// It says what a game needs for batches.
    line: Handle<UiNode>,
    forms: Vec<(ToolKind, Form<Settings>)>,
    commands: [(Handle<Button>, Action); 3],
    save: Handle<Button>,
    shown: Shown,
    /// A value that is being dragged, and whether the scene shows it yet.
    pending: Option<Revision>,
    is_tried: bool,
}

/// The selected layout, or else why it cannot be changed.
#[derive(Default)]
struct Shown {
    selected: Option<Handle<Node>>,
    revision: Option<u64>,
    layout: Option<(Handle<Node>, Arc<Layout>)>,
}

/// The tool whose settings a layout has.
fn tool_of(layout: &Layout) -> ToolKind {
    match layout.shape {
        Shape::Scatter(_) => ToolKind::Area,
        Shape::Path(_) => ToolKind::Path,
        Shape::Ring(_) => ToolKind::Ring,
        _ => ToolKind::Fill,
    }
}

impl LayoutPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let (note, title, entries) = (widgets::note(ctx, EMPTY), widgets::small_label(ctx, ""), Entries::new(ctx));
        let help = "The share of its props that it keeps. Those that stay do not move.";
        let density = Slider::new(ctx, "DraggerLayout.density", "Density", help);
        let form = |tool: ToolKind| {
            let usual = |field: &&Field<Settings>| tool == ToolKind::Area && field.group.starts_with("Brush, ");
            let fields = Settings::FIELDS.iter().filter(usual).chain(settings_of(tool));
            (tool, Form::new(ctx, fields, &format!("DraggerLayout{tool:?}"), form::Layout::TwoToARow, false))
        };
        let forms = Vec::from([ToolKind::Area, ToolKind::Path, ToolKind::Ring, ToolKind::Fill].map(form));
        let keeping = Form::new(ctx, Keeping::FIELDS, "DraggerLayout", form::Layout::TwoToARow, false);
        let lines = ["To draw its batches, a game's executors need:", LINE.trim_start_matches("executor.")];
        let lines = lines.map(|text| widgets::small_label(ctx, text));
        let line = widgets::stack(ctx, lines);
        let commands = [
            (Action::Reroll, "Lays it again with the next seed. What was edited by hand stays."),
            (
                Action::ResetEdits,
                "Takes back the hand edits of the selected props, or all of them if the layout is selected.",
            ),
            (Action::Unpack, "Turns it into a plain group of plain props."),
        ];
        let commands = commands.map(|(action, help)| {
            (widgets::button(ctx, &format!("DraggerLayout.{action:?}"), action.label(), help), action)
        });
        let help = "Makes a palette of these entries and their rules. Opening that chooses them all.";
        let save = widgets::button(ctx, "DraggerLayout.Save", "Save as Brush", help);
        let [roll, reset, unpack] = commands.map(|(button, _)| button.to_base());
        let mut rows = vec![line, density.root, entries.root, widgets::heading(ctx, "Settings")];
        rows.extend(forms.iter().map(|(_, form)| form.root));
        rows.push(keeping.root);
        let (rules, building) = (widgets::stack(ctx, rows), BuildingForm::new(ctx));
        let rows = [
            widgets::strip(ctx, &[title, roll]),
            rules,
            building.root,
            widgets::columns(ctx, &[reset, save.to_base(), unpack]),
        ];
        let body = widgets::stack(ctx, rows);
        ctx[body].set_visibility(false);
        let root = widgets::stack(ctx, [note, body]);
        Self {
            root,
            note,
            body,
            title,
            rules,
            building,
            density,
            entries,
            keeping,
            line,
            forms,
            commands,
            save,
            shown: Shown::default(),
            pending: None,
            is_tried: false,
        }
    }

    /// The layout that it shows.
    pub fn subject(&self) -> Option<Handle<Node>> {
        self.shown.layout.as_ref().map(|(id, _)| *id)
    }

    pub fn outdate(&mut self) {
        self.shown.revision = None;
    }

    /// Shows a value in the scene while it is dragged. Returns the command that sets it, once it is let go.
    pub fn update(&mut self, preferences: &Preferences, shelf: &PaletteModels, editor: &mut Editor) -> Option<Command> {
        let is_held = editor.engine.user_interfaces.first().captured_node().is_some();
        match &self.pending {
            None => self.show(shelf, editor),
            Some(revision) if is_held && !std::mem::replace(&mut self.is_tried, true) => {
                viewport::lend(editor, preferences, |dragger, context| dragger.try_out(revision, context).and(None));
            }
            Some(_) if is_held => {}
            Some(_) => {
                self.outdate();
                return self.pending.take().map(Command::Change);
            }
        }
        None
    }

    fn show(&mut self, shelf: &PaletteModels, editor: &mut Editor) {
        let (selected, mode) = (viewport::selected_nodes(editor).first().copied(), DraggerMode::of(editor));
        let revision = mode.map(|mode| mode.dragger.index().revision());
        let is_busy = mode.is_some_and(|mode| mode.dragger.is_dragging());
        if is_busy || (self.shown.selected, self.shown.revision) == (selected, revision) {
            return;
        }
        let graph = viewport::scene(editor).map(|scene| &editor.engine.scenes[scene].graph);
        let level = mode.zip(graph).map(|(mode, graph)| mode.dragger.index().targets(graph));
        let found = level.and_then(|level| Some((level, level.layout_of(selected?)?)));
        let note = found.and_then(|(level, id)| level.layout_fault(id)).unwrap_or_else(|| EMPTY.to_owned());
        let title = found
            .map(|(level, id)| format!("{} props in {}", level.layout_size(id), level.name(id).unwrap_or_default()));
        let is_packed = found.is_some_and(|(level, id)| level.layout_size(id) > level.layout_members(id).len());
        let layout = found.and_then(|(level, id)| Some((id, level.layout(id)?.layout())));
        let kit = level.zip(layout.as_ref()).and_then(|(level, (_, layout))| Kit::for_building(&level, layout));
        self.shown = Shown { selected, revision, layout };

        let ui = editor.engine.user_interfaces.first_mut();
        ui.send(self.note, TextMessage::Text(note));
        ui.send(self.note, WidgetMessage::Visibility(self.shown.layout.is_none()));
        ui.send(self.body, WidgetMessage::Visibility(self.shown.layout.is_some()));
        let Some((_, layout)) = &self.shown.layout else { return };
        ui.send(self.title, TextMessage::Text(title.unwrap_or_default()));
        let [(roll, _), ..] = self.commands;
        for widget in [self.rules, roll.to_base()] {
            ui.send(widget, WidgetMessage::Visibility(layout.floorplan().is_none()));
        }
        ui.send(self.building.root, WidgetMessage::Visibility(layout.floorplan().is_some()));
        if let Some(plan) = layout.floorplan() {
            return self.building.show(plan, kit.as_ref(), ui);
        }
        ui.send(self.line, WidgetMessage::Visibility(is_packed));
        ui.send(self.keeping.root, WidgetMessage::Visibility(tool_of(layout) == ToolKind::Area));
        self.keeping.show(&layout.keeping, ui);
        self.density.show_percent(layout.density, ui);
        self.entries.show(layout, tool_of(layout), &shelf.catalogue, ui);
        for (tool, form) in &self.forms {
            ui.send(form.root, WidgetMessage::Visibility(*tool == tool_of(layout)));
            form.show(&layout.settings, ui);
        }
    }

    /// The command that a message asks for at once, if any.
    pub fn read(&mut self, message: &UiMessage, editor: &mut Editor) -> Option<Command> {
        let ui = editor.engine.user_interfaces.first_mut();
        let command = if let Some(share) = self.density.read(message, ui) {
            self.density.show_percent(share, ui);
            Command::Change(Revision::default().with("density", share))
        } else if let Some(edit) = self.forms.iter().find_map(|(_, form)| form.read(message, ui)) {
            Command::Change(Revision::default().with(edit.field.name, edit.value))
        } else if let Some(edit) = self.keeping.read(message, ui) {
            Command::Change(Revision::default().with(edit.field.name, edit.value))
        } else if let Some((_, action)) = self.commands.iter().find(|(button, _)| is_click(*button, message)) {
            action.command()
        } else if self.entries.opens(message) {
            self.outdate();
            return None;
        } else {
            self.building.read(message).or_else(|| self.entries.read(message, ui))?
        };
        let Command::Change(revision) = command else { return Some(command) };
        self.is_tried &= self.pending.as_ref() == Some(&revision);
        self.pending = Some(revision);
        None
    }

    /// Adds a palette of the layout's entries if a message asks for that, and says whether it has.
    pub fn saves(&self, message: &UiMessage, preferences: &mut Preferences, editor: &Editor) -> bool {
        let layout = self.shown.layout.as_ref().filter(|_| is_click(self.save, message));
        let brush = layout.and_then(|(id, layout)| brush::of(*id, layout, preferences, editor));
        brush.map(|brush| preferences.palettes.push(brush)).is_some()
    }
}

fn is_click(button: Handle<Button>, message: &UiMessage) -> bool {
    matches!(message.data_from(button), Some(ButtonMessage::Click))
}
