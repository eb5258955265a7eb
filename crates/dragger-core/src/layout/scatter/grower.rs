//! What every thread knows of the scatter that is being laid.

use super::Field;
use super::coverage::{Coverage, Patch, grown, overlap, union};
use super::pattern::Occupant;
use super::sower::STOREY;
use super::tiers::{Tier, tiers};
use crate::edit::stock::Model;
use crate::geometry::Bounds;
use crate::layout::entry::girth;
use crate::layout::item::Roll;
use crate::level::layout::Girth;
use crate::level::packed::box_of;
use crate::level::pick::{HIGHEST, NamePattern};
use crate::level::{Identity, Key, KnownPoses, Layout, Proximity, RestOn, Variation};
use glam::{DVec2, DVec3};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// A cell holds at least about this many places.
const PLACES_IN_A_CELL: f64 = 1000.0;
const LARGEST_CELL: f64 = 4096.0;

pub struct Grower {
    pub layout: Layout,
    pub coverage: Coverage,
    pub tiers: Vec<Tier>,
    /// One of each for each entry.
    pub models: Vec<Model<u32>>,
    pub variations: Vec<Variation>,
    pub species: Vec<Species>,
    pub rules: Vec<Rule>,
    /// The places that the brush has made where the pattern had none.
    pub dab_places: Vec<(Key, DVec2)>,
    /// The keys that hand edits have taken.
    pub taken: FxHashSet<Key>,
    pub known: KnownPoses,
    /// How far any member reaches from its place.
    pub reach: f64,
    /// The side of a cell of packed members, in metres.
    pub cell_size: f64,
    /// All that is covered, and a box with all that it can rest on or meet.
    all: Option<Patch>,
    surface: Bounds,
}

/// What is worked out once for an entry.
pub struct Species {
    /// That of its model as it now is. The entry's own only keeps the places.
    pub girth: Girth,
    /// From its pivot.
    pub bounds: Bounds,
    /// It goes straight down into the ground.
    pub is_rooted: bool,
    /// It changes with anything but the ground that its poses depend on.
    pub fingerprint: u64,
    /// Its rules, and those that are about it, by their places.
    pub near: Option<usize>,
    pub clear_of: Option<usize>,
    pub named_by: Vec<usize>,
}

pub struct Rule {
    pattern: NamePattern,
    pub metres: f64,
}

impl Grower {
    pub fn new<Id: Identity>(field: &Field<Id>) -> Self {
        let (layout, up) = (field.layout, field.layout.bed.up);
        let numbered = |Model { name, weight, measured }: &Model<Id>| Model {
            name: name.clone(),
            weight: *weight,
            measured: measured.clone().renamed(u32::MAX),
        };
        let models: Vec<Model<u32>> = field.placer.models.iter().map(numbered).collect();
        let (mut rules, mut species, settings) = (Vec::new(), Vec::new(), format!("{:?}", layout.settings));
        for (Model { measured, .. }, entry) in models.iter().zip(&layout.entries) {
            let mut listed = |rule: &Proximity| {
                rules.push(Rule { pattern: NamePattern::new(&rule.pattern), metres: rule.metres });
                rules.len() - 1
            };
            let (profile, settings_in_force) = (measured.prop.profile, measured.prop.profile.apply(&layout.settings));
            let shapes = measured.prop.roots[0].parts().map(|part| part.fingerprint());
            species.push(Species {
                girth: girth(measured, up),
                bounds: box_of(&measured.prop),
                is_rooted: up == DVec3::Y
                    && measured.is_bedded()
                    && settings_in_force.rest_on == RestOn::Shape
                    && !settings_in_force.surface_align
                    && profile.min_slope.or(profile.max_slope).is_none(),
                fingerprint: shapes
                    .fold(FxBuildHasher.hash_one((&settings, format!("{profile:?}"))), u64::wrapping_add),
                near: entry.pick.near.as_ref().map(&mut listed),
                clear_of: entry.pick.clear_of.as_ref().map(&mut listed),
                named_by: Vec::new(),
            });
        }
        for (species, entry) in species.iter_mut().zip(&layout.entries) {
            species.named_by = rules_about(&rules, &entry.pick.prefab);
        }
        let (coverage, tiers) =
            (Coverage::new(field.region, up), tiers(layout, field.region, &models, |entry| species[entry].is_rooted));
        let densest = tiers.iter().map(Tier::density).fold(0.0, f64::max);
        let dabs = field.region.dabs.iter().zip(0..).filter(|(dab, _)| dab.is_a_place);
        let own = layout.shape.bounds();
        let depth = if up == DVec3::Y { HIGHEST } else { STOREY + own.size().length() + 2.0 * layout.reach() };
        Self {
            layout: layout.clone(),
            variations: layout.entries.iter().map(|entry| layout.variation(entry)).collect(),
            dab_places: dabs.map(|(dab, key)| (key, coverage.plane.flat(dab.centre))).collect(),
            taken: field.taken.clone(),
            known: field.level.known_poses().cloned().unwrap_or_default(),
            cell_size: (PLACES_IN_A_CELL / densest).sqrt().log2().ceil().exp2().min(LARGEST_CELL),
            reach: layout.reach(),
            all: coverage.patches().into_iter().reduce(union),
            surface: own.grown(depth),
            coverage,
            tiers,
            models,
            species,
            rules,
        }
    }

    /// The rules whose patterns a name matches.
    pub fn rules_about(&self, name: &str) -> Vec<usize> {
        rules_about(&self.rules, name)
    }

    /// The part of a patch that may be covered.
    pub fn clipped(&self, patch: Patch) -> Option<Patch> {
        overlap(patch, self.all?)
    }

    /// A box with all that can make a difference to a patch.
    pub fn column(&self, patch: Patch) -> Bounds {
        let minded = |tier: &Tier| {
            Some(grown(self.clipped(grown(patch, tier.margin))?, (2.0 * tier.reach).max(tier.sight).max(tier.spacing)))
        };
        self.coverage.plane.column(self.tiers.iter().filter_map(minded).fold(patch, union), &self.surface)
    }

    pub fn occupant(&self, entries: &[usize], key: Key) -> Occupant<'_> {
        let entry = self.layout.winner(entries, key);
        let scale =
            1.0 + self.layout.dice(Roll::Variation, key).either_way(self.variations[entry].size.unwrap_or_default());
        Occupant { entry, girth: &self.layout.entries[entry].girth, scale }
    }
}

fn rules_about(rules: &[Rule], name: &str) -> Vec<usize> {
    (0..rules.len()).filter(|&rule| rules[rule].pattern.matches(name)).collect()
}
