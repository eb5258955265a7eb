//! The ghosts of pieces that await an answer. They are in the index, so they take up room and can be built on.

use super::history::Awaited;
use crate::apply::hold::Hold;
use crate::build::protocol::Ticket;
use crate::build::protocol::{Edit, PiecePose};
use crate::build::world::Building;
use crate::scene::Id;
use crate::scene::props::subtree;
use crate::show::tint::Tint;
use fyrox::core::color::Color;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::sound::{Sound, Status};

const AWAITED: Color = Color::from_rgba(225, 235, 255, 130);

#[derive(Default)]
pub struct Pending(Vec<(Ticket, Vec<Id>)>);

impl Pending {
    /// Shows these requests, and no others.
    pub fn show<'a, D: Clone + 'a>(
        &mut self,
        requests: impl Iterator<Item = &'a Awaited<D>> + Clone,
        graph: &mut Graph,
        building: &mut Building<D>,
    ) {
        for (_, ghosts) in
            self.0.extract_if(.., |(ticket, _)| requests.clone().all(|asked| asked.request.ticket != *ticket))
        {
            for ghost in ghosts {
                building.awaited.remove(&ghost);
                building.discard(graph, ghost);
            }
        }
        for request in requests.map(|asked| &asked.request) {
            if self.0.iter().all(|(ticket, _)| *ticket != request.ticket) {
                let ghosts = request.edits.iter().filter_map(|edit| {
                    let (prefab, pose) = match edit {
                        Edit::Place(piece) => (piece.prefab.clone(), &piece.pose),
                        Edit::Move(id, pose) => (building.piece(*id)?.prefab.clone(), pose),
                        _ => return None,
                    };
                    ghost(prefab, pose, graph, building)
                });
                self.0.push((request.ticket, ghosts.collect()));
            }
        }
    }
}

fn ghost<D: Clone>(prefab: String, pose: &PiecePose, graph: &mut Graph, building: &mut Building<D>) -> Option<Id> {
    let root =
        building.catalogue().entry(&prefab).filter(|_| graph.is_valid_handle(building.group))?.instantiate(graph)?;
    for handle in subtree(graph, root).map(|(handle, _)| handle).collect::<Vec<Id>>() {
        graph[handle].remove_all_scripts();
        graph[handle].cast_mut::<Sound>().into_iter().for_each(|sound| _ = sound.set_status(Status::Stopped));
    }
    graph.link_nodes(root, building.group);
    graph[root].set_name(&prefab);
    pose.write(&mut graph[root]);
    graph.update_hierarchical_data_for_descendants(root);
    // Neither is ever taken off: the ghost goes with them.
    drop((Hold::take(graph, &[root]), Tint::apply(graph, &[root], AWAITED)));
    building.index.refresh_node(graph, root);
    building.outdate_round(graph, root);
    building.awaited.insert(root, prefab);
    Some(root)
}
