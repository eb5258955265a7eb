//! Changes to a layout that are more than a new value.

use super::poses::Poses;
use super::relay::{Request, relay};
use super::riders::{Riders, may_have_riders};
use crate::level::packed::Cells;
use crate::level::{Draft, Identity, Layout, Level, Pick, Plan, Prop, Record, Settings, Shape, Step, props_of};
use glam::DAffine3;
use rustc_hash::FxHashSet;

impl Layout {
    /// The same with another of the level's prefabs in the places of an entry. Rules that named the old one name the new.
    pub fn swapped<L: Level + ?Sized>(mut self, level: &L, old: &str, new: &str) -> Result<Self, String> {
        level.prefab(new).ok_or_else(|| format!("The palette has no entry called {new}"))?;
        let Pick { source, folder, .. } = level.pick(new);
        self.picks_called(old)?.for_each(|pick| {
            *pick = Pick { prefab: new.to_owned(), source: source.clone(), folder: folder.clone(), ..pick.clone() }
        });
        let rules =
            self.entries.iter_mut().flat_map(|entry| [&mut entry.pick.near, &mut entry.pick.clear_of]).flatten();
        for rule in rules.filter(|rule| rule.pattern.trim_end_matches('*').eq_ignore_ascii_case(old)) {
            rule.pattern = format!("{new}*");
        }
        if let Shape::Room(room) = &mut self.shape {
            let models = room.recipe.items.iter_mut().flat_map(|item| &mut item.models);
            models.filter(|model| *model == old).for_each(|model| new.clone_into(model));
        }
        Ok(self)
    }
}

/// A request that takes back the hand edits of some members, or all of them if the layout is among the `props`.
pub fn reset<L: Level + ?Sized>(level: &L, layout: L::Id, props: &[L::Id]) -> Option<Request<L::Id>> {
    let (mut own, members) = ((*level.layout(layout)?.layout()).clone(), level.layout_members(layout));
    let is_all = props.contains(&layout);
    if is_all {
        (own.deleted, own.laid) = (Vec::new(), Vec::new());
    }
    let resets =
        members.iter().map(|member| member.id).chain([layout]).filter(|id| is_all || props.contains(id)).collect();
    Some(Request { resets, ..Request::new(Some(layout), own) })
}

/// Turns layouts into plain groups of plain props.
pub fn unpack<Id: Copy>(layouts: &[Id]) -> Plan<Id> {
    let record =
        |&id: &Id| Record { id, name: None, layout: None, marks: Vec::new(), cells: Vec::new(), is_the_subject: false };
    Plan { layouts: layouts.iter().map(record).collect(), ..Plan::new("Unpack", []) }
}

/// Removes some roots. What stood on them rests again, and layouts close over the gap.
pub fn delete<L: Level + ?Sized>(level: &L, roots: &[L::Id], settings: &Settings) -> Plan<L::Id> {
    removing(&Draft::new(level), roots, Vec::new(), settings).named("Delete")
}

/// The same, along with some requests.
pub(super) fn removing<Id: Identity>(
    level: &dyn Level<Id = Id>,
    roots: &[Id],
    requests: Vec<Request<Id>>,
    settings: &Settings,
) -> Plan<Id> {
    let props = props_of(level, roots);
    let beneath: FxHashSet<Id> = roots.iter().flat_map(|&root| level.members(root)).collect();
    let cells = || level.cells().into_iter().flat_map(Cells::iter).filter(|cell| beneath.contains(&cell.layout));
    let doomed: FxHashSet<Id> = props.iter().copied().collect();
    let packed = cells().filter(|cell| may_have_riders(level, cell)).flat_map(|cell| cell.members());
    let holders: Vec<Id> = props.iter().copied().chain(packed.map(|member| member.id)).collect();
    let goes_too = |id: Id| doomed.contains(&id) || level.layout_of(id).is_some_and(|layout| beneath.contains(&layout));
    let (riders, mut draft) = (Riders::on(level, &holders, goes_too, settings), Draft::new(level));
    roots.iter().for_each(|&root| draft.push(Step::Remove(root)));
    let mut changes = riders.follow(level, &mut draft, settings);
    changes.extend(props.iter().map(|&id| level.bounds(id)).chain(cells().map(|cell| cell.bounds())));
    let rest = relay(&draft, requests, changes, true, &mut Poses::default());
    draft.follow(rest);
    Plan { has_made_room: true, ..draft.into_plan("") }
}

/// Moves the nodes of some layouts, and what stands on their props. [`follow`](super::relay::follow) then lays them where they are.
pub fn carried_by<Id: Identity>(
    level: &dyn Level<Id = Id>,
    layouts: &[Id],
    riders: &[Id],
    shift: &DAffine3,
) -> Plan<Id> {
    let step = |node: Prop<Id>| {
        let moved = node.clone().shifted(shift);
        Some(Step::Move(moved.placement().with_poses(vec![node.pose_like(&moved)?])))
    };
    let node = |&id: &Id| if level.layout(id).is_some() { level.bare_prop(id) } else { level.prop(id) };
    let nodes = layouts.iter().chain(riders).filter_map(node);
    Plan::new("", nodes.filter_map(step))
}

/// The unlocked props that stand on some layouts and belong to none, and the rooms and the like that were laid on them.
pub fn riders_of<Id: Identity>(level: &dyn Level<Id = Id>, layouts: &[Id], settings: &Settings) -> Vec<Id> {
    let members = layouts.iter().flat_map(|&id| level.layout_members(id)).filter(|_| settings.carry);
    let cells =
        level.cells().into_iter().flat_map(Cells::iter).filter(|cell| settings.carry && layouts.contains(&cell.layout));
    let packed = cells.filter(|cell| may_have_riders(level, cell)).flat_map(|cell| cell.members());
    let members: Vec<Id> = members.map(|member| member.id).chain(packed.map(|member| member.id)).collect();
    let is_loose = |id: &Id| level.prop(*id).is_some_and(|prop| prop.profile.locked != Some(true));
    let is_laid_on_props = |layout: Id| {
        level.layout(layout).is_some_and(|laid| laid.stored().is_a_room() || laid.stored().bed.is_an_object())
    };
    let stays =
        |id: Id| level.layout_of(id).is_some_and(|layout| layouts.contains(&layout) || !is_laid_on_props(layout));
    let (riders, mut seen) = (Riders::on(level, &members, stays, settings), FxHashSet::default());
    riders.ids().filter(is_loose).map(|id| level.layout_of(id).unwrap_or(id)).filter(|&id| seen.insert(id)).collect()
}
