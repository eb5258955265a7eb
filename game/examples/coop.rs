//! Two players build together. The first window is the server, and the second joins it. 1 and 2 take a floor and a wall.

use dragger_fyrox::build::{
    Accepted, Authority, BuildMode, Building, Catalogue, CatchUp, Cost, Player, Refused, Request, Revision, Strength,
};
use dragger_fyrox::{Hud, pointer::Input, view_in};
use fyrox::core::net::{NetListener, NetStream};
use fyrox::core::{pool::Handle, reflect::prelude::*, visitor::prelude::*};
use fyrox::engine::executor::Executor;
use fyrox::gui::message::OsEvent;
use fyrox::plugin::error::{GameError, GameResult};
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::camera::{Camera, CameraBuilder};
use fyrox::scene::{Scene, base::BaseBuilder};
use fyrox::{event::Event, event_loop::EventLoop};
use serde::{Deserialize, Serialize};
use std::io;

const ADDRESS: &str = "127.0.0.1:7879";
const PIECES: [&str; 2] = ["floor", "wall"];

#[derive(Serialize, Deserialize)]
enum ToServer {
    Ask(Request<()>),
    /// How far the guest's world has come. It says so on joining.
    Has(Revision),
}

#[derive(Serialize, Deserialize)]
enum ToGuest {
    Accepted(Accepted<()>),
    Refused(Refused),
    Missed(CatchUp<()>),
}

enum Role {
    Server { door: NetListener, guest: Option<NetStream> },
    Guest { server: NetStream },
}

struct Session {
    build: BuildMode,
    hud: Hud,
    scene: Handle<Scene>,
    camera: Handle<Camera>,
    role: Role,
}

/// The server and the guest have the same pieces, prices and rules.
fn authority(scene: &mut Scene, context: &PluginContext) -> Authority {
    let (mut catalogue, mut cost) = (Catalogue::default(), Cost::default());
    for name in PIECES {
        let prefab = context.resource_manager.request(format!("data/pieces/{name}.rgs"));
        catalogue = catalogue.with(name, prefab).with_strength(Strength::new(8.0, 4.0));
        cost = cost.with_price(name, "wood", 5);
    }
    cost.give("Host", "wood", 100);
    cost.give("Guest", "wood", 100);
    let root = scene.graph.get_root();
    let building = Building::new(&mut scene.graph, root, catalogue);
    Authority::new(building).with_cost(cost).with_strength().with_filter(|_, node| node.tag() != "grass")
}

impl Session {
    fn start(mut scene: Scene, context: &mut PluginContext) -> io::Result<Self> {
        let camera = CameraBuilder::new(BaseBuilder::new()).build(&mut scene.graph);
        scene.graph[camera].set_position_xyz(0.0, 7.0, -7.0);
        scene.graph[camera].set_rotation_x(0.7);

        let mut build = BuildMode::from(authority(&mut scene, context));
        let role = if let Ok(door) = NetListener::bind(ADDRESS) {
            build.set_player(Some("Host"), Handle::NONE);
            Role::Server { door, guest: None }
        } else {
            build.set_player(Some("Guest"), Handle::NONE);
            let mut server = NetStream::connect(ADDRESS)?;
            server.send_message(&ToServer::Has(build.authority().revision()))?;
            Role::Guest { server }
        };
        let ui = context.user_interfaces.add(Default::default());
        let hud = Hud::over_screen(&mut context.user_interfaces[ui]);
        Ok(Self { build, hud, scene: context.scenes.add(scene), camera, role })
    }
}

/// Judges the host's requests and the guest's, and returns what the guest must be told.
fn serve(build: &mut BuildMode, scene: &mut Scene, mut guest: Option<&mut NetStream>) -> Vec<ToGuest> {
    let (host, mut news) = (build.player().clone(), Vec::new());
    for request in build.take_requests() {
        news.extend(build.submit(scene, &host, request).map(ToGuest::Accepted));
    }
    while let Some(message) = guest.as_mut().and_then(|guest| guest.pop_message()) {
        match message {
            ToServer::Ask(request) => {
                let answer = build.submit(scene, &Player::new("Guest", host.position), request);
                news.push(answer.map_or_else(ToGuest::Refused, ToGuest::Accepted));
            }
            ToServer::Has(revision) => {
                news.extend(build.authority().missed_since(&scene.graph, revision).map(ToGuest::Missed));
            }
        }
    }
    news
}

/// Sends the guest's requests, and follows the server's answers.
fn follow(build: &mut BuildMode, scene: &mut Scene, server: &mut NetStream) -> io::Result<()> {
    for request in build.take_requests() {
        server.send_message(&ToServer::Ask(request))?;
    }
    while let Some(message) = server.pop_message() {
        let is_in_step = match message {
            ToGuest::Accepted(accepted) => build.accept(scene, &accepted).is_ok(),
            ToGuest::Missed(missed) => build.catch_up(scene, missed).is_ok(),
            ToGuest::Refused(refused) => {
                build.refused(&refused);
                true
            }
        };
        if !is_in_step {
            server.send_message(&ToServer::Has(build.authority().revision()))?;
        }
    }
    Ok(())
}

#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Game {
    #[visit(skip)]
    session: Option<Session>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Game")
    }
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene("data/world.rgs", false, |loaded, game: &mut Self, context| {
            game.session = Some(Session::start(loaded?.payload, context).map_err(GameError::user)?);
            Ok(())
        });
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        let (Some(session), Some(input)) = (&mut self.session, Input::from_event(event)) else { return Ok(()) };
        let graph = &mut context.scenes[session.scene].graph;
        session.build.handle(graph, &input);
        match &input {
            Input::Os(OsEvent::KeyboardInput { text, .. }) if text == "1" => session.build.hold(graph, PIECES[0]),
            Input::Os(OsEvent::KeyboardInput { text, .. }) if text == "2" => session.build.hold(graph, PIECES[1]),
            _ => Ok(()),
        }
        .map_err(GameError::user)
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(Session { build, hud, scene, camera, role }) = &mut self.session else { return Ok(()) };
        let scene = &mut context.scenes[*scene];
        match role {
            Role::Server { door, guest } => {
                *guest = door.accept_connections().pop().or(guest.take());
                let news = serve(build, scene, guest.as_mut());
                // A guest who cannot be reached has left.
                guest.take_if(|guest| news.iter().any(|message| guest.send_message(message).is_err()));
            }
            Role::Guest { server } => follow(build, scene, server).map_err(GameError::user)?,
        }
        let ui = context.user_interfaces.first_mut();
        let view = view_in(&scene.graph[*camera], context.graphics_context, ui);
        build.update(&mut scene.graph, view, context.dt.into());
        hud.show(ui, build.hud());
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut executor = Executor::new(Some(EventLoop::new()?));
    executor.add_plugin(Game::default());
    executor.run();
    Ok(())
}
