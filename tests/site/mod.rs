//! Build mode with no code: the plugin, its two scripts and its menu.

mod menu;
mod playing;
pub mod project;
mod setting_up;
mod together;
