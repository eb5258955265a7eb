//! The toolbar and the settings window.

mod audit;
mod form;
mod keys;
mod menu;
mod offer;
mod profile;
mod toolbar;
mod widgets;
mod window;

pub use widgets::{alert, toggle};

use crate::viewport;
use dragger_fyrox::Preferences;
use fyrox::core::pool::Handle;
use fyrox::gui::UiNode;
use fyrox::gui::message::{MessageDirection, UiMessage};
use fyroxed_base::Editor;
use menu::CommandMenu;
use offer::Offer;
use toolbar::Toolbar;
use window::SettingsWindow;

pub struct Panel {
    toolbar: Toolbar,
    menu: CommandMenu,
    pub offer: Offer,
    window: SettingsWindow,
    /// What the widgets show: the preferences, and whether the dragger is the active tool.
    shown: Option<(Preferences, bool)>,
}

impl Panel {
    pub fn new(editor: &mut Editor) -> Self {
        let toolbar = Toolbar::new(editor);
        let window = SettingsWindow::new(editor, toolbar.settings_button);
        let offer = Offer::new(editor.engine.user_interfaces.first_mut(), toolbar.root);
        Self { toolbar, menu: CommandMenu::new(editor), offer, window, shown: None }
    }

    pub fn toolbar(&self) -> Handle<UiNode> {
        self.toolbar.root
    }

    pub fn sync(&mut self, preferences: &Preferences, active: bool, editor: &mut Editor) {
        self.window.audit.update(editor);
        if self.shown.as_ref().is_none_or(|(shown, was_active)| (shown, *was_active) != (preferences, active)) {
            let ui = editor.engine.user_interfaces.first();
            self.toolbar.show(&preferences.settings, active, ui);
            self.window.show(preferences, ui);
            self.shown = Some((preferences.clone(), active));
        }
    }

    /// Whether it needs the editor to go on ticking.
    pub fn is_working(&self) -> bool {
        self.window.audit.is_running()
    }

    pub fn sync_to_selection(&mut self, editor: &Editor) {
        self.window.profile.show(editor);
        self.window.audit.follow_selection();
    }

    /// The new preferences, if the message is an edit of them.
    pub fn handle_message(
        &mut self,
        message: &UiMessage,
        preferences: &Preferences,
        editor: &mut Editor,
    ) -> Option<Preferences> {
        if message.direction() != MessageDirection::FromWidget {
            return None;
        }
        if let Some(command) = self.menu.read(message) {
            viewport::focus(editor);
            viewport::edit(editor, preferences, |dragger, context| dragger.run(command, context));
        }
        let mut edited = preferences.clone();
        let touched = self.toolbar.read(message, &mut edited.settings)
            || self.offer.read(message, &mut edited)
            || self.window.handle_message(message, &mut edited, editor);
        // Showing them again also takes back a value that was refused.
        self.shown.take_if(|_| touched);
        touched.then_some(edited)
    }
}
