//! One prop that a layout wants.

use crate::edit::dice::{Dice, digest};
use crate::edit::wish::Wish;
use crate::geometry::Bounds;
use crate::level::packed::CellChange;
use crate::level::{Key, Layout, Profile, Refusal};
use glam::DVec3;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug)]
pub struct Item {
    pub key: Key,
    /// Its entry's place in the layout.
    pub entry: usize,
    pub wish: Wish,
    /// What is wanted where that would not stand.
    pub otherwise: Option<Box<Wish>>,
    pub give: Give,
    /// What a recipe or scatter has settled for it, which is not judged again.
    pub settled: Option<Box<Settled>>,
}

/// All that a layout wants, in the order that it is laid, and why there is no more.
pub struct Wanted<Id> {
    pub items: Vec<Item>,
    pub refusals: Vec<Refusal<Id>>,
    /// The keys of the only places that have been looked at, if not all were.
    pub considered: Option<FxHashSet<Key>>,
    /// What becomes of its packed members.
    pub repacking: Repacking<Id>,
}

/// The difference between the cells that a layout wants and those that it has.
pub struct Repacking<Id> {
    pub cells: Vec<CellChange>,
    /// Where members come or go.
    pub changes: Vec<Bounds>,
    /// Those that go or move, and may have something on them.
    pub holders: Vec<Id>,
}

impl<Id> Default for Repacking<Id> {
    fn default() -> Self {
        Self { cells: Vec::new(), changes: Vec::new(), holders: Vec::new() }
    }
}

/// How a prop makes itself smaller where something is in its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Give {
    Not,
    /// At its ends, which are `length` apart along `way`. That is its own `axis`.
    Lengthwise {
        way: DVec3,
        axis: usize,
        length: f64,
    },
    /// A little on every side, as a tile does where the ground bends.
    AllRound,
}

#[derive(Clone, Debug)]
pub struct Settled {
    /// A recipe names its props.
    pub name: Option<String>,
    pub profile: Profile,
}

impl Item {
    pub fn new(key: Key, entry: usize, wish: Wish) -> Self {
        Self { key, entry, wish, otherwise: None, give: Give::Not, settled: None }
    }
}

impl<Id> Wanted<Id> {
    /// Some items, which stop at a limit if one is given.
    pub fn new(items: Vec<Item>, limit: Option<usize>) -> Self {
        Self {
            items,
            refusals: limit.map(Refusal::Limit).into_iter().collect(),
            considered: None,
            repacking: Repacking::default(),
        }
    }
}

/// What a roll of a layout's dice decides. Each has dice of its own, so that one rule does not disturb another.
#[derive(Clone, Copy)]
pub enum Roll {
    Place = 1,
    Entry,
    Variation,
    Density,
    Edge,
    Clumps,
}

impl Layout {
    pub(super) fn dice(&self, roll: Roll, key: Key) -> Dice {
        Dice::new(self.settings.vary_seed as u64).with([roll as i64, key.cast_signed()])
    }

    /// Which of some entries has a place. Each bids for it, so a new entry takes some places and leaves the rest.
    pub(super) fn winner(&self, among: &[usize], key: Key) -> usize {
        let bid = |&place: &usize| {
            let entry = &self.entries[place];
            self.dice(Roll::Entry, key).with([entry.salt.cast_signed()]).share().ln() / entry.pick.weight
        };
        match among {
            [only] => *only,
            _ => among
                .iter()
                .map(|place| (bid(place), *place))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(0, |best| best.1),
        }
    }

    /// The entries that can come up.
    pub(super) fn entries_in_use(&self) -> Vec<usize> {
        (0..self.entries.len()).filter(|&place| self.entries[place].pick.weight > 0.0).collect()
    }

    /// Whether the densities leave an entry at a place. Lower ones leave some of the same.
    pub(super) fn keeps(&self, entry: usize, key: Key) -> bool {
        let own = self.entries[entry].pick.variation.density.unwrap_or(1.0);
        self.dice(Roll::Density, key).share() < self.density * own
    }
}

/// A key for some numbers that name a place.
pub fn key_of(parts: impl IntoIterator<Item = i64>) -> Key {
    digest(parts)
}
