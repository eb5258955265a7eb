//! Loads the world, and gives the player and the rules their frames and their input.

use crate::player::{self, Others, Player};
use crate::rules::Rules;
use dragger_fyrox::build::{RunningSite, SiteHandle};
use dragger_fyrox::pointer::{CursorLock, Input, PointerEvents, Stage};
use dragger_fyrox::view_in;
use fyrox::core::color::Color;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::GraphicsContext;
use fyrox::event::Event;
use fyrox::gui::brush::Brush;
use fyrox::gui::message::{ButtonState, OsEvent, TouchPhase};
use fyrox::gui::text::TextBuilder;
use fyrox::gui::widget::WidgetBuilder;
use fyrox::gui::{Thickness, UserInterface};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};

const HELP: &str = "WASD walks, Q and E turn, and Z looks through your own eyes.\n\
    Click trees and rocks to gather. Pull the red lever for a storm.";

#[derive(Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct Homestead {
    #[visit(skip)]
    #[reflect(hidden)]
    site: SiteHandle,
    #[visit(skip)]
    #[reflect(hidden)]
    game: Option<Game>,
}

impl Homestead {
    pub fn new(site: SiteHandle) -> Self {
        Self { site, game: None }
    }
}

impl std::fmt::Debug for Homestead {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Homestead")
    }
}

impl Plugin for Homestead {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene_or_ui::<Self>("data/world.rgs");
        let mut ui = UserInterface::new([1280.0, 720.0].into());
        let widget = WidgetBuilder::new().with_margin(Thickness { left: 12.0, top: 32.0, right: 0.0, bottom: 0.0 });
        let widget =
            widget.with_hit_test_visibility(false).with_foreground(Brush::Solid(Color::opaque(30, 44, 60)).into());
        TextBuilder::new(widget).with_text(HELP).build(&mut ui.build_ctx());
        context.user_interfaces.add(ui);
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        if let (Some(game), Some(mut site), Some(input)) = (&mut self.game, self.site.get(), Input::from_event(event)) {
            game.handle(&input, &mut site, &mut context);
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if let Some(mut site) = self.site.get() {
            let game = self.game.get_or_insert_with(|| Game::new(&site, context));
            game.update(&mut site, context);
        }
        Ok(())
    }
}

struct Game {
    player: Player,
    others: Others,
    rules: Rules,
    events: PointerEvents,
    lock: CursorLock,
}

impl Game {
    fn new(site: &RunningSite, context: &PluginContext) -> Self {
        let (graph, mut events) = (&context.scenes[site.scene()].graph, PointerEvents::default());
        events.set_filter(|_, node| ![player::TAG, "grass"].contains(&node.tag()));
        let rules = Rules::new(graph, &mut events);
        Self { player: Player::of(graph), others: Others::default(), rules, events, lock: CursorLock::default() }
    }

    fn with_stage<R>(
        &mut self,
        site: &mut RunningSite,
        context: &mut PluginContext,
        call: impl FnOnce(&mut PointerEvents, &mut Stage) -> R,
    ) -> R {
        let graph = &mut context.scenes[site.scene()].graph;
        let view = view_in(&graph[self.player.camera], context.graphics_context, context.user_interfaces.first());
        call(&mut self.events, &mut Stage::new(graph, site.build_mode_mut().building_mut().index_mut(), view, None))
    }

    fn handle(&mut self, input: &Input, site: &mut RunningSite, context: &mut PluginContext) {
        let is_a_press = matches!(
            input,
            Input::Os(
                OsEvent::MouseInput { state: ButtonState::Pressed, .. }
                    | OsEvent::Touch { phase: TouchPhase::Started, .. }
            )
        );
        if is_a_press {
            self.lock.renew();
        }
        if !(is_a_press && site.claims(input)) {
            self.with_stage(site, context, |events, stage| events.handle(input, stage));
        }
        self.player.handle(input, self.events.camera_may_turn());
    }

    fn update(&mut self, site: &mut RunningSite, context: &mut PluginContext) {
        self.player.update(&mut context.scenes[site.scene()].graph);
        self.events.set_crosshair(self.player.first_person);
        let seconds = f64::from(context.dt);
        self.with_stage(site, context, |events, stage| events.update(seconds, stage));
        let scene = &mut context.scenes[site.scene()];
        self.rules.update(site, scene);
        self.others.show(&player::others(site), self.player.figure, &mut scene.graph);

        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let size = graphics.window.inner_size().cast::<f32>();
            context.user_interfaces.first_mut().set_screen_size([size.width, size.height].into());
            self.lock.set(&graphics.window, self.events.lock_position().filter(|_| graphics.window.has_focus()));
            // A browser hides a locked pointer itself, and winit panics there if this comes during a resize.
            if !crate::IN_A_BROWSER {
                graphics.window.set_cursor_visible(!self.player.first_person);
            }
        }
    }
}
