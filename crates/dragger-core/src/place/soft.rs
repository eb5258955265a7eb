//! Snapping to the nearest vertex or edge.

use crate::geometry::tolerance::{FLAT_ANGLE, NOISE};
use crate::geometry::{Bounds, triangle};
use crate::level::{Scene, Snap, World};
use glam::DVec3;

/// One triangle's edge, measured from the point that snaps.
struct Edge {
    solid: usize,
    nearest: DVec3,
    /// In the triangle's plane, square to the edge and toward the third corner.
    inward: DVec3,
}

/// The nearest vertex within `margin` of `point`, or else the nearest point of an edge.
pub fn nearest_feature<S: Scene>(point: DVec3, margin: f64, world: &World<S>) -> Option<(Snap, DVec3)> {
    let region = Bounds::around(DVec3::ZERO, DVec3::splat(margin));
    let mut vertex: Option<DVec3> = None;
    let mut edges: Vec<Edge> = Vec::new();
    for (index, solid) in world.solids(&region.moved(point)).into_iter().enumerate() {
        solid.placed().moved(-point).triangles_in(&region, |corners| {
            for (corner, (from, to)) in triangle::edges(corners).into_iter().enumerate() {
                if from.length() <= vertex.map_or(margin, DVec3::length) {
                    vertex = Some(from);
                }
                let nearest = triangle::nearest_on_segment(DVec3::ZERO, (from, to));
                if vertex.is_none() && nearest.length() <= margin {
                    let inward = (corners[(corner + 2) % 3] - from).reject_from(to - from).normalize_or_zero();
                    edges.push(Edge { solid: index, nearest, inward });
                }
            }
        });
    }
    if let Some(vertex) = vertex {
        return Some((Snap::Vertex, point + vertex));
    }
    // An edge is inside a flat face if another triangle carries on from it in the same plane.
    let continues = |a: &Edge, b: &Edge| {
        a.solid == b.solid
            && a.nearest.abs_diff_eq(b.nearest, 20.0 * NOISE)
            && a.inward.dot(b.inward) <= -FLAT_ANGLE.cos()
    };
    edges.sort_by(|a, b| a.nearest.length_squared().total_cmp(&b.nearest.length_squared()));
    let edge = edges.iter().find(|edge| !edges.iter().any(|other| continues(edge, other)))?;
    Some((Snap::Edge, point + edge.nearest))
}
