//! Who gets an input: the menu, the game's own widgets, or else build mode.

use super::RunningSite;
use crate::convert::{pixel, vector2};
use crate::input::{Input, PadButton};
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, OsEvent, TouchPhase};
use fyrox::gui::text_box::TextBox;
use fyrox::gui::{UiContainer, UserInterface};
use fyrox::scene::Scene;
use glam::DVec2;

impl RunningSite {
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
