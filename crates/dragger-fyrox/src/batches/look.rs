//! How a model is drawn many times in one call.
//!
//! Fyrox has no instancing, but its shaders have skinning. So a surface is repeated, each copy is bound to a bone of its own,
//! and the bones' matrices are the members' places. The model's materials then serve as they are, in every pass.

use crate::scene::Id;
use crate::scene::index::Fingerprint;
use crate::scene::props::{lineage, subtree};
use fyrox::core::algebra::{Matrix4, Point3};
use fyrox::core::math::TriangleDefinition;
use fyrox::core::math::aabb::AxisAlignedBoundingBox;
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::material::shader::{Shader, ShaderDefinition};
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::buffer::{
    BytesStorage, TriangleBuffer, VertexAttributeDescriptor, VertexAttributeUsage, VertexBuffer, VertexTrait,
};
use fyrox::scene::mesh::surface::{Surface, SurfaceData, SurfaceResource};
use fyrox::scene::mesh::vertex::AnimatedVertex;
use fyrox::scene::mesh::{Mesh, RenderPath};
use fyrox::scene::node::NodeTrait;
use std::hash::Hasher;
use std::ops::RangeInclusive;

/// A repeated surface has at most this many vertices, which take about 7 MB.
const MOST_VERTICES: usize = 100_000;

#[derive(Debug)]
pub struct Look {
    pub specimen: Id,
    pub parts: Vec<Part>,
    /// A ball round it, from its pivot.
    pub centre: Point3<f32>,
    pub radius: f32,
}

/// One surface of a model.
#[derive(Debug)]
pub struct Part {
    pub surface: SurfaceResource,
    /// How many times `surface` has the original. With `None` it is the original, which is drawn once for each member.
    pub copies: Option<usize>,
    /// In one copy.
    pub triangles: usize,
    pub material: MaterialResource,
    pub path: RenderPath,
    /// From the model's pivot.
    pub place: Matrix4<f32>,
    pub casts_shadows: bool,
    pub layers: BitMask,
    /// It is drawn only where it is in all of these.
    pub levels: Vec<Level>,
}

/// A level of detail, as Fyrox has them.
#[derive(Clone, Debug)]
pub struct Level {
    /// The point of the model that distances are to.
    pub origin: Point3<f32>,
    /// In shares of the way from the near plane to the far one.
    pub distances: RangeInclusive<f32>,
}

/// From a node's space to that of its specimen, with the pivot at the origin.
pub fn place_in(graph: &Graph, specimen: Id, node: Id) -> Matrix4<f32> {
    let above = lineage(graph, graph[specimen].parent(), node);
    let place = above.fold(Matrix4::identity(), |place, (_, node)| node.local_transform().matrix() * place);
    place.append_translation(&-graph[specimen].local_transform().matrix().column(3).xyz())
}

/// Whether a node would be enabled if its specimen were.
pub fn is_enabled_in(graph: &Graph, specimen: Id, node: Id) -> bool {
    lineage(graph, specimen, node).all(|(_, node)| node.is_enabled())
}

impl Look {
    pub fn of(graph: &Graph, specimen: Id) -> Self {
        let mut levels: FxHashMap<Id, Level> = FxHashMap::default();
        for level in subtree(graph, specimen).filter_map(|(_, node)| node.lod_group()).flat_map(|group| &group.levels) {
            for &object in level.objects.iter().filter(|&&object| graph.is_valid_handle(object)) {
                let origin = place_in(graph, specimen, object).transform_point(&Point3::origin());
                levels.insert(object, Level { origin, distances: level.begin()..=level.end() });
            }
        }
        let (mut parts, mut bounds) = (Vec::new(), AxisAlignedBoundingBox::default());
        for (id, mesh) in meshes(graph, specimen) {
            let (place, above) = (place_in(graph, specimen, id), || lineage(graph, graph[specimen].parent(), id));
            bounds.add_box(mesh.local_bounding_box().transform(&place));
            for surface in mesh.surfaces() {
                let original = surface.data_ref().data_ref();
                let Some(data) = original.as_loaded_ref() else { continue };
                let copies = (MOST_VERTICES / (data.vertex_buffer.vertex_count() as usize).max(1))
                    .min(ShaderDefinition::MAX_BONE_MATRICES);
                let repeated = (copies > 1 && has_skinning(surface)).then(|| repeated(data, copies)).flatten();
                parts.push(Part {
                    copies: repeated.as_ref().map(|_| copies),
                    surface: repeated.map_or_else(|| surface.data(), SurfaceResource::new_embedded),
                    triangles: data.geometry_buffer.len(),
                    material: surface.material().clone(),
                    path: mesh.render_path(),
                    place,
                    casts_shadows: mesh.cast_shadows(),
                    layers: *mesh.render_mask,
                    levels: above().filter_map(|(node, _)| levels.get(&node).cloned()).collect(),
                });
            }
        }
        let bounds = if bounds.is_valid() { bounds } else { AxisAlignedBoundingBox::collapsed() };
        Self { specimen, parts, centre: bounds.center().into(), radius: bounds.half_extents().norm() }
    }

    /// A number that changes when a specimen's model has loaded, or has been loaded again.
    pub fn fingerprint(graph: &Graph, specimen: Id) -> u64 {
        let mut print = Fingerprint::new();
        for (id, node) in subtree(graph, specimen) {
            print.add((id, node.visibility(), node.is_enabled(), node.cast_shadows(), node.render_mask.0));
            node.local_transform().matrix().iter().for_each(|number| print.add(number.to_bits()));
            let levels = node.lod_group().into_iter().flat_map(|group| &group.levels);
            levels.for_each(|level| print.add((level.begin().to_bits(), level.end().to_bits(), &level.objects)));
            for surface in node.cast::<Mesh>().into_iter().flat_map(Mesh::surfaces) {
                let edits =
                    surface.data_ref().data_ref().as_loaded_ref().map(|data| data.vertex_buffer.modifications_count());
                let shader =
                    surface.material().data_ref().as_loaded_ref().map(|own| (own.shader().key(), own.shader().is_ok()));
                print.add((surface.data_ref().key(), edits, surface.material().key(), shader));
            }
        }
        print.finish()
    }
}

fn meshes(graph: &Graph, specimen: Id) -> impl Iterator<Item = (Id, &Mesh)> {
    let is_shown = move |id: Id| {
        is_enabled_in(graph, specimen, id)
            && lineage(graph, graph[specimen].parent(), id).all(|(_, node)| node.visibility())
    };
    subtree(graph, specimen)
        .filter(move |(id, _)| is_shown(*id))
        .filter_map(|(id, node)| Some((id, node.cast::<Mesh>()?)))
}

fn has_skinning(surface: &Surface) -> bool {
    let shader = surface.material().data_ref().as_loaded_ref().map(|material| material.shader().clone());
    shader.is_some_and(|shader| {
        let data = shader.data_ref();
        let skins = |shader: &Shader| {
            shader.definition.passes.iter().all(|pass| pass.vertex_shader.contains("useSkeletalAnimation"))
        };
        data.as_loaded_ref().is_some_and(skins)
    })
}

/// `None` if its vertices have no room for bones.
fn repeated(data: &SurfaceData, copies: usize) -> Option<SurfaceData> {
    let (original, count) = (&data.vertex_buffer, data.vertex_buffer.vertex_count());
    let bones = [VertexAttributeUsage::BoneWeight, VertexAttributeUsage::BoneIndices];
    let added = AnimatedVertex::layout()
        .iter()
        .filter(|attribute| bones.contains(&attribute.usage))
        .map(|own| VertexAttributeDescriptor { ..*own });
    let layout: Vec<VertexAttributeDescriptor> = original.layout_descriptor().chain(added).collect();
    let (mut bytes, mut triangles) = (Vec::new(), Vec::new());
    for copy in 0..copies as u8 {
        for vertex in original.raw_data().chunks_exact(usize::from(original.vertex_size()).max(1)) {
            bytes.extend(vertex);
            bytes.extend([1.0_f32, 0.0, 0.0, 0.0].map(f32::to_ne_bytes).as_flattened());
            bytes.extend([copy; 4]);
        }
        let moved = |triangle: &TriangleDefinition| {
            TriangleDefinition(triangle.0.map(|index| index.saturating_add(u32::from(copy) * count)))
        };
        triangles.extend(data.geometry_buffer.iter().map(moved));
    }
    let vertices = VertexBuffer::new_with_layout(&layout, count as usize * copies, BytesStorage::new(bytes)).ok()?;
    Some(SurfaceData::new(vertices, TriangleBuffer::new(triangles)))
}
