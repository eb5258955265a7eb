//! Scatter. An endless `pattern` has the places, and the region's `coverage` and the `sower`'s rules only take some away,
//! so no change moves a prop or reaches far. That lets `jobs` divide the work, and each `plot` grow on a thread of its own.
//! What has grown becomes nodes, or goes to `packing`.

pub mod coverage;
mod grower;
mod jobs;
mod packing;
mod pattern;
mod planter;
mod plot;
mod sower;
mod spots;
mod surroundings;
mod tiers;

pub use jobs::{Grown, Job};

use super::item::{Item, Settled, Wanted};
use super::placer::Placer;
use super::poses::Poses;
use super::scope::Scope;
use super::turn::Turn;
use crate::level::packed::PlacedCell;
use crate::level::{Entry, Form, Identity, Key, Layout, Level, Member, Profile, Refusal, Region};
use coverage::squares;
use grower::Grower;
use plot::Sprout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Scatter that cannot be packed stops at the most nodes, unless it would have this many times more.
const FAR_TOO_MANY: usize = 4;

/// Scatter, and the level that it is to be laid in.
pub struct Field<'a, Id> {
    pub layout: &'a Layout,
    pub region: &'a Region,
    pub placer: &'a Placer<Id>,
    /// It shows neither the layout's own members nor those that make room for them.
    pub level: &'a dyn Level<Id = Id>,
    pub paving: &'a FxHashSet<Id>,
    /// The keys that hand edits have taken.
    pub taken: &'a FxHashSet<Key>,
}

/// What all of a region wants, or what is in and round a `part` of it. `None` if that has to wait.
/// It has these `nodes` to change, and so many more that are edited `by_hand`.
pub(super) fn wanted<Id: Identity>(
    turn: &Turn<Id>,
    field: &Field<Id>,
    part: Option<&Scope>,
    nodes: &FxHashMap<Key, Member<Id>>,
    by_hand: usize,
    poses: &mut Poses<Id>,
) -> Result<Option<Wanted<Id>>, Refusal<Id>> {
    let (grower, &Field { layout, level, placer, .. }) = (Arc::new(Grower::new(field)), field);
    let packable: Vec<bool> = placer.models.iter().map(|model| level.can_pack(&model.name)).collect();
    let can_pack = layout.keeping.form != Form::Nodes && packable.contains(&true);
    let Some(grown) = grow(turn, field, &grower, part, can_pack, poses)? else { return Ok(None) };
    let considered: Option<FxHashSet<Key>> =
        part.map(|_| grown.iter().flat_map(|one| &one.harvest.keys).copied().collect());
    let mut sprouts: Vec<&Sprout> = grown.iter().flat_map(|one| &one.harvest.sprouts).collect();
    if part.is_some() {
        // Patches may overlap.
        let mut seen = FxHashSet::default();
        sprouts.retain(|sprout| seen.insert(sprout.key));
    }

    let cells: Vec<&PlacedCell<Id>> = level.cells().into_iter().flat_map(|cells| cells.of(turn.id)).collect();
    let places = grown.iter().flat_map(|one| squares(one.patch, grower.cell_size)).map(|place| place.to_array());
    let places: Option<FxHashSet<[i64; 2]>> = part.map(|_| places.collect());
    let (near, far): (Vec<&PlacedCell<Id>>, Vec<&PlacedCell<Id>>) =
        cells.iter().partition(|placed| places.as_ref().is_none_or(|places| places.contains(&placed.cell.place)));
    let old_keys = || near.iter().flat_map(|placed| &placed.cell.instances).map(|instance| instance.key);
    let is_untouched = |key: &Key| considered.as_ref().is_some_and(|keys| !keys.contains(key));
    let untouched = old_keys().chain(nodes.keys().copied()).filter(is_untouched).count()
        + far.iter().map(|placed| placed.cell.instances.len()).sum::<usize>();
    let count = sprouts.len() + untouched + by_hand;

    // Making room for another is no reason to change its form.
    let was_packed = !cells.is_empty();
    let is_large = if turn.request.is_some() { count > Layout::MOST_UNPACKED } else { was_packed };
    let packs = can_pack && (is_large || layout.keeping.form == Form::Batches);
    if turn.is_a_preview {
        let packed: FxHashSet<Key> = old_keys().collect();
        let items = sprouts.into_iter().filter(|sprout| !packed.contains(&sprout.key)).map(item).collect();
        return Ok(Some(Wanted { considered, ..Wanted::new(items, None) }));
    } else if count > Layout::MOST_MEMBERS {
        return Err(too_many(true));
    } else if was_packed && !packs && count > Layout::MOST_NODES {
        return Err(Refusal::Rule(format!(
            "At most {} props can become nodes. Thin the layout out first",
            Layout::MOST_NODES
        )));
    } else if packs != was_packed && part.is_some() && untouched > 0 {
        return wanted(turn, field, None, nodes, by_hand, poses);
    }

    // A member that has been made a node stays one until all are reset. So does one that has been renamed.
    let takes_nodes = !was_packed || turn.request.as_ref().is_some_and(|request| request.resets.contains(&turn.id));
    let stays_a_node = |sprout: &Sprout| {
        let is_renamed =
            |id: Id| level.name(id).is_some_and(|name| !name.starts_with(&layout.entries[sprout.entry].pick.prefab));
        nodes.get(&sprout.key).is_some_and(|member| !takes_nodes || is_renamed(member.id))
    };
    let mut refusals = if part.is_none() { lonely(layout, &grown, &sprouts) } else { Vec::new() };
    refusals.extend(grown.iter().flat_map(|one| one.misses.iter().cloned()));
    let (packed, loose): (Vec<&Sprout>, Vec<&Sprout>) =
        sprouts.iter().partition(|sprout| packs && packable[sprout.entry] && !stays_a_node(sprout));
    let repacking = packing::repack(level, &grower, packed.into_iter(), &near, considered.as_ref());
    Ok(Some(Wanted { items: loose.into_iter().map(item).collect(), refusals, considered, repacking }))
}

fn grow<Id: Identity>(
    turn: &Turn<Id>,
    field: &Field<Id>,
    grower: &Arc<Grower>,
    part: Option<&Scope>,
    can_pack: bool,
    poses: &mut Poses<Id>,
) -> Result<Option<Vec<Grown<Id>>>, Refusal<Id>> {
    if let Some(grown) = poses.grown(turn.id) {
        return Ok(Some(grown));
    }
    let most = if can_pack { Layout::MOST_MEMBERS } else { FAR_TOO_MANY * Layout::MOST_NODES };
    let patches = jobs::patches(field, grower, part, most).ok_or_else(|| too_many(can_pack))?;
    let jobs = patches.into_iter().map(|patch| Job::new(field, grower, patch)).collect();
    Ok(if turn.is_a_preview { Some(Job::run_all(jobs)) } else { poses.grow(turn.id, jobs) })
}

fn too_many<Id>(are_packed: bool) -> Refusal<Id> {
    let (most, what) = if are_packed { (Layout::MOST_MEMBERS, "props") } else { (Layout::MOST_NODES, "nodes") };
    Refusal::Rule(format!("A layout has at most {most} {what}. Widen the spacing, or divide it into several"))
}

fn item(Sprout { key, entry, rested, .. }: &Sprout) -> Item {
    let profile = Profile { bedded: rested.is_bedded.then_some(true), ..Profile::default() };
    Item { settled: Some(Settled { name: None, profile }.into()), ..Item::new(*key, *entry, rested.wish()) }
}

/// A message for each entry that has found nothing to be near.
fn lonely<Id>(layout: &Layout, grown: &[Grown<Id>], sprouts: &[&Sprout]) -> Vec<Refusal<Id>> {
    let message = |(place, entry): (usize, &Entry)| {
        let (name, rule) = (&entry.pick.prefab, entry.pick.near.as_ref()?);
        let is_lonely = grown.iter().any(|one| one.harvest.lonely.contains(&place))
            && sprouts.iter().all(|sprout| sprout.entry != place);
        is_lonely.then(|| {
            Refusal::Rule(format!("{name} has no place within {} m of a prop called {}", rule.metres, rule.pattern))
        })
    };
    layout.entries.iter().enumerate().filter_map(message).collect()
}
