//! The findings that a team has accepted.

use dragger_fyrox::internal::{Document, write_atomically};
use dragger_test::{Error, Finding};
use glam::Vec3;
use std::collections::HashMap;
use std::path::Path;

/// A finding is a baseline's if its prop has moved less than this, in metres.
const SAME_PLACE: f32 = 0.01;

/// The accepted findings, by their props' names.
#[derive(Default)]
pub struct Baseline(HashMap<String, Vec<Finding>>);

pub fn line(finding: &Finding) -> String {
    serde_json::to_string(finding).unwrap_or_default() + "\n"
}

/// Whether a finding is the accepted one, and no worse. A line of the first release has no severity and no reason.
fn covers(accepted: &Finding, finding: &Finding, tolerance: f64) -> bool {
    let is_the_same_prop = Vec3::from(accepted.position).distance(finding.position.into()) <= SAME_PLACE;
    let is_no_graver = finding.severity != "error"
        || accepted.severity.is_empty()
        || (accepted.severity == finding.severity && accepted.reason == finding.reason);
    is_the_same_prop && accepted.kind == finding.kind && is_no_graver && gap(finding) <= gap(accepted) + tolerance
}

/// What floats over nothing has 0 metres, and is further from a support than any that has more.
fn gap(finding: &Finding) -> f64 {
    if finding.other.is_some() { finding.metres } else { f64::INFINITY }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (document, mut baseline) = (Document::read(path)?, Self::default());
        for line in document.text().lines().filter(|line| !line.trim().is_empty()) {
            let finding: Finding = serde_json::from_str(line).map_err(|error| {
                document
                    .error(line, format!("This is not a finding: {error}. Make the file again with --write-baseline."))
            })?;
            baseline.0.entry(finding.node.clone()).or_default().push(finding);
        }
        Ok(baseline)
    }

    pub fn write(path: &Path, findings: &[Finding]) -> Result<(), Error> {
        let text: String = findings.iter().map(line).collect();
        write_atomically(path, text.as_bytes()).map_err(|error| {
            Error::unusable(format!(
                "{}: The baseline cannot be written: {error}. Choose another path.",
                path.display()
            ))
        })
    }

    /// Whether a finding is an accepted error of the same prop, grown larger.
    pub fn has_an_error_that_became(&self, finding: &Finding, tolerance: f64) -> bool {
        let has_grown = |accepted: &Finding| {
            accepted.severity == "error" && accepted.kind == finding.kind && gap(finding) > gap(accepted) + tolerance
        };
        self.0.get(&finding.node).is_some_and(|lines| lines.iter().any(has_grown))
    }

    /// Whether it accepts a finding. Each of its lines accepts only one, so a further twin is new.
    pub fn accept(&mut self, finding: &Finding, tolerance: f64) -> bool {
        let Some(lines) = self.0.get_mut(&finding.node) else { return false };
        let place = lines.iter().position(|accepted| covers(accepted, finding, tolerance));
        place.map(|place| lines.remove(place)).is_some()
    }
}
