//! Scatter is laid in tiers, the widest spacing first. Each keeps clear of the earlier ones.
//! Tiers with one spacing have one pattern, and share its places by their entries' weights.

use crate::edit::dice::Dice;
use crate::edit::stock::Model;
use crate::layout::item::{Roll, key_of};
use crate::level::pick::NamePattern;
use crate::level::{Entry, Key, Layout, Proximity, Region};
use glam::I64Vec2;
use rustc_hash::FxHashSet;

/// A key has the column and the row of its place, so that neighbours' keys differ by little and pack small.
const BITS: u32 = 22;
/// An even pattern has this many places in a square of its spacing.
const PLACES_IN_A_SQUARE: f64 = 0.7;

/// Entries that share their places.
pub struct Tier {
    pub entries: Vec<usize>,
    /// Those, and the entries of later tiers that it leaves a share of its places to.
    pub bidders: Vec<usize>,
    pub spacing: f64,
    /// An entry with a rule of its own has a tier of its own, or it would leave holes among the others.
    ruled: Option<u64>,
    /// Its rule is about the layout's own props.
    pub follows: bool,
    pub dice: Dice,
    /// What its keys begin with.
    tag: u64,
    /// How far its largest is from its foot, when that is upright, and however it may lie.
    pub widest: f64,
    pub reach: f64,
    /// How far its rules look from a place.
    pub sight: f64,
    /// It must be sown this far round a patch, for all in the patch to be right.
    pub margin: f64,
}

impl Tier {
    pub fn key(&self, cell: I64Vec2) -> Key {
        let [x, y] = cell.to_array().map(|index| index.cast_unsigned() % (1 << BITS));
        (self.tag << (2 * BITS)) | (y << BITS) | x
    }

    /// About how many places it has in a square metre, or more.
    pub fn density(&self) -> f64 {
        PLACES_IN_A_SQUARE / self.spacing.max(self.widest).powi(2)
    }

    /// How far from one of its places another tier's can make a difference to it.
    fn minds(&self, earlier: &Self) -> f64 {
        (self.reach + earlier.reach).max(self.spacing.min(earlier.spacing)).max(if self.follows {
            self.sight
        } else {
            0.0
        })
    }

    /// The same for its own places.
    fn minds_itself(&self) -> f64 {
        (2.0 * self.reach).max(if self.follows { self.sight } else { 0.0 })
    }
}

/// `is_upright` says whether an entry stays so whatever the ground.
pub fn tiers(layout: &Layout, region: &Region, models: &[Model<u32>], is_upright: impl Fn(usize) -> bool) -> Vec<Tier> {
    let (mut tiers, mut tags): (Vec<Tier>, FxHashSet<u64>) = Default::default();
    // Rules go by pivots, and a pivot may be well away from its foot.
    let off_centre = |model: &Model<u32>| 2.0 * model.measured.foot(model.measured.footing.side).length();
    let off_centre = models.iter().map(off_centre).fold(0.0, f64::max);
    for place in layout.entries_in_use() {
        let (entry, own) = (&layout.entries[place], layout.entries[place].pick.variation);
        let variation = layout.variation(entry);
        // Far closer places than its width would only cost time.
        let least = (0.5 * entry.girth.widest()).max(1e-3).log2().floor().exp2();
        let spacing = variation.spacing.unwrap_or_default().clamp(least, least.max(1e6));
        let is_on = |value: &f64| *value > 0.0;
        let limits = [
            own.slope_from,
            own.slope_to,
            own.height_from,
            own.height_to,
            own.layer.filter(is_on),
            own.clumps.filter(is_on),
        ];
        let rules = || [&entry.pick.near, &entry.pick.clear_of].into_iter().flatten();
        let names_an_entry = |rule: &Proximity| {
            let pattern = NamePattern::new(&rule.pattern);
            layout.entries.iter().any(|other| pattern.matches(&other.pick.prefab))
        };
        let follows = rules().any(names_an_entry);
        let ruled = (follows || limits.iter().any(Option::is_some)).then_some(entry.salt);

        let known = tiers.iter().position(|tier| (tier.spacing, tier.ruled) == (spacing, ruled));
        if known.is_none() {
            let salt = |own: Option<u64>| {
                key_of([region.salt, spacing.to_bits(), own.unwrap_or_default()].map(u64::cast_signed))
            };
            let mut spare = (salt(ruled)..).map(|number| number % ((1 << (64 - 2 * BITS)) - 1) + 1);
            tiers.push(Tier {
                entries: Vec::new(),
                bidders: Vec::new(),
                spacing,
                ruled,
                follows,
                dice: layout.dice(Roll::Place, salt(ruled.filter(|_| grows_among_others(entry)))),
                tag: spare.find(|tag| tags.insert(*tag)).unwrap_or(1),
                widest: 0.0,
                reach: 0.0,
                sight: 0.0,
                margin: 0.0,
            });
        }
        let (last, scale) = (tiers.len() - 1, 1.0 + variation.size.unwrap_or_default());
        let (tier, size) = (&mut tiers[known.unwrap_or(last)], models[place].measured.body.own.size());
        let lean = size.y * variation.tilt.unwrap_or_default().to_radians().sin();
        let reach = if is_upright(place) { size.with_y(0.0).length() * 0.75 + lean } else { size.length() };
        tier.entries.push(place);
        tier.widest = tier.widest.max(entry.girth.widest() * scale);
        tier.reach = tier.reach.max(reach * scale).max(tier.widest);
        tier.sight = rules().map(|rule| rule.metres + 2.0 * off_centre).fold(tier.sight, f64::max);
    }
    tiers.sort_by(|a, b| (a.follows.cmp(&b.follows)).then(b.spacing.total_cmp(&a.spacing)).then(b.ruled.cmp(&a.ruled)));

    let most = longest_chain(&tiers);
    for place in (0..tiers.len()).rev() {
        let (own, later) = (&tiers[place], &tiers[place + 1..]);
        let needed = later.iter().map(|other| other.margin + other.minds(own)).fold(0.0, f64::max);
        (tiers[place].margin, tiers[place].bidders) =
            ((needed + own.minds_itself()).min(most), bidders(layout, own, later));
    }
    tiers
}

/// What is to grow near other props needs places between theirs, and so has a pattern to itself.
fn grows_among_others(entry: &Entry) -> bool {
    entry.pick.near.is_some()
}

/// A clump is all of one entry. Any other rule only says where its entry may grow, and gives it no more than its share.
fn bidders(layout: &Layout, own: &Tier, later: &[Tier]) -> Vec<usize> {
    let keeps_its_places = |place: &usize| {
        let entry = &layout.entries[*place];
        grows_among_others(entry) || entry.pick.variation.clumps.is_some_and(|size| size > 0.0)
    };
    let mut bidders = own.entries.clone();
    if !own.entries.iter().any(keeps_its_places) {
        let rivals = later.iter().filter(|other| other.spacing == own.spacing).flat_map(|other| &other.entries);
        bidders.extend(rivals.filter(|place| !keeps_its_places(place)));
    }
    bidders
}

/// One prop takes another's place, which frees a third's. With many tiers, such chains are followed only this far.
fn longest_chain(tiers: &[Tier]) -> f64 {
    let spacing = tiers.iter().skip(1).map(|tier| tier.spacing).fold(0.0, f64::max);
    let longest = tiers.iter().map(|tier| 2.0 * tier.reach).fold(spacing, f64::max);
    5.0 * longest + 2.0 * tiers.iter().filter(|tier| tier.follows).map(|tier| tier.sight).sum::<f64>()
}

/// How far from a change in the level a place can come to differ.
pub fn influence(tiers: &[Tier]) -> f64 {
    let mut each: Vec<f64> = Vec::new();
    for tier in tiers {
        let direct = tier.reach.max(tier.sight).max(tier.spacing);
        let passed_on = each.iter().zip(tiers).map(|(reached, earlier)| reached + tier.minds(earlier));
        each.push(passed_on.fold(direct, f64::max) + tier.minds_itself());
    }
    let direct = tiers.iter().map(|tier| tier.sight.max(tier.spacing)).fold(0.0, f64::max);
    each.into_iter().fold(0.0, f64::max).min(direct + longest_chain(tiers))
}
