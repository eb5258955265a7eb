//! How far a prop is from what is round it, along its surface.

use crate::geometry::rotation::{basis, nearest_axis};
use crate::geometry::sweep::landing;
use crate::geometry::tolerance::{AGAINST, CONTACT, FLAT_ANGLE};
use crate::geometry::{Bounds, Placed, Ray, Solid};
use crate::level::{MeasuredProp, Placement, Scene, Target, Turned, World};
use crate::support::Probe;
use glam::{DAffine3, DMat3, DVec3};
use std::cell::LazyCell;

/// Nothing that is further than this many metres, and twice the prop's size, is a neighbour.
const REACH: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Gap<Id> {
    pub other: Id,
    /// The prop would touch it after a move of `metres` this way.
    pub way: DVec3,
    pub metres: f64,
    /// On the prop's side.
    pub from: DVec3,
}

/// The gap to each side of a prop at a placement, the least first. To a wall, it is square to the wall.
/// One that takes more than `most_effort` is the least that was found by then.
pub fn gaps<S: Scene>(
    measured: &MeasuredProp<S::Id>,
    placement: &Placement<S::Id>,
    up: DVec3,
    world: &World<S>,
    most_effort: u32,
) -> Vec<Gap<S::Id>> {
    let turned = Turned::by(measured, placement.rotation);
    let (probe, own) = (LazyCell::new(|| Probe::new(&measured.body, &turned)), Bounds::of(placement.corners));
    let extent = |bounds: &Bounds, way: DVec3| bounds.centre().dot(way) + 0.5 * bounds.size().dot(way.abs());
    let (centre, reach, bottom) = (own.centre(), REACH.max(2.0 * measured.body.longest()), -extent(&own, -up));
    let level = bottom + (2.0 * AGAINST).max(0.1 * (extent(&own, up) - bottom));
    let measure = |solid: &Solid<S::Id>, way: DVec3, limit: f64| {
        // In this space the prop falls onto the other.
        let across = basis(-way, up);
        let fall = DAffine3::from_mat3(DMat3::from_cols(across.y_axis, across.z_axis, across.x_axis).transpose());
        let parts: Vec<Placed> = probe.parts.iter().map(|part| part.then(&fall)).collect();
        let fixed = solid.placed().moved(-placement.pivot).then(&fall);
        let rise = landing(&fixed, &parts, Some(-limit), &world.effort)?;
        let front = -turned.lowest(-way) + (placement.pivot - centre).dot(way);
        let lower = (extent(&solid.bounds(), up) - centre.dot(up)).min(0.0);
        Some(Gap {
            other: solid.prop(),
            way,
            metres: (-rise - 0.5 * CONTACT).max(0.0),
            from: centre + way * front + up * lower,
        })
    };
    let wall = |solid: &Solid<S::Id>, way: DVec3| {
        let hit = solid.cast_ray(&Ray::new(centre, way), reach + measured.body.longest());
        hit.filter(|hit| hit.normal.dot(up).abs() < 0.5).map(|hit| -hit.normal.reject_from_normalized(up).normalize())
    };
    let toward = |way: DVec3| {
        let mut solids = world.solids(&own.union(&own.moved(way * reach)));
        let is_its_floor = |solid: &Solid<S::Id>| {
            placement.contact.is_some_and(|contact| contact.target == Target::Prop(solid.prop()))
        };
        solids.retain(|solid| {
            extent(&solid.bounds(), up) > level && extent(&solid.bounds(), way) > centre.dot(way) && !solid.is_terrain()
        });
        solids.retain(|solid| !is_its_floor(solid) || wall(solid, way).is_some());
        let least_gap = |solid: &Solid<S::Id>| -extent(&solid.bounds(), -way) - extent(&own, way);
        solids.sort_by(|a, b| least_gap(a).total_cmp(&least_gap(b)));
        let (mut nearest, mut limit) = (None, reach);
        for solid in solids {
            if world.effort.is_spent() || least_gap(solid) >= limit {
                break;
            }
            if let Some(gap) = measure(solid, way, limit) {
                (nearest, limit) = (Some((solid, gap)), gap.metres);
            }
        }
        let (solid, gap) = nearest?;
        let is_large = solid.size().max_element() > 1.5 * measured.body.longest();
        let square = wall(solid, way)
            .filter(|square| is_large && square.angle_between(way) > FLAT_ANGLE && square.dot(way) > 0.5);
        square.and_then(|square| measure(solid, square, reach)).or(Some(gap))
    };
    let axes = DMat3::from_quat(placement.rotation) * measured.body.axes;
    let sides =
        [1, 2].map(|offset| axes.col((nearest_axis(&axes, up) + offset) % 3).reject_from_normalized(up).normalize());
    let mut gaps: Vec<Gap<S::Id>> = sides
        .into_iter()
        .flat_map(|side| [side, -side])
        .filter_map(|way| world.effort.within(most_effort, || toward(way)))
        .collect();
    gaps.sort_by(|a, b| a.metres.total_cmp(&b.metres));
    gaps.dedup_by(|a, b| a.other == b.other && a.way.dot(b.way) > 0.9);
    gaps
}
