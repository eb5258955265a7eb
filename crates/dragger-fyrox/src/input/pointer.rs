//! One pointer, whichever device is moving it.

use super::{Input, PadButton};
use crate::convert::pixel;
use dragger_core::internal::Button;
use dragger_core::{Ray, View};
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent, TouchPhase};
use glam::{DVec2, DVec3};
use std::cell::Cell;
use std::rc::Rc;

/// How many viewport heights a pad's cursor crosses in a second at full tilt.
const PAD_SPEED: f64 = 1.0;

/// The device that is the pointer, with its number in ADR-401.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum PointerType {
    None = 0,
    Mouse = 1,
    Pad = 2,
    Touch = 3,
    Wand = 4,
}

/// The state of a scene's pointer. A field is `None` until it is known, or if the device has no such thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PrimaryPointerInfo {
    /// The device that was used last.
    pub pointer_type: Option<PointerType>,
    /// Pixels from the viewport's top left.
    pub screen_coordinates: Option<DVec2>,
    /// The pixels of the latest move. In a drag callback, those since the last callback.
    pub screen_delta: Option<DVec2>,
    /// The unit direction from the camera through the pointer, or the wand's own.
    pub world_ray_direction: Option<DVec3>,
}

/// A scene's [`PrimaryPointerInfo`], for a callback that takes no arguments to keep.
#[derive(Clone, Debug, Default)]
pub struct PointerInfoHandle(pub(crate) Rc<Cell<PrimaryPointerInfo>>);

impl PointerInfoHandle {
    /// The pointer as it is now.
    pub fn get(&self) -> PrimaryPointerInfo {
        self.0.get()
    }
}

/// What an input did to the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    /// By some pixels, unless it is a wand. A finger moves only itself.
    Moved {
        delta: Option<DVec2>,
        finger: Option<u64>,
    },
    Pressed(Button),
    Released(Button),
    /// The system took a finger away, or the focus, and with that every button.
    Cancelled(Option<Button>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pointer {
    pub kind: Option<PointerType>,
    /// It is held at the middle of the viewport, for first person.
    pub crosshair: bool,
    /// It is held where it is, for a locked drag.
    pub pinned: bool,
    position: Option<DVec2>,
    delta: Option<DVec2>,
    wand: Option<Ray>,
    stick: DVec2,
    /// The first finger down is the pointer.
    fingers: Vec<(u64, DVec2)>,
}

impl Pointer {
    pub fn handle(&mut self, input: &Input) -> Option<Motion> {
        let press = |button, down| if down { Motion::Pressed(button) } else { Motion::Released(button) };
        let held = self.crosshair || self.pinned;
        let (kind, motion) = match *input {
            Input::Os(OsEvent::CursorMoved { position }) if !held && pixel(position).is_finite() => {
                let from = self.position.replace(pixel(position));
                (PointerType::Mouse, Some(self.moved(pixel(position) - from.unwrap_or(pixel(position)))))
            }
            Input::MouseMotion(delta) if held && delta.is_finite() => (PointerType::Mouse, Some(self.moved(delta))),
            Input::Os(OsEvent::MouseInput { button, state }) => {
                let button = [
                    (MouseButton::Left, Button::Primary),
                    (MouseButton::Right, Button::Secondary),
                    (MouseButton::Middle, Button::Middle),
                ]
                .into_iter()
                .find_map(|(mouse, ours)| (mouse == button).then_some(ours))?;
                (PointerType::Mouse, Some(press(button, state == ButtonState::Pressed)))
            }
            Input::Os(OsEvent::Touch { phase, location, id, .. }) => {
                (PointerType::Touch, self.touch(id, phase, pixel(location)))
            }
            Input::Pad(button, down) => {
                (PointerType::Pad, (button == PadButton::South).then(|| press(Button::Primary, down)))
            }
            Input::PadStick(tilt) if tilt.is_finite() => {
                self.stick = tilt.clamp_length_max(1.0);
                (Some(PointerType::Pad).filter(|_| tilt != DVec2::ZERO).or(self.kind)?, None)
            }
            Input::Wand(ray) if ray.origin.is_finite() => {
                let ray = Ray::new(ray.origin, ray.direction.try_normalize()?);
                (
                    PointerType::Wand,
                    (self.wand.replace(ray) != Some(ray)).then_some(Motion::Moved { delta: None, finger: None }),
                )
            }
            Input::WandTrigger(down) => (PointerType::Wand, Some(press(Button::Primary, down))),
            Input::FocusLost => {
                (self.fingers, self.stick) = Default::default();
                return Some(Motion::Cancelled(None));
            }
            _ => return None,
        };
        self.kind = Some(kind);
        motion
    }

    /// Moves a pad's cursor.
    pub fn advance(&mut self, seconds: f64, view: &View) -> Option<Motion> {
        if self.stick == DVec2::ZERO {
            return None;
        }
        let (from, push) = (
            self.position.unwrap_or(view.centre()),
            self.stick * self.stick.length() * PAD_SPEED * view.viewport().y * seconds,
        );
        if self.crosshair || self.pinned {
            return Some(self.moved(push));
        }
        let to = (from + push).clamp(view.centre() - view.viewport() * 0.5, view.centre() + view.viewport() * 0.5);
        self.position = Some(to);
        Some(self.moved(to - from))
    }

    /// Forgets where it is, until it next moves.
    pub fn leave(&mut self) {
        self.position = None;
    }

    /// Where the pointer is on screen. A wand is nowhere.
    pub fn position(&self, view: &View) -> Option<DVec2> {
        match self.kind {
            Some(PointerType::Wand) => None,
            _ if self.crosshair => Some(view.centre()),
            Some(PointerType::Pad) => self.position.or(Some(view.centre())),
            _ => self.position,
        }
    }

    /// Where a button was pressed: a finger's own place, or else the pointer's.
    pub fn position_of(&self, button: Button, view: &View) -> Option<DVec2> {
        let finger = self.fingers.iter().find(|(id, _)| button == Button::Touch(*id));
        finger.map(|(_, at)| *at).or_else(|| self.position(view))
    }

    /// A view and a pixel of it whose ray is the pointer's. A wand is a camera that looks along its ray.
    pub fn aim(&self, view: &View) -> Option<(View, DVec2)> {
        match self.wand.filter(|_| self.kind == Some(PointerType::Wand)) {
            Some(ray) => Some((view.along(&ray), view.centre())),
            None => Some((*view, self.position(view)?)),
        }
    }

    pub fn info(&self, view: &View) -> PrimaryPointerInfo {
        let screen_coordinates = self.position(view);
        PrimaryPointerInfo {
            pointer_type: self.kind,
            screen_coordinates,
            screen_delta: self.delta.filter(|_| screen_coordinates.is_some()),
            world_ray_direction: self.aim(view).map(|(view, pixel)| view.ray(pixel).direction),
        }
    }

    fn moved(&mut self, delta: DVec2) -> Motion {
        self.delta = Some(delta);
        Motion::Moved { delta: Some(delta), finger: None }
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, at: DVec2) -> Option<Motion> {
        let known = self.fingers.iter().position(|(other, _)| *other == id);
        if at.is_finite() && known.map_or(self.fingers.is_empty(), |index| index == 0) {
            self.delta = Some(known.map_or(DVec2::ZERO, |_| at - self.fingers[0].1));
            self.position = Some(at);
        }
        match (phase, known) {
            (TouchPhase::Started, None) if at.is_finite() => {
                self.fingers.push((id, at));
                Some(Motion::Pressed(Button::Touch(id)))
            }
            (TouchPhase::Moved, Some(index)) if at.is_finite() => Some(Motion::Moved {
                delta: Some(at - std::mem::replace(&mut self.fingers[index].1, at)),
                finger: Some(id),
            }),
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(index)) => {
                self.fingers.remove(index);
                Some(if phase == TouchPhase::Ended {
                    Motion::Released(Button::Touch(id))
                } else {
                    Motion::Cancelled(Some(Button::Touch(id)))
                })
            }
            _ => None,
        }
    }
}

impl Motion {
    /// Which buttons a move of `finger`, or of the pointer, carries along.
    pub fn carries(finger: Option<u64>) -> impl Fn(Button) -> bool {
        move |button| finger.map_or(!matches!(button, Button::Touch(_)), |id| button == Button::Touch(id))
    }
}
