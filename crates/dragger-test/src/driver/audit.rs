//! The audit, on a host's scene.

use super::Driver;
use crate::error::Error;
use crate::hosts::Venue;
use dragger_core::Target;
use dragger_fyrox::SceneIndex;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A prop that floats, is sunk or overlaps. It is a line of `dragger audit --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The prop's name.
    pub node: String,
    /// `floating`, `sunk` or `overlapping`.
    pub kind: String,
    /// How far it has to move. It is 0 for a prop that floats over nothing.
    pub metres: f64,
    /// What it is over or inside of: a name, or `ground`.
    pub other: Option<String>,
    /// Where its pivot is in the world, which tells props of one name apart.
    pub position: [f32; 3],
}

pub fn findings(
    venue: &dyn Venue,
    tolerance: f64,
    progress: impl Fn(usize, usize) + Send,
) -> Result<Vec<Finding>, Error> {
    let (nodes, preferences) = (venue.nodes()?, venue.preferences());
    let mut index = SceneIndex::new(nodes.graph, nodes.root);
    index.set_model_profiles(nodes.graph, &preferences.models, &venue.loaders().resources);
    let audit = &index.audit(nodes.graph, &preferences.settings, tolerance);
    let found = std::thread::scope(|scope| {
        let (_running, ended) = std::sync::mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_secs(1)) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                let (done, all) = audit.progress();
                progress(done, all);
            }
        });
        audit.run()
    });
    let named = found.into_iter().map(|finding| Finding {
        node: nodes.name(finding.prop).to_owned(),
        kind: finding.fault.to_string(),
        metres: (finding.fix.length() * 1e5).round() / 1e5,
        other: finding
            .other
            .map(|other| if let Target::Prop(other) = other { nodes.name(other) } else { "ground" }.to_owned()),
        position: nodes.graph[finding.prop].global_position().into(),
    });
    Ok(named.collect())
}

impl Driver<'_> {
    /// The props that are out of contact by more than `tolerance` metres. A long audit calls
    /// `progress` each second, with how many props it has checked and how many there are.
    pub fn audit(
        &self,
        tolerance: f64,
        progress: impl Fn(usize, usize) + Send + 'static,
    ) -> Result<Vec<Finding>, Error> {
        self.link.call(move |venue| findings(venue, tolerance, progress))
    }
}
