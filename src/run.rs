//! `dragger run`.

use crate::Game;
use crate::junit::{self, Outcome};
use crate::output::check_replaceable;
use clap::ValueEnum;
use dragger_fyrox::PreferencesFile;
use dragger_fyrox::internal::{Document, files_under, has_type};
use dragger_test::internal::{Child, in_child};
use dragger_test::{Error, ErrorKind, Harness, Host, Scenario};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or folders with them at any depth
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to run them in
    #[arg(long, value_enum, default_value_t = HostName::Game)]
    host: HostName,
    /// Print a JSON line for each snapshot, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Play in the real window, at human speed
    #[arg(long)]
    show: bool,
    /// Save a picture at each snapshot; needs a display
    #[arg(long, value_name = "DIR")]
    screenshot: Option<PathBuf>,
    /// Stop a scenario that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = Harness::DEFAULT_TIMEOUT.as_secs(), value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Run one file in this process, for a parent that reads the results
    #[arg(long, hide = true)]
    child: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum HostName {
    /// The game runtime, on a plain scene
    Game,
    /// The real editor
    Editor,
}

pub fn run(arguments: &Arguments, game: Game) -> Result<ExitCode, Error> {
    let host = match arguments.host {
        HostName::Game => Host::Game,
        HostName::Editor => Host::Editor,
    };
    if arguments.child {
        // The paths are read before the working directory changes.
        let screenshots = arguments.screenshot.as_ref().and_then(|folder| std::path::absolute(folder).ok());
        let scenario = Scenario::load(&arguments.files[0]);
        in_child(|on_report| {
            // A game's own code may load any of its files.
            let (whole_project, harness) = (game.is_some(), Harness::new(host, scenario?).with_game(game));
            harness.window(arguments.show, screenshots).run_here(whole_project, on_report, |_| Ok(()))
        });
    }

    arguments.junit.iter().try_for_each(|path| check_replaceable(path, "a JUnit report", "<testsuite"))?;
    let files: Vec<PathBuf> = arguments.files.iter().flat_map(|path| scenarios_at(path)).collect();
    let mut outcomes = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let start = Instant::now();
        let result = run_one(file, host, arguments);
        let verdict = match result.as_ref().map_err(Error::kind) {
            Ok(()) => "ok",
            Err(ErrorKind::Failed) => "FAILED",
            Err(_) => "UNUSABLE",
        };
        let time = start.elapsed();
        say(
            arguments,
            &format!("[{}/{}] {verdict} {} ({:.2} s)", index + 1, files.len(), file.display(), time.as_secs_f64()),
        );
        if let Err(error) = &result {
            eprintln!("error: {error}");
        }
        outcomes.push(Outcome { file: file.clone(), time, result });
    }

    let count = |code: u8| {
        outcomes.iter().filter(|outcome| outcome.result.as_ref().map_or_else(exit_code, |()| 0) == code).count()
    };
    let unusable = if count(2) > 0 { format!(", {} unusable", count(2)) } else { String::new() };
    say(arguments, &format!("{} passed, {} failed{unusable}", count(0), count(1)));
    arguments.junit.iter().try_for_each(|path| junit::write(path, host, &outcomes))?;
    Ok((1..=2).rev().find(|&code| count(code) > 0).unwrap_or(0).into())
}

fn run_one(file: &Path, host: Host, arguments: &Arguments) -> Result<(), Error> {
    let program = std::env::current_exe()
        .map_err(|error| Error::unusable(format!("The dragger command cannot find itself: {error}.")))?;
    let mut command = Command::new(program);
    command.args(["run", "--child", "--host", host.name()]).args(arguments.show.then_some("--show"));
    if let Some(folder) = &arguments.screenshot {
        command.arg("--screenshot").arg(folder);
    }
    command.arg("--").arg(file);
    let result = Child { command, timeout: Duration::from_secs(arguments.timeout) }.run(|json| {
        if arguments.json {
            // A reader that has closed the pipe has seen all that it wants.
            let _ = writeln!(std::io::stdout(), "{json}");
        }
    });
    let name = file.display().to_string();
    result.map_err(|error| {
        if error.to_string().starts_with(&name) { error } else { Error::unusable(format!("{name}: {error}")) }
    })
}

/// Progress goes to standard output, unless that is kept for JSON.
fn say(arguments: &Arguments, line: &str) {
    let _ = if arguments.json { writeln!(std::io::stderr(), "{line}") } else { writeln!(std::io::stdout(), "{line}") };
}

/// A file, or the scenarios beneath a folder by name. A folder with none is passed on, to be reported.
fn scenarios_at(path: &Path) -> Vec<PathBuf> {
    let is_scenario = |file: &PathBuf| {
        let is_preferences = file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PreferencesFile::NAME));
        has_type(file, &["ron"]) && !is_preferences && !is_of_another_kind(file)
    };
    let files: Vec<PathBuf> = files_under(path).filter(|file| file == path || is_scenario(file)).collect();
    if files.is_empty() { vec![path.to_owned()] } else { files }
}

/// A recipe, a saved build, or the editor's settings. Any other file is run, so that a broken scenario is reported.
fn is_of_another_kind(file: &Path) -> bool {
    let Some(document) = Document::read(file).ok().filter(|document| !document.text().contains("steps")) else {
        return false;
    };
    let entries =
        |name: &'static str| document.check_limits(&[]).and_then(|()| document.entries(document.text(), name));
    let entries = entries("Scenario").or_else(|_| entries("Recipe"));
    entries.is_ok_and(|entries| {
        entries.iter().any(|entry| ["items", "pieces", "built", "key_bindings"].iter().any(|field| entry.is(field)))
    })
}

pub fn exit_code(error: &Error) -> u8 {
    if error.kind() == ErrorKind::Failed { 1 } else { 2 }
}
