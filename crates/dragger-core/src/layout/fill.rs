//! A rectangle of tiles, on a floor or on a wall.

use super::item::{Give, Item, Wanted, key_of};
use super::placer::Placer;
use super::relay::lay;
use crate::edit::refused;
use crate::edit::stock::{Model, Stock};
use crate::edit::wish::Wish;
use crate::geometry::rotation::{basis, between, nearest_axis, tidy_direction};
use crate::geometry::tolerance::AGAINST;
use crate::geometry::{Bounds, Solid};
use crate::level::body::Side;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Draft, Kind, Layout, Level, MeasuredProp, Pick, Plan, Refusal, Settings, Shape, Tiling, World};
use crate::place::{Site, SurfaceFilter};
use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

/// The most tiles in one fill.
pub const MOST_TILES: usize = 10_000;

/// Covers the rectangle from a site to the opposite corner with tiles, edge to edge. They line up with
/// any that are there already, which are skipped, and else with the grid if the site snaps.
pub fn fill<L: Level + ?Sized>(level: &L, picks: &[Pick], from: &Site, to: DVec3, settings: &Settings) -> Plan<L::Id> {
    describe(level, picks, from, to, settings)
        .map_or_else(|refusal| refused("Fill", refusal), |tiles| lay(level, None, tiles).named("Fill"))
}

/// Some models as they lie on one surface.
struct Tiles<'a, Id> {
    models: &'a [Model<Id>],
    axes: DMat3,
    on_floor: bool,
    heading: f64,
}

impl<Id: Copy> Tiles<'_, Id> {
    /// The turn that lays a model on the surface.
    fn laid(&self, model: &Model<Id>) -> Wish {
        let body = &model.measured.body;
        let thinnest = Side { axis: body.own.size().min_position(), sign: 1.0 };
        let side = if self.on_floor {
            model.measured.footing.side
        } else {
            model.measured.back().filter(|_| !model.measured.is(Kind::Tiles)).unwrap_or(thinnest)
        };
        // Its own X runs across, unless that is the side that it lies on.
        let across = if side.axis == 0 { body.up(Side::BOTTOM).cross(body.up(side)) } else { body.axes.x_axis };
        let rotation = DQuat::from_axis_angle(self.axes.z_axis, self.heading.to_radians())
            * between(basis(body.up(side), across), self.axes);
        Wish { rotation, side: Some(side), may_tip: self.on_floor, ..Wish::at(DVec3::ZERO) }
    }

    fn shape(&self, model: &Model<Id>) -> MeasuredProp<Id> {
        self.laid(model).shape(model)
    }

    fn size_of(&self, measured: &MeasuredProp<Id>) -> DVec3 {
        (self.axes.transpose() * measured.body.axes).abs() * measured.pitch()
    }

    /// From one tile to the next. Hexagons lie in staggered rows, and also give the axis that their points are on.
    fn cell(&self) -> (DVec3, Option<usize>) {
        let mut cell =
            self.models.iter().map(|model| self.size_of(&self.shape(model))).fold(DVec3::splat(AGAINST), DVec3::max);
        let are_hexagons = self.on_floor && self.models.iter().all(|model| model.measured.description.is_a_hexagon);
        let pointed = are_hexagons.then(|| cell.xy().max_position());
        pointed.into_iter().for_each(|axis| cell[axis] *= 0.75);
        (cell, pointed)
    }

    fn are_of_a_kit(&self) -> bool {
        self.models.first().is_some_and(|model| model.measured.prop.is_kit())
    }
}

fn is_a_tile<L: Level + ?Sized>(level: &L, models: &[Model<L::Id>], solid: &Solid<L::Id>) -> bool {
    let is_it = |model: &Model<L::Id>| {
        model.measured.body.own.size().abs_diff_eq(solid.size(), AGAINST)
            || level.is_instance(solid.prop(), &model.name)
    };
    models.iter().any(is_it)
}

pub fn describe<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    from: &Site,
    to: DVec3,
    settings: &Settings,
) -> Result<Layout, Refusal<L::Id>> {
    let (draft, models) = (Draft::new(level), Stock::of(level, picks).ok_or(Refusal::Missing)?.models);
    let world = World::bare(&draft, settings);
    let surface = SurfaceFilter::at(from.point, from.up, &world, |solid| {
        !is_a_tile(level, &models, solid) && !draft.is_scattered(solid.prop())
    })
    .or_else(|| SurfaceFilter::at(from.point, from.up, &world, |_| true))
    .ok_or(Refusal::Unsupported)?;
    let mut tiles =
        Tiles { models: &models, axes: DMat3::IDENTITY, on_floor: surface.up == DVec3::Y, heading: from.heading };
    tiles.axes = surface_axes(&surface, tiles.are_of_a_kit());

    let (normal, reach) = (tiles.axes.z_axis, tiles.cell().0);
    let is_in_plane =
        |solid: &&Solid<L::Id>| (solid.bounds().centre() - from.point).dot(normal).abs() <= reach.z + AGAINST;
    let near = world.solids(&Bounds::of([from.point, to]).grown(reach.max_element())).into_iter().filter(is_in_plane);
    let distance = |solid: &&Solid<L::Id>| solid.bounds().centre().distance(from.point);
    let nearest =
        near.filter(|solid| is_a_tile(level, &models, solid)).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let neighbour = nearest.and_then(|solid| level.prop(solid.prop())).map(MeasuredProp::standing);
    if let Some(tile) = neighbour.as_ref().filter(|_| tiles.cell().1.is_none()) {
        let along = tile.body.axes.col(nearest_axis(&tile.body.axes, tiles.axes.x_axis));
        tiles.axes = basis(normal, tidy_direction(along * along.dot(tiles.axes.x_axis).signum()));
    }

    let ((cell, pointed), axes) = (tiles.cell(), tiles.axes);
    let flat = |point: DVec3| (axes.transpose() * (point - surface.frame.origin)).xy();
    let grid =
        (settings.grid_snap && from.snap_distance.is_some() && settings.grid_size > 0.0).then_some(settings.grid_size);
    let snapped = |value: f64| grid.map_or(value, |grid| round_to_grid(value, grid));
    let (start, mut is_staggered) = (flat(from.point), false);
    let corner = match &neighbour {
        Some(tile) => {
            let middle = flat(tile.body.pivot + middle_of_its_cell(tile));
            // One that lies the other way is met at the edge that the fill goes on from.
            let size = if pointed.is_some() { cell.xy() } else { tiles.size_of(tile).xy() };
            let edge = middle + (0.5 * size).copysign(flat(to) - middle);
            let corner = edge + ((start - edge) / cell.xy()).round() * cell.xy();
            is_staggered =
                pointed.is_some_and(|axis| ((middle - corner)[axis] / cell[axis]).floor().rem_euclid(2.0) == 1.0);
            corner
        }
        None => {
            // Kit pieces meet the grid by their pivots.
            let to_pivot = cell.xy() * 0.5 - (axes.transpose() * middle_of_its_cell(&tiles.shape(&models[0]))).xy();
            let offset = if tiles.are_of_a_kit() { to_pivot } else { DVec2::ZERO };
            (start + offset).map(snapped) - offset
        }
    };
    let mut origin = surface.start.point + axes * (corner - flat(surface.start.point)).extend(0.0);
    if tiles.are_of_a_kit() && tiles.on_floor {
        origin.y = neighbour.map_or_else(|| snapped(surface.start.point.y), |tile| tile.body.pivot.y);
    }
    let tiling = Tiling { corners: [origin, to], heading: from.heading, origin, axes, is_staggered };
    Layout::new(level, Shape::Fill(tiling), picks, surface.bed(), settings)
}

pub(super) fn items<L: Level + ?Sized>(
    layout: &Layout,
    tiling: &Tiling,
    placer: &Placer<L::Id>,
    level: &Draft<L>,
) -> Wanted<L::Id> {
    let (&Tiling { corners, heading, origin, axes, is_staggered }, entries) = (tiling, layout.entries_in_use());
    let tiles = Tiles { models: &placer.models, axes, on_floor: layout.bed.up == DVec3::Y, heading };
    let ((cell, pointed), world) = (tiles.cell(), World::bare(level, &layout.settings));
    let [start, end] = corners.map(|corner| (axes.transpose() * (corner - origin)).xy() / cell.xy());
    let (first, counts) = (start.round(), (end - start.round()).abs().round().max(DVec2::ONE));
    let (step, is_kit) = (DVec2::ONE.copysign(end - first), tiles.are_of_a_kit() && tiles.on_floor);
    let shapes: Vec<MeasuredProp<L::Id>> = placer.models.iter().map(|model| tiles.shape(model)).collect();
    let item = |place: DVec2| {
        let index = (first + step * (place + 0.5)).floor();
        let mut middle = (index + 0.5) * cell.xy();
        if let Some(axis) = pointed {
            middle[1 - axis] += 0.5 * cell[1 - axis] * (index[axis] + f64::from(is_staggered)).rem_euclid(2.0);
        }
        let key = key_of(index.as_i64vec2().to_array());
        let entry = layout.winner(&entries, key);
        let (shape, mut wish) =
            (&shapes[entry], Wish { point: origin + axes * middle.extend(0.0), ..tiles.laid(&placer.models[entry]) });
        if is_kit {
            (wish.point, wish.is_exact) = ((wish.point - middle_of_its_cell(shape)).with_y(origin.y), true);
        } else if let Some(ground) = placer.surface.under(wish.point, f64::INFINITY, &world).filter(|_| tiles.on_floor)
        {
            // It leans with the ground, where that is not as it was at the first corner.
            let lean = Some(ground.normal)
                .filter(|normal| normal.dot(axes.z_axis) < 1.0 - 1e-9 && layout.settings.surface_align);
            wish.rotation =
                lean.map_or(DQuat::IDENTITY, |normal| DQuat::from_rotation_arc(axes.z_axis, normal)) * wish.rotation;
            wish.point = ground.point;
        }
        let centre =
            if is_kit { wish.point + shape.body.aligned.centre() } else { wish.point + axes.z_axis * cell.z * 0.5 };
        let covers = |solid: &&Solid<L::Id>| {
            let own = solid.mesh().bounds().grown(AGAINST);
            own.distance_squared(solid.transform().inverse().transform_point3(centre)) == 0.0
                && is_a_tile(level, &placer.models, solid)
        };
        if world.solids(&Bounds::around(centre, DVec3::splat(AGAINST))).iter().any(covers) {
            return None;
        }
        if !is_kit {
            wish.point += shape.foot(shape.footing.side) - shape.body.middle(shape.footing.side);
        }
        Some(Item { give: if is_kit { Give::Not } else { Give::AllRound }, ..Item::new(key, entry, wish) })
    };
    let cells = (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| DVec2::new(x.into(), y.into())));
    let items = cells.take(if entries.is_empty() { 0 } else { MOST_TILES }).filter_map(item).collect();
    Wanted::new(items, (counts.element_product() > MOST_TILES as f64).then_some(MOST_TILES))
}

/// From a tile's pivot. A kit piece that overhangs its cell has its pivot in the middle of that.
fn middle_of_its_cell<Id: Copy>(measured: &MeasuredProp<Id>) -> DVec3 {
    let overhangs = measured.pitch().cmplt(measured.body.own.size());
    measured.body.axes * DVec3::select(overhangs, DVec3::ZERO, measured.body.own.centre())
}

/// Across the surface, along it (upward on a wall), and out of it.
fn surface_axes<Id>(surface: &SurfaceFilter<Id>, stays_level: bool) -> DMat3 {
    let normal = tidy_direction(if stays_level { surface.up } else { surface.start.normal });
    let sideways = DVec3::Y.cross(normal).try_normalize().filter(|_| surface.up.y.abs() < 0.9);
    basis(normal, sideways.unwrap_or_else(|| surface.frame.along(normal)[1]))
}
