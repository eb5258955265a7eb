//! `dragger audit`.

use crate::Game;
use crate::baseline::{Baseline, line};
use crate::level;
use crate::output::check_replaceable;
use dragger_core::Reason;
use dragger_test::{Driver, Error, Finding};
use indicatif::{ProgressBar, ProgressFinish};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// How far a prop may be out of contact, in metres, unless the user says otherwise.
pub const TOLERANCE: f64 = 0.001;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .rgs scene, or a scenario, whose steps are not played
    file: PathBuf,
    /// Print a JSON line for each finding, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// List only errors, and not notes
    #[arg(long)]
    errors: bool,
    /// List only faults larger than this
    #[arg(long, value_name = "METRES", default_value_t = TOLERANCE, value_parser = tolerance)]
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

pub fn audit(arguments: &Arguments, game: Game) -> Result<ExitCode, Error> {
    let mut baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    if let Some(path) = arguments.write_baseline.as_ref().filter(|path| Baseline::read(path).is_err()) {
        check_replaceable(path, "a baseline", r#"{"node":"#)?;
    }
    let scenario = level::load(&arguments.file, arguments.allow_missing)?;
    let mut found = level::visit(scenario, game, |driver| find(driver, arguments.tolerance))?;
    // An accepted error that grows can turn into a note, and is still worse than what was accepted.
    found.retain(|finding| {
        !arguments.errors || is_error(finding) || baseline.has_an_error_that_became(finding, arguments.tolerance)
    });
    if let Some(path) = &arguments.write_baseline {
        Baseline::write(path, &found)?;
        eprintln!("Findings accepted in {}: {}", path.display(), found.len());
        return Ok(ExitCode::SUCCESS);
    }

    let mut new: Vec<&Finding> =
        found.iter().filter(|finding| !baseline.accept(finding, arguments.tolerance)).collect();
    let known = found.len() - new.len();
    if !arguments.json {
        new.sort_by_key(|finding| !is_error(finding));
    }
    let lines: String =
        new.iter().map(|finding| if arguments.json { line(finding) } else { sentence(finding) }).collect();
    // A reader that has closed the pipe has seen all that it wants.
    let _ = std::io::stdout().write_all(lines.as_bytes());
    eprint!("{}", summary(&new));
    let (errors, known) = (
        new.iter().filter(|finding| is_error(finding)).count(),
        if known > 0 { format!(", and {known} in the baseline") } else { String::new() },
    );
    let notes = if arguments.errors { String::new() } else { format!(" Notes: {}.", new.len() - errors) };
    eprintln!("Findings: {}{known}. Errors: {errors}.{notes}", new.len());
    Ok(u8::from(!new.is_empty()).into())
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == "error"
}

fn sentence(Finding { node, kind, metres, other, position: [x, y, z], severity, reason, .. }: &Finding) -> String {
    let what = match (kind.as_str(), other) {
        ("shut", _) => "is in a room that no door and no stairs lead to".to_owned(),
        (_, None) => "floats over nothing".to_owned(),
        (_, Some(other)) if *reason == Reason::OffBalance.to_string() => format!("would topple from {other:?}"),
        ("floating", Some(other)) => format!("floats {metres:.3} m over {other:?}"),
        ("sunk", Some(other)) => format!("is sunk {metres:.3} m in {other:?}"),
        (_, Some(other)) => format!("overlaps {other:?} by {metres:.3} m"),
    };
    format!("{node:?} at ({x:.2}, {y:.2}, {z:.2}) {what} ({severity}: {reason})\n")
}

/// A line for each model and reason: errors first, and then the most common.
fn summary(findings: &[&Finding]) -> String {
    let mut counts: BTreeMap<(&str, &str, &str), usize> = BTreeMap::new();
    findings
        .iter()
        .for_each(|finding| *counts.entry((&finding.severity, &finding.model, &finding.reason)).or_default() += 1);
    let mut groups: Vec<((&str, &str, &str), usize)> = counts.into_iter().collect();
    groups.sort_by_key(|&((severity, ..), count)| (severity, std::cmp::Reverse(count)));
    groups
        .into_iter()
        .map(|((severity, model, reason), count)| format!("{count:>6}  {severity:<5}  {model:?}: {reason}\n"))
        .collect()
}

fn find(driver: &mut Driver, tolerance: f64) -> Result<Vec<Finding>, Error> {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    driver.audit(tolerance, move |done, all| match bar.is_hidden() {
        true => eprintln!("Checked {done} of {all} props"),
        false => bar.update(|state| _ = (state.set_len(all as u64), state.set_pos(done as u64))),
    })
}
