//! What the user sees of a preview, on every host.

mod caps;
pub mod ghost;
pub mod ghosts;
mod hud;
pub mod overlay;
pub mod section;
pub mod tags;
pub mod tint;

pub use hud::{Hud, HudState};
