//! The tools that put down what is chosen in a palette.

mod brush;
mod path;
mod place;
mod stretch;

use super::{Frame, Label, Phase, Preview, Stroke, Tool};
use crate::edit::stock::Stock;
use crate::geometry::rotation::basis;
use crate::level::{Level, Pick, Plan};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;
use std::hash::Hash;

const CIRCLE_SIDES: u32 = 48;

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
    /// Lays pieces through the corners that are clicked.
    Path,
    /// Sets props round a centre, facing it.
    Ring,
    /// Tiles a rectangle.
    Fill,
}

impl ToolKind {
    /// Every tool.
    pub const ALL: &'static [Self] = &[Self::Select, Self::Place, Self::Brush, Self::Path, Self::Ring, Self::Fill];

    /// The group of the settings that are its own.
    #[doc(hidden)]
    pub fn settings_group(self) -> Option<&'static str> {
        match self {
            Self::Select | Self::Fill => None,
            Self::Place => Some("Stamps and Rows"),
            Self::Brush => Some("Brush"),
            Self::Path => Some("Path"),
            Self::Ring => Some("Ring"),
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
        let (stock, picks) = (Stock::of(level, &self.picks)?, self.picks.clone());
        Some(match self.kind {
            ToolKind::Select => return None,
            ToolKind::Place => Box::new(place::Place::new(stock, frame, level)?),
            ToolKind::Brush => Box::new(brush::Brush::new(picks)),
            ToolKind::Path => Box::new(path::Path::new(picks)),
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

/// The lines from each of some points to the next.
fn joined(points: impl IntoIterator<Item = DVec3>) -> Vec<[DVec3; 2]> {
    let points: Vec<DVec3> = points.into_iter().collect();
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

/// The points of a circle, with the first again at the end.
fn circle(centre: DVec3, up: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..=CIRCLE_SIDES).map(move |side| {
        let (y, x) = (std::f64::consts::TAU * f64::from(side) / f64::from(CIRCLE_SIDES)).sin_cos();
        centre + basis(up, DVec3::X) * DVec3::new(x, y, 0.0) * radius
    })
}
