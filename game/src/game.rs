//! Ties the player, build mode, the gadgets and the interface together.

use crate::gadgets::Gadgets;
use crate::interface::{Choice, Interface};
use crate::player::Player;
use crate::saving::{self, Health};
use dragger_fyrox::build::{BuildArea, BuildMode, Building, Catalogue, NoOverlap, Ownership, Reach, Slope};
use dragger_fyrox::core::Bounds;
use dragger_fyrox::glam::{DVec2, DVec3};
use dragger_fyrox::pointer::{CursorLock, Gamepads, Input, PadButton, PointerEvents, Stage};
use dragger_fyrox::{View, view_in};
use fyrox::core::futures::executor::block_on;
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::GraphicsContext;
use fyrox::event::Event;
use fyrox::gui::UserInterface;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent, UiMessage};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::{Scene, SceneLoader};
use std::path::PathBuf;

const PIECES: [&str; 10] = ["Floor", "Wall", "Doorway", "Window", "Roof", "Table", "Chair", "Crate", "Torch", "Plant"];

#[derive(Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct GamePlugin {
    save: PathBuf,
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
    pub fn new(save: PathBuf) -> Self {
        Self { save, game: None }
    }
}

struct Game {
    save: PathBuf,
    scene: Handle<Scene>,
    player: Player,
    build: BuildMode<Health>,
    events: PointerEvents,
    gadgets: Gadgets,
    interface: Interface,
    pads: Gamepads,
    lock: CursorLock,
}

impl Plugin for GamePlugin {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let (resources, io) = (context.resource_manager, context.resource_manager.resource_io());
        let (serialization, types) = (context.serialization_context.clone(), context.dyn_type_constructors.clone());
        let mut scene = block_on(
            block_on(SceneLoader::from_file("data/world.rgs", &*io, serialization, types, resources.clone()))?
                .0
                .finish(),
        );
        let prefab = |name: &str| resources.request(format!("data/pieces/{}.rgs", name.to_lowercase()));
        let catalogue = PIECES.iter().fold(Catalogue::default(), |catalogue, name| catalogue.with(name, prefab(name)));

        let player = Player::new(&mut scene.graph);
        let (root, body) = (scene.graph.get_root(), player.body.to_base());
        let mut build = BuildMode::new(Building::new(&mut scene.graph, root, catalogue))
            .with_filter(move |_, node| node.parent() != body && node.tag() != "grass")
            .with_rule(Reach(12.0))
            .with_rule(Slope(30.0))
            .with_rule(BuildArea(Bounds::around(DVec3::ZERO, DVec3::splat(12.0))))
            .with_rule(NoOverlap)
            .with_rule(Ownership);
        build.set_player(Some("you"), body);
        build.preferences_mut().settings.grid_size = 0.5;

        let mut events = PointerEvents::default();
        let gadgets = Gadgets::new(&scene.graph, &mut events);
        context.user_interfaces.add(UserInterface::new(Default::default()));
        let interface = Interface::new(context.user_interfaces.first_mut(), &PIECES, &mut events);
        let (save, scene) = (self.save.clone(), context.scenes.add(scene));
        self.game = Some(Game {
            save,
            scene,
            player,
            build,
            events,
            gadgets,
            interface,
            pads: Gamepads::default(),
            lock: CursorLock::default(),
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
        _: Handle<UserInterface>,
    ) -> GameResult {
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
}

impl Game {
    fn view(&self, context: &PluginContext) -> View {
        view_in(
            &context.scenes[self.scene].graph[self.player.camera],
            context.graphics_context,
            context.user_interfaces.first(),
        )
    }

    fn handle(&mut self, input: &Input, context: &mut PluginContext) {
        let (view, ui, scene) = (self.view(context), context.user_interfaces.first(), &mut context.scenes[self.scene]);
        let (pointer, is_press) = (
            self.events.info().get(),
            matches!(input, Input::Os(OsEvent::MouseInput { state: ButtonState::Pressed, .. })),
        );
        let on_widget = is_press && pointer.screen_coordinates.is_some_and(|at| self.interface.covers(ui, at));

        // A piece in hand has the presses in the world, and the gadgets have them otherwise.
        let for_events = !is_press || on_widget || self.build.in_hand().is_none();
        let taken = for_events
            && self.events.handle(
                input,
                &mut Stage::new(&mut scene.graph, self.build.building_mut().index_mut(), view, Some(ui)),
            );
        if !(is_press && (taken || on_widget)) {
            self.build.handle(&mut scene.graph, input);
        }
        self.player.handle(input, self.events.camera_may_turn());
        // A game with a cost for building, or a server, would judge each edit here.
        for edit in self.build.take_edits() {
            if let Err(error) = self.build.apply(scene, edit) {
                self.build.notify(&error.to_string());
            }
        }

        let held = PIECES.iter().position(|&piece| Some(piece) == self.build.in_hand());
        let choice = match *input {
            Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) => match button {
                KeyCode::Tab => Some(Choice::SwitchView),
                KeyCode::F5 => Some(Choice::Save),
                KeyCode::F9 => Some(Choice::Load),
                _ => button
                    .to_char()
                    .and_then(|digit| digit.to_digit(10))
                    .map(|digit| Choice::Piece((digit as usize + 9) % 10)),
            },
            Input::Pad(PadButton::Down, true) => Some(Choice::Piece(held.map_or(0, |held| (held + 1) % PIECES.len()))),
            Input::Pad(PadButton::Up, true) => Some(Choice::SwitchView),
            _ => None,
        };
        choice.into_iter().for_each(|choice| self.choose(choice, scene));
    }

    fn choose(&mut self, choice: Choice, scene: &mut Scene) {
        let outcome = match choice {
            Choice::Piece(index) => self.build.hold(&mut scene.graph, PIECES[index]).map(|()| None).map_err(Into::into),
            Choice::Save => saving::save(&self.save, &self.build, &self.gadgets, scene).map(Some),
            Choice::Load => saving::load(&self.save, &mut self.build, &self.gadgets, scene).map(Some),
            Choice::SwitchView => {
                self.player.first_person ^= true;
                self.build.set_crosshair(self.player.first_person);
                self.events.set_crosshair(self.player.first_person);
                Ok(None)
            }
        };
        outcome.unwrap_or_else(|error| Some(error.to_string())).into_iter().for_each(|text| self.build.notify(&text));
    }

    fn update(&mut self, context: &mut PluginContext) {
        self.pads.poll().iter().for_each(|input| self.handle(input, context));
        self.player.update(&mut context.scenes[self.scene].graph);
        let (view, seconds) = (self.view(context), f64::from(context.dt));
        let (scene, ui) = (&mut context.scenes[self.scene], context.user_interfaces.first_mut());

        self.events
            .update(seconds, &mut Stage::new(&mut scene.graph, self.build.building_mut().index_mut(), view, Some(ui)));
        self.gadgets.show(&mut scene.graph, self.build.building_mut().index_mut());
        self.build.update(&mut scene.graph, view, seconds);
        scene.drawing_context.clear_lines();
        self.build.draw(&mut scene.drawing_context);
        self.interface.show(ui, self.build.hud(), PIECES.iter().position(|&piece| Some(piece) == self.build.in_hand()));

        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let at: Option<DVec2> = self.events.lock_position().filter(|_| graphics.window.has_focus());
            self.lock.set(&graphics.window, at);
            graphics.window.set_cursor_visible(!self.player.first_person);
        }
    }
}
