//! Makes the Fyrox editor's Select tool the dragger: drag a prop and it rests on what you point at.
//!
//! Add one line to your editor's `main`:
//!
//! ```no_run
//! # let mut editor = fyroxed_base::Editor::new(None);
//! editor.add_editor_plugin(dragger_editor::DraggerPlugin::default());
//! ```

mod asset_drop;
mod commands;
mod dialog;
mod focus;
mod game_line;
mod input;
mod interaction_mode;
mod interruption;
mod keyboard_layout;
mod moved_assets;
mod outliner;
mod palette_models;
mod panel;
mod plugin;
mod preferences;
mod previews;
mod save_guard;
mod saving;
mod upkeep;
mod viewport;
mod wrap;

pub use plugin::DraggerPlugin;

/// Shared with the other Dragger crates. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::commands::{merge_steps, undo_depth};
    pub use crate::dialog::alert;
    pub use crate::input::{is_undo_or_redo, pressed_at, swallow, to_event};
    pub use crate::panel::toggle;
    pub use crate::saving::{copy_of_level, write_scene};
    pub use crate::viewport::{clock, select, selected_nodes, view};
}
