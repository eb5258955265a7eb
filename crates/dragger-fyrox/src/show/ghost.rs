use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::{SurfaceBuilder, SurfaceResource};
use fyrox::scene::mesh::{Mesh, MeshBuilder, RenderPath};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;

/// A translucent likeness of a prefab's node: its meshes on plain pivots, and nothing that runs,
/// sounds or collides.
pub fn likeness(
    graph: &mut Graph,
    prefab: &Graph,
    original: Handle<Node>,
    material: &MaterialResource,
) -> Handle<Node> {
    let node = &prefab[original];
    let base = BaseBuilder::new()
        .with_tag(crate::scene::props::GHOST.to_owned())
        .with_local_transform(node.local_transform().clone())
        .with_visibility(node.visibility() && node.is_enabled());
    let copy: Handle<Node> = match node.cast::<Mesh>() {
        Some(original) => {
            mesh(graph, base, original.surfaces().iter().map(|surface| surface.data()).collect(), material)
        }
        None => PivotBuilder::new(base).build(graph).to_base(),
    };
    for &child in node.children() {
        let child = likeness(graph, prefab, child, material);
        graph.link_nodes(child, copy);
    }
    copy
}

/// A mesh in one translucent material, which casts no shadow.
pub fn mesh(
    graph: &mut Graph,
    base: BaseBuilder,
    surfaces: Vec<SurfaceResource>,
    material: &MaterialResource,
) -> Handle<Node> {
    let surfaces = surfaces.into_iter().map(|data| SurfaceBuilder::new(data).with_material(material.clone()).build());
    MeshBuilder::new(base.with_cast_shadows(false))
        .with_surfaces(surfaces.collect())
        .with_render_path(RenderPath::Forward)
        .build(graph)
        .to_base()
}
