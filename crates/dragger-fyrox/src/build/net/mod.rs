//! Playing together over UDP, on `renet`. `docs/games/multiplayer.md` is the guide.
//!
//! A game that uses the [`GamePlugin`](crate::GamePlugin) gives it a [`Hosting`] or a [`Joining`]. One that has a
//! [`BuildMode`](crate::build::BuildMode) of its own updates a [`Host`] or a [`Guest`] in each frame.

mod admission;
mod code;
mod guest;
mod host;
mod options;
mod wire;

pub use code::JoinCode;
pub use guest::{Guest, GuestState};
pub use host::Host;
pub use options::{Hosting, Joining};
