//! The piece menu: what it offers, and what a choice does. `layout` places its buttons, and `widgets` draws them.

mod layout;
mod widgets;

pub use layout::title;
pub use widgets::MenuWidgets;

use super::setup::USUAL_CATEGORIES;
use crate::build::BuildMode;
use crate::input::{Action, Input};
use dragger_core::{Kit, Level, Role, ToolKind};
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent};
use fyrox::scene::graph::Graph;
use glam::DVec2;
use layout::Layout;

/// The pieces of any further categories are on the last tab.
const MOST_CATEGORIES: usize = 16;

/// What a press in the world does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tool {
    /// Places the piece that is chosen, or with none picks one up.
    #[default]
    Place,
    Lay(ToolKind),
    Click(Action),
}

impl Tool {
    fn label(self) -> &'static str {
        match self {
            Self::Place => "Place",
            Self::Lay(ToolKind::Path) => "Line",
            Self::Lay(ToolKind::Fill) => "Fill",
            Self::Lay(_) => "Room",
            Self::Click(action) => action.label(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Choice {
    Piece(String),
    Category(usize),
    Page(usize),
    Tool(Tool),
    Act(Action),
}

struct Category {
    name: String,
    pieces: Vec<String>,
}

#[derive(Default)]
pub struct Menu {
    categories: Vec<Category>,
    tools: Vec<Tool>,
    category: usize,
    page: usize,
    piece: Option<String>,
    tool: Tool,
    /// As it was last shown. `None` while it is hidden, and then it takes no input.
    pub layout: Option<Layout>,
}

impl Menu {
    pub fn of(build: &BuildMode, graph: &Graph) -> Self {
        let (catalogue, mut categories) = (build.building().catalogue(), Vec::<Category>::new());
        for entry in catalogue.entries().iter().filter(|entry| entry.prefab.is_ok()) {
            let name = entry.terms.category.clone().unwrap_or_default();
            match categories.iter().position(|category| category.name.to_lowercase() == name.to_lowercase()) {
                Some(known) => categories[known].pieces.push(entry.name.clone()),
                None => categories.push(Category { name, pieces: vec![entry.name.clone()] }),
            }
        }
        categories.sort_by_key(|category| USUAL_CATEGORIES.iter().position(|usual| *usual == category.name));
        if categories.len() > MOST_CATEGORIES {
            let pieces = categories.drain(MOST_CATEGORIES - 1..).flat_map(|category| category.pieces).collect();
            categories.push(Category { name: "More".to_owned(), pieces });
        }
        let has_rooms = Kit::of(&build.level(graph), &[]).is_ok();
        let has_upgrades = catalogue.entries().iter().any(|entry| entry.terms.upgrade.is_some());
        let tools = [
            Some(Tool::Place),
            Some(Tool::Lay(ToolKind::Path)),
            Some(Tool::Lay(ToolKind::Fill)),
            has_rooms.then_some(Tool::Lay(ToolKind::Room)),
            Some(Tool::Click(Action::Remove)),
            has_upgrades.then_some(Tool::Click(Action::Upgrade)),
            Some(Tool::Click(Action::Repair)),
        ];
        Self { categories, tools: tools.into_iter().flatten().collect(), ..Self::default() }
    }

    /// Says whether an input was the menu's. `pressed_at` is the pixel of a press.
    pub fn handle(
        &mut self,
        input: &Input,
        pressed_at: Option<DVec2>,
        build: &mut BuildMode,
        graph: &mut Graph,
    ) -> bool {
        let Some(layout) = &self.layout else { return false };
        let is_a_side_button =
            matches!(input, Input::Os(OsEvent::MouseInput { button, .. }) if *button != MouseButton::Left);
        let choice = match pressed_at.filter(|&at| layout.panel.contains(at)) {
            Some(at) => layout.button_at(at).filter(|_| !is_a_side_button).map(|button| button.choice.clone()),
            None if is_a_side_button && pressed_at.is_some() && self.is_idle_with_a_tool(build) => {
                Some(Choice::Tool(Tool::Place))
            }
            None => match self.choice_of_key(input, layout, build) {
                None => return false,
                choice => choice,
            },
        };
        let (window, scale) = (layout.window, layout.scale);
        choice.into_iter().for_each(|choice| self.choose(choice, build, graph));
        // The next input may come before the next frame.
        self.layout = Some(self.lay_out(build, window, scale));
        true
    }

    /// Whether a press is on it, or is for one of its tools.
    pub fn claims(&self, pressed_at: Option<DVec2>) -> bool {
        let is_on_it = self.layout.as_ref().zip(pressed_at).is_some_and(|(layout, at)| layout.panel.contains(at));
        is_on_it || self.tool != Tool::Place
    }

    fn is_idle_with_a_tool(&self, build: &BuildMode) -> bool {
        self.tool != Tool::Place && !build.is_busy()
    }

    fn choice_of_key(&self, input: &Input, layout: &Layout, build: &BuildMode) -> Option<Choice> {
        if let Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) = input
            && let Some(digit) = button.to_char().and_then(|digit| digit.to_digit(10)).filter(|_| !build.takes_digits())
        {
            let mut pieces = layout.buttons.iter().filter(|button| matches!(button.choice, Choice::Piece(_)));
            return pieces.nth((digit as usize + 9) % 10).map(|button| button.choice.clone());
        }
        let all: Vec<&String> = self.categories.iter().flat_map(|category| &category.pieces).collect();
        let piece = all.iter().position(|&piece| Some(piece) == self.piece.as_ref());
        let tool = self.tools.iter().position(|tool| *tool == self.tool).unwrap_or_default();
        let actions = [Action::NextPage, Action::NextPiece, Action::PreviousPiece, Action::NextTool, Action::Cancel];
        Some(match build.action_among(input, &actions)? {
            Action::NextPage if self.page + 1 < layout.pages => Choice::Page(self.page + 1),
            Action::NextPage => Choice::Category((self.category + 1).checked_rem(self.categories.len())?),
            Action::NextPiece => Choice::Piece((*all.get(piece.map_or(0, |piece| (piece + 1) % all.len()))?).clone()),
            Action::PreviousPiece => {
                Choice::Piece((*all.get(..piece.filter(|piece| *piece > 0).unwrap_or(all.len()))?.last()?).clone())
            }
            Action::NextTool => Choice::Tool(self.tools[(tool + 1) % self.tools.len()]),
            _ => self.is_idle_with_a_tool(build).then_some(Choice::Tool(Tool::Place))?,
        })
    }

    fn choose(&mut self, choice: Choice, build: &mut BuildMode, graph: &mut Graph) {
        match choice {
            Choice::Category(category) => return (self.category, self.page) = (category, 0),
            Choice::Page(page) => return self.page = page,
            Choice::Act(action) => return build.perform(graph, action),
            Choice::Tool(tool) => {
                self.piece.take_if(|_| !matches!(tool, Tool::Lay(_)));
                self.tool = tool;
            }
            Choice::Piece(piece) => {
                let role = build.level(graph).prefab(&piece).and_then(|prefab| prefab.profile().role);
                let suits_the_tool = match self.tool {
                    Tool::Lay(ToolKind::Room) => matches!(role, Some(Role::Floor | Role::Wall)),
                    Tool::Lay(_) => !role.is_some_and(Role::is_an_opening),
                    _ => false,
                };
                self.tool = if suits_the_tool { self.tool } else { Tool::Place };
                self.turn_to(&piece);
                self.piece = Some(piece);
            }
        }
        self.equip(build, graph);
    }

    /// Shows the page that has a piece.
    fn turn_to(&mut self, piece: &str) {
        let page_size = self.layout.as_ref().map_or(1, |layout| layout.page_size);
        for (category, own) in self.categories.iter().enumerate() {
            if let Some(place) = own.pieces.iter().position(|other| other == piece) {
                (self.category, self.page) = (category, place / page_size);
            }
        }
    }

    fn equip(&mut self, build: &mut BuildMode, graph: &mut Graph) {
        build.put_away(graph);
        if matches!(self.tool, Tool::Lay(ToolKind::Path | ToolKind::Fill)) && self.piece.is_none() {
            self.piece = self.categories.get(self.category).and_then(|category| category.pieces.first()).cloned();
        }
        let names = if self.tool == Tool::Lay(ToolKind::Room) {
            self.kit(build, graph)
        } else {
            self.piece.iter().cloned().collect()
        };
        let picks = build.building().catalogue().picks(&names);
        build.set_tool(if let Tool::Lay(kind) = self.tool { kind.with(picks) } else { None });
        build.set_click_action(if let Tool::Click(action) = self.tool { Some(action) } else { None });
        if let Some(piece) = self.piece.as_ref().filter(|_| self.tool == Tool::Place) {
            _ = build.hold(graph, piece);
        }
    }

    /// What a room is drawn with. It has no corner pieces, so that a door can take the place of any of its walls.
    fn kit(&self, build: &BuildMode, graph: &Graph) -> Vec<String> {
        let role = |name: &str| build.level(graph).prefab(name)?.profile().role;
        let chosen = self.piece.as_deref().and_then(role);
        let is_used = |name: &&str| match role(name) {
            None | Some(Role::Corner) => false,
            own => own != chosen || Some(*name) == self.piece.as_deref(),
        };
        build.building().catalogue().names().filter(is_used).map(str::to_owned).collect()
    }

    /// The hand may have been emptied or filled by a key, or by the game.
    pub fn follow(&mut self, build: &mut BuildMode) {
        let held = build.in_hand().filter(|_| build.holds_new()).map(str::to_owned);
        if let Some(piece) =
            held.as_ref().filter(|&piece| self.tool != Tool::Place || Some(piece) != self.piece.as_ref())
        {
            self.tool = Tool::Place;
            self.turn_to(piece);
            build.set_tool(None);
            build.set_click_action(None);
        }
        if self.tool == Tool::Place {
            self.piece = held;
        }
    }

    /// Goes back to empty hands.
    pub fn reset(&mut self, build: &mut BuildMode, graph: &mut Graph) {
        if self.tool != Tool::Place {
            self.choose(Choice::Tool(Tool::Place), build, graph);
        }
    }

    /// What works the menu on the device that was used last.
    pub fn hints(&self, build: &BuildMode) -> Vec<(String, String)> {
        let hint = |action: Action| Some((build.cap(action)?, action.label().to_owned()));
        let actions = [Action::NextPiece, Action::NextPage, Action::NextTool];
        actions.into_iter().filter(|_| !build.is_busy()).filter_map(hint).collect()
    }
}
