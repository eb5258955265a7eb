//! Takes over a model's drag from the asset browser, so that the dragger places it.

use crate::input;
use fyrox::core::algebra::Vector2;
use fyrox::core::futures::executor::block_on;
use fyrox::core::make_relative_path;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::UiNode;
use fyrox::gui::message::UiMessage;
use fyrox::gui::widget::WidgetMessage;
use fyrox::resource::model::{Model, ModelResource};
use fyroxed_base::Editor;
use fyroxed_base::asset::item::AssetItem;
use std::path::Path;

/// What a message of the UI's drag means for the tool.
pub enum Event {
    Enter(ModelResource),
    Move(Vector2<f32>),
    Leave,
    Drop,
}

#[derive(Default)]
pub struct AssetDrop {
    /// A model is over the viewport. This stays set after a cancel, because the UI's drag goes on.
    inside: bool,
}

pub fn load_model(editor: &Editor, path: &Path) -> Option<ModelResource> {
    block_on(editor.engine.resource_manager.try_request::<Model>(make_relative_path(path).ok()?)?).ok()
}

fn model_of(item: Handle<UiNode>, editor: &Editor) -> Option<ModelResource> {
    load_model(editor, &editor.engine.user_interfaces.first().try_get_node(item).ok()?.cast::<AssetItem>()?.path)
}

impl AssetDrop {
    /// Lets the next move bring the model again.
    pub fn start_over(&mut self) {
        self.inside = false;
    }

    pub fn is_inside(&self) -> bool {
        self.inside
    }

    /// Swallows the messages that the stock editor would place the model on.
    pub fn read(&mut self, message: &mut UiMessage, editor: &Editor) -> Vec<Event> {
        let cursor = || {
            let ui = editor.engine.user_interfaces.first();
            Event::Move(ui.cursor_position() - editor.scene_viewer.frame_bounds(ui).position)
        };
        let events = match message.data_from(editor.scene_viewer.frame()) {
            Some(WidgetMessage::DragOver(_)) if self.inside => vec![cursor()],
            Some(&WidgetMessage::DragOver(item)) => {
                model_of(item, editor).map_or(Vec::new(), |model| vec![cursor(), Event::Enter(model)])
            }
            Some(WidgetMessage::Drop(_)) if self.inside => vec![Event::Drop],
            Some(WidgetMessage::MouseLeave) if self.inside => vec![Event::Leave],
            _ => Vec::new(),
        };
        if let Some(last) = events.last() {
            self.inside = matches!(last, Event::Enter(_) | Event::Move(_));
            if !matches!(last, Event::Leave) {
                input::swallow(message, editor);
            }
        }
        events
    }
}
