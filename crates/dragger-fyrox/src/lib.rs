//! Dragger for Fyrox scenes, with no editor code.
//!
//! [`Dragger`] is the select-and-drag tool that the editor plugin and games share. A host gives it
//! input events and a [`Context`], shows its [`HudState`] with a [`Hud`], and keeps the
//! [`Change`]s that it returns for undo.
//!
//! With no input at all, [`SceneIndex::targets`] is a level for the [core's operations](core::ops), and
//! [`Change::apply`] carries their plans out.
//!
//! Games also get a [`build`] mode on the same solver, [`pointer`](mod@pointer) drag events, and rooms that are
//! furnished from a [`recipe`]. The [`GamePlugin`] runs build mode with no more code, and draws large layouts.

pub mod build;
pub mod pointer;
pub mod recipe;

mod apply;
#[allow(missing_docs, reason = "internal")]
mod batches;
#[allow(missing_docs, reason = "internal")]
mod convert;
mod dragger;
#[allow(missing_docs, reason = "internal")]
mod files;
mod input;

mod preferences;
#[allow(missing_docs, reason = "internal")]
mod saving;
mod scene;
mod show;
mod workbench;

pub use dragger_core::{self as core, Action, Command, Placement, Preset, Profile, Settings, ToolKind, View, glam};

pub use apply::{Change, History};
pub use build::plugin::GamePlugin;
pub use dragger::{Context, Dragger, Response};
pub use files::FileError;
pub use input::{Key, KeyError, Keys};
pub use preferences::{Palette, PaletteEntry, Preferences, PreferencesFile};
pub use scene::catalogue::{Catalogue, CatalogueEntry};
pub use scene::index::{SceneIndex, Targets};
pub use scene::models::ModelProfile;
pub use scene::profile::{profile_of, set_profile};
pub use scene::sockets::{SocketKind, add_socket};
pub use scene::view::view_in;
pub use show::{Hud, HudState};

/// Shared with the other Dragger crates. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::apply::add_ballast;
    pub use crate::apply::prefab::scene_of;
    pub use crate::batches::Keeper;
    pub use crate::build::player::Attempts;
    pub use crate::build::plugin::register;
    pub use crate::convert::*;
    pub use crate::dragger::Status;
    pub use crate::files::{Document, Entry, ListLimit, remedy, set_fields, suggestion, typed_path, write_atomically};
    pub use crate::input::{Keyboard, commands, inject_pad};
    pub use crate::preferences::{read_entries, read_preset};
    pub use crate::saving::{
        Loaders, SceneFile, SceneKind, asset_folder, files_under, has_type, is_searched, outside_the_assets,
        unknown_types,
    };
    pub use crate::scene::bodies::fit_new;
    pub use crate::scene::inherited::quietly;
    pub use crate::scene::layouts::cell::PROPERTY as CELL_PROPERTY;
    pub use crate::scene::models::{follow_move, model_name, model_path, own_profile_of_file, set_profile_of_file};
    pub use crate::scene::profile::own_profile;
    pub use crate::scene::props::{count_props, lineage, roots_of, subtree};
    pub use crate::scene::sockets::{is_a_kit_socket, socket_name};
    pub use crate::scene::view::view_of;
    pub use crate::show::ghost::likeness;
    pub use crate::show::ghosts::Ghosts;
    pub use crate::show::overlay::{Outlines, draw_box, draw_line, draw_warning};
    pub use crate::show::thumbnail;
}
