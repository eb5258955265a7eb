//! Turns the editor's messages into steps.

use super::script::Script;
use crate::error::Error;
use crate::format::{Button, Step};
use crate::hosts::no_scene;
use crate::nodes::Nodes;
use dragger_core::internal::{Amount, Clicks};
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{is_undo_or_redo, pressed_at, selected_nodes, to_event, view};
use dragger_fyrox::internal::{Keyboard, pixel};
use dragger_fyrox::{Action, Command, Dragger, Key, Preferences, ToolKind, View};
use fyrox::core::TypeUuidProvider;
use fyrox::core::algebra::Vector2;
use fyrox::core::uuid::Uuid;
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent, UiMessage};
use fyroxed_base::interaction::select_mode::SelectInteractionMode;
use fyroxed_base::scene::GameScene;
use fyroxed_base::{Editor, Message};
use glam::DVec2;
use std::path::PathBuf;
use std::time::Instant;

/// An action that a scenario has no step for, as the subject of a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Unrecordable(pub &'static str);

/// What is about to change the editor's history, as far as the recording knows.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    None,
    Input,
    UndoOrRedo,
    Selection,
}

pub struct Recording {
    script: Script,
    scene: Uuid,
    started: Instant,
    keyboard: Keyboard,
    clicks: Clicks,
    /// Where the pointer last was, with nothing under way.
    cursor: Option<DVec2>,
    /// The left button's press: where it was, which step it is, and whether it became a drag.
    press: Option<(DVec2, usize, bool)>,
    /// The editor's undo depth when last seen, and how many steps of ours can be undone and redone.
    depth: usize,
    undoable: usize,
    redoable: usize,
    cause: Cause,
    /// A stroke was playing by itself at the last tick, and so may end with no input.
    was_playing: bool,
}

pub fn nodes(editor: &Editor) -> Option<Nodes<'_>> {
    let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>()?;
    Some(Nodes { graph: &editor.engine.scenes[scene.scene].graph, root: scene.scene_content_root })
}

pub fn selection(editor: &Editor) -> Vec<String> {
    let Some(nodes) = nodes(editor) else { return Vec::new() };
    selected_nodes(editor).iter().filter(|&&node| node != nodes.root).map(|&node| nodes.reference(node)).collect()
}

fn depth(editor: &Editor) -> usize {
    editor.scenes.current_scene_entry_ref().command_stack.top.map_or(0, |top| top + 1)
}

fn preferences(editor: &Editor) -> Preferences {
    editor.plugins.try_get::<DraggerPlugin>().map(|plugin| plugin.preferences().clone()).unwrap_or_default()
}

fn is_active(editor: &Editor) -> bool {
    DraggerPlugin::dragger(editor).is_some_and(Dragger::is_active)
}

fn has_tool(editor: &Editor) -> bool {
    DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.tool() != ToolKind::Select)
}

impl Recording {
    pub fn start(editor: &mut Editor) -> Result<Self, Error> {
        editor.message_sender.send(Message::SetInteractionMode(SelectInteractionMode::type_uuid()));
        Ok(Self {
            script: Script::start(editor, view(editor).ok_or_else(no_scene)?, preferences(editor))?,
            scene: editor.scenes.current_scene_entry_ref().id,
            started: Instant::now(),
            keyboard: Keyboard::default(),
            clicks: Clicks::default(),
            cursor: None,
            press: None,
            depth: depth(editor),
            undoable: 0,
            redoable: 0,
            cause: Cause::None,
            was_playing: false,
        })
    }

    /// Saves the scenario, which ends by expecting the scene as it is now.
    pub fn finish(mut self, editor: &mut Editor, reason: Option<Unrecordable>) -> Result<PathBuf, Error> {
        self.interrupt(editor);
        fyroxed_base::for_each_plugin!(editor.plugins => on_leave_preview_mode(editor));
        self.script.save(editor, self.undoable, reason.map(|Unrecordable(action)| action))
    }

    pub fn on_tick(&mut self, editor: &mut Editor) -> Result<(), Unrecordable> {
        self.follow_history(editor)?;
        self.follow_tool(editor);
        self.was_playing = DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.status().is_playing);
        if !editor.focused && (is_active(editor) || !self.keyboard.modifiers.is_none()) {
            (self.keyboard, self.press) = Default::default();
            self.script.steps.push(Step::LoseFocus);
        }
        if is_active(editor) { self.follow_view(editor).map(drop) } else { Ok(()) }
    }

    pub fn on_ui_message(&mut self, message: &UiMessage, editor: &mut Editor) -> Result<(), Unrecordable> {
        self.follow_history(editor)?;
        self.follow_tool(editor);
        if let Some(fyrox::gui::widget::WidgetMessage::DragOver(_)) = message.data_from(editor.scene_viewer.frame()) {
            return Err(Unrecordable("A drag from the asset browser"));
        }
        let Some(event) = to_event(message, editor) else { return Ok(()) };
        let at = |position: Vector2<f32>, view: View| pixel(position) / view.scale_factor();
        match event {
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed } => {
                let at = at(pressed_at(message, editor).unwrap_or_default(), self.follow_view(editor)?);
                self.press = Some((at, self.script.steps.len(), false));
                self.script.steps.push(Step::PressPixel(at.x, at.y));
            }
            OsEvent::CursorMoved { position } if is_active(editor) => {
                let (at, threshold) =
                    (at(position, self.follow_view(editor)?), preferences(editor).settings.drag_threshold_px);
                if let Some((from, _, dragged)) = &mut self.press {
                    *dragged |= from.distance(at) > threshold || has_tool(editor);
                    self.script.steps.extend(dragged.then_some(Step::MoveToPixel(at.x, at.y)));
                } else {
                    self.script.steps.push(Step::MoveToPixel(at.x, at.y));
                }
            }
            OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released } => self.release(editor),
            OsEvent::MouseInput { button: MouseButton::Right, state: ButtonState::Pressed } if is_active(editor) => {
                self.script.steps.push(Step::RightClick);
            }
            OsEvent::MouseWheel(_, notches)
                if self.keyboard.modifiers.control
                    && (is_active(editor) || has_tool(editor) || !selected_nodes(editor).is_empty()) =>
            {
                self.script.steps.push(Step::Wheel(notches.into()));
            }
            OsEvent::CursorMoved { position } => {
                self.cursor = view(editor).map(|view| at(position, view));
                return Ok(());
            }
            OsEvent::KeyboardInput { button: KeyCode::Unknown, text, .. } if is_active(editor) => {
                self.type_text(text, editor)
            }
            OsEvent::KeyboardInput { .. } if is_undo_or_redo(&event, editor) && self.keyboard.modifiers.is_none() => {}
            OsEvent::KeyboardInput { button, state, .. } => {
                let keys = preferences(editor).keys;
                let is_bound = |&action: &Action| keys.get(action).code == button && !action.listing().is_held;
                if state == ButtonState::Pressed && !is_active(editor) && Action::ALL.iter().any(is_bound) {
                    self.follow_pointer(editor)?;
                }
                self.key(button, state, editor);
            }
            _ => return Ok(()),
        }
        self.cause = Cause::Input;
        Ok(())
    }

    pub fn on_message(&mut self, message: &Message, editor: &mut Editor) -> Result<(), Unrecordable> {
        self.follow_history(editor)?;
        let dragging = DraggerPlugin::dragger(editor).is_some_and(Dragger::is_dragging);
        let can_redo = self.depth < editor.scenes.current_scene_entry_ref().command_stack.commands.len();
        let refuse = |action| Err(Unrecordable(action));
        match message {
            Message::UndoCurrentSceneCommand if dragging => self.interrupt(editor),
            Message::UndoCurrentSceneCommand if self.undoable > 0 => self.travel(Step::Undo, -1),
            Message::UndoCurrentSceneCommand if self.depth > 0 => {
                return refuse("Undoing what came before the recording");
            }
            Message::RedoCurrentSceneCommand if self.redoable > 0 => self.travel(Step::Redo, 1),
            Message::RedoCurrentSceneCommand if can_redo => return refuse("Redoing what came before the recording"),
            Message::UndoCurrentSceneCommand | Message::RedoCurrentSceneCommand | Message::SaveScene { .. } => {
                self.interrupt(editor)
            }
            Message::DoCommand(command) if command.is_significant() => {
                return refuse("An edit that is not the dragger's");
            }
            Message::DoCommand(_) => {
                self.cause = Cause::Selection;
                self.interrupt(editor);
            }
            Message::SetInteractionMode(mode) if *mode != SelectInteractionMode::type_uuid() => {
                return refuse("Another tool");
            }
            Message::SetCurrentScene(scene) if *scene == self.scene => {}
            Message::SetCurrentScene(_)
            | Message::AddScene { .. }
            | Message::AddUiScene { .. }
            | Message::NewScene
            | Message::NewUiScene
            | Message::CloseScene(_) => return refuse("Changing the scene"),
            Message::ClearCurrentSceneCommandStack => return refuse("Clearing the history"),
            Message::SwitchMode | Message::SwitchToBuildMode { .. } => return refuse("Playing the game"),
            Message::Exit { .. } => return refuse("Closing the editor"),
            _ => {}
        }
        Ok(())
    }

    /// Accounts for a step that the history has gained since the last look.
    pub fn follow_history(&mut self, editor: &mut Editor) -> Result<(), Unrecordable> {
        self.follow_menu(editor)?;
        let cause = std::mem::replace(&mut self.cause, Cause::None);
        // The dragger hides the history from an undo that cancels a drag, so a loss means nothing.
        if cause == Cause::UndoOrRedo || depth(editor) <= self.depth {
            return Ok(());
        }
        match cause {
            Cause::Selection => self.script.steps.push(Step::Pick(selection(editor))),
            Cause::Input => {}
            _ if self.was_playing => self.script.steps.push(Step::Do(Command::Confirm)),
            _ => return Err(Unrecordable("An edit from a dialog or a panel")),
        }
        (self.depth, self.undoable, self.redoable) = (depth(editor), self.undoable + 1, 0);
        Ok(())
    }

    /// Records a command that was clicked.
    fn follow_menu(&mut self, editor: &mut Editor) -> Result<(), Unrecordable> {
        let Some(command) = editor.plugins.try_get_mut::<DraggerPlugin>().and_then(DraggerPlugin::take_clicked) else {
            return Ok(());
        };
        self.follow_view(editor)?;
        let key = preferences(editor).keys.get(command.action());
        match command.action() {
            // These only open a dialog.
            Action::Replace | Action::SavePrefab | Action::Furnish | Action::FurnishAgain => {}
            // `Do` would skip to the end of a fall, which the designer may yet cancel.
            _ if is_active(editor) => self.script.steps.push(Step::Tap(key.to_string())),
            _ => self.script.steps.push(Step::Do(command)),
        }
        self.cause = Cause::Input;
        Ok(())
    }

    fn follow_tool(&mut self, editor: &Editor) {
        if let Some(dragger) = DraggerPlugin::dragger(editor) {
            self.script.follow_tool(dragger, &editor.engine.resource_manager);
        }
    }

    /// A command may go by the pointer and the camera.
    fn follow_pointer(&mut self, editor: &Editor) -> Result<(), Unrecordable> {
        self.follow_view(editor)?;
        self.script.steps.extend(self.cursor.map(|at| Step::MoveToPixel(at.x, at.y)));
        Ok(())
    }

    fn travel(&mut self, step: Step, by: isize) {
        self.script.steps.push(step);
        self.cause = Cause::UndoOrRedo;
        (self.depth, self.undoable) = (self.depth.saturating_add_signed(by), self.undoable.saturating_add_signed(by));
        self.redoable = self.redoable.saturating_add_signed(-by);
    }

    /// Records a cancel, if there is something to cancel.
    fn interrupt(&mut self, editor: &Editor) {
        self.script.steps.extend(is_active(editor).then_some(Step::RightClick));
    }

    fn follow_view(&mut self, editor: &Editor) -> Result<View, Unrecordable> {
        let view = view(editor).ok_or(Unrecordable("Changing the scene"))?;
        self.script.follow(view, preferences(editor)).then_some(view).ok_or(Unrecordable("Resizing the viewport"))
    }

    fn release(&mut self, editor: &Editor) {
        let Some((at, step, dragged)) = self.press.take() else { return };
        if dragged {
            self.clicks = Clicks::default();
        } else if self.clicks.click(
            at,
            self.started.elapsed().as_secs_f64(),
            preferences(editor).settings.drag_threshold_px,
        ) {
            // `PressPixel` waits so as not to make a double click.
            self.script.steps.splice(step..=step, [Step::MoveToPixel(at.x, at.y), Step::ButtonDown(Button::Left)]);
        }
        self.script.steps.push(Step::Release);
    }

    /// Any other text is that of a key, which has been recorded as one.
    fn type_text(&mut self, text: String, editor: &Editor) {
        let has_begun = DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.status().is_typing);
        self.script.steps.extend((has_begun || text.starts_with(Amount::starts_with)).then_some(Step::Type(text)));
    }

    fn key(&mut self, code: KeyCode, state: ButtonState, editor: &Editor) {
        let (keys, before) = (preferences(editor).keys, self.keyboard.clone());
        let fresh = self.keyboard.key(code, state);
        let name = Key::from(code).to_string();
        let holds = Action::ALL.iter().any(|&action| action.listing().is_held && keys.get(action).code == code);
        if holds || before.modifiers != self.keyboard.modifiers {
            self.script.steps.extend(if fresh {
                Some(Step::KeyDown(name))
            } else {
                (state == ButtonState::Released).then_some(Step::KeyUp(name))
            });
        } else if state == ButtonState::Pressed
            && self.keyboard.action(code, &keys, Action::ALL).is_some_and(|action| fresh || action.listing().repeats)
        {
            self.script.steps.push(Step::Tap(name));
        }
    }
}
