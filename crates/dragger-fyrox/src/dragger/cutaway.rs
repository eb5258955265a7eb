//! Working inside a building, one storey at a time.

use super::hover::Hover;
use super::{Context, Dragger};
use dragger_core::Action;

impl Dragger {
    /// The storey that is shown, counted from 0. With none, everything is.
    pub fn storey(&self) -> Option<usize> {
        self.bench.section.storey
    }

    /// Whether the walls in front of that storey's rooms are hidden.
    pub fn drops_walls(&self) -> bool {
        self.bench.section.is_dropping_walls()
    }

    /// Hides what is over a storey, and with `drops_walls` its near walls, from the camera and from the pointer.
    /// It is only a view: the level does not change.
    pub fn show_storey(&mut self, storey: Option<usize>, drops_walls: bool, context: &mut Context) {
        (self.bench.section.storey, self.bench.section.drops_walls) = (storey, drops_walls);
        self.follow_section(context);
        self.bench.outdate();
    }

    pub(super) fn follow_section(&mut self, context: &mut Context) {
        if self.bench.section.follow(&mut self.index, context.graph, &context.view) {
            self.hover = Hover::default();
        }
    }

    pub(super) fn change_storey(&mut self, action: Action, context: &mut Context) {
        if let Err(reason) = self.bench.section.change(action, &self.index.targets(context.graph)) {
            self.notice = Some(reason.to_owned());
        }
        self.follow_section(context);
        self.bench.outdate();
    }
}
