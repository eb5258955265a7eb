//! Finds the site and its builder, opens the one, and gives it the other's frames and input.

use super::opening::Opening;
use super::screen::Screen;
use super::scripts::{BuildSite, Builder};
use super::session::Meeting;
use super::{RunningSite, SiteHandle};
use crate::build::Rule;
use crate::input::{Input, Pads};
use crate::scene::Id;
use crate::scene::props::{is_body, lineage, subtree};
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::event::{Event, WindowEvent};
use fyrox::graph::SceneGraph;
use fyrox::plugin::PluginContext;
use fyrox::scene::camera::Camera;
use fyrox::scene::graph::Graph;
use fyrox::scene::{Scene, SceneContainer};
use fyrox::script::ScriptTrait;
use std::rc::Rc;

const NO_SITE: &str = "There is a Builder, and no Build Site. Add that script to any node of the scene.";
const NO_BUILDER: &str = "There is a Build Site, and no Builder. Add that script to the player or to a camera.";
const NO_CAMERA: &str = "The Builder has no camera to aim through. Add one to the scene, and enable it.";

/// A node that has one of the scripts.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    scene: Handle<Scene>,
    node: Id,
}

impl Place {
    fn script<S: ScriptTrait>(self, scenes: &SceneContainer) -> Option<&S> {
        scenes.try_get(self.scene).ok()?.graph.try_get_node(self.node).ok()?.try_get_script()
    }
}

#[derive(Default)]
pub struct SiteKeeper {
    pub handle: SiteHandle,
    pub rules: Vec<Rc<dyn Rule>>,
    /// How the next site to open meets other players.
    pub meeting: Option<Meeting>,
    scripted: Vec<Place>,
    opening: Option<Opening>,
    /// A site that could not be opened, and why.
    failed: Option<(Place, String)>,
    /// Why the last site was closed, for the next to show.
    parting: Option<String>,
    screen: Option<Screen>,
    pads: Option<Pads>,
}

impl SiteKeeper {
    pub fn meet(&mut self, scene: Handle<Scene>, node: Id) {
        let place = Place { scene, node };
        self.scripted.extend((!self.scripted.contains(&place)).then_some(place));
    }

    pub fn on_os_event(&mut self, event: &Event<()>, context: &mut PluginContext) {
        let Some(mut site) = self.handle.get() else { return };
        let Ok(scene) = context.scenes.try_get_mut(site.scene) else { return };
        if matches!(event, Event::LoopExiting | Event::WindowEvent { event: WindowEvent::CloseRequested, .. }) {
            site.save_changes(Some(scene));
        } else if let Some(input) = Input::from_event(event) {
            site.handle(&input, scene, context.user_interfaces);
        }
    }

    pub fn update(&mut self, context: &mut PluginContext) {
        let (scenes, stage) = (&*context.scenes, self.handle.0.stage.get());
        let is_scripted =
            |place: &Place| place.script::<BuildSite>(scenes).is_some() || place.script::<Builder>(scenes).is_some();
        self.scripted.retain(|place| is_scripted(place) && (place.scene != stage.scene || stage.root.is_some()));
        let site = self.first::<BuildSite>(scenes, |_| true);
        let builder = self.first::<Builder>(scenes, |place| site.is_none_or(|site| site.scene == place.scene));
        let script = builder.and_then(|builder| builder.script::<Builder>(scenes)).cloned();

        self.close_all_but(site, context);
        site.into_iter().for_each(|site| self.open(site, script.as_ref(), context));

        let camera = builder.zip(script.as_ref()).and_then(|(builder, script)| {
            camera_of(&context.scenes[builder.scene].graph, builder.node, *script.camera)
        });
        let is_served = self.handle.get().is_some_and(|site| site.session.is_dedicated());
        self.report(match (site, builder) {
            _ if self.failed.is_some() => self.failed.as_ref().map(|(_, problem)| problem.clone()),
            _ if self.opening.is_some() || is_served => None,
            (None, Some(_)) => Some(NO_SITE.to_owned()),
            (Some(_), None) => Some(NO_BUILDER.to_owned()),
            (Some(_), Some(_)) if camera.is_none() => Some(NO_CAMERA.to_owned()),
            _ => None,
        });
        if site.is_none() && builder.is_none() {
            return self.screen.take().into_iter().for_each(|screen| screen.close(context));
        }

        let (handle, script) = (self.handle.clone(), script.unwrap_or_default());
        let screen = self.screen.get_or_insert_with(|| Screen::new(context));
        let news = self.opening.is_some().then(|| "Loading the pieces...".to_owned());
        let Some(mut site) = handle.get() else { return screen.show_only(handle.problem(), news, context) };
        let camera = camera.filter(|_| *script.is_building && *context.scenes[site.scene].enabled && !is_served);
        let view = camera.and_then(|camera| screen.view(&context.scenes[site.scene].graph[camera], context));
        let scene = &mut context.scenes[site.scene];
        builder.into_iter().for_each(|builder| site.embody(builder.node, &script, &scene.graph));
        let has_focus = !matches!(&context.graphics_context, GraphicsContext::Initialized(graphics) if !graphics.window.has_focus());
        for input in view.iter().flat_map(|_| self.pads.get_or_insert_with(Pads::default).poll(has_focus)) {
            site.handle(&input, scene, context.user_interfaces);
        }
        site.update(scene, view, context.dt);
        screen.show(&mut site, &script, handle.problem(), context);
    }

    /// One that is in a scene that is enabled comes before one that is not.
    fn first<S: ScriptTrait>(&self, scenes: &SceneContainer, admits: impl Fn(&Place) -> bool) -> Option<Place> {
        let places = self.scripted.iter().copied().filter(|place| admits(place) && place.script::<S>(scenes).is_some());
        places.min_by_key(|place| !*scenes[place.scene].enabled)
    }

    /// A guest whose host has gone opens their own world again.
    fn close_all_but(&mut self, kept: Option<Place>, context: &mut PluginContext) {
        self.opening.take_if(|opening| Some(Place { scene: opening.scene, node: opening.node }) != kept);
        self.failed.take_if(|(place, _)| Some(*place) != kept);
        let is_over = |site: &mut RunningSite| {
            Some(Place { scene: site.scene, node: site.node }) != kept || site.session.ending().is_some()
        };
        let closed = self.handle.0.site.try_borrow_mut().ok().and_then(|mut site| site.take_if(is_over));
        if let Some(mut site) = closed {
            self.parting = site.session.ending();
            if let Ok(scene) = context.scenes.try_get_mut(site.scene) {
                site.build.rest(&mut scene.graph, 0.0);
                site.save_changes(Some(scene));
            }
        }
    }

    fn open(&mut self, place: Place, builder: Option<&Builder>, context: &mut PluginContext) {
        if self.failed.is_some() || !self.handle.0.site.try_borrow().is_ok_and(|site| site.is_none()) {
            return;
        }
        let Some(script) = place.script::<BuildSite>(context.scenes).cloned() else { return };
        let mut opening =
            self.opening.take().unwrap_or_else(|| Opening::start(place.scene, place.node, script, context));
        let name = builder.map_or_else(|| Builder::default().name.take(), |builder| builder.name.trim().to_owned());
        let stage = self.handle.0.stage.get();
        let root =
            stage.root.filter(|_| stage.scene == place.scene).unwrap_or(context.scenes[place.scene].graph.get_root());
        let opened = match opening.is_ready(context) {
            Ok(false) => return self.opening = Some(opening),
            ready => ready.and_then(|_| opening.open(&name, &self.rules, root, context)),
        };
        // A server that cannot serve has nobody to tell but its log.
        let must_serve = self.meeting.as_ref().is_some_and(Meeting::is_dedicated);
        let met = opened.and_then(|mut site| {
            let meeting = self.meeting.take();
            match meeting.map_or(Ok(()), |meeting| site.meet(meeting, &context.scenes[place.scene])) {
                Err(problem) if must_serve => return Err(problem),
                met => self.parting.take().into_iter().chain(met.err()).for_each(|news| site.warn(&news)),
            }
            Ok(site)
        });
        match met {
            Ok(site) => _ = self.handle.0.site.replace(Some(site)),
            Err(problem) => self.failed = Some((place, problem)),
        }
        if must_serve && self.failed.is_some() {
            context.loop_controller.exit();
        }
    }

    fn report(&self, problem: Option<String>) {
        if self.handle.0.problem.replace(problem.clone()) != problem {
            problem.into_iter().for_each(|problem| Log::err(format!("Dragger: {problem}")));
        }
    }
}

impl RunningSite {
    /// Has the player be at a builder's node, and aim through the body that it is a part of.
    fn embody(&mut self, node: Id, script: &Builder, graph: &Graph) {
        let bodies = lineage(graph, Handle::NONE, node).filter(|(_, above)| is_body(above));
        let top = bodies.last().map_or(node, |(body, _)| body);
        let parts = subtree(graph, top).map(|(part, _)| part).filter(|_| top != graph.get_root());
        self.body.replace(parts.collect());
        let name = self.build.player().name.clone();
        self.build.set_player(name.as_deref(), if top == graph.get_root() { Handle::NONE } else { node });
        self.build.set_crosshair(*script.crosshair);
    }
}

fn camera_of(graph: &Graph, builder: Id, chosen: Id) -> Option<Handle<Camera>> {
    let is_in_use = |camera: &Camera| camera.is_enabled() && camera.is_globally_enabled();
    let mut nodes = graph
        .try_get_node(chosen)
        .map(|node| (chosen, node))
        .into_iter()
        .chain(subtree(graph, builder))
        .chain(graph.pair_iter());
    nodes.find(|(_, node)| node.cast::<Camera>().is_some_and(is_in_use)).map(|(camera, _)| camera.transmute())
}

impl std::fmt::Debug for SiteKeeper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SiteKeeper")
    }
}
