//! What the user sees of the tool.

use super::{Dragger, State};
use crate::hud::HudState;
use crate::keys::{Action, Keys};
use crate::overlay;
use dragger_core::View;
use fyrox::graph::SceneGraph;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;

const HINTED: &[Action] =
    &[Action::Cancel, Action::InvertSnap, Action::KeepOrientation, Action::Spin, Action::Tip, Action::Stamp];

impl Dragger {
    /// The line above the viewport, during a drag.
    pub fn readout(&self, graph: &Graph) -> Option<String> {
        Some(
            self.session()?
                .drag
                .readout(|node| graph.try_get_node(node).map(|node| node.name_owned()).unwrap_or_default()),
        )
    }

    /// What a [`Hud`](crate::Hud) should show now.
    pub fn hud(&self, graph: &Graph, view: &View, keys: &Keys) -> HudState {
        let mut state = HudState { readout: self.readout(graph), ..HudState::default() };
        if let Some(placement) = self.placement() {
            state.show_placement(placement, view);
            state.hints.push(("Release".to_owned(), "Confirm".to_owned()));
            state.hints.extend(HINTED.iter().map(|&action| (keys.get(action).to_string(), action.label().to_owned())));
        }
        if let (&State::Boxing { from }, Some(to)) = (&self.state, self.cursor) {
            state.marquee = Some([from.min(to), from.max(to)].map(|corner| corner / view.scale_factor()));
        }
        state
    }

    /// Adds the hover outline, or the grid and the box of a drag, to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        self.hover.boxes.iter().for_each(|corners| overlay::draw_box(lines, corners, overlay::HOVER, view));
        self.hover.sockets.iter().for_each(|&socket| overlay::draw_socket(lines, socket, view));
        if let Some(placement) = self.placement() {
            overlay::draw_placement(lines, placement, view);
        }
    }
}
