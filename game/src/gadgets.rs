//! A lever on `DragLocked` and a drawer on `Drag`.

use dragger_fyrox::glam::DVec3;
use dragger_fyrox::pointer::{DragOptions, PointerEvents};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use std::cell::Cell;
use std::rc::Rc;

pub struct Gadgets {
    /// The lever's tilt in radians, and how far the drawer is out in metres.
    pub lever: Rc<Cell<f32>>,
    pub drawer: Rc<Cell<f32>>,
    nodes: [Handle<Node>; 2],
}

impl Gadgets {
    pub fn new(graph: &Graph, events: &mut PointerEvents) -> Self {
        let nodes = ["Lever", "Drawer"].map(|name| graph.find_handle_by_name_from_root(name));
        let (lever, drawer) = (Rc::new(Cell::new(0.0_f32)), Rc::new(Cell::new(0.0_f32)));
        let (tilt, out) = (lever.clone(), drawer.clone());
        events.on_pointer_drag_locked(nodes[0], DragOptions::default(), move |drag, _| {
            tilt.update(|tilt| (tilt + drag.delta.y as f32 * 0.005).clamp(-0.8, 0.8))
        });
        events.on_pointer_drag(nodes[1], DragOptions::default(), move |drag, _| {
            out.update(|out| (out + drag.along(DVec3::Z) as f32).clamp(0.0, 0.6))
        });
        Self { lever, drawer, nodes }
    }

    pub fn show(&self, graph: &mut Graph) {
        let [lever, drawer] = self.nodes;
        graph.try_get_node_mut(lever).into_iter().for_each(|node| node.set_rotation_x(self.lever.get()));
        graph.try_get_node_mut(drawer).into_iter().for_each(|node| node.set_position_xyz(0.0, 0.0, self.drawer.get()));
    }
}
