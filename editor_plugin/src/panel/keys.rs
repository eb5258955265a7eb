//! The list of every command and its key, which can be searched. A click runs a command, and a key can be typed over.

use super::widgets::{self, ROW_HEIGHT};
use crate::keyboard_layout::KeyboardLayout;
use dragger_fyrox::{Action, Command, Keys};
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::gui::button::ButtonMessage;
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::searchbar::SearchBarMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBoxBuilder, TextCommitMode};
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{BuildContext, HorizontalAlignment, UiNode, UserInterface, VerticalAlignment};

const KEY_WIDTH: f32 = 104.0;

/// What the mouse does: a name, a gesture and help.
const GESTURES: &[[&str; 3]] = &[
    ["Select", "Click", "Selects the whole prop."],
    ["Add to the Selection", "Shift+Click", "Selects one more."],
    ["Add or Take Away", "Ctrl+Click", "Toggles one prop in the selection."],
    ["Select a Part", "Double Click", "Selects one level further in."],
    ["Box Select", "Ctrl+Drag", "Selects what is wholly inside a rectangle."],
    ["Move", "Drag", "Rests the prop on what you point at."],
    ["Fine Spin", "Ctrl+Wheel", "Spins by the Spin Step for each notch."],
    ["Type a Number", "0-9, Enter", "Sets a drag's nearest gap or its distance along one axis, an angle or a size."],
];

struct Line {
    row: Handle<UiNode>,
    name: Handle<UiNode>,
    key: Handle<UiNode>,
    /// `None` for a gesture.
    command: Option<Command>,
    /// What the search looks through, in lower case.
    words: String,
}

pub struct KeysPage {
    pub root: Handle<UiNode>,
    pub search: Handle<UiNode>,
    lines: Vec<Line>,
    query: String,
}

/// A submenu's commands have no keys.
fn action_of_key(command: &Command) -> Option<Action> {
    Some(command.action()).filter(|action| action.command() == *command)
}

impl Line {
    fn new(ctx: &mut BuildContext, command: Option<Command>, [label, gesture, help]: [&str; 3]) -> Self {
        let runs = command.as_ref().is_some_and(|command| command.action().listing().runs_with(usize::MAX));
        let name = if runs { widgets::button(ctx, "", label, help).to_base() } else { widgets::label(ctx, label) };
        let tooltip = make_simple_tooltip(ctx, help);
        ctx[name].set_tooltip(Some(tooltip)).set_horizontal_alignment(HorizontalAlignment::Left);
        let key = match command.as_ref().and_then(action_of_key) {
            Some(action) => {
                let help = make_simple_tooltip(ctx, "Type a key's name, such as R, Shift or Ctrl+D.");
                let text_box =
                    TextBoxBuilder::new(widgets::cell(&format!("DraggerKeys.{}", action.name())).with_tooltip(help));
                let text_box = text_box.with_vertical_text_alignment(VerticalAlignment::Center);
                text_box.with_text_commit_mode(TextCommitMode::LostFocusPlusEnter).build(ctx).to_base()
            }
            _ => widgets::label(ctx, gesture),
        };
        ctx[key].set_column(1);
        let row = GridBuilder::new(WidgetBuilder::new().with_children([name, key])).add_row(Row::strict(ROW_HEIGHT));
        let row = row.add_columns(vec![Column::stretch(), Column::strict(KEY_WIDTH)]).build(ctx).to_base();
        Self { row, name, key, command, words: [label, gesture, help].join(" ").to_lowercase() }
    }

    fn action(&self) -> Option<Action> {
        self.command.as_ref().and_then(action_of_key)
    }
}

impl KeysPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let forms = |action: &Action| action.listing().submenu.map_or(vec![action.command()], |forms| forms());
        let line =
            |command: Command| Line::new(ctx, Some(command.clone()), [&command.label(), "", command.action().help()]);
        let mut commands: Vec<Command> = Action::ALL.iter().flat_map(forms).collect();
        commands.sort_by_key(|command| action_of_key(command).is_none());
        let mut lines: Vec<Line> = commands.into_iter().map(line).collect();
        lines.extend(GESTURES.iter().map(|&gesture| Line::new(ctx, None, gesture)));
        let search = widgets::search(ctx, "DraggerKeysSearch", "Search commands and keys");
        let list =
            StackPanelBuilder::new(WidgetBuilder::new().with_children(lines.iter().map(|line| line.row))).build(ctx);
        let list = ScrollViewerBuilder::new(widgets::cell("").on_row(1)).with_content(list).build(ctx).to_base();
        let root = GridBuilder::new(WidgetBuilder::new().with_children([search, list])).add_column(Column::stretch());
        let root = root.add_rows(vec![Row::strict(ROW_HEIGHT + 2.0), Row::stretch()]).build(ctx).to_base();
        Self { root, search, lines, query: String::new() }
    }

    /// Greys the commands that are not among these.
    pub fn enable(&self, startable: &[Action], ui: &UserInterface) {
        for line in &self.lines {
            let action =
                line.command.as_ref().map(Command::action).filter(|action| action.listing().runs_with(usize::MAX));
            action.into_iter().for_each(|action| widgets::enable(line.name, startable.contains(&action), ui));
        }
    }

    pub fn show(&self, keys: &Keys, layout: &KeyboardLayout, ui: &UserInterface) {
        for line in &self.lines {
            let key = line.action().map(|action| layout.relabel(&keys.get(action).to_string()));
            // One letter is in nearly every sentence, so it asks for a key.
            let has = |word: &str| {
                key.as_ref().is_some_and(|key| key.to_lowercase().split('+').any(|part| part == word))
                    || (word.len() > 1 && line.words.contains(word))
            };
            ui.send(
                line.row,
                WidgetMessage::Visibility(self.query.split([' ', '+']).all(|word| word.is_empty() || has(word))),
            );
            key.into_iter().for_each(|key| ui.send_sync(line.key, TextMessage::Text(key)));
        }
    }

    /// The command that a message asks for.
    pub fn command(&self, message: &UiMessage) -> Option<Command> {
        self.lines
            .iter()
            .find(|line| matches!(message.data_from(line.name), Some(ButtonMessage::Click)))?
            .command
            .clone()
    }

    /// Applies a message to the keys or to the search, and says whether it was this page's.
    pub fn read(&mut self, message: &UiMessage, keys: &mut Keys, layout: &KeyboardLayout) -> bool {
        if let Some(SearchBarMessage::Text(text)) = message.data_from(self.search) {
            self.query = text.to_lowercase();
            return true;
        }
        self.lines.iter().any(|line| {
            let (Some(TextMessage::Text(name)), Some(action)) = (message.data_from(line.key), line.action()) else {
                return false;
            };
            match layout.on_a_us_keyboard(name).parse() {
                Ok(key) => keys.set(action, key),
                Err(_) if name.is_empty() => {}
                Err(error) => Log::warn(format!("{error}")),
            }
            true
        })
    }
}
