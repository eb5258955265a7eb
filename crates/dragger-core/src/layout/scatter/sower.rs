//! Whether an entry grows at one of the pattern's places, and how it stands there.

use super::Claim;
use super::coverage::{Cover, Coverage};
use super::pattern::{Occupant, noise};
use crate::edit::wish::Wish;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Ray};
use crate::layout::item::{Item, Roll};
use crate::layout::placer::Placer;
use crate::level::layout::BedKind;
use crate::level::{Contact, Draft, Key, Layout, Level, Target, Variation, World};
use glam::{DQuat, DVec2, DVec3};
use rustc_hash::FxHashSet;

/// Flat floors that are further apart than this are different storeys.
pub const STOREY: f64 = 0.5;
/// A clump is where the noise is over this, with a ragged edge of that much.
const CLUMP: f64 = 0.55;
const RAGGED: f64 = 0.1;

pub struct Sower<'a, L: Level + ?Sized> {
    pub coverage: Coverage<'a>,
    layout: &'a Layout,
    placer: &'a Placer<L::Id>,
    level: &'a Draft<'a, L>,
    world: World<'a, Draft<'a, L>>,
    paving: &'a FxHashSet<L::Id>,
    variations: Vec<Variation>,
}

/// A place where an entry grows.
pub struct Sown {
    /// `None` where it is left out all the same.
    pub item: Option<Item>,
}

impl<'a, L: Level + ?Sized> Sower<'a, L> {
    pub fn new(
        layout: &'a Layout,
        coverage: Coverage<'a>,
        placer: &'a Placer<L::Id>,
        level: &'a Draft<'a, L>,
        paving: &'a FxHashSet<L::Id>,
    ) -> Self {
        let variations = layout.entries.iter().map(|entry| layout.variation(entry)).collect();
        Self { coverage, layout, placer, level, world: World::bare(level, &layout.settings), paving, variations }
    }

    /// How far the largest of an entry reaches.
    pub fn widest(&self, entry: usize) -> f64 {
        self.layout.entries[entry].girth.widest() * (1.0 + self.variations[entry].size.unwrap_or_default())
    }

    pub fn occupant(&self, entries: &[usize], key: Key) -> Occupant<'a> {
        let entry = self.layout.winner(entries, key);
        let scale =
            1.0 + self.layout.dice(Roll::Variation, key).either_way(self.variations[entry].size.unwrap_or_default());
        Occupant { entry, girth: &self.layout.entries[entry].girth, scale }
    }

    pub(super) fn claim(&self, at: DVec2, occupant: Occupant<'a>) -> Claim<'a> {
        let pick = &self.layout.entries[occupant.entry].pick;
        let is_close = pick.near.is_some() && pick.variation.spacing.is_none();
        Claim { at, is_close, spacing: self.variations[occupant.entry].spacing.unwrap_or_default(), occupant }
    }

    pub(super) fn sow(&self, key: Key, claim: &Claim, is_wanted: &dyn Fn(&Item) -> bool) -> Option<Sown> {
        let (layout, entry) = (self.layout, claim.occupant.entry);
        let cover = self.coverage.at(claim.at, |dab| dab.erases.contains(&layout.entries[entry].salt))?;
        let ground = self.ground(claim.at, cover).filter(|ground| self.suits(entry, key, claim.at, ground))?;
        let is_thinned = layout.dice(Roll::Edge, key).share() * layout.settings.brush_soft_edge > cover.depth;
        let item = (!is_thinned && layout.keeps(entry, key))
            .then(|| Item::new(key, entry, self.wish(key, &claim.occupant, ground.point)));
        Some(Sown {
            item: item.filter(|item| {
                is_wanted(item) && !self.is_paved(&ground) && !self.is_crowded(entry, &ground, claim.spacing)
            }),
        })
    }

    fn ground(&self, at: DVec2, cover: Cover) -> Option<Contact<L::Id>> {
        let (bed, start) = (self.layout.bed, self.coverage.plane.beside(cover.near, at));
        let ground = self.placer.surface.under(start, f64::INFINITY, &self.world)?;
        let is_level = bed.is_flat && ground.normal.dot(bed.up) > 0.999;
        let most = STOREY + if is_level { 0.0 } else { 2.0 * start.distance(cover.near) };
        (matches!(bed.kind, BedKind::Terrain | BedKind::Plane) || ground.point.distance(start) <= most)
            .then_some(ground)
    }

    fn suits(&self, entry: usize, key: Key, at: DVec2, ground: &Contact<L::Id>) -> bool {
        let Variation { slope_from, slope_to, height_from, height_to, layer, clumps, .. } = self.variations[entry];
        let is_between = |value: f64, from: Option<f64>, to: Option<f64>| from <= Some(value) && Some(value) <= to;
        let shows = |layer: f64| matches!(ground.target, Target::Prop(terrain) if self.level.top_layer(terrain, ground.point) == Some(layer as usize - 1));
        let is_in_a_clump = |size: f64| {
            let hump = noise(self.layout.dice(Roll::Clumps, self.layout.entries[entry].salt), at / size);
            hump > CLUMP + RAGGED * self.layout.dice(Roll::Clumps, key).share()
        };
        is_between(ground.normal.angle_between(DVec3::Y).to_degrees(), slope_from, slope_to)
            && is_between(ground.point.y, height_from, height_to)
            && layer.filter(|layer| *layer >= 1.0).is_none_or(shows)
            && clumps.filter(|size| *size >= AGAINST).is_none_or(is_in_a_clump)
    }

    /// Paving may be too thin for anything to be inside it.
    fn is_paved(&self, ground: &Contact<L::Id>) -> bool {
        let down = Ray::new(ground.point + DVec3::Y * STOREY, DVec3::NEG_Y);
        !self.paving.is_empty()
            && !self.layout.bed.is_an_object()
            && self.world.cast_ray(&down, STOREY + AGAINST, |solid| self.paving.contains(&solid.prop())).is_some()
    }

    /// Whether an instance of its model that is not the layout's own is nearer than its spacing, on this side of the surface.
    fn is_crowded(&self, entry: usize, ground: &Contact<L::Id>, spacing: f64) -> bool {
        let (surface, from, mut found) = (&self.placer.surface, ground.point + ground.normal * AGAINST, false);
        let is_near = |id: L::Id| {
            let (pivot, middle) = (self.level.prop(id)?.roots[0].transform.translation, self.level.bounds(id).centre());
            let is_hidden =
                || self.world.cast_ray(&Ray::new(from, middle - from), 1.0, |solid| surface.includes(solid)).is_some();
            Some((pivot - from).reject_from_normalized(surface.up).length() < spacing && !is_hidden())
        };
        self.level.visit_props(&Bounds::around(from, DVec3::splat(spacing)), &mut |id| {
            let is_alike = || !surface.excludes(id) && self.level.is_instance(id, &self.placer.models[entry].name);
            found = found || (Target::Prop(id) != ground.target && is_alike() && is_near(id) == Some(true));
        });
        found
    }

    fn wish(&self, key: Key, occupant: &Occupant, point: DVec3) -> Wish {
        let (Variation { spin, tilt, .. }, up) = (self.variations[occupant.entry], self.layout.bed.up);
        let mut dice = self.layout.dice(Roll::Variation, key).with([1]);
        let (spin, axis) = (
            dice.either_way(spin.unwrap_or_default()),
            DQuat::from_rotation_y(dice.share() * std::f64::consts::TAU) * DVec3::X,
        );
        let (tilt, wish) =
            (dice.share().sqrt() * tilt.unwrap_or_default(), Wish { scale: occupant.scale, ..Wish::at(point) });
        if tilt > 0.0 && up == DVec3::Y {
            let rotation = DQuat::from_axis_angle(axis, tilt.to_radians()) * DQuat::from_rotation_y(spin.to_radians());
            return Wish { rotation, bedded: true, ..wish };
        }
        // A spin would lean what hangs on a wall.
        let hangs = up != DVec3::Y
            && self.layout.settings.hang_wall_props
            && self.placer.models[occupant.entry].measured.back().is_some();
        Wish { heading: Some(if hangs { 0.0 } else { spin }), ..wish }
    }
}
