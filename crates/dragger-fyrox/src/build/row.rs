//! A row of pieces, from the last one placed to the one in hand.

use super::ledger::Origin;
use super::{BuildMode, Edit, Piece};
use dragger_core::Settings;
use fyrox::scene::graph::Graph;

/// A piece has no scale of its own, and neighbours that were spun would not be checked against each other.
pub fn unvaried(settings: &Settings) -> Settings {
    let mut settings = *settings;
    (settings.vary_spin, settings.vary_scale) = (0.0, 0.0);
    settings
}

impl<D: Clone + Default> BuildMode<D> {
    /// Asks for those of the row's pieces that the rules allow, as one undo step.
    pub(super) fn fill_row(&mut self, graph: &mut Graph) {
        let Some((view, mut hand)) = self.view.and_then(|view| Some((view, self.hand.take()?))) else { return };
        let mut edits = Vec::new();
        let targets = self.building.index.targets(graph).filtered_by(self.filter.as_deref());
        let is_new = hand.moving().is_none();
        let row =
            if is_new { hand.drag.row(&view, &unvaried(&self.preferences.settings), &targets) } else { Vec::new() };
        for copy in row {
            let pose = copy.placement.poses.first().and_then(|pose| hand.show_at(graph, pose));
            let targets = self.building.index.targets(graph).filtered_by(self.filter.as_deref());
            let overlapping = hand.drag.overlapping_at(&copy.placement, &view, &self.preferences.settings, &targets);
            match self.verdict_on(&hand, &copy.placement, pose, overlapping, graph) {
                Ok(pose) => {
                    edits.push(Edit::Place(Piece {
                        owner: self.player.name.clone(),
                        ..Piece::new(&hand.prefab, pose, D::default())
                    }));
                    hand.drag.left_copy(&copy, []);
                }
                Err(reason) => self.notify(&reason),
            }
        }
        self.hand = Some(hand);
        self.ledger.request_all(edits, Origin::Player);
    }
}
