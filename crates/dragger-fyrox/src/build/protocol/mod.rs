//! The plain values that pass between players, the authority and saves.

mod cost;
mod edit;
mod log;
mod messages;
mod roster;
mod versions;

pub(crate) use cost::{Charge, Portion, Purses};
pub use cost::{Cost, Payment};
pub use edit::{Edit, EditError, Piece, PieceId, PiecePose, Ride};
pub(crate) use log::Log;
pub use log::Revision;
pub use messages::{Accepted, Objection, Origin, Player, Refused, Request, Ticket};
pub(crate) use messages::{Fault, VERSION};
pub use roster::Roster;
pub(crate) use versions::versioned;
