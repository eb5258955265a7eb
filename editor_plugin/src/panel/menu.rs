//! The commands, in the editor's Edit menu.

use dragger_fyrox::Command;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::gui::menu::{MenuItem, MenuItemMessage};
use fyrox::gui::message::UiMessage;
use fyroxed_base::Editor;
use fyroxed_base::menu::create_menu_item;

pub struct CommandMenu(Vec<(Handle<MenuItem>, Command)>);

impl CommandMenu {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let add = |(text, command): (&str, Command)| {
            let item = create_menu_item(text, Uuid::new_v4(), Vec::new(), &mut ui.build_ctx());
            ui.send(editor.menu.edit_menu.menu, MenuItemMessage::AddItem(item));
            (item, command)
        };
        Self(
            [("Select What Is on It", Command::SelectCarried), ("Settle", Command::Settle)]
                .into_iter()
                .map(add)
                .collect(),
        )
    }

    pub fn read(&self, message: &UiMessage) -> Option<&Command> {
        self.0
            .iter()
            .find(|(item, _)| matches!(message.data_from(*item), Some(MenuItemMessage::Click)))
            .map(|(_, command)| command)
    }
}
