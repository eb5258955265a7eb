//! Which point of the prop snaps.

use crate::geometry::Bounds;
use crate::level::body::Body;
use crate::level::surface_frame::SurfaceFrame;
use crate::level::{GridFrame, RestOn, Settings, SnapBy};
use crate::tool::View;
use glam::DVec3;

/// A press this near a pivot or a corner on screen means that point.
const ON_POINT_PX: f64 = 12.0;
/// On a smaller prop every press is near some corner.
const CORNERS_APART_PX: f64 = 48.0;

/// The point, as an offset from the pivot. `frame` and `up` are those of the prop's footing.
pub fn snap_point(
    body: &Body,
    grabbed: DVec3,
    frame: &SurfaceFrame,
    up: DVec3,
    view: &View,
    settings: &Settings,
) -> DVec3 {
    let corners = if settings.rest_on == RestOn::Bounds { body.aligned.corners() } else { body.corners() };
    let nearest = |a: DVec3, b: DVec3| if b.distance_squared(grabbed) < a.distance_squared(grabbed) { b } else { a };
    let corner = corners.into_iter().fold(corners[0], nearest);

    let pixel = |offset: DVec3| view.project(body.pivot + offset).map(|pixel| pixel / view.scale_factor());
    let pressed = |offset: DVec3| pixel(offset).zip(pixel(grabbed)).is_some_and(|(a, b)| a.distance(b) <= ON_POINT_PX);
    let on_screen =
        Bounds::of(corners.into_iter().filter_map(pixel).map(|pixel| pixel.extend(0.0))).size().max_element();
    let frame = if settings.grid_frame == GridFrame::World { &SurfaceFrame::WORLD } else { frame };

    match settings.snap_by {
        SnapBy::Pivot => DVec3::ZERO,
        _ if pressed(DVec3::ZERO) => DVec3::ZERO,
        SnapBy::Corner => corner,
        SnapBy::Auto if pressed(corner) && on_screen > CORNERS_APART_PX => corner,
        SnapBy::Auto if frame.is_on_grid(body.pivot, up, settings.grid_size) => DVec3::ZERO,
        SnapBy::Auto => corner,
    }
}
