//! The findings that a team has accepted.

use dragger_core::Bounds;
use dragger_fyrox::internal::{Document, write_atomically};
use dragger_test::internal::Whereabouts;
use dragger_test::{Error, Finding};
use glam::Vec3;
use std::collections::HashMap;
use std::path::Path;

/// A finding is a baseline's if its prop has moved less than this, in metres.
const SAME_PLACE: f32 = 0.01;

pub struct Baseline {
    lines: Vec<Finding>,
    /// The first release wrote nothing for a clean level, and later ones write an empty line.
    is_blank: bool,
}

pub enum Standing {
    Accepted,
    /// The release that wrote the baseline would not have listed it.
    Unseen,
    New,
}

pub fn line(finding: &Finding) -> String {
    serde_json::to_string(finding).unwrap_or_default() + "\n"
}

fn is_at(a: [f32; 3], b: [f32; 3]) -> bool {
    Vec3::from(a).distance(b.into()) <= SAME_PLACE
}

fn by_name<'a, T>(items: impl Iterator<Item = (&'a str, T)>) -> HashMap<&'a str, Vec<T>> {
    let mut groups: HashMap<&str, Vec<T>> = HashMap::new();
    items.for_each(|(name, item)| groups.entry(name).or_default().push(item));
    groups
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let document = Document::read(path)?;
        let read = |line: &str| {
            let message = |error| format!("This is not a finding: {error}. Make the file again with --write-baseline.");
            serde_json::from_str(line).map_err(|error| Error::from(document.error(line, message(error))))
        };
        let lines =
            document.text().lines().filter(|line| !line.trim().is_empty()).map(read).collect::<Result<_, _>>()?;
        Ok(Self { lines, is_blank: document.text().is_empty() })
    }

    pub fn write(path: &Path, findings: &[Finding]) -> Result<(), Error> {
        let text: String = if findings.is_empty() { "\n".to_owned() } else { findings.iter().map(line).collect() };
        write_atomically(path, text.as_bytes()).map_err(|error| {
            Error::unusable(format!(
                "{}: The baseline cannot be written: {error}. Choose another path.",
                path.display()
            ))
        })
    }

    /// Whether the first release wrote any of it.
    pub fn predates_severity(&self) -> bool {
        self.is_blank || self.lines.iter().any(|line| line.severity.is_empty())
    }

    /// What it makes of a finding. Only one that [predates severity](Self::predates_severity) needs `places`.
    pub fn judge<'a>(&'a self, places: &'a [Whereabouts], tolerance: f64) -> impl Fn(&Finding) -> Standing + 'a {
        let places = by_name(places.iter().map(|(name, position, bounds)| (name.as_str(), (*position, *bounds))));
        let place = move |name: &str, at: [f32; 3]| {
            let all = places.get(name)?;
            all.iter().find(|(position, _)| is_at(*position, at)).map(|(_, bounds)| (*bounds, all.len() == 1))
        };
        // The old lines whose props have not moved, with those props' boxes.
        let old = self.lines.iter().filter(|line| line.severity.is_empty());
        let old: Vec<(&Finding, Bounds)> =
            old.filter_map(|line| Some((line, place(&line.node, line.position)?.0))).collect();
        let blamed = by_name(old.iter().filter_map(|&(line, bounds)| Some((line.other.as_deref()?, bounds))));
        let tangled = by_name(
            old.iter().filter(|(line, _)| line.kind != "floating").map(|&(line, bounds)| (line.node.as_str(), bounds)),
        );
        let (lines, is_old) =
            (by_name(self.lines.iter().map(|line| (line.node.as_str(), line))), self.predates_severity());
        move |finding| {
            let covers = |line: &&Finding| {
                let is_no_worse = line.kind == finding.kind && finding.metres <= line.metres + tolerance;
                is_at(line.position, finding.position) && (line.severity.is_empty() || is_no_worse)
            };
            // Many props may share a name, and the one that is meant is over, under or in the line's own.
            let (own, is_unique) = place(&finding.node, finding.position).unwrap_or((Bounds::EMPTY, false));
            let column = Bounds { min: own.min.with_y(f64::NEG_INFINITY), max: own.max.with_y(f64::INFINITY) };
            let is_blamed = blamed
                .get(finding.node.as_str())
                .is_some_and(|boxes| is_unique || boxes.iter().any(|other| other.intersects(&column)));
            // One line named only one of the things that its prop was inside of.
            let partners = finding.other.as_deref().and_then(|other| tangled.get(other));
            let is_tangled = finding.kind != "floating"
                && partners.is_some_and(|boxes| boxes.iter().any(|other| other.intersects(&own)));
            match lines.get(finding.node.as_str()).is_some_and(|lines| lines.iter().any(covers)) || is_blamed {
                true => Standing::Accepted,
                false if is_old && (finding.in_contact || is_tangled) => Standing::Unseen,
                false => Standing::New,
            }
        }
    }
}
