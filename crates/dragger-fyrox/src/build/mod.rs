//! Building in a game, on the editor's solver.
//!
//! [`BuildMode`] turns input into [`Edit`]s. The game applies them, refuses them or sends them to a
//! server. A [`Building`] holds what was built, and needs no player, so a server has only that.
//! `docs/games.md` is the guide.

mod building;
mod catalogue;
mod controls;
mod edit;
mod ghost;
mod hand;
mod hints;
mod ledger;
mod mode;
mod row;
mod rules;
mod save;

pub use building::Building;
pub use catalogue::Catalogue;
pub use edit::{Edit, EditError, Piece, PieceId, PiecePose};
pub use mode::{BuildMode, Player};
pub use rules::{BuildArea, Intent, NoOverlap, Ownership, Proposal, Reach, Rule, Slope};
pub use save::{SavedBuild, read_save, write_save};
