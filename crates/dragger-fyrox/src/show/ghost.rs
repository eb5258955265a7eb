use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::SurfaceBuilder;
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
        .with_local_transform(node.local_transform().clone())
        .with_visibility(node.visibility() && node.is_enabled())
        .with_cast_shadows(false);
    let copy: Handle<Node> = match node.cast::<Mesh>() {
        Some(mesh) => {
            let surfaces = mesh
                .surfaces()
                .iter()
                .map(|surface| SurfaceBuilder::new(surface.data()).with_material(material.clone()).build());
            MeshBuilder::new(base)
                .with_surfaces(surfaces.collect())
                .with_render_path(RenderPath::Forward)
                .build(graph)
                .to_base()
        }
        None => PivotBuilder::new(base).build(graph).to_base(),
    };
    for &child in node.children() {
        let child = likeness(graph, prefab, child, material);
        graph.link_nodes(child, copy);
    }
    copy
}
