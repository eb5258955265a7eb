//! The left button: a click, a box or a drag.

use super::select::{self, Picked};
use super::{Context, Dragger, Dragging, Pressed, Response, State};
use crate::change::Change;
use crate::index::Form;
use crate::session::{Press, Session};
use dragger_core::{Button, Release, View};

impl Dragger {
    pub(super) fn press(&mut self, context: &mut Context) -> Response {
        self.cancel(context);
        let Some(cursor) = self.cursor else {
            return Response::default();
        };
        let picked = select::pick(&self.index, cursor, context);
        let pressed = Pressed { at: cursor, picked, view: context.view, with_ctrl: self.keyboard.modifiers.control };
        self.captures.press(Button::Primary, pressed, context.threshold(), false);
        self.state = State::Pressed;
        Response::consumed(None)
    }

    pub(super) fn cross_threshold(&mut self, Pressed { at, picked, view, with_ctrl }: Pressed, context: &mut Context) {
        let picked = picked.filter(|picked| !with_ctrl && !picked.locked && picked.form != Form::Terrain);
        (self.clicks, self.hover) = Default::default();
        self.state =
            picked.and_then(|picked| self.begin_drag(&picked, &view, context)).unwrap_or(State::Boxing { from: at });
    }

    fn begin_drag(&mut self, picked: &Picked, view: &View, context: &mut Context) -> Option<State> {
        let (root, graph) = (self.index.root(), &*context.graph);
        let selected = select::selected_roots(graph, root, picked, context.selection);
        let roots = selected.clone().unwrap_or_else(|| vec![picked.prop]);
        // A group has its own profile, not that of whichever member was pressed.
        let part = if roots[0] == picked.prop { picked.node } else { roots[0] };
        let profile = self.index.profile(graph, part, roots[0]);
        let press = Press { roots, profile, point: picked.point, view };
        let session = Session::begin(context.graph, &mut self.index, press, &context.preferences.settings)?;
        let selection_before = context.selection.clone();
        if selected.is_none() {
            *context.selection = vec![picked.prop];
        }
        Some(State::Dragging(Box::new(Dragging { session, selection_before, solved: None })))
    }

    pub(super) fn release(&mut self, context: &mut Context) -> Response {
        let before = context.selection.clone();
        let modifiers = self.keyboard.modifiers;
        match (std::mem::take(&mut self.state), self.captures.release(Button::Primary)) {
            (State::Pressed, Some(Release::Click(Pressed { at, picked, .. }))) => {
                let double =
                    self.clicks.click(at, context.time, context.threshold()) && !modifiers.shift && !modifiers.control;
                match picked.filter(|_| double) {
                    Some(picked) => {
                        *context.selection = vec![select::further_in(context.graph, &picked, &self.before_click)]
                    }
                    None => select::click(picked.map(|picked| picked.prop), modifiers, context.selection),
                }
                self.before_click.clone_from(&before);
            }
            (State::Boxing { from }, _) => {
                let inside = select::inside_box(&self.index, from, self.cursor.unwrap_or(from), context);
                select::replace_or_add(inside, modifiers.shift, context.selection);
            }
            (State::Idle | State::Pressed, _) => return Response::default(),
            (State::Dragging(dragging), _) => {
                let Dragging { session, selection_before, .. } = *dragging;
                let change = session.confirm(context.graph, &mut self.index);
                if change.is_none() {
                    context.selection.clone_from(&selection_before);
                }
                return Response::consumed(change.map(|change| change.selected(selection_before, context.selection)));
            }
        }
        Response::consumed(Some(Change::new("Change Selection").selected(before, context.selection)))
    }
}
