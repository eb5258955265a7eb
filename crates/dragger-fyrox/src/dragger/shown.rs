//! What the tool shows: the readout, the hints and the lines.

use super::{Dragger, State, hover, select};
use crate::apply::MOST_COPIED_NODES;
use crate::convert::point;
use crate::input::{Action, Keys};
use crate::scene::Id;
use crate::show::overlay::Outlines;
use crate::show::{HudState, overlay};
use dragger_core::internal::Offered;
use dragger_core::{Bounds, Label, Level, Phase, Plan, ToolKind, View};
use fyrox::graph::SceneGraph;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;
use glam::DVec3;

/// A stroke with no more actions than this, and gestures of its own, shows them all on one page.
const FEW_ACTIONS: usize = 6;

impl Dragger {
    fn line<'a>(&self, labels: impl IntoIterator<Item = &'a Label<Id>>, graph: &Graph) -> Option<String> {
        let name = |prop: Id| self.index.targets(graph).name(prop).unwrap_or_default().to_owned();
        Some(Label::line(labels, name)).filter(|line| !line.is_empty())
    }

    /// Shows a warning in the readout, until the next press or key.
    #[doc(hidden)]
    pub fn warn(&mut self, text: &str) {
        self.notice = Some(self.notice.take().map_or(text.to_owned(), |earlier| format!("{text}  |  {earlier}")));
    }

    /// The line above the viewport: what a stroke is doing, or what the last one left undone.
    #[doc(hidden)]
    pub fn readout(&self, graph: &Graph) -> Option<String> {
        let limit = || format!("A drag can copy at most {MOST_COPIED_NODES} nodes. Release, and drag again");
        let full = matches!(&self.state, State::Dragging(dragging) if dragging.transaction.is_full()).then(limit);
        let idle = !matches!(self.tool, ToolKind::Select | ToolKind::Room) && self.chosen.is_empty();
        let asks = idle.then(|| format!("{:?}  |  Choose a model in the palette", self.tool));
        let reading = self.index.progress(graph).map(|share| format!("Reading the level: {:.0}%", share * 100.0));
        let notes: Vec<Label<Id>> = full
            .into_iter()
            .chain(reading)
            .chain(asks)
            .chain(self.bench.typed_note())
            .chain(self.bench.section.note())
            .chain(self.notice.clone().or_else(|| self.handles.fault.clone()))
            .map(|text| Label::Text(text.into()))
            .collect();
        self.line(self.bench.preview().into_iter().flat_map(|preview| &preview.labels).chain(&notes), graph)
    }

    /// What a [`Hud`](crate::Hud) should show now.
    pub fn hud(&self, graph: &Graph, view: &View, keys: &Keys) -> HudState {
        let mut state = HudState::default();
        if let Some(preview) = self.bench.preview() {
            let is_short = preview.actions.len() <= FEW_ACTIONS && !preview.gestures.is_empty();
            let actions = preview.actions.iter().copied().filter(|action| is_short || action.listing().is_hinted);
            let page: Vec<Action> = [Action::Cancel].into_iter().chain(actions).collect();
            let gestures = if preview.gestures.is_empty() { &[["Release", "Confirm"]] } else { preview.gestures };
            state = self.bench.hud(view, keys, gestures, &page);
        }
        if self.tool == ToolKind::Select && !self.is_active() && self.cursor(view).is_some() {
            state = HudState { hints: self.idle_hints(keys), ..HudState::on(view) };
        }
        if self.tool == ToolKind::Room && !self.is_active() && self.handles.is_in_a_building {
            state.hints.extend(
                [(Action::AddStorey, "Storey"), (Action::AddRoof, "Roof")]
                    .map(|(action, label)| (keys.cap(action), label.to_owned())),
            );
        }
        if let (&State::Boxing { from }, Some(to)) = (&self.state, self.cursor(view)) {
            state = HudState::on(view);
            state.marquee = Some([from.min(to), from.max(to)].map(|corner| corner / view.scale_factor()));
        }
        if self.is_away(view) {
            (state.snap_point, state.snapped_to, state.tags) = Default::default();
        }
        state.warning |= self.notice.is_some();
        HudState { readout: self.readout(graph), ..state }
    }

    /// Adds the hover outline, or the grid and the box of a drag, to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        self.draw_among(&mut Outlines::default(), lines, view);
    }

    /// Outlines a selection, for a host that does not.
    #[doc(hidden)]
    pub fn draw_selection(
        &self,
        selection: &[Id],
        graph: &Graph,
        outlines: &mut Outlines,
        lines: &mut SceneDrawingContext,
        view: &View,
    ) {
        // What is in hand is plain to see, and has a box of its own if it does not stand.
        for &root in selection.iter().filter(|&&root| !self.is_dragging() && !self.handles.has_outline(root)) {
            let Ok(node) = graph.try_get_node(root) else { continue };
            let bare = || Bounds::around(point(node.global_position()), DVec3::splat(0.5)).corners();
            let corners = hover::outline(&self.index, root, graph).unwrap_or_else(bare);
            if select::is_locked(graph, self.index.root(), root) {
                outlines.draw_locked(lines, &corners, view);
            } else {
                outlines.draw(lines, &corners, overlay::SELECTED, view);
            }
        }
    }

    /// The same as [`draw`](Self::draw), but for the props that have an outline already.
    #[doc(hidden)]
    pub fn draw_among(&self, outlines: &mut Outlines, lines: &mut SceneDrawingContext, view: &View) {
        // A building's outline shows through its walls, and would be in the way of work on them.
        if self.tool == ToolKind::Select || !self.handles.is_in_a_building {
            self.handles.draw(lines, view);
        }
        self.hover.boxes.iter().for_each(|corners| outlines.draw(lines, corners, overlay::HOVER, view));
        self.hover.locked.iter().for_each(|corners| outlines.draw_locked(lines, corners, view));
        self.hover.load.iter().for_each(|corners| outlines.draw(lines, corners, overlay::LOAD, view));
        self.hover.sockets.iter().for_each(|&socket| overlay::draw_socket(lines, socket, view));
        if !self.is_away(view) {
            self.bench.draw(lines, view);
        }
    }

    fn idle_hints(&self, keys: &Keys) -> Vec<(String, String)> {
        let fixed = |[key, label]: [&str; 2]| (key.to_owned(), label.to_owned());
        let selected = usize::from(self.hover.has_selection() || self.handles.is_in_a_layout);
        let mut hints =
            if selected == 0 { vec![fixed(["Click", "Select"]), fixed(["Drag", "Move"])] } else { Vec::new() };
        hints.extend(
            self.handles.hints().unwrap_or(&[["Shift+Click", "Add"], ["Ctrl+Drag", "Box"]]).iter().copied().map(fixed),
        );
        let listed = Action::ALL.iter().filter(|action| action.listing().offered == Offered::WithSelected(selected));
        let labelled = listed
            .filter(|_| !self.handles.has_outlines())
            .filter_map(|&action| Some((action, action.listing().idle_hint?)));
        for (action, label) in
            self.handles.keys().iter().copied().chain(labelled).chain([(Action::MoreKeys, "All Keys")])
        {
            if self.bench.is_enabled(action) {
                hints.push((keys.cap(action), label.to_owned()));
            }
        }
        hints
    }

    /// Whether a tool waits for a pointer that has left the viewport.
    fn is_away(&self, view: &View) -> bool {
        self.bench.phase() == Some(Phase::Waiting) && self.cursor(view).is_none()
    }

    /// Says what a plan leaves undone, until the next press or key.
    pub(super) fn report(&mut self, plan: &Plan<Id>, graph: &Graph) {
        self.notice = self.line(&Label::skipped_by(plan), graph);
    }
}
