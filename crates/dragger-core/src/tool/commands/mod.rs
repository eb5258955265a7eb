//! The commands. `table.rs` lists them, and the files beside it say what they do.

mod arrange;
mod buildings;
mod declare;
mod layouts;
mod listing;
mod rest;
mod revise;
mod scripted;
mod table;

pub use listing::{InGames, Listing, Offered};
pub use scripted::Drawing;
pub use table::{Action, Command};

use super::{Frame, Stroke};
use crate::level::{Level, Plan};
use declare::commands;
use std::fmt::Debug;
use std::hash::Hash;

/// What a host's ids must be for a command to run on them.
pub trait Key: Copy + Eq + Hash + Debug + Send + Sync + 'static {}

impl<Id: Copy + Eq + Hash + Debug + Send + Sync + 'static> Key for Id {}

/// What a command comes to. Nothing has changed yet.
#[non_exhaustive]
pub enum Effect<Id> {
    /// A plan, to carry out as one undo step.
    Plan(Plan<Id>),
    /// A stroke, to show until it is confirmed.
    Stroke {
        /// The stroke.
        stroke: Box<dyn Stroke<Id>>,
        /// Every root that it may move.
        roots: Vec<Id>,
    },
    /// A new selection.
    Select(Vec<Id>),
    /// Nothing, for this reason.
    Declined(String),
    /// It needs more than a level: the host's nodes, files or history.
    LeftToHost,
}

impl<Id> From<Plan<Id>> for Effect<Id> {
    fn from(plan: Plan<Id>) -> Self {
        Self::Plan(plan)
    }
}

impl Action {
    /// Its name in the preferences.
    pub fn name(self) -> &'static str {
        self.listing().name
    }

    /// Its name in menus and hints.
    pub fn label(self) -> &'static str {
        self.listing().label
    }
}

impl Command {
    /// What it would do to the frame's selection.
    pub fn effect<Id: Key>(&self, frame: &Frame<Id>, level: &dyn Level<Id = Id>) -> Effect<Id> {
        match self.action().listing().offered {
            Offered::WithSelected(1) if frame.selection.is_empty() => Effect::Declined("Select something first".into()),
            Offered::WithSelected(least) if frame.selection.len() < least => {
                Effect::Declined(format!("Select {least} or more to {}", self.action().name()))
            }
            _ => self.call(frame, level),
        }
    }
}
