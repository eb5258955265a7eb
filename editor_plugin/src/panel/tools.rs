//! A button for each tool, at the start of the toolbar.

use super::icons;
use super::widgets::{self, ROW_HEIGHT};
use dragger_fyrox::ToolKind;
use fyrox::core::pool::Handle;
use fyrox::gui::message::UiMessage;
use fyrox::gui::toggle::{ToggleButton, ToggleButtonBuilder, ToggleButtonMessage};
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::{BuildContext, UiNode, UserInterface};

pub struct ToolButtons(Vec<(Handle<ToggleButton>, ToolKind)>);

fn help(tool: ToolKind) -> &'static str {
    match tool {
        ToolKind::Place => "Click to put the palette's choice down, again and again.",
        ToolKind::Brush => "Drag to paint the palette's choice, and with Shift to erase it. It can also pour.",
        ToolKind::Area => "Click the corners of an outline, and press Enter. The palette's choice is scattered in it.",
        ToolKind::Path => "Click corners, and press Enter or click the first again. Pieces meet end to end.",
        ToolKind::Ring => "Drag from a centre out. The props face the centre.",
        ToolKind::Fill => "Drag from corner to corner, to tile a floor or a wall.",
        ToolKind::Room => "Drag out a room with the palette's kit. Drag a wall to move it.",
        _ => "Click to select, and drag to move. Esc comes back to this from any tool.",
    }
}

impl ToolButtons {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let button = |&tool: &ToolKind| {
            let (icon, tooltip) =
                (icons::of_tool(ctx, tool), make_simple_tooltip(ctx, &format!("{tool:?}\n\n{}", help(tool))));
            let widget =
                widgets::cell(&format!("DraggerTool.{tool:?}")).with_width(ROW_HEIGHT).with_height(ROW_HEIGHT - 2.0);
            (ToggleButtonBuilder::new(widget.with_tooltip(tooltip)).with_content(icon).build(ctx), tool)
        };
        Self(ToolKind::ALL.iter().map(button).collect())
    }

    pub fn widgets(&self) -> impl Iterator<Item = Handle<UiNode>> {
        self.0.iter().map(|(button, _)| button.to_base())
    }

    pub fn show(&self, shown: Option<ToolKind>, ui: &UserInterface) {
        self.0
            .iter()
            .for_each(|&(button, tool)| ui.send_sync(button, ToggleButtonMessage::Toggled(shown == Some(tool))));
    }

    pub fn read(&self, message: &UiMessage) -> Option<ToolKind> {
        self.0
            .iter()
            .find(|(button, _)| matches!(message.data_from(*button), Some(ToggleButtonMessage::Toggled(_))))
            .map(|&(_, tool)| tool)
    }
}
