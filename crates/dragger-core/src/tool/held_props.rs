//! The props in hand, and the load that goes with them.

use super::Label;
use crate::level::{Draft, Flaw, Level, Pending, Placement, Pose, Prop, Settings};
use crate::support::{RigidGroup, Supports};
use std::fmt::Debug;
use std::hash::Hash;

pub struct HeldProps<Id> {
    roots: Vec<Prop<Id>>,
    /// What each root carries. It is empty if there is too much.
    loads: Vec<Vec<Prop<Id>>>,
    too_much: bool,
    group: RigidGroup<Id>,
    pub left_behind: bool,
}

impl<Id: Copy + Eq + Hash + Debug> HeldProps<Id> {
    pub fn bare(roots: Vec<Prop<Id>>) -> Self {
        Self { roots, loads: Vec::new(), too_much: false, group: RigidGroup::default(), left_behind: false }
    }

    /// Roots whose load is known.
    pub fn laden(roots: Vec<Prop<Id>>, load: Vec<Prop<Id>>) -> Self {
        Self { loads: vec![load], ..Self::bare(roots) }
    }

    /// Roots of the level, with their loads if the settings carry those.
    pub fn lift(roots: Vec<Prop<Id>>, level: &dyn Level<Id = Id>, settings: &Settings) -> Self {
        let mut in_hand = Self::bare(roots);
        if !settings.carry {
            return in_hand;
        }
        let supports = Supports::new(level, settings);
        let loads = supports.loads(&in_hand.ids());
        in_hand.too_much = loads.is_none();
        let describe = |load: Vec<Id>| load.into_iter().filter_map(|id| level.prop(id)).collect();
        in_hand.loads = loads.into_iter().flatten().map(describe).collect();
        in_hand.group =
            RigidGroup::of(in_hand.roots.iter().chain(in_hand.load()).flat_map(|prop| &prop.roots), level, settings);
        in_hand
    }

    fn load(&self) -> impl Iterator<Item = &Prop<Id>> {
        self.loads.iter().flatten()
    }

    /// The roots, and then their loads.
    pub fn ids(&self) -> Vec<Id> {
        self.roots.iter().chain(self.load()).map(Prop::id).collect()
    }

    pub fn is_laden(&self) -> bool {
        self.load().next().is_some()
    }

    pub fn is_several(&self) -> bool {
        self.roots.len() > 1
    }

    /// Each root as one body with what goes along.
    pub fn bodies(&self) -> Vec<Prop<Id>> {
        let load = |place: usize| self.loads.get(place).into_iter().flatten().filter(|_| !self.left_behind).cloned();
        self.roots.iter().enumerate().map(|(place, root)| load(place).fold(root.clone(), Prop::with_load)).collect()
    }

    /// The level without what moves.
    pub fn others(&self, level: &dyn Level<Id = Id>) -> Pending<Id> {
        let mut others = Draft::hiding(level, self.ids().into_iter().flat_map(|id| level.members(id)));
        self.load().filter(|_| self.left_behind).for_each(|prop| others.occupy(prop.clone()));
        others.suspend()
    }

    /// The poses that keep what is left behind where it was.
    pub fn left(&self) -> impl Iterator<Item = Pose<Id>> {
        self.load().filter(|_| self.left_behind).flat_map(|prop| prop.placement().poses)
    }

    /// A body that stands may still have a prop in it that does not.
    pub fn flaw<L: Level<Id = Id>>(
        &self,
        placement: &Placement<Id>,
        others: &L,
        settings: &Settings,
    ) -> Option<Flaw<Id>> {
        let first = || self.group.first_to_fall(placement, !self.is_several(), others, settings);
        (placement.stands == Some(true)).then(first).flatten().map(Flaw::Drops)
    }

    pub fn label(&self) -> Option<Label<Id>> {
        match (self.too_much, self.left_behind) {
            (true, _) => Some(Label::Mode("Too much is on it to carry")),
            (_, true) => Some(Label::Mode("Load Left")),
            _ => self.is_laden().then(|| Label::Amount("Carrying", self.load().count() as f64)),
        }
    }
}
