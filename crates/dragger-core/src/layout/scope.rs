//! The part of a level that has changed, as seen from above.

use crate::geometry::Bounds;
use glam::{DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// More boxes than this are merged with those near them, into a grid of so many each way.
const MOST_BOXES: usize = 256;
const MERGED: f64 = 12.0;

#[derive(Clone, Debug, Default)]
pub struct Scope(Vec<Bounds>);

/// Whether two boxes meet as seen from above.
pub fn meet_in_plan(a: &Bounds, b: &Bounds) -> bool {
    a.min.xz().cmple(b.max.xz()).all() && b.min.xz().cmple(a.max.xz()).all()
}

impl Scope {
    pub fn of(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut boxes: Vec<Bounds> =
            boxes.into_iter().filter(|one| !one.is_empty() && one.size().is_finite()).collect();
        if boxes.len() > MOST_BOXES {
            let all = Bounds::of(boxes.iter().map(Bounds::centre));
            let cell =
                |one: &Bounds| ((one.centre() - all.min) / all.size().max(DVec3::ONE) * MERGED).xz().as_i64vec2();
            let mut merged: BTreeMap<[i64; 2], Bounds> = BTreeMap::new();
            for one in &boxes {
                let union = merged.entry(cell(one).to_array()).or_insert(*one);
                *union = union.union(one);
            }
            boxes = merged.into_values().collect();
        }
        Self(boxes)
    }

    pub fn boxes(&self) -> &[Bounds] {
        &self.0
    }

    pub fn is_within(&self, metres: f64, point: DVec3) -> bool {
        let around = Bounds::around(point, DVec3::splat(metres));
        self.0.iter().any(|one| meet_in_plan(one, &around))
    }
}
