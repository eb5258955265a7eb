//! Everything that can be done to the selection, for the menus and for the list of keys.

use dragger_fyrox::core::{Axis, Edge};
use dragger_fyrox::{Action, Command};

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    /// What a key does.
    Act(Action),
    Run(Command),
    Replace,
    SavePrefab,
    Furnish,
    FurnishAgain,
}

/// A part of a menu. One with a title is a submenu.
pub struct Section {
    pub title: Option<&'static str>,
    pub deeds: Vec<Deed>,
}

pub fn sections() -> Vec<Section> {
    let acts = |actions: &[Action]| actions.iter().copied().map(Deed::Act).collect::<Vec<Deed>>();
    let axes = [Axis::X, Axis::Z, Axis::Y];
    let aligns = axes
        .into_iter()
        .flat_map(|axis| [Edge::Min, Edge::Centre, Edge::Max].map(|edge| Deed::Run(Command::Align(axis, edge))));
    [
        (Some("Align"), aligns.collect()),
        (Some("Distribute"), axes.map(|axis| Deed::Run(Command::Distribute(axis))).into()),
        (None, acts(&[Action::Spin, Action::Tip, Action::Turn, Action::Tilt, Action::Resize, Action::Mirror])),
        (None, acts(&[Action::Drop, Action::Settle, Action::Lock])),
        (None, acts(&[Action::SelectSame, Action::SelectCarried])),
        (None, vec![Deed::Act(Action::Stamp), Deed::Replace, Deed::Act(Action::Group), Deed::SavePrefab]),
        (None, vec![Deed::Furnish, Deed::FurnishAgain]),
    ]
    .map(|(title, deeds)| Section { title, deeds })
    .into()
}

impl Deed {
    pub fn label(&self) -> String {
        match self {
            Self::Act(action) => action.label().to_owned(),
            Self::Run(Command::Align(axis, edge)) => format!("Align {axis:?} {edge:?}"),
            Self::Run(Command::Distribute(axis)) => format!("Distribute {axis:?}"),
            Self::Run(command) => format!("{command:?}"),
            Self::Replace => "Replace".to_owned(),
            Self::SavePrefab => "Save as Prefab...".to_owned(),
            Self::Furnish => "Furnish...".to_owned(),
            Self::FurnishAgain => "Furnish Again".to_owned(),
        }
    }

    pub fn help(&self) -> &'static str {
        match self {
            Self::Act(action) => action.help(),
            Self::Run(Command::Align(..)) => "Lines up that edge, or the centre, of each selected prop.",
            Self::Run(_) => "Spaces the selection evenly. The first and the last stay.",
            Self::Replace => "Swaps each selected prop for the palette's chosen model.",
            Self::SavePrefab => "Saves the selection and what is on it as a prefab whose pivot is its foot.",
            Self::Furnish => "Runs a recipe on the selection, or on the level if nothing is selected.",
            Self::FurnishAgain => "Reads the last recipe again, and runs it.",
        }
    }
}
