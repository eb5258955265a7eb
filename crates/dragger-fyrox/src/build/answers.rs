//! Build mode's requests and bare edits, and what answers them.

use super::catching_up::{CatchUp, Progress};
use super::edit::{Edit, EditError, PieceId};
use super::messages::{Accepted, Objection, Origin, Refused, Request};
use super::mode::BuildMode;
use super::stand_ins::StandIns;
use dragger_core::{Bounds, Player};
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;

impl<D: Clone + Default> BuildMode<D> {
    /// What the player has asked for since the last call. Answer each, now or when a server has, with [`accept`](Self::accept)
    /// or [`refused`](Self::refused), or with [`submit`](Self::submit) if this game is the authority. Until then its pieces are ghosts.
    ///
    /// One that has had no answer for two seconds is given again.
    pub fn take_requests(&mut self) -> Vec<Request<D>> {
        self.uses_requests = true;
        self.ledger.take_requests()
    }

    /// [`Authority::submit`](super::Authority::submit), for a game that is its own server. The player may be this one or another.
    pub fn submit(&mut self, scene: &mut Scene, player: &Player, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(scene, Some(player), request)
    }

    /// [`Authority::impose`](super::Authority::impose), likewise.
    pub fn impose(&mut self, scene: &mut Scene, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(scene, None, request)
    }

    /// [`Authority::ground_changed`](super::Authority::ground_changed), likewise.
    pub fn ground_changed(&mut self, scene: &mut Scene, region: &Bounds) -> Option<Accepted<D>> {
        let accepted = self.as_the_world_is(scene, |mode, scene| mode.authority.ground_changed(scene, region))?;
        self.note(&mut scene.graph, &accepted, Vec::new());
        Some(accepted)
    }

    /// [`Authority::accept`](super::Authority::accept), whoever asked. If this player did, they can undo it.
    pub fn accept(&mut self, scene: &mut Scene, accepted: &Accepted<D>) -> Result<(), Objection> {
        let progress = self.as_the_world_is(scene, |mode, scene| mode.authority.receive(scene, accepted));
        self.note_progress(&mut scene.graph, progress)
    }

    /// [`Authority::catch_up`](super::Authority::catch_up). If that brings the whole world, the hand and the history are emptied.
    pub fn catch_up(&mut self, scene: &mut Scene, missed: CatchUp<D>) -> Result<(), Objection> {
        let progress = self.as_the_world_is(scene, |mode, scene| mode.authority.receive_missed(scene, missed));
        self.note_progress(&mut scene.graph, progress)
    }

    fn note_progress(&mut self, graph: &mut Graph, progress: Progress<D>) -> Result<(), Objection> {
        if progress.is_reloaded {
            self.put_away(graph);
            self.ledger.forget_history();
        }
        progress.applied.into_iter().for_each(|applied| self.note(graph, &applied.accepted, applied.inverses));
        self.show_pending(graph);
        progress.outcome
    }

    /// Shows the player why a request was refused. An undo can be tried again, and is passed over if it is refused twice.
    pub fn refused(&mut self, refused: &Refused) {
        match refused.objection {
            Objection::Early => return self.ledger.hurry(),
            // Its acceptance is on its way, unless it came as part of a whole world.
            Objection::Answered(revision) => {
                if revision.count <= self.building().log.head().count {
                    self.ledger.answer(refused.ticket);
                    self.ledger.resume();
                }
                return;
            }
            _ => {}
        }
        let Some(Request { origin, edits, .. }) = self.ledger.answer(refused.ticket) else { return };
        let is_dropped = origin.reverses().is_some_and(|step| self.ledger.gives_up_on(step));
        edits.into_iter().rev().filter(|_| !is_dropped).for_each(|edit| self.ledger.refused(origin, edit));
        let what = match origin {
            Origin::Undo(_) => "Cannot undo: ",
            Origin::Redo(_) => "Cannot redo: ",
            _ => "",
        };
        self.notify(&format!("{what}{refused}{}", if is_dropped { ". That step is passed over" } else { "" }));
        self.ledger.resume();
    }

    /// The same as [`take_requests`](Self::take_requests), as bare edits that no [`Authority`](super::Authority) judges. Nothing is paid, drops or
    /// collapses, and undo is not put to the rules. Answer each with [`apply`](Self::apply) or [`refuse`](Self::refuse).
    pub fn take_edits(&mut self) -> Vec<Edit<D>> {
        self.ledger.take_edits()
    }

    /// Makes a bare edit. If this player asked for it, they can undo it.
    pub fn apply(&mut self, scene: &mut Scene, edit: Edit<D>) -> Result<(), EditError> {
        let (source, edits) = (self.ledger.answer_edit(&edit), [edit.clone()]);
        self.let_go_of(&mut scene.graph, &edits);
        if source.is_none() && matches!(edit, Edit::Remove(_)) {
            self.ledger.overtaken_by(&edits);
        }
        let inverse = self.authority.building.apply(scene, edit)?;
        source.into_iter().for_each(|source| self.ledger.applied(source, inverse.clone()));
        self.solve(&mut scene.graph);
        Ok(())
    }

    /// Vetoes a bare edit, and shows the player why.
    pub fn refuse(&mut self, edit: Edit<D>, reason: &str) {
        match self.ledger.answer_edit(&edit) {
            // The piece has gone meanwhile, so trying again cannot help.
            Some(_) if !matches!(edit, Edit::Place(_)) && self.building().piece(edit.piece()).is_none() => {}
            Some((_, origin)) => self.ledger.refused(origin, edit),
            // Another player's removal of it was taken for this one's answer.
            None if matches!(edit, Edit::Remove(_)) => self.ledger.overtaken_by(&[edit]),
            None => {}
        }
        self.notify(reason);
    }

    fn decide(
        &mut self,
        scene: &mut Scene,
        player: Option<&Player>,
        request: Request<D>,
    ) -> Result<Accepted<D>, Refused> {
        match self.as_the_world_is(scene, |mode, scene| mode.authority.decide(scene, player, request, &[])) {
            Ok((accepted, inverses)) => {
                self.note(&mut scene.graph, &accepted, inverses);
                Ok(accepted)
            }
            Err(refused) => {
                player
                    .filter(|player| player.name == self.player.name)
                    .into_iter()
                    .for_each(|_| self.refused(&refused));
                Err(refused)
            }
        }
    }

    /// Makes a call with no ghosts in the way, and with the pieces that are in hand back in their places.
    fn as_the_world_is<R>(&mut self, scene: &mut Scene, call: impl FnOnce(&mut Self, &mut Scene) -> R) -> R {
        self.authority.settings = self.preferences.settings;
        self.pending.show(std::iter::empty(), &mut scene.graph, &mut self.authority.building);
        self.hand.iter().for_each(|hand| hand.set_aside(&mut scene.graph, &mut self.authority.building, false));
        let result = call(self, scene);
        self.hand.iter().for_each(|hand| hand.set_aside(&mut scene.graph, &mut self.authority.building, true));
        result
    }

    fn note(&mut self, graph: &mut Graph, accepted: &Accepted<D>, inverses: Vec<Edit<D>>) {
        self.let_go_of(graph, &accepted.edits);
        match (accepted.player == self.player.name).then(|| self.ledger.answer(accepted.ticket)).flatten() {
            Some(asked) => {
                inverses.into_iter().for_each(|inverse| self.ledger.applied((asked.ticket, asked.origin), inverse))
            }
            None => self.ledger.overtaken_by(&accepted.edits),
        }
        self.ledger.resume();
        self.show_pending(graph);
    }

    pub(super) fn show_pending(&mut self, graph: &mut Graph) {
        self.pending.show(self.ledger.awaited.iter(), graph, &mut self.authority.building);
    }

    /// Empties the hand if some edits move or remove what is in it.
    fn let_go_of(&mut self, graph: &mut Graph, edits: &[Edit<D>]) {
        let moving: fyrox::fxhash::FxHashSet<PieceId> = self.hand.iter().flat_map(StandIns::moving).collect();
        if edits.iter().any(|edit| !matches!(edit, Edit::SetData(..)) && moving.contains(&edit.piece())) {
            self.put_away(graph);
        }
    }
}
