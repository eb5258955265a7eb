//! Brings a window to the front, and docks it the first time.

use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::UserInterface;
use fyrox::gui::dock::{Tile, TileMessage};
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::window::{Window, WindowAlignment, WindowMessage};

/// It becomes a tab beside the window called `neighbour`, unless the user has docked it or left it floating.
pub fn reveal(window: Handle<Window>, neighbour: &str, ui: &UserInterface) {
    let tiles = || ui.nodes().pair_iter().filter_map(|(handle, node)| Some((handle, node.cast::<Tile>()?)));
    let is_neighbour = |tile: &Tile| tile.children().iter().any(|&child| ui.node(child).name() == neighbour);
    if let Some((handle, tile)) = tiles().find(|(_, tile)| tile.content.contains_window(window)) {
        return ui.send(handle, TileMessage::Content(tile.content.clone().with_active(window)));
    }
    match tiles().find(|(_, tile)| tile.content.can_dock() && is_neighbour(tile)).filter(|_| !ui[window].visibility()) {
        Some((handle, tile)) => {
            ui.send(handle, TileMessage::Content(tile.content.clone().plus_window(window).with_active(window)))
        }
        None if ui[window].visibility() => ui.send(window, WidgetMessage::Topmost),
        None => ui.send(
            window,
            WindowMessage::Open { alignment: WindowAlignment::Center, modal: false, focus_content: false },
        ),
    }
}
