//! Setting a prop down at a point.

use crate::geometry::{Ray, Solid};
use crate::layout::recipe::figure::Figure;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::room::{Ground, Room};
use crate::layout::recipe::trial::{Candidate, Care, Stop, Wanted};
use crate::layout::recipe::walkways::HEADROOM;
use crate::level::{Only, Overlap, Settings, World};
use crate::place::topple::RigidPose;
use crate::place::{Controls, Site};
use crate::support::fall::Sweep;
use glam::{DQuat, DVec3};

/// A surface may rise or dip by this much under a prop, as tiles and plates do.
pub const UNEVEN: f64 = 0.12;
/// With no care, only this share of its base has to be over its surface.
const LEAST_BASE: f64 = 0.7;
const LEVEL: f64 = 0.9995;

/// Rests a prop with its middle over a point, on the solids that `is_support` admits, if it is not over an edge there.
pub fn rest(
    room: &Room,
    wanted: &Wanted,
    ground: Ground,
    heading: f64,
    is_support: &dyn Fn(&Solid<u32>) -> bool,
) -> Result<Candidate, Stop> {
    let (piece, world, turn) = (wanted.piece(room), room.world(), DQuat::from_rotation_y(heading));
    let (probes, share) = if wanted.care == Care::Tight { (&piece.toes, LEAST_BASE) } else { (&piece.rim, 0.98) };
    let is_over_it = |offset: DVec3| {
        let point = ground.point + offset - DVec3::Y * offset.dot(ground.normal) / ground.normal.y;
        let slack = UNEVEN + if ground.is_terrain { 0.3 * offset.length() } else { 0.0 };
        world.cast_ray(&Ray::new(point + DVec3::Y * slack, DVec3::NEG_Y), 2.0 * slack, is_support).is_some()
    };
    if ground.prop.is_some() && !probes.iter().all(|&probe| is_over_it(turn * probe * share)) {
        return Err(Obstacle::NoSurface.into());
    }
    let is_a_slope = ground.normal.y < LEVEL && (ground.is_terrain || room.is_floor(&ground));
    let landed = || {
        let start = piece.at(ground.point + DVec3::Y * UNEVEN.min(0.5 * piece.size.y), heading);
        let here = start.of(&piece.measured);
        let world = World::new(room.draft(), &room.compiled.settings, &here.prop);
        let to_the_plane = ground.prop.is_none().then(|| ground.point.y - here.bounds().min.y);
        let rise = Sweep::new(&here, &world)
            .landing(0.0, is_support)
            .map(|(rise, _)| rise)
            .into_iter()
            .chain(to_the_plane)
            .reduce(f64::max);
        Some(RigidPose { pivot: start.pivot + DVec3::Y * rise.filter(|&rise| rise >= -2.0 * UNEVEN)?, ..start })
    };
    // The drag's solver knows about leaning with a slope, and about what a profile sinks.
    let solved = || {
        let settings = Settings {
            use_ground: ground.prop.is_none(),
            overlap: Overlap::Allow,
            square_to_surface: false,
            ..room.compiled.settings
        };
        let (site, controls) = (
            Site { heading: heading.to_degrees(), ..Site::at(ground.point) },
            Controls { laying_out: true, ..Controls::default() },
        );
        let placement = site.rest(&piece.measured, &controls, &settings, &Only(room.draft(), is_support))?;
        placement.blocked.is_none().then_some(RigidPose { rotation: placement.rotation, pivot: placement.pivot })
    };
    let spot = if piece.measured.is_planted() || (is_a_slope && is_even(room, &ground, piece.radius())) {
        solved()
    } else {
        landed()
    };
    Ok(Candidate { spot: spot.ok_or(Obstacle::NoSurface)?, ground, anchor: None })
}

/// Whether a slope is more than a tile's bevel.
fn is_even(room: &Room, ground: &Ground, radius: f64) -> bool {
    use crate::level::{Contact, Target};
    let contact = Contact {
        target: ground.prop.map_or(Target::Ground, Target::Prop),
        point: ground.point,
        normal: ground.normal,
    };
    ground.is_terrain || crate::support::ground::is_even(&contact, 2.0 * radius, &room.world())
}

/// The floor under a point, or what the item's `On` rule names if it has one, and the test for the rest of that.
pub fn floor<'a>(
    room: &'a Room,
    wanted: &'a Wanted,
    point: DVec3,
    except: Option<u32>,
) -> Result<(Ground, impl Fn(&Solid<u32>) -> bool + 'a), Stop> {
    let on = wanted.line(room).find(|rule| matches!(rule, crate::level::recipe::Rule::On(_)));
    let is_support = move |solid: &Solid<u32>| {
        let is_low = || room.standing(solid.prop()).is_none_or(|other| other.figure.size().y <= UNEVEN);
        Some(solid.prop()) != except && on.map_or_else(is_low, |on| wanted.names(on, solid.prop()))
    };
    const TALLEST: f64 = 3.0;
    let ground = match on {
        // The same kind of floor may be on the storeys above and below.
        Some(_) => {
            let off = |ground: &Ground| (ground.point.y - point.y).abs();
            let layers = room.layers(point + DVec3::Y * TALLEST, 2.0 * TALLEST, is_support);
            layers.into_iter().min_by(|a, b| off(a).total_cmp(&off(b)))
        }
        // One ray may meet the groove between two tiles.
        None => room.floor_at(point, is_support).map(|middle| {
            let beside = [[1.0, 0.6], [-0.6, 1.0], [-1.0, -0.6]]
                .into_iter()
                .filter_map(|[x, z]| room.floor_at(point + DVec3::new(x, 0.0, z) * UNEVEN, is_support));
            let tops = beside.filter(|other| other.normal.y >= LEVEL && other.point.y < middle.point.y + UNEVEN);
            tops.fold(middle, |best, other| {
                if other.point.y > best.point.y { Ground { point: point.with_y(other.point.y), ..other } } else { best }
            })
        }),
    };
    let stop = Stop { rule: on, ..Obstacle::NoSurface.into() };
    let mut ground = ground.filter(|ground| on.is_some() || room.is_floor(ground)).ok_or(stop)?;
    // A bevel says nothing about the lie of the floor.
    ground.normal = if is_even(room, &ground, wanted.piece(room).radius()) { ground.normal } else { DVec3::Y };
    Ok((ground, is_support))
}

/// Refuses a floor that is outside the one that a prop stands on: of a lesser kind, or behind a wall.
pub fn same_room(room: &Room, prop: &Figure, ground: &Ground) -> Result<(), Stop> {
    const BESIDE: f64 = 0.3;
    let (world, foot) = (room.world(), prop.centre().with_y(prop.extent.min.y));
    let is_other = |solid: &Solid<u32>| {
        room.standing(solid.prop()).is_none() && !prop.solids.iter().any(|own| own.prop() == solid.prop())
    };
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z]
        .map(|way| foot + prop.frame * way * (0.5 * prop.size().dot(way.abs()) + BESIDE));
    let is_lesser = ground.rank() < Ground::BUILT
        && sides.into_iter().filter_map(|side| room.floor_at(side, is_other)).any(|own| own.rank() > ground.rank());
    let to = ground.point + DVec3::Y * HEADROOM;
    let from =
        (prop.frame * (prop.frame.inverse() * to).clamp(prop.extent.min, prop.extent.max)).lerp(foot, 0.1).with_y(to.y);
    let is_walled_off = (to - from)
        .try_normalize()
        .is_some_and(|way| world.cast_ray(&Ray::new(from, way), to.distance(from), is_other).is_some());
    (!is_lesser && !is_walled_off).then_some(()).ok_or(Obstacle::NoSurface.into())
}
