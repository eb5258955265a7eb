//! The measure of a prop that others are placed by.

use super::faces::{self, Top};
use super::walkways::STEP;
use crate::geometry::balance::{outline, vertices};
use crate::geometry::{Bounds, Placed, Solid};
use crate::level::{Kind, Prop};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::cell::OnceCell;

/// An outline that fills less of its box than this has no corners.
const ROUND: f64 = 0.87;

/// No table is this wide both ways, in metres.
const ROOM: f64 = 3.0;

pub struct Figure {
    pub solids: Vec<Solid<u32>>,
    pub heading: f64,
    /// Its +Z is the prop's front.
    pub frame: DQuat,
    /// Its box in that frame.
    pub extent: Bounds,
    /// From above, counter-clockwise.
    pub outline: Vec<DVec2>,
    /// Whether it is a floor however little headroom is under it, as the upper floors of a small kit are.
    pub is_a_storey: bool,
    tops: OnceCell<Vec<Top>>,
}

impl Figure {
    pub fn new(prop: &Prop<u32>, heading: f64) -> Self {
        let figure = Self::within(prop, heading, &vertices(&prop.roots[0].parts().collect::<Vec<Placed>>()));
        let is_made_for_one = prop.is_kit() || prop.mentions.floor || figure.size().xz().min_element() >= ROOM;
        Self {
            is_a_storey: is_made_for_one && (prop.description().kind == Kind::Tiles || figure.size().y <= STEP),
            ..figure
        }
    }

    /// The same for a prop whose hull's corners are known.
    pub fn within(prop: &Prop<u32>, heading: f64, corners: &[DVec3]) -> Self {
        let frame = DQuat::from_rotation_y(heading);
        Self {
            solids: prop.solids().collect(),
            heading,
            frame,
            extent: Bounds::of(corners.iter().map(|&corner| frame.inverse() * corner)),
            outline: outline(corners.iter().map(|corner| corner.xz()).collect()),
            is_a_storey: false,
            tops: OnceCell::new(),
        }
    }

    pub fn centre(&self) -> DVec3 {
        self.frame * self.extent.centre()
    }

    pub fn size(&self) -> DVec3 {
        self.extent.size()
    }

    pub fn forward(&self) -> DVec3 {
        self.frame * DVec3::Z
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.extent.corners().map(|corner| self.frame * corner))
    }

    pub fn tops(&self) -> &[Top] {
        self.tops.get_or_init(|| faces::tops(&self.solids, self.frame))
    }

    /// The highest of its tops that is no detail.
    pub fn main_top(&self) -> Option<&Top> {
        self.tops().iter().rev().find(|top| !top.is_detail)
    }

    pub fn is_terrain(&self) -> bool {
        self.solids.iter().any(Solid::is_terrain)
    }

    /// From its box to a point of the world.
    pub fn distance_squared(&self, point: DVec3) -> f64 {
        self.extent.distance_squared(self.frame.inverse() * point)
    }

    pub fn is_round(&self) -> bool {
        let next = self.outline.iter().cycle().skip(1);
        let twice_the_area: f64 = self
            .outline
            .iter()
            .zip(next)
            .map(|(from, to)| (from - self.outline[0]).perp_dot(to - self.outline[0]))
            .sum();
        0.5 * twice_the_area < ROUND * self.size().x * self.size().z
    }

    /// How far its outline reaches from its centre along a level direction.
    pub fn reach(&self, way: DVec3) -> f64 {
        let centre = self.centre().xz();
        self.outline.iter().map(|&corner| (corner - centre).dot(way.xz())).fold(0.0, f64::max)
    }
}

/// Whether two convex outlines overlap.
pub fn outlines_meet(a: &[DVec2], b: &[DVec2]) -> bool {
    let parts = |own: &[DVec2], other: &[DVec2]| {
        let mut edges = own.iter().zip(own.iter().cycle().skip(1));
        edges.any(|(&from, &to)| other.iter().all(|&point| (to - from).perp_dot(point - from) <= 0.0))
    };
    !parts(a, b) && !parts(b, a)
}
