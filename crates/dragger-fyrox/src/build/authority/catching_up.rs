//! Keeping a replica in step with its server, on a network that repeats, drops and reorders.

use super::{Applied, Authority};
use crate::build::protocol::Cost;
use crate::build::protocol::Edit;
use crate::build::protocol::Revision;
use crate::build::protocol::{Accepted, Objection, VERSION};
use crate::build::world::save::SavedBuild;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use serde::{Deserialize, Serialize};

/// What brings a replica from its [`Revision`] to the server's. It is a serde value, like the other messages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CatchUp<D> {
    version: u32,
    news: News<D>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum News<D> {
    Missed(Vec<Accepted<D>>),
    /// For one that has just joined, or is too far behind.
    World {
        since: Revision,
        revision: Revision,
        built: SavedBuild<D>,
        cost: Option<Cost>,
    },
}

/// What came of a message from the server.
pub(crate) struct Progress<D> {
    pub applied: Vec<Applied<D>>,
    pub is_reloaded: bool,
    pub outcome: Result<(), Objection>,
}

impl<D: Clone + Default + 'static> Authority<D> {
    /// How far this world has come. A player sends it to the server on joining, and then about once a second.
    pub fn revision(&self) -> Revision {
        self.building.log.revision()
    }

    /// What a player who has reported a revision lacks, if anything. Send it to them.
    pub fn missed_since(&self, graph: &Graph, revision: Revision) -> Option<CatchUp<D>> {
        let news = match self.building.log.since(revision) {
            Some(missed) if missed.is_empty() => return None,
            Some(missed) => News::Missed(missed),
            None => News::World {
                since: revision,
                revision: self.building.log.head(),
                built: self.building.save(graph),
                cost: self.cost.clone(),
            },
        };
        Some(CatchUp { version: VERSION, news })
    }

    /// Applies what another authority has accepted. A repeat changes nothing.
    ///
    /// One that comes too soon is kept for its turn, with [`Objection::Behind`]. After any error, report the [`revision`](Self::revision).
    pub fn accept(&mut self, scene: &mut Scene, accepted: &Accepted<D>) -> Result<(), Objection> {
        self.receive(&mut scene.graph, accepted).outcome
    }

    /// Applies what the server's [`missed_since`](Self::missed_since) gave. One that is out of date changes nothing.
    pub fn catch_up(&mut self, scene: &mut Scene, missed: CatchUp<D>) -> Result<(), Objection> {
        self.receive_missed(&mut scene.graph, missed).outcome
    }

    pub(crate) fn receive(&mut self, graph: &mut Graph, accepted: &Accepted<D>) -> Progress<D> {
        let outcome = check_version(accepted.version).and_then(|()| self.building.log.receive(accepted));
        self.go_on(graph, outcome)
    }

    pub(crate) fn receive_missed(&mut self, graph: &mut Graph, CatchUp { version, news }: CatchUp<D>) -> Progress<D> {
        if let Err(objection) = check_version(version) {
            return self.go_on(graph, Err(objection));
        }
        match news {
            News::Missed(missed) => {
                let mut all = self.go_on(graph, Ok(()));
                for accepted in &missed {
                    let Progress { applied, outcome, .. } = self.receive(graph, accepted);
                    all.applied.extend(applied);
                    all.outcome = all.outcome.and(outcome);
                }
                all
            }
            News::World { since, .. } if since != self.revision() => self.go_on(graph, Ok(())),
            News::World { revision, built, cost, .. } => {
                if let Err(error) = self.building.replace_all(graph, built) {
                    return self.go_on(graph, Err(error.into()));
                }
                self.cost = cost;
                self.building.log.arrive_at(revision);
                Progress { is_reloaded: true, ..self.go_on(graph, Ok(())) }
            }
        }
    }

    /// Applies the requests whose turn has come. An edit that does not fit this world is left out.
    fn go_on(&mut self, graph: &mut Graph, outcome: Result<(), Objection>) -> Progress<D> {
        let mut progress = Progress { applied: Vec::new(), is_reloaded: false, outcome };
        while let Some(accepted) = self.building.log.next() {
            let mut inverses = Vec::new();
            for (result, edit) in self.follow(graph, &accepted).into_iter().zip(&accepted.edits) {
                match result {
                    // Taking a piece back ends its ride.
                    Ok(_) if matches!(edit, Edit::Ride(..)) => {}
                    Ok(inverse) => inverses.push(inverse),
                    Err(objection) => {
                        self.building.log.doubt();
                        progress.outcome = progress.outcome.and(Err(objection));
                    }
                }
            }
            progress.applied.push(Applied { accepted, inverses });
        }
        progress
    }
}

pub(crate) fn check_version(version: u32) -> Result<(), Objection> {
    if (1..=VERSION).contains(&version) { Ok(()) } else { Err(Objection::Version) }
}
