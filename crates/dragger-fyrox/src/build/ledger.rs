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

/// The player's edits: those that the game has yet to take or to answer, and those that can be undone.
pub struct Ledger<D> {
    pub outbox: Vec<Edit<D>>,
    awaited: VecDeque<(PieceId, Discriminant<Edit<D>>, Origin)>,
    undo: VecDeque<Edit<D>>,
    redo: VecDeque<Edit<D>>,
}

impl<D> Default for Ledger<D> {
    fn default() -> Self {
        Self { outbox: Vec::new(), awaited: VecDeque::new(), undo: VecDeque::new(), redo: VecDeque::new() }
    }
}

fn push<T>(list: &mut VecDeque<T>, item: T) {
    list.push_back(item);
    if list.len() > MOST_KEPT {
        list.pop_front();
    }
}

impl<D: Clone> Ledger<D> {
    pub fn request(&mut self, edit: Edit<D>, origin: Origin) {
        push(&mut self.awaited, (edit.piece(), discriminant(&edit), origin));
        self.outbox.push(edit);
    }

    /// Asks for the last edit to be undone, or redone.
    pub fn travel(&mut self, origin: Origin) {
        let edit = if origin == Origin::Undo { self.undo.pop_back() } else { self.redo.pop_back() };
        edit.into_iter().for_each(|edit| self.request(edit, origin));
    }

    /// Why the player asked for an edit that has now been answered. `None` if it is somebody else's.
    pub fn answer(&mut self, edit: &Edit<D>) -> Option<Origin> {
        let index =
            self.awaited.iter().position(|(piece, kind, _)| (*piece, *kind) == (edit.piece(), discriminant(edit)))?;
        self.awaited.remove(index).map(|(.., origin)| origin)
    }

    pub fn applied(&mut self, origin: Origin, inverse: Edit<D>) {
        if origin == Origin::Player {
            self.redo.clear();
        }
        push(if origin == Origin::Undo { &mut self.redo } else { &mut self.undo }, inverse);
    }

    /// An undo or a redo that the game refused can be tried again.
    pub fn refused(&mut self, origin: Origin, edit: Edit<D>) {
        match origin {
            Origin::Undo => push(&mut self.undo, edit),
            Origin::Redo => push(&mut self.redo, edit),
            Origin::Player => {}
        }
    }

    pub fn depth(&self) -> usize {
        self.undo.len()
    }
}
