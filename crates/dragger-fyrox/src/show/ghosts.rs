//! Translucent likenesses of what a plan would move or add.

use super::{ghost, tint};
use crate::convert::{affine, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::catalogue::Catalogue;
use crate::scene::props::{is_shown, subtree};
use dragger_core::{Plan, Pose, Step};
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::mesh::surface::SurfaceResource;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DAffine3, DVec3};

/// More meshes than this would slow the view more than they would tell.
const MOST_MESHES: usize = 2000;
pub const NAME: &str = "Dragger Ghosts";

/// They are beneath the graph's own root, which an editor neither lists nor saves.
#[derive(Debug, Default)]
pub struct Ghosts {
    group: Id,
}

type Shape = (Vec<SurfaceResource>, DAffine3);

/// The meshes beneath a root, at a pose of it.
fn shapes(graph: &Graph, root: Id, place: impl Fn(Id) -> DAffine3, pose: &Pose<Id>) -> Vec<Shape> {
    let Ok(node) = graph.try_get_node(root) else { return Vec::new() };
    let parent = if graph.is_valid_handle(node.parent()) { place(node.parent()).matrix3 } else { Default::default() };
    let linear = parent * DAffine3::from_quat(pose.turn).matrix3 * parent.inverse() * pose.scale;
    let shift = DAffine3::from_mat3_translation(linear, pose.position - linear * place(root).translation);
    let meshes = subtree(graph, root)
        .filter(|(_, node)| is_shown(node))
        .filter_map(|(handle, node)| Some((handle, node.cast::<Mesh>()?)));
    meshes
        .map(|(handle, mesh)| (mesh.surfaces().iter().map(|surface| surface.data()).collect(), shift * place(handle)))
        .collect()
}

impl Ghosts {
    /// Shows a plan, in place of the last.
    pub fn show(&mut self, plan: &Plan<Id>, catalogue: &Catalogue, graph: &mut Graph) {
        self.clear(graph);
        let of_step = |step: &Step<Id>| -> Vec<Shape> {
            let poses = step.placement().into_iter().flat_map(|placement| &placement.poses);
            let of_pose = |pose: &Pose<Id>| match step {
                Step::Add { prefab: Some(name), .. } => catalogue.get(name).map_or(Vec::new(), |model| {
                    let data = model.data_ref();
                    let prefab = &data.get_scene().graph;
                    shapes(
                        prefab,
                        prefab.get_root(),
                        |node| {
                            affine(&prefab.global_transform_no_scale(node))
                                * DAffine3::from_scale(crate::convert::point(prefab.global_scale(node)))
                        },
                        pose,
                    )
                }),
                _ => shapes(graph, pose.id, |node| affine(&graph[node].global_transform()), pose),
            };
            poses.flat_map(of_pose).collect()
        };
        let shapes: Vec<Shape> = plan.steps.iter().flat_map(of_step).take(MOST_MESHES).collect();
        if shapes.is_empty() {
            return;
        }
        let material = tint::material(tint::ALLOWED);
        self.group = PivotBuilder::new(BaseBuilder::new().with_name(NAME)).build(graph).to_base();
        for (surfaces, place) in shapes.into_iter().filter(|(_, place)| place.is_finite()) {
            let (scale, rotation, position): (DVec3, _, DVec3) = place.to_scale_rotation_translation();
            let node = ghost::mesh(graph, BaseBuilder::new(), surfaces, &material);
            graph[node]
                .local_transform_mut()
                .set_position(vector3(position))
                .set_rotation(unit_quaternion(rotation))
                .set_scale(vector3(scale));
            graph.link_nodes(node, self.group);
        }
        graph.update_hierarchical_data_for_descendants(self.group);
    }

    /// Takes them out of the graph.
    pub fn clear(&mut self, graph: &mut Graph) {
        graph.remove_nodes(&[std::mem::take(&mut self.group)]);
    }
}
