use super::widgets;
use dragger_fyrox::{Action, Keys};
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBoxBuilder, TextCommitMode};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, UiNode, UserInterface, VerticalAlignment};

/// The page that rebinds keys.
pub struct KeysPage {
    pub root: Handle<UiNode>,
    boxes: Vec<(Action, Handle<UiNode>)>,
}

impl KeysPage {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let mut rows = vec![widgets::note(ctx, "Type a key's name, such as R, Shift or Ctrl+D.")];
        let mut boxes = Vec::new();
        for &action in Action::ALL {
            let text_box = TextBoxBuilder::new(widgets::cell(&format!("DraggerKeys.{}", action.name())))
                .with_vertical_text_alignment(VerticalAlignment::Center)
                .with_text_commit_mode(TextCommitMode::LostFocusPlusEnter)
                .build(ctx)
                .to_base();
            rows.push(widgets::row(ctx, action.label(), action.help(), text_box));
            boxes.push((action, text_box));
        }
        Self { root: StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base(), boxes }
    }

    pub fn show(&self, keys: &Keys, ui: &UserInterface) {
        for &(action, text_box) in &self.boxes {
            ui.send_sync(text_box, TextMessage::Text(keys.get(action).to_string()));
        }
    }

    /// Applies a message to the keys, and says whether it was this page's.
    pub fn read(&self, message: &UiMessage, keys: &mut Keys) -> bool {
        self.boxes.iter().any(|&(action, text_box)| {
            let Some(TextMessage::Text(name)) = message.data_from(text_box) else { return false };
            match name.parse() {
                Ok(key) => keys.set(action, key),
                Err(error) => Log::warn(format!("{error}")),
            }
            true
        })
    }
}
