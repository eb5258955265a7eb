//! A copy of what is round one patch of scatter, for another thread. Its props are known by numbers.

use super::Field;
use super::coverage::{Patch, grown, squares};
use super::grower::Grower;
use super::pattern::{CELL, Place};
use crate::geometry::{Bounds, Hit, Ray, Solid};
use crate::layout::side_by_side::Numbering;
use crate::level::{Identity, Key, Scene, SolidSet};
use crate::place::SurfaceFilter;
use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

pub struct Surroundings {
    pub surface: SurfaceFilter<u32>,
    pub paving: FxHashSet<u32>,
    /// The props that a rule or a spacing is about.
    pub neighbours: Vec<Neighbour>,
    /// The places where a terrain shows the layer that their entry wants.
    pub on_their_layer: FxHashSet<(Key, u32)>,
    obstacles: FxHashSet<u32>,
    list: Vec<Solid<u32>>,
    /// Their trees are built by the thread that uses them.
    solids: OnceLock<SolidSet<u32>>,
    ground: OnceLock<SolidSet<u32>>,
}

pub struct Neighbour {
    pub number: u32,
    pub pivot: DVec3,
    pub middle: DVec3,
    /// The entries that it is an instance of.
    pub entries: Vec<usize>,
    /// The rules whose patterns its name matches.
    pub rules: Vec<usize>,
}

impl Surroundings {
    /// With the level's id for each number.
    pub fn of<Id: Identity>(field: &Field<Id>, grower: &Grower, patch: Patch) -> (Self, Vec<Id>) {
        let (level, surface) = (field.level, &field.placer.surface);
        let mut numbering = Numbering::new();
        let (mut list, mut obstacles, mut not_ground): (Vec<Solid<u32>>, FxHashSet<u32>, FxHashSet<u32>) =
            Default::default();
        level.visit_shapes(&grower.column(patch), &|_| false, &mut |solid| {
            let (prop, part) = (numbering.of(solid.prop()), numbering.of(solid.part()));
            obstacles.extend(level.is_obstacle(solid).then_some(part));
            not_ground.extend(surface.excludes(solid.prop()).then_some(prop));
            list.push(solid.recast(prop, part, &DAffine3::IDENTITY));
        });
        let (renamed, ids) = (surface.renamed(|id| numbering.of(id), not_ground), numbering.ids);

        let mut boxes: FxHashMap<u32, Bounds> = FxHashMap::default();
        for solid in &list {
            let own = boxes.entry(solid.prop()).or_insert(Bounds::EMPTY);
            *own = own.union(&solid.bounds());
        }
        let neighbour = |(&number, bounds): (&u32, &Bounds)| {
            let (id, models) = (ids[number as usize], &field.placer.models);
            let is_alike = |entry: &usize| !surface.excludes(id) && level.is_instance(id, &models[*entry].name);
            let entries: Vec<usize> = (0..models.len()).filter(is_alike).collect();
            let rules = level.name(id).map_or(Vec::new(), |name| grower.rules_about(name));
            let prop = (!entries.is_empty() || !rules.is_empty()).then(|| level.bare_prop(id))??;
            Some(Neighbour {
                number,
                pivot: prop.roots[0].transform.translation,
                middle: bounds.centre(),
                entries,
                rules,
            })
        };
        let neighbours = boxes.iter().filter_map(neighbour).collect();
        let paving = boxes.keys().copied().filter(|&number| field.paving.contains(&ids[number as usize])).collect();

        let (terrains, mut on_their_layer) = (list.iter().filter(|solid| solid.is_terrain()), FxHashSet::default());
        for terrain in terrains.map(Solid::prop).collect::<FxHashSet<u32>>() {
            let layer_at = |point: DVec3| level.top_layer(ids[terrain as usize], point);
            on_their_layer.extend(places_on_their_layer(grower, patch, layer_at).into_iter().map(|key| (key, terrain)));
        }
        (
            Self {
                surface: renamed,
                paving,
                neighbours,
                on_their_layer,
                obstacles,
                list,
                solids: OnceLock::new(),
                ground: OnceLock::new(),
            },
            ids,
        )
    }

    /// The solids of the layout's surface whose boxes meet a region.
    pub fn ground_in(&self, region: &Bounds) -> Vec<&Solid<u32>> {
        let ground = self.ground.get_or_init(|| {
            SolidSet::of(self.list.iter().filter(|solid| self.surface.includes(solid)).cloned().collect())
        });
        ground.near(region).map(|(_, solid)| solid).collect()
    }

    fn solids(&self) -> &SolidSet<u32> {
        self.solids.get_or_init(|| SolidSet::of(self.list.clone()))
    }
}

/// Only the level's own thread can read a terrain's layers, so every place that may want one is asked about.
fn places_on_their_layer(grower: &Grower, patch: Patch, layer_at: impl Fn(DVec3) -> Option<usize>) -> Vec<Key> {
    let mut keys = Vec::new();
    for (order, tier) in grower.tiers.iter().enumerate() {
        let Some(layer) = grower.variations[tier.entries[0]].layer.filter(|layer| *layer >= 1.0) else { continue };
        let cells =
            grower.clipped(grown(patch, tier.margin)).into_iter().flat_map(|all| squares(all, CELL * tier.spacing));
        let places = cells.map(|cell| (tier.key(cell), Place::in_cell(cell, tier.dice, tier.spacing).at));
        let shows = |at| layer_at(grower.coverage.plane.beside(DVec3::ZERO, at)) == Some(layer as usize - 1);
        let dabs = grower.dab_places.iter().copied().filter(|_| order == 0);
        keys.extend(places.chain(dabs).filter(|&(_, at)| shows(at)).map(|(key, _)| key));
    }
    keys
}

impl Scene for Surroundings {
    type Id = u32;

    fn cast_ray(&self, ray: &Ray, reach: f64, accept: &dyn Fn(&Solid<u32>) -> bool) -> Option<Hit<'_, u32>> {
        self.solids().cast_ray(ray, reach, accept)
    }

    fn visit_solids<'a>(&'a self, region: &Bounds, visit: &mut dyn FnMut(&'a Solid<u32>)) {
        self.solids().visit_solids(region, visit);
    }

    fn is_obstacle(&self, solid: &Solid<u32>) -> bool {
        !self.obstacles.is_empty() && self.obstacles.contains(&solid.part())
    }
}
