//! In a container: on its bottom while that has room, and then in the hollows of the heap.

use super::Scout;
use super::on::on_support;
use crate::geometry::balance::overhang;
use crate::ops::dice::Dice;
use crate::ops::furnish::faces::Top;
use crate::ops::furnish::figure::Figure;
use crate::ops::furnish::judge::{Candidate, Care, Stop, Wanted};
use crate::ops::furnish::outcome::Obstacle;
use crate::ops::furnish::room::{Ground, Room};
use crate::ops::lodge::{Spot, lodged};
use crate::query::World;
use crate::query::fall::Faller;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::{FRAC_PI_2, PI};

/// Of a prop or of its container, whichever is the lower, this share of the height is below the rim.
const DEPTH: f64 = 0.25;
/// A drop costs far more than a try on the bottom, so only one try in so many is one.
const TRIES_FOR_A_DROP: usize = 8;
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
            let (point, heading) = self.anywhere(room, wanted, attempt, dice, is_inside).ok_or(Obstacle::NoSurface)?;
            on_support(room, wanted, point, heading)?
        };
        let container = candidate.ground.prop.and_then(|id| room.figure(id)).ok_or(Obstacle::NoSurface)?;
        let bounds = candidate.spot.of(&piece.grab).bounds();
        let is_within = overhang(&container.outline, bounds.centre().xz()) == Some(DVec2::ZERO);
        let is_deep = (container.extent.min.y..deepest(&container)).contains(&bounds.min.y);
        (is_within && is_deep)
            .then_some(Candidate { anchor: candidate.ground.prop, ..candidate })
            .ok_or(Obstacle::NoRoom.into())
    }
}

/// Lets a prop go over a container, rolls it downhill, and tips it until it stands.
fn dropped(room: &Room, wanted: &Wanted, container: &Figure, dice: &mut Dice) -> Option<Spot> {
    let (piece, settings) = (wanted.piece(room), &room.brief.settings);
    let play = (0.5 * container.size() - 0.5 * piece.size.x.min(piece.size.z)).max(DVec3::ZERO).with_y(0.0);
    let (heading, rim) = (dice.either_way(PI), container.centre().with_y(container.extent.max.y));
    let fallen = |offset: DVec3| {
        let start = piece.at(rim + container.frame * offset, heading);
        let here = start.of(&piece.grab);
        let world = World::new(room.draft(), settings, &here.prop);
        let (rise, _) = Faller::new(&here, &world).landing(piece.size.y, |_| true)?;
        Some(Spot { pivot: start.pivot + DVec3::Y * rise, ..start })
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
    (spot.of(&piece.grab).bounds().min.y < rim.y).then(|| lodged(&piece.grab, spot, settings, room.draft()))?
}
