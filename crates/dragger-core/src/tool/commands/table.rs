//! Everything that a user can do. Keys, menus, hints, scenarios, the recorder and build mode all come from here.
//!
//! A row has a sentence of help, a name with any arguments, a [`Listing`], and a function to an [`Effect`](super::Effect).
//! One with no function is a stroke's own, or the host's. `ask` is what the key does for a command that has arguments.

use super::listing::InGames::{Never, Off};
use super::listing::{Listing, in_a_stroke, in_build_mode, in_the_menu, on_layouts, on_the_level, on_the_selection};
use super::{Drawing, Effect, Key, arrange, buildings, commands, layouts, rest, revise, scripted};
use crate::edit::revise::{Axis, Edge};
use crate::layout::building::remodel::Alteration;
use crate::level::recipe::Rule;
use crate::level::{Level, Revision};
use crate::tool::Frame;
use glam::DVec3;

commands! {
    /// Puts everything back.
    Cancel: in_a_stroke("cancel", "Cancel").key("Escape");
    /// While held, inverts grid and soft snapping.
    InvertSnap: in_a_stroke("invert_snap", "Free / Snap").key("Shift").held().hinted();
    /// While held, keeps the prop from turning to the surface.
    KeepOrientation: in_a_stroke("keep_orientation", "Keep Orientation").key("Alt").held().hinted();

    /// While held, has the Room tool cut away.
    Subtract: in_a_stroke("subtract", "Cut Away").key("Ctrl").held();

    /// Lines up that edge, or the centre, of each selected prop.
    Align(axis: Axis, edge: Edge): on_the_selection("align", "Align").at_least(2).submenu(arrange::alignments).in_games(Never) => arrange::align;
    /// Spaces the selection evenly. The first and the last stay.
    Distribute(axis: Axis): on_the_selection("distribute", "Distribute").at_least(3).submenu(arrange::distributions).in_games(Never) => arrange::distribute;

    /// A quarter turn about the surface's normal.
    Spin: on_the_selection("spin", "Spin 90").key("R").menu("Turn").hinted().idle_hint("Spin") => revise::spin;
    /// Rests the next side.
    Tip: on_the_selection("tip", "Tip Over").key("T").menu("Turn").hinted() => revise::tip;
    /// Turns the selection as the pointer moves, or by a typed angle.
    Turn(degrees: f64): on_the_selection("turn", "Turn").key("Y").menu("Turn").idle_hint("Turn") => revise::turn, ask revise::turn_by_pointer;
    /// Leans the selection as the pointer moves, or by a typed angle.
    Tilt: on_the_selection("tilt", "Tilt").key("U").menu("Turn").in_games(Off) => revise::tilt_by_pointer;
    /// Resizes the selection about its foot as the pointer moves, or by a typed factor or height.
    Resize(factor: f64): on_the_selection("resize", "Resize").key("Z").menu("Turn").idle_hint("Resize").in_games(Never) => revise::resize, ask revise::resize_by_pointer;
    /// Mirrors the selection, left to right.
    Mirror: on_the_selection("mirror", "Mirror").key("M").menu("Turn") => revise::mirror;

    /// Drops each selected prop onto what is under it.
    Drop: on_the_selection("drop", "Drop to Floor").key("End").menu("Rest").idle_hint("Drop") => rest::drop;
    /// Lets the selection fall, tumble and lean.
    Settle: on_the_selection("settle", "Settle").key("P").menu("Rest").in_games(Off) => rest::settle;
    /// Locks or unlocks the selection.
    Lock: on_the_selection("lock", "Lock").key("L").menu("Rest").idle_hint("Lock").in_games(Never);
    /// Mends the errors that an audit finds.
    FixAll: on_the_level("fix_all", "Fix Every Error").in_games(Never) => rest::fix_all;
    /// Moves the selection a grid step to the left.
    NudgeLeft: on_the_selection("nudge_left", "Nudge Left").key("Left").repeating().idle_hint("Nudge") => arrange::nudge_left;
    /// Moves the selection a grid step to the right.
    NudgeRight: on_the_selection("nudge_right", "Nudge Right").key("Right").repeating() => arrange::nudge_right;
    /// Moves the selection a grid step away, or up a wall.
    NudgeUp: on_the_selection("nudge_up", "Nudge Up").key("Up").repeating() => arrange::nudge_up;
    /// Moves the selection a grid step nearer, or down a wall.
    NudgeDown: on_the_selection("nudge_down", "Nudge Down").key("Down").repeating() => arrange::nudge_down;

    /// Rests the selection at a point.
    Put(point: DVec3): on_the_selection("put", "Put").in_games(Never) => scripted::put;
    /// Moves each selected prop to where a recipe's rules would put it. A selected piece of a building's floor names the room.
    Relocate(rules: Vec<Rule>): on_the_selection("relocate", "Relocate").in_games(Never) => scripted::move_by_rules;

    /// Selects every prop of the same models as the selection.
    SelectSame: on_the_selection("select_same", "Select All of This Model").key("J").menu("Select").in_games(Never);
    /// Selects what is on the selection.
    SelectCarried: on_the_selection("select_carried", "Select What Is on It").key("K").menu("Select").in_games(Never) => rest::select_carried;
    /// Chooses the model under the pointer, and adds it to the palette.
    Eyedropper: on_the_level("eyedropper", "Eyedropper").key("I").idle_hint("Eyedropper").in_games(Off);

    /// Leaves a copy and goes on dragging, or takes a copy of the selection in hand.
    Stamp: on_the_selection("stamp", "Stamp Copy").key("Ctrl+D").menu("Make").hinted().idle_hint("Copy");
    /// Swaps each selected prop for the palette's chosen model.
    Replace(entry: String): on_the_selection("replace", "Replace").menu("Make").in_games(Never) => revise::replace;
    /// Deletes the selection. What stood on it rests again.
    Delete: on_the_selection("delete", "Delete").menu("Make").in_games(Never) => layouts::delete;
    /// Puts the selection under a new node at its foot.
    Group: on_the_selection("group", "Group").key("Ctrl+G").menu("Make").in_games(Never);
    /// Saves the selection and what is on it as a prefab whose pivot is its foot.
    SavePrefab: on_the_selection("save_prefab", "Save as Prefab...").menu("Make").in_games(Never);
    /// Runs a recipe on the selection, or on the level if nothing is selected.
    Furnish(recipe: String): on_the_level("furnish", "Furnish...").menu("Recipes").in_games(Never);
    /// Reads the last recipe again, and runs it.
    FurnishAgain: on_the_level("furnish_again", "Furnish Again").menu("Recipes").in_games(Never);

    /// Lays what a tool would lay through some points.
    Draw(drawing: Drawing): on_the_level("draw", "Draw").in_games(Never) => scripted::draw;
    /// Gives a layout other corners.
    Reshape(points: Vec<DVec3>): on_layouts("reshape", "Reshape") => scripted::reshape;
    /// Makes a round clearing in scatter, as the eraser does.
    Clear(centre: DVec3, radius: f64): on_layouts("clear", "Clear") => scripted::clear;
    /// Selects the layout that the selection, or else the prop under the pointer, belongs to.
    SelectLayout: on_the_level("select_layout", "Select Its Layout").key("O").menu("Layout").in_games(Never) => layouts::select_layout;
    /// Gives a layout, or the room that a recipe proposes, its next seed.
    Reroll: on_layouts("reroll", "Roll Again").key("N").menu("Layout") => layouts::reroll;
    /// Takes back the hand edits of the selected props, or all those of the selected layout.
    ResetEdits: on_layouts("reset_edits", "Reset Hand Edits").menu("Layout") => layouts::reset_edits;
    /// Turns a layout into a plain group of plain props.
    Unpack: on_layouts("unpack", "Unpack").menu("Layout") => layouts::unpack;
    /// Changes a layout's values, or those of one of its entries.
    Change(revision: Revision): on_layouts("change", "Change Layout") => layouts::change;
    /// Puts another of the palette's entries in the places of one of a layout's.
    Swap(old: String, new: String): on_layouts("swap", "Swap Entry") => layouts::swap;
    /// Adds one of the palette's entries to a layout.
    AddEntry(entry: String): on_layouts("add_entry", "Add Entry") => layouts::add_entry;
    /// Takes an entry and its props out of a layout.
    RemoveEntry(entry: String): on_layouts("remove_entry", "Remove Entry") => layouts::remove_entry;

    /// Puts a storey on the selected building.
    AddStorey: on_layouts("add_storey", "Add Storey").key("Ctrl+PageUp").menu("Building") => buildings::add_storey;
    /// Takes its highest storey away.
    RemoveStorey: on_layouts("remove_storey", "Remove Storey").key("Ctrl+PageDown").menu("Building") => buildings::remove_storey;
    /// Roofs the selected building.
    AddRoof: on_layouts("add_roof", "Add Roof").key("Ctrl+R").menu("Building") => buildings::add_roof;
    /// Takes its roof off.
    RemoveRoof: on_layouts("remove_roof", "Remove Roof").menu("Building") => buildings::remove_roof;
    /// Puts one of the palette's walls or floors in the selected building, or in the room of a selected piece.
    Restyle(entry: String): on_layouts("restyle", "Restyle") => buildings::restyle;
    /// Adds, cuts or moves a room of the selected building, or fits a door, a window or stairs, by points.
    Alter(alteration: Alteration): on_layouts("alter", "Alter") => buildings::alter;
    /// Cuts away the roofs, and then one more storey each time. It only changes the view.
    StoreyDown: on_the_level("storey_down", "View a Lower Storey").key(",").menu("Building");
    /// Shows one more storey, and in the end everything.
    StoreyUp: on_the_level("storey_up", "View a Higher Storey").key(".").menu("Building");
    /// Hides the walls that are in front of the rooms in view, or shows them again.
    DropWalls: on_the_level("drop_walls", "Drop Near Walls").key(";").menu("Building");

    /// Allows overlap for this drag, or refuses it if the settings allow it.
    FlipOverlap: in_a_stroke("flip_overlap", "Overlap").key("C");
    /// Fills the line from the last stamp to the prop with copies.
    FillRow: in_a_stroke("fill_row", "Fill Row").key("F");
    /// Flips scatter mode for this drag.
    Scatter: in_a_stroke("scatter", "Scatter").key("G");
    /// Holds the prop's height and turn, or lets them go.
    HoldHeight: in_a_stroke("hold_height", "Hold Height").key("H").in_games(Off);
    /// Holds the height a grid step higher.
    Raise: in_a_stroke("raise", "Raise").key("PageUp").repeating().in_games(Off);
    /// Holds the height a grid step lower.
    Lower: in_a_stroke("lower", "Lower").key("PageDown").repeating().in_games(Off);
    /// Halves the grid for this drag.
    HalveGrid: in_a_stroke("halve_grid", "Halve Grid").key("[");
    /// Doubles the grid for this drag.
    DoubleGrid: in_a_stroke("double_grid", "Double Grid").key("]");
    /// Keeps the slide to one axis, or frees it.
    LockAxis: in_a_stroke("lock_axis", "One Axis").key("V");
    /// Leaves behind what is on the prop for this drag, or takes it again.
    LeaveLoad: in_a_stroke("leave_load", "Leave Load").key("B").hinted();
    /// Shows the other page of hints.
    MoreKeys: in_a_stroke("more_keys", "More").key("/");
    /// Lays a path, skips to the end of a fall, or keeps a recipe's room. In build mode it is also a click.
    Confirm: in_a_stroke("confirm", "Finish").key("Enter");
    /// Takes a path's last corner back.
    Back: in_a_stroke("back", "Take Back").key("Backspace");
    /// Makes the brush smaller.
    Smaller: in_a_stroke("smaller", "Smaller").key("-").repeating();
    /// Makes the brush larger.
    Larger: in_a_stroke("larger", "Larger").key("=").repeating();

    /// In build mode, removes the piece in hand or under the pointer.
    Remove: in_build_mode("remove", "Remove").key("X").hinted().idle_hint("Remove");
    /// In build mode, takes the last edit back.
    Undo: in_build_mode("undo", "Undo").key("Ctrl+Z").hinted().idle_hint("Undo");
    /// In build mode, makes the last undone edit again.
    Redo: in_build_mode("redo", "Redo").key("Ctrl+Y").idle_hint("Redo");
    /// In build mode, makes the piece under the pointer into its upgrade.
    Upgrade: in_build_mode("upgrade", "Upgrade").key("G");
    /// In build mode, gives the piece under the pointer its health back.
    Repair: in_build_mode("repair", "Repair").key("F");
    /// Shows the next page or category of a game's piece menu.
    NextPage: in_the_menu("next_page", "Next Page").key("Tab");
    /// Takes the menu's next piece in hand.
    NextPiece: in_the_menu("next_piece", "Next Piece");
    /// Takes the one before in hand.
    PreviousPiece: in_the_menu("previous_piece", "Previous Piece");
    /// Takes the menu's next tool.
    NextTool: in_the_menu("next_tool", "Next Tool").key("O");
}
