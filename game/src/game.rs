//! Ties the player, build mode, the session, the gadgets and the interface together.

use crate::debris::Debris;
use crate::gadgets::Gadgets;
use crate::interface::{self, Choice, Interface, Status};
use crate::player::{Others, Player};
use crate::rules::{self, Health, PIECES, STARTING_WOOD};
use crate::saving::{self, Saved, Slot};
use crate::session::{self, Session};
use crate::thumbnails::Thumbnails;
use crate::{Options, blueprint};
use dragger_fyrox::build::{BuildMode, SavedBuild, parse_save};
use dragger_fyrox::glam::DVec2;
use dragger_fyrox::pointer::{CursorLock, Gamepads, Input, PadButton, PointerEvents, Stage};
use dragger_fyrox::{View, view_in};
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::GraphicsContext;
use fyrox::event::Event;
use fyrox::gui::UserInterface;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent, UiMessage};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::Scene;
use std::error::Error;

const BLUEPRINT: &str = "Blueprint";

#[derive(Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct GamePlugin {
    #[visit(skip)]
    #[reflect(hidden)]
    options: Options,
    #[visit(skip)]
    #[reflect(hidden)]
    game: Option<Game>,
}

impl std::fmt::Debug for GamePlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("GamePlugin")
    }
}

impl GamePlugin {
    pub fn new(options: Options) -> Self {
        Self { options, game: None }
    }
}

struct Game {
    port: u16,
    slot: Slot,
    scene: Handle<Scene>,
    player: Player,
    others: Others,
    build: BuildMode<Health>,
    blueprint: SavedBuild<Health>,
    session: Session,
    debris: Debris,
    events: PointerEvents,
    gadgets: Gadgets,
    thumbnails: Thumbnails,
    interface: Interface,
    pads: Gamepads,
    lock: CursorLock,
}

impl Plugin for GamePlugin {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        // A browser cannot wait for a file, so the game begins when its level has come.
        context.load_scene("data/world.rgs", false, |loaded, plugin: &mut Self, context| {
            plugin.game = Some(Game::new(loaded?.payload, plugin.options.clone(), context));
            Ok(())
        });
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        if let (Some(game), Some(input)) = (&mut self.game, Input::from_event(event)) {
            game.handle(&input, &mut context);
        }
        Ok(())
    }

    fn on_ui_message(
        &mut self,
        context: &mut PluginContext,
        message: &UiMessage,
        ui: Handle<UserInterface>,
    ) -> GameResult {
        interface::keep_keys_for_the_game(&context.user_interfaces[ui], message);
        if let Some(game) = &mut self.game
            && let Some(choice) = game.interface.choice(message)
        {
            game.choose(choice, &mut context.scenes[game.scene]);
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.game.iter_mut().for_each(|game| game.update(context));
        Ok(())
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        self.game.iter_mut().for_each(|game| game.thumbnails.update(game.build.building().catalogue(), context.scenes));
        Ok(())
    }
}

impl Game {
    fn new(mut scene: Scene, options: Options, context: &mut PluginContext) -> Self {
        let player = Player::new(&mut scene.graph);
        let mut build = BuildMode::from(rules::authority(&mut scene.graph, rules::catalogue(context.resource_manager)));
        build.set_player(Some(session::HOST), player.body.to_base());
        saving::set_wood(&mut build, STARTING_WOOD);
        let blueprint = parse_save("data/hut.ron", include_bytes!("../data/hut.ron"))
            .inspect_err(|error| build.notify(&error.to_string()))
            .unwrap_or_default();

        let (mut events, thumbnails) = (PointerEvents::default(), Thumbnails::new(PIECES.len(), context.scenes));
        events.set_filter(rules::is_solid_ground);
        let gadgets = Gadgets::new(&scene.graph, &mut events);
        context.user_interfaces.add(UserInterface::new(Default::default()));
        let interface = Interface::new(context.user_interfaces.first_mut(), &thumbnails.picture, &mut events);
        let slot = Slot::at(options.save.unwrap_or_else(|| "save.ron".into()));
        let load = (!options.join && !slot.is_empty()).then_some(Choice::Load);
        let meet = options.host.then_some(Choice::Host).or(options.join.then_some(Choice::Join));
        let (others, debris, pads, lock) = Default::default();
        let (scene, session) = (context.scenes.add(scene), Session::alone());
        let mut game = Self {
            port: options.port,
            slot,
            scene,
            player,
            others,
            build,
            blueprint,
            session,
            debris,
            events,
            gadgets,
            thumbnails,
            interface,
            pads,
            lock,
        };
        load.into_iter().chain(meet).for_each(|choice| game.choose(choice, &mut context.scenes[scene]));
        game
    }

    fn view(&self, context: &PluginContext) -> View {
        view_in(
            &context.scenes[self.scene].graph[self.player.camera],
            context.graphics_context,
            context.user_interfaces.first(),
        )
    }

    fn held(&self) -> Option<Choice> {
        let name = self.build.in_hand()?;
        Some(PIECES.iter().position(|piece| piece.0 == name).map_or(Choice::Blueprint, Choice::Piece))
    }

    fn handle(&mut self, input: &Input, context: &mut PluginContext) {
        let (view, ui, scene) = (self.view(context), context.user_interfaces.first(), &mut context.scenes[self.scene]);
        let is_press = matches!(input, Input::Os(OsEvent::MouseInput { state: ButtonState::Pressed, .. }));
        let on_widget =
            is_press && self.events.info().get().screen_coordinates.is_some_and(|at| self.interface.covers(ui, at));

        // A piece in hand has the presses in the world, and the gadgets have them otherwise.
        let for_events = !is_press || on_widget || self.build.in_hand().is_none();
        let taken = for_events
            && self.events.handle(
                input,
                &mut Stage::new(&mut scene.graph, self.build.building_mut().index_mut(), view, Some(ui)),
            );
        let is_for_building = !(is_press && (taken || on_widget)) && self.build.handle(&mut scene.graph, input);
        self.player.handle(input, self.events.camera_may_turn());
        self.exchange(scene);

        let next = if let Some(Choice::Piece(held)) = self.held() { (held + 1) % PIECES.len() } else { 0 };
        let choice = match *input {
            _ if is_for_building => None,
            Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) => match button {
                KeyCode::Tab => Some(Choice::SwitchView),
                KeyCode::F5 => Some(Choice::Save),
                KeyCode::F9 => Some(Choice::Load),
                KeyCode::KeyB => Some(Choice::Blueprint),
                KeyCode::KeyN => Some(Choice::Capture),
                _ => button
                    .to_char()
                    .and_then(|digit| digit.to_digit(10))
                    .map(|digit| Choice::Piece((digit as usize + 9) % 10)),
            },
            Input::Pad(PadButton::Down, true) => Some(Choice::Piece(next)),
            Input::Pad(PadButton::Up, true) => Some(Choice::SwitchView),
            _ => None,
        };
        choice.into_iter().for_each(|choice| self.choose(choice, scene));
    }

    fn choose(&mut self, choice: Choice, scene: &mut Scene) {
        let notice = self.carry_out(choice, scene).unwrap_or_else(|error| Some(error.to_string()));
        notice.into_iter().for_each(|text| self.build.notify(&text));
    }

    fn carry_out(&mut self, choice: Choice, scene: &mut Scene) -> Result<Option<String>, Box<dyn Error>> {
        let port = self.port;
        let saved = Saved { build: &mut self.build, gadgets: &self.gadgets, blueprint: &mut self.blueprint, scene };
        match choice {
            Choice::Piece(index) => self.build.hold(&mut scene.graph, PIECES[index].0)?,
            Choice::Blueprint => self.build.hold_blueprint(&mut scene.graph, BLUEPRINT, &self.blueprint)?,
            Choice::Capture => {
                self.blueprint =
                    blueprint::capture(&mut self.build, &scene.graph).ok_or("Point at a house to copy it")?;
                return self.carry_out(Choice::Blueprint, scene);
            }
            Choice::Save => return saved.save(&mut self.slot).map(Some),
            Choice::Load if matches!(self.session, Session::Guest(_)) => return Err("Only the host can load".into()),
            Choice::Load => return saved.load(&mut self.slot, &self.session.guests()).map(Some),
            Choice::Host | Choice::Join if !self.session.is_alone() => return Ok(Some(self.session.status())),
            Choice::Host => {
                self.session = Session::host(port)
                    .map_err(|error| format!("Cannot host on port {port}: {error}. Try another --port"))?
            }
            Choice::Join => {
                self.session = Session::join(port)
                    .map_err(|_| format!("Nobody hosts on port {port}. Press Host in another window first"))?;
                self.slot.part_from();
            }
            Choice::SwitchView => {
                self.player.first_person ^= true;
                self.build.set_crosshair(self.player.first_person);
                self.events.set_crosshair(self.player.first_person);
            }
        }
        Ok(None)
    }

    /// Has the requests answered, here or by the host, and shows what came of them.
    fn exchange(&mut self, scene: &mut Scene) {
        let news = self.session.update(&mut self.build, scene);
        if let Some(number) = news.welcomed {
            self.build.set_player(Some(&session::guest_name(number)), self.player.body.to_base());
            scene.graph[self.player.body].set_position_xyz(1.5 * (number % 8) as f32, 0.0, 4.0);
        }
        for piece in news.accepted.iter().flat_map(|accepted| &accepted.collapsed) {
            self.debris.add(piece, self.build.building().catalogue(), scene);
            self.build.notify("Without support, some of it has collapsed");
        }
        news.others.iter().for_each(|places| self.others.show(places, &mut scene.graph));
    }

    fn update(&mut self, context: &mut PluginContext) {
        self.pads.poll().iter().for_each(|input| self.handle(input, context));
        self.player.update(&mut context.scenes[self.scene].graph);
        let (view, seconds) = (self.view(context), f64::from(context.dt));
        let (scene, ui) = (&mut context.scenes[self.scene], context.user_interfaces.first_mut());

        self.events
            .update(seconds, &mut Stage::new(&mut scene.graph, self.build.building_mut().index_mut(), view, Some(ui)));
        self.gadgets.show(&mut scene.graph);
        self.exchange(scene);
        self.build.update(&mut scene.graph, view, seconds);
        self.debris.update(&mut scene.graph, context.dt);
        scene.drawing_context.clear_lines();
        self.build.draw(&mut scene.drawing_context);
        let status = Status { held: self.held(), wood: saving::wood(&self.build), session: self.session.status() };
        self.interface.show(ui, self.build.hud(), status);

        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let at: Option<DVec2> = self.events.lock_position().filter(|_| graphics.window.has_focus());
            self.lock.set(&graphics.window, at);
            graphics.window.set_cursor_visible(!self.player.first_person);
        }
    }
}
