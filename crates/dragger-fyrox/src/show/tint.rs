//! Draws meshes in one translucent colour for a while.

use crate::scene::inherited::quietly;
use crate::scene::props::subtree;
use dragger_core::Placement;
use fyrox::asset::untyped::ResourceKind;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::graph::SceneGraph;
use fyrox::material::shader::{ShaderResource, ShaderResourceExtension};
use fyrox::material::{Material, MaterialResource};
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::{Mesh, RenderPath};
use fyrox::scene::node::Node;
use std::sync::LazyLock;

pub const BLOCKED: Color = Color::from_rgba(255, 60, 50, 190);

pub const UNSTEADY: Color = Color::from_rgba(255, 176, 30, 190);

pub const ALLOWED: Color = Color::from_rgba(90, 235, 120, 150);

/// The colour of a piece that has this share of its strength left: blue on the ground, then green, yellow and orange.
pub fn of_strength(left: f64) -> Color {
    const SCALE: [Color; 3] = [Color::from_rgba(255, 110, 30, 170), Color::from_rgba(245, 230, 60, 160), ALLOWED];
    let along = left.clamp(0.0, 1.0) as f32 * 2.0;
    let step = (along as usize).min(1);
    if left >= 1.0 {
        Color::from_rgba(80, 170, 255, 150)
    } else {
        SCALE[step].lerp(SCALE[step + 1], along - step as f32)
    }
}

/// The colour of a pose that is blocked or does not stand.
pub fn warning<Id>(placement: &Placement<Id>) -> Option<Color> {
    placement.blocked.as_ref().map(|_| BLOCKED).or(placement.flaw.as_ref().map(|_| UNSTEADY))
}

static SHADER: LazyLock<Option<ShaderResource>> = LazyLock::new(|| {
    ShaderResource::from_str(Uuid::new_v4(), include_str!("tint.shader"), ResourceKind::Embedded).ok()
});

pub fn material(color: Color) -> MaterialResource {
    let mut material = SHADER.clone().map_or_else(Material::standard, Material::from_shader);
    material.set_property("tint", color);
    MaterialResource::new_embedded(material)
}

/// The materials that some meshes had before they were tinted.
#[derive(Debug)]
#[must_use = "a tint must be removed"]
pub struct Tint(Vec<(Handle<Node>, RenderPath, Vec<MaterialResource>)>);

impl Tint {
    pub fn apply(graph: &mut Graph, roots: &[Handle<Node>], color: Color) -> Self {
        Self::with_material(graph, roots, &material(color))
    }

    pub fn with_material(graph: &mut Graph, roots: &[Handle<Node>], material: &MaterialResource) -> Self {
        let nodes: Vec<Handle<Node>> =
            roots.iter().flat_map(|&root| subtree(graph, root)).map(|(handle, _)| handle).collect();
        let tint = |handle: Handle<Node>| {
            let mesh = graph[handle].cast_mut::<Mesh>()?;
            let (path, materials) = dress(mesh, RenderPath::Forward, std::iter::repeat(material.clone()));
            Some((handle, path, materials))
        };
        Self(nodes.into_iter().filter_map(tint).collect())
    }

    pub fn remove(self, graph: &mut Graph) {
        for (handle, path, materials) in self.0 {
            if let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(handle) {
                dress(mesh, path, materials);
            }
        }
    }
}

/// Swaps a mesh's render path and materials, and returns the old ones.
fn dress(
    mesh: &mut Mesh,
    path: RenderPath,
    materials: impl IntoIterator<Item = MaterialResource>,
) -> (RenderPath, Vec<MaterialResource>) {
    let swapped = mesh.surfaces_mut().iter_mut().zip(materials).map(|(surface, material)| {
        let old = surface.material().clone();
        quietly(surface, "material", |surface| surface.set_material(material));
        old
    });
    let materials = swapped.collect();
    (quietly(mesh, "render_path", |mesh| mesh.set_render_path(path)), materials)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shader_parses() {
        assert!(super::SHADER.is_some());
    }
}
