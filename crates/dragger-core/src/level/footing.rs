//! What the prop lies against at the grab.

use super::body::{Body, Side};
use super::surface_frame::SurfaceFrame;
use super::{Scene, Target, World};
use crate::geometry::rotation::{basis, is_wall};
use crate::geometry::tolerance::{AGAINST, AGAINST_ANGLE, CONTACT};
use crate::geometry::{Bounds, triangle};
use glam::{DAffine3, DVec2};

#[derive(Clone, Copy, Debug)]
pub struct Footing<Id> {
    /// The side that rests.
    pub side: Side,
    /// What it lies against.
    pub on: Option<Target<Id>>,
    /// The axes and the grid of that surface, or the world's.
    pub frame: SurfaceFrame,
}

pub fn footing<S: Scene>(body: &Body, back: Option<Side>, sink: f64, world: &World<S>) -> Footing<S::Id> {
    let against = |side: Side, gap: f64| surface_under(body, side, sink, gap, world);
    let area = |side: Side| {
        let (narrow, wide) = body.widths(side);
        narrow * wide
    };
    let sides = body.sides();
    let largest = sides.map(area).into_iter().fold(0.0, f64::max);
    let hanging = || {
        let back = back.filter(|&back| world.settings.hang_wall_props && is_wall(body.up(back)))?;
        against(sides[0], 0.0)
            .or_else(|| against(Side::BOTTOM, 0.0))
            .or_else(|| against(back, body.level(back).max(0.0)))
    };
    let lying = || {
        let may_rest = |side: &Side| *side == sides[0] || *side == Side::BOTTOM || area(*side) * 3.0 >= largest;
        sides.into_iter().filter(may_rest).find_map(|side| against(side, 0.0))
    };
    hanging().or_else(lying).unwrap_or(Footing { side: sides[0], on: None, frame: SurfaceFrame::WORLD })
}

/// The surface that is parallel to `side` and touches it, or is at most `gap` behind it.
fn surface_under<S: Scene>(body: &Body, side: Side, sink: f64, gap: f64, world: &World<S>) -> Option<Footing<S::Id>> {
    let up = body.up(side);
    let foot = body.pivot + body.middle(side) + up * sink;
    let to_world = DAffine3::from_mat3_translation(basis(up, body.tangent(side)), foot);
    let to_side = to_world.inverse();
    // The rim is left out, so that a neighbour's top does not count from beside it.
    let half =
        (DVec2::from(side.across().map(|axis| body.own.size()[axis])) * 0.5 - CONTACT).max(DVec2::splat(CONTACT));
    let slab = Bounds { min: (-half).extend(-AGAINST - gap), max: half.extend(AGAINST) };

    // The underside of something that stands beside the prop is in the slab too. Faces that point
    // away from the prop count last, and only on a mesh whose winding may mean nothing.
    let solids = world.solids(&slab.transformed(&to_world));
    let widest = |facing: f64| {
        let covers = solids.iter().filter(|solid| facing > 0.0 || !solid.mesh().is_closed()).filter_map(|solid| {
            let (placed, mut covered) = (solid.placed().then(&to_side), Bounds::EMPTY);
            let facing = facing * placed.transform.matrix3.determinant().signum();
            placed.triangles_in(&slab, |corners| {
                if triangle::area_vector(corners).normalize_or_zero().z * facing >= AGAINST_ANGLE.cos()
                    && let Some(part) = triangle::clipped_bounds(corners, &slab)
                {
                    covered = covered.union(&part);
                }
            });
            (!covered.is_empty()).then(|| (covered.size().x * covered.size().y, solid))
        });
        let (_, solid) = covers.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Footing { side, on: Some(Target::Prop(solid.prop())), frame: SurfaceFrame::of(solid, up) })
    };
    let on_ground =
        world.ground().is_some_and(|height| up.y >= AGAINST_ANGLE.cos() && (foot.y - height).abs() <= AGAINST);
    let ground = on_ground.then_some(Footing { side, on: Some(Target::Ground), frame: SurfaceFrame::WORLD });
    widest(1.0).or(ground).or_else(|| widest(-1.0))
}
