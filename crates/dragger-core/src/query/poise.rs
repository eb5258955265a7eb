//! Where a prop's weight is, and what it would stand on.

use super::body::{Body, Side};
use crate::geometry::Placed;
use crate::geometry::balance::{centre_of_mass, outline, vertices};
use crate::model::Prop;
use glam::{DVec2, DVec3};

/// A point this near to the lowest, as a share of the height, is part of the base.
const BASE: f64 = 0.05;

/// Points are offsets from the pivot at the grab.
#[derive(Debug)]
pub struct Poise {
    /// The centre of mass of its convex hull.
    pub centre: DVec3,
    /// For each side, its lowest vertices toward the four corners.
    toes: [[DVec3; 4]; 6],
    /// For each side, the outline of what is nearly lowest, at the level of the lowest.
    bases: [Vec<DVec3>; 6],
}

impl Poise {
    pub fn of<Id>(prop: &Prop<Id>, body: &Body) -> Self {
        let parts: Vec<Placed> =
            prop.roots.iter().flat_map(|root| root.parts()).map(|part| part.moved(-body.pivot)).collect();
        let points = vertices(&parts);
        let lowest = |side: Side, within: f64| {
            points.iter().copied().filter(move |point| point.dot(body.up(side)) <= body.level(side) + within)
        };
        let across = |side: Side| side.across().map(|axis| body.axes.col(axis));
        let toes = Side::all().map(|side| {
            let [x, y] = across(side);
            [x + y, x - y, -x - y, y - x].map(|way| {
                lowest(side, 1e-4).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(body.foot(side))
            })
        });
        let bases = Side::all().map(|side| {
            let ([x, y], near) = (across(side), lowest(side, BASE * body.own.size()[side.axis]));
            let flat = outline(near.map(|point| DVec2::new(point.dot(x), point.dot(y))).collect());
            flat.into_iter().map(|point| x * point.x + y * point.y + body.up(side) * body.level(side)).collect()
        });
        Self { centre: centre_of_mass(&points).unwrap_or_default(), toes, bases }
    }

    pub fn toes(&self, side: Side) -> [DVec3; 4] {
        self.toes[side.index()]
    }

    pub fn base(&self, side: Side) -> &[DVec3] {
        &self.bases[side.index()]
    }
}
