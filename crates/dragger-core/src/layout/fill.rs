//! A rectangle of tiles, on a floor or on a wall.

use super::placer::{Placer, miss};
use crate::edit::refused;
use crate::edit::stock::{Model, Stock, is_picked};
use crate::edit::wish::Wish;
use crate::geometry::rotation::{basis, between, tidy_direction};
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::geometry::{Bounds, Solid};
use crate::level::body::Side;
use crate::level::surface_frame::round_to_grid;
use crate::level::{Contact, Draft, Kind, Level, MeasuredProp, Pick, Placement, Plan, Refusal, Settings, World};
use crate::place::{Site, SurfaceFilter};
use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

/// The most tiles in one fill.
pub const MOST_TILES: usize = 10_000;

/// The turn that lays a model on a surface whose normal is the last of `axes`.
fn laid<Id: Copy>(model: &Model<Id>, axes: &DMat3, on_floor: bool, heading: f64) -> Wish {
    let body = &model.measured.body;
    let thinnest = Side { axis: body.own.size().min_position(), sign: 1.0 };
    let side = if on_floor {
        model.measured.footing.side
    } else {
        model.measured.back().filter(|_| !model.measured.is(Kind::Tiles)).unwrap_or(thinnest)
    };
    // Its own X runs across, unless that is the side that it lies on.
    let across = if side.axis == 0 { body.up(Side::BOTTOM).cross(body.up(side)) } else { body.axes.x_axis };
    let rotation =
        DQuat::from_axis_angle(axes.z_axis, heading.to_radians()) * between(basis(body.up(side), across), *axes);
    Wish { rotation, side: Some(side), may_tip: on_floor, ..Wish::at(DVec3::ZERO) }
}

/// Covers the rectangle from a site to the opposite corner with tiles, edge to edge. They line up with
/// any that are there already, which are skipped, and else with the grid if the site snaps.
pub fn fill<L: Level + ?Sized>(level: &L, picks: &[Pick], from: &Site, to: DVec3, settings: &Settings) -> Plan<L::Id> {
    let draft = Draft::new(level);
    let world = World::bare(&draft, settings);
    let Some(stock) = Stock::of(level, picks) else { return refused("Fill", Refusal::Missing) };
    let is_tile = |solid: &Solid<L::Id>| {
        let is_as_large = |model: &Model<L::Id>| model.measured.body.own.size().abs_diff_eq(solid.size(), AGAINST);
        stock.models.iter().any(is_as_large) || is_picked(level, picks, solid.prop())
    };
    let surface = SurfaceFilter::at(from.point, from.up, &world, |solid| !is_tile(solid));
    let Some(surface) = surface.or_else(|| SurfaceFilter::at(from.point, from.up, &world, |_| true)) else {
        return refused("Fill", Refusal::Unsupported);
    };
    let is_kit = stock.models[0].measured.prop.is_kit();
    let (on_floor, axes) = (surface.up == DVec3::Y, surface_axes(&surface, is_kit));
    let flat = |point: DVec3| axes.transpose() * (point - surface.frame.origin);
    let shape = |model: &Model<L::Id>| laid(model, &axes, on_floor, from.heading).shape(model);
    let size = |measured: MeasuredProp<L::Id>| (axes.transpose() * measured.body.axes).abs() * measured.pitch();
    let mut cell = stock.models.iter().map(|model| size(shape(model))).fold(DVec3::splat(AGAINST), DVec3::max);
    // Hexagons lie in staggered rows, whose points are between each other.
    let are_hexagons = on_floor && stock.models.iter().all(|model| model.measured.description.is_a_hexagon);
    let pointed = are_hexagons.then(|| cell.xy().max_position());
    pointed.into_iter().for_each(|axis| cell[axis] *= 0.75);

    let [start, end] = [from.point, to].map(|point| flat(point).xy());
    let is_in_plane =
        |solid: &&Solid<L::Id>| (flat(solid.bounds().centre()).z - flat(from.point).z).abs() <= cell.z + AGAINST;
    let near = world.solids(&Bounds::of([from.point, to]).grown(cell.max_element()));
    let distance = |solid: &&Solid<L::Id>| solid.bounds().centre().distance(from.point);
    let nearest = near
        .into_iter()
        .filter(is_in_plane)
        .filter(|solid| is_tile(solid))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let neighbour = nearest.and_then(|solid| level.prop(solid.prop())).map(MeasuredProp::standing);
    let grid =
        (settings.grid_snap && from.snap_distance.is_some() && settings.grid_size > 0.0).then_some(settings.grid_size);
    let snapped = |value: f64| grid.map_or(value, |grid| round_to_grid(value, grid));
    let corner = match &neighbour {
        Some(tile) => {
            let edge = flat(tile.bounds().centre()).xy() + cell.xy() * 0.5;
            edge + ((start - edge) / cell.xy()).round() * cell.xy()
        }
        None => {
            // Kit pieces meet the grid by their pivots.
            let first = shape(&stock.models[0]);
            let to_pivot = cell.xy() * 0.5 - (axes.transpose() * middle_of_its_cell(&first)).xy();
            let offset = if is_kit { to_pivot } else { DVec2::ZERO };
            (start + offset).map(snapped) - offset
        }
    };
    let in_line = neighbour.as_ref().map_or(corner + 0.5 * cell.xy(), |tile| flat(tile.bounds().centre()).xy());
    let kit_height = neighbour.map_or_else(|| snapped(surface.start.point.y), |tile| tile.body.pivot.y);
    let (step, counts) = (cell.xy().copysign(end - corner), ((end - corner).abs() / cell.xy()).round().max(DVec2::ONE));
    let (depth, origin) = (flat(surface.start.point).z, surface.frame.origin);
    let (dice, mut placer) =
        (stock.dice(settings), Placer::new("Fill", stock.title("Area"), surface.clone(), settings));
    let cells = (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| DVec2::new(x.into(), y.into())));
    for place in cells.take(MOST_TILES) {
        let mut middle = corner + step * (place + 0.5);
        if let Some(axis) = pointed {
            let row = ((middle - in_line)[axis] / cell[axis]).round();
            middle[1 - axis] += 0.5 * cell[1 - axis] * row.rem_euclid(2.0);
        }
        let model = stock.choose(&mut dice.with((middle / CONTACT).round().as_i64vec2().to_array()));
        let wish = Wish { point: origin + axes * middle.extend(depth), ..laid(model, &axes, on_floor, from.heading) };
        let measured = wish.shape(model);
        let kit_pivot = (wish.point - middle_of_its_cell(&measured)).with_y(kit_height);
        let centre = if is_kit && on_floor {
            kit_pivot + measured.body.aligned.centre()
        } else {
            wish.point + axes.z_axis * cell.z * 0.5
        };
        let covers = |solid: &&Solid<L::Id>| solid.bounds().distance_squared(centre) == 0.0 && is_tile(solid);
        if world.solids(&Bounds::around(centre, DVec3::ZERO)).iter().any(covers) {
            continue;
        }
        let fit = if is_kit && on_floor {
            let contact = Some(Contact { point: wish.point, ..surface.start });
            placer.clear(
                level,
                model,
                &wish,
                &measured,
                Placement { contact, ..measured.at(DQuat::IDENTITY, kit_pivot) },
            )
        } else {
            let off_centre = measured.foot(measured.footing.side) - measured.body.middle(measured.footing.side);
            placer.fit(level, model, &Wish { point: wish.point + off_centre, ..wish })
        };
        placer.take(level, fit);
    }
    if counts.element_product() > MOST_TILES as f64 {
        placer.take(level, Err(miss(Refusal::Limit(MOST_TILES), None)));
    }
    placer.plan
}

/// From a kit piece's pivot. One that overhangs its cell has its pivot in the middle of that.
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
