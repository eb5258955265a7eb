//! `dragger run`.

use crate::Game;
use crate::junit::{self, Outcome};
use crate::output::check_replaceable;
use clap::ValueEnum;
use dragger_fyrox::PreferencesFile;
use dragger_fyrox::internal::{Document, files_under, has_type};
use dragger_test::internal::{ACCEPT, Child, Window, failure_picture, in_child};
use dragger_test::{Error, ErrorKind, Harness, Host, Scenario};
use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::{Mutex, mpsc};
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
    /// Replace each stored picture that is missing, or is not what the viewport shows
    #[arg(long)]
    accept: bool,
    /// Run so many scenarios at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where a child leaves the picture of a failure
    #[arg(long, hide = true)]
    picture: Option<PathBuf>,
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
            let harness = harness.window(if arguments.show { Window::Watched } else { Window::None });
            harness.with_pictures(screenshots, arguments.picture.clone()).run_here(whole_project, on_report, |_| Ok(()))
        });
    }

    arguments.junit.iter().try_for_each(|path| check_replaceable(path, "a JUnit report", "<testsuite"))?;
    let files: Vec<PathBuf> = arguments.files.iter().flat_map(|path| scenarios_at(path)).collect();
    let mut outcomes = Vec::new();
    let play = |place: usize| run_one(&files[place], picture_for(&files, place, arguments), host, arguments);
    in_order(&batches(&files, arguments), jobs(arguments), play, |outcome| {
        announce(&outcome, outcomes.len() + 1, files.len(), arguments);
        outcomes.push(Outcome { reports: String::new(), ..outcome });
    });

    let count = |code: u8| {
        outcomes.iter().filter(|outcome| outcome.result.as_ref().map_or_else(exit_code, |()| 0) == code).count()
    };
    let unusable = if count(2) > 0 { format!(", {} unusable", count(2)) } else { String::new() };
    say(arguments, &format!("{} passed, {} failed{unusable}", count(0), count(1)));
    arguments.junit.iter().try_for_each(|path| junit::write(path, host, &outcomes))?;
    Ok((1..=2).rev().find(|&code| count(code) > 0).unwrap_or(0).into())
}

fn jobs(arguments: &Arguments) -> usize {
    let cores = std::thread::available_parallelism().ok().filter(|_| !arguments.show && arguments.screenshot.is_none());
    arguments.jobs.or(cores).map_or(1, NonZeroUsize::get)
}

/// The places of the files that may run side by side. One that saves a scene runs alone, because a later one may load that.
fn batches(files: &[PathBuf], arguments: &Arguments) -> Vec<Range<usize>> {
    let saves = |file: &PathBuf| {
        let may_save = Document::read(file).is_ok_and(|document| document.text().contains("Save"));
        may_save && Scenario::load(file).is_ok_and(|scenario| scenario.writes_a_scene())
    };
    let is_crowded = files.len() > 1 && jobs(arguments) > 1;
    let alone = files.iter().enumerate().filter(|(_, file)| is_crowded && saves(file));
    let ends: Vec<usize> =
        [0].into_iter().chain(alone.flat_map(|(place, _)| [place, place + 1])).chain([files.len()]).collect();
    ends.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Plays each batch on several threads, and passes the outcomes on in the order of their places.
fn in_order(
    batches: &[Range<usize>],
    jobs: usize,
    play: impl Fn(usize) -> Outcome + Sync,
    mut take: impl FnMut(Outcome),
) {
    for batch in batches {
        let (senders, outcomes): (Vec<_>, Vec<_>) = batch.clone().map(|_| mpsc::channel::<Outcome>()).unzip();
        let waiting = Mutex::new(batch.clone().zip(senders));
        let next = || waiting.lock().ok()?.next();
        std::thread::scope(|scope| {
            for _ in 0..jobs.min(batch.len()) {
                scope.spawn(|| std::iter::from_fn(next).for_each(|(place, sender)| _ = sender.send(play(place))));
            }
            outcomes.iter().flat_map(|outcome| outcome.recv()).for_each(&mut take);
        });
    }
}

/// Beside the other results, if the run has a place for those. Files of one name are told apart by their numbers.
fn picture_for(files: &[PathBuf], place: usize, arguments: &Arguments) -> Option<PathBuf> {
    let beside_the_report = arguments.junit.as_ref().map(|report| Path::new(".").join(report).with_file_name(""));
    let stem = files[place].file_stem().unwrap_or_default().to_string_lossy();
    let name = if files.len() > 1 { format!("{}-{stem}", place + 1) } else { stem.into_owned() };
    failure_picture(arguments.screenshot.as_deref().or(beside_the_report.as_deref()), &name)
}

fn announce(outcome: &Outcome, number: usize, all: usize, arguments: &Arguments) {
    // A reader that has closed the pipe has seen all that it wants.
    let _ = std::io::stdout().write_all(outcome.reports.as_bytes());
    let verdict = match outcome.result.as_ref().map_err(Error::kind) {
        Ok(()) => "ok",
        Err(ErrorKind::Failed) => "FAILED",
        Err(_) => "UNUSABLE",
    };
    let (file, seconds) = (outcome.file.display(), outcome.time.as_secs_f64());
    say(arguments, &format!("[{number}/{all}] {verdict} {file} ({seconds:.2} s)"));
    if let Err(error) = &outcome.result {
        eprintln!("error: {error}");
    }
}

fn run_one(file: &Path, picture: Option<PathBuf>, host: Host, arguments: &Arguments) -> Outcome {
    let (start, mut reports) = (Instant::now(), String::new());
    let timeout = Duration::from_secs(arguments.timeout);
    let result = child_command(file, picture, host, arguments).and_then(|command| {
        Child { command, timeout }.run(|json| reports.extend([json, "\n"].into_iter().filter(|_| arguments.json)))
    });
    let name = file.display().to_string();
    let result = result.map_err(|error| {
        if error.to_string().starts_with(&name) { error } else { Error::unusable(format!("{name}: {error}")) }
    });
    Outcome { file: file.to_owned(), time: start.elapsed(), reports, result }
}

fn child_command(file: &Path, picture: Option<PathBuf>, host: Host, arguments: &Arguments) -> Result<Command, Error> {
    let program = std::env::current_exe()
        .map_err(|error| Error::unusable(format!("The dragger command cannot find itself: {error}.")))?;
    let mut command = Command::new(program);
    command.args(["run", "--child", "--host", host.name()]).args(arguments.show.then_some("--show"));
    if let Some(folder) = &arguments.screenshot {
        command.arg("--screenshot").arg(folder);
    }
    if let Some(picture) = picture {
        command.arg("--picture").arg(picture);
    }
    command.envs(arguments.accept.then_some((ACCEPT, "1"))).arg("--").arg(file);
    Ok(command)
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
