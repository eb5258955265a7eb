//! Places on the ground, as an agent names them.

use super::level::{Id, OpenLevel};
use dragger_core::layouts::Shape;
use dragger_core::{Bounds, Level, Ray, Scene, Solid};
use dragger_test::Error;
use dragger_test::internal::rounded;
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;

/// In metres from what it is measured from.
const FURTHEST: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    North,
    South,
    East,
    West,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];

    pub fn direction(self) -> DVec3 {
        match self {
            Self::North => DVec3::NEG_Z,
            Self::South => DVec3::Z,
            Self::East => DVec3::X,
            Self::West => DVec3::NEG_X,
        }
    }

    pub fn toward(direction: DVec3) -> Self {
        let nearness = |side: &Self| side.direction().dot(direction);
        Self::ALL.into_iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(Self::North)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A place on the ground.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// Starts from the middle of this prop, layout or room, and not from the level's origin.
    of: Option<String>,
    /// Starts from the middle of that side of it.
    side: Option<Side>,
    /// Metres to the east of that.
    x: f64,
    /// Metres to the south of that.
    z: f64,
}

impl Place {
    pub fn find(&self, level: &OpenLevel) -> Result<DVec3, Error> {
        check_metres("`x` and `z`", self.x.abs().max(self.z.abs()))?;
        let start = match (&self.of, self.side) {
            (Some(name), side) => {
                let bounds = level.bounds_of(name)?;
                bounds.centre() + side.map_or(DVec3::ZERO, Side::direction) * 0.5 * bounds.size()
            }
            (None, Some(_)) => return Err(Error::unusable("A `side` is a side of something. Give `of` too.")),
            (None, None) => DVec3::ZERO,
        };
        Ok(on_the_ground(level, DVec2::new(start.x + self.x, start.z + self.z)))
    }
}

pub fn check_metres(what: &str, metres: f64) -> Result<(), Error> {
    let is_in_range = (0.0..=FURTHEST).contains(&metres);
    is_in_range
        .then_some(())
        .ok_or_else(|| Error::unusable(format!("{what} cannot be {metres}. Use 0 to {FURTHEST} metres.")))
}

/// The ground is the widest thing that is there, which is no tree, no path and no building. With nothing there it is the plane.
pub fn on_the_ground(open: &OpenLevel, point: DVec2) -> DVec3 {
    let (level, at) = (&open.level, DVec3::new(point.x, 0.0, point.y));
    let is_laid_on_it = |solid: &Solid<Id>| {
        let laid = level.layout_of(solid.prop()).and_then(|layout| level.layout(layout));
        laid.is_some_and(|laid| !matches!(laid.layout().shape, Shape::Fill(_)))
    };
    let mut widest: Option<(f64, f64)> = None;
    level.visit_solids(&Bounds::around(at, DVec3::new(1e-3, FURTHEST, 1e-3)), &mut |solid| {
        let (bounds, size) = (solid.bounds(), solid.bounds().size());
        let area = if solid.is_terrain() { f64::INFINITY } else { size.x * size.z };
        if widest.is_none_or(|(other, _)| area > other)
            && !is_laid_on_it(solid)
            && let Some(hit) = solid.cast_ray(&Ray::new(at.with_y(bounds.max.y + 1.0), DVec3::NEG_Y), f64::INFINITY)
        {
            widest = Some((area, hit.point.y));
        }
    });
    rounded(at.with_y(widest.map_or(open.preferences.settings.ground_height, |(_, height)| height)), 4)
}
