//! Which side of the prop rests, and how the prop turns to put it there.

use super::Controls;
use super::site::up_from;
use super::surface::Surface;
use crate::geometry::rotation::{basis, between, is_wall, swing};
use crate::geometry::tolerance::{AXIS_TIE, NOISE_ANGLE};
use crate::level::body::Side;
use crate::level::{Kind, MeasuredProp, Settings, Turn};
use glam::{DQuat, DVec3};
use std::f64::consts::FRAC_PI_2;

pub fn on_surface<Id: Copy>(
    measured: &MeasuredProp<Id>,
    surface: &Surface<Id>,
    controls: &Controls,
    settings: &Settings,
) -> Turn {
    let (body, normal) = (&measured.body, surface.contact.normal);
    let tipped = controls.tips != 0;
    let back = measured.back().filter(|_| settings.hang_wall_props && !tipped && !controls.keep_orientation);
    if let Some(side) = back.filter(|_| is_wall(normal)) {
        let rotation = between(basis(body.up(side), body.up(Side::BOTTOM)), basis(normal, DVec3::Y));
        return Turn { hanging: true, ..spun(side, rotation, normal, controls) };
    }

    let hooked = measured.is(Kind::Dangles) && settings.hang_wall_props && !tipped && !controls.keep_orientation;
    if hooked && normal.y < 0.0 && !is_wall(normal) {
        let rotation = swing_side(measured, Side::BOTTOM, DVec3::Y);
        return Turn { hanging: true, ..spun(Side::TOP, rotation, DVec3::NEG_Y, controls) };
    }

    let was_hanging = (back == Some(measured.footing.side) && is_wall(measured.up()))
        || (hooked && measured.footing.side == Side::TOP && measured.up().y < 0.0);
    let side = if was_hanging { Side::BOTTOM } else { measured.tipped_side(controls.tips) };
    let aligning = settings.surface_align && !controls.keep_orientation;
    let mut rotation = if aligning || tipped { swing_side(measured, side, normal) } else { DQuat::IDENTITY };
    if aligning && settings.square_to_surface {
        let heading = |reference: DVec3, tangent: DVec3, normal: DVec3| {
            reference.cross(tangent).dot(normal).atan2(reference.dot(tangent))
        };
        let before =
            heading(measured.footing.frame.heading(measured.up()), body.tangent(measured.footing.side), measured.up());
        let after = heading(surface.frame.heading(normal), rotation * body.tangent(side), normal);
        rotation = DQuat::from_axis_angle(normal, quarter_remainder(before - after)) * rotation;
    }
    if aligning || tipped || up_from(normal) == normal {
        return spun(side, rotation, normal, controls);
    }
    let (spin, heading) =
        if measured.is_bedded() { (0.0, controls.degrees()) } else { (controls.spin, controls.heading) };
    let headed = DQuat::from_rotation_y(heading.to_radians()) * rotation;
    spun(side, headed, normal, &Controls { spin, heading: 0.0, ..*controls })
}

/// With no surface, the keys work about `up`.
pub fn in_the_air<Id: Copy>(measured: &MeasuredProp<Id>, up: DVec3, controls: &Controls) -> Turn {
    let side = measured.tipped_side(controls.tips);
    let rotation = if controls.tips == 0 { DQuat::IDENTITY } else { swing_side(measured, side, DVec3::Y) };
    spun(side, rotation, up, controls)
}

/// What is left of an angle, within 45° either way, when whole quarter turns are taken out.
pub fn quarter_remainder(angle: f64) -> f64 {
    let quarters = angle / FRAC_PI_2;
    (quarters - (quarters + 0.5 - NOISE_ANGLE).floor()) * FRAC_PI_2
}

fn swing_side<Id: Copy>(measured: &MeasuredProp<Id>, side: Side, normal: DVec3) -> DQuat {
    let up = measured.body.up(side);
    swing(up, normal, if up.y.abs() <= AXIS_TIE { DVec3::Y } else { measured.body.tangent(side) })
}

fn spun(side: Side, rotation: DQuat, normal: DVec3, controls: &Controls) -> Turn {
    let rotation = (DQuat::from_axis_angle(normal, controls.degrees().to_radians()) * rotation).normalize();
    // A turn that is only rounding error is none, so that a run of drags cannot drift.
    let still = rotation.xyz().length() <= NOISE_ANGLE * 0.5;
    Turn { side, rotation: if still { DQuat::IDENTITY } else { rotation }, hanging: false }
}
