//! Build mode's requests, and what answers them.

use super::BuildMode;
use super::hand::StandIns;
use crate::build::authority::{Applied, Asker, CatchUp, Progress};
use crate::build::protocol::{Accepted, Edit, Objection, Origin, PieceId, Player, Refused, Request};
use dragger_core::Bounds;
use fyrox::fxhash::FxHashSet;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// What the player has asked for since the last call. Answer each, now or when a server has, with [`accept`](Self::accept)
    /// or [`refused`](Self::refused), or with [`submit`](Self::submit) if this game is the authority. Until then its pieces are ghosts.
    ///
    /// One that has had no answer for two seconds is given again. Until the first call, build mode answers its own.
    pub fn take_requests(&mut self) -> Vec<Request<D>> {
        (self.answers_itself, self.lends_settings) = (false, false);
        self.history.take_requests()
    }

    /// Is its own server, for a game with one player. An answer may let a waiting undo go on.
    pub(super) fn answer_own_requests(&mut self, graph: &mut Graph) {
        while self.answers_itself && !self.history.outbox.is_empty() {
            let player = self.player.clone();
            for request in self.history.take_requests() {
                _ = self.decide(graph, Asker::Own(&player), request);
            }
        }
    }

    /// [`Authority::submit`](crate::build::Authority::submit), for a game that is its own server. The player may be this one or another.
    pub fn submit(&mut self, scene: &mut Scene, player: &Player, request: Request<D>) -> Result<Accepted<D>, Refused> {
        let is_own = player.name == self.player.name && self.history.awaits(request.ticket);
        self.decide(&mut scene.graph, if is_own { Asker::Own(player) } else { Asker::Other(player) }, request)
    }

    /// [`Authority::impose`](crate::build::Authority::impose), likewise.
    pub fn impose(&mut self, scene: &mut Scene, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(&mut scene.graph, Asker::Game, request)
    }

    /// Takes points from a piece's health, as the game's own request. With none left, it is destroyed and nothing is refunded.
    pub fn damage(&mut self, scene: &mut Scene, piece: PieceId, points: u32) -> Result<Accepted<D>, Refused> {
        let points = i32::try_from(points).unwrap_or(i32::MAX);
        self.impose(scene, Request::new(Origin::Game, vec![Edit::Damage(piece, points)]))
    }

    /// [`Authority::ground_changed`](crate::build::Authority::ground_changed), likewise.
    pub fn ground_changed(&mut self, scene: &mut Scene, region: &Bounds) -> Option<Accepted<D>> {
        let accepted = self.as_the_world_is(&mut scene.graph, |mode, graph| mode.authority.let_fall(graph, region))?;
        self.note(&mut scene.graph, &accepted, Vec::new());
        Some(accepted)
    }

    /// [`Authority::accept`](crate::build::Authority::accept), whoever asked. If this player did, they can undo it.
    pub fn accept(&mut self, scene: &mut Scene, accepted: &Accepted<D>) -> Result<(), Objection> {
        let progress = self.as_the_world_is(&mut scene.graph, |mode, graph| mode.authority.receive(graph, accepted));
        self.note_progress(&mut scene.graph, progress)
    }

    /// [`Authority::catch_up`](crate::build::Authority::catch_up). If that brings the whole world, the hand and the history are emptied.
    pub fn catch_up(&mut self, scene: &mut Scene, missed: CatchUp<D>) -> Result<(), Objection> {
        let progress =
            self.as_the_world_is(&mut scene.graph, |mode, graph| mode.authority.receive_missed(graph, missed));
        self.note_progress(&mut scene.graph, progress)
    }

    fn note_progress(&mut self, graph: &mut Graph, progress: Progress<D>) -> Result<(), Objection> {
        if progress.is_reloaded {
            self.put_away(graph);
            self.history.forget_history();
        }
        progress.applied.into_iter().for_each(|applied| self.note(graph, &applied.accepted, applied.inverses));
        self.show_pending(graph);
        progress.outcome
    }

    /// Shows the player why a request was refused. An undo can be tried again, and is passed over if it is refused twice.
    pub fn refused(&mut self, refused: &Refused) {
        match refused.objection {
            Objection::Early => return self.history.hurry(),
            // Its acceptance is on its way, unless it came as part of a whole world.
            Objection::Answered(revision) => {
                if revision.count <= self.building().log.head().count {
                    self.history.answer(refused.ticket);
                    self.history.resume();
                }
                return;
            }
            _ => {}
        }
        let Some(Request { origin, edits, .. }) = self.history.answer(refused.ticket) else { return };
        let is_dropped = origin.reverses().is_some_and(|step| self.history.gives_up_on(step));
        edits.into_iter().rev().filter(|_| !is_dropped).for_each(|edit| self.history.refused(origin, edit));
        let what = match origin {
            Origin::Undo(_) => "Cannot undo: ",
            Origin::Redo(_) => "Cannot redo: ",
            _ => "",
        };
        self.refuse(&format!("{what}{refused}{}", if is_dropped { ". That step is passed over" } else { "" }));
        self.history.resume();
    }

    fn decide(&mut self, graph: &mut Graph, asker: Asker, request: Request<D>) -> Result<Accepted<D>, Refused> {
        match self.as_the_world_is(graph, |mode, graph| mode.authority.decide(graph, asker, request, &[])) {
            Ok(Applied { accepted, inverses }) => {
                self.note(graph, &accepted, inverses);
                Ok(accepted)
            }
            Err(refused) => {
                if asker.player().is_some_and(|player| player.name == self.player.name) {
                    self.refused(&refused);
                }
                Err(refused)
            }
        }
    }

    /// Makes a call with no ghosts in the way, and with the pieces that are in hand back in their places.
    fn as_the_world_is<R>(&mut self, graph: &mut Graph, call: impl FnOnce(&mut Self, &mut Graph) -> R) -> R {
        self.pending.show(std::iter::empty(), graph, &mut self.authority.building);
        self.hand.iter().for_each(|hand| hand.set_aside(graph, &mut self.authority.building, false));
        let result = call(self, graph);
        self.hand.iter().for_each(|hand| hand.set_aside(graph, &mut self.authority.building, true));
        result
    }

    fn note(&mut self, graph: &mut Graph, accepted: &Accepted<D>, inverses: Vec<Edit<D>>) {
        self.let_go_of(graph, &accepted.edits);
        match (accepted.player == self.player.name).then(|| self.history.answer(accepted.ticket)).flatten() {
            Some(asked) => {
                inverses.into_iter().for_each(|inverse| self.history.applied(asked.ticket, asked.origin, inverse))
            }
            None => self.history.overtaken_by(&accepted.edits),
        }
        self.history.resume();
        self.show_pending(graph);
    }

    pub(crate) fn show_pending(&mut self, graph: &mut Graph) {
        self.pending.show(self.history.awaited.iter(), graph, &mut self.authority.building);
    }

    /// Empties the hand if some edits move or remove what is in it.
    fn let_go_of(&mut self, graph: &mut Graph, edits: &[Edit<D>]) {
        let moving: FxHashSet<PieceId> = self.hand.iter().flat_map(StandIns::moving).collect();
        if edits.iter().any(|edit| {
            !matches!(edit, Edit::SetData(..) | Edit::Damage(..) | Edit::Repair(_)) && moving.contains(&edit.piece())
        }) {
            self.put_away(graph);
        }
    }
}
