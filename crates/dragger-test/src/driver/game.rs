//! Looking at a game's own plugin, its scene and its log.

use super::Driver;
use crate::error::Error;
use crate::hosts::{Errand, RunningHost};
use dragger_fyrox::build::{BuildSite, SiteHandle};
use fyrox::engine::GraphicsContext;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::node::Node;
use std::any::{TypeId, type_name};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// A game loads its scene on other threads, so this is real time.
const LOADING: Duration = Duration::from_secs(60);

impl Driver<'_> {
    /// Lends a plugin that was given to [`Harness::game_plugin`](crate::Harness::game_plugin), with its context.
    pub fn with_plugin<P: Plugin, R: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut P, &mut PluginContext) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let missing = || {
            Error::unusable(format!(
                "No {} is running. Give one to `Harness::game_plugin`, and use the game host.",
                type_name::<P>()
            ))
        };
        let (sender, answer) = mpsc::channel();
        let errand: Errand = Box::new(move |plugin, context| {
            _ = plugin.cast_mut::<P>().map(|plugin| sender.send(job(plugin, context)));
            Ok(())
        });
        self.link
            .call(move |running| running.visit_plugin(TypeId::of::<P>(), errand).then_some(()).ok_or_else(missing))?;
        self.settle()?;
        answer.recv().map_err(|_| missing())
    }

    /// Waits for a game's plugin to add a scene. From then on, nodes, points and reports are of that scene and its camera.
    /// If it has a Build Site, the steps and the expectations of build mode are of that.
    pub fn use_game_scene(&mut self) -> Result<(), Error> {
        let start = Instant::now();
        while !self.link.call(|running| Ok(running.use_game_scene()))? {
            if start.elapsed() > LOADING || self.host != crate::Host::Game {
                return Err(Error::unusable(
                    "No game has added a scene. Give its plugin to `Harness::game_plugin`, use the game host, and look at `log`.",
                ));
            }
            self.tick(1);
        }
        self.wait_for_the_site()
    }

    /// Fyrox starts a scene's scripts once its resources have loaded, and its site then waits for files of its own.
    pub(super) fn wait_for_the_site(&mut self) -> Result<(), Error> {
        let start = Instant::now();
        (0..2).try_for_each(|_| self.settle())?;
        while self.link.call(|running| Ok(is_waiting_for_a_site(running)))? && start.elapsed() < LOADING {
            self.tick(1);
        }
        self.settle()?;
        let is_needed = self.scenario.build.as_ref().is_some_and(|spec| spec.is_a_site);
        self.link.call(move |running| match running.site().and_then(SiteHandle::problem) {
            Some(problem) if is_needed => Err(Error::unusable(problem)),
            None if is_needed && running.build_mode().is_none() => Err(Error::unusable(
                "`build: Site` needs the game host, and a scene that has a Build Site script. Name one as the `scene`.",
            )),
            _ => Ok(()),
        })
    }

    /// The renderer's count of the draw calls in the last frame, and the time that it took, if there is a window.
    #[doc(hidden)]
    pub fn last_frame(&self) -> Result<Option<(usize, Duration)>, Error> {
        self.link.call(|running| {
            let (GraphicsContext::Initialized(graphics), _) = running.graphics() else { return Ok(None) };
            let statistics = graphics.renderer.get_statistics();
            Ok(Some((statistics.geometry.draw_calls, Duration::from_secs_f32(statistics.capped_frame_time))))
        })
    }

    /// The lines that the game and the engine have written to Fyrox's log since the last call.
    pub fn log(&mut self) -> Vec<String> {
        self.log.try_iter().map(|message| message.content.trim_end().to_owned()).collect()
    }
}

fn is_waiting_for_a_site(running: &dyn RunningHost) -> bool {
    let is_a_site = |node: &Node| node.is_globally_enabled() && node.try_get_script::<BuildSite>().is_some();
    let has_a_site = running.scene().is_some_and(|(scene, _)| scene.graph.linear_iter().any(is_a_site));
    has_a_site && running.build_mode().is_none() && running.site().is_some_and(|site| site.problem().is_none())
}
