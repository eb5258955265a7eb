//! Likenesses of what a stroke or a plan would move, add or remove. Those that are not fine are tinted.

use super::ghost::Look;
use super::tint::{self, Tint};
use crate::convert::{affine, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::index::SceneIndex;
use crate::scene::props::{GHOST, is_shown, subtree};
use dragger_core::{Ghost, Pose, Tone};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::material::MaterialResource;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::Mesh;
use fyrox::scene::pivot::PivotBuilder;
use glam::{DAffine3, DMat3};

/// Only the latest are shown. More would slow the view more than they would tell.
const MOST_GHOSTS: usize = 4000;
const NAME: &str = "Dragger Ghosts";

/// They are beneath the graph's own root, which an editor neither lists nor saves.
#[derive(Debug, Default)]
pub struct Ghosts {
    group: Id,
    shown: Vec<(Ghost<Id>, Id)>,
    /// By the prefab's name, or else the root.
    originals: FxHashMap<(Option<String>, Id), Option<Original>>,
    /// By their colours.
    materials: FxHashMap<u32, MaterialResource>,
}

#[derive(Debug)]
struct Original {
    place: DAffine3,
    parent: DMat3,
    /// Its meshes, in its own space.
    meshes: Vec<(Look, DAffine3)>,
}

impl Original {
    fn of(graph: &Graph, root: Id) -> Option<Self> {
        let node = graph.try_get_node(root).ok()?;
        let place = affine(&node.global_transform());
        let parent = graph
            .try_get_node(node.parent())
            .map_or(DMat3::IDENTITY, |parent| affine(&parent.global_transform()).matrix3);
        let meshes =
            subtree(graph, root).filter(|(_, node)| is_shown(node)).filter_map(|(_, node)| node.cast::<Mesh>());
        let shape = |mesh: &Mesh| (Look::of(mesh), place.inverse() * affine(&mesh.global_transform()));
        Some(Self { place, parent, meshes: meshes.map(shape).collect() })
    }

    fn of_prefab(index: &SceneIndex, name: &str) -> Option<Self> {
        let mut scratch = Graph::new();
        index.prefab_entry(name)?.instantiate(&mut scratch).and_then(|root| Self::of(&scratch, root))
    }

    fn of_packed(index: &SceneIndex, id: Id) -> Option<Self> {
        let packed = index.packed(id)?;
        let model = Self::of_prefab(index, &packed.model().source)?;
        let linear = packed.cell.shift.matrix3 * packed.instance().transform().matrix3 * model.place.matrix3;
        Some(Self { place: DAffine3::from_mat3(linear), ..model })
    }

    fn posed(&self, pose: &Pose<Id>) -> DAffine3 {
        let turn = self.parent * DMat3::from_quat(pose.turn) * self.parent.inverse();
        DAffine3::from_mat3_translation(
            turn * self.place.matrix3 * DMat3::from_diagonal(pose.stretch * pose.scale),
            pose.position,
        )
    }
}

fn set_place(graph: &mut Graph, node: Id, place: &DAffine3) {
    let (scale, rotation, position) = place.to_scale_rotation_translation();
    if scale.is_finite() && rotation.is_finite() && position.is_finite() {
        graph[node]
            .local_transform_mut()
            .set_position(vector3(position))
            .set_rotation(unit_quaternion(rotation))
            .set_scale(vector3(scale));
    }
}

impl Ghosts {
    /// Shows these in place of the last. Only those that differ are touched. Prefabs need an index.
    pub fn show(&mut self, ghosts: &[Ghost<Id>], index: Option<&SceneIndex>, graph: &mut Graph) {
        if ghosts.is_empty() || !graph.is_valid_handle(self.group) {
            self.clear(graph);
        }
        let spare: Vec<Id> = self.shown.drain(ghosts.len().min(self.shown.len())..).map(|(_, node)| node).collect();
        graph.remove_nodes(&spare);
        self.shown
            .extend(ghosts.iter().take(MOST_GHOSTS).skip(self.shown.len()).map(|ghost| (ghost.clone(), Id::NONE)));
        for (place, ghost) in ghosts.iter().enumerate().skip(ghosts.len().saturating_sub(MOST_GHOSTS)) {
            let (old, node) = &mut self.shown[place % MOST_GHOSTS];
            if old == ghost && node.is_some() {
                continue;
            }
            let source = |ghost: &Ghost<Id>| {
                (ghost.prefab.clone(), if ghost.prefab.is_some() { Id::NONE } else { ghost.pose.id })
            };
            let original = self.originals.entry(source(ghost)).or_insert_with(|| match &ghost.prefab {
                Some(name) => Original::of_prefab(index?, name),
                None => Original::of(graph, ghost.pose.id).or_else(|| Original::of_packed(index?, ghost.pose.id)),
            });
            if self.group.is_none() {
                self.group = PivotBuilder::new(BaseBuilder::new().with_name(NAME).with_tag(GHOST.to_owned()))
                    .build(graph)
                    .to_base();
            }
            if node.is_none() || (source(old), old.tone) != (source(ghost), ghost.tone) {
                graph.remove_nodes(&[*node]);
                *node = PivotBuilder::new(BaseBuilder::new().with_tag(GHOST.to_owned())).build(graph).to_base();
                graph.link_nodes(*node, self.group);
                for (look, place) in original.iter().flat_map(|original| &original.meshes) {
                    let mesh = look.clone().build(BaseBuilder::new().with_tag(GHOST.to_owned()), graph);
                    set_place(graph, mesh, place);
                    graph.link_nodes(mesh, *node);
                }
                let color = match ghost.tone {
                    Tone::Refused => Some(tint::BLOCKED),
                    Tone::Unsteady => Some(tint::UNSTEADY),
                    // The likeness of a prop that is there has to be told from the prop.
                    _ => ghost.prefab.is_none().then_some(tint::ALLOWED),
                };
                if let Some(color) = color {
                    let material = self.materials.entry(color.into()).or_insert_with(|| tint::material(color));
                    // It is never given its own materials back.
                    _ = Tint::with_material(graph, &[*node], material);
                }
            }
            original.iter().for_each(|original| set_place(graph, *node, &original.posed(&ghost.pose)));
            graph.update_hierarchical_data_for_descendants(*node);
            old.clone_from(ghost);
        }
    }

    /// Takes them out of the graph.
    pub fn clear(&mut self, graph: &mut Graph) {
        graph.remove_nodes(&[std::mem::take(self).group]);
    }
}
