//! Resizing a collider's shape.

use crate::convert::vector3;
use fyrox::core::algebra::Vector3;
use fyrox::scene::collider::{Collider, ColliderShape};
use fyrox::scene::dim2::collider as flat;
use fyrox::scene::node::Node;
use glam::DVec3;

/// Whether a collider takes its shape from other nodes, with their scale.
pub fn is_baked(node: &Node) -> bool {
    let solid = node.cast::<Collider>().map(Collider::shape);
    let flat = node.cast::<flat::Collider>().map(flat::Collider::shape);
    matches!(solid, Some(ColliderShape::Trimesh(_) | ColliderShape::Polyhedron(_)))
        || matches!(flat, Some(flat::ColliderShape::Trimesh(_) | flat::ColliderShape::TileMap(_)))
}

/// Multiplies a shape by some factors along its own axes. What is round stays round, and keeps to its height.
pub fn scale_shape(node: &mut Node, factors: DVec3) {
    if let Some(collider) = node.cast_mut::<Collider>() {
        scale_solid(collider.shape_mut(), vector3(factors));
    } else if let Some(collider) = node.cast_mut::<flat::Collider>() {
        scale_flat(collider.shape_mut(), vector3(factors));
    }
}

fn scale_solid(shape: &mut ColliderShape, factors: Vector3<f32>) {
    let size = factors.abs();
    let across = (size.x + size.z) * 0.5;
    let points = match shape {
        ColliderShape::Ball(ball) => return ball.radius *= size.y,
        ColliderShape::Cuboid(cuboid) => return cuboid.half_extents.component_mul_assign(&size),
        ColliderShape::Cylinder(cylinder) => {
            cylinder.half_height *= size.y;
            return cylinder.radius *= across;
        }
        ColliderShape::Cone(cone) => {
            cone.half_height *= size.y;
            return cone.radius *= across;
        }
        ColliderShape::Capsule(capsule) => {
            let axis = (capsule.end - capsule.begin).try_normalize(f32::EPSILON).unwrap_or_else(Vector3::y);
            capsule.radius *= (size.sum() - axis.component_mul(&axis).dot(&size)) * 0.5;
            vec![&mut capsule.begin, &mut capsule.end]
        }
        ColliderShape::Segment(segment) => vec![&mut segment.begin, &mut segment.end],
        ColliderShape::Triangle(triangle) => vec![&mut triangle.a, &mut triangle.b, &mut triangle.c],
        ColliderShape::Trimesh(_) | ColliderShape::Polyhedron(_) | ColliderShape::Heightfield(_) => return,
    };
    points.into_iter().for_each(|point| point.component_mul_assign(&factors));
}

fn scale_flat(shape: &mut flat::ColliderShape, factors: Vector3<f32>) {
    let (factors, size) = (factors.xy(), factors.xy().abs());
    let points = match shape {
        flat::ColliderShape::Ball(ball) => return ball.radius *= size.y,
        flat::ColliderShape::Cuboid(cuboid) => return cuboid.half_extents.component_mul_assign(&size),
        flat::ColliderShape::Capsule(capsule) => {
            capsule.radius *= size.mean();
            vec![&mut capsule.begin, &mut capsule.end]
        }
        flat::ColliderShape::Segment(segment) => vec![&mut segment.begin, &mut segment.end],
        flat::ColliderShape::Triangle(triangle) => vec![&mut triangle.a, &mut triangle.b, &mut triangle.c],
        _ => return,
    };
    points.into_iter().for_each(|point| point.component_mul_assign(&factors));
}
