//! The tools that put down what is chosen in a palette.

mod brush;
mod corners;
mod place;
mod room;
mod stretch;
mod work;

pub(super) use corners::ON_CORNER_PX;
pub(super) use work::Work;

use super::{Frame, Label, Phase, Preview, Stroke, Tool};
use crate::edit::stock::Stock;
use crate::level::{Level, Pick, Plan};
use serde::{Deserialize, Serialize};
use std::fmt::Debug;
use std::hash::Hash;

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "tool")]
#[non_exhaustive]
pub enum ToolKind {
    /// Selects and drags.
    #[default]
    Select,
    /// Puts one down at each click.
    Place,
    /// Paints, erases or pours.
    Brush,
    /// Scatters within the corners that are clicked.
    Area,
    /// Lays pieces through the corners that are clicked.
    Path,
    /// Sets props round a centre, facing it.
    Ring,
    /// Tiles a rectangle.
    Fill,
    /// Draws the rooms of a building with a kit.
    Room,
}

impl ToolKind {
    /// Every tool.
    pub const ALL: &'static [Self] =
        &[Self::Select, Self::Place, Self::Brush, Self::Area, Self::Path, Self::Ring, Self::Fill, Self::Room];

    /// The groups of the settings that are its own.
    #[doc(hidden)]
    pub fn settings_groups(self) -> &'static [&'static str] {
        match self {
            Self::Select | Self::Fill | Self::Room => &[],
            Self::Place => &["Stamps and Rows"],
            Self::Brush => &["Brush", "Scatter"],
            Self::Area => &["Scatter"],
            Self::Path => &["Path"],
            Self::Ring => &["Ring"],
        }
    }

    /// The tool, for putting these down. `Select` has none: it is what a host does without one.
    pub fn with<Id: Copy + Eq + Hash + Debug + Send + Sync + 'static>(
        self,
        picks: Vec<Pick>,
    ) -> Option<Box<dyn Tool<Id>>> {
        (self != Self::Select).then(|| Box::new(Laying { kind: self, picks }) as Box<dyn Tool<Id>>)
    }
}

struct Laying {
    kind: ToolKind,
    picks: Vec<Pick>,
}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync + 'static> Tool<Id> for Laying {
    fn begin(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Option<Box<dyn Stroke<Id>>> {
        let (stock, picks) = (Stock::of(level, &self.picks), self.picks.clone());
        Some(match self.kind {
            // With nothing chosen, it draws with the whole palette.
            ToolKind::Room => Box::new(room::RoomStroke::new(picks)),
            ToolKind::Select => return None,
            _ if stock.is_none() => return None,
            ToolKind::Place => Box::new(place::Place::new(stock?, frame, level)?),
            ToolKind::Brush => Box::new(brush::Brush::new(picks)),
            ToolKind::Path | ToolKind::Area => Box::new(corners::Corners::new(picks, self.kind == ToolKind::Area)),
            ToolKind::Ring | ToolKind::Fill => Box::new(stretch::Stretch::new(picks, self.kind == ToolKind::Ring)),
        })
    }

    fn hovers(&self) -> bool {
        true
    }
}

fn waiting<Id>() -> Preview<Id> {
    Preview { phase: Phase::Waiting, ..Preview::default() }
}

fn nothing<Id>() -> Plan<Id> {
    Plan::new("", [])
}

fn metres<Id>(word: &'static str, amount: f64) -> Label<Id> {
    Label::Amount(word, (amount * 100.0).round() / 100.0)
}
