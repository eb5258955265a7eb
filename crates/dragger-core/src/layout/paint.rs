//! The brush. Its candidates are a jittered lattice that is fixed in the world, so a place that is
//! painted twice is offered the same props, and finds them there.

use super::placer::{Placer, miss};
use crate::edit::dice::Dice;
use crate::edit::refused;
use crate::edit::stock::{Model, Stock, unpicked};
use crate::edit::wish::Wish;
use crate::geometry::Bounds;
use crate::geometry::rotation::basis;
use crate::geometry::tolerance::CONTACT;
use crate::level::{Draft, Level, Pick, Plan, Refusal, Settings, Variation, World};
use crate::place::{Site, SurfaceFilter};
use glam::{DMat3, DQuat, DVec2, DVec3, I64Vec2, I64Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Debug;
use std::hash::Hash;

/// The most props that one stroke of the brush adds.
pub const MOST_PAINTED: usize = 20_000;
/// A stroke that has looked at this many places stops too.
const MOST_TRIES: usize = 20 * MOST_PAINTED;
/// The lattice's cell, as a share of the distance between props.
const CELL: f64 = 0.6;
/// The brush is no more cells across than this.
const MOST_CELLS: f64 = 200.0;
const MOST_DABS: f64 = 1000.0;

/// Paints along a line of sites, on the kind of surface that the first is on.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3};
/// use dragger_core::{Mesh, Pick, Prop, PropSet, Settings, Site, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// level.insert_prefab("stone", Prop::new(0, origin).with_mesh(Mesh::cuboid(DVec3::splat(0.3)).into(), origin));
/// let (picks, line) = ([Pick::new("stone", 1.0)], [Site::at(DVec3::ZERO), Site::at(DVec3::X * 10.0)]);
/// let plan = ops::paint(&level, &picks, &line, &Settings::default());
/// assert!(plan.steps.len() > 20);
///
/// level.apply(&plan);
/// assert!(ops::paint(&level, &picks, &line, &Settings::default()).steps.is_empty());
/// ```
pub fn paint<L: Level + ?Sized>(level: &L, picks: &[Pick], line: &[Site], settings: &Settings) -> Plan<L::Id> {
    let Some(first) = line.first() else { return Plan::new("Paint", []) };
    match Painter::new(level, picks, first, settings) {
        Ok(mut painter) => {
            line.iter().for_each(|site| painter.sweep(level, site.point, settings.brush_radius));
            painter.placer.plan
        }
        Err(refusal) => refused("Paint", refusal),
    }
}

/// The dabs that join two points, the last included.
pub fn dabs(from: DVec3, to: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    let count = (from.distance(to) / (0.25 * radius).max(CONTACT)).ceil().clamp(1.0, MOST_DABS);
    (1..=count as u32).map(move |dab| from.lerp(to, f64::from(dab) / count))
}

/// Pivots, filed so that those near a point are found at once.
struct Pivots {
    spacing: f64,
    cells: FxHashMap<I64Vec3, Vec<DVec3>>,
}

impl Pivots {
    fn cell(&self, point: DVec3) -> I64Vec3 {
        (point / (2.0 * self.spacing).max(CONTACT)).floor().as_i64vec3()
    }

    fn add(&mut self, pivot: DVec3) {
        self.cells.entry(self.cell(pivot)).or_default().push(pivot);
    }

    /// Whether one is nearer than both their spacing and another, as seen along `up`.
    fn crowd(&self, point: DVec3, spacing: f64, up: DVec3) -> bool {
        let spacing = spacing.min(self.spacing);
        let is_near = |other: &DVec3| (*other - point).reject_from_normalized(up).length() < spacing;
        let corners = Bounds::around(point, DVec3::splat(spacing)).corners();
        corners.iter().filter_map(|corner| self.cells.get(&self.cell(*corner))).flatten().any(is_near)
    }
}

pub struct Painter<Id> {
    pub placer: Placer<Id>,

    stock: Stock<Id>,
    dice: Dice,
    /// From the world to the lattice's plane.
    flat: DMat3,
    cell: f64,
    last: DVec3,
    tried: FxHashSet<I64Vec2>,
    /// Of each model.
    pivots: Vec<Pivots>,
    /// The level's props that have been looked at for their pivots.
    met: FxHashSet<Id>,
}

impl<Id: Copy + Eq + Hash + Debug> Painter<Id> {
    pub fn new<L: Level<Id = Id> + ?Sized>(
        level: &L,
        picks: &[Pick],
        site: &Site,
        settings: &Settings,
    ) -> Result<Self, Refusal<Id>> {
        let (mut stock, draft) = (Stock::of(level, picks).ok_or(Refusal::Missing)?, Draft::new(level));
        stock.models.iter_mut().for_each(|model| model.variation = model.variation.or_the_brushs(settings));
        let surface = SurfaceFilter::at(site.point, site.up, &World::bare(&draft, settings), unpicked(level, picks))
            .ok_or(Refusal::Unsupported)?;
        let spacing = |model: &Model<Id>| model.variation.spacing.unwrap_or_default();
        let room = |model: &Model<Id>| {
            let (narrow, wide) = model.measured.body.widths(model.measured.footing.side);
            (narrow * wide).sqrt().max(0.25 * wide).max(spacing(model))
        };
        let smallest = stock.models.iter().map(room).fold(f64::INFINITY, f64::min);
        Ok(Self {
            dice: stock.dice(settings),
            flat: basis(surface.up, DVec3::X).transpose(),
            cell: (CELL * smallest).max(2.0 * settings.brush_radius / MOST_CELLS).max(CONTACT),
            last: surface.start.point,
            tried: FxHashSet::default(),
            pivots: stock
                .models
                .iter()
                .map(|model| Pivots { spacing: spacing(model), cells: FxHashMap::default() })
                .collect(),
            met: FxHashSet::default(),
            placer: Placer::new("Paint", stock.title("Stroke"), surface, settings),

            stock,
        })
    }

    /// Moves the brush to a point, and paints all that it passes.
    pub fn sweep<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, to: DVec3, radius: f64) {
        let radius = radius.min(self.cell * MOST_CELLS);
        for centre in dabs(std::mem::replace(&mut self.last, to), to, radius).filter(|centre| centre.is_finite()) {
            if !self.placer.plan.skipped.is_empty() {
                return;
            }
            self.dab(level, centre, radius);
        }
    }

    fn dab<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, centre: DVec3, radius: f64) {
        let draft = Draft::new(level);
        let world = World::bare(&draft, &self.placer.settings);
        let centre = self.placer.surface.under(centre, f64::INFINITY, &world).map_or(centre, |ground| ground.point);
        let widest = self.pivots.iter().map(|pivots| pivots.spacing).fold(0.0, f64::max);
        self.meet(level, Bounds::around(centre, DVec3::splat(radius + 2.0 * widest)));
        let middle = self.flat * centre;
        let [low, high] = [-radius, radius].map(|by| ((middle.xy() + by) / self.cell).floor().as_i64vec2());
        let candidate = |cell: I64Vec2| {
            let mut dice = self.dice.with(cell.to_array());
            let at = (cell.as_dvec2() + DVec2::new(dice.share(), dice.share())) * self.cell;
            (at.distance(middle.xy()) <= radius).then(|| (dice.share(), cell, at, dice))
        };
        let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| I64Vec2::new(x, y)));
        let mut fresh: Vec<(f64, I64Vec2, DVec2, Dice)> =
            cells.filter(|cell| !self.tried.contains(cell)).filter_map(candidate).collect();
        fresh.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, cell, at, dice) in fresh {
            if self.placer.plan.steps.len() >= MOST_PAINTED || self.tried.len() >= MOST_TRIES {
                let limit = Refusal::Limit(self.placer.plan.steps.len());
                return self.placer.take(level, Err(miss(limit, None)));
            }
            self.tried.insert(cell);
            let ground = self.placer.surface.under(self.flat.transpose() * at.extend(middle.z), 2.0 * radius, &world);
            let Settings { brush_min_slope, brush_max_slope, .. } = self.placer.settings;
            let suits = |normal: DVec3| {
                (brush_min_slope..=brush_max_slope).contains(&normal.angle_between(DVec3::Y).to_degrees())
            };
            if let Some(ground) = ground.filter(|ground| suits(ground.normal)) {
                self.plant(level, ground.point, dice);
            }
        }
    }

    /// Files the pivots of the picks' instances in a region.
    fn meet<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, region: Bounds) {
        level.visit_props(&region, &mut |id| {
            let is_its_model = |model: &Model<Id>| level.is_instance(id, &model.name);
            let place = self.met.insert(id).then(|| self.stock.models.iter().position(is_its_model)).flatten();
            if let Some((place, prop)) = place.and_then(|place| Some((place, level.prop(id)?))) {
                self.pivots[place].add(prop.roots[0].transform.translation);
            }
        });
    }

    fn plant<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, point: DVec3, mut dice: Dice) {
        let (place, up) = (dice.choose(self.stock.models.iter().map(|model| model.weight)), self.placer.surface.up);
        let (model, spacing) = (&self.stock.models[place], self.pivots[place].spacing);
        let is_crowded = |point: DVec3| self.pivots.iter().any(|pivots| pivots.crowd(point, spacing, up));
        if is_crowded(point) {
            return;
        }
        let Variation { spin, size, tilt, .. } = model.variation;
        let (spin, scale) =
            (dice.either_way(spin.unwrap_or_default()), 1.0 + dice.either_way(size.unwrap_or_default()));
        let axis = DQuat::from_rotation_y(dice.share() * std::f64::consts::TAU) * DVec3::X;
        let tilt = dice.share().sqrt() * tilt.unwrap_or_default();
        // A spin would lean what hangs on a wall.
        let hangs = up != DVec3::Y && self.placer.settings.hang_wall_props && model.measured.back().is_some();
        let mut wish = Wish { scale, heading: Some(if hangs { 0.0 } else { spin }), ..Wish::at(point) };
        if tilt > 0.0 && up == DVec3::Y {
            let rotation = DQuat::from_axis_angle(axis, tilt.to_radians()) * DQuat::from_rotation_y(spin.to_radians());
            wish = Wish { rotation, heading: None, bedded: true, ..wish };
        }
        if let Some(fit) = self.placer.fit(level, model, &wish).ok().filter(|fit| !is_crowded(fit.placement.pivot)) {
            self.pivots[place].add(fit.placement.pivot);
            self.placer.take(level, Ok(fit));
        }
    }
}
