//! The toolbar and the settings window.

mod audit;
mod control;
mod dock;
mod form;
mod icons;
mod keys;
mod layout;
mod menu;
mod palette;
mod prefab;
mod profile;
mod profile_form;
mod recipe;
mod replacing;
mod rules_form;
mod settings;
mod slider;
mod storeys;
mod toolbar;
mod tools;
mod widgets;
mod window;

pub use widgets::toggle;

use crate::interaction_mode::DraggerMode;
use crate::keyboard_layout::KeyboardLayout;
use crate::palette_models::PaletteModels;
use crate::viewport;
use dragger_fyrox::{Action, Catalogue, Command, Preferences, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::gui::UiNode;
use fyrox::gui::UserInterface;
use fyrox::gui::button::ButtonMessage;
use fyrox::gui::message::{MessageDirection, UiMessage};
use fyrox::gui::widget::WidgetMessage;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use menu::ArrangeMenu;
use prefab::PrefabDialog;
use recipe::RecipeDialog;
use replacing::Replacing;
use toolbar::Toolbar;
use window::{Page, SettingsWindow};

pub struct Panel {
    toolbar: Toolbar,
    menu: ArrangeMenu,
    replacing: Replacing,
    prefab: PrefabDialog,
    recipe: RecipeDialog,
    window: SettingsWindow,
    shown: Option<Shown>,
    /// The commands that are not grey in the lists of commands. `None` while those lists are out of date.
    listed: Option<Vec<Action>>,
    /// The layout that its page was last brought forward for.
    revealed: Option<Handle<Node>>,
    pub layout: KeyboardLayout,
}

/// What the widgets show.
struct Shown {
    preferences: Preferences,
    catalogue: Catalogue,
    /// `None` while the dragger is not the editor's tool.
    tool: Option<ToolKind>,
    chosen: Vec<String>,
}

fn tool_and_choice(editor: &Editor) -> (ToolKind, Vec<String>) {
    DraggerMode::of(editor).map(|mode| (mode.dragger.tool(), mode.dragger.chosen().to_vec())).unwrap_or_default()
}

impl Panel {
    pub fn new(editor: &mut Editor) -> Self {
        let menu = ArrangeMenu::new(editor);
        let toolbar = Toolbar::new(editor, menu.root);
        let window = SettingsWindow::new(editor, toolbar.settings_button);
        Self {
            toolbar,
            menu,
            replacing: Replacing::default(),
            prefab: PrefabDialog::default(),
            recipe: RecipeDialog::default(),
            window,
            shown: None,
            listed: None,
            revealed: None,
            layout: KeyboardLayout::default(),
        }
    }

    pub fn toolbar(&self) -> Handle<UiNode> {
        self.toolbar.root
    }

    pub fn sync(&mut self, preferences: &Preferences, shelf: &PaletteModels, active: bool, editor: &mut Editor) {
        if self.layout.ask_the_desktop(editor) {
            self.shown = None;
        }
        self.window.audit.update(preferences, editor);
        if !shelf.is_choosing() && std::mem::take(&mut self.replacing.awaits_model) {
            self.replacing.ask(preferences, editor);
        }
        let (kind, chosen) = tool_and_choice(editor);
        let now = (preferences, &shelf.catalogue, active.then_some(kind), &chosen);
        if self
            .shown
            .as_ref()
            .is_none_or(|shown| (&shown.preferences, &shown.catalogue, shown.tool, &shown.chosen) != now)
        {
            self.window.palette.show(preferences, shelf, kind, &chosen, editor);
            self.window.layout.outdate();
            let ui = editor.engine.user_interfaces.first();
            self.toolbar.show(&preferences.settings, active, ui);
            self.window.show(preferences, ui);
            self.listed = None;
            let tool = active.then_some(kind);
            self.toolbar.tools.show(tool, ui);
            // The eyedropper takes up a tool too.
            if kind != ToolKind::Select && self.shown.as_ref().is_some_and(|shown| shown.tool == Some(ToolKind::Select))
            {
                self.window.reveal(Page::Palette, ui);
            }
            self.shown =
                Some(Shown { preferences: preferences.clone(), catalogue: shelf.catalogue.clone(), tool, chosen });
        }
        self.sync_layout(preferences, shelf, editor);
        self.window.palette.update(editor);
        self.window.profile.update(preferences, editor);
        self.sync_lists(preferences, editor);
    }

    /// The menu and the page of keys take hundreds of messages, and every click changes them. So they wait until they are seen.
    fn sync_lists(&mut self, preferences: &Preferences, editor: &Editor) {
        let (ui, keys) = (editor.engine.user_interfaces.first(), &self.window.keys);
        if !self.menu.is_in_view(ui) && !widgets::is_in_view(keys.root, ui) {
            return;
        }
        if self.listed.is_none() {
            self.menu.show(&preferences.keys, &self.layout, ui);
            keys.show(&preferences.keys, &self.layout, ui);
        }
        let selected = viewport::selected_nodes(editor).len();
        let startable = DraggerMode::of(editor).map(|mode| mode.dragger.startable(selected)).unwrap_or_default();
        if self.listed.as_ref() != Some(&startable) {
            self.menu.enable(&startable, ui);
            keys.enable(&startable, ui);
            self.listed = Some(startable);
        }
    }

    fn sync_layout(&mut self, preferences: &Preferences, shelf: &PaletteModels, editor: &mut Editor) {
        while let Some(command) = self.window.layout.update(preferences, shelf, editor) {
            self.start(command, preferences, editor);
        }
        // While a tool is in use, the palette stays.
        let is_selected = |id: &Handle<Node>| viewport::selected_nodes(editor) == [*id];
        let is_selecting = self.shown.as_ref().is_some_and(|shown| shown.tool == Some(ToolKind::Select));
        let selected = self.window.layout.subject().filter(|id| is_selecting && is_selected(id));
        if std::mem::replace(&mut self.revealed, selected) != selected && selected.is_some() {
            self.window.reveal(Page::Layout, editor.engine.user_interfaces.first());
        }
    }

    /// Does what a click on a command does.
    fn start(&mut self, command: Command, preferences: &Preferences, editor: &mut Editor) {
        viewport::take_over(editor);
        viewport::edit(editor, preferences, |dragger, context| dragger.start(&command, context));
    }

    /// Whether it needs the editor to go on ticking.
    pub fn is_working(&self) -> bool {
        self.window.audit.is_running() || self.window.palette.is_drawing()
    }

    pub fn sync_to_selection(&mut self, editor: &Editor) {
        self.window.profile.is_stale = true;
        self.window.layout.outdate();
        self.window.audit.follow_selection();
        self.replacing.follow_selection(editor);
    }

    /// Opens the list of every command and its key.
    pub fn list_keys(&self, ui: &UserInterface) {
        self.window.reveal(Page::Keys, ui);
    }

    /// Carries out the commands that need a dialog or a file, whether a key or a menu has asked for them.
    pub fn answer(&mut self, action: Action, preferences: &Preferences, editor: &mut Editor) {
        match action {
            Action::Replace => {
                self.window.reveal(Page::Palette, editor.engine.user_interfaces.first());
                self.replacing.ask(preferences, editor);
            }
            Action::SavePrefab => self.prefab.open(editor),
            Action::Furnish => self.recipe.open(editor),
            Action::FurnishAgain => self.recipe.run(preferences, editor),
            _ => {}
        }
    }

    /// The new preferences, if the message is an edit of them.
    pub fn handle_message(
        &mut self,
        message: &UiMessage,
        preferences: &Preferences,
        shelf: &mut PaletteModels,
        editor: &mut Editor,
    ) -> Option<Preferences> {
        if self.layout.learn(message, editor.engine.user_interfaces.first()) {
            self.shown = None;
        }
        self.replacing.handle_message(message, preferences, editor);
        self.prefab.handle_message(message, preferences, editor);
        self.recipe.handle_message(message, preferences, editor);
        if message.direction() != MessageDirection::FromWidget {
            return None;
        }
        self.window.give_back_focus(message, editor);
        if let Some(ButtonMessage::Click) = message.data_from(self.toolbar.audit_button) {
            self.window.reveal(Page::Audit, editor.engine.user_interfaces.first());
            self.window.audit.start(false, preferences, editor);
        }
        let replace = self.window.palette.replace;
        if matches!(message.data_from(replace), Some(ButtonMessage::Click)) {
            // The selection may be an asset's by now, and the nodes that were selected before it are meant.
            self.answer(Action::Replace, preferences, editor);
        }
        let clicked = self
            .menu
            .read(message)
            .or_else(|| self.window.keys.command(message))
            .or_else(|| self.toolbar.storeys.read(message));
        if let Some(command) = clicked.or_else(|| self.window.layout.read(message, editor)) {
            self.start(command, preferences, editor);
            self.window.layout.outdate();
        }

        if let Some(tool) = self.toolbar.tools.read(message) {
            viewport::take_over(editor);
            viewport::edit(editor, preferences, |dragger, context| {
                dragger.use_tool(tool, context);
                None
            });
            if tool != ToolKind::Select {
                self.window.reveal(Page::Palette, editor.engine.user_interfaces.first());
            }
            self.shown = None;
        }
        let mut edited = preferences.clone();
        let saves = self.window.layout.saves(message, &mut edited, editor);
        if saves {
            shelf.open_palette(edited.palettes.len() - 1, &edited);
            self.window.reveal(Page::Palette, editor.engine.user_interfaces.first());
        }
        let touched = saves
            || self.toolbar.read(message, &mut edited.settings)
            || self.window.palette.handle_message(message, shelf, &tool_and_choice(editor).1, &mut edited, editor)
            || self.window.handle_message(message, &mut edited, &self.layout, editor);
        self.replacing.awaits_model |=
            matches!(message.data_from(replace), Some(WidgetMessage::Drop(_))) && shelf.is_choosing();
        // Showing them again also takes back a value that was refused.
        self.shown.take_if(|_| touched);
        touched.then_some(edited)
    }
}
