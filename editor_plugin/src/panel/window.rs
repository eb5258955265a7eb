use super::audit::AuditPage;
use super::keys::KeysPage;
use super::layout::LayoutPage;
use super::palette::PalettePage;
use super::profile::ProfilePage;
use super::settings::SettingsPage;
use super::{dock, widgets};
use crate::keyboard_layout::KeyboardLayout;
use crate::viewport;
use dragger_fyrox::Preferences;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::{Uuid, uuid};
use fyrox::gui::button::{Button, ButtonMessage};
use fyrox::gui::dock::DockingManagerMessage;
use fyrox::gui::dropdown_list::DropdownListMessage;
use fyrox::gui::menu::{MenuItem, MenuItemMessage};
use fyrox::gui::message::UiMessage;
use fyrox::gui::scroll_viewer::ScrollViewerBuilder;
use fyrox::gui::tab_control::{TabControlBuilder, TabControlMessage, TabDefinition};
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::window::{Window, WindowBuilder, WindowTitle};
use fyrox::gui::{BuildContext, Thickness, UiNode, UserInterface};
use fyroxed_base::Editor;
use fyroxed_base::menu::create_menu_item;

const MENU_ITEM: Uuid = uuid!("6f0d6f0e-5a53-4a0e-9d55-3c7c1b0de2a1");

#[derive(Clone, Copy)]
pub enum Page {
    Palette,
    Layout,
    Settings,
    Keys = 4,
    Audit,
}

/// The palette, every setting, the presets, the keys, the selection's profile and the audit.
pub struct SettingsWindow {
    window: Handle<Window>,
    menu_item: Handle<MenuItem>,
    opener: Handle<Button>,
    tabs: Handle<UiNode>,
    /// In the order of [`Page`].
    pages: Vec<Uuid>,
    settings: SettingsPage,
    pub keys: KeysPage,
    pub palette: PalettePage,
    pub layout: LayoutPage,
    pub profile: ProfilePage,
    pub audit: AuditPage,
}

fn tab(ctx: &mut BuildContext, title: &str, content: Handle<UiNode>) -> TabDefinition {
    let header = widgets::small_label(ctx, title);
    ctx[header].set_margin(Thickness { left: 4.0, right: 4.0, top: 3.0, bottom: 3.0 });
    TabDefinition { uuid: Uuid::new_v4(), header, content, can_be_closed: false, user_data: None }
}

fn scrolling_tab(ctx: &mut BuildContext, title: &str, content: Handle<UiNode>) -> TabDefinition {
    let viewer =
        ScrollViewerBuilder::new(WidgetBuilder::new().with_margin(Thickness::uniform(2.0))).with_content(content);
    let viewer = viewer.build(ctx).to_base();
    tab(ctx, title, viewer)
}

impl SettingsWindow {
    pub fn new(editor: &mut Editor, opener: Handle<Button>) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let settings = SettingsPage::new(ctx);
        let (keys, profile, audit) = (KeysPage::new(ctx), ProfilePage::new(ctx), AuditPage::new(ctx));

        let palette = PalettePage::new(ctx, &editor.engine.resource_manager);
        let layout = LayoutPage::new(ctx);
        let tabs = [
            tab(ctx, "Palette", palette.root),
            scrolling_tab(ctx, "Layout", layout.root),
            scrolling_tab(ctx, "Settings", settings.root),
            scrolling_tab(ctx, "Profile", profile.root),
            tab(ctx, "Keys", keys.root),
            scrolling_tab(ctx, "Audit", audit.root),
        ];
        let pages: Vec<Uuid> = tabs.iter().map(|tab| tab.uuid).collect();
        let tabs = tabs
            .into_iter()
            .fold(TabControlBuilder::new(WidgetBuilder::new()), TabControlBuilder::with_tab)
            .build(ctx)
            .to_base();
        let window =
            WindowBuilder::new(WidgetBuilder::new().with_name("DraggerWindow").with_width(320.0).with_height(480.0))
                .with_title(WindowTitle::text("Dragger"))
                .with_tab_label("Dragger")
                .with_content(tabs)
                .open(false)
                .build(ctx);
        let menu_item = create_menu_item("Dragger", MENU_ITEM, Vec::new(), ctx);
        ui.send(editor.menu.view_menu.menu, MenuItemMessage::AddItem(menu_item));
        ui.send(editor.docking_manager, DockingManagerMessage::AddFloatingWindow(window));
        Self { window, menu_item, opener, tabs, pages, settings, keys, palette, layout, profile, audit }
    }

    pub fn reveal(&self, page: Page, ui: &UserInterface) {
        dock::reveal(self.window, "Inspector", ui);
        ui.send(self.tabs, TabControlMessage::ActiveTab(Some(self.pages[page as usize])));
    }

    /// A list that has closed keeps the focus, and no hotkey works while a hidden widget has it.
    pub fn give_back_focus(&self, message: &UiMessage, editor: &Editor) {
        if matches!(message.data(), Some(DropdownListMessage::Selection(_)))
            && editor.engine.user_interfaces.first().is_node_child_of(message.destination(), self.window)
        {
            viewport::focus(editor);
        }
    }

    pub fn show(&mut self, preferences: &Preferences, ui: &UserInterface) {
        self.profile.is_stale = true;
        self.settings.show(&preferences.settings, ui);
    }

    /// Acts on a message, and says whether it was an edit of the preferences.
    pub fn handle_message(
        &mut self,
        message: &UiMessage,
        preferences: &mut Preferences,
        layout: &KeyboardLayout,
        editor: &mut Editor,
    ) -> bool {
        let asked = matches!(message.data_from(self.opener), Some(ButtonMessage::Click))
            || matches!(message.data_from(self.menu_item), Some(MenuItemMessage::Click));
        if asked {
            self.reveal(Page::Settings, editor.engine.user_interfaces.first());
        }

        if self.audit.handle_message(message, preferences, editor)
            || self.profile.handle_message(message, &mut preferences.models, editor)
        {
            return true;
        }
        let ui = editor.engine.user_interfaces.first();
        self.settings.read(message, preferences, ui) || self.keys.read(message, &mut preferences.keys, layout)
    }
}
