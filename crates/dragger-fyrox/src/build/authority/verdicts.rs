//! What a server has said to each request, so that it judges none twice and none out of its turn.

use crate::build::protocol::Fault;
use crate::build::protocol::Revision;
use crate::build::protocol::{Objection, Request, Ticket};
use fyrox::fxhash::FxHashMap;
use std::collections::VecDeque;

/// How many of each player's requests are remembered. That is ten times as many as can await an answer.
const MOST_KEPT: usize = 10_000;

#[derive(Default)]
struct OfPlayer {
    by_ticket: FxHashMap<Ticket, Result<Revision, Fault>>,
    /// The oldest first.
    order: VecDeque<Ticket>,
}

#[derive(Default)]
pub struct Verdicts(FxHashMap<Option<String>, OfPlayer>);

impl Verdicts {
    /// Refuses a request that is not to be judged now. One that was refused before gets the same answer.
    pub fn check_turn<D>(&self, player: &Option<String>, request: &Request<D>) -> Result<(), Fault> {
        let verdict = |ticket: Ticket| self.0.get(player)?.by_ticket.get(&ticket);
        match verdict(request.ticket) {
            Some(Ok(revision)) => Err(Objection::Answered(*revision).into()),
            Some(Err(fault)) => Err(fault.clone()),
            None if request.after.is_some_and(|earlier| verdict(earlier).is_none()) => Err(Objection::Early.into()),
            None => Ok(()),
        }
    }

    pub fn note(&mut self, player: &Option<String>, ticket: Ticket, verdict: Result<Revision, Fault>) {
        let OfPlayer { by_ticket, order } = self.0.entry(player.clone()).or_default();
        by_ticket.insert(ticket, verdict);
        order.push_back(ticket);
        if order.len() > MOST_KEPT {
            order.pop_front().into_iter().for_each(|oldest| _ = by_ticket.remove(&oldest));
        }
    }
}
