//! What a recipe has given.

use super::room::Room;
use crate::level::recipe::{Item, Rule};
use crate::level::{Placement, Plan, Pose, Step, Target};
use std::fmt;

/// A furnished room, which is not in the level yet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Furnishing<Id> {
    /// A step for each prop. They belong to one layout.
    pub plan: Plan<Id>,
    /// What each of those steps is.
    pub furniture: Vec<Furniture<Id>>,
    /// What found no place.
    pub shortfalls: Vec<Shortfall>,
}

/// One prop that has been placed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Furniture<Id> {
    /// What the plan knows it by.
    pub id: Id,
    /// Its item's name, and a number after the first.
    pub name: String,
    /// Its item's name.
    pub item: String,
    /// Which of the item's models it is.
    pub model: String,
    /// What it stands on, hangs on or is in.
    pub on: Target<Id>,
}

/// Some props of one item that one thing has stopped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shortfall {
    /// The item's place in the recipe.
    pub item: usize,
    /// The item's name.
    pub name: String,
    /// How many are left out.
    pub count: usize,
    /// The rule that stopped them. Where something else did, it is the one that says where they go.
    pub rule: Rule,
    /// How it did.
    pub obstacle: Obstacle,
}

/// What stopped the try that came nearest to passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Obstacle {
    /// Nothing that the rule's pattern matches was placed.
    NoMatch,
    /// No surface is large enough.
    NoSurface,
    /// Other things are in the way.
    NoRoom,
    /// It fits, but only where it breaks the rule.
    Rule,
    /// It fits, but without its `gap`.
    Gap,
    /// It would be in a doorway, or in front of a window or stairs.
    Door,
    /// It would not stand.
    Unsteady,
    /// It would close a walkway.
    Walkway,
}

impl Shortfall {
    pub(super) fn new(place: usize, item: &Item, rule: usize, obstacle: Obstacle, count: usize) -> Self {
        Self { item: place, name: item.name.clone(), count, rule: item.rules[rule].clone(), obstacle }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, count, rule, .. } = self;
        write!(f, "{count} of {name:?} cannot be placed: ")?;
        match self.obstacle {
            Obstacle::NoMatch => write!(f, "nothing was placed for {rule}"),
            Obstacle::NoSurface => write!(f, "{rule} has no surface that it fits"),
            Obstacle::NoRoom => write!(f, "{rule} has no room left"),
            Obstacle::Rule => write!(f, "no free place meets {rule}"),
            Obstacle::Gap => write!(f, "{rule} has no room left for its gap"),
            Obstacle::Door => write!(f, "{rule} has room only in a doorway"),
            Obstacle::Unsteady => write!(f, "it would not stand {rule}, unless it is `bedded`"),
            Obstacle::Walkway => write!(f, "{rule} has room only where it would close a walkway"),
        }
    }
}

impl<Id: Copy> Furnishing<Id> {
    pub(super) fn of(room: &Room, shortfalls: Vec<Shortfall>, ids: &[Id]) -> Self {
        let mut plan = Plan::new("Furnish", []);
        let mut furniture = Vec::new();
        for (number, standing) in room.everything() {
            let (line, id, name) =
                (&room.compiled.lines[standing.line], ids[number as usize], room.name(number).to_owned());
            let piece = &line.pieces[standing.piece];
            let own = piece.placement(standing.spot);
            let poses = own.poses.iter().map(|&Pose { position, turn, scale, stretch, .. }| Pose {
                id,
                position,
                turn,
                scale,
                stretch,
            });
            plan.steps.push(Step::Add {
                prefab: Some(piece.model.clone()),
                placement: Placement { stands: Some(true), ..own.with_poses(poses.collect()) },
                ids: vec![id],
                profile: line.item.profile().into(),
                replaces: None,
                name: Some(name.clone()),
            });
            let on = standing.on.map_or(Target::Ground, |on| Target::Prop(ids[on as usize]));
            furniture.push(Furniture { id, name, item: line.item.name.clone(), model: piece.model.clone(), on });
        }
        Self { plan, furniture, shortfalls }
    }
}
