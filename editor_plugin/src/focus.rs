//! Keys go to the widget that has the focus, and the outliner and the lists keep some for themselves.

use crate::viewport;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{MessageDirection, UiMessage};
use fyrox::gui::text_box::TextBox;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{UiNode, UserInterface};
use fyroxed_base::Editor;

/// Gives the viewport the keys while the pointer is over it, so that its hints are true.
#[derive(Default)]
pub struct Focus(Handle<UiNode>);

impl Focus {
    pub fn follow(&mut self, message: &UiMessage, editor: &Editor) {
        let (ui, frame) = (editor.engine.user_interfaces.first(), editor.scene_viewer.frame());
        match message.data() {
            Some(WidgetMessage::Focus) if message.direction() == MessageDirection::FromWidget => {
                self.0 = message.destination();
            }
            Some(WidgetMessage::MouseMove { .. })
                if message.is_from(frame) && self.0 != frame && !self.is_typing(ui) =>
            {
                viewport::focus(editor);
            }
            _ => {}
        }
    }

    /// Whether the keys go to a text box, which keeps them until a click.
    pub fn is_typing(&self, ui: &UserInterface) -> bool {
        ui.try_get_of_type::<TextBox>(self.0).is_ok_and(|text| text.is_globally_visible())
    }
}
