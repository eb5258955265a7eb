//! Changes the shape or the turn of several props as one edit.

use super::load::{Changes, Growth};
use super::stance::{Stance, stance_in};
use crate::level::{Draft, Level, MeasuredProp, Plan, Prop, Refusal, Settings, Step, Target};
use crate::support::{MOST_CARRIED, Supports};
use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// It begins again with those that had no room left where they are, at most this many times.
pub const MOST_ROUNDS: usize = 8;

/// What becomes of one prop among the others. The first step is what takes its place.
pub type Outcome<Id> = Result<Vec<Step<Id>>, Refusal<Id>>;

/// A root that changes, or a body that is carried by those.
struct Member<Id> {
    prop: Prop<Id>,
    is_root: bool,
    holders: Vec<Id>,
}

/// Lifts all of some roots and their loads, and puts them back from the lowest up, each root as `change` has it.
/// With `spreads`, a load spreads as its holder grows.
pub fn reshape<L: Level + ?Sized>(
    name: &str,
    level: &L,
    roots: &[L::Id],
    spreads: bool,
    settings: &Settings,
    change: impl Fn(&Stance<L::Id>, &Draft<L>) -> Outcome<L::Id>,
) -> Plan<L::Id> {
    let supports = Supports::new(level, &Settings { carry: true, ..*settings });
    let mut stuck: FxHashMap<L::Id, Refusal<L::Id>> = FxHashMap::default();
    for &root in roots {
        match level.prop(root) {
            None => stuck.insert(root, Refusal::Missing),
            Some(prop) if prop.profile.locked == Some(true) => stuck.insert(root, Refusal::Locked),
            Some(_) => None,
        };
    }
    let mut plan = Plan::new(name, []);
    for _ in 0..MOST_ROUNDS {
        let free: Vec<L::Id> = roots.iter().copied().filter(|root| !stuck.contains_key(root)).collect();
        let Some(members) = members(&supports, &free) else {
            stuck.extend(free.first().map(|&first| (first, Refusal::Overloaded(MOST_CARRIED))));
            break;
        };
        let mut round = Round { level, settings, draft: Draft::new(level), changes: Changes::new(spreads) };
        members.iter().flat_map(|member| &member.prop.roots).for_each(|root| round.draft.lift(root.id));
        let mut is_spoilt = false;
        for member in members {
            let id = member.prop.id();
            if !member.is_root {
                round.carry(&member.prop, &member.holders);
            } else if let Err(refusal) = round.change(&member, &change) {
                stuck.insert(id, refusal);
                is_spoilt |= !round.put_back(&member);
            }
        }
        if !is_spoilt {
            plan = round.draft.into_plan(name);
            break;
        }
    }
    let mut notes = Draft::new(level);
    roots.iter().filter_map(|root| stuck.remove_entry(root)).for_each(|(root, why)| notes.skip(Some(root), why));
    plan.skipped.splice(..0, notes.into_plan(name).skipped);
    plan
}

/// Some roots, and each prop that is right on those as one body with what is on it in turn. Holders come first.
fn members<L: Level + ?Sized>(supports: &Supports<L>, roots: &[L::Id]) -> Option<Vec<Member<L::Id>>> {
    let (level, carried, lenient) = (supports.level, supports.carried(roots)?, supports.lenient());
    let is_carried: FxHashSet<L::Id> = carried.iter().copied().collect();
    let holders = |id: L::Id| -> Vec<L::Id> {
        let prop = |holder: Target<L::Id>| if let Target::Prop(prop) = holder { Some(prop) } else { None };
        lenient.holders(id).into_iter().filter_map(prop).collect()
    };
    let is_on_another = |&id: &L::Id| holders(id).iter().all(|holder| is_carried.contains(holder));
    let mut bodies =
        supports.laden(carried.iter().filter(|id| !is_on_another(id)).filter_map(|&id| level.prop(id)).collect())?;
    let is_a_root: FxHashSet<L::Id> = roots.iter().copied().collect();
    bodies.iter_mut().for_each(|body| body.roots.retain(|root| !is_a_root.contains(&root.id)));
    let mut members: Vec<Member<L::Id>> = (roots.iter().filter_map(|&root| level.prop(root)).chain(bodies))
        .map(|prop| Member { is_root: is_a_root.contains(&prop.id()), holders: holders(prop.id()), prop })
        .collect();

    let mut places: FxHashMap<L::Id, usize> = FxHashMap::default();
    for (place, member) in members.iter().enumerate() {
        places.extend(member.prop.roots.iter().flat_map(|root| level.members(root.id)).map(|id| (id, place)));
    }
    let mut by_height: Vec<(f64, usize)> = members.iter().map(|member| member.prop.bounds().min.y).zip(0..).collect();
    by_height.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The second pass is for what hangs, whose holder may be the higher.
    let mut depths = vec![0; members.len()];
    for &(_, place) in by_height.iter().chain(&by_height) {
        let beneath =
            members[place].holders.iter().filter_map(|holder| places.get(holder)).filter(|&&other| other != place);
        depths[place] = beneath.map(|&other| depths[other] + 1).max().unwrap_or(0);
    }
    let mut ordered: Vec<(usize, Member<L::Id>)> = depths.into_iter().zip(members.drain(..)).collect();
    ordered.sort_by_key(|(depth, _)| *depth);
    Some(ordered.into_iter().map(|(_, member)| member).collect())
}

struct Round<'a, L: Level + ?Sized> {
    level: &'a L,
    settings: &'a Settings,
    draft: Draft<'a, L>,
    changes: Changes<L::Id>,
}

impl<L: Level + ?Sized> Round<'_, L> {
    fn change(
        &mut self,
        Member { prop, holders, .. }: &Member<L::Id>,
        change: impl Fn(&Stance<L::Id>, &Draft<L>) -> Outcome<L::Id>,
    ) -> Result<(), Refusal<L::Id>> {
        let mut stance = stance_in(self.level, prop.clone(), self.settings);
        if self.changes.reach(holders) {
            let carried = self.changes.rest(prop.clone(), holders, self.level, &self.draft, self.settings);
            stance.travel = carried.map_or(DVec3::ZERO, |carried| carried.pivot - stance.before.body.pivot);
        }
        let steps = change(&stance, &self.draft)?;
        let result = steps.first().and_then(|step| step.results(&self.draft).pop()).ok_or(Refusal::Missing)?;
        steps.into_iter().for_each(|step| self.draft.push(step));
        let (old, new) = (self.level.members(prop.id()), self.draft.members(result.id()));
        self.changes.note(
            old,
            new,
            Growth { from: stance.before.bounds(), to: MeasuredProp::standing(result).bounds() },
        );
        Ok(())
    }

    /// Leaves a root in its old shape, and says whether what has changed so far still leaves room for that.
    fn put_back(&mut self, Member { prop, holders, .. }: &Member<L::Id>) -> bool {
        let stance = stance_in(self.level, prop.clone(), self.settings);
        let is_new = |other: L::Id| self.changes.parts.contains(&other);
        let is_in_the_way = !self.changes.reach(holders) && stance.blocker(prop, &self.draft).is_some_and(is_new);
        self.carry(prop, holders);
        !is_in_the_way
    }

    fn carry(&mut self, prop: &Prop<L::Id>, holders: &[L::Id]) {
        let (id, from) = (prop.id(), prop.bounds());
        let ids: Vec<L::Id> = prop.roots.iter().map(|root| root.id).collect();
        let has_changed = self.changes.reach(holders);
        let found = has_changed
            .then(|| self.changes.rest(prop.clone(), holders, self.level, &self.draft, self.settings))
            .flatten();
        if has_changed && found.as_ref().is_none_or(|placement| placement.flaw.is_some()) {
            self.draft.skip(Some(id), Refusal::Unsteady);
        }
        let Some(placement) = found else {
            return ids.into_iter().for_each(|id| self.draft.set_down(id, &DAffine3::IDENTITY));
        };
        let to = from.moved(placement.pivot - prop.roots[0].transform.translation);
        self.draft.push(Step::Move(placement));
        let parts: Vec<L::Id> = ids.into_iter().flat_map(|id| self.level.members(id)).collect();
        self.changes.note(parts.clone(), parts, Growth { from, to });
    }
}
