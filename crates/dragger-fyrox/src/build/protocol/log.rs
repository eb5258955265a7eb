//! The order of accepted requests. A server numbers and keeps them, and a replica notices a repeat or a gap.

use super::edit::PieceId;
use super::messages::{Accepted, Objection};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// How many of the latest edits a server keeps for replicas that are behind, and a replica keeps beyond a gap.
const MOST_KEPT: usize = 20_000;

/// How far a world has come. Two worlds of one revision have the same pieces and purses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub(crate) count: u64,
    /// The latest request's ticket, which tells apart two histories of one length.
    mark: u64,
}

impl Revision {
    /// No server has it, so it is answered with the whole world.
    const UNKNOWN: Self = Self { count: u64::MAX, mark: 0 };

    fn then(self, mark: u64) -> Self {
        Self { count: self.count.wrapping_add(1), mark }
    }
}

/// How well a world knows its revision.
#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    /// Nothing has happened to it yet.
    Fresh,
    Sure,
    /// It was loaded from a save, so the next request is taken to follow that.
    Loaded,
    /// It has followed each request from this count on, but what came before is in doubt.
    Since(u64),
}

pub struct Log<D> {
    revision: Revision,
    knowledge: Knowledge,
    /// What this world has accepted as a server, the oldest first.
    recent: VecDeque<Accepted<D>>,
    /// What has arrived beyond a gap, by the count that it follows.
    early: BTreeMap<u64, Accepted<D>>,
    /// The weights of those two.
    recent_weight: usize,
    early_weight: usize,
}

fn weight<D>(accepted: &Accepted<D>) -> usize {
    accepted.edits.len() + 1
}

impl<D> Default for Log<D> {
    fn default() -> Self {
        Self {
            revision: Revision::default(),
            knowledge: Knowledge::Fresh,
            recent: VecDeque::new(),
            early: BTreeMap::new(),
            recent_weight: 0,
            early_weight: 0,
        }
    }
}

impl<D: Clone> Log<D> {
    /// The revision that the next accepted request follows.
    pub fn head(&self) -> Revision {
        self.revision
    }

    /// The same, as a replica reports it.
    pub fn revision(&self) -> Revision {
        if self.knowledge == Knowledge::Sure { self.revision } else { Revision::UNKNOWN }
    }

    /// Starts a new history, for a world that has been loaded from a save.
    pub fn restart(&mut self) {
        self.revision = self.revision.then(PieceId::random().0);
        self.knowledge = Knowledge::Loaded;
        self.recent.clear();
        self.recent_weight = 0;
    }

    /// Says that the world which was just loaded is the server's at a revision.
    pub fn arrive_at(&mut self, revision: Revision) {
        (self.revision, self.knowledge) = (revision, Knowledge::Sure);
    }

    /// Says that a request did not fit this world.
    pub fn doubt(&mut self) {
        self.knowledge = Knowledge::Since(self.revision.count);
    }

    /// Notes what this world has accepted as a server.
    pub fn record(&mut self, accepted: &Accepted<D>) {
        self.arrive_at(self.revision.then(accepted.ticket.0));
        self.recent_weight += weight(accepted);
        self.recent.push_back(accepted.clone());
        while self.recent_weight > MOST_KEPT {
            self.recent_weight -= self.recent.pop_front().as_ref().map_or(0, weight);
        }
    }

    /// What was accepted after a revision, if all of that is still kept.
    pub fn since(&self, revision: Revision) -> Option<Vec<Accepted<D>>> {
        let missed = usize::try_from(self.revision.count.checked_sub(revision.count)?).ok()?;
        let first = self.recent.len().checked_sub(missed)?;
        let start = self.recent.get(first).map_or(Some(self.revision), |accepted| accepted.follows);
        (start == Some(revision)).then(|| self.recent.range(first..).cloned().collect())
    }

    /// Takes in what a server has sent. [`next`](Self::next) gives it out in its turn, and never twice.
    pub fn receive(&mut self, accepted: &Accepted<D>) -> Result<(), Objection> {
        if self.knowledge == Knowledge::Loaded {
            self.revision = accepted.follows.unwrap_or(self.revision);
            self.doubt();
        }
        let follows = accepted.follows.unwrap_or(self.revision);
        if follows.count < self.revision.count {
            let was_missed = matches!(self.knowledge, Knowledge::Since(first) if follows.count < first);
            return if was_missed { Err(Objection::Behind) } else { Ok(()) };
        }
        let is_next = follows == self.revision;
        if is_next || self.early_weight < MOST_KEPT {
            self.early_weight += weight(accepted);
            let replaced = self.early.insert(follows.count, Accepted { follows: Some(follows), ..accepted.clone() });
            self.early_weight -= replaced.as_ref().map_or(0, weight);
        }
        if is_next { Ok(()) } else { Err(Objection::Behind) }
    }

    /// The request to apply now, if it has come.
    pub fn next(&mut self) -> Option<Accepted<D>> {
        while let Some(entry) = self.early.first_entry().filter(|entry| *entry.key() <= self.revision.count) {
            let accepted = entry.remove();
            self.early_weight -= weight(&accepted);
            if accepted.follows == Some(self.revision) {
                self.revision = self.revision.then(accepted.ticket.0);
                if self.knowledge == Knowledge::Fresh {
                    self.knowledge = Knowledge::Sure;
                }
                return Some(accepted);
            }
        }
        None
    }
}
