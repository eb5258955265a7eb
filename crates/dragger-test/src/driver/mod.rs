//! The hands and eyes of a test.

mod audit;
mod building;
mod expect;
mod furnish;
mod game;
mod input;
mod observe;
mod pictures;
mod saving;
mod setting;
mod sketch;
mod steps;
mod widgets;

pub use audit::Finding;
pub use furnish::Placed;
pub use pictures::{Pictures, failure_picture};

use crate::error::Error;
use crate::format::{Scenario, Step, read_steps};
use crate::hosts::Host;
use crate::hosts::{Link, TICK, no_scene};
use crate::report::{PlacementReport, Report};
use crate::{sandbox, scenery};
use dragger_fyrox::internal::{Document, point};
use fyrox::core::log::LogMessage;
use fyrox::core::pool::Handle;
use fyrox::gui::UserInterface;
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use glam::DVec3;
use input::Hands;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

/// A message can take one tick to act and another to show, as a camera move does.
const SETTLE_TICKS: u64 = 2;

/// Acts as a user in a running host, and looks at the result.
///
/// Each method returns when its effects are in the scene. Time passes only in the host's own
/// ticks, so nothing needs to sleep. The host has a thread of its own, which is why the closures
/// that borrow it are `Send + 'static`: use `move`, and return what you want to look at.
pub struct Driver<'a> {
    link: Link,
    host: Host,
    scenario: Arc<Scenario>,
    hands: Hands,
    human_speed: bool,
    /// A game's own plugin is running.
    pub(crate) has_a_game: bool,
    pictures: Pictures,
    /// What the last expectation that failed has to show.
    evidence: Option<pictures::Evidence>,
    snapshots: usize,
    /// The latest drag's prop and placement, which explain a failure after the release too.
    placement: Option<(String, PlacementReport)>,
    on_report: &'a mut (dyn FnMut(&Report) + Send),
    log: Receiver<LogMessage>,
}

impl<'a> Driver<'a> {
    pub(crate) fn new(
        link: Link,
        host: Host,
        scenario: &Arc<Scenario>,
        human_speed: bool,
        pictures: Pictures,
        on_report: &'a mut (dyn FnMut(&Report) + Send),
        log: Receiver<LogMessage>,
    ) -> Self {
        Self {
            link,
            host,
            scenario: scenario.clone(),
            hands: Hands::default(),
            human_speed,
            pictures,
            evidence: None,
            has_a_game: false,
            snapshots: 0,
            placement: None,
            on_report,
            log,
        }
    }

    /// Sets the scene up and plays the scenario's steps.
    pub(crate) fn start(&mut self) -> Result<(), Error> {
        const PATIENCE: usize = 600;
        let scenario = self.scenario.clone();
        self.link.call(move |running| running.open(scenery::build(&scenario, &running.loaders())?, &scenario))?;
        for waited in 0.. {
            self.tick(SETTLE_TICKS);
            match self.link.call(|running| Ok(running.ready()))? {
                true => break,
                false if waited > PATIENCE => {
                    return Err(Error::unusable(
                        "The viewport never took the scenario's size. Use a larger screen, or a smaller `viewport`.",
                    ));
                }
                false => {}
            }
        }
        let scenario = self.scenario.clone();
        self.set_camera(scenario.camera)?;
        match scenario.build.as_ref().filter(|spec| spec.is_a_site) {
            Some(_) if scenario.scene.is_none() && self.has_a_game => self.use_game_scene()?,
            Some(_) => self.wait_for_the_site()?,
            None => {}
        }
        self.play_steps(&scenario.document, &scenario.steps)
    }

    /// Goes on in another scenario of the same project.
    #[doc(hidden)]
    pub fn open(&mut self, scenario: Scenario) -> Result<(), Error> {
        sandbox::fill(&scenario, false)?;
        self.link.call(|running| {
            let resources = running.loaders().resources;
            resources.update_or_load_registry();
            Ok(())
        })?;
        let former = std::mem::replace(&mut self.scenario, Arc::new(scenario));
        self.start().inspect_err(|_| self.scenario = former)
    }

    /// Plays one step, and leaves its text out of any error.
    #[doc(hidden)]
    pub fn play_one(&mut self, step: &str) -> Result<(), Error> {
        let document = Document::new(Path::new("step"), step);
        let step = Step::read(&document, document.text());
        let unplaced = |error: Error| Error::unusable(error.to_string().trim_start_matches("step: line 1: "));
        step.map_err(Error::from).and_then(|step| self.step(&step)).map_err(unplaced)
    }

    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.snapshot("end")
    }

    /// Plays steps that are written as in a scenario: `Press(0, 1, 0), Tap("R"), Release`.
    pub fn play(&mut self, steps: &str) -> Result<(), Error> {
        let document = Document::new(Path::new("steps"), format!("[{steps}\n]"));
        self.play_steps(&document, &read_steps(&document, document.text())?)
    }

    /// Lets simulated time pass. In a game, physics runs only here and in the `until` methods.
    pub fn wait(&mut self, seconds: f64) -> Result<(), Error> {
        self.link.post(|running| running.set_simulating(true));
        self.tick((seconds / TICK).round() as u64);
        self.link.post(|running| running.set_simulating(false));
        self.settle()
    }

    /// Lets time pass until the scene meets a condition, and fails after `seconds` of simulated time.
    pub fn until(
        &mut self,
        seconds: f64,
        condition: impl Fn(&Scene) -> bool + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let condition = Arc::new(condition);
        self.poll(seconds, |link| {
            let condition = condition.clone();
            link.call(move |running| Ok(running.scene().is_some_and(|(scene, _)| condition(scene))))
        })
    }

    /// Lends the scene.
    pub fn with_scene<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Scene) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let result = self.link.call(|running| running.scene_mut().map(job).ok_or_else(no_scene))?;
        self.settle().map(|()| result)
    }

    /// Lends the first user interface: the editor's, or the game's own.
    pub fn with_ui<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut UserInterface) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let missing = || Error::unusable("The game has no user interface. Load the plugin that adds one.");
        let result =
            self.link.call(move |running| running.interfaces().iter_mut().next().map(job).ok_or_else(missing))?;
        self.settle().map(|()| result)
    }

    /// Lends the editor. It is an error on the game host.
    #[cfg(feature = "editor")]
    pub fn with_editor<R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut fyroxed_base::Editor) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let result = self.read_editor(job)?;
        self.settle().map(|()| result)
    }

    /// The same with no ticks after it, for a job that sends no message.
    #[cfg(feature = "editor")]
    #[doc(hidden)]
    pub fn read_editor<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut fyroxed_base::Editor) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.link.call(|running| running.editor().map(job).ok_or_else(no_editor))
    }

    /// Lets time pass until the editor meets a condition, and fails after `seconds` of simulated time.
    #[cfg(feature = "editor")]
    pub fn until_editor(
        &mut self,
        seconds: f64,
        condition: impl Fn(&fyroxed_base::Editor) -> bool + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let condition = Arc::new(condition);
        self.poll(seconds, |link| {
            let condition = condition.clone();
            link.call(move |running| running.editor().map(|editor| condition(editor)).ok_or_else(no_editor))
        })
    }

    /// The node that `Name` or `Name#3` means.
    pub fn node(&self, name: &str) -> Result<Handle<Node>, Error> {
        let name = name.to_owned();
        self.link.call(move |running| running.nodes()?.find(&name))
    }

    /// Where a node is in the world.
    pub fn position(&self, name: &str) -> Result<DVec3, Error> {
        let node = self.node(name)?;
        self.link.call(move |running| Ok(point(running.nodes()?.graph[node].global_position())))
    }

    /// The state of the run, as a `Snapshot` step reports it.
    pub fn report(&self) -> Result<Report, Error> {
        let (file, host) = (self.scenario.document.path().to_string_lossy().into_owned(), self.host);
        self.link.call(move |running| observe::report(running, file, host))
    }

    fn poll(&mut self, seconds: f64, holds: impl Fn(&Link) -> Result<bool, Error>) -> Result<(), Error> {
        self.link.post(|running| running.set_simulating(true));
        let mut waited = 0.0;
        let held = loop {
            match holds(&self.link)? {
                false if waited < seconds => self.tick(1),
                held => break held,
            }
            waited += TICK;
        };
        self.link.post(|running| running.set_simulating(false));
        if held {
            self.settle()
        } else {
            Err(Error::failed(format!("The condition did not hold within {seconds} simulated seconds.")))
        }
    }

    fn tick(&mut self, ticks: u64) {
        self.link.tick(ticks);
        self.hands.ticks += ticks;
    }

    fn settle(&mut self) -> Result<(), Error> {
        self.tick(SETTLE_TICKS);
        // A large layout is laid over many frames.
        while self.link.call(|running| Ok(running.dragger().is_some_and(|dragger| dragger.status().is_working)))? {
            self.tick(SETTLE_TICKS);
        }
        let placement = self.link.call(|running| Ok(observe::held(running).zip(observe::placement(running))))?;
        self.placement = placement.or(self.placement.take());
        Ok(())
    }
}

#[cfg(feature = "editor")]
fn no_editor() -> Error {
    Error::unusable("The game host has no editor. Use `Host::Editor`.")
}
