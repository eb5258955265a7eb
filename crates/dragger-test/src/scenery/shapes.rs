//! Geometry in Fyrox's own forms.

use dragger_fyrox::internal::vector3;
use fyrox::core::algebra::{Vector2, Vector4};
use fyrox::core::math::TriangleDefinition;
use fyrox::core::pool::Handle;
use fyrox::material::{Material, MaterialResource};
use fyrox::resource::texture::TextureMinificationFilter;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::buffer::{TriangleBuffer, VertexBuffer};
use fyrox::scene::mesh::surface::SurfaceData;
use fyrox::scene::mesh::vertex::StaticVertex;
use fyrox::scene::node::Node;
use fyrox::scene::terrain::{Layer, Terrain, TerrainBuilder};
use glam::DVec3;

/// Triangles as Fyrox draws them, each with its own normal.
pub fn flat_shaded(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> SurfaceData {
    let mut vertices = Vec::new();
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        let tangent = vector3(normal.any_orthonormal_vector());
        let tangent = Vector4::new(tangent.x, tangent.y, tangent.z, 1.0);
        vertices.extend([a, b, c].map(|corner| StaticVertex {
            position: vector3(corner),
            tex_coord: Vector2::zeros(),
            normal: vector3(normal),
            tangent,
        }));
    }
    let triangles = (0..vertices.len() as u32 / 3)
        .map(|index| TriangleDefinition([0, 1, 2].map(|corner| index * 3 + corner)))
        .collect();
    SurfaceData::new(VertexBuffer::new(vertices.len(), vertices).unwrap_or_default(), TriangleBuffer::new(triangles))
}

/// A terrain from the origin toward +X and +Z, with a row of heights for each Z.
pub fn terrain(graph: &mut Graph, size: (f64, f64), heights: &[Vec<f32>]) -> Handle<Node> {
    let samples = Vector2::new(heights[0].len(), heights.len());
    let layer = Layer { material: MaterialResource::new_embedded(Material::standard_terrain()), ..Layer::default() };
    let terrain = TerrainBuilder::new(BaseBuilder::new())
        .with_chunk_size(Vector2::new(size.0 as f32, size.1 as f32))
        .with_width_chunks(0..1)
        .with_length_chunks(0..1)
        // A height map has a margin of one sample all round.
        .with_height_map_size(samples.map(|count| count as u32 + 2))
        // Fyrox draws nothing of a terrain that is a single block.
        .with_block_size(samples.map(|count| (count / 2 + 1).min(33) as u32))
        .with_mask_size(Vector2::repeat(16))
        .with_layers(vec![layer])
        .build(graph);
    graph[terrain].for_each_height_map_pixel(|height, at| {
        let index = |at: f32, size: f64, count: usize| {
            ((f64::from(at) / size * (count - 1) as f64).round().max(0.0) as usize).min(count - 1)
        };
        *height = heights[index(at.y, size.1, samples.y)][index(at.x, size.0, samples.x)];
    });
    unfilter_heights(&graph[terrain]);
    terrain.to_base()
}

/// Mesa's software renderer applies anisotropic filtering in vertex shaders, which tears a terrain apart.
pub fn unfilter_heights(terrain: &Terrain) {
    for chunk in terrain.chunks_ref() {
        let mut heights = chunk.heightmap().data_ref();
        heights.set_anisotropy_level(1.0);
        heights.set_minification_filter(TextureMinificationFilter::Linear);
    }
}
