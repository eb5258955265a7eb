use super::{Blocked, Level, Placement, Pose, Profile, Prop, Record, Target};
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::hash::Hash;

/// Changes to a level that have not been made yet. It is plain data, and one undo step.
///
/// It is right for the level as it was. To make several before any is applied, make each on a
/// [`Draft`](super::Draft) that has [followed](super::Draft::follow) the earlier ones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan<Id> {
    /// What to call it in a list of undo steps.
    pub name: String,
    /// What to do, in order. Each step's poses start from where the steps before it leave things.
    pub steps: Vec<Step<Id>>,
    /// What was asked for and is not in the steps.
    pub skipped: Vec<Skipped<Id>>,
    /// The name of a new group for the instances that it adds, if they are to have one.
    pub group: Option<String>,
    /// The friction that its poses rely on, for the bodies that have none of their own.
    pub friction: Option<f64>,
    /// The layouts that are to be stored with it.
    pub layouts: Vec<Record<Id>>,
    /// Whether it has what layouts do about it already, so that [`ops::follow`](crate::ops::follow) would add nothing.
    pub has_made_room: bool,
}

impl<Id> Plan<Id> {
    /// A plan of these steps, with nothing skipped.
    pub fn new(name: &str, steps: impl IntoIterator<Item = Step<Id>>) -> Self {
        Self {
            name: name.to_owned(),
            steps: steps.into_iter().collect(),
            skipped: Vec::new(),
            group: None,
            friction: None,
            layouts: Vec::new(),
            has_made_room: false,
        }
    }

    /// The same under another name.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }
}

impl<Id: Copy + Eq + Hash> Plan<Id> {
    /// The plan without the steps that are blocked or that `objection` gives a reason against, and without those that rest on them.
    pub fn allowed(mut self, objection: impl Fn(&Step<Id>) -> Option<Refusal<Id>>) -> Self {
        let mut absent: FxHashSet<Id> = FxHashSet::default();
        for step in std::mem::take(&mut self.steps) {
            let holder = step.placement().and_then(|placement| placement.contact).map(|contact| contact.target);
            let blocked = step.placement().and_then(|placement| placement.blocked);
            let refusal = match holder {
                Some(Target::Prop(holder)) if absent.contains(&holder) => Some(Refusal::Unsupported),
                _ => objection(&step).or(blocked.map(Refusal::Blocked)),
            };
            let Some(refusal) = refusal else {
                self.steps.push(step);
                continue;
            };
            match &step {
                Step::Move(placement) => absent.extend(placement.poses.iter().map(|pose| pose.id)),
                Step::Add { ids, .. } => absent.extend(ids),
                Step::Remove(_) | Step::Amend(..) => {}
            }
            self.skipped.push(Skipped::of(&step, refusal));
        }
        self
    }
}

/// One change to one body, which may have several roots.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step<Id> {
    /// Moves the roots that the poses name.
    Move(Placement<Id>),
    /// Adds an instance of a prefab, or else copies of the roots that the poses name. [`Draft::add`](super::Draft::add) makes one.
    #[non_exhaustive]
    Add {
        /// The prefab's name. The pose then starts from its authored one.
        prefab: Option<String>,
        /// Where it goes.
        placement: Placement<Id>,
        /// The [spare ids](super::Level::spare_id) that later steps know the new roots by.
        ids: Vec<Id>,
        /// What the new roots' profiles say beyond their originals'.
        profile: Box<Profile>,
        /// The root whose parent and place among its siblings a new instance takes. A later step removes that.
        replaces: Option<Id>,
        /// What a new instance is called, if not after its prefab.
        name: Option<String>,
    },
    /// Takes a root away, with all that is beneath it.
    Remove(Id),
    /// Adds to a root's profile.
    Amend(Id, Box<Profile>),
}

impl<Id: Copy> Step<Id> {
    /// Where it puts its roots, unless it removes one.
    pub fn placement(&self) -> Option<&Placement<Id>> {
        match self {
            Self::Move(placement) | Self::Add { placement, .. } => Some(placement),
            Self::Remove(_) | Self::Amend(..) => None,
        }
    }

    /// The first root that it moves, copies or removes.
    pub fn subject(&self) -> Option<Id> {
        match self {
            Self::Add { prefab: Some(_), .. } => None,
            Self::Remove(id) | Self::Amend(id, _) => Some(*id),
            _ => Some(self.placement()?.poses.first()?.id),
        }
    }

    /// Each root that it moves or adds, as it would be afterwards.
    pub fn results(&self, level: &(impl Level<Id = Id> + ?Sized)) -> Vec<Prop<Id>> {
        if let Self::Amend(id, profile) = self {
            return level
                .prop(*id)
                .map(|prop| Prop { profile: profile.or(&prop.profile), ..prop })
                .into_iter()
                .collect();
        }
        let result = |(index, pose): (usize, &Pose<Id>)| match self {
            Self::Add { prefab, ids, profile, .. } => {
                let source = prefab.as_ref().map_or_else(|| level.prop(pose.id), |name| level.prefab(name))?;
                let profile = profile.or(&source.profile);
                Some(source.posed(pose).renamed(*ids.get(index)?).with_profile(profile))
            }
            _ => Some(level.prop(pose.id)?.posed(pose)),
        };
        self.placement().into_iter().flat_map(|placement| &placement.poses).enumerate().filter_map(result).collect()
    }
}

/// Something that a plan leaves undone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skipped<Id> {
    /// The root that was to be moved, copied or removed. A prefab's instance has none.
    pub prop: Option<Id>,
    /// Why it is not.
    pub refusal: Refusal<Id>,
    /// The box that it would have had, where that is known.
    pub corners: Option<[DVec3; 8]>,
}

impl<Id: Copy> Skipped<Id> {
    /// A step that is not taken after all.
    pub fn of(step: &Step<Id>, refusal: Refusal<Id>) -> Self {
        Self { prop: step.subject(), refusal, corners: step.placement().map(|placement| placement.corners) }
    }
}

/// Why a step is not taken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal<Id> {
    /// The level has no such prop or prefab.
    Missing,
    /// Its profile locks it.
    Locked,
    /// There is nothing for it to rest on.
    Unsupported,
    /// It may not stay where it would be.
    Blocked(Blocked<Id>),
    /// The operation has done as many as it may, which is this many.
    Limit(usize),
    /// It holds more props than can be carried, which is this many.
    Overloaded(usize),
    /// It has fallen, and found no pose that stands.
    Unsteady,
    /// It fell out of the world, and stays where it was.
    Lost,
    /// A game's rule forbids it, in these words.
    Rule(String),
}

impl<Id: Copy> Refusal<Id> {
    /// The reason, for a person. `name` names an object that is in the way.
    pub fn describe(&self, name: impl Fn(Id) -> String) -> String {
        match self {
            Self::Missing => "It is not there".to_owned(),
            Self::Locked => "It is locked".to_owned(),
            Self::Unsupported => "Nothing to build on".to_owned(),
            Self::Blocked(Blocked::By(other)) => format!("{} is in the way", name(*other)),
            Self::Blocked(Blocked::Slope(_)) => "It cannot stand on this slope".to_owned(),
            Self::Limit(most) => format!("Stopped at {most} props, the most for one step"),
            Self::Overloaded(most) => format!("It holds more than {most} props. Turn Carry off to take it alone"),
            Self::Unsteady => "Found no pose that stands".to_owned(),
            Self::Lost => "Fell out of the world, and put back".to_owned(),
            Self::Rule(reason) => reason.clone(),
        }
    }
}
