//! Building in a game, on the editor's solver. `docs/games/own-build-mode.md` is the guide.
//!
//! The front door is two scripts, [`BuildSite`] and [`Builder`], which the [`GamePlugin`](crate::GamePlugin) runs. The rest is beneath them.
//!
//! A [`Building`] holds what was built. An [`Authority`] has a building and the rules, and judges [`Request`]s with no
//! camera, so a server has only that. A [`BuildMode`] has an authority and a player's hands, and turns input into requests.

mod authority;
#[cfg(all(feature = "net", not(target_arch = "wasm32")))]
pub mod net;
pub(crate) mod player;
pub(crate) mod plugin;
mod protocol;
mod site;
mod world;

pub use crate::scene::catalogue::Catalogue;
pub use crate::scene::terms::{Price, Terms};
pub use authority::rules::{BuildArea, Intent, NoOverlap, Ownership, Proposal, Reach, Rule, Slope};
pub use authority::{Authority, CatchUp, Holder, Loaded};
pub use dragger_core::Strength;
pub use player::BuildMode;
pub use protocol::{
    Accepted, Cost, Edit, EditError, Objection, Origin, Payment, Piece, PieceId, PiecePose, Player, Refused, Request,
    Revision, Ride, Roster, Ticket,
};
#[doc(hidden)]
pub use site::Heard;
pub use site::{BuildSite, Builder, RunningSite, SavedSite, SiteHandle};
pub use world::save::{SavedBuild, parse_save, read_save, read_save_if_any, write_save};
pub use world::{Building, NodeEvent};
