//! Message boxes.

use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::gui::UiNode;
use fyrox::gui::messagebox::{MessageBoxBuilder, MessageBoxButtons, MessageBoxMessage};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::window::{WindowBuilder, WindowTitle};
use fyroxed_base::Editor;

/// Tells the user of a problem, in a dialog and in the log.
pub fn alert(editor: &mut Editor, title: &str, text: &str) {
    Log::err(format!("{title}. {text}"));
    dialog(editor, title, text, MessageBoxButtons::Ok);
}

/// Opens a message box, which is gone once it is answered.
pub fn dialog(editor: &mut Editor, title: &str, text: &str, buttons: MessageBoxButtons) -> Handle<UiNode> {
    let ui = editor.engine.user_interfaces.first_mut();
    let height = if text.len() > 160 { 220.0 } else { 130.0 };
    let window =
        WindowBuilder::new(WidgetBuilder::new().with_name("DraggerAlert").with_width(480.0).with_height(height))
            .with_title(WindowTitle::text(title))
            .open(false)
            .with_remove_on_close(true);
    let dialog = MessageBoxBuilder::new(window).with_buttons(buttons).with_text(text).build(&mut ui.build_ctx());
    ui.send(dialog, MessageBoxMessage::Open { title: None, text: None });
    dialog.to_base()
}
