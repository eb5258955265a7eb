//! Working inside a building, one storey at a time.

use super::hover::Hover;
use super::{Context, Dragger};
use dragger_core::{Action, Cutaway};

impl Dragger {
    /// The storey that is shown, counted from 0. With none, everything is.
    pub fn storey(&self) -> Option<usize> {
        self.bench.section.storey
    }

    /// Whether the walls in front of that storey's rooms are hidden.
    pub fn drops_walls(&self) -> bool {
        self.storey().is_some() && self.bench.section.drops_walls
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
        let highest = Cutaway::of(&self.index.targets(context.graph), usize::MAX).storeys().checked_sub(1);
        let storey = match (action, self.storey()) {
            (Action::StoreyUp, shown) => shown.map(|shown| shown + 1).filter(|&next| Some(next) <= highest),
            (Action::StoreyDown, Some(shown)) => highest.min(Some(shown.saturating_sub(1))),
            (_, shown) => shown.or(highest),
        };
        if highest.is_none() {
            self.notice = Some("The level has no walls to see inside of".to_owned());
        }
        self.show_storey(storey, self.drops_walls() != (action == Action::DropWalls), context);
    }

    pub(super) fn storey_note(&self) -> Option<String> {
        let (storey, count) = (self.storey()? + 1, self.bench.section.storeys());
        Some(format!("Storey {storey} of {}", count.max(storey)))
    }
}
