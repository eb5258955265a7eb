//! Who gets an input: the menu, the game's own widgets, or else build mode.

use super::RunningSite;
use super::menu::Menu;
use crate::convert::{pixel, vector2};
use crate::input::{Input, PadButton};
use crate::scene::Id;
use dragger_core::{Scene as _, View};
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, OsEvent, TouchPhase};
use fyrox::gui::text_box::TextBox;
use fyrox::gui::{UiContainer, UserInterface};
use fyrox::scene::Scene;
use glam::{DVec2, DVec3};

/// An input that a site has taken, and how things stood just before.
#[allow(missing_docs, reason = "internal")]
pub struct Heard {
    pub input: Input,
    pub view: Option<View>,
    /// `None` under a crosshair.
    pub cursor: Option<DVec2>,
    /// A point of the world that is under it.
    pub pointed: Option<DVec3>,
    /// That of the stroke's preview, if one is under way.
    pub memory: Option<u64>,
    /// Whether the input is a press on the menu, and the name of the button that it has met.
    pub menu_press: Option<Option<String>>,
    /// The node that reach is measured from.
    pub avatar: Id,
}

impl RunningSite {
    /// Begins to keep the inputs, from a menu that is as it is in a new game. Or stops.
    #[doc(hidden)]
    pub fn set_listening(&mut self, is_listening: bool, scene: &mut Scene) {
        self.heard = is_listening.then(Vec::new);
        self.menu.reset(&mut self.build, &mut scene.graph);
        self.build.put_away(&mut scene.graph);
        self.menu = Menu::of(&self.build, &scene.graph);
    }

    /// The inputs since the last call.
    #[doc(hidden)]
    pub fn take_heard(&mut self) -> Vec<Heard> {
        self.heard.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn hear(&self, input: &Input, pressed_at: Option<DVec2>, scene: &Scene) -> Heard {
        let cursor = match *input {
            Input::Os(OsEvent::Touch { location, .. }) => Some(pixel(location)),
            _ => self.build.cursor(),
        };
        let (view, avatar) = self.build.view_and_avatar();
        let pointed = view.zip(cursor).and_then(|(view, cursor)| {
            Some(self.build.level(&scene.graph).cast_ray(&view.ray(cursor), f64::INFINITY, &|_| true)?.point)
        });
        let on_the_menu = self.menu.layout.as_ref().zip(pressed_at).filter(|(layout, at)| layout.panel.contains(*at));
        let menu_press = on_the_menu.map(|(layout, at)| Some(layout.button_at(at)?.name()));
        Heard { input: input.copy(), view, cursor, pointed, memory: self.build.memory(), menu_press, avatar }
    }

    /// The plugin calls this. Call it yourself only for a device that Fyrox does not read, such as a wand.
    pub fn handle(&mut self, input: &Input, scene: &mut Scene, interfaces: &UiContainer) {
        let is_a_press = matches!(
            input,
            Input::Os(
                OsEvent::MouseInput { state: ButtonState::Pressed, .. }
                    | OsEvent::KeyboardInput { state: ButtonState::Pressed, .. }
            ) | Input::Os(OsEvent::Touch { phase: TouchPhase::Started, .. } | OsEvent::MouseWheel(..))
                | Input::Pad(_, true)
                | Input::WandTrigger(true)
        );
        let is_typed = matches!(input, Input::Os(OsEvent::KeyboardInput { .. })) && interfaces.iter().any(takes_typing);
        if is_a_press && (is_typed || !self.has_hands) {
            return;
        }
        let pressed_at = self.pressed_at(input);
        let is_on_a_widget = pressed_at.is_some_and(|at| interfaces.iter().any(|ui| has_a_widget_at(ui, at)));
        let heard = self.heard.is_some().then(|| self.hear(input, pressed_at, scene));
        let heard = heard.filter(|heard| !is_on_a_widget || heard.menu_press.is_some());
        self.heard.iter_mut().zip(heard).for_each(|(list, heard)| list.push(heard));
        if !self.menu.handle(input, pressed_at, &mut self.build, &mut scene.graph) && !is_on_a_widget {
            self.build.handle(&mut scene.graph, input);
        }
    }

    /// Whether a press would be the menu's, or would build. A game's own things in the world should then ignore it.
    pub fn claims(&self, press: &Input) -> bool {
        self.has_hands && (self.build.is_busy() || self.menu.claims(self.pressed_at(press)))
    }

    /// A crosshair presses on nothing but the world.
    fn pressed_at(&self, input: &Input) -> Option<DVec2> {
        match *input {
            Input::Os(OsEvent::Touch { phase: TouchPhase::Started, location, .. }) => Some(pixel(location)),
            Input::Os(OsEvent::MouseInput { state: ButtonState::Pressed, .. }) | Input::Pad(PadButton::South, true) => {
                self.build.cursor()
            }
            _ => None,
        }
    }
}

/// One that is drawn into a texture is somewhere in the world.
fn has_a_widget_at(ui: &UserInterface, pixel: DVec2) -> bool {
    let widget = ui.hit_test_unrestricted(vector2(pixel));
    ui.render_target.is_none() && widget.is_some() && widget != ui.root()
}

fn takes_typing(ui: &UserInterface) -> bool {
    let has_the_focus = |text_box: &TextBox| text_box.has_focus && text_box.is_globally_visible();
    ui.linear_iter().any(|widget| widget.cast::<TextBox>().is_some_and(has_the_focus))
}
