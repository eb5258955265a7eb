//! The toolbar's buttons that choose the storey in view.

use super::icons;
use super::widgets::{self, ROW_HEIGHT};
use dragger_fyrox::{Action, Command};
use fyrox::core::pool::Handle;
use fyrox::gui::button::{Button, ButtonBuilder, ButtonMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, Orientation, UiNode};

pub struct StoreyButtons([(Handle<Button>, Action); 3]);

impl StoreyButtons {
    pub fn new(ctx: &mut BuildContext) -> Self {
        Self([Action::StoreyDown, Action::StoreyUp, Action::DropWalls].map(|action| {
            let tooltip = make_simple_tooltip(ctx, &format!("{}\n\n{}", action.label(), action.help()));
            let widget =
                widgets::cell(&format!("Dragger{action:?}")).with_width(ROW_HEIGHT).with_height(ROW_HEIGHT - 2.0);
            (
                ButtonBuilder::new(widget.with_tooltip(tooltip)).with_content(icons::of_view(ctx, action)).build(ctx),
                action,
            )
        }))
    }

    /// All three in a row, which a narrow toolbar wraps as one.
    pub fn row(&self, ctx: &mut BuildContext) -> Handle<UiNode> {
        let buttons = WidgetBuilder::new().with_children(self.0.iter().map(|(button, _)| button.to_base()));
        StackPanelBuilder::new(buttons).with_orientation(Orientation::Horizontal).build(ctx).to_base()
    }

    pub fn read(&self, message: &UiMessage) -> Option<Command> {
        let is_clicked = |button: Handle<Button>| matches!(message.data_from(button), Some(ButtonMessage::Click));
        self.0.iter().find(|(button, _)| is_clicked(*button)).map(|(_, action)| action.command())
    }
}
