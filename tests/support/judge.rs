//! Judges contact with parry's own queries, on triangles read straight from the graph, so that it
//! shares no code with the solver.

use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::{Collider, ColliderShape};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::mesh::buffer::{VertexAttributeUsage, VertexReadTrait};
use fyrox::scene::node::Node;
use fyrox::scene::terrain::Terrain;
use glam::{Mat4, Vec3};
use parry3d::math::Pose;
use parry3d::query::{Ray, RayCast, ShapeCastOptions, cast_shapes, distance, intersection_test};
use parry3d::shape::{Cuboid, TriMesh};

const MILLIMETRE: f32 = 1e-3;

pub fn world_matrix(graph: &Graph, node: Handle<Node>) -> Mat4 {
    Mat4::from_cols_slice(graph[node].global_transform().as_slice())
}

/// The meshes and terrains at and beneath a node, in the world.
pub fn triangles(graph: &Graph, top: Handle<Node>) -> TriMesh {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (handle, node) in graph.traverse_iter(top) {
        for surface in node.cast::<Mesh>().map_or(&[][..], Mesh::surfaces) {
            let (data, first, world) =
                (surface.data_ref().data_ref(), vertices.len() as u32, world_matrix(graph, handle));
            let positions =
                data.vertex_buffer.iter().map(|vertex| vertex.read_3_f32(VertexAttributeUsage::Position).unwrap());
            vertices.extend(positions.map(|at| world.transform_point3(Vec3::new(at.x, at.y, at.z))));
            indices.extend(data.geometry_buffer.iter().map(|triangle| triangle.0.map(|index| index + first)));
        }
    }
    for (handle, node) in graph.traverse_iter(top) {
        let Some(terrain) = node.cast::<Terrain>() else { continue };
        for chunk in terrain.chunks_ref() {
            // A height map has a margin of one pixel.
            let (heights, size) = (chunk.heightmap_owned(), terrain.height_map_size());
            let (columns, rows, first) = (size.x - 2, size.y - 2, vertices.len() as u32);
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
                let x = chunk.local_position().x + terrain.chunk_size().x * column as f32 / (columns - 1) as f32;
                let z = chunk.local_position().y + terrain.chunk_size().y * row as f32 / (rows - 1) as f32;
                let height = heights[((row + 1) * size.x + column + 1) as usize];
                vertices.push(world_matrix(graph, handle).transform_point3(Vec3::new(x, height, z)));
                if row > 0 && column > 0 {
                    let own = first + row * columns + column;
                    indices.extend([[own - columns - 1, own - 1, own], [own, own - columns, own - columns - 1]]);
                }
            }
        }
    }
    // A body that draws nothing is its box.
    for (handle, node) in graph.traverse_iter(top) {
        if let (Some(ColliderShape::Cuboid(shape)), true) =
            (node.cast::<Collider>().map(Collider::shape), indices.is_empty())
        {
            (vertices, indices) = Cuboid::new(Vec3::from_slice(shape.half_extents.as_slice())).to_trimesh();
            let (_, turn, position) = world_matrix(graph, handle).to_scale_rotation_translation();
            vertices.iter_mut().for_each(|vertex| *vertex = position + turn * *vertex);
        }
    }
    TriMesh::new(vertices, indices).unwrap()
}

pub fn touches(prop: &TriMesh, target: &TriMesh) -> bool {
    distance(&Pose::IDENTITY, prop, &Pose::IDENTITY, target).unwrap() <= MILLIMETRE
}

/// Whether no move of a millimetre along each axis frees it.
pub fn is_sunk(prop: &TriMesh, target: &TriMesh) -> bool {
    let steps = || [1.0, 0.0, -1.0].into_iter();
    let mut moves =
        steps().flat_map(|y| steps().flat_map(move |x| steps().map(move |z| Vec3::new(x, y, z) * MILLIMETRE)));
    moves.all(|by| intersection_test(&Pose::from_translation(by), prop, &Pose::IDENTITY, target).unwrap())
}

/// The highest point of a mesh over (x, z).
pub fn height(target: &TriMesh, x: f32, z: f32) -> Option<f32> {
    target.cast_local_ray(&Ray::new(Vec3::new(x, 100.0, z), Vec3::NEG_Y), 200.0, false).map(|distance| 100.0 - distance)
}

/// Where the ray from `eye` through `point` first meets a mesh.
pub fn first_hit(target: &TriMesh, eye: Vec3, point: Vec3) -> Option<Vec3> {
    let ray = Ray::new(eye, (point - eye).normalize());
    target.cast_local_ray(&ray, 1e3, false).map(|distance| ray.point_at(distance))
}

/// How far a mesh falls before it meets another.
pub fn fall(prop: &TriMesh, target: &TriMesh) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(1e3);
    let hit = cast_shapes(&Pose::IDENTITY, Vec3::NEG_Y, prop, &Pose::IDENTITY, Vec3::ZERO, target, options).unwrap();
    hit.map(|hit| hit.time_of_impact)
}

/// Whether a mesh's convex hull has its centre of mass over the places where it is within 2 cm of another.
pub fn is_balanced(prop: &TriMesh, target: &TriMesh) -> bool {
    let (corners, faces) = parry3d::transformation::convex_hull(prop.vertices());
    let centre = parry3d::mass_properties::MassProperties::from_convex_polyhedron(1.0, &corners, &faces).local_com;
    // Rays go down from points spread over the prop, and up from the target's corners.
    const REACH: f32 = 0.021 + MILLIMETRE;
    let near = |mesh: &TriMesh, from: Vec3, way: Vec3| {
        mesh.cast_local_ray(&Ray::new(from - way * MILLIMETRE, way), REACH, false).is_some()
    };
    let bounds = prop.local_aabb();
    let spread = |mesh: &TriMesh| {
        let meets = |triangle: &parry3d::shape::Triangle| {
            parry3d::bounding_volume::BoundingVolume::intersects(
                &triangle.local_aabb(),
                &bounds.add_half_extents(Vec3::splat(REACH)),
            )
        };
        let edges =
            mesh.triangles().filter(meets).flat_map(|face| [(face.a, face.b), (face.b, face.c), (face.c, face.a)]);
        let along = |(from, to): (Vec3, Vec3)| {
            let count = (from.distance(to) / 0.01).ceil().max(1.0);
            (0..count as u32).map(move |step| from.lerp(to, step as f32 / count))
        };
        edges.flat_map(along).collect::<Vec<Vec3>>()
    };
    let mut contacts: Vec<Vec3> = spread(prop).into_iter().filter(|&at| near(target, at, Vec3::NEG_Y)).collect();
    contacts.extend(spread(target).into_iter().filter(|&at| near(prop, at, Vec3::Y)));
    // It is over them if no direction leads away from them all.
    (0..64)
        .map(|step| glam::Vec2::from_angle(step as f32 * std::f32::consts::TAU / 64.0))
        .all(|way| contacts.iter().any(|&contact| (contact - centre).dot(Vec3::new(way.x, 0.0, way.y)) >= -0.015))
}
