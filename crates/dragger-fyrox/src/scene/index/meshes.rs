//! Reads Fyrox's geometry into the solver's meshes, once for all its instances.

use super::fingerprint::Fingerprint;
use crate::convert::affine;
use dragger_core::Mesh;
use fyrox::asset::untyped::UntypedResource;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::resource::texture::TextureKind;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::buffer::{VertexAttributeUsage, VertexReadTrait};
use fyrox::scene::mesh::surface::{Surface, SurfaceData, SurfaceResource};
use fyrox::scene::terrain::Chunk;
use glam::{DAffine3, DVec3, Vec3};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Meshes by a fingerprint of what they were read from.
#[derive(Default)]
pub struct MeshCache {
    /// The resources are kept so that no other can take the address in their fingerprint.
    entries: FxHashMap<u64, (Arc<Mesh>, Vec<UntypedResource>)>,
    /// How many there were when the unused ones were last dropped.
    kept: usize,
}

impl MeshCache {
    /// A mesh that is fully described by `key`.
    pub fn generated(&mut self, key: impl Hash, build: impl FnOnce() -> Mesh) -> Arc<Mesh> {
        self.entries.entry(Fingerprint::of(key)).or_insert_with(|| (Arc::new(build()), Vec::new())).0.clone()
    }

    /// All of a mesh node's surfaces, in its own space. Skinned and morphed ones are in their present pose.
    pub fn surfaces(&mut self, graph: &Graph, node: &fyrox::scene::mesh::Mesh) -> Arc<Mesh> {
        let mut fingerprint = Fingerprint::new();
        node.blend_shapes().iter().for_each(|shape| fingerprint.add(shape.weight.to_bits()));
        for surface in node.surfaces() {
            fingerprint.add(surface_version(surface.data_ref()));
            for bone in bones(graph, node, surface) {
                bone.to_cols_array().map(|value| (value * 1e4).round() as i64).hash(&mut fingerprint);
            }
        }
        let entry = self.entries.entry(fingerprint.finish()).or_insert_with(|| {
            let resources = node.surfaces().iter().map(|surface| surface.data().into_untyped());
            (Arc::new(read_surfaces(graph, node)), resources.collect())
        });
        entry.0.clone()
    }

    /// One chunk of a terrain, from the chunk's own corner.
    pub fn chunk(&mut self, chunk: &Chunk, holes: bool) -> Arc<Mesh> {
        let textures = || std::iter::once(chunk.heightmap()).chain(chunk.hole_mask().filter(|_| holes));
        let mut fingerprint = Fingerprint::new();
        chunk.physical_size().map(f32::to_bits).hash(&mut fingerprint);
        for texture in textures() {
            (texture.key(), texture.data_ref().as_loaded_ref().map(|data| data.modifications_count()))
                .hash(&mut fingerprint);
        }
        let entry = self.entries.entry(fingerprint.finish()).or_insert_with(|| {
            let mesh = read_chunk(chunk, holes).unwrap_or_else(|| Mesh::new(Vec::new(), Vec::new()));
            (Arc::new(mesh), textures().map(|texture| texture.clone().into_untyped()).collect())
        });
        entry.0.clone()
    }

    pub fn drop_unused(&mut self) {
        self.entries.retain(|_, (mesh, _)| Arc::strong_count(mesh) > 1);
        self.kept = self.entries.len();
    }

    /// For a game that never asks for a whole refresh, at a constant cost for each mesh that is read.
    pub fn drop_unused_if_many(&mut self) {
        if self.entries.len() > 2 * self.kept + 8 {
            self.drop_unused();
        }
    }
}

/// A number that changes with a surface's triangles.
pub fn surface_version(surface: &SurfaceResource) -> u64 {
    let data = surface.data_ref();
    let counts = data.as_loaded_ref().map(|data| {
        let (vertices, triangles) = (&data.vertex_buffer, &data.geometry_buffer);
        // A reload swaps the buffers without counting as a modification.
        let buffer = (vertices.raw_data().as_ptr(), vertices.vertex_count());
        (buffer, vertices.modifications_count(), triangles.modifications_count())
    });
    Fingerprint::of((surface.key(), counts))
}

/// From a skinned surface's bind pose to its node's space, for each bone.
fn bones<'a>(
    graph: &'a Graph,
    node: &'a fyrox::scene::mesh::Mesh,
    surface: &'a Surface,
) -> impl Iterator<Item = DAffine3> + 'a {
    surface.bones().iter().map(|&bone| {
        let posed = graph
            .try_get_node(bone)
            .map(|bone| affine(&bone.global_transform()) * affine(&bone.inv_bind_pose_transform()));
        affine(&node.global_transform()).inverse() * posed.unwrap_or_default()
    })
}

/// How far the node's morph weights move each vertex of a surface.
fn morphs(node: &fyrox::scene::mesh::Mesh, surface: &SurfaceData) -> Option<Vec<Vec3>> {
    /// A position, a normal and a tangent, in half floats.
    const VERTEX_BYTES: usize = 18;
    let storage = surface.blend_shapes_container.as_ref()?.blend_shape_storage.as_ref()?.data_ref();
    let storage = storage.as_loaded_ref()?;
    let TextureKind::Volume { width, height, .. } = storage.kind() else { return None };
    let vertices = storage.data().as_chunks::<VERTEX_BYTES>().0;
    let mut offsets = vec![Vec3::ZERO; surface.vertex_buffer.vertex_count() as usize];
    for (layer, shape) in vertices.chunks((width as usize / 3 * height as usize).max(1)).zip(node.blend_shapes()) {
        for (offset, bytes) in offsets.iter_mut().zip(layer) {
            let part = |at: usize| half::f16::from_ne_bytes([bytes[at], bytes[at + 1]]).to_f32();
            *offset += Vec3::new(part(0), part(2), part(4)) * (shape.weight / 100.0);
        }
    }
    Some(offsets)
}

fn read_surfaces(graph: &Graph, node: &fyrox::scene::mesh::Mesh) -> Mesh {
    let (mut vertices, mut triangles): (Vec<Vec3>, Vec<[u32; 3]>) = (Vec::new(), Vec::new());
    for surface in node.surfaces() {
        let bones: Vec<DAffine3> = bones(graph, node, surface).collect();
        let data = surface.data_ref().data_ref();
        let Some(data) = data.as_loaded_ref() else { continue };
        let (first, count) = (vertices.len() as u32, data.vertex_buffer.vertex_count());
        let morphs = morphs(node, data).unwrap_or_default().into_iter().chain(std::iter::repeat(Vec3::ZERO));
        vertices.extend(data.vertex_buffer.iter().zip(morphs).map(|(vertex, morph)| {
            let position = morph
                + vertex.read_3_f32(VertexAttributeUsage::Position).map_or(Vec3::NAN, |at| Vec3::new(at.x, at.y, at.z));
            if bones.is_empty() {
                return position;
            }
            let indices = vertex.read_4_u8(VertexAttributeUsage::BoneIndices).unwrap_or_default();
            let weights = vertex.read_4_f32(VertexAttributeUsage::BoneWeight).unwrap_or_default();
            let pull = |(&index, &weight): (&u8, &f32)| {
                Some(bones.get(usize::from(index))?.transform_point3(position.into()) * f64::from(weight))
            };
            indices.iter().zip(&weights).filter_map(pull).sum::<DVec3>().as_vec3()
        }));
        let in_range = data.geometry_buffer.iter().filter(|triangle| triangle.0.iter().all(|&index| index < count));
        triangles.extend(in_range.map(|triangle| triangle.0.map(|index| first + index)));
    }
    Mesh::new(vertices, triangles)
}

/// The cells as Fyrox draws them at full detail, without the holes.
fn read_chunk(chunk: &Chunk, holes: bool) -> Option<Mesh> {
    // The height map has a margin of one sample all round.
    let samples = chunk.height_map_size();
    let (columns, rows) = (samples.x.checked_sub(3)?, samples.y.checked_sub(3)?);
    let heights = chunk.heightmap().data_ref();
    let heights: &[f32] = heights.as_loaded_ref()?.data_of_type()?;
    let mask = chunk.hole_mask().filter(|_| holes).map(|mask| mask.data_ref());
    let mask: &[u8] = mask.as_ref().and_then(|mask| mask.as_loaded_ref()?.data_of_type()).unwrap_or_default();

    let size = chunk.physical_size();
    let grid = |columns: u32, rows: u32| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
    let vertices = grid(columns + 1, rows + 1).map(|(x, z)| {
        let height = heights.get(((z + 1) * samples.x + x + 1) as usize).copied().unwrap_or(f32::NAN);
        Vec3::new(size.x * x as f32 / columns as f32, height, size.y * z as f32 / rows as f32)
    });
    let solid = |&(x, z): &(u32, u32)| mask.get((z * columns + x) as usize).is_none_or(|&value| value >= 128);
    let triangles = grid(columns, rows).filter(solid).flat_map(|(x, z)| {
        let (near, far) = (z * (columns + 1) + x, (z + 1) * (columns + 1) + x);
        [[near, far, far + 1], [far + 1, near + 1, near]]
    });
    Some(Mesh::new(vertices.collect(), triangles.collect()))
}
