//! What the authority remembers of accepted requests, so that it can tell a true undo from a claim.

use crate::build::protocol::Ticket;
use crate::build::protocol::{Charge, Edit, PiecePose, Ride};
use fyrox::fxhash::FxHashMap;
use std::collections::VecDeque;

/// How many edits a player can undo.
pub const MOST_KEPT: usize = 10_000;

/// How to take one edit back.
#[derive(Clone)]
pub struct Reversal<D> {
    pub edit: Edit<D>,
    pub ride: Option<Ride>,
    pub charges: Vec<Charge>,
    /// The damage that the request left the piece with. With any other, this no longer holds.
    pub damage: u32,
    /// For an edit that nobody asked for, where it left the piece. No rule is asked about taking it back from there.
    pub followed: Option<Option<PiecePose>>,
}

/// One player's requests, the oldest first, and how many edits they have.
type Pages<D> = (VecDeque<(Ticket, Vec<Reversal<D>>)>, usize);

pub struct Journal<D>(FxHashMap<Option<String>, Pages<D>>);

impl<D> Default for Journal<D> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<D> Journal<D> {
    pub fn find(&self, player: &Option<String>, ticket: Ticket) -> &[Reversal<D>] {
        let page = self.0.get(player).and_then(|(pages, _)| pages.iter().rfind(|(other, _)| *other == ticket));
        page.map_or(&[], |(_, reversals)| reversals)
    }

    /// Notes a request. The one that it `spends` cannot be taken back again.
    pub fn note(
        &mut self,
        player: &Option<String>,
        ticket: Ticket,
        spends: Option<Ticket>,
        reversals: Vec<Reversal<D>>,
    ) {
        let (pages, count) = self.0.entry(player.clone()).or_default();
        let spent = spends
            .and_then(|spent| pages.iter().rposition(|(other, _)| *other == spent))
            .and_then(|place| pages.remove(place));
        *count = *count + reversals.len() - spent.map_or(0, |(_, reversals)| reversals.len());
        pages.extend((!reversals.is_empty()).then_some((ticket, reversals)));
        // Twice the player's own history, which has both an undo list and a redo list.
        while *count > 2 * MOST_KEPT && pages.len() > 1 {
            *count -= pages.pop_front().map_or(0, |(_, reversals)| reversals.len());
        }
    }
}
