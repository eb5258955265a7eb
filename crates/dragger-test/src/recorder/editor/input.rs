//! The steps for the mouse and the keys.

use super::history::Cause;
use super::recording::{Break, Recording, is_active, nodes};
use crate::format::Step;
use crate::recorder::script::Cursor;
use dragger_core::Scene;
use dragger_core::internal::{Amount, Clicks};
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{is_undo_or_redo, pressed_at, selected_nodes, swallow, to_event};
use dragger_fyrox::internal::{model_path, pixel};
use dragger_fyrox::{Dragger, ToolKind, View};
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent, UiMessage};
use fyrox::gui::widget::WidgetMessage;
use fyroxed_base::Editor;
use glam::DVec2;

/// What the brush paints depends on each move, so it is given one only after so many pixels.
const BRUSH_STEP: f64 = 12.0;

/// Places are in the viewport's pixels.
#[derive(Default)]
pub struct Hand {
    cursor: Option<DVec2>,
    /// Where the left button went down, and whether the cursor has left that place since.
    press: Option<(DVec2, bool)>,
    clicks: Clicks,
    /// What is under way began with a step. A proposal and a panel's preview do not, and are recorded by what comes of them.
    pub has_begun_a_stroke: bool,
    /// A model from the asset browser is in hand.
    has_an_asset: bool,
}

fn tool(editor: &Editor) -> ToolKind {
    DraggerPlugin::dragger(editor).map(Dragger::tool).unwrap_or_default()
}

fn memory(editor: &Editor) -> u64 {
    DraggerPlugin::dragger(editor).map_or(0, |dragger| dragger.status().memory)
}

fn cursor_at(pixel: DVec2, view: &View, editor: &Editor) -> Cursor {
    let level =
        DraggerPlugin::dragger(editor).zip(nodes(editor)).map(|(dragger, nodes)| dragger.index().targets(nodes.graph));
    let pointed = level.and_then(|level| Some(level.cast_ray(&view.ray(pixel), f64::INFINITY, &|_| true)?.point));
    Cursor::new(view, pixel, pointed)
}

impl Recording {
    pub fn on_tick(&mut self, editor: &mut Editor) -> Result<(), Break> {
        self.follow_history(editor)?;
        self.history.was_playing = DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.status().is_playing);
        self.palette.follow_tool(&mut self.script, editor);
        self.follow_asset(editor)?;
        if !editor.focused && (self.hand.has_begun_a_stroke || !self.script.keyboard.modifiers.is_none()) {
            (self.script.keyboard, self.hand.press) = Default::default();
            self.script.push(Step::LoseFocus);
        }
        if self.hand.has_begun_a_stroke { self.follow_view(editor).map(drop) } else { Ok(()) }
    }

    /// Notices a model that has been brought into the viewport.
    fn follow_asset(&mut self, editor: &Editor) -> Result<(), Break> {
        let holds_new = DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.status().holds_new);
        self.hand.has_an_asset &= holds_new;
        let held =
            || model_path(nodes(editor)?.graph, *selected_nodes(editor).first()?, &editor.engine.resource_manager);
        if let Some(path) = (holds_new && !self.hand.has_begun_a_stroke).then(held).flatten() {
            self.point(editor)?;
            self.script.push(Step::DragAsset(path.to_string_lossy().replace('\\', "/")));
            (self.hand.has_an_asset, self.hand.has_begun_a_stroke) = (true, true);
        }
        Ok(())
    }

    pub fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) -> Result<(), Break> {
        self.follow_history(editor)?;
        self.follow_asset(editor)?;
        let Some(event) = self.event_of(message, editor).filter(|_| DraggerPlugin::is_in_use(editor)) else {
            return Ok(());
        };
        let is_foreign = is_active(editor) && !self.hand.has_begun_a_stroke;
        match event {
            OsEvent::CursorMoved { position } => return self.follow_cursor(pixel(position), message, editor),
            // Modifiers are followed whatever is under way.
            OsEvent::KeyboardInput { button, state, .. } if is_foreign => {
                let step = self.script.step_for(button, state, &self.preferences.keys);
                step.into_iter().filter(|step| !matches!(step, Step::Tap(_))).for_each(|step| self.script.push(step));
                return Ok(());
            }
            _ if is_foreign => return Ok(()),
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed } => {
                self.press(pixel(pressed_at(message, editor).unwrap_or_default()), editor)?;
            }
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released } => {
                let press = self.hand.press.take();
                if press.is_none() && !std::mem::take(&mut self.hand.has_an_asset) {
                    return Ok(());
                }
                if press.is_none_or(|(_, has_left)| has_left) {
                    self.hand.clicks = Clicks::default();
                }
                self.act(Step::Release, editor)?;
            }
            OsEvent::MouseInput { button: MouseButton::Right, state: ButtonState::Pressed } if is_active(editor) => {
                self.act(Step::RightClick, editor)?;
            }
            OsEvent::MouseWheel(_, notches) if self.script.keyboard.modifiers.control => {
                self.act(Step::Wheel(notches.into()), editor)?
            }
            // Any other text is that of a key, which has been recorded as one.
            OsEvent::KeyboardInput { button: KeyCode::Unknown, text, .. } => {
                let is_typing = DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.status().is_typing);
                if is_active(editor) && (is_typing || text.starts_with(Amount::starts_with)) {
                    self.act(Step::Type(text), editor)?;
                }
            }
            OsEvent::KeyboardInput { .. } if is_undo_or_redo(&event, editor) => return Ok(()),
            OsEvent::KeyboardInput { button, state, .. } => {
                match self.script.step_for(button, state, &self.preferences.keys) {
                    Some(step @ Step::Tap(_)) => self.act(step, editor)?,
                    Some(step) => self.script.push(step),
                    None => return Ok(()),
                }
            }
            _ => return Ok(()),
        }
        self.history.cause = Cause::Step;
        Ok(())
    }

    /// A drag from the asset browser has messages of its own.
    fn event_of(&mut self, message: &UiMessage, editor: &Editor) -> Option<OsEvent> {
        let ui = editor.engine.user_interfaces.first();
        match message.data_from(editor.scene_viewer.frame()) {
            Some(WidgetMessage::DragOver(_)) => Some(OsEvent::CursorMoved {
                position: ui.cursor_position() - editor.scene_viewer.frame_bounds(ui).position,
            }),
            Some(WidgetMessage::Drop(_)) => {
                Some(OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released })
            }
            Some(WidgetMessage::MouseLeave) if self.hand.has_an_asset => {
                Some(OsEvent::MouseInput { button: MouseButton::Right, state: ButtonState::Pressed })
            }
            _ => to_event(message, editor),
        }
    }

    fn follow_cursor(&mut self, to: DVec2, message: &mut UiMessage, editor: &Editor) -> Result<(), Break> {
        let is_painting = self.hand.press.is_some() && tool(editor) == ToolKind::Brush;
        if is_painting && self.hand.cursor.is_some_and(|from| from.distance(to) < BRUSH_STEP) {
            swallow(message, editor);
            return Ok(());
        }
        self.hand.cursor = Some(to);
        // A path's next corner only follows the cursor until there is a click.
        let follows = self.hand.has_begun_a_stroke && !matches!(tool(editor), ToolKind::Path | ToolKind::Area);
        if !follows {
            return Ok(());
        }
        let view = self.follow_view(editor)?;
        let threshold = self.preferences.settings.drag_threshold_px * view.scale_factor();
        let was_still = self.hand.press.is_some_and(|(_, has_left)| !has_left);
        if let Some((from, has_left)) = &mut self.hand.press {
            *has_left |= from.distance(to) > threshold || tool(editor) != ToolKind::Select;
        }
        if self.hand.press.is_none_or(|(_, has_left)| has_left) {
            self.script.move_to(to, cursor_at(to, &view, editor), memory(editor), is_painting || was_still);
            self.history.cause = Cause::Step;
        }
        Ok(())
    }

    fn press(&mut self, at: DVec2, editor: &Editor) -> Result<(), Break> {
        let view = self.follow_view(editor)?;
        self.palette.follow(&mut self.script, editor);
        let (time, threshold) = (dragger_editor::internal::clock(editor), self.preferences.settings.drag_threshold_px);
        let is_a_second_click = self.hand.clicks.click(at / view.scale_factor(), time, threshold);

        self.script.press(at, cursor_at(at, &view, editor), is_a_second_click);
        (self.hand.cursor, self.hand.press) = (Some(at), Some((at, false)));
        Ok(())
    }

    /// Adds a step that may go by the tool, the camera and the cursor.
    fn act(&mut self, step: Step, editor: &Editor) -> Result<(), Break> {
        self.point(editor)?;
        self.script.push(step);
        Ok(())
    }

    /// Brings the scenario's tool, camera and cursor up to date.
    pub(super) fn point(&mut self, editor: &Editor) -> Result<(), Break> {
        self.palette.follow(&mut self.script, editor);
        let view = self.follow_view(editor)?;
        if let Some(at) = self.hand.cursor.filter(|_| self.hand.press.is_none_or(|(_, has_left)| has_left)) {
            self.script.move_to(at, cursor_at(at, &view, editor), memory(editor), false);
        }

        Ok(())
    }
}
