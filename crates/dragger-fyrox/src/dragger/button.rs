//! The left button clicks, boxes, drags or works a tool. The right one cancels.

use super::select;
use super::{Context, Dragger, Pressed, Response, State};
use crate::apply::Change;
use crate::input::{Action, commands};
use crate::scene::Id;
use dragger_core::Phase;
use dragger_core::internal::{Button, Release};

impl Dragger {
    pub(super) fn press(&mut self, context: &mut Context) -> Response {
        if !self.outlasts_a_press() {
            self.cancel(context);
        }
        if !self.is_active() {
            self.index.refresh_some(context.graph);
        }
        (self.is_pressed, self.notice) = (true, None);
        let Some(cursor) = self.cursor(&context.view) else {
            return Response::default();
        };
        if self.bench.tool.is_some() || self.is_dragging() {
            if self.bench.press(&context.situation(&self.index, context.selection)) && !self.is_dragging() {
                self.begin(Vec::new(), &[], None, context);
            }
            return Response::consumed(None);
        }
        self.follow_handles(context);
        let (picked, grip) = (select::pick(&self.index, cursor, context), self.handles.pointed());
        let with_ctrl = commands(self.bench.devices.keyboard.modifiers);
        let boxes = with_ctrl || picked.is_none_or(|picked| !select::is_draggable(&self.index, &picked, context));
        self.captures.press(
            Button::Primary,
            Pressed { at: cursor, picked, view: context.view, boxes, grip },
            context.threshold(),
            false,
        );
        self.state = State::Pressed { on_prop: !boxes || grip.is_some() };
        Response::consumed(None)
    }

    /// While a stroke goes on with the left button up, the right button turns the camera, and only a click of it cancels.
    pub(super) fn press_right(&mut self, context: &mut Context) -> Response {
        let asks = self.bench.is_enabled(Action::Cancel);
        self.right_press = self.cursor(&context.view).filter(|_| asks && self.outlasts_a_press() && !self.is_pressed);
        self.cancelled_by_button = asks && self.right_press.is_none() && self.cancel(context);
        Response { consumed: self.cancelled_by_button, change: None }
    }

    pub(super) fn release_right(&mut self, context: &mut Context) -> Response {
        if self
            .right_press
            .take()
            .zip(self.cursor(&context.view))
            .is_some_and(|(from, to)| from.distance(to) <= context.threshold())
        {
            self.cancel(context);
        }
        Response { consumed: std::mem::take(&mut self.cancelled_by_button), change: None }
    }

    fn outlasts_a_press(&self) -> bool {
        matches!(self.bench.phase(), Some(Phase::Open | Phase::Playing)) || (self.is_dragging() && !self.is_pressed)
    }

    pub(super) fn cross_threshold(
        &mut self,
        Pressed { at, picked, view, boxes, grip }: Pressed,
        context: &mut Context,
    ) {
        let picked = picked.filter(|_| !boxes);
        (self.clicks, self.hover) = Default::default();
        let adds = commands(self.bench.devices.keyboard.modifiers);
        let by_a_handle = grip.and_then(|grip| self.grab_handle(grip, at, adds, context));
        if by_a_handle.or_else(|| self.grab(&picked?, view, context)).is_none() {
            self.state = State::Boxing { from: at };
        }
    }

    pub(super) fn release(&mut self, context: &mut Context) -> Response {
        self.is_pressed = false;
        if self.is_dragging() {
            let confirms = self.bench.release(&context.situation(&self.index, context.selection));
            return Response::consumed(confirms.then(|| self.confirm(context)).flatten());
        }
        let before = context.selection.clone();
        let modifiers = self.bench.devices.keyboard.modifiers;
        match (std::mem::take(&mut self.state), self.captures.release(Button::Primary)) {
            (State::Pressed { .. }, Some(Release::Click(Pressed { at, picked, grip, .. }))) => {
                if let Some(change) = grip.and_then(|grip| self.click_handle(grip, commands(modifiers), context)) {
                    return Response::consumed(change);
                }
                let double = self.clicks.click(at, context.time, context.threshold())
                    && !modifiers.shift
                    && !commands(modifiers);
                match picked.filter(|picked| double && self.index.cell_of(picked.prop).is_none()) {
                    Some(picked) => {
                        *context.selection = vec![select::further_in(context.graph, &picked, &self.before_click)]
                    }
                    None => select::click(picked.map(|picked| picked.prop), modifiers, context.selection),
                }
                self.before_click.clone_from(&before);
            }
            (State::Boxing { from }, _) => {
                let mut inside =
                    select::inside_box(&self.index, from, self.cursor(&context.view).unwrap_or(from), context);
                let too_many = select::limit_packed(&mut inside, &self.index);
                let (count, inside) = (inside.len(), select::without_stray_tiles(inside, &self.index, context));
                let left_out = count - inside.len();
                self.notice = (left_out > 0).then(|| {
                    format!("Floor tiles left out: {left_out}  |  Box the whole floor, or only tiles, to select them")
                });
                self.notice = too_many.or(self.notice.take());
                select::replace_or_add(inside, modifiers.shift, context.selection);
            }
            _ => return Response::default(),
        }
        let wanted = std::mem::replace(context.selection, before);
        Response::consumed(Some(Change::select_props(&wanted, context.graph, &mut self.index, context.selection)))
    }

    /// Selects some props, of which those that are packed become nodes.
    #[doc(hidden)]
    pub fn select(&mut self, props: &[Id], context: &mut Context) -> Option<Change> {
        self.cancel(context);
        Change::select_props(props, context.graph, self.index_mut(), context.selection).if_any()
    }
}
