//! What passes between a player and the authority. Each is a serde value with a version.

use super::cost::Payment;
use super::edit::{Edit, EditError, Piece, PieceId};
use super::log::Revision;
use super::versions::versioned;
use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u32 = 2;

/// Who asks, as the authority knows them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The owner of what they build.
    pub name: Option<String>,
    /// Where their reach is measured from.
    pub position: DVec3,
}

impl Player {
    /// A named player at a place.
    pub fn new(name: &str, position: DVec3) -> Self {
        Self { name: Some(name.to_owned()), position }
    }
}

/// What a request is known by, in its answer and in the undo that takes it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ticket(pub u64);

/// What a request came of. It is the asker's word, and earns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// One press of a button or a key.
    Click,
    /// A row.
    Row,
    /// A blueprint.
    Blueprint,
    /// Taking an earlier request back.
    Undo(Ticket),
    /// Taking an undo back.
    Redo(Ticket),
    /// The game found that some pieces had lost their support.
    Collapse,
    /// Any other code of the game's.
    Game,
}

impl Origin {
    /// The request that it takes back.
    pub(crate) fn reverses(self) -> Option<Ticket> {
        if let Self::Undo(ticket) | Self::Redo(ticket) = self { Some(ticket) } else { None }
    }
}

/// One action of a player's. It is applied whole or not at all, and is one undo step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request<D> {
    pub(crate) version: u32,
    /// Its answer has the same.
    pub ticket: Ticket,
    /// What it came of.
    pub origin: Origin,
    /// In order. A game may add its own before it sends the request.
    pub edits: Vec<Edit<D>>,
    /// The player's request before this one, while that has no answer. It must be judged first.
    pub(crate) after: Option<Ticket>,
}

versioned! {
    Request { version: u32, ticket: Ticket, origin: Origin, edits: Vec<Edit<D>>, }
    since 2 { after: Option<Ticket> }
}

impl<D> Request<D> {
    /// The most edits that one can have.
    pub const MOST_EDITS: usize = 4096;

    /// A request with a new ticket.
    pub fn new(origin: Origin, edits: Vec<Edit<D>>) -> Self {
        Self { version: VERSION, ticket: Ticket(PieceId::random().0), origin, edits, after: None }
    }
}

/// A request as it was applied. Send it to every player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accepted<D> {
    pub(crate) version: u32,
    /// The request's.
    pub ticket: Ticket,
    /// The request's.
    pub origin: Origin,
    /// Who asked.
    pub player: Option<String>,
    /// The request's edits, and then those that followed from them: drops, collapses and rides.
    pub edits: Vec<Edit<D>>,
    /// The pieces that were removed because they lost their support or their last health, as they were.
    pub collapsed: Vec<Piece<D>>,
    /// What it cost and refunded.
    pub payments: Vec<Payment>,
    /// The world that it was applied to. Version 1 does not say.
    pub(crate) follows: Option<Revision>,
}

versioned! {
    Accepted {
        version: u32,
        ticket: Ticket,
        origin: Origin,
        player: Option<String>,
        edits: Vec<Edit<D>>,
        collapsed: Vec<Piece<D>>,
        payments: Vec<Payment>,
    }
    since 2 { follows: Option<Revision> }
}

/// A request that changed nothing. Send it to the player who asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{objection}")]
#[non_exhaustive]
pub struct Refused {
    pub(crate) version: u32,
    /// The request's.
    pub ticket: Ticket,
    /// The place of the first edit at fault, if one is.
    pub edit: Option<usize>,
    /// Why.
    pub objection: Objection,
}

impl Refused {
    /// A game's own veto, with a reason for the player.
    pub fn new(ticket: Ticket, reason: &str) -> Self {
        Self { version: VERSION, ticket, edit: None, objection: Objection::Rule(reason.to_owned()) }
    }
}

/// An objection, and the place in its request of the edit at fault, if one is.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub edit: Option<usize>,
    pub objection: Objection,
}

impl From<Objection> for Fault {
    fn from(objection: Objection) -> Self {
        Self { edit: None, objection }
    }
}

/// Why a request is refused. It displays as a line for the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Objection {
    /// The message is of a version that is not known.
    #[error("The other side has another version of the game. Update both")]
    Version,
    /// It has over [`Request::MOST_EDITS`] edits.
    #[error("Too many pieces at once. The most is {}", Request::<()>::MOST_EDITS)]
    TooLarge,
    /// It places, moves or removes one piece twice.
    #[error("One piece is edited twice")]
    Repeated,
    /// No piece has that id.
    #[error("It is no longer there")]
    UnknownPiece,
    /// A piece has that id already.
    #[error("It is there already")]
    DuplicatePiece,
    /// The catalogue has no such prefab, or it has not loaded.
    #[error("There is no such thing to build")]
    UnknownPrefab,
    /// A pose is not finite, or its rotation is not one.
    #[error("That place is out of range")]
    BadPose,
    /// A new piece's owner is not the player who asked.
    #[error("You can build only in your own name")]
    WrongOwner,
    /// Nothing holds the piece.
    #[error("Nothing to build on")]
    Unsupported,
    /// It is off balance, or what it is on does not stand.
    #[error("It would not stand")]
    Unsteady,
    /// It is beyond its strength.
    #[error("Too far from any support")]
    TooWeak,
    /// It holds others, and the game has chosen [`Loaded::Refuse`](crate::build::Loaded::Refuse).
    #[error("Something rests on it")]
    Loaded,
    /// A purse has too little.
    #[error("{short} more {resource} needed")]
    #[non_exhaustive]
    CannotAfford {
        /// Of what.
        resource: String,
        /// How much is missing.
        short: u64,
    },
    /// A rule forbids it, in these words.
    #[error("{0}")]
    Rule(String),
    /// Too many of its pieces are in one place.
    #[error("Too many pieces in one place")]
    Crowded,
    /// It has been accepted already, and led to this revision. The player is not told.
    #[error("That has been done already")]
    Answered(Revision),
    /// It has overtaken an earlier request of the player's. Both are sent again, and the player is not told.
    #[error("An earlier request has not arrived yet")]
    Early,
    /// This world has missed something that the server accepted, and has to [catch up](crate::build::Authority::catch_up).
    #[error("This world is behind the server's")]
    Behind,
    /// It changes a piece's data or damages it, which is for the server to do.
    #[error("Only the server can change that")]
    ServersData,
    /// The piece has no upgrade, or not that one.
    #[error("It cannot be upgraded")]
    NoUpgrade,
    /// The piece has all of its health.
    #[error("It needs no repair")]
    Undamaged,
}

impl From<EditError> for Objection {
    fn from(error: EditError) -> Self {
        match error {
            EditError::UnknownPiece(_) => Self::UnknownPiece,
            EditError::DuplicatePiece(_) => Self::DuplicatePiece,
            EditError::UnknownPrefab(_) => Self::UnknownPrefab,
            EditError::BadPose(_) => Self::BadPose,
        }
    }
}
