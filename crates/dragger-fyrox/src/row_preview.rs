use crate::index::Targets;
use crate::overlay;
use dragger_core::{Drag, Settings, View};
use fyrox::core::pool::Handle;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::node::Node;
use glam::{DQuat, DVec3};

/// The boxes of the copies that a row would leave. Each copy costs an update, so they are kept while
/// the prop and the scene stay as they are.
#[derive(Default)]
pub struct RowPreview {
    boxes: Vec<[DVec3; 8]>,
    solved: Option<(DVec3, DQuat, Settings, u64)>,
}

impl RowPreview {
    pub fn follow(&mut self, drag: &Drag<Handle<Node>>, view: &View, settings: &Settings, targets: &Targets) {
        let now = Some((drag.placement().pivot, drag.placement().rotation, *settings, targets.revision()));
        if drag.has_stamped() && std::mem::replace(&mut self.solved, now) != now {
            self.boxes = drag.row(view, settings, targets).iter().map(|copy| copy.placement.corners).collect();
        }
    }

    /// For when a key has changed the drag.
    pub fn outdate(&mut self) {
        self.solved = None;
    }

    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    pub fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        self.boxes.iter().for_each(|corners| overlay::draw_box(lines, corners, overlay::HOVER, view));
    }
}
