use super::storeys::StoreyButtons;
use super::tools::ToolButtons;
use super::widgets::{self, ROW_HEIGHT};
use dragger_fyrox::Settings;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::Button;
use fyrox::gui::grid::{Grid, GridMessage, Row};
use fyrox::gui::message::UiMessage;
use fyrox::gui::numeric::{NumericUpDown, NumericUpDownMessage};
use fyrox::gui::toggle::{ToggleButton, ToggleButtonMessage};
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::wrap_panel::WrapPanelBuilder;
use fyrox::gui::{Orientation, UiNode, UserInterface};
use fyroxed_base::Editor;

/// The row above the viewport.
pub struct Toolbar {
    pub root: Handle<UiNode>,
    pub settings_button: Handle<Button>,
    pub audit_button: Handle<Button>,
    pub tools: ToolButtons,
    pub storeys: StoreyButtons,
    toggles: [Handle<ToggleButton>; 3],
    grid_size: Handle<NumericUpDown<f64>>,
}

fn flags(settings: &mut Settings) -> [&mut bool; 3] {
    [&mut settings.grid_snap, &mut settings.soft_snap, &mut settings.surface_align]
}

impl Toolbar {
    pub fn new(editor: &mut Editor, menu: Handle<UiNode>) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let toggles = [
            widgets::toggle(ctx, "DraggerGrid", "Grid", "Snap dragged props to the grid."),
            widgets::toggle(
                ctx,
                "DraggerSoftSnap",
                "Soft Snap",
                "Snap to nearby vertices and edges while the grid is off.",
            ),
            widgets::toggle(ctx, "DraggerAlign", "Lean", "Turn dragged props to lie against the surface."),
        ];
        let size = widgets::cell("DraggerGridSize")
            .with_width(64.0)
            .with_height(ROW_HEIGHT - 2.0)
            .with_tooltip(make_simple_tooltip(ctx, "The grid's spacing in metres."));
        let grid_size = widgets::number(ctx, size, 0.0, f64::INFINITY);
        let settings_button =
            widgets::button(ctx, "DraggerSettings", "Settings...", "All of the dragger's settings, keys and profiles.");
        let audit_button = widgets::button(ctx, "Audit", "Audit", "Lists the props that float, are sunk or overlap.");
        let children = [
            toggles[0].to_base(),
            grid_size.to_base(),
            toggles[1].to_base(),
            toggles[2].to_base(),
            menu,
            audit_button.to_base(),
            settings_button.to_base(),
        ];
        let (tools, storeys) = (ToolButtons::new(ctx), StoreyButtons::new(ctx));
        let row =
            widgets::cell("DraggerToolbar").with_children(tools.widgets().chain(children).chain([storeys.row(ctx)]));
        let root = WrapPanelBuilder::new(row).with_orientation(Orientation::Horizontal).build(ctx).to_base();

        // The stock ribbon is full at 1280 pixels, so this gets a row of its own beneath it.
        let viewer = ui.node(ui[editor.scene_viewer.frame()].parent()).parent();
        if let Ok(grid) = ui.try_get_of_type::<Grid>(viewer) {
            let mut rows: Vec<Row> = grid.rows.borrow().clone();
            rows.insert(1, Row::auto());
            for &child in grid.children().iter().filter(|&&child| ui.node(child).row() > 0) {
                ui.send(child, WidgetMessage::Row(ui.node(child).row() + 1));
            }
            ui.send(viewer, GridMessage::Rows(rows));
            ui.send_many(root, [WidgetMessage::Row(1), WidgetMessage::LinkWith(viewer)]);
        }
        Self { root, settings_button, audit_button, tools, storeys, toggles, grid_size }
    }

    pub fn show(&self, settings: &Settings, active: bool, ui: &UserInterface) {
        for (toggle, flag) in self.toggles.into_iter().zip(flags(&mut settings.clone())) {
            ui.send_sync(toggle, ToggleButtonMessage::Toggled(*flag));
            ui.send(toggle, WidgetMessage::Enabled(active));
        }
        // The grid outranks it.
        let is_idle = settings.grid_snap && settings.grid_size > 0.0;
        ui.send(self.toggles[1], WidgetMessage::Opacity(is_idle.then_some(0.4)));
        ui.send_sync(self.grid_size, NumericUpDownMessage::Value(settings.grid_size));
        ui.send(self.grid_size, WidgetMessage::Enabled(active));
    }

    /// Applies a message to the settings, and says whether it was the toolbar's.
    pub fn read(&self, message: &UiMessage, settings: &mut Settings) -> bool {
        if let Some(&NumericUpDownMessage::<f64>::Value(size)) = message.data_from(self.grid_size) {
            settings.grid_size = if size.is_finite() { size } else { settings.grid_size };
            return true;
        }
        self.toggles.into_iter().zip(flags(settings)).any(|(toggle, flag)| match message.data_from(toggle) {
            Some(&ToggleButtonMessage::Toggled(on)) => {
                *flag = on;
                true
            }
            _ => false,
        })
    }
}
