//! The steps of a recording. It names points of the world and not pixels, and keeps only the moves that matter.

use crate::error::Error;
use crate::format::{Button, Camera, Step, Triple, rounded};
use crate::transcript::{Transcript, one_line, step_text};
use dragger_core::Ray;
use dragger_fyrox::internal::{Keyboard, write_atomically};
use dragger_fyrox::{Action, Key, Keys, View};
use fyrox::gui::message::{ButtonState, KeyCode, KeyboardModifiers};
use glam::{DVec2, DVec3};
use std::path::{Path, PathBuf};

const FOLDER: &str = "recordings";
/// A point has as few decimals as keep it within so many pixels of the cursor.
const PRECISION: f64 = 0.002;

/// A place of the cursor.
#[derive(Clone, Copy, PartialEq)]
pub enum Cursor {
    Point(Triple),
    /// There is nothing under it.
    Pixel(DVec2),
}

impl Cursor {
    /// `pointed` is what is under the pixel. With nothing there, the level plane through the origin serves.
    pub fn new(view: &View, pixel: DVec2, pointed: Option<DVec3>) -> Self {
        let ray @ Ray { origin, direction, .. } = view.ray(pixel);
        let on_the_plane = Some(-origin.y / direction.y).filter(|distance| (0.1..1e4).contains(distance));
        let is_there = |point: &DVec3| view.project(*point).is_some_and(|seen| seen.distance(pixel) <= PRECISION);
        let point = pointed.or(on_the_plane.map(|distance| ray.at(distance)));
        let shortest = point.and_then(|point| (0..=7).map(|decimals| rounded(point, decimals)).find(is_there));
        shortest.map_or(Self::Pixel(pixel / view.scale_factor()), |point| Self::Point(point.into()))
    }

    fn move_step(self) -> Step {
        match self {
            Self::Point((x, y, z)) => Step::MoveTo(x, y, z),
            Self::Pixel(pixel) => Step::MoveToPixel(pixel.x, pixel.y),
        }
    }
}

enum Line {
    Step(Step),
    /// A step that is written already.
    #[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor has palettes and recipes"))]
    Text(String),
    /// `left` is the stroke's memory after it, once that is known. `is_needed` if it matters whatever that is.
    Move {
        to: Cursor,
        left: Option<u64>,

        is_needed: bool,
    },
}

pub struct Script {
    lines: Vec<Line>,
    first_view: View,
    view: View,
    pixel: Option<DVec2>,

    pub keyboard: Keyboard,
    /// What the system has last said of them, which counts even if their keys were not heard.
    pub reported_modifiers: Option<KeyboardModifiers>,
}

impl Script {
    pub fn new(view: View) -> Self {
        Self {
            lines: Vec::new(),
            first_view: view,
            view,
            pixel: None,
            keyboard: Keyboard::default(),
            reported_modifiers: None,
        }
    }

    pub fn push(&mut self, step: Step) {
        self.lines.push(Line::Step(step));
    }

    /// Adds a step for a camera that has moved. `false` if the viewport has another size.
    pub fn follow(&mut self, view: View) -> bool {
        if Camera::of(&view) != Camera::of(&self.view) {
            self.lines.pop_if(|last| matches!(last, Line::Step(Step::Camera(_))));
            self.push(Step::Camera(Camera::of(&view)));
            self.pixel = None;
        }
        self.view = view;
        logical_size(&view).abs_diff_eq(logical_size(&self.first_view), 1e-3)
    }

    /// Moves the cursor to a pixel, if it is not there. `memory` is what the move before this one has left.
    pub fn move_to(&mut self, pixel: DVec2, to: Cursor, memory: u64, is_needed: bool) {
        if let Some(Line::Move { left: left @ None, .. }) = self.lines.last_mut() {
            *left = Some(memory);
        }
        // Of three moves that leave the same, the middle one says nothing.
        if let [
            ..,
            Line::Move { left: first, .. },
            Line::Move { left: second, is_needed: false, .. },
            Line::Move { left: third, .. },
        ] = &self.lines[..]
            && first == second
            && second == third
        {
            self.lines.remove(self.lines.len() - 2);
        }
        if self.pixel.replace(pixel) != Some(pixel) {
            self.lines.push(Line::Move { to, left: None, is_needed });
        }
    }

    /// Presses the left button. A `Press` step waits so as not to make a double click, so a second click is spelt otherwise.
    pub fn press(&mut self, pixel: DVec2, at: Cursor, is_a_second_click: bool) {
        self.lines.pop_if(|last| matches!(last, Line::Move { .. }) && self.pixel == Some(pixel));
        self.pixel = Some(pixel);
        match at {
            _ if is_a_second_click => {
                [at.move_step(), Step::ButtonDown(Button::Left)].into_iter().for_each(|step| self.push(step))
            }
            Cursor::Point((x, y, z)) => self.push(Step::Press(x, y, z)),
            Cursor::Pixel(pixel) => self.push(Step::PressPixel(pixel.x, pixel.y)),
        }
    }

    /// The step for a key, if it has one: a held key goes down and up, and any other that is bound is tapped.
    pub fn step_for(&mut self, code: KeyCode, state: ButtonState, keys: &Keys) -> Option<Step> {
        let (before, was_held) = (self.keyboard.modifiers, self.keyboard.is_held(code.into()));
        let is_fresh = self.keyboard.key(code, state);
        let name = Key::from(code).to_string();
        let is_held = Action::ALL.iter().any(|&action| action.listing().is_held && keys.get(action).code == code);
        if is_held || before != self.keyboard.modifiers {
            return if is_fresh {
                Some(Step::KeyDown(name))
            } else {
                (was_held && state == ButtonState::Released).then_some(Step::KeyUp(name))
            };
        }
        let mut keyboard = self.keyboard.clone();
        keyboard.modifiers = self.reported_modifiers.unwrap_or(keyboard.modifiers);
        let action = keyboard.action(code, keys, Action::ALL).filter(|_| state == ButtonState::Pressed);
        action
            .filter(|action| is_fresh || action.listing().repeats)
            .map(|action| Step::Tap(keys.get(action).to_string()))
    }

    /// A scenario with these steps, for a file in the recordings' folder.
    pub fn transcript(&self, scene: &str) -> Transcript {
        let mut transcript = Transcript::default()
            .with("project", "\"..\"")
            .with("scene", &one_line(&scene))
            .with("camera", &one_line(&Camera::of(&self.first_view)))
            .with("viewport", &one_line(&<(f64, f64)>::from(logical_size(&self.first_view))));
        let point =
            |line: &Line| if let Line::Move { to: Cursor::Point(point), .. } = line { Some(*point) } else { None };
        for run in self.lines.chunk_by(|a, b| point(a).and(point(b)).is_some()) {
            transcript.steps.push(match run {
                [Line::Step(step)] => step_text(step),
                [Line::Text(text)] => text.clone(),
                [Line::Move { to, .. }] => step_text(&to.move_step()),
                _ => step_text(&Step::MoveThrough(run.iter().filter_map(point).collect())),
            });
        }
        transcript
    }
}

#[cfg(feature = "editor")]
impl Script {
    pub fn push_text(&mut self, step: String) {
        self.lines.push(Line::Text(step));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

fn logical_size(view: &View) -> DVec2 {
    view.viewport() / view.scale_factor()
}

/// The paths of a new recording: its scenario, and what that starts from.
pub struct Files {
    pub scenario: String,
    pub start: String,
}

impl Files {
    pub fn next(ending_of_the_start: &str) -> Self {
        let paths =
            |number: u32| ["ron", ending_of_the_start].map(|ending| format!("{FOLDER}/recording-{number}.{ending}"));
        let free = (1..u32::MAX).map(paths).find(|paths| paths.iter().all(|path| !Path::new(path).exists()));
        let [scenario, start] = free.unwrap_or_default();
        Self { scenario, start }
    }

    pub fn write(&self, transcript: &Transcript) -> Result<PathBuf, Error> {
        let path = Path::new(&self.scenario);
        std::fs::create_dir_all(FOLDER).and_then(|()| write_atomically(path, transcript.text().as_bytes())).map_err(
            |error| {
                Error::unusable(format!(
                    "{} cannot be written: {error}. Make the project's folder writable.",
                    self.scenario
                ))
            },
        )?;
        Ok(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }
}
