//! In a container: on its bottom while that has room, and then in the hollows of the heap.

use super::Scout;
use super::on::on_support;
use crate::edit::dice::Dice;
use crate::geometry::Ray;
use crate::geometry::balance::overhang;
use crate::geometry::tolerance::AGAINST;
use crate::geometry::tolerance::CONTACT;
use crate::layout::recipe::faces::Top;
use crate::layout::recipe::figure::Figure;
use crate::layout::recipe::outcome::Obstacle;
use crate::layout::recipe::room::{Ground, Room};
use crate::layout::recipe::trial::{Candidate, Care, Stop, Wanted};
use crate::level::World;
use crate::place::topple::{RigidPose, let_go};
use crate::support::fall::Sweep;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::{FRAC_PI_2, PI};

/// Of a prop or of its container, whichever is the lower, this share of the height is below the rim.
const DEPTH: f64 = 0.25;
/// A drop costs far more than a try on the bottom, so only one try in so many is one.
const TRIES_FOR_A_DROP: usize = 8;
const PACKING_TRIES: usize = 8;
const ROLLS: usize = 24;

impl Scout {
    pub(super) fn inside(
        &self,
        room: &Room,
        wanted: &Wanted,
        attempt: usize,
        dice: &mut Dice,
    ) -> Result<Candidate, Stop> {
        let piece = wanted.piece(room);
        let deepest = |container: &Figure| container.extent.max.y - DEPTH * container.size().y.min(piece.size.y);
        let is_dropped = wanted.care == Care::Tight && attempt % TRIES_FOR_A_DROP == TRIES_FOR_A_DROP - 1;
        let candidate = if is_dropped {
            let (id, container) = self.support(room, wanted, dice).ok_or(Obstacle::NoSurface)?;
            let spot = dropped(room, wanted, &container, dice).ok_or(Obstacle::NoRoom)?;
            Candidate {
                spot,
                ground: Ground { point: container.centre(), normal: DVec3::Y, prop: Some(id), is_terrain: false },
                anchor: None,
            }
        } else {
            let is_inside = |container: &Figure, top: &Top| top.extent.min.y < deepest(container);
            let (point, heading) = packed(room, wanted, attempt, dice)
                .or_else(|| self.anywhere(room, wanted, attempt, dice, is_inside))
                .ok_or(Obstacle::NoSurface)?;
            on_support(room, wanted, point, heading)?
        };
        let container = candidate.ground.prop.and_then(|id| room.figure(id)).ok_or(Obstacle::NoSurface)?;
        let bounds = candidate.spot.of(&piece.measured).bounds();
        let is_within = overhang(&container.outline, bounds.centre().xz()) == Some(DVec2::ZERO);
        let is_deep = (container.extent.min.y - CONTACT..deepest(&container)).contains(&bounds.min.y);
        (is_within && is_deep)
            .then_some(Candidate { anchor: candidate.ground.prop, ..candidate })
            .ok_or(Obstacle::NoRoom.into())
    }
}

/// A place in rows on a container's bottom, where props that were dropped anywhere would waste it.
fn packed(room: &Room, wanted: &Wanted, attempt: usize, dice: &mut Dice) -> Option<(DVec3, f64)> {
    let (line, size) = (wanted.line(room), wanted.piece(room).size);
    let only = || Some(&wanted.matches[line.placing]).filter(|all| all.len() == 1).map(|all| all[0]);
    let id =
        wanted.bound_by(line.placing).or_else(only).filter(|_| wanted.care == Care::Neat && attempt < PACKING_TRIES)?;
    let container = room.figure(id)?;
    let bottom = *room
        .layers(container.centre().with_y(container.extent.max.y), container.size().y + CONTACT, |solid| {
            solid.prop() == id
        })
        .first()?;
    let from = bottom.point + DVec3::Y * 0.5 * size.y.min(container.extent.max.y - bottom.point.y);
    let reach = |way: DVec3| {
        let hit =
            room.world().cast_ray(&Ray::new(from, container.frame * way), f64::INFINITY, |solid| solid.prop() == id);
        hit.map_or(container.reach(container.frame * way), |hit| hit.distance)
    };
    let span = 2.0 * DVec2::new(reach(DVec3::X).min(reach(DVec3::NEG_X)), reach(DVec3::Z).min(reach(DVec3::NEG_Z)));
    let counts = (span / (size.xz() + line.item.gap + AGAINST)).floor();
    let (ordinal, count, places) = (wanted.ordinal.0 as f64, wanted.ordinal.1 as f64, counts.element_product());
    (places > 1.0 && count > 0.4 * places && ordinal < places).then_some(())?;
    let (pitch, cell) = (span / counts, DVec2::new(ordinal % counts.x, (ordinal / counts.x).floor()));
    let play = 0.5 * (pitch - size.xz() - line.item.gap) * dice.share();
    let offset = pitch * (cell + 0.5) - 0.5 * span + DVec2::new(dice.either_way(play.x), dice.either_way(play.y));
    let spin =
        if (size.x - size.z).abs() < 0.1 * size.x && attempt < PACKING_TRIES / 2 { dice.either_way(PI) } else { 0.0 };
    Some((bottom.point + container.frame * DVec3::new(offset.x, 0.0, offset.y), container.heading + spin))
}

/// Lets a prop go over a container, rolls it downhill, and tips it until it stands.
fn dropped(room: &Room, wanted: &Wanted, container: &Figure, dice: &mut Dice) -> Option<RigidPose> {
    let (piece, settings) = (wanted.piece(room), &room.compiled.settings);
    let play = (0.5 * container.size() - 0.5 * piece.size.x.min(piece.size.z)).max(DVec3::ZERO).with_y(0.0);
    let (heading, rim) = (dice.either_way(PI), container.centre().with_y(container.extent.max.y));
    let fallen = |offset: DVec3| {
        let start = piece.at(rim + container.frame * offset, heading);
        let here = start.of(&piece.measured);
        let world = World::new(room.draft(), settings, &here.prop);
        let (rise, _) = Sweep::new(&here, &world).landing(piece.size.y, |_| true)?;
        Some(RigidPose { pivot: start.pivot + DVec3::Y * rise, ..start })
    };
    let mut offset = DVec3::new(dice.either_way(play.x), 0.0, dice.either_way(play.z));
    let (mut spot, mut stride) = (fallen(offset)?, 0.5 * piece.radius());
    for _ in 0..ROLLS {
        let skew = dice.either_way(PI);
        let ways = (0..4).map(|way| DQuat::from_rotation_y(skew + f64::from(way) * FRAC_PI_2) * DVec3::Z * stride);
        let mut tried =
            ways.map(|way| (offset + way).clamp(-play, play)).filter_map(|next| Some((next, fallen(next)?)));
        match tried.find(|(_, next)| next.pivot.y < spot.pivot.y - 1e-4) {
            Some(lower) => (offset, spot) = lower,
            None if stride < 1e-3 => break,
            None => stride *= 0.5,
        }
    }
    (spot.of(&piece.measured).bounds().min.y < rim.y).then(|| let_go(&piece.measured, spot, settings, room.draft()))?
}
