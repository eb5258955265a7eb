use super::cost::Payment;
use super::edit::{Edit, PieceId};
use super::messages::{Origin, Request, Ticket};
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

/// How many edits can be undone.
pub const MOST_KEPT: usize = 10_000;
/// How many bare edits, or requests, may await an answer.
const MOST_AWAITED: usize = 1000;

/// How long a request waits for its answer before it is sent again, in seconds.
const PATIENCE: f64 = 2.0;
/// After a longer frame than this, the answer may only be waiting to be read.
const LONGEST_FRAME: f64 = 0.25;

/// Which request an edit is part of, and why it was asked for.
pub type Source = (Ticket, Origin);

/// A request that has no answer yet.
pub struct Awaited<D> {
    pub request: Request<D>,
    /// What it is expected to cost.
    pub payments: Vec<Payment>,
    /// The seconds until it is sent again.
    patience: f64,
    /// It was last sent before its time, which is allowed only once in a row.
    was_hurried: bool,
}

/// The player's requests: those that the game has yet to take or to answer, and those that can be undone.
pub struct Ledger<D> {
    pub outbox: Vec<Awaited<D>>,
    pub awaited: VecDeque<Awaited<D>>,
    /// Those that were taken as bare edits.
    bare: VecDeque<(PieceId, Discriminant<Edit<D>>, Source)>,
    undo: VecDeque<(Ticket, Edit<D>)>,
    redo: VecDeque<(Ticket, Edit<D>)>,
    /// Undos and redos that wait for earlier answers. An undo is `true`.
    deferred: VecDeque<bool>,
    /// The step that was last refused. A second refusal drops it.
    stuck: Option<Ticket>,
}

impl<D> Default for Ledger<D> {
    fn default() -> Self {
        let (outbox, awaited, bare, undo, redo, deferred, stuck) = Default::default();
        Self { outbox, awaited, bare, undo, redo, deferred, stuck }
    }
}

fn push<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    if list.len() > most {
        list.pop_front();
    }
}

impl<D: Clone> Ledger<D> {
    pub fn ask(&mut self, request: Request<D>, payments: Vec<Payment>) {
        self.outbox.extend((!request.edits.is_empty()).then_some(Awaited {
            request,
            payments,
            patience: 0.0,
            was_hurried: false,
        }));
    }

    /// The new requests, and those that are due to be sent again.
    pub fn take_requests(&mut self) -> Vec<Request<D>> {
        self.outbox.drain(..).for_each(|asked| push(&mut self.awaited, asked, MOST_AWAITED));
        let (mut requests, mut after) = (Vec::new(), None);
        for asked in &mut self.awaited {
            if asked.patience <= 0.0 {
                asked.patience = PATIENCE;
                requests.push(Request { after, ..asked.request.clone() });
            }
            after = Some(asked.request.ticket);
        }
        requests
    }

    pub fn pass_time(&mut self, seconds: f64) {
        for asked in self.awaited.iter_mut().filter(|asked| asked.patience > 0.0) {
            asked.patience -= seconds.min(LONGEST_FRAME);
            asked.was_hurried &= asked.patience > 0.0;
        }
    }

    /// Has the requests that await an answer sent again at once, because one of them seems to be lost.
    pub fn hurry(&mut self) {
        for asked in self.awaited.iter_mut().filter(|asked| !asked.was_hurried) {
            (asked.patience, asked.was_hurried) = (0.0, true);
        }
    }

    /// Forgets what can be undone, but not what awaits an answer.
    pub fn forget_history(&mut self) {
        self.undo.clear();
        self.redo.clear();
        self.deferred.clear();
    }

    pub fn take_edits(&mut self) -> Vec<Edit<D>> {
        let mut edits = Vec::new();
        for Request { ticket, origin, edits: own, .. } in self.outbox.drain(..).map(|asked| asked.request) {
            own.iter().for_each(|edit| {
                push(&mut self.bare, (edit.piece(), discriminant(edit), (ticket, origin)), MOST_AWAITED)
            });
            edits.extend(own);
        }
        edits
    }

    pub fn unanswered(&self) -> impl Iterator<Item = &Awaited<D>> {
        self.awaited.iter().chain(&self.outbox)
    }

    /// Asks for the last step to be undone or redone. With `in_turn`, that waits until it is known which step was last.
    pub fn travel(&mut self, is_undo: bool, in_turn: bool) {
        if in_turn && self.unanswered().next().is_some() {
            self.hurry();
            return push(&mut self.deferred, is_undo, MOST_AWAITED);
        }
        let list = if is_undo { &mut self.undo } else { &mut self.redo };
        let Some(&(last, _)) = list.back() else { return };
        let edits = std::iter::from_fn(|| list.pop_back_if(|(step, _)| *step == last)).map(|(_, edit)| edit).collect();
        self.ask(Request::new(if is_undo { Origin::Undo(last) } else { Origin::Redo(last) }, edits), Vec::new());
    }

    /// Goes on with an undo or a redo that was waiting.
    pub fn resume(&mut self) {
        while self.unanswered().next().is_none()
            && let Some(is_undo) = self.deferred.pop_front()
        {
            self.travel(is_undo, true);
        }
    }

    /// The request that has now been answered. `None` if it is somebody else's.
    pub fn answer(&mut self, ticket: Ticket) -> Option<Request<D>> {
        let place = self.awaited.iter().position(|asked| asked.request.ticket == ticket)?;
        self.awaited.remove(place).map(|asked| asked.request)
    }

    /// The same for a bare edit.
    pub fn answer_edit(&mut self, edit: &Edit<D>) -> Option<Source> {
        let place =
            self.bare.iter().position(|(piece, kind, _)| (*piece, *kind) == (edit.piece(), discriminant(edit)))?;
        self.bare.remove(place).map(|(.., source)| source)
    }

    pub fn applied(&mut self, (ticket, origin): Source, inverse: Edit<D>) {
        if origin.reverses().is_none() {
            self.redo.clear();
        }
        self.stuck = None;
        push(
            if matches!(origin, Origin::Undo(_)) { &mut self.redo } else { &mut self.undo },
            (ticket, inverse),
            MOST_KEPT,
        );
    }

    /// An undo or a redo that was refused can be tried again.
    pub fn refused(&mut self, origin: Origin, edit: Edit<D>) {
        match origin {
            Origin::Undo(step) => push(&mut self.undo, (step, edit), MOST_KEPT),
            Origin::Redo(step) => push(&mut self.redo, (step, edit), MOST_KEPT),
            _ => {}
        }
    }

    /// Whether a step has now been refused twice running.
    pub fn gives_up_on(&mut self, step: Ticket) -> bool {
        self.stuck.replace(step) == Some(step)
    }

    /// Forgets what somebody else's edits have made it wrong to take back: everything about a piece that
    /// came or went, and otherwise edits of the same kind.
    pub fn overtaken_by(&mut self, edits: &[Edit<D>]) {
        let kind = |edit: &Edit<D>| matches!(edit, Edit::Move(..) | Edit::SetData(..)).then(|| discriminant(edit));
        let others = edits.iter().filter(|edit| !matches!(edit, Edit::Ride(..)));
        let keys: fyrox::fxhash::FxHashSet<(PieceId, Option<Discriminant<Edit<D>>>)> =
            others.map(|edit| (edit.piece(), kind(edit))).collect();
        let stands =
            |edit: &Edit<D>| !keys.contains(&(edit.piece(), None)) && !keys.contains(&(edit.piece(), kind(edit)));
        self.undo.retain(|(_, edit)| stands(edit));
        self.redo.retain(|(_, edit)| stands(edit));
        self.awaited
            .iter_mut()
            .filter(|asked| asked.request.origin.reverses().is_some())
            .for_each(|asked| asked.request.edits.retain(stands));
    }

    pub fn depth(&self) -> usize {
        let steps = || self.undo.iter().map(|(step, _)| step);
        self.undo.len() - steps().zip(steps().skip(1)).filter(|(a, b)| a == b).count()
    }
}
