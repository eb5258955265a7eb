//! Scatter. An endless `pattern` has the places, and the region's `coverage` and the `sower`'s rules only take some away,
//! so no change moves a prop or reaches far.

pub mod coverage;
mod pattern;
mod sower;

use super::item::{Item, Roll, Wanted, key_of};
use super::placer::Placer;
use super::scope::Scope;
use crate::geometry::Bounds;
use crate::level::pick::NamePattern;
use crate::level::{Draft, Layout, Level, Proximity, Region};
use coverage::{Coverage, Patch, union};
use glam::{DVec2, I64Vec2};
use pattern::{Occupant, Pattern};
use rustc_hash::{FxHashMap, FxHashSet};
use sower::{Sower, Sown};

/// It stops when it has looked at this many cells, or found this many places.
const MOST_CELLS: usize = 100 * Layout::MOST_MEMBERS;
const MOST_PLACES: usize = 4 * Layout::MOST_MEMBERS;

/// Entries that share their places.
struct Tier {
    spacing: f64,
    /// An entry with a rule of its own has a tier of its own, or it would leave holes among the others.
    ruled: Option<u64>,
    follows: bool,
    entries: Vec<usize>,
}

fn tiers(layout: &Layout) -> Vec<Tier> {
    let mut tiers: Vec<Tier> = Vec::new();
    for place in layout.entries_in_use() {
        let (entry, own) = (&layout.entries[place], layout.entries[place].pick.variation);
        // Far closer places than its width would only cost time.
        let least = (0.5 * entry.girth.widest()).max(1e-3).log2().floor().exp2();
        let spacing = layout.variation(entry).spacing.unwrap_or_default().clamp(least, least.max(1e6));
        let is_on = |value: &f64| *value > 0.0;
        let limits = [
            own.slope_from,
            own.slope_to,
            own.height_from,
            own.height_to,
            own.layer.filter(is_on),
            own.clumps.filter(is_on),
        ];
        // What is to be near the layout's own props must wait for those.
        let names_an_entry = |rule: &Proximity| {
            let pattern = NamePattern::new(&rule.pattern);
            layout.entries.iter().any(|other| pattern.matches(&other.pick.prefab))
        };
        let follows = entry.pick.near.as_ref().is_some_and(names_an_entry);
        let ruled = (follows || limits.iter().any(Option::is_some)).then_some(entry.salt);
        match tiers.iter_mut().find(|tier| (tier.spacing, tier.ruled) == (spacing, ruled)) {
            Some(tier) => tier.entries.push(place),
            None => tiers.push(Tier { spacing, ruled, follows, entries: vec![place] }),
        }
    }
    tiers.sort_by(|a, b| (a.follows.cmp(&b.follows)).then(b.spacing.total_cmp(&a.spacing)).then(b.ruled.cmp(&a.ruled)));
    tiers
}

/// A place that an earlier tier has, whether or not its prop is laid. So less of one entry never brings more of another.
struct Claim<'a> {
    at: DVec2,
    spacing: f64,
    /// It is to grow near others, and has no spacing of its own to keep from them.
    is_close: bool,
    occupant: Occupant<'a>,
}

struct Claims<'a> {
    cell: f64,
    cells: FxHashMap<I64Vec2, Vec<Claim<'a>>>,
}

impl<'a> Claims<'a> {
    fn add(&mut self, claim: Claim<'a>) {
        self.cells.entry((claim.at / self.cell).floor().as_i64vec2()).or_default().push(claim);
    }

    fn crowd(&self, own: &Claim) -> bool {
        let cell = (own.at / self.cell).floor().as_i64vec2();
        let around = (-1..=1).flat_map(|x| (-1..=1).filter_map(move |y| self.cells.get(&(cell + I64Vec2::new(x, y)))));
        !self.cells.is_empty()
            && around.flatten().any(|other| {
                let distance = other.at.distance(own.at);
                (!own.is_close && distance < own.spacing.min(other.spacing))
                    || own.occupant.touches(&other.occupant, distance)
            })
    }
}

/// The items of all of a region, or of what is in and round a `part` of it.
pub(super) fn items<'a, L: Level + ?Sized>(
    layout: &'a Layout,
    region: &'a Region,
    placer: &'a Placer<L::Id>,
    level: &'a Draft<'a, L>,
    paving: &'a FxHashSet<L::Id>,
    part: Option<&Scope>,
) -> Wanted<L::Id> {
    let sower = Sower::new(layout, Coverage::new(region, layout.bed.up), placer, level, paving);
    let (reach, sight, tiers) = (layout.reach(), layout.sight(), tiers(layout));
    let (mut items, mut claims) = (Vec::new(), Claims { cell: (2.0 * reach).max(1e-3), cells: FxHashMap::default() });
    // Those at the rim are only there to make their claims.
    let is_wanted = |item: &Item| part.is_none_or(|part| part.is_within(2.0 * reach + sight, item.wish.point));
    let rim = if tiers.len() > 1 { 2.0 * reach } else { 0.0 };

    let leaders: Vec<usize> = tiers.first().map_or(Vec::new(), |tier| tier.entries.clone());
    for (place, dab) in region.dabs.iter().enumerate().filter(|(_, dab)| dab.is_a_place && !leaders.is_empty()) {
        let key = key_of([-1, place as i64]);
        let claim = sower.claim(sower.coverage.plane.flat(dab.centre), sower.occupant(&leaders, key));
        if let Some(Sown { item }) = sower.sow(key, &claim, &is_wanted).filter(|_| !claims.crowd(&claim)) {
            items.extend(item);
            claims.add(claim);
        }
    }
    let mut looked_at = 0;
    for (place, tier) in tiers.iter().enumerate() {
        let makes_claims = place + 1 < tiers.len() && !tier.follows;
        let salt = key_of([region.salt, tier.spacing.to_bits(), tier.ruled.unwrap_or_default()].map(u64::cast_signed));
        let key = |cell: I64Vec2| key_of([salt.cast_signed(), cell.x, cell.y]);
        let widest = tier.entries.iter().map(|&entry| sower.widest(entry)).fold(0.0, f64::max);
        let mut pattern = Pattern::new(layout.dice(Roll::Place, salt), tier.spacing, widest, |cell| {
            sower.occupant(&tier.entries, key(cell))
        });
        let (mut seen, mut found, size) = (FxHashSet::default(), Vec::new(), pattern.cell_size());
        let cells = |patch: Patch| {
            let [low, high] = patch.map(|end| (end / size).floor().as_i64vec2());
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| I64Vec2::new(x, y)))
        };
        let mut is_cut_short = false;
        for cell in patches(&sower.coverage, part, 2.0 * reach + sight + if makes_claims { rim } else { 0.0 })
            .into_iter()
            .flat_map(cells)
        {
            looked_at += 1;
            is_cut_short = looked_at > MOST_CELLS || items.len() + found.len() > MOST_PLACES;
            if is_cut_short {
                break;
            }
            let here = pattern.place(cell);
            if sower.coverage.may_have(here.at) && seen.insert(cell) {
                let claim = pattern
                    .occupant(cell)
                    .map(|occupant| sower.claim(here.at, occupant))
                    .filter(|claim| !claims.crowd(claim));
                found.extend(
                    claim.and_then(|claim| Some((here.rank, sower.sow(key(cell), &claim, &is_wanted)?, claim))),
                );
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, Sown { item }, claim) in found {
            items.extend(item);
            if makes_claims {
                claims.add(claim);
            }
        }
        if is_cut_short {
            return Wanted::new(items, Some(Layout::MOST_MEMBERS));
        }
    }
    Wanted::new(items, None)
}

/// What is to be looked through, for all of a region or for what is within a margin of a part.
fn patches(coverage: &Coverage, part: Option<&Scope>, margin: f64) -> Vec<Patch> {
    let own = coverage.patches();
    let (Some(part), Some(all)) = (part, own.iter().copied().reduce(union)) else { return own };
    let flat = |bounds: &Bounds| {
        let [low, high] =
            bounds.grown(margin).corners().into_iter().map(|corner| [coverage.plane.flat(corner); 2]).reduce(union)?;
        Some([low.max(all[0]), high.min(all[1])]).filter(|[low, high]| low.cmple(*high).all())
    };
    // Two are merged where that takes in little more.
    let (area, mut merged) = (|[low, high]: Patch| (high - low).element_product(), Vec::new());
    for one in part.boxes().iter().filter_map(flat) {
        match merged.iter_mut().find(|other: &&mut Patch| area(union(**other, one)) <= area(**other) + area(one)) {
            Some(other) => *other = union(*other, one),
            None => merged.push(one),
        }
    }
    merged
}
