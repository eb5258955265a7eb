//! Shows one storey. No node of the level is touched: a node of our own has the hidden ones as a level of detail
//! that is never in range, so nothing of it can be saved, copied or undone.

use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::scene::props::GHOST;
use dragger_core::{Action, Cutaway, Level, View};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::{BaseBuilder, LevelOfDetail, LodGroup};
use fyrox::scene::graph::Graph;
use fyrox::scene::pivot::PivotBuilder;
use glam::DVec3;

#[derive(Default)]
pub struct Section {
    /// With none, everything shows.
    pub storey: Option<usize>,
    pub drops_walls: bool,
    /// It is for this storey, and this revision of the index.
    cutaway: Option<(usize, u64, Cutaway<Id>)>,
    /// The eye that the near walls were dropped for.
    eye: Option<DVec3>,
    /// It is beneath the graph's own root, which an editor neither lists nor saves.
    veil: Id,
}

impl Section {
    /// Whether the walls in front of the rooms are hidden.
    pub fn is_dropping_walls(&self) -> bool {
        self.storey.is_some() && self.drops_walls
    }

    /// Goes a storey up or down, or drops the near walls. The error says why there is nothing to see.
    pub fn change(&mut self, action: Action, level: &impl Level<Id = Id>) -> Result<(), &'static str> {
        let highest = Cutaway::of(level, usize::MAX).storeys().checked_sub(1);
        self.drops_walls = self.is_dropping_walls() != (action == Action::DropWalls);
        self.storey = match (action, self.storey) {
            (Action::StoreyUp, shown) => shown.map(|shown| shown + 1).filter(|&next| Some(next) <= highest),
            (Action::StoreyDown, Some(shown)) => highest.min(Some(shown.saturating_sub(1))),
            (_, shown) => shown.or(highest),
        };
        highest.map(drop).ok_or("The level has no walls to see inside of")
    }

    /// What the readout says of it.
    pub fn note(&self) -> Option<String> {
        let storey = self.storey? + 1;
        let count = self.cutaway.as_ref().map_or(0, |(.., cutaway)| cutaway.storeys());
        Some(format!("Storey {storey} of {}", count.max(storey)))
    }

    /// Keeps up with the level and the camera, and says whether anything else is hidden now.
    pub fn follow(&mut self, index: &mut SceneIndex, graph: &mut Graph, view: &View) -> bool {
        let (wanted, eye) =
            (self.storey.map(|storey| (storey, index.revision())), self.drops_walls.then(|| view.eye()));
        let is_current = wanted == self.cutaway.as_ref().map(|(storey, revision, _)| (*storey, *revision));
        if is_current && (wanted.is_none() || self.eye == eye) {
            return false;
        }
        let level = index.targets(graph);
        if !is_current {
            self.cutaway = wanted.map(|(storey, revision)| (storey, revision, Cutaway::of(&level, storey)));
        }
        let hidden_by = |(.., cutaway): &(usize, u64, Cutaway<Id>)| {
            [cutaway.above(), &if self.drops_walls { cutaway.near_walls(&level, view) } else { Vec::new() }].concat()
        };
        let hidden = self.cutaway.as_ref().map(hidden_by).unwrap_or_default();
        (self.eye, index.cut_away) = (eye, hidden.iter().copied().collect());
        self.hide(hidden, graph);
        true
    }

    fn hide(&mut self, nodes: Vec<Id>, graph: &mut Graph) {
        if nodes.is_empty() {
            return graph.remove_nodes(&[std::mem::take(&mut self.veil)]);
        } else if !graph.is_valid_handle(self.veil) {
            self.veil = PivotBuilder::new(BaseBuilder::new().with_name("Dragger Cutaway").with_tag(GHOST.to_owned()))
                .build(graph)
                .to_base();
        }
        graph[self.veil].set_lod_group(Some(LodGroup { levels: vec![LevelOfDetail::new(1.0, 1.0, nodes)] }));
    }
}
