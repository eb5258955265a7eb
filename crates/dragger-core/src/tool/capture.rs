//! Pointer drag events, with no engine: which button holds what, and what its moves amount to.

use super::gesture::Gesture;
use glam::DVec2;

/// Something that can be pressed. Each is captured on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The left mouse button, a pad's confirm button or a wand's trigger.
    Primary,
    /// The right mouse button.
    Secondary,
    /// The middle mouse button.
    Middle,
    /// A finger, by its id.
    Touch(u64),
}

/// The kinds of drag event, with their numbers in ADR-401.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DragKind {
    /// The pointer came onto it.
    HoverEnter = 2,
    /// The pointer left it.
    HoverLeave = 3,
    /// The pointer moved, and is being kept where it was.
    DragLocked = 4,
    /// The pointer moved.
    Drag = 5,
    /// The drag is over.
    DragEnd = 6,
    /// It was pressed and released with no drag. ADR-401 has no such event.
    Click = 100,
}

/// One step of a drag of `target`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DragEvent<T> {
    /// What happened.
    pub kind: DragKind,
    /// What is, or was, held.
    pub button: Button,
    /// What the press was on.
    pub target: T,
    /// The pixels moved since the last event, with Y down. A wand has none.
    pub delta: DVec2,
    /// Whether a `DragEnd` came from a cancel and not from a release.
    pub cancelled: bool,
}

/// How a press ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Release<T> {
    /// It never became a drag.
    Click(T),
    /// It was a drag, and this is its `DragEnd`.
    Drag(DragEvent<T>),
}

#[derive(Clone, Debug)]
struct Capture<T> {
    button: Button,
    target: T,
    locked: bool,
    gesture: Gesture,
    /// The sum of all movement, which a locked pointer's position does not show.
    travel: DVec2,
    dragged: bool,
}

/// The buttons that are held on something. From its press to its release, a button's moves go to
/// what it was pressed on, wherever the pointer is.
///
/// ```
/// use dragger_core::glam::DVec2;
/// use dragger_core::internal::{Button, Captures, Release};
///
/// let mut captures = Captures::default();
/// captures.press(Button::Primary, "lever", 5.0, false);
/// assert!(captures.move_by(Some(DVec2::X * 4.0), |_| true).is_empty());
/// assert_eq!(captures.move_by(Some(DVec2::X * 4.0), |_| true)[0].delta.x, 8.0);
/// assert!(matches!(captures.release(Button::Primary), Some(Release::Drag(_))));
/// ```
#[derive(Clone, Debug)]
pub struct Captures<T>(Vec<Capture<T>>);

impl<T> Default for Captures<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Captures<T> {
    /// Captures a button. Its events begin once it has moved more than `threshold` pixels.
    pub fn press(&mut self, button: Button, target: T, threshold: f64, locked: bool) {
        self.0.retain(|capture| capture.button != button);
        let gesture = Gesture::press(DVec2::ZERO, threshold);
        self.0.push(Capture { button, target, locked, gesture, travel: DVec2::ZERO, dragged: false });
    }

    /// Moves the pointer under the buttons that `moves` accepts. `delta` is `None` for a wand.
    pub fn move_by(&mut self, delta: Option<DVec2>, moves: impl Fn(Button) -> bool) -> Vec<DragEvent<T>> {
        let step = |capture: &mut Capture<T>| {
            capture.travel += delta.unwrap_or_default();
            let delta = if delta.is_some() { capture.gesture.move_to(capture.travel)? } else { DVec2::ZERO };
            capture.dragged = true;
            let kind = if capture.locked { DragKind::DragLocked } else { DragKind::Drag };
            Some(DragEvent { kind, button: capture.button, target: capture.target.clone(), delta, cancelled: false })
        };
        self.0.iter_mut().filter(|capture| moves(capture.button)).filter_map(step).collect()
    }

    /// Lets a button go, if it was captured.
    pub fn release(&mut self, button: Button) -> Option<Release<T>> {
        let capture = self.0.remove(self.0.iter().position(|capture| capture.button == button)?);
        Some(if capture.dragged { Release::Drag(capture.end(false)) } else { Release::Click(capture.target) })
    }

    /// Drops the captures that `which` accepts, and returns a cancelled `DragEnd` for each drag.
    pub fn cancel(&mut self, which: impl Fn(Button, &T) -> bool) -> Vec<DragEvent<T>> {
        let dropped = self.0.extract_if(.., |capture| which(capture.button, &capture.target));
        dropped.filter(|capture| capture.dragged).map(|capture| capture.end(true)).collect()
    }

    /// Whether no button is captured.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a capture wants the pointer kept where it is. A finger cannot be.
    pub fn locks_pointer(&self) -> bool {
        self.0.iter().any(|capture| capture.locked && !matches!(capture.button, Button::Touch(_)))
    }
}

impl<T> Capture<T> {
    fn end(self, cancelled: bool) -> DragEvent<T> {
        DragEvent { kind: DragKind::DragEnd, button: self.button, target: self.target, delta: DVec2::ZERO, cancelled }
    }
}
