use super::edit::{Edit, PieceId};
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

/// How many edits can be undone, and how many may await an answer.
const MOST_KEPT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Player,
    Undo,
    Redo,
}

/// Why an edit was asked for, and the undo step that it is part of.
pub type Ticket = (Origin, u64);

/// The player's edits: those that the game has yet to take or to answer, and those that can be undone.
pub struct Ledger<D> {
    pub outbox: Vec<Edit<D>>,
    awaited: VecDeque<(PieceId, Discriminant<Edit<D>>, Ticket)>,
    undo: VecDeque<(u64, Edit<D>)>,
    redo: VecDeque<(u64, Edit<D>)>,
    steps: u64,
}

impl<D> Default for Ledger<D> {
    fn default() -> Self {
        Self { outbox: Vec::new(), awaited: VecDeque::new(), undo: VecDeque::new(), redo: VecDeque::new(), steps: 0 }
    }
}

fn push<T>(list: &mut VecDeque<T>, item: T) {
    list.push_back(item);
    if list.len() > MOST_KEPT {
        list.pop_front();
    }
}

impl<D: Clone> Ledger<D> {
    /// Asks for edits that are one undo step.
    pub fn request_all(&mut self, edits: impl IntoIterator<Item = Edit<D>>, origin: Origin) {
        self.steps += 1;
        for edit in edits {
            push(&mut self.awaited, (edit.piece(), discriminant(&edit), (origin, self.steps)));
            self.outbox.push(edit);
        }
    }

    /// Asks for the last edit to be undone, or redone.
    pub fn travel(&mut self, origin: Origin) {
        let list = if origin == Origin::Undo { &mut self.undo } else { &mut self.redo };
        let last = list.back().map(|(step, _)| *step);
        let edits: Vec<Edit<D>> =
            std::iter::from_fn(|| list.pop_back_if(|(step, _)| Some(*step) == last)).map(|(_, edit)| edit).collect();
        self.request_all(edits, origin);
    }

    /// Why the player asked for an edit that has now been answered. `None` if it is somebody else's.
    pub fn answer(&mut self, edit: &Edit<D>) -> Option<Ticket> {
        let index =
            self.awaited.iter().position(|(piece, kind, _)| (*piece, *kind) == (edit.piece(), discriminant(edit)))?;
        self.awaited.remove(index).map(|(.., ticket)| ticket)
    }

    pub fn applied(&mut self, (origin, step): Ticket, inverse: Edit<D>) {
        if origin == Origin::Player {
            self.redo.clear();
        }
        push(if origin == Origin::Undo { &mut self.redo } else { &mut self.undo }, (step, inverse));
    }

    /// An undo or a redo that the game refused can be tried again.
    pub fn refused(&mut self, (origin, step): Ticket, edit: Edit<D>) {
        match origin {
            Origin::Undo => push(&mut self.undo, (step, edit)),
            Origin::Redo => push(&mut self.redo, (step, edit)),
            Origin::Player => {}
        }
    }

    pub fn depth(&self) -> usize {
        let steps = || self.undo.iter().map(|(step, _)| step);
        self.undo.len() - steps().zip(steps().skip(1)).filter(|(a, b)| a == b).count()
    }
}
