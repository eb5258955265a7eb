//! Props that move as one body, which may stand while one of them does not.

use super::judge::MOST_PARTS;
use super::{Judge, Supports};
use crate::geometry::tolerance::NOISE_ANGLE;
use crate::level::{Draft, Level, MeasuredProp, Placement, Prop, Root, Settings, Target, Turned, World, props_of};
use glam::DVec3;
use std::fmt::Debug;
use std::hash::Hash;

pub struct RigidGroup<Id> {
    /// Each prop, after the root that it is or is grouped under.
    members: Vec<(Root<Id>, Prop<Id>)>,
    /// Those that stood to begin with, and whether each then had all its holders in the group.
    standing: Vec<(Id, bool)>,
}

impl<Id> Default for RigidGroup<Id> {
    fn default() -> Self {
        Self { members: Vec::new(), standing: Vec::new() }
    }
}

impl<Id: Copy + Eq + Hash + Debug> RigidGroup<Id> {
    /// One prop alone is no group, and nor are more than a drag can judge.
    pub fn of<'a, L: Level<Id = Id> + ?Sized>(
        roots: impl Iterator<Item = &'a Root<Id>>,
        level: &L,
        settings: &Settings,
    ) -> Self
    where
        Id: 'a,
    {
        let all = roots.flat_map(|root| props_of(level, &[root.id]).into_iter().map(move |id| (root, id)));
        let all: Vec<(&Root<Id>, Id)> = all.take(MOST_PARTS + 1).collect();
        if !(2..=MOST_PARTS).contains(&all.len()) {
            return Self::default();
        }
        let supports = Supports::new(level, settings);
        let is_ours = |holder: &Target<Id>| all.iter().any(|&(_, id)| *holder == Target::Prop(id));
        let standing = all.iter().filter(|&&(_, id)| supports.stands(id));
        Self {
            standing: standing.map(|&(_, id)| (id, supports.holders(id).iter().all(is_ours))).collect(),
            members: all.iter().filter_map(|&(root, id)| Some((root.clone(), level.prop(id)?))).collect(),
        }
    }

    /// The first that stood and would not at a placement. `others` is the level without those that it moves.
    /// If they are `rigid` and stay level, those that only each other hold are safe.
    pub fn first_to_fall<L: Level<Id = Id> + ?Sized>(
        &self,
        placement: &Placement<Id>,
        rigid: bool,
        others: &L,
        settings: &Settings,
    ) -> Option<Id> {
        let scene = Draft::new(others);
        let moved = |(root, prop): &(Root<Id>, Prop<Id>)| {
            let pose = placement.poses.iter().find(|pose| pose.id == root.id)?;
            Some(prop.clone().shifted(&root.shift(pose)))
        };
        let is_level = rigid && (placement.rotation * DVec3::Y).abs_diff_eq(DVec3::Y, NOISE_ANGLE);
        let stands_alone = |id: Id| {
            self.members.iter().find(|(_, prop)| prop.id() == id).and_then(moved).is_none_or(|prop| {
                let world = World::by_shape(&scene, settings, &prop);
                let measured = MeasuredProp::standing(prop);
                Judge::new(&measured, &Turned::still(&measured), &world).at(measured.body.pivot).is_balanced(0.0)
            })
        };
        let at_risk = self.standing.iter().filter(|(_, is_secure)| !(is_level && *is_secure)).map(|(id, _)| *id);
        let at_risk: Vec<Id> = at_risk.filter(|&id| !stands_alone(id)).collect();
        at_risk.first()?;

        let (mut draft, mut moving) = (Draft::new(others), Vec::new());
        for prop in self.members.iter().filter_map(moved) {
            moving.push(prop.id());
            draft.occupy(prop);
        }
        let supports = Supports::new(&draft, settings);
        let stays = |prop: Id| !moving.contains(&prop) || supports.is_ground(prop);
        let is_held = |prop: Id| supports.reaches(prop, |next| !moving.contains(&next) || supports.stands(next), stays);
        at_risk.into_iter().find(|&prop| !is_held(prop))
    }
}
