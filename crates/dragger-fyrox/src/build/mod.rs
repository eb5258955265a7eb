//! Building in a game, on the editor's solver.
//!
//! A [`Building`] holds what was built. An [`Authority`] has a building and the rules, and judges [`Request`]s with no
//! camera, so a server has only that. A [`BuildMode`] has an authority and a player's hands: it turns input into
//! requests, or into bare [`Edit`]s, and changes nothing until they are answered. `docs/games.md` is the guide.

mod answers;
mod asking;
mod authority;
mod building;
mod catching_up;
mod control;
mod cost;
mod edit;
mod gestures;
mod instances;
mod journal;
mod ledger;
mod log;
mod messages;
mod missing;
mod mode;
mod pending;
mod queries;
mod reading;
mod readout;
mod request;
mod review;
mod riding;
mod rules;
mod save;
mod stand_ins;
mod verdicts;
mod versions;

pub use crate::scene::catalogue::Catalogue;
pub use authority::{Authority, Loaded};
pub use building::Building;
pub use catching_up::CatchUp;
pub use cost::{Cost, Payment};
pub use dragger_core::{Player, Strength};
pub use edit::{Edit, EditError, Piece, PieceId, PiecePose, Ride};
pub use instances::NodeEvent;
pub use log::Revision;
pub use messages::{Accepted, Objection, Origin, Refused, Request, Ticket};
pub use mode::BuildMode;
pub use queries::Holder;
pub use rules::{BuildArea, Intent, NoOverlap, Ownership, Proposal, Reach, Rule, Slope};
pub use save::{SavedBuild, parse_save, read_save, read_save_if_any, write_save};
