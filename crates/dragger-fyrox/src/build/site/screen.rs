//! What a site puts on the screen: the menu, the hints, and the grid's lines.

use super::RunningSite;
use super::menu::{MenuWidgets, title};
use super::scripts::Builder;
use crate::convert::pixel;
use crate::scene::view::view_in;
use crate::show::{Hud, HudState};
use dragger_core::View;
use fyrox::core::algebra::Vector2;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::gui::UserInterface;
use fyrox::plugin::PluginContext;
use fyrox::scene::camera::Camera;
use fyrox::scene::debug::{Line, SceneDrawingContext};

/// The size of an interface that has no window, until a test gives it another.
const NO_WINDOW: Vector2<f32> = Vector2::new(1280.0, 720.0);

/// An interface of its own, so that it is over the game's and changes nothing there.
pub struct Screen {
    ui: Handle<UserInterface>,
    menu: MenuWidgets,
    hud: Hud,
    /// The debug lines that it has added to the scene's.
    lines: Vec<Line>,
}

impl Screen {
    pub fn new(context: &mut PluginContext) -> Self {
        let mut ui = UserInterface::new(NO_WINDOW);
        let (menu, hud) = (MenuWidgets::new(&mut ui), Hud::over_screen(&mut ui));
        Self { ui: context.user_interfaces.add(ui), menu, hud, lines: Vec::new() }
    }

    pub fn close(self, context: &mut PluginContext) {
        if context.user_interfaces.is_valid_handle(self.ui) {
            context.user_interfaces.remove(self.ui);
        }
    }

    /// Follows the window, whose first size Fyrox does not pass on, and returns its scale factor. A game may have removed every interface.
    fn fit(&mut self, context: &mut PluginContext) -> f64 {
        if !context.user_interfaces.is_valid_handle(self.ui) {
            *self = Self { lines: std::mem::take(&mut self.lines), ..Self::new(context) };
        }
        let GraphicsContext::Initialized(graphics) = &context.graphics_context else { return 1.0 };
        let size = graphics.window.inner_size().cast::<f32>();
        context.user_interfaces[self.ui].set_screen_size(Vector2::new(size.width, size.height));
        graphics.window.scale_factor()
    }

    pub fn view(&self, camera: &Camera, context: &PluginContext) -> Option<View> {
        Some(view_in(camera, context.graphics_context, context.user_interfaces.try_get(self.ui).ok()?))
    }

    /// Shows no more than a problem, or else a line of news.
    pub fn show_only(&mut self, problem: Option<String>, news: Option<String>, context: &mut PluginContext) {
        let scale_factor = Some(self.fit(context));
        self.menu.hide(&context.user_interfaces[self.ui]);
        let state =
            HudState { alert: problem.is_some(), readout: problem.or(news), scale_factor, ..HudState::default() };
        self.hud.show(&mut context.user_interfaces[self.ui], state);
    }

    pub fn show(
        &mut self,
        site: &mut RunningSite,
        script: &Builder,
        problem: Option<String>,
        context: &mut PluginContext,
    ) {
        self.draw_lines(site, &mut context.scenes[site.scene].drawing_context);
        if !site.has_hands {
            site.menu.layout = None;
            return self.show_only(problem, site.session.waiting(), context);
        }
        let scale_factor = self.fit(context);
        let size = pixel(context.user_interfaces[self.ui].screen_size());
        let scale = scale_factor * f64::from(script.menu_size.clamp(0.5, 3.0));
        site.menu.layout = script.shows_menu.then(|| site.menu.lay_out(&site.build, size, scale));
        self.menu.show(site.menu.layout.as_ref(), script, &site.build, site.scene, self.ui, context);

        let (ui, mut state) = (&mut context.user_interfaces[self.ui], site.build.hud());
        if let Some((readout, name)) = state.readout.as_mut().zip(site.build.named_in_the_readout()) {
            *readout = readout.replacen(name, &title(name), 1);
        }
        if !*script.shows_hints {
            (state.readout, state.hints) = Default::default();
        } else if site.menu.layout.is_some() {
            state.hints.extend(site.menu.hints(&site.build));
        }
        let menu_height = site.menu.layout.as_ref().map_or(0.0, |layout| size.y - layout.panel.min.y);
        for marker in [&mut state.snap_point, &mut state.snapped_to] {
            marker.take_if(|at| {
                site.menu.layout.as_ref().is_some_and(|layout| layout.panel.contains(*at * scale_factor))
            });
        }
        self.hud.keep_above(ui, (menu_height / scale_factor) as f32);
        self.hud.show(ui, state);
    }

    /// The game may have lines of its own, and may or may not clear them in each frame.
    fn draw_lines(&mut self, site: &RunningSite, drawing: &mut SceneDrawingContext) {
        let is_like = |a: &Line, b: &Line| (a.begin, a.end, a.color) == (b.begin, b.end, b.color);
        let mut old = self.lines.iter().peekable();
        drawing.lines.retain(|line| old.next_if(|own| is_like(own, line)).is_none());
        let first = drawing.lines.len();
        site.build.draw(drawing);
        self.lines = drawing.lines[first..].to_vec();
    }
}
