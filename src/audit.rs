//! `dragger audit`.

use crate::output::check_replaceable;
use crate::project::locate;
use dragger_fyrox::PreferencesFile;
use dragger_fyrox::internal::{Document, write_atomically};
use dragger_test::internal::has_type;
use dragger_test::{Error, Finding, Harness, Host, Scenario};
use indicatif::{ProgressBar, ProgressFinish};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A finding is a baseline's if its prop has moved less than this, in metres.
const SAME_PLACE: f32 = 0.01;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .rgs scene, or a scenario, whose steps are not played
    file: PathBuf,
    /// Print a JSON line for each finding, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// List only faults larger than this
    #[arg(long, value_name = "METRES", default_value_t = 0.001, value_parser = tolerance)]
    tolerance: f64,
    /// Accept the findings in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write today's findings to this file, and succeed
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Warn of the models that cannot be loaded, and audit the rest
    #[arg(long)]
    allow_missing: bool,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|metres| (1e-5..=1e3).contains(metres))
        .ok_or("Use a number of metres from 0.00001 to 1000, such as 0.005.")
}

pub fn audit(arguments: &Arguments) -> Result<ExitCode, Error> {
    let accepted = arguments.baseline.as_deref().map(read_baseline).transpose()?.unwrap_or_default();
    if let Some(path) = arguments.write_baseline.as_ref().filter(|path| read_baseline(path).is_err()) {
        check_replaceable(path, "a baseline", r#"{"node":"#)?;
    }
    let found = find(load(&arguments.file, arguments.allow_missing)?, arguments.tolerance)?;
    let json = |finding: &Finding| serde_json::to_string(finding).unwrap_or_default() + "\n";
    if let Some(path) = &arguments.write_baseline {
        write_atomically(path, found.iter().map(json).collect::<String>().as_bytes()).map_err(|error| {
            Error::unusable(format!(
                "{}: The baseline cannot be written: {error}. Choose another path.",
                path.display()
            ))
        })?;
        eprintln!("Findings accepted in {}: {}", path.display(), found.len());
        return Ok(ExitCode::SUCCESS);
    }

    let mut by_name: HashMap<&str, Vec<&Finding>> = HashMap::new();
    accepted.iter().for_each(|old| by_name.entry(&old.node).or_default().push(old));
    let is_new = |finding: &&Finding| {
        let same = |old: &&Finding| {
            let stayed = glam::Vec3::from(old.position).distance(finding.position.into()) <= SAME_PLACE;
            stayed && old.kind == finding.kind && finding.metres <= old.metres + arguments.tolerance
        };
        !by_name.get(finding.node.as_str()).is_some_and(|olds| olds.iter().any(same))
    };
    let new: Vec<&Finding> = found.iter().filter(is_new).collect();
    let lines: String =
        new.iter().map(|finding| if arguments.json { json(finding) } else { sentence(finding) }).collect();
    // A reader that has closed the pipe has seen all that it wants.
    let _ = std::io::stdout().write_all(lines.as_bytes());
    let known = found.len() - new.len();
    eprintln!(
        "Findings: {}{}",
        new.len(),
        if known > 0 { format!(", and {known} in the baseline") } else { String::new() }
    );
    Ok(u8::from(!new.is_empty()).into())
}

fn sentence(Finding { node, kind, metres, other, position: [x, y, z], .. }: &Finding) -> String {
    let what = match (kind.as_str(), other) {
        (_, None) => "floats over nothing".to_owned(),
        ("floating", Some(other)) => format!("floats {metres:.3} m over {other:?}"),
        ("sunk", Some(other)) => format!("is sunk {metres:.3} m in {other:?}"),
        (_, Some(other)) => format!("overlaps {other:?} by {metres:.3} m"),
    };
    format!("{node:?} at ({x:.2}, {y:.2}, {z:.2}) {what}\n")
}

/// A scene is audited with its project's preferences, and a scenario with its own settings.
fn load(file: &Path, allow_missing: bool) -> Result<Scenario, Error> {
    if !has_type(file, &["rgs"]) {
        return Ok(Scenario::load(file)?.for_audit(allow_missing, false));
    }
    let (project, scene) = locate(file)?;
    let (preferences, warnings) = PreferencesFile::in_project(&project).load()?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let (project, scene) = (project.to_string_lossy(), scene.to_string_lossy());
    let text =
        format!("(project: {project:?}, scene: {scene:?}, camera: (eye: (0, 5, 10), target: (0, 0, 0)), steps: [])");
    Ok(Scenario::parse(&text)?.with_preferences(preferences).for_audit(allow_missing, true))
}

/// Fyrox writes beside what it loads, so the level is opened in a temporary copy.
fn find(scenario: Scenario, tolerance: f64) -> Result<Vec<Finding>, Error> {
    let no_folder = |error: std::io::Error| {
        Error::unusable(format!("A temporary folder cannot be used: {error}. Set TMPDIR to one."))
    };
    let (home, sandbox) = (std::env::current_dir().map_err(no_folder)?, tempfile::tempdir().map_err(no_folder)?);
    std::env::set_current_dir(sandbox.path()).map_err(no_folder)?;
    let mut found = Vec::new();
    let harness = Harness::new(Host::Game, scenario).without_dragger();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        harness.run_here(false, &mut |_| {}, |driver| {
            let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
            found = driver.audit(tolerance, move |done, all| match bar.is_hidden() {
                true => eprintln!("Checked {done} of {all} props"),
                false => bar.update(|state| _ = (state.set_len(all as u64), state.set_pos(done as u64))),
            })?;
            Ok(())
        })
    }));
    std::env::set_current_dir(home).map_err(no_folder)?;
    outcome
        .unwrap_or_else(|_| Err(Error::unusable("Fyrox cannot load this level. Check that it opens in the editor.")))
        .map(|()| found)
}

fn read_baseline(path: &Path) -> Result<Vec<Finding>, Error> {
    let document = Document::read(path)?;
    let read = |line: &str| {
        let message = |error| format!("This is not a finding: {error}. Make the file again with --write-baseline.");
        serde_json::from_str(line).map_err(|error| document.error(line, message(error)).into())
    };
    document.text().lines().filter(|line| !line.trim().is_empty()).map(read).collect()
}
