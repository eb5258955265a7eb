//! The Arrange menu, on the toolbar and in the editor's Edit menu.

use super::widgets::{self, ROW_HEIGHT};
use crate::keyboard_layout::KeyboardLayout;
use dragger_fyrox::{Action, Command, Keys};
use fyrox::core::pool::Handle;
use fyrox::gui::grid::{Column, GridBuilder, Row};
use fyrox::gui::menu::{MenuBuilder, MenuItem, MenuItemBuilder, MenuItemContent, MenuItemMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{BuildContext, Thickness, UiNode, UserInterface};
use fyroxed_base::Editor;

const TITLE: &str = "Arrange";

#[derive(Default)]
pub struct ArrangeMenu {
    /// For the toolbar.
    pub root: Handle<UiNode>,
    items: Vec<(Handle<MenuItem>, Command)>,
    submenus: Vec<(Handle<MenuItem>, Action)>,
    /// The texts that show keys.
    keys: Vec<(Handle<UiNode>, Action)>,
}

fn submenu(
    ctx: &mut BuildContext,
    name: &str,
    content: MenuItemContent,
    items: Vec<Handle<MenuItem>>,
) -> Handle<MenuItem> {
    let widget = WidgetBuilder::new().with_name(name).with_min_size([0.0, ROW_HEIGHT - 2.0].into());
    MenuItemBuilder::new(widget).with_content(content).with_items(items).build(ctx)
}

fn row(ctx: &mut BuildContext, cells: &[Handle<UiNode>]) -> MenuItemContent {
    let widget = WidgetBuilder::new().with_margin(Thickness::left(15.0)).with_children(cells.iter().copied());
    let grid = GridBuilder::new(widget).add_row(Row::stretch()).add_columns(vec![Column::stretch(), Column::auto()]);
    MenuItemContent::Node(grid.build(ctx).to_base())
}

impl ArrangeMenu {
    pub fn new(editor: &mut Editor) -> Self {
        let (ui, mut menu) = (editor.engine.user_interfaces.first_mut(), Self::default());
        let ctx = &mut ui.build_ctx();
        let [on_the_toolbar, in_edit] = [(); 2].map(|()| menu.build_items(ctx));
        let title = MenuItemContent::Node(widgets::small_label(ctx, TITLE));
        let items = vec![submenu(ctx, "DraggerArrange", title, on_the_toolbar)];
        menu.root = MenuBuilder::new(widgets::cell("")).with_items(items).build(ctx).to_base();
        let in_edit = submenu(ctx, TITLE, MenuItemContent::text(TITLE), in_edit);
        ui.send(editor.menu.edit_menu.menu, MenuItemMessage::AddItem(in_edit));
        menu
    }

    fn build_items(&mut self, ctx: &mut BuildContext) -> Vec<Handle<MenuItem>> {
        let (mut items, mut section) = (Vec::new(), None);
        for &action in Action::ALL {
            let listing = action.listing();
            if let Some(forms) = listing.submenu {
                let forms = forms().into_iter().map(|command| self.build_item(ctx, command)).collect();
                let label = widgets::label(ctx, listing.label);
                let row = row(ctx, &[label]);
                let item = submenu(ctx, listing.label, row, forms);
                self.submenus.push((item, action));
                items.push(item);
            } else if listing.menu.is_some() {
                let item = self.build_item(ctx, action.command());
                if std::mem::replace(&mut section, listing.menu) != listing.menu {
                    ctx[item].set_margin(Thickness::top(6.0));
                }
                items.push(item);
            }
        }
        items
    }

    fn build_item(&mut self, ctx: &mut BuildContext, command: Command) -> Handle<MenuItem> {
        let (label, key) = (widgets::label(ctx, &command.label()), widgets::label(ctx, ""));
        ctx[key].set_column(1);
        let row = row(ctx, &[label, key]);
        let item = submenu(ctx, "", row, Vec::new());
        self.keys.push((key, command.action()));
        self.items.push((item, command));
        item
    }

    /// Whether either of the two menus is open.
    pub fn is_in_view(&self, ui: &UserInterface) -> bool {
        self.items.iter().any(|(item, _)| widgets::is_in_view(item.to_base(), ui))
    }

    pub fn show(&self, keys: &Keys, layout: &KeyboardLayout, ui: &UserInterface) {
        for &(text, action) in &self.keys {
            ui.send(text, TextMessage::Text(layout.relabel(&keys.get(action).to_string())));
        }
    }

    /// Greys the commands that are not among these.
    pub fn enable(&self, startable: &[Action], ui: &UserInterface) {
        let items = self.items.iter().map(|(item, command)| (*item, command.action()));
        for (item, action) in items.chain(self.submenus.iter().copied()) {
            widgets::enable(item.to_base(), startable.contains(&action), ui);
        }
    }

    pub fn read(&self, message: &UiMessage) -> Option<Command> {
        let is_clicked = |item: Handle<MenuItem>| matches!(message.data_from(item), Some(MenuItemMessage::Click));
        self.items.iter().find(|(item, _)| is_clicked(*item)).map(|(_, command)| command.clone())
    }
}
