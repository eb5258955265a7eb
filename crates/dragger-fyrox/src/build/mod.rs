//! Building in a game, on the editor's solver.
//!
//! [`BuildMode`] turns input into [`Edit`]s. The game applies them, refuses them or sends them to a
//! server. A [`Building`] holds what was built, and needs no player, so a server has only that.
//! `docs/games.md` is the guide.

mod building;
mod edit;
mod gestures;
mod ledger;
mod mode;
mod request;
mod rules;
mod save;
mod stand_ins;

pub use crate::scene::catalogue::Catalogue;
pub use building::Building;
pub use dragger_core::Player;
pub use edit::{Edit, EditError, Piece, PieceId, PiecePose};
pub use mode::BuildMode;
pub use rules::{BuildArea, Intent, NoOverlap, Ownership, Proposal, Reach, Rule, Slope};
pub use save::{SavedBuild, read_save, write_save};
