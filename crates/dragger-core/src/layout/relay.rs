//! Lays layouts again, each after those that it makes room for.

use super::poses::Poses;
use super::scope::meet_in_plan;
use super::turn::{Turn, is_by_hand};
use crate::edit::refused;
use crate::geometry::Bounds;
use crate::level::packed::Cells;
use crate::level::{Draft, Identity, Key, Layout, Level, Member, Plan, Refusal, Shape};
use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// No plan adds this many props, so a new layout's id is none of theirs.
pub const SPARE_FOR_A_LAYOUT: u32 = 1 << 22;

/// Lays a layout: a new one, or with an `id` one that the level has, after a change. Other layouts make room in the same plan.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Level, Mesh, Pick, Prop, PropSet, Settings, Site, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// level.insert_prefab("stone", Prop::new(0, origin).with_mesh(Mesh::cuboid(DVec3::splat(0.3)).into(), origin));
/// let line = [Site::at(DVec3::ZERO), Site::at(DVec3::X * 10.0)];
/// level.apply(&ops::paint(&level, &[Pick::new("stone", 1.0)], &line, &Settings::default()));
/// let (id, before) = (level.layouts()[0], level.props());
///
/// let mut stones = (*level.layout(id).unwrap().layout()).clone();
/// stones.density = 0.5;
/// level.apply(&ops::lay(&level, Some(id), stones));
/// assert!(level.props().len() < before.len() && level.props().iter().all(|stone| before.contains(stone)));
/// ```
pub fn lay<L: Level + ?Sized>(level: &L, id: Option<L::Id>, layout: Layout) -> Plan<L::Id> {
    Request::new(id, layout).plan(&Draft::new(level), &mut Poses::default())
}

/// Lays again what is round some boxes where the level has changed, and each layout whose node has been moved.
pub fn follow<L: Level + ?Sized>(level: &L, changes: &[Bounds]) -> Plan<L::Id> {
    relay(&Draft::new(level), Vec::new(), changes.to_vec(), true, &mut Poses::default())
}

/// A layout that is to be laid.
#[derive(Clone, Debug)]
pub struct Request<Id> {
    /// `None` for a new one.
    pub id: Option<Id>,
    pub layout: Layout,
    /// The only part of it that has changed, where that is known.
    pub within: Option<Vec<Bounds>>,
    /// The members whose hand edits are taken back, and the layout too if that is all of them.
    pub resets: Vec<Id>,
    /// Members that go from one place of the layout to another, each by those two keys.
    pub rekeyed: Vec<[Key; 2]>,
}

impl<Id: Identity> Request<Id> {
    pub fn new(id: Option<Id>, layout: Layout) -> Self {
        Self { id, layout, within: None, resets: Vec::new(), rekeyed: Vec::new() }
    }

    pub fn plan(&self, level: &dyn Level<Id = Id>, poses: &mut Poses<Id>) -> Plan<Id> {
        relay(level, vec![self.clone()], Vec::new(), true, poses)
    }

    /// The same without what other layouts would do, for a preview.
    pub fn own_plan(&self, level: &dyn Level<Id = Id>, poses: &mut Poses<Id>) -> Plan<Id> {
        relay(level, vec![self.clone()], Vec::new(), false, poses)
    }
}

/// Buildings come first, and scatter last, with the large before the small. Otherwise the older comes first.
fn rank(layout: &Layout) -> impl Ord + use<> {
    let leaders = layout.entries.iter().filter(|entry| layout.is_scatter() && entry.pick.near.is_none());
    let size = leaders.map(|entry| entry.girth.widest().max(0.5 * entry.girth.height)).fold(1e-3, f64::max);
    // A copy is as old as its original.
    let place = (layout.frame.translation * 1e3).as_i64vec3().to_array();
    (layout.floorplan().is_none(), layout.is_scatter(), -size.log2().floor() as i64, layout.age, place)
}

/// With `others`, the layouts that were not asked for follow.
pub fn relay<Id: Identity>(
    level: &dyn Level<Id = Id>,
    requests: Vec<Request<Id>>,
    mut changes: Vec<Bounds>,
    others: bool,
    poses: &mut Poses<Id>,
) -> Plan<Id> {
    let cells = || level.cells().into_iter().flat_map(Cells::iter);
    let shifted: FxHashSet<Id> =
        cells().filter(|cell| cell.shift != DAffine3::IDENTITY).map(|cell| cell.layout).collect();
    let is_a_preview = !others;
    let stored = |id: Id| {
        let laid = level.layout(id)?;
        Some(Turn {
            id,
            layout: laid.layout(),
            has_moved: laid.has_moved() || shifted.contains(&id),
            request: None,
            is_a_preview,
        })
    };
    let mut turns: Vec<Turn<Id>> = level.layouts().into_iter().filter_map(stored).collect();
    for request in requests {
        if let Err(problem) = request.layout.check() {
            return refused("Lay", Refusal::Rule(problem));
        }
        let (id, layout) = (request.id.unwrap_or(level.spare_id(SPARE_FOR_A_LAYOUT)), Arc::new(request.layout.clone()));
        let old = turns.iter().position(|turn| turn.id == id).map(|place| turns.remove(place));
        if old.is_none() && request.id.is_some() {
            return refused("Lay", Refusal::Missing);
        }
        turns.push(Turn {
            id,
            layout,
            has_moved: old.is_some_and(|old| old.has_moved),
            request: Some(request),
            is_a_preview,
        });
    }
    turns.sort_by_cached_key(|turn| rank(&turn.layout));

    // Nothing is laid on a path, and no scatter on a fill or in a building that it has not begun on.
    let is_paving_to = |other: &Turn<Id>, turn: &Turn<Id>| match other.layout.shape {
        Shape::Path(_) => true,
        Shape::Fill(_) | Shape::Building(_) => turn.layout.is_scatter(),
        _ => false,
    };
    let bounds: Vec<Bounds> = turns.iter().map(|turn| turn.layout.bounds()).collect();
    let mut draft = Draft::new(level);
    // The props that each layout has had marked so far, by its place among the turns.
    let mut marked: Vec<(usize, Vec<Id>)> = Vec::new();
    let mut known: FxHashMap<Id, Vec<Member<Id>>> = FxHashMap::default();
    for (place, turn) in turns.iter().enumerate() {
        let is_touched = || turn.has_moved || changes.iter().any(|change| meet_in_plan(change, &bounds[place]));
        // A copy that has just been pasted stays whole until it is moved.
        let has_a_twin = || {
            turns
                .iter()
                .filter(|other| (other.layout.age, other.layout.frame) == (turn.layout.age, turn.layout.frame))
                .count()
                > 1
        };
        // A recipe gives another room after any change, so it runs only when it is asked to.
        if turn.request.is_none() && (turn.layout.is_a_room() || !others || !is_touched() || has_a_twin()) {
            continue;
        }
        let (mut yielding, mut yielding_layouts): (Vec<Id>, Vec<Id>) = Default::default();
        let earlier = marked.iter().filter(|(other, _)| is_paving_to(&turns[*other], turn));
        let mut paving: FxHashSet<Id> = earlier.flat_map(|(_, ids)| ids).copied().collect();
        for (other_place, other) in turns.iter().enumerate() {
            let may_be_its_ground =
                matches!(other.layout.shape, Shape::Fill(_) | Shape::Building(_)) && turn.layout.floorplan().is_some();
            let yields = other_place > place
                && !may_be_its_ground
                && !other.layout.is_a_room()
                && (!turn.layout.is_a_room() || other.layout.is_scatter());
            if (yields || is_paving_to(other, turn))
                && (turn.layout.is_a_room() || meet_in_plan(&bounds[other_place], &bounds[place]))
            {
                let members = known.entry(other.id).or_insert_with(|| poses.members(level, other.id));
                paving.extend(members.iter().filter(|_| is_paving_to(other, turn)).map(|member| member.id));
                yielding_layouts.extend(yields.then_some(other.id));
                yielding.extend(
                    members
                        .iter()
                        .filter(|member| yields && !is_by_hand(member, &other.layout))
                        .map(|member| member.id),
                );
            }
        }
        let members = known.remove(&turn.id).unwrap_or_else(|| poses.members(level, turn.id));
        let seen = Draft::hiding(&draft, yielding.iter().copied()).without_cells_of(&yielding_layouts);
        let (mut plan, more) = turn.lay(&seen, members, &changes, &paving, yielding, poses);
        marked.push((place, plan.layouts.iter().flat_map(|record| &record.marks).map(|(id, _)| *id).collect()));
        // Once a wood is there, it is no news that it makes room.
        let is_old_scatter =
            turn.layout.is_scatter() && turn.request.as_ref().is_some_and(|request| request.id.is_some());
        plan.skipped.retain(|skipped| {
            turn.request.is_some() && !(is_old_scatter && matches!(skipped.refusal, Refusal::Blocked(_)))
        });
        changes.extend(more);
        draft.follow(plan);
        // The others would make room for a part of it.
        if poses.waiting() > 0 {
            break;
        }
    }
    Plan { has_made_room: others, ..draft.into_plan("Lay") }
}
