use crate::profile::profile_of;
use crate::props::subtree;
use crate::tint;
use dragger_core::Profile;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::SurfaceBuilder;
use fyrox::scene::mesh::{Mesh, MeshBuilder, RenderPath};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};

/// A translucent likeness of a prefab: its meshes and sockets on plain pivots, and nothing that
/// runs, sounds or collides.
pub struct Ghost {
    pub root: Handle<Node>,
    pub profile: Profile,
    pub dynamic: bool,
    material: MaterialResource,
}

impl Ghost {
    pub fn new(graph: &mut Graph, prefab: &Graph) -> Self {
        let material = tint::material(tint::ALLOWED);
        let root = likeness(graph, prefab, prefab.get_root(), &material);
        graph[root].set_name("Ghost");
        let nodes = || subtree(prefab, prefab.get_root()).map(|(_, node)| node);
        let profile = nodes().fold(Profile::default(), |profile, node| profile.or(&profile_of(node)));
        let dynamic =
            nodes().any(|node| node.cast::<RigidBody>().is_some_and(|body| body.body_type() == RigidBodyType::Dynamic));
        Self { root, profile, dynamic, material }
    }

    pub fn set_allowed(&self, allowed: bool) {
        self.material.data_ref().set_property("tint", if allowed { tint::ALLOWED } else { tint::BLOCKED });
    }
}

fn likeness(graph: &mut Graph, prefab: &Graph, original: Handle<Node>, material: &MaterialResource) -> Handle<Node> {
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
    graph[copy].set_properties(node.properties.clone_inner());
    for &child in node.children() {
        let child = likeness(graph, prefab, child, material);
        graph.link_nodes(child, copy);
    }
    copy
}
