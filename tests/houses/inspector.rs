//! Looks at a building with rays of its own.

use dragger_core::{Bounds, Level, PropSet, Scene};
use glam::DVec3;

pub struct Inspector(Vec<Piece>);

struct Piece {
    id: u32,
    bounds: Bounds,
    faces: Vec<[DVec3; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Met {
    pub id: u32,
    pub distance: f64,
    pub point: DVec3,
    pub is_a_front: bool,
}

impl Inspector {
    /// Sees only the members of layouts.
    pub fn of(level: &PropSet<u32>) -> Self {
        let mut pieces = Vec::new();
        level.visit_solids(&Bounds::around(DVec3::ZERO, DVec3::splat(1e5)), &mut |solid| {
            if level.layout_of(solid.prop()).is_some() {
                let faces: Vec<[DVec3; 3]> = solid
                    .mesh()
                    .triangles()
                    .map(|face| face.map(|corner| solid.transform().transform_point3(corner)))
                    .collect();
                pieces.push(Piece { id: solid.prop(), bounds: Bounds::of(faces.iter().flatten().copied()), faces });
            }
        });
        Self(pieces)
    }

    /// Where a ray first meets each piece, the nearest first.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Vec<Met> {
        let direction = direction.normalize();
        let passes = |piece: &&Piece| {
            let [a, b] = [piece.bounds.min - 1e-6, piece.bounds.max + 1e-6].map(|corner| (corner - from) / direction);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        };
        let meets = |piece: &Piece| {
            let on_a_face = |&[a, b, c]: &[DVec3; 3]| {
                let normal = (b - a).cross(c - a);
                let distance = (a - from).dot(normal) / direction.dot(normal);
                let point = from + direction * distance;
                let is_inside = [[a, b], [b, c], [c, a]]
                    .iter()
                    .all(|[start, end]| (end - start).cross(point - start).dot(normal) >= -1e-12);
                (distance > 0.0 && distance.is_finite() && is_inside).then_some(Met {
                    id: piece.id,
                    distance,
                    point,
                    is_a_front: direction.dot(normal) < 0.0,
                })
            };
            piece.faces.iter().filter_map(on_a_face).min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        let mut met: Vec<Met> = self.0.iter().filter(passes).filter_map(meets).collect();
        met.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        met
    }

    /// The faces of two pieces that a ray meets first, if they are in one place.
    pub fn doubled(&self, from: DVec3, direction: DVec3) -> Option<[Met; 2]> {
        self.cast(from, direction)
            .first_chunk()
            .copied()
            .filter(|[a, b]: &[Met; 2]| a.is_a_front && b.is_a_front && b.distance - a.distance < 1e-5)
    }

    pub fn distance(&self, from: DVec3, direction: DVec3) -> f64 {
        self.cast(from, direction).first().map_or(f64::INFINITY, |met| met.distance)
    }
}
