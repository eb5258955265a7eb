//! Fences, walls and paving along a route, in lanes.

mod grounds;
mod lanes;
mod paver;
mod piece;
mod route;
mod spans;

pub use grounds::Grounds;

use super::item::Wanted;
use super::placer::Placer;
use super::relay::lay;
use crate::edit::refused;
use crate::level::{Draft, Layout, Level, Pick, Plan, Refusal, Route, Scene, Settings, Shape, World};
use crate::place::SurfaceFilter;
use paver::Paver;
use piece::Piece;
use std::cell::RefCell;

/// The most pieces in one lane.
pub const MOST_PIECES: usize = 2000;

/// Lays pieces along a route, each turned to it. With `path_spacing` 0 they meet end to end, stretched by up to a
/// tenth, and a pick that is tall and under a third as long as another is a post for each joint. With paving among the picks, a fence
/// goes on each side of it, and anything else at intervals beyond that.
///
/// ```
/// use dragger_core::glam::{DAffine3, DVec3, dvec3};
/// use dragger_core::{Mesh, Pick, Prop, PropSet, Route, Settings, ops};
///
/// let (mut level, origin) = (PropSet::default(), DAffine3::IDENTITY);
/// level.insert_prefab("panel", Prop::new(0, origin).with_mesh(Mesh::cuboid(dvec3(2.0, 1.0, 0.1)).into(), origin));
/// let route = Route::new([DVec3::ZERO, dvec3(6.0, 0.0, 8.5)]);
/// let plan = ops::path(&level, &[Pick::new("panel", 1.0)], &route, &Settings::default());
/// assert_eq!(plan.steps.len(), 5);
/// ```
pub fn path<L: Level + ?Sized>(level: &L, picks: &[Pick], route: &Route, settings: &Settings) -> Plan<L::Id> {
    describe(level, picks, route, settings)
        .map_or_else(|refusal| refused("Path", refusal), |path| lay(level, None, path).named("Path"))
}

pub fn describe<L: Level + ?Sized>(
    level: &L,
    picks: &[Pick],
    route: &Route,
    settings: &Settings,
) -> Result<Layout, Refusal<L::Id>> {
    let (draft, mut route) = (Draft::new(level), route.clone());
    route.corners.retain(|corner| corner.is_finite());
    let is_in_a_path = |id: L::Id| {
        level
            .layout_of(id)
            .and_then(|layout| level.layout(layout))
            .is_some_and(|laid| matches!(laid.stored().shape, Shape::Path(_)))
    };
    let surface = SurfaceFilter::along(&route.corners, &World::bare(&draft, settings), |solid| {
        !draft.is_scattered(solid.prop()) && !is_in_a_path(solid.prop())
    });
    let bed = surface.ok_or(Refusal::Unsupported)?.bed();
    let mut layout = Layout::new(level, Shape::Path(route.tidied()), picks, bed, settings)?;
    layout.guess_lanes(level);
    Ok(layout)
}

pub(super) fn items<S: Scene>(
    layout: &Layout,
    route: &Route,
    placer: &Placer<S::Id>,
    world: &World<S>,
    grounds: &mut Grounds,
) -> Result<Wanted<S::Id>, Refusal<S::Id>> {
    let pieces: Vec<Piece<S::Id>> = placer.models.iter().map(|model| Piece::new(model, route.heading)).collect();
    let (mut route, mut wanted) = (route.tidied(), Wanted::new(Vec::new(), None));
    for lane in lanes::of(layout, &pieces) {
        let grounds = &RefCell::new(&mut *grounds);
        let paver = Paver { layout, placer, world, pieces: &pieces, lane: &lane, grounds };
        if lane.every > 0.0 {
            paver.spaced(&route, &mut wanted);
        } else {
            wanted.items.extend(paver.end_to_end(&mut route).ok_or(Refusal::Limit(MOST_PIECES))?);
        }
    }
    Ok(wanted)
}
