//! Where a prop's weight is, and what it would stand on.

use super::Prop;
use super::body::{Body, Side};
use crate::geometry::Placed;
use crate::geometry::balance::{ConvexHull, outline, vertices};
use glam::{DVec2, DVec3};
use std::sync::OnceLock;

/// A point this near to the lowest, as a share of the height, is part of the base.
const BASE: f64 = 0.05;

/// A vertex this many metres above the lowest would still touch if the prop rocked a little.
const LOW: f64 = 0.012;

/// A side's outermost vertices toward the four corners.
#[derive(Clone, Copy, Debug)]
pub struct Toes {
    pub lowest: [DVec3; 4],
    /// Of those that are nearly as low, which on a round bottom are further apart.
    pub low: [DVec3; 4],
}

/// Each part is worked out when it is first asked for. Points are offsets from the pivot at the grab.
#[derive(Debug, Default)]
pub struct Mass {
    hull: OnceLock<ConvexHull>,
    toes: [OnceLock<Toes>; 6],
    bases: [OnceLock<Vec<DVec3>>; 6],
}

fn parts<'a, Id>(prop: &'a Prop<Id>, body: &Body) -> Vec<Placed<'a>> {
    prop.roots.iter().flat_map(|root| root.parts()).map(|part| part.moved(-body.pivot)).collect()
}

fn lowest(points: &[DVec3], body: &Body, side: Side, within: f64) -> impl Iterator<Item = DVec3> {
    points.iter().copied().filter(move |point| point.dot(body.up(side)) <= body.level(side) + within)
}

impl Mass {
    pub fn hull<Id>(&self, prop: &Prop<Id>, body: &Body) -> &ConvexHull {
        self.hull.get_or_init(|| ConvexHull::round(&parts(prop, body)))
    }

    pub fn toes<Id>(&self, prop: &Prop<Id>, body: &Body, side: Side) -> &Toes {
        self.toes[side.index()].get_or_init(|| {
            let [x, y] = side.across().map(|axis| body.axes.col(axis));
            let outermost = |within: f64| {
                let low: Vec<DVec3> = lowest(&self.hull(prop, body).corners, body, side, within).collect();
                let furthest = |way: DVec3| low.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
                [x + y, x - y, -x - y, y - x].map(|way| furthest(way).unwrap_or(body.middle(side)))
            };
            Toes { lowest: outermost(1e-4), low: outermost(LOW) }
        })
    }

    /// The outline of what is nearly lowest on a side, at the level of the lowest.
    pub fn base<Id>(&self, prop: &Prop<Id>, body: &Body, side: Side) -> &[DVec3] {
        self.bases[side.index()].get_or_init(|| {
            let ([x, y], points) = (side.across().map(|axis| body.axes.col(axis)), vertices(&parts(prop, body)));
            let near = lowest(&points, body, side, BASE * body.own.size()[side.axis]);
            let flat = outline(near.map(|point| DVec2::new(point.dot(x), point.dot(y))).collect());
            flat.into_iter().map(|point| x * point.x + y * point.y + body.up(side) * body.level(side)).collect()
        })
    }
}
