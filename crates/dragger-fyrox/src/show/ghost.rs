use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::{Surface, SurfaceBuilder};
use fyrox::scene::mesh::{Mesh, MeshBuilder, RenderPath};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;

/// What a mesh looks like, without its bones.
#[derive(Clone, Debug)]
pub struct Look {
    surfaces: Vec<Surface>,
    path: RenderPath,
}

impl Look {
    pub fn of(mesh: &Mesh) -> Self {
        let bare =
            |surface: &Surface| SurfaceBuilder::new(surface.data()).with_material(surface.material().clone()).build();
        Self { surfaces: mesh.surfaces().iter().map(bare).collect(), path: mesh.render_path() }
    }

    /// A mesh that looks so, and casts no shadow.
    pub fn build(self, base: BaseBuilder, graph: &mut Graph) -> Handle<Node> {
        let mesh = MeshBuilder::new(base.with_cast_shadows(false)).with_surfaces(self.surfaces);
        mesh.with_render_path(self.path).build(graph).to_base()
    }
}

/// A likeness of a prefab's node: its meshes on plain pivots, and nothing that runs, sounds or collides.
pub fn likeness(graph: &mut Graph, prefab: &Graph, original: Handle<Node>) -> Handle<Node> {
    let node = &prefab[original];
    let base = BaseBuilder::new()
        .with_tag(crate::scene::props::GHOST.to_owned())
        .with_local_transform(node.local_transform().clone())
        .with_visibility(node.visibility() && node.is_enabled());
    let copy: Handle<Node> = match node.cast::<Mesh>() {
        Some(original) => Look::of(original).build(base, graph),
        None => PivotBuilder::new(base).build(graph).to_base(),
    };
    for &child in node.children() {
        let child = likeness(graph, prefab, child);
        graph.link_nodes(child, copy);
    }
    copy
}
