//! The steps for commands, for undo, and for whatever else makes an undo step.

use super::recording::{Break, Recording, is_active, nodes, selection};
use crate::census::Census;
use crate::format::Step;
use crate::transcript::furnish_step;
use dragger_core::Level;
use dragger_core::layouts::Shape;
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::undo_depth;
use dragger_fyrox::{Action, Command, Dragger};
use fyroxed_base::{Editor, Message};

/// What is about to change the editor's history, as far as the recording knows.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Unknown,
    /// The last step of the scenario.
    Step,
    UndoOrRedo,
    Selection,
}

pub struct History {
    /// The scene after the last step that is accounted for.
    pub census: Census,
    /// The editor's undo depth when last seen, and how many of the scenario's steps can be undone and redone.
    depth: usize,
    pub undoable: usize,
    redoable: usize,
    pub cause: Cause,
    /// A stroke was playing by itself at the last tick, and so may end with no input.
    pub was_playing: bool,
    /// At the last look, something was under way that no step began.
    is_proposing: bool,
    /// The editor's own commands change the selection in their own ways, and so does undoing them.
    has_foreign_steps: bool,
    must_say_the_selection: bool,
}

impl History {
    pub fn new(editor: &Editor) -> Option<Self> {
        Some(Self {
            census: Census::of(nodes(editor)?),
            depth: undo_depth(editor),
            undoable: 0,
            redoable: 0,
            cause: Cause::Unknown,
            was_playing: false,
            is_proposing: false,
            has_foreign_steps: false,
            must_say_the_selection: false,
        })
    }
}

impl Recording {
    pub fn on_message(&mut self, message: &Message, editor: &mut Editor) -> Result<(), Break> {
        self.follow_history(editor)?;
        let is_dragging = DraggerPlugin::dragger(editor).is_some_and(Dragger::is_dragging);
        let can_redo = self.history.depth < editor.scenes.current_scene_entry_ref().command_stack.commands.len();
        match message {
            Message::UndoCurrentSceneCommand if is_dragging => self.interrupt(editor),
            Message::UndoCurrentSceneCommand if self.history.undoable > 0 => self.travel(Step::Undo, -1),
            Message::UndoCurrentSceneCommand if self.history.depth > 0 => return Err(Break("Undoing earlier work")),
            Message::RedoCurrentSceneCommand if self.history.redoable > 0 => self.travel(Step::Redo, 1),
            Message::RedoCurrentSceneCommand if can_redo => return Err(Break("Redoing earlier work")),
            Message::DoCommand(command) => {
                self.interrupt(editor);
                self.history.cause = if command.is_significant() { Cause::Unknown } else { Cause::Selection };
            }
            Message::UndoCurrentSceneCommand
            | Message::RedoCurrentSceneCommand
            | Message::SaveScene { .. }
            | Message::SetInteractionMode(_) => self.interrupt(editor),
            Message::ClearCurrentSceneCommandStack => return Err(Break("Clearing the history")),
            _ => {}
        }
        Ok(())
    }

    /// The scene is as the editor's history has it, unless a stroke is under way.
    pub fn on_sync(&mut self, editor: &mut Editor) -> Result<(), Break> {
        self.follow_history(editor)?;
        if let Some(census) = census(editor).filter(|_| !is_active(editor)) {
            self.history.census = census;
        }
        if std::mem::take(&mut self.history.must_say_the_selection) {
            self.script.push(Step::Select(selection(editor)));
        }
        Ok(())
    }

    /// Accounts for a step that the history has gained since the last look, and for a stroke that has begun.
    pub(super) fn follow_history(&mut self, editor: &mut Editor) -> Result<(), Break> {
        if editor.scenes.current_scene_entry_ref().id != self.tab {
            return Err(Break("Changing the scene"));
        }
        self.follow_command(editor)?;
        let cause = std::mem::replace(&mut self.history.cause, Cause::Unknown);
        let was_ours = self.hand.has_begun_a_stroke;
        self.hand.has_begun_a_stroke = is_active(editor) && (was_ours || cause == Cause::Step);
        let is_proposing = is_active(editor) && !self.hand.has_begun_a_stroke;
        let was_proposing = std::mem::replace(&mut self.history.is_proposing, is_proposing);
        // The dragger hides the history from an undo that cancels a drag, so a loss means nothing.
        if cause == Cause::UndoOrRedo || undo_depth(editor) <= self.history.depth {
            return Ok(());
        }
        match cause {
            Cause::Selection => self.script.push(Step::Pick(selection(editor))),
            Cause::Step => {}
            _ if was_ours && self.history.was_playing => self.script.push(Step::Do(Command::Confirm)),
            // It was only working.
            _ if was_ours => {}
            _ => self.explain(was_proposing, editor)?,
        }
        let history = &mut self.history;
        (history.undoable, history.redoable) = (history.undoable + undo_depth(editor) - history.depth, 0);
        history.depth = undo_depth(editor);
        Ok(())
    }

    /// Records a command that has come from a menu or a panel.
    fn follow_command(&mut self, editor: &mut Editor) -> Result<(), Break> {
        let Some(command) = DraggerPlugin::take_given(editor) else { return Ok(()) };
        if let Command::Ask(Action::Replace | Action::Furnish) | Command::SavePrefab | Command::FurnishAgain = command {
            // These only open a dialog.
            return Ok(());
        }
        // A proposal is recorded by what comes of it.
        if matches!(command, Command::Confirm | Command::Cancel | Command::Reroll) && self.history.is_proposing {
            return Ok(());
        }
        self.follow_view(editor)?;
        match &command {
            Command::Replace(entry) | Command::Swap(_, entry) | Command::AddEntry(entry) => {
                self.palette.offer(&mut self.script, editor, |name| name == entry);
            }
            Command::Restyle(_) | Command::AddRoof => _ = self.palette.offer(&mut self.script, editor, |_| true),
            _ => {}
        }
        // `Do` would skip to the end of a stroke, which the designer may yet steer or cancel.
        let goes_on =
            DraggerPlugin::dragger(editor).is_some_and(|dragger| dragger.is_active() && !dragger.status().is_working);
        let key = self.preferences.keys.get(command.action());
        self.script.push(if goes_on { Step::Tap(key.to_string()) } else { Step::Do(command) });
        self.history.cause = Cause::Step;
        Ok(())
    }

    /// Records an undo step by what it has done.
    fn explain(&mut self, was_proposed: bool, editor: &mut Editor) -> Result<(), Break> {
        let now = census(editor).ok_or(Break("Changing the scene"))?;
        self.follow_view(editor)?;
        let level = DraggerPlugin::dragger(editor)
            .zip(nodes(editor))
            .map(|(dragger, nodes)| dragger.index().targets(nodes.graph));
        let recipe = now.since(&self.history.census).added.into_iter().find_map(|added| {
            match &level?.layout(added.node)?.layout().shape {
                Shape::Room(room) if was_proposed => Some(furnish_step(&room.recipe)),
                _ => None,
            }
        });
        match recipe {
            Some(step) => self.script.push_text(step),
            None => {
                self.script.push(now.step_from(&self.history.census).ok_or(Break("That edit"))?);
                (self.history.has_foreign_steps, self.history.must_say_the_selection) = (true, true);
            }
        }
        Ok(())
    }

    fn travel(&mut self, step: Step, by: isize) {
        self.script.push(step);
        let history = &mut self.history;
        (history.cause, history.must_say_the_selection) = (Cause::UndoOrRedo, history.has_foreign_steps);
        history.depth = history.depth.saturating_add_signed(by);
        history.undoable = history.undoable.saturating_add_signed(by);
        history.redoable = history.redoable.saturating_add_signed(-by);
    }
}

fn census(editor: &mut Editor) -> Option<Census> {
    // The editor's own commands leave the world's transforms for the next frame.
    let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<fyroxed_base::scene::GameScene>()?.scene;
    editor.engine.scenes[scene].graph.update_hierarchical_data();
    nodes(editor).map(Census::of)
}
