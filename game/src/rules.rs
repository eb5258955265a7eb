//! The game's own rules. A click on a tree or a rock gathers from it, and the lever calls a storm.

use dragger_fyrox::build::{PieceId, RunningSite};
use dragger_fyrox::pointer::{DragOptions, PointerEvents};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The name of each thing that can be gathered from, and what it gives.
const SOURCES: [(&str, &str); 2] = [("Tree", "wood"), ("Rock", "stone")];
const YIELD: i64 = 10;
/// The lever calls a storm when it has been pulled so many radians.
const FULL_PULL: f32 = 0.7;
const STORM_DAMAGE: u32 = 45;

pub struct Rules {
    gathered: Rc<RefCell<Vec<&'static str>>>,
    lever: Handle<Node>,
    pull: Rc<Cell<f32>>,
    is_let_go: Rc<Cell<bool>>,
}

impl Rules {
    pub fn new(graph: &Graph, events: &mut PointerEvents) -> Self {
        let (gathered, pull, is_let_go) = Default::default();
        let rules = Self { gathered, lever: graph.find_handle_by_name_from_root("Lever"), pull, is_let_go };
        for (handle, node) in graph.pair_iter() {
            if let Some(&(_, resource)) = SOURCES.iter().find(|(name, _)| *name == node.name()) {
                let gathered = rules.gathered.clone();
                events
                    .on_pointer_click(handle, DragOptions::default(), move |_, _| gathered.borrow_mut().push(resource));
            }
        }
        let (pull, is_let_go) = (rules.pull.clone(), rules.is_let_go.clone());
        events.on_pointer_drag_locked(rules.lever, DragOptions::default(), move |drag, _| {
            pull.update(|pull| (pull + drag.delta.y as f32 * 0.01).clamp(0.0, FULL_PULL));
        });
        events.on_pointer_drag_end(rules.lever, DragOptions::default(), move |_, _| is_let_go.set(true));
        rules
    }

    pub fn update(&self, site: &mut RunningSite, scene: &mut Scene) {
        let calls_a_storm = self.is_let_go.take() && self.pull.take() == FULL_PULL;
        scene.graph.try_get_node_mut(self.lever).into_iter().for_each(|lever| lever.set_rotation_x(self.pull.get()));
        let gathered = self.gathered.take();
        if !site.is_the_authority() && (calls_a_storm || !gathered.is_empty()) {
            return site.build_mode_mut().notify("Only the host can do that");
        }
        gathered.into_iter().for_each(|resource| share_out(resource, site, scene));
        if calls_a_storm {
            blow(site, scene);
        }
    }
}

/// Friends get what the host gathers too.
fn share_out(resource: &str, site: &mut RunningSite, scene: &mut Scene) {
    let players = crate::player::others(site).into_iter().chain([site.build_mode().player().clone()]);
    for name in players.filter_map(|player| player.name).collect::<Vec<String>>() {
        site.give(scene, &name, resource, YIELD);
    }
    site.build_mode_mut().notify(&format!("You gather {YIELD} {resource}"));
}

/// It hits about every third piece. What stood on one that is destroyed comes down too.
fn blow(site: &mut RunningSite, scene: &mut Scene) {
    let (build, first) = (site.build_mode_mut(), fyrox::rand::random::<usize>() % 3);
    let struck: Vec<PieceId> = build.building().pieces().skip(first).step_by(3).map(|piece| piece.id).collect();
    struck.into_iter().for_each(|piece| _ = build.damage(scene, piece, STORM_DAMAGE));
    build.notify("A storm has passed. Repair what it has damaged, or upgrade it to stone");
}
