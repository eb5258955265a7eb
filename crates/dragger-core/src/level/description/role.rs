//! What part of a building a model is. Its name says what sort of piece it is, and its shape which one.

use super::model_shape::{ModelShape, Nine};
use super::{Kind, Mentions};
use crate::level::field::choice;
use crate::level::{MeasuredProp, Way};
use glam::{DVec3, Vec3Swizzles};

/// With no name to say so, nothing that is smaller than this is a part of a building. In metres.
const SMALLEST: f64 = 0.9;

choice! {
    /// What part of a building a model is.
    Role {
        /// A tile that fills a cell, or a whole fraction of one.
        Floor,
        /// It fills the side of a cell, or half of that.
        Wall,
        /// A wall with a way through it.
        Door,
        /// A wall with a window in it.
        Window,
        /// Two, three or four walls that meet, in one piece.
        Corner,
        /// It covers the place where two walls meet.
        Post,
        /// They rise by one storey.
        Stairs,
        /// A slope, or a ridge.
        Roof,
        /// A hip, where two slopes meet at an outer corner.
        RoofCorner,
        /// A valley, where two slopes meet at an inner corner.
        RoofInner,
        /// A flat roof.
        RoofFlat,
        /// It is no part of a building.
        Unused,
    }
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

impl Role {
    /// Whether it is any piece of a roof.
    pub fn is_a_roof(self) -> bool {
        matches!(self, Self::Roof | Self::RoofCorner | Self::RoofInner | Self::RoofFlat)
    }

    /// Whether it is a door or a window.
    pub fn is_an_opening(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    /// Whether it is a wall, or stands in for one.
    pub(crate) fn is_walling(self) -> bool {
        self.is_an_opening() || matches!(self, Self::Wall | Self::Corner)
    }

    /// The role in its profile, or else a guess. `name` counts where its file's name says nothing.
    pub(crate) fn of<Id: Copy>(measured: &MeasuredProp<Id>, name: &str) -> Self {
        let mentions = || {
            Some(measured.prop.mentions)
                .filter(|own| *own != Mentions::default())
                .unwrap_or_else(|| Mentions::in_name(name))
        };
        measured.prop.profile.role.or_else(|| guess(measured, mentions())).unwrap_or(Self::Unused)
    }
}

fn guess<Id: Copy>(measured: &MeasuredProp<Id>, mentions: Mentions) -> Option<Role> {
    let (Mentions { role, barrier, hanging, fitting, plant, .. }, size) = (mentions, measured.body.aligned.size());
    let (narrow, wide) = (size.xz().min_element(), size.xz().max_element());
    let (shape, is_a_post) = (|| ModelShape::of(measured), size.y > 2.5 * wide && narrow > 0.55 * wide);
    match role {
        _ if measured.prop.roots[0].meshes.is_empty() => None,
        Some(Role::Roof) => Some(of_a_roof(&relief(&shape()))),
        Some(Role::Door | Role::Window | Role::Stairs) => role,
        _ if hanging || fitting || plant => None,
        Some(Role::Floor) => role.filter(|_| size.y <= 0.3 * narrow),
        Some(Role::Wall | Role::Corner | Role::Post) if is_a_post => Some(Role::Post),
        Some(Role::Wall | Role::Corner) if narrow > 0.55 * wide => Some(Role::Corner),
        Some(Role::Wall) => Some(of_a_panel(&shape())),
        Some(_) => role.filter(|role| *role == Role::Post),
        None if barrier || measured.body.longest() < SMALLEST => None,
        None if measured.is(Kind::Tiles) && !measured.description.is_a_hexagon && size.y <= 0.15 * narrow => {
            Some(Role::Floor)
        }
        None => by_shape_alone(&shape()),
    }
}

fn by_shape_alone(shape: &ModelShape) -> Option<Role> {
    let size = shape.size();
    let (narrow, wide, through) = (size.xz().min_element(), size.xz().max_element(), shape.through());
    let has_a_full_end = |way: Way| shape.end(way, 0.01 * wide).size().y >= 0.95 * size.y;
    let tops = shape.tops();
    let is_covered = tops.values().iter().all(Option::is_some);
    let is_high = |top: Option<f64>| top.is_some_and(|top| top >= shape.bounds.max.y - 0.05 * size.y);
    let is_topped = [-1.0, 0.0, 1.0].into_iter().all(|share| is_high(tops.at(through.turned(1).vector() * share)));
    if size.y >= SMALLEST && is_topped && [1, 3].into_iter().all(|quarters| has_a_full_end(through.turned(quarters))) {
        return match narrow <= 0.3 * wide {
            true => (wide >= SMALLEST && size.y >= 0.7 * wide).then(|| of_a_panel(shape)),
            false => (size.y >= 4.0 * wide).then_some(Role::Post),
        };
    }
    // A wedge is half as high in its middle as at its top.
    let heights = Nine::of(|offset| (tops.at(offset).unwrap_or_default() - shape.bounds.min.y) / size.y);
    let is_a_wedge = (0.4..=0.65).contains(&heights.at(DVec3::ZERO))
        && heights.corners().iter().any(|height| *height < 0.3)
        && heights.corners().iter().any(|height| *height > 0.8);
    let top_at = |share: f64, way: Way| shape.top(shape.bounds.centre() + way.vector() * size * share);
    let has_a_riser = |way: Way| {
        (0..20).any(|step| {
            let [here, there] = [step, step + 1].map(|step| top_at(0.01 * f64::from(step), way));
            here.zip(there).is_some_and(|(here, there)| (here - there).abs() > 0.04 * size.y)
        })
    };
    match is_covered && is_a_wedge {
        true if [Way::PlusX, Way::PlusZ].into_iter().any(has_a_riser) => Some(Role::Stairs),
        true => (narrow >= 0.7 * wide).then(|| of_a_roof(&relief(shape))),
        false => None,
    }
}

fn of_a_panel(shape: &ModelShape) -> Role {
    match [0.15, 0.4, 0.55].map(|share| shape.is_open_at(share)) {
        [true, true, _] => Role::Door,
        [false, true, _] | [false, _, true] => Role::Window,
        _ => Role::Wall,
    }
}

/// The heights of a piece of roof, in halves of what a slope rises by: 2 is the top of a slope, and 1 a ridge.
pub fn relief(shape: &ModelShape) -> Nine<u8> {
    let tops = shape.tops();
    let heights = Nine::of(|offset| tops.at(offset).unwrap_or(shape.bounds.min.y));
    let lowest = heights.values().into_iter().fold(f64::INFINITY, f64::min);
    let range = heights.values().into_iter().fold(lowest, f64::max) - lowest;
    let is_high =
        |offset: DVec3| range > 0.1 * shape.size().xz().min_element() && heights.at(offset) > lowest + 0.55 * range;
    let signs = |along: f64| [-1.0, 1.0].into_iter().filter(move |sign| along * sign >= 0.0);
    // On a slope, each height is halfway between those of its corners. A hip's middle and a valley's are halfway too.
    let is_sloped = Nine::of(is_high).corners().contains(&true);
    Nine::of(|offset| {
        let corners = || signs(offset.x).flat_map(|x| signs(offset.z).map(move |z| is_high(DVec3::new(x, 0.0, z))));
        match is_sloped {
            true => u8::from(corners().any(|high| high)) + u8::from(corners().all(|high| high)),
            false => is_high(offset).into(),
        }
    })
}

fn of_a_roof(relief: &Nine<u8>) -> Role {
    match relief.corners().iter().filter(|height| **height > 0).count() {
        0 if relief.at(DVec3::ZERO) == 0 => Role::RoofFlat,
        1 => Role::RoofCorner,
        3 => Role::RoofInner,
        _ => Role::Roof,
    }
}
