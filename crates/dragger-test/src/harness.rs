use crate::driver::{Driver, Pictures, failure_picture};
use crate::error::Error;
use crate::format::Scenario;
use crate::hosts::{self, GamePlugin, Host, Link, Setup, Window};
use crate::report::Report;
use crate::{isolate, sandbox};
use fyrox::core::log::Log;
use fyrox::plugin::Plugin;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

/// With this set to 1, a picture that is not as expected replaces the stored one.
pub const ACCEPT: &str = "DRAGGER_ACCEPT";

/// Sets up a run: a host, a scenario, and your own plugins.
pub struct Harness {
    host: Host,
    setup: Setup,
    pictures: Pictures,
    timeout: Duration,
}

impl Harness {
    /// How long a run may take, unless [`timeout`](Self::timeout) says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

    /// A run of `scenario`, with the dragger and without a window.
    pub fn new(host: Host, scenario: Scenario) -> Self {
        let window = if scenario.compares_pictures() { Window::Hidden } else { Window::None };
        let pictures =
            Pictures { accepts: std::env::var_os(ACCEPT).is_some_and(|value| value == "1"), ..Pictures::default() };
        Self { host, setup: Setup { window, ..Setup::new(scenario) }, pictures, timeout: Self::DEFAULT_TIMEOUT }
    }

    /// Leaves the dragger out, so that the host is as Fyrox ships it.
    pub fn without_dragger(mut self) -> Self {
        self.setup.dragger = false;
        self
    }

    /// Loads a game's plugin. The editor registers its scripts; the game host also runs it.
    pub fn game_plugin<P: Plugin>(mut self, plugin: P) -> Self {
        self.setup.game_plugins.push(Box::new(plugin));
        self
    }

    /// The same for the `dragger` command, which may have one of any type.
    #[doc(hidden)]
    pub fn with_game(mut self, plugin: Option<Box<dyn GamePlugin>>) -> Self {
        self.setup.game_plugins.extend(plugin);
        self
    }

    /// Loads an editor plugin. The game host ignores it.
    #[cfg(feature = "editor")]
    pub fn editor_plugin(mut self, plugin: impl fyroxed_base::plugin::EditorPlugin) -> Self {
        self.setup.editor_plugins.push(Box::new(plugin));
        self
    }

    /// Opens a real window, which [`Driver::screenshot`] needs. Without a display, start the tests with `xvfb-run`.
    pub fn with_window(self) -> Self {
        self.window(Window::Shown)
    }

    /// Stops a run that takes longer than this.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Plays the scenario's steps, and then calls `test`.
    ///
    /// The run has a process of its own: this program, started again on the present test alone.
    /// So the code before this call runs twice, and `test` cannot hand values back. A panic in
    /// `test` comes back as an error, and what the run prints is the test's own output.
    pub fn run(mut self, test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send) -> Result<(), Error> {
        self.pictures.of_a_failure = failure_picture(None, std::thread::current().name().unwrap_or_default());
        isolate::in_own_process(self.timeout, |on_report| self.run_here(true, on_report, test))
    }

    /// Has at least this much of a window.
    #[doc(hidden)]
    pub fn window(mut self, window: Window) -> Self {
        self.setup.window = self.setup.window.max(window);
        self
    }

    /// Saves a picture at each snapshot into a folder, and one of a failure to a file.
    #[doc(hidden)]
    pub fn with_pictures(mut self, of_snapshots: Option<PathBuf>, of_a_failure: Option<PathBuf>) -> Self {
        let window = if of_snapshots.is_some() { Window::Shown } else { Window::None };
        self.pictures = Pictures { of_snapshots, of_a_failure, ..self.pictures };
        self.window(window)
    }

    /// Runs in this process, whose working directory must be an empty temporary folder.
    #[doc(hidden)]
    pub fn run_here(
        self,
        whole_project: bool,
        on_report: &mut (dyn FnMut(&Report) + Send),
        test: impl FnOnce(&mut Driver) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        Log::enable_writing_to_stdout(false);
        let (listener, log) = std::sync::mpsc::channel();
        Log::add_listener(listener);
        let Self { host, setup, pictures, .. } = self;
        let (scenario, human_speed) = (setup.scenario.clone(), setup.window == Window::Watched);
        let has_a_game = !setup.game_plugins.is_empty();
        let has_a_site = scenario.build.as_ref().is_some_and(|spec| spec.is_a_site);
        sandbox::fill(&scenario, whole_project || has_a_site)?;
        if host == Host::Game && (has_a_site || has_a_game) {
            sandbox::add_a_games_files(&scenario.project);
        }

        // Fyrox's loops keep the thread that they are given, so the test gets another.
        let (link, jobs) = Link::new(setup.window);
        std::thread::scope(|scope| {
            let body = scope.spawn(move || {
                let mut driver = Driver::new(link, host, &scenario, human_speed, pictures, on_report, log);
                driver.has_a_game = has_a_game;
                catch_unwind(AssertUnwindSafe(|| {
                    let outcome = driver.start().and_then(|()| test(&mut driver)).and_then(|()| driver.finish());
                    outcome.map_err(|error| driver.illustrate(error))
                }))
                .unwrap_or_else(|panic| {
                    let text = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or_else(|| panic.downcast_ref::<&str>().copied());
                    Err(Error::failed(format!("The test panicked: {}", text.unwrap_or("no message"))))
                })
            });
            let hosted = hosts::run(host, setup, jobs);
            let tested = body.join().unwrap_or_else(|_| Err(Error::failed("The test panicked.")));
            hosted.and(tested)
        })
    }
}
