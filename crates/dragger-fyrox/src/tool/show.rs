//! What the user sees of the tool.

use super::{Dragger, State};
use crate::hud::HudState;
use crate::keys::{Action, Keys};
use crate::overlay;
use crate::session::MOST_COPIED_NODES;
use dragger_core::View;
use fyrox::graph::SceneGraph;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;

const HINTED: &[Action] =
    &[Action::Cancel, Action::InvertSnap, Action::KeepOrientation, Action::Spin, Action::Tip, Action::Stamp];
const MORE: &[Action] = &[
    Action::FillRow,
    Action::HoldHeight,
    Action::Raise,
    Action::Lower,
    Action::HalveGrid,
    Action::DoubleGrid,
    Action::LockAxis,
    Action::Scatter,
    Action::FlipOverlap,
];

impl Dragger {
    /// The line above the viewport, during a drag.
    pub fn readout(&self, graph: &Graph) -> Option<String> {
        let session = self.session()?;
        let line =
            session.drag.readout(|node| graph.try_get_node(node).map(|node| node.name_owned()).unwrap_or_default());
        let full = || format!("A drag can copy at most {MOST_COPIED_NODES} nodes. Release, and drag again");
        let parts = [Some(line), session.is_scattering().then(|| "Scatter".to_owned()), session.is_full().then(full)];
        Some(parts.into_iter().flatten().collect::<Vec<String>>().join("  |  "))
    }

    /// What a [`Hud`](crate::Hud) should show now.
    pub fn hud(&self, graph: &Graph, view: &View, keys: &Keys) -> HudState {
        let mut state = HudState { readout: self.readout(graph), ..HudState::default() };
        if let Some(placement) = self.placement() {
            state.show_placement(placement, view);
            let (first, actions) =
                if self.more_keys { (("Ctrl+Wheel", "Spin"), MORE) } else { (("Release", "Confirm"), HINTED) };
            // The row's preview needs its key beside it.
            let row =
                self.session().filter(|session| !self.more_keys && !session.row.is_empty()).map(|_| &Action::FillRow);
            let actions = actions.iter().chain(row).chain([&Action::MoreKeys]);
            state.hints.push((first.0.to_owned(), first.1.to_owned()));
            state.hints.extend(actions.map(|&action| (keys.get(action).to_string(), action.label().to_owned())));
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
        self.session().into_iter().for_each(|session| session.row.draw(lines, view));
        if let Some(placement) = self.placement() {
            overlay::draw_placement(lines, placement, view);
        }
    }
}
