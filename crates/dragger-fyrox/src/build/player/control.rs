//! What a game's own buttons can have build mode do.

use super::hand::Wanted;
use super::{BuildMode, Held, Pointed};
use crate::build::protocol::{Edit, EditError, Objection, Origin, Piece, PieceId, Request};
use crate::build::world::save::SavedBuild;
use crate::input::{Action, Order};
use dragger_core::Command;
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;
use glam::DVec3;

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Takes a prefab of the catalogue in hand.
    pub fn hold(&mut self, graph: &mut Graph, prefab: &str) -> Result<(), EditError> {
        self.take(&[Wanted { prefab: prefab.to_owned(), pose: None, moving: None }], Held::default(), graph)
    }

    /// The same, and each piece that is placed has this data.
    pub fn hold_with(&mut self, graph: &mut Graph, prefab: &str, data: D) -> Result<(), EditError> {
        self.take(
            &[Wanted { prefab: prefab.to_owned(), pose: None, moving: None }],
            Held { data: vec![data], ..Held::default() },
            graph,
        )
    }

    /// Takes copies of a [capture](crate::build::Building::capture)'s pieces in hand, with their data, to place as one. The readout calls it `name`.
    pub fn hold_blueprint(
        &mut self,
        graph: &mut Graph,
        name: &str,
        blueprint: &SavedBuild<D>,
    ) -> Result<(), Objection> {
        // Each may also need an edit for its ride.
        if blueprint.pieces.len() > Request::<D>::MOST_EDITS / 2 {
            return Err(Objection::TooLarge);
        }
        blueprint.pieces.iter().try_for_each(|piece| piece.pose.check(piece.id))?;
        let mut pieces: Vec<&Piece<D>> = blueprint.pieces.iter().collect();
        // The first says which way is up.
        pieces.sort_by_key(|piece| (piece.pose.turn() * DVec3::Y).y < 0.999);
        let wanted: Vec<Wanted> = pieces
            .iter()
            .map(|piece| Wanted { prefab: piece.prefab.clone(), pose: Some(piece.pose), moving: None })
            .collect();
        let data = pieces.iter().map(|piece| piece.data.clone()).collect();
        Ok(self.take(&wanted, Held { blueprint: Some(name.to_owned()), data, ..Held::default() }, graph)?)
    }

    /// Takes built pieces in hand, to move them together, if the rules allow that.
    pub fn pick_up(&mut self, graph: &mut Graph, pieces: &[PieceId]) -> bool {
        self.put_away(graph);
        self.pick_up_pieces(&self.with_points(pieces), true, graph)
    }

    /// Asks for some pieces to be removed, as one undo step, if the rules allow that.
    pub fn remove(&mut self, graph: &mut Graph, pieces: &[PieceId]) -> bool {
        self.ask_to_remove(&self.with_points(pieces), graph)
    }

    /// Asks for the game's own edits on the player's behalf, as one undo step.
    pub fn ask(&mut self, graph: &Graph, edits: Vec<Edit<D>>) -> bool {
        self.ask_as(Origin::Game, edits, graph)
    }

    /// Does what an action's key does, if that is enabled. [`Action::Confirm`] is a click.
    pub fn perform(&mut self, graph: &mut Graph, action: Action) {
        self.run(graph, &action.command());
    }

    /// The same for a command with arguments, which acts on the piece in hand or under the pointer.
    pub fn run(&mut self, graph: &mut Graph, command: &Command) {
        let action = command.action();
        self.solve(graph);
        match self.bench.order_for(command, &self.preferences.settings) {
            _ if !self.is_enabled(action) && action != Action::Confirm => {}
            Some(order) => self.obey(order, graph),
            None if *command == action.command() => self.obey(Order::Act(action), graph),
            None => self.run_on_pointed(command, graph),
        }
        self.solve(graph);
    }

    /// Whether the player has an action.
    #[doc(hidden)]
    pub fn is_enabled(&self, action: Action) -> bool {
        self.bench.is_enabled(action)
    }

    /// Holds an action such as [`Action::InvertSnap`] down for the player, or lets it go.
    pub fn set_held(&mut self, action: Action, held: bool) {
        _ = if held { self.bench.devices.forced.insert(action) } else { self.bench.devices.forced.remove(&action) };
    }

    /// The piece under the pointer.
    pub fn pointed_piece(&mut self, graph: &Graph) -> Option<PieceId> {
        self.pointed(graph).map(|pointed| pointed.piece)
    }

    fn with_points(&self, pieces: &[PieceId]) -> Vec<Pointed> {
        let mut seen = FxHashSet::default();
        let place = |piece: PieceId| Pointed {
            piece,
            point: self.building().piece(piece).map_or(DVec3::ZERO, |piece| piece.pose.point()),
        };
        pieces.iter().copied().filter(|&id| seen.insert(id)).map(place).collect()
    }
}
