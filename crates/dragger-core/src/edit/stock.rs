//! The prefabs that an operation chooses among.

use super::dice::Dice;
use crate::geometry::Solid;
use crate::level::{Level, MeasuredProp, Pick, Settings};

#[derive(Clone, Debug)]
pub struct Model<Id> {
    pub name: String,
    pub weight: f64,

    pub measured: MeasuredProp<Id>,
}

#[derive(Clone, Debug)]
pub struct Stock<Id> {
    /// There is at least one.
    pub models: Vec<Model<Id>>,
}

impl<Id: Copy> Stock<Id> {
    /// Those picks that the level has and that have a weight, if any do.
    pub fn of<L: Level<Id = Id> + ?Sized>(level: &L, picks: &[Pick]) -> Option<Self> {
        let model = |Pick { prefab, weight, .. }: &Pick| {
            let measured = MeasuredProp::standing(level.prefab(prefab)?.renamed(level.spare_id(0)));
            Some(Model { name: prefab.clone(), weight: *weight, measured })
        };
        let models: Vec<Model<Id>> =
            picks.iter().filter(|pick| pick.weight.is_normal() && pick.weight > 0.0).filter_map(model).collect();
        (!models.is_empty()).then_some(Self { models })
    }

    /// Dice for these models, so that another choice falls in other places.
    pub fn dice(&self, settings: &Settings) -> Dice {
        let letters = self.models.iter().flat_map(|model| model.name.bytes());
        Dice::new(settings.vary_seed as u64).with(letters.map(i64::from))
    }

    pub fn choose(&self, dice: &mut Dice) -> &Model<Id> {
        &self.models[dice.choose(self.models.iter().map(|model| model.weight))]
    }

    /// A name for a group of them, such as "Ring of Chair".
    pub fn title(&self, what: &str) -> String {
        match &self.models[..] {
            [first, rest @ ..] if !rest.is_empty() => format!("{what} of {} and {} more", first.name, rest.len()),
            models => format!("{what} of {}", models[0].name),
        }
    }
}

/// Whether a prop is an instance of one of some picks.
pub fn is_picked<L: Level + ?Sized>(level: &L, picks: &[Pick], id: L::Id) -> bool {
    picks.iter().any(|pick| level.is_instance(id, &pick.prefab))
}

/// Admits what is not one of the picks, so that an aim passes through those.
pub fn unpicked<L: Level + ?Sized>(level: &L, picks: &[Pick]) -> impl Fn(&Solid<L::Id>) -> bool {
    |solid| !is_picked(level, picks, solid.prop())
}
