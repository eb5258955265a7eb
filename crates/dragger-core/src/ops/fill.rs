//! A rectangle of tiles, on a floor or on a wall.

use super::placer::{Placer, Wish, miss, refused};
use super::stock::{Model, Stock, is_picked};
use crate::geometry::rotation::{basis, between, tidy_direction};
use crate::geometry::tolerance::{AGAINST, CONTACT};
use crate::geometry::{Bounds, Solid};
use crate::model::{Contact, Pick, Placement, Settings};
use crate::query::body::Side;
use crate::query::surface_frame::round_to_grid;
use crate::query::{MeasuredProp, SurfaceFilter, World};
use crate::scene::{Draft, Level, Plan, Refusal};
use crate::solve::Site;
use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

/// The most tiles in one fill.
pub const MOST_TILES: usize = 10_000;

/// The turn that lays a model on a surface whose normal is the last of `axes`.
fn laid<Id: Copy>(model: &Model<Id>, axes: &DMat3, on_floor: bool, heading: f64) -> Wish {
    let body = &model.grab.body;
    let thinnest = Side { axis: body.own.size().min_position(), sign: 1.0 };
    let side = if on_floor { model.grab.footing.side } else { body.back().unwrap_or(thinnest) };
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
        let is_as_large = |model: &Model<L::Id>| model.grab.body.own.size().abs_diff_eq(solid.size(), AGAINST);
        stock.models.iter().any(is_as_large) || is_picked(level, picks, solid.prop())
    };
    let turf = SurfaceFilter::at(from.point, from.up, &world, |solid| !is_tile(solid));
    let Some(turf) = turf.or_else(|| SurfaceFilter::at(from.point, from.up, &world, |_| true)) else {
        return refused("Fill", Refusal::Unsupported);
    };
    let is_kit = stock.models[0].grab.prop.is_kit();
    let (on_floor, axes) = (turf.up == DVec3::Y, surface_axes(&turf, is_kit));
    let flat = |point: DVec3| axes.transpose() * (point - turf.frame.origin);
    let shape = |model: &Model<L::Id>| laid(model, &axes, on_floor, from.heading).shape(model);
    let size =
        |grab: MeasuredProp<L::Id>| Bounds::of(grab.body.corners().map(|corner| axes.transpose() * corner)).size();
    let cell = stock.models.iter().map(|model| size(shape(model))).fold(DVec3::splat(AGAINST), DVec3::max);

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
            let to_pivot = cell.xy() * 0.5 - (axes.transpose() * first.body.foot(first.footing.side)).xy();
            let offset = if is_kit { to_pivot } else { DVec2::ZERO };
            (start + offset).map(snapped) - offset
        }
    };
    let kit_height = neighbour.map_or_else(|| snapped(turf.start.point.y), |tile| tile.body.pivot.y);
    let (step, counts) = (cell.xy().copysign(end - corner), ((end - corner).abs() / cell.xy()).round().max(DVec2::ONE));
    let (depth, origin) = (flat(turf.start.point).z, turf.frame.origin);
    let (dice, mut layer) = (stock.dice(settings), Placer::new("Fill", stock.title("Area"), turf.clone(), settings));
    let cells = (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| DVec2::new(x.into(), y.into())));
    for place in cells.take(MOST_TILES) {
        let middle = corner + step * (place + 0.5);
        let model = stock.choose(&mut dice.with((middle / CONTACT).round().as_i64vec2().to_array()));
        let wish = Wish { point: origin + axes * middle.extend(depth), ..laid(model, &axes, on_floor, from.heading) };
        let grab = wish.shape(model);
        let kit_pivot = (wish.point - grab.body.foot(grab.footing.side)).with_y(kit_height);
        let centre = if is_kit && on_floor {
            kit_pivot + grab.body.aligned.centre()
        } else {
            wish.point + axes.z_axis * cell.z * 0.5
        };
        let covers = |solid: &&Solid<L::Id>| solid.bounds().distance_squared(centre) == 0.0 && is_tile(solid);
        if world.solids(&Bounds::around(centre, DVec3::ZERO)).iter().any(covers) {
            continue;
        }
        let fit = if is_kit && on_floor {
            let contact = Some(Contact { point: wish.point, ..turf.start });
            layer.clear(level, model, &wish, &grab, Placement { contact, ..grab.at(DQuat::IDENTITY, kit_pivot) })
        } else {
            layer.fit(level, model, &wish)
        };
        layer.take(level, fit);
    }
    if counts.element_product() > MOST_TILES as f64 {
        layer.take(level, Err(miss(Refusal::Limit(MOST_TILES), None)));
    }
    layer.plan
}

/// Across the surface, along it (upward on a wall), and out of it.
fn surface_axes<Id>(turf: &SurfaceFilter<Id>, stays_level: bool) -> DMat3 {
    let normal = tidy_direction(if stays_level { turf.up } else { turf.start.normal });
    let sideways = DVec3::Y.cross(normal).try_normalize().filter(|_| turf.up.y.abs() < 0.9);
    basis(normal, sideways.unwrap_or_else(|| turf.frame.along(normal)[1]))
}
