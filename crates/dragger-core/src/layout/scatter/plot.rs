//! Grows one patch of scatter, tier by tier. What grows at a place depends only on what is near it, and never on the order of work.

use super::coverage::{Patch, contains, grown, squares};
use super::grower::Grower;
use super::pattern::{CELL, Occupant, Pattern};
use super::planter::Planter;
use super::sower::{Sower, Sown};
use super::spots::Spots;
use super::surroundings::Surroundings;
use super::tiers::Tier;
use crate::level::{Key, Refusal, Rested};
use glam::{DVec2, DVec3};

/// A prop that a layout wants, at rest.
#[derive(Clone, Copy, Debug)]
pub struct Sprout {
    pub key: Key,
    pub entry: usize,
    /// The cell that its place is in.
    pub cell: [i64; 2],
    pub rested: Rested,
}

/// What grows in a patch.
#[derive(Debug, Default)]
pub struct Harvest {
    pub sprouts: Vec<Sprout>,
    /// The keys of all its places.
    pub keys: Vec<Key>,
    /// The entries that have lost a place for being near nothing.
    pub lonely: Vec<usize>,
}

/// One of the pattern's places.
#[derive(Clone, Copy)]
struct Seed<'a> {
    key: Key,
    at: DVec2,
    /// Of two in a tier that are in each other's way, the lower stays.
    rank: f64,
    occupant: Occupant<'a>,
}

/// A prop at rest.
#[derive(Clone, Copy)]
struct Plant<'a> {
    seed: Seed<'a>,
    rested: Rested,
    /// Its true shape, round its foot.
    shape: Occupant<'a>,
    foot: DVec3,
    /// No part of it is further than this from where it would be if it were upright.
    lean: f64,
}

/// What the later tiers must mind of an earlier one.
struct Crop<'a> {
    tier: &'a Tier,
    /// Its places, whether or not their props are laid. So less of one entry never brings more of another.
    claims: Spots<Occupant<'a>>,
    plants: Spots<Plant<'a>>,
    /// How far any of those reaches from its foot.
    reach: f64,
}

struct Plot<'a> {
    grower: &'a Grower,
    patch: Patch,
    sower: Sower<'a>,
    planter: Planter<'a>,
    crops: Vec<Crop<'a>>,
    /// For each rule, the pivots of the props that it is about.
    named: Vec<Spots<DVec3>>,
    harvest: Harvest,
    misses: Vec<Refusal<u32>>,
}

/// What grows in a patch, and why more does not.
pub fn grow(grower: &Grower, around: &Surroundings, patch: Patch) -> (Harvest, Vec<Refusal<u32>>) {
    let mut plot = Plot {
        grower,
        patch,
        sower: Sower::new(grower, around),
        planter: Planter::new(grower, around),
        crops: Vec::new(),
        named: grower.rules.iter().map(|rule| Spots::new(rule.metres)).collect(),
        harvest: Harvest::default(),
        misses: Vec::new(),
    };
    around.neighbours.iter().for_each(|neighbour| plot.name(&neighbour.rules, neighbour.pivot));
    if let Some(first) = grower.tiers.first() {
        for &(key, at) in grower.dab_places.iter().filter(|(_, at)| contains(grown(patch, first.margin), *at)) {
            plot.raise(first, &[Seed { key, at, rank: 0.0, occupant: grower.occupant(&first.entries, key) }]);
        }
    }
    grower.tiers.iter().for_each(|tier| plot.raise(tier, &seeds(grower, tier, grown(patch, tier.margin))));
    (plot.harvest, plot.misses)
}

fn seeds<'a>(grower: &'a Grower, tier: &Tier, patch: Patch) -> Vec<Seed<'a>> {
    let occupant = |cell| grower.occupant(&tier.entries, tier.key(cell));
    let Some(patch) = grower.clipped(patch) else { return Vec::new() };
    let mut pattern = Pattern::new(tier.dice, tier.spacing, tier.widest, patch, occupant);
    let seed = |cell| {
        let place = Some(pattern.place(cell)).filter(|place| grower.coverage.may_have(place.at))?;
        let (key, occupant) = (tier.key(cell), pattern.occupant(cell)?);
        let is_its_share =
            tier.bidders.len() == tier.entries.len() || grower.layout.winner(&tier.bidders, key) == occupant.entry;
        is_its_share.then_some(Seed { key, at: place.at, rank: place.rank, occupant })
    };
    squares(patch, CELL * tier.spacing).filter_map(seed).collect()
}

impl<'a> Plot<'a> {
    fn raise(&mut self, tier: &'a Tier, seeds: &[Seed<'a>]) {
        let (grower, plane) = (self.grower, self.grower.coverage.plane);
        let is_the_last = grower.tiers.last().is_some_and(|last| std::ptr::eq(last, tier)) && seeds.len() > 1;
        let mut crop = Crop {
            tier,
            claims: Spots::new(tier.spacing.max(tier.widest)),
            plants: Spots::new(tier.reach.max(tier.spacing)),
            reach: 0.0,
        };
        let mut plants: Vec<Plant> = Vec::new();
        for seed in seeds {
            self.harvest.keys.extend(contains(self.patch, seed.at).then_some(seed.key));
            let sown = (!self.is_claimed(seed)).then(|| self.sower.sow(seed.key, seed.at, &seed.occupant)).flatten();
            if sown.is_some() && !is_the_last && !tier.follows {
                crop.claims.add(seed.at, seed.occupant);
            }
            plants.extend(sown.and_then(|sown| self.plant(seed, sown)));
        }

        // Each gives way to those of a lower rank that have come this far, whether or not they stay.
        let mut rivals: Spots<&Plant> = Spots::new(tier.reach.max(tier.spacing));
        plants.iter().for_each(|plant| rivals.add(plane.flat(plant.foot), plant));
        crop.reach = plants.iter().map(Plant::reach).fold(0.0, f64::max);
        let stays = |plant: &&Plant| {
            let is_in_the_way =
                |other: &&Plant, distance: f64| other.seed.rank < plant.seed.rank && self.meet(plant, other, distance);
            !rivals.any(plane.flat(plant.foot), plant.reach() + crop.reach, is_in_the_way)
                && !self.is_too_near_its_kind(plant, &rivals)
        };
        for plant in plants.iter().filter(stays).collect::<Vec<&Plant>>() {
            let Seed { key, at, occupant: Occupant { entry, .. }, .. } = plant.seed;
            self.name(&grower.species[entry].named_by, plant.rested.pose.position);
            if !is_the_last {
                crop.plants.add(plane.flat(plant.foot), *plant);
            }
            if contains(self.patch, at) {
                let cell = (at / grower.cell_size).floor().as_i64vec2().to_array();
                self.harvest.sprouts.push(Sprout { key, entry, cell, rested: plant.rested });
            }
        }
        self.crops.push(crop);
    }

    /// Whether a place is too near one of an earlier tier.
    fn is_claimed(&self, seed: &Seed) -> bool {
        let (own, spacing) = (&seed.occupant, |entry: usize| self.grower.variations[entry].spacing.unwrap_or_default());
        let pick = &self.grower.layout.entries[own.entry].pick;
        // What is to grow near others keeps no spacing from them, unless it has one of its own.
        let kept = if pick.near.is_some() && pick.variation.spacing.is_none() { 0.0 } else { spacing(own.entry) };
        self.crops.iter().any(|crop| {
            let furthest = kept.min(crop.tier.spacing).max(own.widest() + crop.tier.widest);
            crop.claims.any(seed.at, furthest, |other, distance| {
                distance < kept.min(spacing(other.entry)) || own.touches(other, distance)
            })
        })
    }

    /// A prop at rest, if it keeps to its rules and is clear of all but its own tier.
    fn plant(&mut self, seed: &Seed<'a>, sown: Sown) -> Option<Plant<'a>> {
        let Sown::Wanted { wish, ground } = sown else { return None };
        let (entry, is_own) = (seed.occupant.entry, contains(self.patch, seed.at));
        let (species, measured) = (&self.grower.species[entry], &self.grower.models[entry].measured);
        let (foot, size) = (measured.foot(measured.footing.side), species.girth.height.hypot(species.girth.widest()));
        // Most that break a rule can be told before they have a pose.
        self.obeys(entry, wish.point, (foot.length() + 2.0 * size) * wish.scale).then_some(())?;
        let rested = match self.planter.plant(entry, &wish, &ground) {
            Ok(rested) => rested,
            Err(refusal) => {
                self.misses.extend(is_own.then_some(refusal));
                return None;
            }
        };
        let plant = Plant {
            seed: *seed,
            rested,
            shape: Occupant { girth: &species.girth, ..seed.occupant },
            foot: rested.transform().transform_point3(foot + measured.up() * measured.sink()),
            lean: (rested.pose.turn * measured.up()).distance(self.grower.layout.bed.up) * size * wish.scale
                + measured.sink().abs(),
        };
        let at = self.grower.coverage.plane.flat(plant.foot);
        let is_inside = |crop: &Crop| {
            crop.plants.any(at, plant.reach() + crop.reach, |other, distance| self.meet(&plant, other, distance))
        };
        let has_room = !self.crops.iter().any(is_inside);
        (has_room && self.obeys(entry, rested.pose.position, 0.0)).then_some(plant)
    }

    fn meet(&self, own: &Plant, other: &Plant, distance: f64) -> bool {
        let rise = (other.foot - own.foot).dot(self.grower.layout.bed.up);
        own.shape.may_touch(&other.shape, distance, rise, own.lean + other.lean)
            && self.planter.meet(own.shape.entry, &own.rested, other.shape.entry, &other.rested)
    }

    fn name(&mut self, rules: &[usize], pivot: DVec3) {
        rules.iter().for_each(|&rule| self.named[rule].add(self.grower.coverage.plane.flat(pivot), pivot));
    }

    /// Whether a pivot keeps to its entry's rules about other props, give or take some metres.
    fn obeys(&mut self, entry: usize, pivot: DVec3, slack: f64) -> bool {
        let (grower, species) = (self.grower, &self.grower.species[entry]);
        let has = |rule: usize, slack: f64| {
            let metres = grower.rules[rule].metres + slack;
            // What is on another storey does not count.
            let is_level = |other: &DVec3, _| (*other - pivot).dot(grower.layout.bed.up).abs() <= metres + grower.reach;
            metres >= 0.0 && self.named[rule].any(grower.coverage.plane.flat(pivot), metres, is_level)
        };
        let (is_near, is_clear) =
            (species.near.is_none_or(|rule| has(rule, slack)), species.clear_of.is_none_or(|rule| !has(rule, -slack)));
        if !is_near && !self.harvest.lonely.contains(&entry) {
            self.harvest.lonely.push(entry);
        }
        is_near && is_clear
    }

    /// An entry may be told to keep clear of itself.
    fn is_too_near_its_kind(&self, plant: &Plant, rivals: &Spots<&Plant>) -> bool {
        let (species, plane) = (&self.grower.species[plant.shape.entry], &self.grower.coverage.plane);
        let Some(rule) = species.clear_of.filter(|rule| species.named_by.contains(rule)) else { return false };
        let (metres, pivot) = (self.grower.rules[rule].metres, plant.rested.pose.position);
        rivals.any(plane.flat(plant.foot), metres + 4.0 * pivot.distance(plant.foot), |other, _| {
            other.seed.rank < plant.seed.rank
                && plane.flat(other.rested.pose.position).distance(plane.flat(pivot)) <= metres
        })
    }
}

impl Plant<'_> {
    fn reach(&self) -> f64 {
        self.shape.widest() + self.lean
    }
}
