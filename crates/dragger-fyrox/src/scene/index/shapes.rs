//! What shape, if any, each kind of node has.

use super::colliders::{collider_shapes, terrain_shapes};
use super::meshes::MeshCache;
use crate::convert::{affine, point};
use crate::scene::detail::is_far_level;
use crate::scene::props::{has_geometry, is_shown};
use crate::scene::sockets::socket_name;
use dragger_core::Mesh;
use fyrox::graph::{SceneGraph, SceneGraphNode};
use fyrox::material::shader::Shader;
use fyrox::scene::camera::Camera;
use fyrox::scene::collider::Collider;
use fyrox::scene::decal::Decal;
use fyrox::scene::dim2::rectangle::Rectangle;
use fyrox::scene::graph::Graph;
use fyrox::scene::light::BaseLight;
use fyrox::scene::mesh::surface::Surface;
use fyrox::scene::node::Node;
use fyrox::scene::particle_system::ParticleSystem;
use fyrox::scene::rigidbody::RigidBody;
use fyrox::scene::sound::{Sound, listener::Listener};
use fyrox::scene::sprite::Sprite;
use fyrox::scene::terrain::Terrain;
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// About as large as the editor draws a light's or a sound's icon.
const MARKER_RADIUS: f64 = 0.2;
const SOCKET_RADIUS: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Mesh,
    Terrain,
    /// A 2D rectangle.
    Rectangle,
    Collider,
    /// A light, camera, sound or sprite: it can be clicked, but has no size and carries nothing.
    Marker,
    /// A marker that is also a socket.
    Socket,
}

impl Form {
    /// `None` for a node that is hidden, a far level of detail, a sensor, or has nothing to hit.
    pub fn of(graph: &Graph, node: &Node) -> Option<Self> {
        if !is_shown(node) || (has_geometry(node) && (node.render_mask.0 == 0 || is_far_level(graph, node))) {
            None
        } else if node.cast::<fyrox::scene::mesh::Mesh>().is_some() {
            has_geometry(node).then_some(Self::Mesh)
        } else if let Some(collider) = node.cast::<Collider>() {
            (!collider.is_sensor() && graph.try_get_of_type::<RigidBody>(node.parent()).is_ok())
                .then_some(Self::Collider)
        } else if node.is_pivot() {
            socket_name(node).map(|_| Self::Socket)
        } else if node.is_rigid_body() {
            None
        } else if node.cast::<Terrain>().is_some() {
            Some(Self::Terrain)
        } else if node.cast::<Rectangle>().is_some() {
            Some(Self::Rectangle)
        } else {
            let marked = node.has_component::<BaseLight>()
                || node.has_component::<Camera>()
                || node.has_component::<Sound>()
                || node.has_component::<Listener>()
                || node.has_component::<Sprite>()
                || node.has_component::<Decal>()
                || node.has_component::<ParticleSystem>();
            marked.then_some(Self::Marker)
        }
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::Marker | Self::Socket)
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Mesh | Self::Terrain | Self::Rectangle)
    }
}

/// Whether any of a node's faces are drawn from behind. What has no material is solid from both sides.
pub fn is_two_sided(node: &Node) -> bool {
    let culls =
        |shader: &Shader| {
            shader.definition.passes.iter().any(|pass| {
                matches!(pass.name.as_str(), "GBuffer" | "Forward") && pass.draw_parameters.cull_face.is_some()
            })
        };
    let shows_backs = |surface: &Surface| {
        let shader = surface.material().data_ref().as_loaded_ref().map(|material| material.shader().clone());
        shader.is_some_and(|shader| shader.data_ref().as_loaded_ref().is_some_and(|shader| !culls(shader)))
    };
    match node.cast::<fyrox::scene::mesh::Mesh>() {
        Some(mesh) => mesh.surfaces().iter().any(shows_backs),
        None => node.cast::<Terrain>().is_none(),
    }
}

/// Visits a node's meshes, each with its world transform.
pub fn shapes(graph: &Graph, node: &Node, cache: &mut MeshCache, visit: &mut impl FnMut(Arc<Mesh>, DAffine3)) {
    let place = affine(&node.global_transform());
    if let Some(mesh) = node.cast::<fyrox::scene::mesh::Mesh>() {
        visit(cache.surfaces(graph, mesh), place);
    } else if let Some(collider) = node.cast::<Collider>() {
        collider_shapes(graph, node.parent(), collider, cache, visit);
    } else if let Some(terrain) = node.cast::<Terrain>() {
        terrain_shapes(terrain, place, cache, visit);
    } else if node.cast::<Rectangle>().is_some() {
        visit(cache.generated("rectangle", || Mesh::cuboid(DVec3::new(1.0, 1.0, 0.0))), place);
    } else {
        let radius = node
            .cast::<Sprite>()
            .map_or(if node.is_pivot() { SOCKET_RADIUS } else { MARKER_RADIUS }, |sprite| sprite.size().into());
        let place =
            DAffine3::from_translation(point(node.global_position())) * DAffine3::from_scale(DVec3::splat(radius));
        visit(cache.generated("marker", || Mesh::sphere(1.0, 12)), place);
    }
}
