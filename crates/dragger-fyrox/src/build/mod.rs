//! Building in a game, on the editor's solver. `docs/games.md` is the guide.
//!
//! A [`Building`] holds what was built. An [`Authority`] has a building and the rules, and judges [`Request`]s with no
//! camera, so a server has only that. A [`BuildMode`] has an authority and a player's hands, and turns input into requests.

mod authority;
mod player;
mod protocol;
mod world;

pub use crate::scene::catalogue::Catalogue;
pub use authority::rules::{BuildArea, Intent, NoOverlap, Ownership, Proposal, Reach, Rule, Slope};
pub use authority::{Authority, CatchUp, Holder, Loaded};
pub use dragger_core::Strength;
pub use player::BuildMode;
pub use protocol::{
    Accepted, Cost, Edit, EditError, Objection, Origin, Payment, Piece, PieceId, PiecePose, Player, Refused, Request,
    Revision, Ride, Ticket,
};
pub use world::save::{SavedBuild, parse_save, read_save, read_save_if_any, write_save};
pub use world::{Building, NodeEvent};
