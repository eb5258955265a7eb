use crate::build::authority::journal::MOST_KEPT;
use crate::build::protocol::Payment;
use crate::build::protocol::{Edit, PieceId};
use crate::build::protocol::{Origin, Request, Ticket};
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

/// How many requests may await an answer.
const MOST_AWAITED: usize = 1000;

/// How long a request waits for its answer before it is sent again, in seconds.
const PATIENCE: f64 = 2.0;
/// After a longer frame than this, the answer may only be waiting to be read.
const LONGEST_FRAME: f64 = 0.25;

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

#[derive(Clone, Copy, PartialEq)]
pub enum Travel {
    Undo,
    Redo,
}

/// The player's requests: those that the game has yet to take or to answer, and those that can be undone.
pub struct RequestHistory<D> {
    pub outbox: Vec<Awaited<D>>,
    pub awaited: VecDeque<Awaited<D>>,
    undo: VecDeque<(Ticket, Edit<D>)>,
    redo: VecDeque<(Ticket, Edit<D>)>,
    /// Undos and redos that wait for earlier answers.
    deferred: VecDeque<Travel>,
    /// The step that was last refused. A second refusal drops it.
    stuck: Option<Ticket>,
}

impl<D> Default for RequestHistory<D> {
    fn default() -> Self {
        Self {
            outbox: Vec::new(),
            awaited: VecDeque::new(),
            undo: VecDeque::new(),
            redo: VecDeque::new(),
            deferred: VecDeque::new(),
            stuck: None,
        }
    }
}

fn push<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    if list.len() > most {
        list.pop_front();
    }
}

impl<D: Clone> RequestHistory<D> {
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

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.awaited.iter().any(|asked| asked.request.ticket == ticket)
    }

    pub fn unanswered(&self) -> impl Iterator<Item = &Awaited<D>> {
        self.awaited.iter().chain(&self.outbox)
    }

    /// Asks for the last step to be undone or redone, once it is known which step was last.
    pub fn travel(&mut self, way: Travel) {
        if self.unanswered().next().is_some() {
            self.hurry();
            return push(&mut self.deferred, way, MOST_AWAITED);
        }
        let is_undo = way == Travel::Undo;
        let list = if is_undo { &mut self.undo } else { &mut self.redo };
        let Some(&(last, _)) = list.back() else { return };
        let edits = std::iter::from_fn(|| list.pop_back_if(|(step, _)| *step == last)).map(|(_, edit)| edit).collect();
        self.ask(Request::new(if is_undo { Origin::Undo(last) } else { Origin::Redo(last) }, edits), Vec::new());
    }

    /// Goes on with an undo or a redo that was waiting.
    pub fn resume(&mut self) {
        while self.unanswered().next().is_none()
            && let Some(way) = self.deferred.pop_front()
        {
            self.travel(way);
        }
    }

    /// The request that has now been answered. `None` if it is somebody else's.
    pub fn answer(&mut self, ticket: Ticket) -> Option<Request<D>> {
        let place = self.awaited.iter().position(|asked| asked.request.ticket == ticket)?;
        self.awaited.remove(place).map(|asked| asked.request)
    }

    pub fn applied(&mut self, ticket: Ticket, origin: Origin, inverse: Edit<D>) {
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
    /// came, went or was damaged, and otherwise edits of the same kind.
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
