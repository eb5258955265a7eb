//! The difference between the items that one layout wants and the members that it has.

use super::item::{Give, Item};
use super::placer::{Fit, Outcome, Placer, miss};
use super::poses::Poses;
use super::riders::Riders;
use super::scope::Scope;
use crate::edit::wish::Wish;
use crate::geometry::Bounds;
use crate::level::pick::NamePattern;
use crate::level::{
    Blocked, Draft, Identity, Key, Layout, Level, Mark, Member, Pick, Plan, Prop, Proximity, Refusal, Skipped, Step,
};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A piece that is inside something is shortened by each of these metres in turn, and then by the least that does.
const SHORTENINGS: [f64; 6] = [0.002, 0.008, 0.03, 0.12, 0.5, f64::INFINITY];
const CLOSE_ENOUGH: f64 = 0.01;
/// It keeps this share of its length.
const SHORTEST: f64 = 0.2;
const SHRINKINGS: [f64; 3] = [0.995, 0.985, 0.96];

/// What is known before a layout is laid.
pub struct Laying<'a, Id> {
    pub layout: &'a Layout,
    pub placer: &'a Arc<Placer<Id>>,
    /// The level without the layouts that make room for this one.
    pub level: &'a dyn Level<Id = Id>,
    /// The props of paths.
    pub paving: &'a FxHashSet<Id>,
    /// Where something has changed, so that a member may have to, though its item has not.
    pub changed: &'a Scope,
    /// Its node has taken the members along.
    pub has_moved: bool,
}

pub struct Difference<Id> {
    pub plan: Plan<Id>,
    pub marks: Vec<(Id, Mark)>,
    /// The members that go.
    pub gone: Vec<Member<Id>>,
    /// Where props have come or gone.
    pub changes: Vec<Bounds>,
}

/// An item, with the member that has its key.
struct Slot<'a, Id> {
    item: &'a Item,
    mark: Mark,
    member: Option<Member<Id>>,
    /// Something has changed near it.
    is_touched: bool,
}

/// A difference in the making.
struct Work<'a, Id: Identity> {
    laying: &'a Laying<'a, Id>,
    poses: &'a mut Poses<Id>,
    /// It shows only the members that have had their turn.
    draft: Draft<'a, dyn Level<Id = Id> + 'a>,
    fellows: FxHashSet<Id>,
    patterns: FxHashMap<&'a str, NamePattern>,
    reach: f64,
    /// How many more members there may be.
    room: usize,
    skipped: Vec<Skipped<Id>>,
    so_far: Difference<Id>,
}

pub fn stamp(layout: &Layout, item: &Item) -> u64 {
    let pick = &layout.entries[item.entry].pick;
    item.wish.stamp(pick.source.as_ref().unwrap_or(&pick.prefab))
}

impl<Id: Identity> Laying<'_, Id> {
    /// `members` have not been edited by hand. `is_stale` says whether one that has no item is to go.
    pub fn difference(
        &self,
        items: &[Item],
        mut members: FxHashMap<Key, Member<Id>>,
        is_stale: impl Fn(&Member<Id>) -> bool,
        poses: &mut Poses<Id>,
    ) -> Difference<Id> {
        let (layout, level, reach) = (self.layout, self.level, self.layout.reach());
        let fellows: FxHashSet<Id> = members.values().map(|member| member.id).collect();
        let slot = |item| Slot {
            item,
            mark: Mark { key: item.key, stamp: stamp(layout, item) },
            member: members.remove(&item.key),
            is_touched: false,
        };
        let mut slots: Vec<Slot<Id>> = items.iter().map(slot).collect();
        let mut stale: Vec<Member<Id>> = members.into_values().filter(is_stale).collect();
        stale.sort_by_key(|member| member.mark.key);

        // A piece that was cut short by one that goes may be whole again.
        let outdated = slots.iter().filter_map(|slot| slot.member.filter(|own| own.mark != slot.mark));
        let leaving = outdated.chain(stale.iter().copied()).filter(|_| !layout.is_scatter());
        let vacated = Scope::of(leaving.map(|member| level.bounds(member.id)));
        for slot in &mut slots {
            let is_near = |point: DVec3| [self.changed, &vacated].iter().any(|scope| scope.is_within(reach, point));
            slot.is_touched = self.has_moved || is_near(slot.item.wish.point);
        }
        let may_change =
            slots.iter().filter_map(|slot| slot.member.filter(|own| slot.is_touched || own.mark != slot.mark));
        let may_change: Vec<Id> = may_change.chain(stale.iter().copied()).map(|member| member.id).collect();
        // Another layout's props follow by themselves.
        let follows = |id: Id| {
            let is_laid_again = || {
                level.layout_of(id).and_then(|other| level.layout(other)).is_some_and(|laid| !laid.stored().is_a_room())
            };
            fellows.contains(&id)
                || self.paving.contains(&id)
                || (is_laid_again() && level.layout_member(id).is_some_and(|member| !member.is_edited))
        };
        let riders = Riders::on(level, &may_change, follows, &layout.settings);

        let needs_a_pose =
            |slot: &&Slot<Id>| slot.is_touched || slot.member.is_none_or(|member| member.mark != slot.mark);
        let open = slots.iter().filter(needs_a_pose).map(|slot| slot.item).filter(|item| !item.wish.is_exact);
        poses.foresee(self.placer, level, open.take(Layout::MOST_NODES));

        let hidden = slots.iter().filter_map(|slot| slot.member).chain(stale.iter().copied()).map(|member| member.id);
        let rules = layout.entries.iter().flat_map(|entry| [&entry.pick.near, &entry.pick.clear_of]).flatten();
        let mut work = Work {
            laying: self,
            poses,
            draft: Draft::hiding(level, hidden.chain(riders.ids())),
            patterns: rules.map(|rule| (rule.pattern.as_str(), NamePattern::new(&rule.pattern))).collect(),
            reach,
            room: (layout.most_nodes() + stale.len()).saturating_sub(fellows.len()),
            fellows,
            skipped: Vec::new(),
            so_far: Difference { plan: Plan::new("", []), marks: Vec::new(), gone: stale, changes: Vec::new() },
        };
        slots.iter().for_each(|slot| work.fill(slot));

        let Work { mut draft, skipped, mut so_far, .. } = work;
        for member in &so_far.gone {
            so_far.changes.push(level.bounds(member.id));
            draft.push(Step::Remove(member.id));
        }
        so_far.changes.extend(riders.follow(level, &mut draft, &layout.settings));
        Difference { plan: Plan { skipped, ..draft.into_plan("") }, ..so_far }
    }
}

impl<Id: Identity> Work<'_, Id> {
    fn fill(&mut self, slot: &Slot<Id>) {
        let Laying { layout, level, .. } = *self.laying;
        let point = slot.item.wish.point;
        let pick = &layout.entries[slot.item.entry].pick;
        let is_settled = slot.item.settled.is_some();
        let has_rules = !is_settled && (pick.near.is_some() || pick.clear_of.is_some());
        let is_as_wanted = |member: &Member<Id>| {
            member.mark == slot.mark
                && !slot.is_touched
                && ((is_settled && !layout.is_a_room())
                    || !self.draft.has_changed_in(&Bounds::around(point, DVec3::splat(self.reach))))
        };
        if let Some(member) = slot.member.filter(is_as_wanted) {
            let pivot = || level.prop(member.id).map_or(point, |prop| prop.roots[0].transform.translation);
            return if !has_rules || self.obeys(pick, pivot(), 0.0) {
                self.draft.reveal(member.id)
            } else {
                self.so_far.gone.push(member)
            };
        }
        let is_one_too_many = slot.member.is_none() && self.room == 0;
        match if is_one_too_many {
            Some(Err(miss(Refusal::Limit(layout.most_nodes()), None)))
        } else {
            self.fit(slot.item)
        } {
            Some(Ok(fit)) => self.put(slot, &fit),
            missed => {
                self.skipped.extend(missed.and_then(Result::err).map(|miss| *miss));
                self.so_far.gone.extend(slot.member);
            }
        }
    }

    /// Moves a slot's member to a fit, or else adds one.
    fn put(&mut self, slot: &Slot<Id>, fit: &Fit<Id>) {
        let Laying { layout, level, placer, .. } = *self.laying;
        let item = slot.item;
        let (model, profile) =
            (&placer.models[item.entry], item.settled.as_ref().map_or(fit.profile, |settled| settled.profile));
        let own_name = item.settled.as_ref().and_then(|settled| settled.name.as_ref());
        let serves = |old: &Prop<Id>| level.is_instance(old.id(), &model.name) && own_name.is_none();
        let Some(old) = slot.member.and_then(|member| level.prop(member.id)).filter(serves) else {
            let (id, name) = (self.draft.spare_id(0), own_name.unwrap_or(&layout.entries[item.entry].pick.prefab));
            self.draft.push(Step::Add {
                prefab: Some(model.name.clone()),
                placement: fit.placement.clone(),
                ids: vec![id],
                profile: profile.into(),
                replaces: None,
                name: Some(name.clone()),
            });
            self.fellows.insert(id);
            self.room -= usize::from(slot.member.is_none());
            self.so_far.gone.extend(slot.member);
            self.so_far.changes.push(fit.measured.bounds());
            return self.so_far.marks.push((id, slot.mark));
        };
        let pose = old.pose_like(&fit.measured.prop);
        match pose {
            Some(pose) => {
                self.so_far.changes.extend([level.bounds(old.id()), fit.measured.bounds()]);
                self.draft.push(Step::Move(fit.placement.with_poses(vec![pose])));
            }
            None => self.draft.reveal(old.id()),
        }
        if profile.or(&old.profile) != old.profile {
            self.draft.push(Step::Amend(old.id(), profile.into()));
        }
        if pose.is_some() || slot.member.is_some_and(|member| member.mark != slot.mark) {
            self.so_far.marks.push((old.id(), slot.mark));
        }
    }

    /// Whether a pivot keeps to an entry's rules about other props, give or take some metres.
    fn obeys(&self, pick: &Pick, pivot: DVec3, slack: f64) -> bool {
        let has = |rule: &Proximity, metres: f64| {
            let (draft, up, mut found) = (&self.draft, self.laying.layout.bed.up, false);
            let is_near = |prop: Prop<Id>| {
                (prop.roots[0].transform.translation - pivot).reject_from_normalized(up).length() <= metres
            };
            draft.visit_props(&Bounds::around(pivot, DVec3::splat(metres.max(0.0) + self.reach)), &mut |id| {
                let is_meant = || draft.name(id).is_some_and(|name| self.patterns[rule.pattern.as_str()].matches(name));
                found = found || (is_meant() && draft.prop(id).is_some_and(is_near));
            });
            found
        };
        pick.near.as_ref().is_none_or(|rule| has(rule, rule.metres + slack))
            && pick.clear_of.as_ref().is_none_or(|rule| !has(rule, rule.metres - slack))
    }

    /// `None` where the item is not wanted after all, or its pose has to wait.
    fn fit(&mut self, item: &Item) -> Option<Outcome<Id>> {
        let Laying { layout, placer, level, .. } = *self.laying;
        let entry = &layout.entries[item.entry];
        if item.settled.is_some() {
            return self.poses.get(placer, level, item.entry, &item.wish);
        }
        if !self.obeys(&entry.pick, item.wish.point, entry.girth.widest()) {
            return None;
        }
        let mut pose = |change: &dyn Fn(Wish) -> Wish| {
            let mut posed = |wish: Wish| self.poses.get(placer, level, item.entry, &change(wish));
            Some(match (posed(item.wish)?, &item.otherwise) {
                (Err(_), Some(otherwise)) => posed(**otherwise)?,
                (fit, _) => fit,
            })
        };
        let clear = |fit: Arc<Fit<Id>>| placer.clear(fit, &self.draft, |id| self.fellows.contains(&id));
        let posed = pose(&|wish| wish)?;
        let whole = posed.clone().and_then(clear);
        let mut attempt = |change: &dyn Fn(Wish) -> Wish| Some(pose(change)?.and_then(clear));
        let is_in_something = matches!(&whole, Err(miss) if matches!(miss.refusal, Refusal::Blocked(Blocked::By(_))));
        let smaller = match item.give {
            Give::Lengthwise { way, axis, length } if is_in_something => {
                let mut rested = |by: [f64; 2]| attempt(&|wish| wish.shortened(way, axis, length, by))?.ok();
                // Resting each try would take most of the time, and seldom changes which one is clear.
                let as_it_lies =
                    |by: [f64; 2]| clear(posed.as_ref().ok()?.cut_short(way, length, by).into()).ok().map(|_| by);
                let by = shortened(length, as_it_lies);
                by.and_then(|by| rested(by).or_else(|| shortened(length, rested)))
            }
            Give::AllRound if is_in_something => SHRINKINGS
                .into_iter()
                .find_map(|share| attempt(&|wish| Wish { scale: wish.scale * share, ..wish })?.ok()),
            _ => None,
        };
        let fit = smaller.map_or(whole, Ok);
        fit.as_ref().ok().is_none_or(|fit| self.obeys(&entry.pick, fit.placement.pivot, 0.0)).then_some(fit)
    }
}

/// The longest piece that fits, given the metres that it loses at its start and at its end.
fn shortened<T>(length: f64, mut attempt: impl FnMut([f64; 2]) -> Option<T>) -> Option<T> {
    let (most, mut too_little) = ((1.0 - SHORTEST) * length, 0.0);
    for by in SHORTENINGS.map(|by| by.min(most)) {
        let mut ends = [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]].into_iter();
        let Some((ends, mut fit)) =
            ends.find_map(|ends: [f64; 2]| Some((ends, attempt(ends.map(|share| share * by))?)))
        else {
            too_little = by;
            continue;
        };
        let mut enough = by;
        while enough - too_little > CLOSE_ENOUGH {
            let middle = enough.midpoint(too_little);
            match attempt(ends.map(|share| share * middle)) {
                Some(longer) => (fit, enough) = (longer, middle),
                None => too_little = middle,
            }
        }
        return Some(fit);
    }
    None
}
