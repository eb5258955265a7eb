//! What the user sees of a preview, on every host.

mod caps;
pub mod ghost;
pub mod ghosts;
mod hud;
pub mod overlay;
pub mod section;
pub mod tags;
#[allow(missing_docs, reason = "internal")]
pub mod thumbnail;
pub mod tint;

pub use hud::{Hud, HudState};
