//! Records what a designer does in the editor, or a player in build mode, as a scenario.

#[cfg(feature = "editor")]
mod editor;
mod game;
mod script;

#[cfg(feature = "editor")]
pub use editor::RecorderPlugin;
pub use game::GameRecorder;
