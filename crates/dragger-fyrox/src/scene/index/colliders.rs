//! Colliders as triangles, for the questions that a physics ray cannot answer.

use super::meshes::MeshCache;
use crate::convert::{affine, point, quat};
use dragger_core::Mesh;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::{Collider, ColliderShape, GeometrySource};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::terrain::Terrain;
use glam::{DAffine3, DQuat, DVec2, DVec3, dvec2};
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

/// With this many sides, a round collider of 1 m across is within 0.6 mm of its triangles.
const SIDES: u32 = 96;

pub fn collider_shapes(
    graph: &Graph,
    body: Handle<Node>,
    collider: &Collider,
    cache: &mut MeshCache,
    visit: &mut impl FnMut(Arc<Mesh>, DAffine3),
) {
    // Physics ignores scale, on the body and on the collider.
    let local = collider.local_transform();
    let place = DAffine3::from_rotation_translation(
        quat(&graph.isometric_global_rotation(body)),
        point(graph[body].global_position()),
    ) * DAffine3::from_rotation_translation(quat(local.rotation()), point(**local.position()));
    let scaled = |x: f32, y: f32, z: f32| place * DAffine3::from_scale(DVec3::new(x.into(), y.into(), z.into()));
    let turned = |outline: &[DVec2]| Mesh::lathe(outline, SIDES);
    let mut source = |source: &GeometrySource, cache: &mut MeshCache| {
        if let Ok(mesh) = graph.try_get_of_type::<fyrox::scene::mesh::Mesh>(source.0) {
            visit(cache.surfaces(graph, mesh), affine(&mesh.global_transform()));
        }
    };

    match collider.shape() {
        ColliderShape::Trimesh(shape) => shape.sources.iter().for_each(|each| source(each, cache)),
        ColliderShape::Polyhedron(shape) => source(&shape.geometry_source, cache),
        ColliderShape::Cuboid(shape) => {
            let half = shape.half_extents;
            visit(cache.generated("cuboid", || Mesh::cuboid(DVec3::splat(2.0))), scaled(half.x, half.y, half.z));
        }
        ColliderShape::Ball(shape) => {
            visit(
                cache.generated("ball", || Mesh::sphere(1.0, SIDES)),
                scaled(shape.radius, shape.radius, shape.radius),
            );
        }
        ColliderShape::Cylinder(shape) => {
            let mesh = cache.generated("cylinder", || turned(&[DVec2::NEG_Y, dvec2(1.0, -1.0), DVec2::ONE, DVec2::Y]));
            visit(mesh, scaled(shape.radius, shape.half_height, shape.radius));
        }
        ColliderShape::Cone(shape) => {
            let mesh = cache.generated("cone", || turned(&[DVec2::NEG_Y, dvec2(1.0, -1.0), DVec2::Y]));
            visit(mesh, scaled(shape.radius, shape.half_height, shape.radius));
        }
        ColliderShape::Capsule(shape) => {
            let (begin, along) = (point(shape.begin), point(shape.end - shape.begin));
            let key = ("capsule", shape.radius.to_bits(), along.length().to_bits());
            let mesh = cache.generated(key, || turned(&capsule_outline(shape.radius.into(), along.length())));
            let turn = DQuat::from_rotation_arc(DVec3::Y, along.normalize_or(DVec3::Y));
            visit(mesh, place * DAffine3::from_rotation_translation(turn, begin));
        }
        ColliderShape::Triangle(shape) => {
            let corners = [shape.a, shape.b, shape.c].map(|corner| point(corner).as_vec3());
            let key = ("triangle", corners.map(|corner| corner.to_array().map(f32::to_bits)));
            visit(cache.generated(key, || Mesh::new(corners.to_vec(), vec![[0, 1, 2]])), place);
        }
        ColliderShape::Heightfield(shape) => {
            if let Ok(terrain) = graph.try_get_of_type::<Terrain>(shape.geometry_source.0) {
                // Physics centres a height field on its collider.
                let middle = |chunks: std::ops::Range<i32>, size: f32| {
                    f64::from(chunks.start + chunks.end) * 0.5 * f64::from(size)
                };
                let (size, scale) = (terrain.chunk_size(), terrain.local_transform().scale());
                let centre =
                    DVec3::new(middle(terrain.width_chunks(), size.x), 0.0, middle(terrain.length_chunks(), size.y));
                terrain_shapes(
                    terrain,
                    scaled(scale.x, scale.y, scale.z) * DAffine3::from_translation(-centre),
                    cache,
                    visit,
                );
            }
        }
        ColliderShape::Segment(_) => {}
    }
}

pub fn terrain_shapes(
    terrain: &Terrain,
    place: DAffine3,
    cache: &mut MeshCache,
    visit: &mut impl FnMut(Arc<Mesh>, DAffine3),
) {
    for chunk in terrain.chunks_ref() {
        visit(cache.chunk(chunk, terrain.holes_enabled()), place * DAffine3::from_translation(point(chunk.position())));
    }
}

fn capsule_outline(radius: f64, length: f64) -> Vec<DVec2> {
    let rings = SIDES / 4;
    let cap = (0..=rings).map(|ring| {
        let (across, down) = (FRAC_PI_2 * f64::from(ring) / f64::from(rings)).sin_cos();
        dvec2(across, -down) * radius
    });
    cap.clone().chain(cap.rev().map(|point| dvec2(point.x, length - point.y))).collect()
}
