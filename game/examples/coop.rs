//! The first window is the server, and the second joins it. 1 and 2 take a floor and a wall.
use dragger_fyrox::{Hud, build::*, pointer::Input, view_in};
use fyrox::core::net::{NetListener, NetStream};
use fyrox::core::{pool::Handle, reflect::prelude::*, visitor::prelude::*};
use fyrox::gui::message::OsEvent::KeyboardInput;
use fyrox::plugin::{Plugin, PluginContext, error::GameError, error::GameResult};
use fyrox::scene::{Scene, base::BaseBuilder, camera::Camera, camera::CameraBuilder};

const ADDRESS: &str = "127.0.0.1:7879";
const PIECES: [&str; 2] = ["floor", "wall"];
/// Only the server has a door, and every answer so far, which a guest who comes late is sent.
type Net = (Option<NetListener>, Vec<Result<Accepted<()>, Refused>>, Option<NetStream>);

#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Game(#[visit(skip)] Option<(BuildMode, Hud, Handle<Camera>, Net)>);
impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Game")
    }
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let (mut scene, mut pieces, mut cost) = (Scene::new(), Catalogue::default(), Cost::default());
        let world = fyrox::core::futures::executor::block_on(context.resource_manager.request("data/world.rgs"));
        fyrox::resource::model::ModelResourceExtension::instantiate(&world.map_err(GameError::user)?, &mut scene);
        for name in PIECES {
            let prefab = context.resource_manager.request(format!("data/pieces/{name}.rgs"));
            pieces = pieces.with(name, prefab).with_strength(Strength::new(8.0, 4.0));
            cost = cost.with_price(name, "wood", 5);
        }
        ["Host", "Guest"].iter().for_each(|purse| cost.give(purse, "wood", 100));
        let graph = &mut scene.graph;
        let camera = CameraBuilder::new(BaseBuilder::new()).build(graph);
        graph[camera].set_position_xyz(0.0, 7.0, -7.0);
        graph[camera].set_rotation_x(0.7);
        let rules = Authority::new(Building::new(graph, graph.get_root(), pieces));
        let rules = rules.with_filter(|_, node| node.tag() != "grass").with_rule(NoOverlap);
        let mut build = BuildMode::from(rules.with_cost(cost).with_strength());
        let door = NetListener::bind(ADDRESS).ok();
        let line = door.is_none().then(|| NetStream::connect(ADDRESS)).transpose().map_err(GameError::user)?;
        build.set_player(Some(if door.is_some() { "Host" } else { "Guest" }), Handle::NONE);
        let ui = context.user_interfaces.add(Default::default());
        self.0 = Some((build, Hud::over_screen(&mut context.user_interfaces[ui]), camera, (door, Vec::new(), line)));
        context.scenes.add(scene);
        Ok(())
    }

    fn on_os_event(&mut self, event: &fyrox::event::Event<()>, context: PluginContext) -> GameResult {
        let (Some((build, ..)), Some(scene)) = (&mut self.0, context.scenes.iter_mut().next()) else { return Ok(()) };
        let Some(input) = Input::from_event(event) else { return Ok(()) };
        let digit = if let Input::Os(KeyboardInput { text, .. }) = &input { text.parse().unwrap_or(0) } else { 0 };
        build.handle(&mut scene.graph, &input);
        let chosen = (1..).zip(PIECES).find(|key| key.0 == digit);
        chosen.map_or(Ok(()), |(_, name)| build.hold(&mut scene.graph, name)).map_err(GameError::user)
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(((build, hud, camera, (door, answers, line)), scene)) =
            self.0.as_mut().zip(context.scenes.iter_mut().next())
        else {
            return Ok(());
        };
        if let Some(door) = door {
            let (host, mut sent) = (build.player().clone(), answers.len());
            if let Some(guest) = door.accept_connections().pop() {
                (*line, sent) = (Some(guest), 0);
            }
            answers.extend(build.take_requests().into_iter().map(|request| build.submit(scene, &host, request)));
            while let Some(request) = line.as_mut().and_then(NetStream::pop_message) {
                answers.push(build.submit(scene, &Player::new("Guest", host.position), request));
            }
            line.take_if(|guest| answers[sent..].iter().any(|answer| guest.send_message(answer).is_err()));
        } else if let Some(server) = line {
            for request in build.take_requests() {
                server.send_message(&request).map_err(GameError::user)?;
            }
            while let Some(answer) = server.pop_message::<Result<Accepted<()>, Refused>>() {
                match answer {
                    Ok(accepted) => build.accept(scene, &accepted).map_err(GameError::user)?,
                    Err(refused) => build.refused(&refused),
                }
            }
        }
        let ui = context.user_interfaces.first_mut();
        let view = view_in(&scene.graph[*camera], context.graphics_context, ui);
        build.update(&mut scene.graph, view, context.dt.into());
        hud.show(ui, build.hud());
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut executor = fyrox::engine::executor::Executor::new(Some(fyrox::event_loop::EventLoop::new()?));
    executor.add_plugin(Game::default());
    executor.run();
    Ok(())
}
