use crate::level::Target;
use glam::DVec3;
use std::fmt::{self, Display};

/// What is wrong with a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Fault {
    /// Nothing holds it, or it is off balance.
    Floating,
    /// It is inside what it stands on, or buried.
    Sunk,
    /// It is inside something beside it, or is a twin.
    Overlapping,
    /// It is the floor of a room that no door and no stairs lead to.
    Shut,
}

/// Whether a fault matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// A player would notice it, and nobody meant it.
    Error,
    /// It is too small to see, or is what levels do on purpose.
    Note,
}

/// Why a fault is an error or a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// An error: a gap shows beneath it.
    Gap,
    /// An error: its centre of mass is not over what holds it.
    OffBalance,
    /// An error: another of its shape is in the same place.
    Twin,
    /// An error: hardly any of it shows.
    Buried,
    /// An error: it is in what it should stand on.
    InItsSupport,
    /// An error: it passes through a neighbour.
    ThroughANeighbour,
    /// A note: it is under 1 cm.
    Slight,
    /// A note: most instances of its model are placed so.
    Usual,
    /// A note: it is set into the ground, as plants and rocks are.
    Bedded,
    /// A note: it is part of a structure whose pieces run into each other.
    Structure,
    /// A note: it is far from anything, as platforms and clouds are.
    Aloft,
    /// A note: its room cannot be reached from outside, which is no fault in a house that is only scenery.
    NoWayIn,
}

impl Reason {
    /// What it makes a fault.
    pub fn severity(self) -> Severity {
        if self < Self::Slight { Severity::Error } else { Severity::Note }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gap => "visible gap",
            Self::OffBalance => "off balance",
            Self::Twin => "twin",
            Self::Buried => "buried",
            Self::InItsSupport => "in its support",
            Self::ThroughANeighbour => "through a neighbour",
            Self::Slight => "under 1 cm",
            Self::Usual => "usual for its model",
            Self::Bedded => "bedded in the ground",
            Self::Structure => "part of a structure",
            Self::Aloft => "far from anything",
            Self::NoWayIn => "no way in",
        })
    }
}

/// One prop's fault.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding<Id> {
    /// The prop.
    pub prop: Id,
    /// What is wrong.
    pub fault: Fault,
    /// What it is over or inside of. `None` if it floats over nothing.
    pub other: Option<Target<Id>>,
    /// The smallest move that puts it right. Its length is the fault's size, and it is zero over nothing.
    pub fix: DVec3,
    /// Whether it matters.
    pub severity: Severity,
    /// Why.
    pub reason: Reason,
    /// Whether it is an error that [`Audit::fix`](super::Audit::fix) has a safe move for.
    pub fixable: bool,
}
