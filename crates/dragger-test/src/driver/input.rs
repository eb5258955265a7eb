//! The mouse and the keyboard.

use super::Driver;
use crate::error::Error;
use crate::hosts::{TICK, no_scene};
use dragger_core::internal::Clicks;
use dragger_fyrox::internal::{Keyboard, vector2};
use dragger_fyrox::{Key, View};
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, KeyCode, KeyboardModifiers, MouseButton, OsEvent};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{Thickness, UiNode};
use glam::{DVec2, DVec3};
use std::time::{Duration, Instant};

/// How long a person takes over a move, and between actions.
const HUMAN_MOVE: Duration = Duration::from_millis(600);
const HUMAN_PAUSE: Duration = Duration::from_millis(350);
/// The most that `drag_threshold_px` can be, and so the furthest apart that a double click's clicks are.
const DOUBLE_CLICK_REACH: f64 = 50.0;

#[derive(Default)]
pub struct Hands {
    /// In the window's pixels.
    cursor: Option<DVec2>,
    keyboard: Keyboard,
    pub pressed_at: Option<DVec2>,
    /// Where and at which tick the left button was last clicked.
    click: Option<(DVec2, u64)>,
    pub ticks: u64,
    /// The dot that stands for the cursor in a window.
    dot: Handle<UiNode>,
}

impl Driver<'_> {
    /// The viewport's pixel that shows a point of the world.
    pub fn pixel(&self, point: DVec3) -> Result<DVec2, Error> {
        let (view, _) = self.viewport()?;
        let behind = || {
            Error::unusable(format!(
                "The point ({}, {}, {}) is behind the camera. Move the point or the camera.",
                point.x, point.y, point.z
            ))
        };
        Ok(view.project(point).ok_or_else(behind)? / view.scale_factor())
    }

    /// Moves the cursor to a pixel of the viewport, counted from its top left.
    pub fn move_to(&mut self, pixel: DVec2) -> Result<(), Error> {
        let (view, origin) = self.viewport()?;
        self.move_in_window(origin + pixel * view.scale_factor())
    }

    /// Presses a button where the cursor is.
    pub fn button_down(&mut self, button: MouseButton) -> Result<(), Error> {
        if self.is_building()? {
            self.wait_out_a_double_click();
        }
        self.push_button(button, ButtonState::Pressed);
        self.settle()
    }

    /// Releases a button.
    pub fn button_up(&mut self, button: MouseButton) -> Result<(), Error> {
        self.push_button(button, ButtonState::Released);
        self.settle()
    }

    /// Presses a button at one pixel of the viewport, moves to another in a few steps, and releases it.
    pub fn drag(&mut self, button: MouseButton, from: DVec2, to: DVec2) -> Result<(), Error> {
        self.move_to(from)?;
        self.button_down(button)?;
        [0.25, 0.5, 0.75, 1.0].into_iter().try_for_each(|share| self.move_to(from.lerp(to, share)))?;
        self.button_up(button)
    }

    /// Presses and releases a key, named as in `Tap("Ctrl+D")`.
    pub fn tap(&mut self, key: &str) -> Result<(), Error> {
        let key = parse_key(key)?;
        // A modifier that is held already stays held.
        let fresh: Vec<KeyCode> =
            key.codes().filter(|&code| code == key.code || !self.hands.keyboard.is_held(code.into())).collect();
        fresh.iter().for_each(|&code| self.push_key(code, ButtonState::Pressed, String::new()));
        // The editor's own hotkeys read the modifiers of the tick, not those of the event.
        self.tick(1);
        fresh.iter().rev().for_each(|&code| self.push_key(code, ButtonState::Released, String::new()));
        self.settle()
    }

    /// Types into the focused widget. A line break is the Enter key.
    pub fn type_text(&mut self, text: &str) -> Result<(), Error> {
        for letter in text.chars() {
            let (code, text) =
                if letter == '\n' { (KeyCode::Enter, String::new()) } else { (KeyCode::Unknown, letter.to_string()) };
            self.push_key(code, ButtonState::Pressed, text);
            self.push_key(code, ButtonState::Released, String::new());
            // A text box takes its text from a message that it sends itself.
            self.tick(1);
        }
        self.settle()
    }

    pub(super) fn set_key(&mut self, key: &str, state: ButtonState) -> Result<(), Error> {
        parse_key(key)?.codes().for_each(|code| self.push_key(code, state, String::new()));
        self.settle()
    }

    /// Ctrl and a key, whatever else is held, because the editor's hotkeys match modifiers exactly.
    pub(super) fn shortcut(&mut self, code: KeyCode) -> Result<(), Error> {
        let key = |state| OsEvent::KeyboardInput { button: code, state, text: String::new() };
        self.send(OsEvent::KeyboardModifiers(KeyboardModifiers { control: true, ..Default::default() }));
        self.send(key(ButtonState::Pressed));
        self.tick(1);
        self.send(key(ButtonState::Released));
        self.send(OsEvent::KeyboardModifiers(self.hands.keyboard.modifiers));
        self.settle()
    }

    pub(super) fn lose_focus(&mut self) -> Result<(), Error> {
        self.link.post(|running| running.set_focused(false));
        self.hands.keyboard = Keyboard::default();
        self.send(OsEvent::KeyboardModifiers(KeyboardModifiers::default()));
        self.settle()?;
        self.link.post(|running| running.set_focused(true));
        self.settle()
    }

    /// Moves to a pixel of the viewport to press there, late enough not to make a double click.
    pub(super) fn approach(&mut self, pixel: DVec2) -> Result<(), Error> {
        let size = DVec2::from(self.scenario.viewport);
        if !(pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(size).all()) {
            let message = format!(
                "The press is at pixel ({:.0}, {:.0}), outside the {}×{} viewport. Move the point or the camera.",
                pixel.x, pixel.y, size.x, size.y
            );
            return Err(Error::unusable(message));
        }
        self.move_to(pixel)?;
        self.wait_out_a_double_click();
        Ok(())
    }

    fn wait_out_a_double_click(&mut self) {
        let near = |at: DVec2| self.hands.cursor.unwrap_or_default().distance(at) <= DOUBLE_CLICK_REACH;
        if let Some((_, then)) = self.hands.click.filter(|&(at, _)| near(at)) {
            self.tick((then + (Clicks::INTERVAL / TICK) as u64 + 2).saturating_sub(self.hands.ticks));
        }
    }

    pub(super) fn move_by(&mut self, offset: DVec2) -> Result<(), Error> {
        let (view, origin) = self.viewport()?;
        self.move_in_window(self.hands.cursor.unwrap_or(origin + view.viewport() * 0.5) + offset * view.scale_factor())
    }

    pub(super) fn move_in_window(&mut self, to: DVec2) -> Result<(), Error> {
        if let Some(from) = self.hands.cursor.filter(|_| self.human_speed) {
            self.for_a_while(HUMAN_MOVE, |driver, share| {
                driver.put_cursor(from.lerp(to, share * share * (3.0 - 2.0 * share)))
            })?;
        }
        self.put_cursor(to)?;
        self.settle()
    }

    /// Gives someone who is watching the time to see what happened.
    pub(super) fn pause(&mut self) -> Result<(), Error> {
        if self.human_speed { self.for_a_while(HUMAN_PAUSE, |_, _| Ok(())) } else { Ok(()) }
    }

    pub(super) fn push_button(&mut self, button: MouseButton, state: ButtonState) {
        if button == MouseButton::Left {
            // Under a crosshair, the cursor may never have been anywhere.
            let cursor = self.hands.cursor.unwrap_or_default();
            let pressed_at =
                std::mem::replace(&mut self.hands.pressed_at, (state == ButtonState::Pressed).then_some(cursor));
            let clicked = pressed_at.filter(|from| from.distance(cursor) <= DOUBLE_CLICK_REACH);
            self.hands.click = clicked.map(|at| (at, self.hands.ticks));
        }
        self.send(OsEvent::MouseInput { button, state });
    }

    pub(super) fn send(&self, event: OsEvent) {
        self.link.post(move |running| running.send(event));
    }

    pub(super) fn viewport(&self) -> Result<(View, DVec2), Error> {
        self.link.call(|running| Ok((running.view().ok_or_else(no_scene)?, running.origin())))
    }

    fn push_key(&mut self, button: KeyCode, state: ButtonState, text: String) {
        let before = self.hands.keyboard.modifiers;
        self.hands.keyboard.key(button, state);
        self.send(OsEvent::KeyboardInput { button, state, text });
        if self.hands.keyboard.modifiers != before {
            self.send(OsEvent::KeyboardModifiers(self.hands.keyboard.modifiers));
        }
    }

    fn put_cursor(&mut self, at: DVec2) -> Result<(), Error> {
        self.hands.cursor = Some(at);
        self.send(OsEvent::CursorMoved { position: vector2(at) });
        if self.human_speed {
            let dot = self.hands.dot;
            self.hands.dot = self.link.call(move |running| {
                Ok(running.interfaces().iter_mut().last().map_or(dot, |ui| show_dot(ui, dot, at)))
            })?;
        }
        Ok(())
    }

    fn for_a_while(
        &mut self,
        duration: Duration,
        mut each_tick: impl FnMut(&mut Self, f64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let start = Instant::now();
        while start.elapsed() < duration {
            each_tick(self, start.elapsed().div_duration_f64(duration).min(1.0))?;
            self.tick(1);
            self.link.call(|_| Ok(()))?;
        }
        Ok(())
    }
}

fn parse_key(name: &str) -> Result<Key, Error> {
    name.parse().map_err(|error| Error::unusable(format!("{error}")))
}

fn show_dot(ui: &mut fyrox::gui::UserInterface, mut dot: Handle<UiNode>, at: DVec2) -> Handle<UiNode> {
    use fyrox::core::color::Color;
    use fyrox::gui::border::BorderBuilder;
    use fyrox::gui::brush::Brush;
    const SIZE: f32 = 10.0;
    if dot.is_none() {
        let widget = WidgetBuilder::new()
            .with_width(SIZE)
            .with_height(SIZE)
            .with_hit_test_visibility(false)
            .with_draw_on_top(true);
        let widget = widget
            .with_background(Brush::Solid(Color::WHITE).into())
            .with_foreground(Brush::Solid(Color::BLACK).into());
        let border = BorderBuilder::new(widget)
            .with_corner_radius((SIZE * 0.5).into())
            .with_stroke_thickness(Thickness::uniform(1.0).into());
        dot = border.build(&mut ui.build_ctx()).to_base();
    }
    ui.send(dot, WidgetMessage::DesiredPosition(ui.screen_to_root_canvas_space(vector2(at)).add_scalar(-SIZE * 0.5)));
    dot
}
