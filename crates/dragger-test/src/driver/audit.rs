//! The audit, on a host's scene.

use super::Driver;
use crate::error::Error;
use crate::hosts::RunningHost;
use dragger_core::{Level, Target};
use dragger_fyrox::SceneIndex;
use dragger_fyrox::internal::model_name;
use fyrox::core::pool::Handle;
use fyrox::scene::node::Node;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A prop that floats, is sunk or overlaps. It is a line of `dragger audit --json`.
///
/// Two findings are equal if their first five fields are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The prop's name.
    pub node: String,
    /// `floating`, `sunk`, `overlapping` or `shut`.
    pub kind: String,
    /// How far it has to move. It is 0 for a prop that floats over nothing.
    pub metres: f64,
    /// What it is over or inside of: a name, or `ground`.
    pub other: Option<String>,
    /// Where its pivot is in the world, which tells props of one name apart.
    pub position: [f32; 3],
    /// `error` or `note`. It is empty in a line of the first release.
    #[serde(default)]
    pub severity: String,
    /// Why it is that.
    #[serde(default)]
    pub reason: String,
    /// The file that the prop came from, or else its name without a number.
    #[serde(default)]
    pub model: String,
    /// Whether Fix All has a safe move for it.
    #[serde(default)]
    pub fixable: bool,
}

impl PartialEq for Finding {
    fn eq(&self, other: &Self) -> bool {
        (&self.node, &self.kind, self.metres, &self.other, self.position)
            == (&other.node, &other.kind, other.metres, &other.other, other.position)
    }
}

/// A fresh index of a host's scene.
pub fn index(running: &dyn RunningHost) -> Result<SceneIndex, Error> {
    let nodes = running.nodes()?;
    let mut index = SceneIndex::new(nodes.graph, nodes.root);
    index.set_model_profiles(nodes.graph, &running.preferences().models, &running.loaders().resources);
    Ok(index)
}

pub fn findings(
    running: &dyn RunningHost,
    tolerance: f64,
    progress: impl Fn(usize, usize) + Send,
) -> Result<Vec<(Handle<Node>, Finding)>, Error> {
    let (nodes, resources) = (running.nodes()?, running.loaders().resources);
    let index = index(running)?;
    let level = index.targets(nodes.graph);
    let audit = &index.audit(nodes.graph, &running.preferences().settings, tolerance);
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
    let name = |prop: Handle<Node>| level.name(prop).unwrap_or_default();
    let named = |finding: &dragger_core::Finding<Handle<Node>>| Finding {
        node: name(finding.prop).to_owned(),
        kind: finding.fault.to_string(),
        metres: (finding.fix.length() * 1e5).round() / 1e5,
        other: finding
            .other
            .map(|other| if let Target::Prop(other) = other { name(other) } else { "ground" }.to_owned()),
        position: level.bare_prop(finding.prop).map_or([0.0; 3], |prop| prop.placement().pivot.as_vec3().into()),
        severity: finding.severity.to_string(),
        reason: finding.reason.to_string(),
        model: model_name(nodes.graph, index.node_like(nodes.graph, finding.prop), &resources),
        fixable: finding.fixable,
    };
    Ok(found.iter().map(|finding| (finding.prop, named(finding))).collect())
}

impl Driver<'_> {
    /// The props that are out of contact by more than `tolerance` metres. A long audit calls
    /// `progress` each second, with how many props it has checked and how many there are.
    pub fn audit(
        &self,
        tolerance: f64,
        progress: impl Fn(usize, usize) + Send + 'static,
    ) -> Result<Vec<Finding>, Error> {
        self.link.call(move |running| {
            Ok(findings(running, tolerance, progress)?.into_iter().map(|(_, finding)| finding).collect())
        })
    }

    #[doc(hidden)]
    pub fn load_time(&self) -> Duration {
        self.scenario.load_time.get().copied().unwrap_or_default()
    }
}
