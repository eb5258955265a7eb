//! Where a layout's props go.

use super::Floorplan;
use crate::geometry::Bounds;
use crate::geometry::rotation::basis;
use crate::level::recipe::Recipe;
use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

/// Where a layout's props go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// All over a region.
    Scatter(Region),
    /// Along a route.
    Path(Route),
    /// Round a centre.
    Ring(Ring),
    /// Edge to edge, in a rectangle.
    Fill(Tiling),
    /// Where a recipe says.
    Room(Room),
    /// In the floors, walls and roofs of some rooms.
    Building(Floorplan),
}

/// The surface that a layout keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bed {
    pub up: DVec3,
    pub kind: BedKind,
    /// Whether it began on a face that is square to `up`.
    pub is_flat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BedKind {
    Plane,
    Terrain,
    /// A mesh that is as large as landscape.
    Land,
    /// Objects of this size, and what is flush with them.
    Object(DVec3),
}

impl Bed {
    pub const PLANE: Self = Self { up: DVec3::Y, kind: BedKind::Plane, is_flat: true };

    pub fn is_an_object(&self) -> bool {
        matches!(self.kind, BedKind::Object(_))
    }
}

/// An outline, and what the brush has added to it and taken from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region {
    /// It may be empty.
    pub outline: Vec<DVec3>,
    /// In the order that they were made.
    pub(crate) dabs: Vec<Dab>,
    /// The pattern of places is fixed to these, and so goes along when the layout is moved.
    pub(crate) origin: DVec3,
    pub(crate) across: DVec3,
    /// So that another choice of models falls in other places.
    pub(crate) salt: u64,
}

impl Region {
    pub(crate) fn new(outline: Vec<DVec3>, up: DVec3, salt: u64) -> Self {
        Self { outline, dabs: Vec::new(), origin: DVec3::ZERO, across: basis(up, DVec3::X).x_axis, salt }
    }
}

/// One touch of the brush.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dab {
    pub centre: DVec3,
    pub radius: f64,
    /// Where walls cut it short: the share of its radius that it reaches in each direction, from the region's `across`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sight: Vec<f32>,
    /// The salts of the entries that it takes away, if it is the eraser's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub erases: Vec<u64>,
    /// Its centre is a place too, because the pattern had none in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_place: bool,
}

impl Dab {
    pub const DIRECTIONS: usize = 24;

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.centre, DVec3::splat(self.radius))
    }
}

/// The corners that a path goes through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// On the ground or over it, in order.
    pub corners: Vec<DVec3>,
    /// Whether the last leads back to the first.
    pub closed: bool,
    /// How far each piece spins from lying along the path, in degrees.
    pub heading: f64,
    /// A lasting number for each corner, so that one more or fewer leaves the other sides' pieces alone.
    pub(crate) numbers: Vec<u32>,
}

impl Route {
    /// An open route.
    pub fn new(corners: impl IntoIterator<Item = DVec3>) -> Self {
        Self { corners: corners.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn numbers(&self) -> Vec<u32> {
        if self.numbers.len() == self.corners.len() {
            self.numbers.clone()
        } else {
            (0..self.corners.len() as u32).collect()
        }
    }
}

/// Props round a centre, each with its front to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ring {
    /// Its middle.
    pub centre: DVec3,
    /// Where the first prop is.
    pub first: DVec3,
    /// How far each spins from facing the centre, in degrees.
    pub heading: f64,
}

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tiling {
    /// Two opposite corners.
    pub corners: [DVec3; 2],
    /// How far each tile spins, in degrees.
    pub heading: f64,
    /// A point where tiles meet. A kit's pivots are at its height.
    pub(crate) origin: DVec3,
    /// Across the surface, along it, and out of it.
    pub(crate) axes: DMat3,
    /// Whether hexagons are staggered in the even rows, and not in the odd ones.
    pub(crate) is_staggered: bool,
}

/// A recipe, and what it was run on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Room {
    /// The recipe. The layout's seed is added to its own.
    pub recipe: Recipe,
    /// The names of the props that were selected for it.
    pub(crate) targets: Vec<String>,
}

impl Shape {
    /// The points that can be dragged.
    pub fn corners(&self) -> Vec<DVec3> {
        match self {
            Self::Scatter(Region { outline: corners, .. }) | Self::Path(Route { corners, .. }) => corners.clone(),
            Self::Ring(ring) => vec![ring.centre, ring.first],
            Self::Fill(tiling) => tiling.corners.to_vec(),
            Self::Room(_) | Self::Building(_) => Vec::new(),
        }
    }

    /// Moves one of them. A ring goes along with its centre.
    pub fn move_corner(&mut self, place: usize, to: DVec3) {
        let corner = match self {
            Self::Scatter(Region { outline: corners, .. }) | Self::Path(Route { corners, .. }) => {
                corners.get_mut(place)
            }
            Self::Ring(ring) if place == 0 => {
                ring.first += to - ring.centre;
                Some(&mut ring.centre)
            }
            Self::Ring(ring) => Some(&mut ring.first),
            Self::Fill(tiling) => tiling.corners.get_mut(place),
            Self::Room(_) | Self::Building(_) => None,
        };
        corner.into_iter().for_each(|corner| *corner = to);
    }

    /// Adds a corner to a path or an outline, and says whether it could.
    pub fn insert_corner(&mut self, place: usize, at: DVec3) -> bool {
        match self {
            Self::Scatter(Region { outline, .. }) if !outline.is_empty() && place <= outline.len() => {
                outline.insert(place, at)
            }
            Self::Path(route) if place <= route.corners.len() => {
                route.numbers = route.numbers();
                route.numbers.insert(place, route.numbers.iter().max().map_or(0, |last| last.wrapping_add(1)));
                route.corners.insert(place, at);
            }
            _ => return false,
        }
        true
    }

    /// Takes one away, and says whether it could. An outline keeps three, and a path two.
    pub fn remove_corner(&mut self, place: usize) -> bool {
        match self {
            Self::Scatter(Region { outline, .. }) if outline.len() > place.max(3) => _ = outline.remove(place),
            Self::Path(route) if route.corners.len() > place.max(2) => {
                route.numbers = route.numbers();
                route.numbers.remove(place);
                route.corners.remove(place);
                route.closed &= route.corners.len() > 2;
            }
            _ => return false,
        }
        true
    }

    pub(crate) fn dabs(&self) -> &[Dab] {
        if let Self::Scatter(region) = self { &region.dabs } else { &[] }
    }

    /// Points on its surface.
    pub(crate) fn points(&self) -> Vec<DVec3> {
        let mut points = if let Self::Building(plan) = self { plan.points() } else { self.corners() };
        if matches!(self, Self::Ring(_)) {
            // Its centre may be on a table.
            points.reverse();
        }
        points.extend(self.dabs().iter().map(|dab| dab.centre));
        points
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let corners = Bounds::of(self.corners());
        match self {
            Self::Scatter(region) => region.dabs.iter().fold(corners, |all, dab| all.union(&dab.bounds())),
            Self::Ring(ring) => Bounds::around(ring.centre, DVec3::splat(ring.first.distance(ring.centre))),
            Self::Building(plan) if plan.storey_count() > 0 => plan.extent().transformed(&plan.grid()),
            _ if corners.is_empty() => corners,
            // A curve and a turned rectangle both reach beyond their corners' box.
            _ => corners.grown(0.5 * corners.size().max_element()),
        }
    }

    pub(super) fn shift(&mut self, shift: &DAffine3) {
        let point = |point: &mut DVec3| *point = shift.transform_point3(*point);
        let way = |way: DVec3| shift.transform_vector3(way).normalize_or(way);
        match self {
            Self::Scatter(Region { outline, dabs, origin, across, .. }) => {
                outline.iter_mut().chain(dabs.iter_mut().map(|dab| &mut dab.centre)).chain([origin]).for_each(point);
                let scale = shift.transform_vector3(*across).length();
                dabs.iter_mut().filter(|_| (scale - 1.0).abs() > 1e-4).for_each(|dab| dab.radius *= scale);
                *across = way(*across);
            }
            Self::Path(route) => route.corners.iter_mut().for_each(point),
            Self::Ring(Ring { centre, first, .. }) => [centre, first].into_iter().for_each(point),
            Self::Fill(Tiling { corners, origin, axes, .. }) => {
                corners.iter_mut().chain([origin]).for_each(point);
                *axes = basis(way(axes.z_axis), way(axes.x_axis));
            }
            Self::Building(plan) => plan.shift(shift),
            Self::Room(_) => {}
        }
    }

    /// Whether the numbers that are not its points can be worked with.
    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |dab: &Dab| {
            (0.0..=1e6).contains(&dab.radius)
                && [0, Dab::DIRECTIONS].contains(&dab.sight.len())
                && dab.sight.iter().all(|share| (0.0..=1.0).contains(share))
        };
        match self {
            Self::Scatter(region) => {
                region.origin.length() < 1e8 && region.across.is_normalized() && region.dabs.iter().all(is_sound)
            }
            Self::Path(Route { heading, .. }) | Self::Ring(Ring { heading, .. }) => heading.is_finite(),
            Self::Fill(Tiling { heading, origin, axes, .. }) => {
                heading.is_finite()
                    && origin.length() < 1e8
                    && (axes.transpose() * *axes).abs_diff_eq(DMat3::IDENTITY, 1e-3)
            }
            Self::Room(_) | Self::Building(_) => true,
        }
    }
}
