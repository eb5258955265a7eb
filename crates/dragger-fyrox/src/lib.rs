//! Dragger for Fyrox scenes, with no editor code.
//!
//! [`Dragger`] is the select-and-drag tool that the editor plugin and games share. A host gives it
//! input events and a [`Context`], shows its [`HudState`] with a [`Hud`], and keeps the
//! [`Change`]s that it returns for undo.
//!
//! Games also get a [`build`] mode on the same solver, and [`pointer`](mod@pointer) drag events.

pub mod build;
pub mod pointer;

mod ballast;
mod change;
#[allow(missing_docs, reason = "internal")]
mod convert;
mod history;
mod hold;
mod hud;
mod index;
mod keys;
mod models;
mod overlay;
mod pose;
mod preferences;
mod profile;
mod props;
mod row_preview;
mod session;
mod sockets;
mod stamp;
#[allow(missing_docs, reason = "internal")]
mod text;
mod tint;
mod tool;
mod unknown_types;
mod view;

pub use dragger_core::{self as core, Placement, Preset, Profile, Settings, View, glam};

pub use ballast::add_ballast;
pub use change::Change;
pub use history::History;
pub use hud::{Hud, HudState};
pub use index::{SceneIndex, Targets};
pub use keys::{Action, Key, KeyError, Keys};
pub use models::ModelProfile;
pub use preferences::{Preferences, PreferencesFile};
pub use profile::{own_profile, profile_of, set_profile};
pub use sockets::{add_socket, socket_name};
pub use text::FileError;
pub use tool::{Context, Dragger, Response};
pub use view::view_of;

/// Shared with the other Dragger crates. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::convert::*;
    pub use crate::hold::quietly;
    pub use crate::keys::Keyboard;
    pub use crate::preferences::read_entries;
    pub use crate::props::{lineage, subtree};
    pub use crate::text::{Document, Entry, suggestion, write_atomically};
    pub use crate::unknown_types::unknown_types;
}
