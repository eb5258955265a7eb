//! One scenario while it is being recorded. `input` turns the mouse and the keys into steps, and `history` all else that makes an undo step.

use super::history::History;
use super::input::Hand;
use super::palette::Mirror;
use crate::census::Census;
use crate::error::Error;
use crate::format::{Expectation, Step};
use crate::hosts::no_scene;
use crate::nodes::Nodes;
use crate::recorder::script::{Files, Script};
use crate::transcript::{differences, step_text};
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{copy_of_level, selected_nodes, view, write_scene};
use dragger_fyrox::internal::SceneKind;
use dragger_fyrox::{Dragger, Preferences, View};
use fyrox::core::uuid::Uuid;
use fyrox::scene::Scene;
use fyroxed_base::Editor;
use fyroxed_base::scene::GameScene;
use std::path::{Path, PathBuf};

/// Something that a scenario has no step for, as the subject of a sentence.
pub struct Break(pub &'static str);

pub struct Recording {
    pub(super) script: Script,
    pub(super) tab: Uuid,
    pub(super) hand: Hand,
    pub(super) history: History,
    pub(super) palette: Mirror,
    scene: Scene,
    first_census: Census,
    first_preferences: Preferences,
    pub(super) preferences: Preferences,
}

pub fn nodes(editor: &Editor) -> Option<Nodes<'_>> {
    let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>()?;
    Some(Nodes { graph: &editor.engine.scenes[scene.scene].graph, root: scene.scene_content_root })
}

pub fn selection(editor: &Editor) -> Vec<String> {
    let Some(nodes) = nodes(editor) else { return Vec::new() };
    let references: fyrox::fxhash::FxHashMap<_, String> = nodes.references().into_iter().collect();
    selected_nodes(editor).iter().filter_map(|node| references.get(node).cloned()).collect()
}

pub fn is_active(editor: &Editor) -> bool {
    DraggerPlugin::dragger(editor).is_some_and(Dragger::is_active)
}

fn preferences(editor: &Editor) -> Preferences {
    editor.plugins.try_get::<DraggerPlugin>().map(|plugin| plugin.preferences().clone()).unwrap_or_default()
}

impl Recording {
    pub fn start(editor: &mut Editor) -> Result<Self, Error> {
        let tab = editor.scenes.current_scene_entry_ref().id;
        let scene = copy_of_level(editor, tab).ok_or_else(no_scene)?;
        DraggerPlugin::take_given(editor);
        let history = History::new(editor).ok_or_else(no_scene)?;
        let mut script = Script::new(view(editor).ok_or_else(no_scene)?);
        Some(selection(editor))
            .into_iter()
            .filter(|names| !names.is_empty())
            .for_each(|names| script.push(Step::Select(names)));
        Ok(Self {
            script,
            tab,
            hand: Hand::default(),
            first_census: history.census.clone(),
            history,
            palette: Mirror::default(),
            scene,
            first_preferences: preferences(editor),
            preferences: preferences(editor),
        })
    }

    /// Ends what is under way, and takes a last look at the scene.
    pub fn wind_up(&mut self, editor: &mut Editor) -> Result<(), Break> {
        self.interrupt(editor);
        fyroxed_base::for_each_plugin!(editor.plugins => on_leave_preview_mode(editor));
        self.on_sync(editor)
    }

    /// Saves the scenario, which ends by expecting the scene as it was after its last step. `None` if it has no steps.
    pub fn save(self, editor: &Editor) -> Result<Option<PathBuf>, Error> {
        if self.script.is_empty() {
            return Ok(None);
        }
        let files = Files::next("rgs");
        let mut transcript =
            self.script.transcript(&files.start).with_settings(&Preferences::default(), &self.first_preferences);
        transcript.expect(&self.first_census, &self.history.census);
        let depth = Expectation { undo_depth: Some(self.history.undoable), ..Expectation::default() };
        transcript.steps.push(step_text(&Step::Expect(depth.into())));
        write_scene(editor, self.scene, SceneKind::Level, Path::new(&files.start))?;
        files.write(&transcript).map(Some)
    }

    /// Adds steps for a camera or settings that have changed.
    pub(super) fn follow_view(&mut self, editor: &Editor) -> Result<View, Break> {
        let view = view(editor).ok_or(Break("Changing the scene"))?;
        let old = std::mem::replace(&mut self.preferences, preferences(editor));
        differences(&old, &self.preferences)
            .into_iter()
            .for_each(|text| self.script.push_text(format!("Settings{text}")));
        self.script.follow(view).then_some(view).ok_or(Break("Resizing the viewport"))
    }

    /// Records a cancel, if there is something to cancel.
    pub(super) fn interrupt(&mut self, editor: &Editor) {
        if is_active(editor) && self.hand.has_begun_a_stroke {
            self.script.push(Step::Do(dragger_fyrox::Command::Cancel));
        }
    }
}
