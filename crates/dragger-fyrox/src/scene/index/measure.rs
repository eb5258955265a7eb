use super::{Form, SceneIndex, shapes};
use crate::convert::affine;
use crate::scene::models::file_name_of;
use crate::scene::props::{draws_anything, subtree};
use crate::scene::sockets::socket_of;
use dragger_core::{Mesh, Prop};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::collider::Collider;
use fyrox::scene::dim2;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

impl SceneIndex {
    /// Describes nodes that are to move as one body. The first is the one that was grabbed.
    ///
    /// A root is measured by the visible geometry beneath it, or else by its colliders. Packed members count as the boxes of their cells.
    pub fn measure(&mut self, graph: &Graph, roots: &[Handle<Node>]) -> Option<Prop<Handle<Node>>> {
        self.describe(graph, roots)
    }

    pub(crate) fn describe(&self, graph: &Graph, roots: &[Handle<Node>]) -> Option<Prop<Handle<Node>>> {
        let mut prop: Option<Prop<Handle<Node>>> = None;
        let (mut dynamic, mut flat, mut deep) = (false, false, false);
        let (mut has_body, mut friction, mut sockets) = (false, None, Vec::new());
        for &root in roots {
            let node = graph.try_get_node(root).ok()?;
            let place = affine(&node.global_transform());
            let parent = graph.try_get_node(node.parent()).map(|parent| affine(&parent.global_transform()));
            let drawn = draws_anything(graph, root, Handle::NONE);
            let mut meshes: Vec<(Arc<Mesh>, DAffine3)> = Vec::new();
            for (handle, node) in subtree(graph, root) {
                let form = Form::of(graph, node);
                if form == Some(Form::Socket) && handle != root {
                    sockets.extend(socket_of(node, (), DVec3::X, 1));
                }
                if form.is_some_and(|form| if drawn { form.is_drawn() } else { form == Form::Collider }) {
                    shapes::shapes(graph, node, &mut self.meshes.lock(), &mut |mesh, place| meshes.push((mesh, place)));
                    deep |= form != Some(Form::Rectangle);
                }
                if let Some(bounds) = self.cell_bounds(node) {
                    let place = DAffine3::from_translation(bounds.centre()) * DAffine3::from_scale(bounds.size());
                    meshes.push((self.meshes.lock().generated("cell", || Mesh::cuboid(DVec3::ONE)), place));
                    deep = true;
                }
                dynamic |= node.cast::<RigidBody>().is_some_and(|body| body.body_type() == RigidBodyType::Dynamic);
                has_body |= node.is_rigid_body();
                friction = friction.or(node.cast::<Collider>().map(Collider::friction).filter(|&own| own > 0.0));
                flat |= form == Some(Form::Rectangle) || node.cast::<dim2::collider::Collider>().is_some();
            }
            let grown = prop
                .map_or_else(|| Prop::new(root, place), |prop| prop.with_root(root, place))
                .with_parent(parent.unwrap_or_default());
            prop = Some(meshes.into_iter().fold(grown, |prop, (mesh, place)| prop.with_mesh(mesh, place)));
        }
        // A light or a sound is part of a 2D scene if the scene has rectangles.
        let in_2d = flat || (!deep && self.rectangles > 0);
        let prop = prop?.with_dynamic(dynamic).with_two_dimensional(in_2d);
        let prop = prop.with_model_name(&file_name_of(graph, roots[0]).unwrap_or_default());
        let prop = if has_body { prop.with_body(friction.filter(|_| dynamic).map(f64::from)) } else { prop };
        Some(sockets.iter().fold(prop, Prop::with_socket_like))
    }
}
