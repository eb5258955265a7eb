//! How a command is named, and where and when it is offered.

use super::Command;

/// The condition under which a command is offered. A stroke may also list it among its own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offered {
    /// Only by a stroke.
    InAStroke,
    /// While nothing is under way, and at least so many props are selected. In build mode that is the piece under the pointer.
    WithSelected(usize),
    /// At any time in build mode. Elsewhere the host has a command of its own for it.
    InBuildMode,
    /// By a game's piece menu.
    InTheMenu,
}

/// Whether a player in build mode has a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InGames {
    /// It does nothing that placing and removing by hand cannot.
    On,
    /// It is a further power, which a game may give.
    Off,
    /// It needs what pieces lack: a size of their own, a selection, or an editor.
    Never,
}

/// A command's row in the table.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// Its name in the preferences.
    pub name: &'static str,
    /// Its name in menus and hints.
    pub label: &'static str,
    /// The key that it has until another is bound.
    pub key: Option<&'static str>,
    /// When it is offered.
    pub offered: Offered,
    /// The section of the menu that it is in.
    pub menu: Option<&'static str>,
    /// The forms of it that a submenu lists.
    pub submenu: Option<fn() -> Vec<Command>>,
    /// It is on the first page of a stroke's hints.
    pub is_hinted: bool,
    /// What the hints call it while nothing is under way, if they show it then.
    pub idle_hint: Option<&'static str>,
    /// It goes on acting while its key is held.
    pub repeats: bool,
    /// It acts for as long as its key is down, and not at the press.
    pub is_held: bool,
    /// It needs a layout, or a prop of one, to be selected.
    pub is_about_layouts: bool,
    /// Whether build mode has it.
    pub in_games: InGames,
}

pub(super) fn in_a_stroke(name: &'static str, label: &'static str) -> Listing {
    Listing {
        name,
        label,
        key: None,
        offered: Offered::InAStroke,
        menu: None,
        submenu: None,
        is_hinted: false,
        idle_hint: None,
        repeats: false,
        is_held: false,
        is_about_layouts: false,
        in_games: InGames::On,
    }
}

pub(super) fn on_the_selection(name: &'static str, label: &'static str) -> Listing {
    in_a_stroke(name, label).at_least(1)
}

pub(super) fn on_layouts(name: &'static str, label: &'static str) -> Listing {
    Listing { is_about_layouts: true, ..on_the_selection(name, label).in_games(InGames::Never) }
}

pub(super) fn on_the_level(name: &'static str, label: &'static str) -> Listing {
    in_a_stroke(name, label).at_least(0)
}

pub(super) fn in_build_mode(name: &'static str, label: &'static str) -> Listing {
    Listing { offered: Offered::InBuildMode, ..in_a_stroke(name, label) }
}

pub(super) fn in_the_menu(name: &'static str, label: &'static str) -> Listing {
    Listing { offered: Offered::InTheMenu, ..in_a_stroke(name, label) }
}

impl Listing {
    /// Whether it does something by itself while so many props are selected.
    pub fn runs_with(&self, selected: usize) -> bool {
        matches!(self.offered, Offered::WithSelected(least) if selected >= least)
    }

    pub(super) fn at_least(self, selected: usize) -> Self {
        Self { offered: Offered::WithSelected(selected), ..self }
    }

    pub(super) fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }

    pub(super) fn menu(self, section: &'static str) -> Self {
        Self { menu: Some(section), ..self }
    }

    pub(super) fn submenu(self, forms: fn() -> Vec<Command>) -> Self {
        Self { submenu: Some(forms), ..self }
    }

    pub(super) fn hinted(self) -> Self {
        Self { is_hinted: true, ..self }
    }

    pub(super) fn idle_hint(self, label: &'static str) -> Self {
        Self { idle_hint: Some(label), ..self }
    }

    pub(super) fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) fn held(self) -> Self {
        Self { is_held: true, ..self }
    }

    pub(super) fn in_games(self, in_games: InGames) -> Self {
        Self { in_games, ..self }
    }
}
