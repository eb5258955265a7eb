//! Whether an entry grows at one of the pattern's places, and how it stands there.

use super::coverage::Cover;
use super::grower::Grower;
use super::pattern::{Occupant, noise};
use super::spots::Spots;
use super::surroundings::{Neighbour, Surroundings};
use crate::edit::wish::Wish;
use crate::geometry::Ray;
use crate::geometry::tolerance::AGAINST;
use crate::layout::item::Roll;
use crate::level::layout::BedKind;
use crate::level::{Contact, Key, Layout, Target, Variation, World};
use glam::{DQuat, DVec2, DVec3};

/// Flat floors that are further apart than this are different storeys.
pub const STOREY: f64 = 0.5;
/// A clump is where the noise is over this, with a ragged edge of that much.
const CLUMP: f64 = 0.55;
const RAGGED: f64 = 0.1;

pub struct Sower<'a> {
    grower: &'a Grower,
    layout: &'a Layout,
    around: &'a Surroundings,
    world: World<'a, Surroundings>,
    /// For each entry, the instances of its model that are not the layout's own.
    alike: Vec<Spots<&'a Neighbour>>,
}

/// A place where an entry grows.
pub enum Sown {
    Wanted {
        wish: Wish,
        ground: Contact<u32>,
    },
    /// It is left out all the same.
    Fallow,
}

impl<'a> Sower<'a> {
    pub fn new(grower: &'a Grower, around: &'a Surroundings) -> Self {
        let mut alike: Vec<Spots<&Neighbour>> =
            grower.variations.iter().map(|own| Spots::new(own.spacing.unwrap_or_default())).collect();
        for neighbour in &around.neighbours {
            neighbour
                .entries
                .iter()
                .for_each(|&entry| alike[entry].add(grower.coverage.plane.flat(neighbour.pivot), neighbour));
        }
        Self { grower, layout: &grower.layout, around, world: World::bare(around, &grower.layout.settings), alike }
    }

    pub fn sow(&self, key: Key, at: DVec2, occupant: &Occupant) -> Option<Sown> {
        let (layout, entry) = (self.layout, occupant.entry);
        let cover = self.grower.coverage.at(at, |dab| dab.erases.contains(&layout.entries[entry].salt))?;
        let ground = self.ground(at, cover).filter(|ground| self.suits(entry, key, at, ground))?;
        let is_thinned = layout.dice(Roll::Edge, key).share() * layout.settings.brush_soft_edge > cover.depth;
        let is_wanted = !is_thinned
            && layout.keeps(entry, key)
            && !self.grower.taken.contains(&key)
            && !self.is_paved(&ground)
            && !self.is_crowded(entry, at, &ground);
        Some(if is_wanted {
            Sown::Wanted { wish: self.wish(key, occupant, ground.point), ground }
        } else {
            Sown::Fallow
        })
    }

    fn ground(&self, at: DVec2, cover: Cover) -> Option<Contact<u32>> {
        let (bed, start) = (self.layout.bed, self.grower.coverage.plane.beside(cover.near, at));
        let ground = self.around.surface.under(start, f64::INFINITY, &self.world)?;
        let is_level = bed.is_flat && ground.normal.dot(bed.up) > 0.999;
        let most = STOREY + if is_level { 0.0 } else { 2.0 * start.distance(cover.near) };
        (matches!(bed.kind, BedKind::Terrain | BedKind::Plane) || ground.point.distance(start) <= most)
            .then_some(ground)
    }

    fn suits(&self, entry: usize, key: Key, at: DVec2, ground: &Contact<u32>) -> bool {
        let Variation { slope_from, slope_to, height_from, height_to, layer, clumps, .. } =
            self.grower.variations[entry];
        let is_between = |value: f64, from: Option<f64>, to: Option<f64>| from <= Some(value) && Some(value) <= to;
        let shows =
            |_| matches!(ground.target, Target::Prop(terrain) if self.around.on_their_layer.contains(&(key, terrain)));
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
    fn is_paved(&self, ground: &Contact<u32>) -> bool {
        let down = Ray::new(ground.point + DVec3::Y * STOREY, DVec3::NEG_Y);
        !self.around.paving.is_empty()
            && !self.layout.bed.is_an_object()
            && self
                .world
                .cast_ray(&down, STOREY + AGAINST, |solid| self.around.paving.contains(&solid.prop()))
                .is_some()
    }

    /// Whether an instance of its model that is not the layout's own is nearer than its spacing, on this side of the surface.
    fn is_crowded(&self, entry: usize, at: DVec2, ground: &Contact<u32>) -> bool {
        let (spacing, from) =
            (self.grower.variations[entry].spacing.unwrap_or_default(), ground.point + ground.normal * AGAINST);
        self.alike[entry].any(at, spacing, |other, distance| {
            let is_hidden = || {
                let sight = Ray::new(from, other.middle - from);
                self.world.cast_ray(&sight, 1.0, |solid| self.around.surface.includes(solid)).is_some()
            };
            let height = (other.middle - from).dot(self.layout.bed.up).abs();
            distance < spacing
                && height <= spacing + self.grower.species[entry].bounds.size().length()
                && Target::Prop(other.number) != ground.target
                && !is_hidden()
        })
    }

    fn wish(&self, key: Key, occupant: &Occupant, point: DVec3) -> Wish {
        let (Variation { spin, tilt, .. }, up) = (self.grower.variations[occupant.entry], self.layout.bed.up);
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
            && self.grower.models[occupant.entry].measured.back().is_some();
        Wish { heading: Some(if hangs { 0.0 } else { spin }), ..wish }
    }
}
