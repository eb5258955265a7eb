//! Gives each run a process and a working directory of its own, because the editor changes the
//! working directory and the engine's log is global.

use crate::error::Error;
use crate::report::Report;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The folder to work in. It is set for children only.
const SANDBOX: &str = "DRAGGER_TEST_SANDBOX";
/// Which of a test's runs a child is for.
const RUN: &str = "DRAGGER_TEST_RUN";
/// Leads the lines of a child's output that are for its parent.
const MARK: &str = "\u{1}dragger:";

#[derive(Serialize, Deserialize)]
enum Line {
    /// A report, already in JSON.
    Report(String),
    Warning(String),
    Outcome(Result<(), Error>),
}

/// A process that does one run.
pub struct Child {
    /// Runs a program that calls [`in_child`].
    pub command: Command,
    /// How long it may take.
    pub timeout: Duration,
}

fn tell(line: &Line) {
    // A parent that has gone needs no answer.
    let _ = writeln!(std::io::stdout(), "\n{MARK}{}", serde_json::to_string(line).unwrap_or_default());
}

/// Tells the user of something that does not stop the run.
pub fn warn(text: &str) {
    match std::env::var_os(SANDBOX) {
        Some(_) => tell(&Line::Warning(text.to_owned())),
        None => eprintln!("warning: {text}"),
    }
}

/// As it starts, the editor sorts each folder above its own, and panics if one changes meanwhile.
/// So the folder is in the user's cache, where few programs come and go.
pub fn new_sandbox() -> std::io::Result<tempfile::TempDir> {
    let cache = directories::BaseDirs::new().map(|folders| folders.cache_dir().join("dragger/runs"));
    let mut builder = tempfile::Builder::new();
    let builder = builder.prefix("dragger-run-");
    let cached = cache.and_then(|runs| std::fs::create_dir_all(&runs).and_then(|()| builder.tempdir_in(runs)).ok());
    cached.map_or_else(|| builder.tempdir(), Ok)
}

/// Does a child's run in its sandbox, tells the parent how it went, and exits.
pub fn in_child(run: impl FnOnce(&mut (dyn FnMut(&Report) + Send)) -> Result<(), Error>) -> ! {
    let sandbox = PathBuf::from(std::env::var_os(SANDBOX).unwrap_or_default());
    let outcome = std::env::set_current_dir(&sandbox)
        .map_err(|error| {
            Error::unusable(format!("The temporary folder {} cannot be entered: {error}.", sandbox.display()))
        })
        .and_then(|()| run(&mut |report| tell(&Line::Report(serde_json::to_string(report).unwrap_or_default()))));
    tell(&Line::Outcome(outcome));
    std::process::exit(0)
}

impl Child {
    /// Runs it to its end, and passes on each report's JSON as it comes.
    pub fn run(self, on_report: impl FnMut(&str)) -> Result<(), Error> {
        self.run_and_listen(on_report, &|_| {})
    }

    fn run_and_listen(mut self, mut on_report: impl FnMut(&str), on_print: &dyn Fn(&str)) -> Result<(), Error> {
        const MOST_STARTS: usize = 8;
        // The editor may still have met a busy folder, before it played any step.
        let unlucky = |error: &Error| error.to_string().contains("does not correctly implement a total order");
        let mut outcome = self.run_once(&mut on_report, on_print);
        for _ in 1..MOST_STARTS {
            if outcome.as_ref().is_err_and(unlucky) {
                outcome = self.run_once(&mut on_report, on_print);
            }
        }
        outcome
    }

    fn run_once(&mut self, on_report: &mut dyn FnMut(&str), on_print: &dyn Fn(&str)) -> Result<(), Error> {
        let cannot = |error: std::io::Error| {
            Error::unusable(format!("A process for the run cannot be started: {error}. Check the temporary folder."))
        };
        let sandbox = new_sandbox().map_err(cannot)?;
        let command = self
            .command
            .env(SANDBOX, sandbox.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(cannot)?;

        let (sender, lines) = mpsc::channel();
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        std::thread::spawn(move || {
            stdout.map(|stdout| BufReader::new(stdout).split(b'\n').flatten().try_for_each(|line| sender.send(line)))
        });
        let errors = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stderr.map(|mut stderr| stderr.read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).into_owned()
        });

        let (start, mut printed) = (Instant::now(), String::new());
        let outcome = loop {
            match lines.recv_timeout(self.timeout.saturating_sub(start.elapsed())) {
                Ok(line) => {
                    let line = String::from_utf8_lossy(&line);
                    match line.strip_prefix(MARK).and_then(|json| serde_json::from_str(json).ok()) {
                        Some(Line::Report(json)) => on_report(&json),
                        Some(Line::Warning(text)) => warn(&text),
                        Some(Line::Outcome(outcome)) => break Some(outcome),
                        None if line.trim().is_empty() => {}
                        None => printed.extend([&line, "\n"]),
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break None,
                Err(RecvTimeoutError::Timeout) => {
                    let seconds = self.timeout.as_secs_f64();
                    break Some(Err(Error::unusable(format!(
                        "The run was stopped after {seconds} seconds. Shorten it, or raise the timeout."
                    ))));
                }
            }
        };
        // It has nothing more to say, and an engine can be slow to shut down.
        let _ = (child.kill(), child.wait());
        let errors = errors.join().unwrap_or_default();
        printed.lines().chain(errors.lines()).for_each(on_print);
        outcome.unwrap_or_else(|| {
            Err(Error::unusable(format!(
                "The engine stopped before the run was over. A scene or a model may be damaged. It said:\n{printed}{}",
                errors.trim_end()
            )))
        })
    }
}

/// Does `run` in a new copy of this program that runs only the present test.
///
/// That copy goes through the test from its start, so runs that came earlier are skipped in it.
pub fn in_own_process(
    timeout: Duration,
    run: impl FnOnce(&mut (dyn FnMut(&Report) + Send)) -> Result<(), Error>,
) -> Result<(), Error> {
    thread_local!(static RUNS: Cell<u32> = const { Cell::new(0) });
    let number = RUNS.replace(RUNS.get() + 1).to_string();
    match std::env::var(RUN) {
        Ok(wanted) if wanted == number => in_child(run),
        Ok(_) => return Ok(()),
        Err(_) => {}
    }
    let program = std::env::current_exe()
        .map_err(|error| Error::unusable(format!("The test program cannot be found: {error}.")))?;
    let mut command = Command::new(program);
    match std::thread::current().name() {
        Some("main") => command.args(std::env::args_os().skip(1)),
        Some(test) => command.args([test, "--exact", "--nocapture", "--include-ignored"]),
        None => {
            return Err(Error::unusable(
                "A harness finds its test by the thread's name. Run it on the test's own thread.",
            ));
        }
    };
    command.env(RUN, number);
    // The copy's test runner announces itself first.
    let repeat = |line: &str| {
        if line != "running 1 test" {
            println!("{line}")
        }
    };
    Child { command, timeout }.run_and_listen(|_| {}, &repeat)
}
