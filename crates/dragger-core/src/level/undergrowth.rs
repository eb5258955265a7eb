//! Scatter that is much smaller than a prop in hand is not in its way. It makes room once that is put down.

use super::{Level, MeasuredProp};
use crate::geometry::{Bounds, Ray};
use glam::{DVec3, Vec3Swizzles};
use std::cell::RefCell;

/// A member is undergrowth if it is no wider than this share of the prop. So trees of one size mind each other.
const NARROWER: f64 = 0.65;

/// The undergrowth that an aim passes through, and that which is round where it lands.
pub fn undergrowth<L: Level + ?Sized>(level: &L, prop: &MeasuredProp<L::Id>, aim: &Ray, reach: f64) -> Vec<L::Id> {
    let width = prop.body.widths(prop.footing.side).1;
    let gives_way = |id: L::Id| {
        let is_scattered =
            level.layout_of(id).and_then(|layout| level.layout(layout)).is_some_and(|laid| laid.stored().is_scatter());
        is_scattered
            && level.bounds(id).size().xz().min_element() <= NARROWER * width
            && level
                .layout_member(id)
                .is_some_and(|member| !(member.is_edited || member.is_locked || member.has_additions))
    };
    if level.layouts().is_empty() {
        return Vec::new();
    }
    let passed: RefCell<Vec<L::Id>> = RefCell::default();
    let stops = |id: L::Id| {
        let is_passed = gives_way(id);
        passed.borrow_mut().extend(is_passed.then_some(id));
        !is_passed
    };
    let landing = level.cast_ray(aim, reach, &|solid| stops(solid.prop())).map(|hit| hit.point);
    let landing = landing.or_else(|| aim.distance_to_plane(DVec3::ZERO, DVec3::Y).map(|distance| aim.at(distance)));
    if let Some(point) = landing {
        level.visit_props(&Bounds::around(point, DVec3::splat(2.0 * prop.body.longest())), &mut |id| _ = stops(id));
    }
    passed.into_inner()
}
