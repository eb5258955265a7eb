//! An agent's work on one level. Each call is all or nothing, and one undo step.

use super::describe;
use super::files::Start;
use super::level::OpenLevel;
use super::reply::Reply;
use dragger_core::Command;
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{merge_steps, undo_depth};
use dragger_test::internal::{Census, one_line};
use dragger_test::{Driver, Error};
use fyrox::core::uuid::Uuid;
use fyroxed_base::command::CommandStack;
use fyroxed_base::{Editor, Message};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How long a call waits for a designer to let go of a prop, in seconds.
const PATIENCE: f64 = 30.0;

pub struct Session<'a, 'run> {
    pub driver: &'a mut Driver<'run>,
    pub project: PathBuf,
    pub start: Start,
    /// The level as it was opened.
    pub first_census: Census,
    /// The editor's name for its tab.
    tab: Uuid,
    calls: Vec<Call>,
    /// The steps that have added to the palette, which no undo takes back.
    pub palette_steps: Vec<String>,
    /// The steps of the call that is under way.
    steps: Vec<String>,
    /// What that call could not do.
    pub notes: Vec<String>,
}

struct Call {
    tool: &'static str,
    steps: Vec<String>,
    is_done: Arc<AtomicBool>,
}

impl Call {
    fn is_done(&self) -> bool {
        self.is_done.load(Ordering::Relaxed)
    }
}

impl<'a, 'run> Session<'a, 'run> {
    pub fn new(driver: &'a mut Driver<'run>, project: PathBuf, start: Start) -> Result<Self, Error> {
        let (first_census, tab, calls, palette_steps, steps, notes) = Default::default();
        let mut session = Self { driver, project, start, first_census, tab, calls, palette_steps, steps, notes };
        session.adopt_the_open_level()?;
        Ok(session)
    }

    /// Closes the level, whether or not it is saved, and opens another.
    pub fn open(&mut self, start: Start) -> Result<(), Error> {
        let old = self.tab;
        self.driver.open(start.scenario(&self.project)?)?;
        self.start = start;
        self.adopt_the_open_level()?;
        self.driver.with_editor(move |editor| editor.message_sender.send(Message::CloseScene(old)))?;
        self.take_turn()
    }

    fn adopt_the_open_level(&mut self) -> Result<(), Error> {
        let path = self.start.path.clone();
        self.tab = self.driver.with_editor(move |editor| {
            let entry = editor.scenes.current_scene_entry_mut();
            // A history that forgot its oldest steps would lose count of a call's.
            (entry.path, entry.command_stack) = (path, CommandStack::new(false, usize::MAX));
            entry.id
        })?;
        self.calls.clear();
        self.first_census = self.look(|level| Ok(level.census.clone()))?;
        Ok(())
    }

    /// Waits for a designer's drag to end, and brings the agent's level to the front.
    pub fn take_turn(&mut self) -> Result<(), Error> {
        let is_idle = |editor: &Editor| DraggerPlugin::dragger(editor).is_none_or(|dragger| !dragger.is_active());
        let busy =
            |_| Error::unusable("The designer is in the middle of an edit, or has closed the editor. Try again later.");
        let tab = self.tab;
        if self
            .driver
            .read_editor(move |editor| is_idle(editor) && editor.scenes.current_scene_entry_ref().id == tab)?
        {
            return Ok(());
        }
        self.driver.until_editor(PATIENCE, is_idle).map_err(busy)?;
        self.driver.with_editor(move |editor| {
            if editor.scenes.current_scene_entry_ref().id != tab && editor.scenes.entry_by_scene_id(tab).is_some() {
                editor.message_sender.send(Message::SetCurrentScene(tab));
            }
        })
    }

    /// Reads the level.
    pub fn look<R: Send + 'static>(
        &mut self,
        read: impl FnOnce(&OpenLevel) -> Result<R, Error> + Send + 'static,
    ) -> Result<R, Error> {
        let tab = self.tab;
        self.driver.read_editor(move |editor| {
            if editor.scenes.current_scene_entry_ref().id != tab {
                return Err(Error::unusable("The designer has closed the level. Call `open`."));
            }
            DraggerPlugin::edit(editor, |dragger, context| {
                dragger.index_mut().refresh(context.graph);
                None
            });
            read(&OpenLevel::of(editor)?)
        })?
    }

    pub fn has_unsaved_changes(&mut self) -> Result<bool, Error> {
        let tab = self.tab;
        self.driver.read_editor(move |editor| {
            editor.scenes.entry_by_scene_id(tab).is_some_and(|entry| entry.has_unsaved_changes)
        })
    }

    /// Does some work as one undo step, and says what has come of it. After an error the level is as it was.
    pub fn edit(
        &mut self,
        tool: &'static str,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Reply, Error> {
        let (before, depth, was_changed) =
            (self.look(|level| Ok(level.census.clone()))?, self.depth()?, self.has_unsaved_changes()?);
        let outcome = work(self).and_then(|()| self.play("Select([])".to_owned()));
        let (steps, notes) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.notes));
        let has_changed = self.depth()? > depth;
        let is_done = self.driver.with_editor(move |editor| merge_steps(editor, depth, &format!("Agent: {tool}")))?;
        if outcome.is_err() || !has_changed {
            if has_changed {
                self.driver.with_editor(undo)?;
                // Nobody is to redo half of a call.
                self.driver.with_editor(move |editor| {
                    let entry = editor.scenes.current_scene_entry_mut();
                    entry.command_stack.commands.truncate(depth);
                    entry.has_unsaved_changes = was_changed;
                })?;
            }
            let reasons: Vec<String> = outcome.err().map(|error| error.to_string()).into_iter().chain(notes).collect();
            return Err(Error::unusable([reasons, vec!["Nothing has changed.".to_owned()]].concat().join("\n")));
        }
        self.calls.retain(Call::is_done);
        self.calls.push(Call { tool, steps, is_done });
        let mut reply = self.look(move |level| Ok(describe::changes(level, &before)))?;
        reply.lines.extend(notes);
        Ok(reply)
    }

    /// Plays a step of the call that is under way.
    pub fn play(&mut self, step: String) -> Result<(), Error> {
        self.driver.play_one(&step)?;
        // Of two selections in a row, only the second matters.
        self.steps.pop_if(|last| last.starts_with("Select(") && step.starts_with("Select("));
        self.steps.push(step);
        Ok(())
    }

    pub fn select(&mut self, names: &[String]) -> Result<(), Error> {
        self.play(format!("Select({})", one_line(&names)))
    }

    /// Plays a step that is to change the level. It is an error if it does not, and what it leaves out is noted.
    pub fn change(&mut self, step: String) -> Result<(), Error> {
        let depth = self.depth()?;
        self.play(step)?;
        let notice = self
            .driver
            .read_editor(|editor| DraggerPlugin::dragger(editor)?.notice().map(|text| format!("{text}.")))?;
        if self.depth()? == depth {
            self.steps.pop();
            return Err(Error::unusable(notice.unwrap_or_else(|| "That makes no difference to the level.".to_owned())));
        }
        self.notes.extend(notice);
        Ok(())
    }

    pub fn run(&mut self, command: &Command) -> Result<(), Error> {
        self.change(dragger_test::internal::command_step(command))
    }

    /// Takes the latest call back, and returns its tool's name.
    pub fn undo(&mut self) -> Result<&'static str, Error> {
        let nothing = || Error::unusable("There is no call to undo on this level.");
        let call = self.calls.iter().rfind(|call| call.is_done()).ok_or_else(nothing)?;
        let (tool, is_done) = (call.tool, call.is_done.clone());
        let edits_the_level = |editor: &mut Editor| {
            let stack = &editor.scenes.current_scene_entry_ref().command_stack;
            stack.top.and_then(|top| stack.commands.get(top)).map(|step| step.is_significant())
        };
        // A designer's clicks are steps too.
        while self.driver.read_editor(edits_the_level)? == Some(false) {
            self.driver.with_editor(undo)?;
        }
        self.driver.with_editor(undo)?;
        if is_done.load(Ordering::Relaxed) {
            self.driver.with_editor(|editor| editor.message_sender.send(Message::RedoCurrentSceneCommand))?;
            return Err(Error::unusable(
                "The designer has edited the level since, and `undo` leaves their work alone.",
            ));
        }
        Ok(tool)
    }

    /// The steps of the calls that have not been undone.
    pub fn steps_so_far(&self) -> Vec<String> {
        let of_calls = self.calls.iter().filter(|call| call.is_done()).flat_map(|call| &call.steps);
        self.palette_steps.iter().chain(of_calls).cloned().collect()
    }

    fn depth(&mut self) -> Result<usize, Error> {
        self.driver.read_editor(|editor| undo_depth(editor))
    }
}

fn undo(editor: &mut Editor) {
    editor.message_sender.send(Message::UndoCurrentSceneCommand);
}
