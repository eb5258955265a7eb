//! Everything that a key can do, and the commands among it.

use super::Frame;
use super::drag::way_on_screen;
use crate::ops;
use crate::scene::{Level, Plan};
use glam::DVec2;

macro_rules! actions {
    ($(#[doc = $help:literal] $action:ident: $name:literal, $label:literal, $key:literal;)+) => {
        /// Something that a key can be bound to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Action { $(#[doc = $help] $action,)+ }

        impl Action {
            /// Every action.
            pub const ALL: &'static [Self] = &[$(Self::$action),+];

            /// Its name in the preferences.
            pub fn name(self) -> &'static str {
                match self { $(Self::$action => $name,)+ }
            }

            /// Its name in the hints.
            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label,)+ }
            }

            /// What it does, in a sentence.
            pub fn help(self) -> &'static str {
                match self { $(Self::$action => $help.trim_ascii(),)+ }
            }

            /// The key that it has until another is bound.
            pub fn default_key(self) -> &'static str {
                match self { $(Self::$action => $key,)+ }
            }
        }
    };
}

actions! {
    /// Puts everything back.
    Cancel: "cancel", "Cancel", "Escape";
    /// While held, inverts grid and soft snapping.
    InvertSnap: "invert_snap", "Free / Snap", "Shift";
    /// While held, keeps the prop from turning to the surface.
    KeepOrientation: "keep_orientation", "Keep Orientation", "Alt";
    /// A quarter turn about the surface's normal.
    Spin: "spin", "Spin 90", "R";
    /// Rests the next side.
    Tip: "tip", "Tip Over", "T";
    /// Leaves a copy and goes on dragging.
    Stamp: "stamp", "Stamp Copy", "Ctrl+D";
    /// Flips overlap avoidance for this drag.
    FlipOverlap: "flip_overlap", "Avoid Overlap", "C";
    /// Locks or unlocks the selection.
    Lock: "lock", "Lock", "L";
    /// In build mode, removes the piece in hand or under the pointer.
    Remove: "remove", "Remove", "X";
    /// In build mode, takes the last edit back.
    Undo: "undo", "Undo", "Ctrl+Z";
    /// In build mode, makes the last undone edit again.
    Redo: "redo", "Redo", "Ctrl+Y";
    /// Fills the line from the last stamp to the prop with copies.
    FillRow: "fill_row", "Fill Row", "F";
    /// Flips scatter mode for this drag.
    Scatter: "scatter", "Scatter", "G";
    /// Holds the prop's height and turn, or lets them go.
    HoldHeight: "hold_height", "Hold Height", "H";
    /// Holds the height a grid step higher.
    Raise: "raise", "Raise", "PageUp";
    /// Holds the height a grid step lower.
    Lower: "lower", "Lower", "PageDown";
    /// Halves the grid for this drag.
    HalveGrid: "halve_grid", "Halve Grid", "[";
    /// Doubles the grid for this drag.
    DoubleGrid: "double_grid", "Double Grid", "]";
    /// Keeps the slide to one axis, or frees it.
    LockAxis: "lock_axis", "One Axis", "V";
    /// Shows the other page of hints.
    MoreKeys: "more_keys", "More", "/";
    /// Drops each selected prop onto what is under it.
    Drop: "drop", "Drop to Floor", "End";
    /// Moves the selection a grid step to the left.
    NudgeLeft: "nudge_left", "Nudge Left", "Left";
    /// Moves the selection a grid step to the right.
    NudgeRight: "nudge_right", "Nudge Right", "Right";
    /// Moves the selection a grid step away, or up a wall.
    NudgeUp: "nudge_up", "Nudge Up", "Up";
    /// Moves the selection a grid step nearer, or down a wall.
    NudgeDown: "nudge_down", "Nudge Down", "Down";
    /// Leaves behind what is on the prop for this drag, or takes it again.
    LeaveLoad: "leave_load", "Leave Load", "B";
    /// Selects what is on the selection.
    SelectCarried: "select_carried", "Select What Is on It", "K";
    /// Lets the selection fall, tumble and lean.
    Settle: "settle", "Settle", "P";
    /// Chooses the model under the pointer, and adds it to the palette.
    Eyedropper: "eyedropper", "Eyedropper", "I";
    /// Lays a path through the corners that were clicked, skips to the end of a fall, or keeps a recipe's room.
    Confirm: "confirm", "Finish", "Enter";
    /// Takes a path's last corner back.
    Back: "back", "Take Back", "Backspace";
    /// Makes the brush smaller.
    Smaller: "smaller", "Smaller", "-";
    /// Makes the brush larger.
    Larger: "larger", "Larger", "=";
    /// Turns the selection as the pointer moves, or by a typed angle.
    Turn: "turn", "Turn", "Y";
    /// Leans the selection as the pointer moves, or by a typed angle.
    Tilt: "tilt", "Tilt", "U";
    /// Resizes the selection about its foot as the pointer moves, or by a typed factor or height.
    Resize: "resize", "Resize", "Z";
    /// Mirrors the selection, left to right.
    Mirror: "mirror", "Mirror", "M";
    /// Selects every prop of the same models as the selection.
    SelectSame: "select_same", "Select All of This Model", "J";
    /// Puts the selection under a new node at its foot.
    Group: "group", "Group", "Ctrl+G";
    /// Shows the room that a recipe's next seed gives.
    Reroll: "reroll", "Roll Again", "N";
}

impl Action {
    /// Whether it goes on acting while its key is held.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Raise
                | Self::Lower
                | Self::Smaller
                | Self::Larger
                | Self::NudgeLeft
                | Self::NudgeRight
                | Self::NudgeUp
                | Self::NudgeDown
        )
    }

    /// Whether it acts for as long as its key is down, and not at the press.
    pub fn is_held(self) -> bool {
        matches!(self, Self::InvertSnap | Self::KeepOrientation)
    }

    /// The commands, which act on the selection with no stroke under way.
    pub const COMMANDS: &'static [Self] =
        &[Self::Drop, Self::NudgeLeft, Self::NudgeRight, Self::NudgeUp, Self::NudgeDown];

    /// What a command would do. `None` for any other action.
    pub fn plan<L: Level + ?Sized>(self, frame: &Frame<L::Id>, level: &L) -> Option<Plan<L::Id>> {
        let Frame { selection, settings, input, .. } = frame;
        let nudge =
            |on_screen: DVec2| ops::nudge::nudge(level, selection, &way_on_screen(on_screen, &input.view), settings);
        Some(match self {
            Self::Drop => ops::drop_all(level, selection, settings),
            Self::NudgeLeft => nudge(DVec2::NEG_X),
            Self::NudgeRight => nudge(DVec2::X),
            Self::NudgeUp => nudge(DVec2::NEG_Y),
            Self::NudgeDown => nudge(DVec2::Y),
            _ => return None,
        })
    }
}
