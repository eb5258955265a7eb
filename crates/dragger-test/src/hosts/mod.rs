//! The two hosts, and the line between a host's thread and the driver's.

#[cfg(feature = "editor")]
mod editor;
mod game;
mod rig;
mod screenshot;

#[cfg(feature = "editor")]
pub use editor::first_settings;
pub use game::TICKS_TO_A_FRAME;
pub use game::{Errand, GamePlugin, Gameplay};
pub use screenshot::{drawn_scene, screenshot};

use crate::error::Error;
use crate::format::{Camera, Scenario};
use crate::nodes::Nodes;
use dragger_fyrox::build::{BuildMode, SiteHandle};
use dragger_fyrox::internal::Loaders;
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Catalogue, Change, Context, Dragger, Preferences, View};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::event_loop::EventLoop;
use fyrox::gui::UiContainer;
use fyrox::gui::message::OsEvent;
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use glam::DVec2;
use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

pub const TICK: f64 = 1.0 / 60.0;

/// What a scenario runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    /// Fyrox's game executor, with the dragger on a plain scene.
    Game,
    /// The real editor.
    #[cfg(feature = "editor")]
    Editor,
}

impl Host {
    /// `game` or `editor`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            #[cfg(feature = "editor")]
            Self::Editor => "editor",
        }
    }
}

/// Whether a host has a window, and who that is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Window {
    /// Nothing is drawn.
    None,
    /// It is opened only to draw pictures with, if there is a display.
    HiddenIfPossible,
    /// The same, and it is an error if there is none.
    Hidden,
    /// It shows the run at full speed.
    Shown,
    /// It shows the run at human speed.
    Watched,
    /// It is a designer's own editor, which goes on by itself and works in the project's folder.
    Shared,
}

pub struct Setup {
    pub scenario: Arc<Scenario>,
    pub dragger: bool,
    pub window: Window,
    pub game_plugins: Vec<Box<dyn GamePlugin>>,
    #[cfg(feature = "editor")]
    pub editor_plugins: Vec<Box<dyn fyroxed_base::plugin::EditorPlugin>>,
}

impl Setup {
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario: Arc::new(scenario),
            dragger: true,
            window: Window::None,
            game_plugins: Vec::new(),
            #[cfg(feature = "editor")]
            editor_plugins: Vec::new(),
        }
    }

    fn event_loop(&self) -> Result<Option<EventLoop<()>>, Error> {
        let open = || {
            let mut builder = EventLoop::builder();
            // A `#[test]` is not on the main thread.
            #[cfg(target_os = "linux")]
            fyrox::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
            #[cfg(target_os = "windows")]
            fyrox::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
            builder.build().map_err(|error| {
                Error::unusable(format!("A window cannot be opened: {error}. Use a display, or xvfb-run."))
            })
        };
        match self.window {
            Window::None => Ok(None),
            Window::HiddenIfPossible => Ok(open().ok()),
            _ => open().map(Some),
        }
    }
}

/// Runs a host until the driver hangs up.
pub fn run(host: Host, setup: Setup, jobs: JobQueue) -> Result<(), Error> {
    match host {
        Host::Game => game::run(setup, jobs),
        #[cfg(feature = "editor")]
        Host::Editor => editor::run(setup, jobs),
    }
}

/// Fyrox looks for resources only under `data/`, unless its registry is somewhere else.
fn load_from_sandbox(resources: &ResourceManager) {
    resources.state().resource_registry.lock().set_path("./resources.registry");
    crate::scenery::guard_loaders(resources);
}

/// A host between two ticks, as the driver sees it.
pub trait RunningHost {
    fn loaders(&self) -> Loaders;
    /// Makes this the scene that is played in. It may take some ticks to be [`ready`](Self::ready).
    fn open(&mut self, scene: Scene, scenario: &Scenario) -> Result<(), Error>;
    fn ready(&mut self) -> bool;
    /// The scene, and the node that its contents are beneath.
    fn scene(&self) -> Option<(&Scene, Handle<Node>)>;
    /// The same, to edit. The host takes it as changed.
    fn scene_mut(&mut self) -> Option<&mut Scene>;
    /// What a save would store. It cancels what is under way.
    fn copy_of_level(&mut self) -> Option<Scene>;

    fn view(&self) -> Option<View>;
    /// The viewport's top left, in the window.
    fn origin(&self) -> DVec2;
    fn set_camera(&mut self, camera: &Camera);
    fn interfaces(&mut self) -> &mut UiContainer;
    fn graphics(&mut self) -> (&mut GraphicsContext, &UiContainer);
    /// The scene, to draw.
    fn canvas(&mut self) -> Option<(&mut GraphicsContext, &mut Scene)>;
    /// The one camera that it is seen through, where that is not whichever are enabled.
    fn own_camera(&self) -> Option<Handle<Node>> {
        None
    }
    /// Whether that is drawn straight into the window, beneath the interfaces, and not into one of those.
    fn has_a_backdrop(&self) -> bool {
        false
    }

    /// Takes an event as if from the window.
    fn send(&mut self, event: OsEvent);
    /// Takes the input of a device that only games read, and says whether anything listens.
    fn send_from_device(&mut self, _input: Input) -> bool {
        false
    }
    /// Has an errand run on a game's plugin before the next job, and says whether there is one of that type.
    fn visit_plugin(&mut self, _plugin: TypeId, _errand: Errand) -> bool {
        false
    }
    /// Makes the scene that a game's plugin has added the one that is looked at, and says whether there is one.
    fn use_game_scene(&mut self) -> bool {
        false
    }
    /// Whether events that were sent have still to arrive somewhere.
    fn is_delivering(&self) -> bool {
        false
    }
    fn set_focused(&mut self, focused: bool);
    /// Whether physics runs in the coming ticks.
    fn set_simulating(&mut self, _simulating: bool) {}

    fn dragger(&self) -> Option<&Dragger>;
    /// What only a game has: build mode, pointer events and other devices.
    fn gameplay(&self) -> Option<&Gameplay> {
        None
    }
    fn gameplay_mut(&mut self) -> Option<(&mut Gameplay, &mut Scene)> {
        None
    }
    /// The scenario's, or that of the site in sight.
    fn build_mode(&self) -> Option<&BuildMode> {
        None
    }
    fn build_mode_mut(&mut self) -> Option<(&mut BuildMode, &mut Scene)> {
        None
    }
    /// The way to what Dragger's own plugin runs.
    fn site(&self) -> Option<&SiteHandle> {
        None
    }
    fn preferences(&self) -> Preferences;
    fn set_preferences(&mut self, preferences: Preferences);
    fn selection(&self) -> Vec<Handle<Node>>;
    fn select(&mut self, nodes: Vec<Handle<Node>>, undoable: bool);
    /// `None` if the scene is a game's own, or nothing here keeps a history of it.
    fn undo_depth(&self) -> Option<usize>;
    /// An error that a game's plugin has returned, and that the game has not handled.
    fn take_game_error(&mut self) -> Option<String> {
        None
    }

    /// Lends the dragger to a call, as a menu or a panel does.
    fn edit(&mut self, call: &mut dyn FnMut(&mut Dragger, &mut Context) -> Option<Change>) -> Result<(), Error>;
    /// Adds entries to the palette, in the places of any that have their names.
    fn add_to_palette(&mut self, entries: &Catalogue) -> Result<(), Error> {
        self.edit(&mut |dragger, context| {
            dragger.set_catalogue(dragger.index().catalogue().clone().with_all(entries), context);
            None
        })
    }
    /// Brings a model into the viewport, as a drag from the asset browser does.
    fn drag_asset(&mut self, _path: &Path) -> Result<(), Error> {
        Err(Error::unusable("Only the editor has an asset browser. Use the editor host."))
    }

    #[cfg(feature = "editor")]
    fn editor(&mut self) -> Option<&mut fyroxed_base::Editor> {
        None
    }
}

impl dyn RunningHost + '_ {
    fn finish_trees(&mut self) {
        self.dragger().into_iter().for_each(|dragger| dragger.index().finish_trees());
        self.build_mode_mut().into_iter().for_each(|(build, _)| build.building_mut().index_mut().finish_trees());
    }

    pub fn nodes(&self) -> Result<Nodes<'_>, Error> {
        self.scene().map(|(scene, root)| Nodes { graph: &scene.graph, root }).ok_or_else(no_scene)
    }
}

pub fn no_scene() -> Error {
    Error::unusable("No game scene is open. An earlier step closed it, or switched to another.")
}

type Job = Box<dyn FnOnce(&mut dyn RunningHost) + Send>;

enum Request {
    Job(Job),
    Ticks(u64),
}

/// The driver's end.
pub struct Link(Sender<Request>);

/// The host's end. The host ticks only when it is asked to, so a run does not depend on timing.
pub struct JobQueue {
    requests: Receiver<Request>,
    ticks_owed: u64,
    /// A person works in it too, so it ticks on while nothing is asked.
    is_free: bool,
}

impl Link {
    pub fn new(window: Window) -> (Self, JobQueue) {
        let (sender, requests) = mpsc::channel();
        (Self(sender), JobQueue { requests, ticks_owed: 0, is_free: window == Window::Shared })
    }

    /// Runs a job on the host's thread, after all that was asked before it, unless the game has failed since.
    pub fn call<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut dyn RunningHost) -> Result<R, Error> + Send + 'static,
    ) -> Result<R, Error> {
        let (sender, answer) = mpsc::channel();
        self.post(move |running| {
            _ = sender.send(match running.take_game_error() {
                Some(error) => Err(Error::failed(format!("The game returned an error: {error}"))),
                None => job(running),
            });
        });
        answer.recv().unwrap_or_else(|_| {
            Err(Error::unusable("The host stopped before the run was over. A step may have closed it."))
        })
    }

    /// The same, without waiting. If the host has gone, the next call says so.
    pub fn post(&self, job: impl FnOnce(&mut dyn RunningHost) + Send + 'static) {
        let _ = self.0.send(Request::Job(Box::new(job)));
    }

    pub fn tick(&self, ticks: u64) {
        let _ = self.0.send(Request::Ticks(ticks));
    }
}

impl JobQueue {
    /// Does jobs until a tick is due. `false` when the driver has hung up.
    fn serve(&mut self, running: &mut dyn RunningHost) -> bool {
        while self.ticks_owed == 0 && !running.is_delivering() {
            let request = if self.is_free { self.requests.try_recv().ok() } else { self.requests.recv().ok() };
            match request {
                Some(Request::Job(job)) => {
                    running.finish_trees();
                    job(running)
                }
                Some(Request::Ticks(ticks)) => self.ticks_owed = ticks,
                None => return self.is_free,
            }
        }
        self.ticks_owed = self.ticks_owed.saturating_sub(1);
        true
    }
}
