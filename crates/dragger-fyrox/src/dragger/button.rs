//! The left button: a click, a box or a drag.

use super::select;
use super::{Context, Dragger, Pressed, Response, State};
use crate::apply::Change;
use crate::input::commands;
use crate::scene::index::Form;
use dragger_core::{Button, Release};

impl Dragger {
    pub(super) fn press(&mut self, context: &mut Context) -> Response {
        self.cancel(context);
        let Some(cursor) = self.cursor(&context.view) else {
            return Response::default();
        };
        if self.bench.tool.is_some() {
            if self.bench.press(&context.situation(&self.index, context.selection)) {
                self.begin(Vec::new(), false, context);
            }
            return Response::consumed(None);
        }
        let picked = select::pick(&self.index, cursor, context);
        let pressed = Pressed {
            at: cursor,
            picked,
            view: context.view,
            with_ctrl: commands(self.bench.devices.keyboard.modifiers),
        };
        self.captures.press(Button::Primary, pressed, context.threshold(), false);
        self.state = State::Pressed;
        Response::consumed(None)
    }

    pub(super) fn cross_threshold(&mut self, Pressed { at, picked, view, with_ctrl }: Pressed, context: &mut Context) {
        let picked = picked.filter(|picked| !with_ctrl && !picked.locked && picked.form != Form::Terrain);
        (self.clicks, self.hover) = Default::default();
        if picked.and_then(|picked| self.grab(&picked, view, context)).is_none() {
            self.state = State::Boxing { from: at };
        }
    }

    pub(super) fn release(&mut self, context: &mut Context) -> Response {
        let before = context.selection.clone();
        let modifiers = self.bench.devices.keyboard.modifiers;
        match (std::mem::take(&mut self.state), self.captures.release(Button::Primary)) {
            (State::Pressed, Some(Release::Click(Pressed { at, picked, .. }))) => {
                let double = self.clicks.click(at, context.time, context.threshold())
                    && !modifiers.shift
                    && !commands(modifiers);
                match picked.filter(|_| double) {
                    Some(picked) => {
                        *context.selection = vec![select::further_in(context.graph, &picked, &self.before_click)]
                    }
                    None => select::click(picked.map(|picked| picked.prop), modifiers, context.selection),
                }
                self.before_click.clone_from(&before);
            }
            (State::Boxing { from }, _) => {
                let inside = select::inside_box(&self.index, from, self.cursor(&context.view).unwrap_or(from), context);
                select::replace_or_add(inside, modifiers.shift, context.selection);
            }
            (State::Idle | State::Pressed, _) => return Response::default(),
            (State::Dragging(dragging), _) => {
                return Response::consumed(self.end(*dragging, self.bench.plan(), context));
            }
        }
        Response::consumed(Some(Change::new("Change Selection").selected(before, context.selection)))
    }
}
