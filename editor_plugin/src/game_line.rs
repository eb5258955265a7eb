//! A game draws batches, and opens a level that has a Build Site, only with Dragger's plugin. This tells the designer so in time.

use crate::dialog;
use crate::interaction_mode::DraggerMode;
use dragger_fyrox::build::{BuildSite, Builder};
use dragger_fyrox::internal::{CELL_PROPERTY, files_under, has_type};
use fyrox::core::log::Log;
use fyrox::scene::node::Node;
use fyroxed_base::{Editor, Message};
use std::path::{Path, PathBuf};

pub const LINE: &str = "executor.add_plugin(dragger_fyrox::GamePlugin::default());";

#[derive(Default)]
pub struct GameLine {
    /// Whether the current scene had batches in the last frame.
    had_batches: bool,
}

impl GameLine {
    /// Call it in each frame.
    pub fn update(&mut self, editor: &mut Editor) {
        let modes = &mut editor.scenes.current_scene_entry_mut().interaction_modes;
        let Some(dragger) =
            modes.of_type_mut::<DraggerMode>().map(|mode| &mut mode.dragger).filter(|dragger| !dragger.is_active())
        else {
            return;
        };
        let has_batches = dragger.index().has_batches();
        let are_new = !std::mem::replace(&mut self.had_batches, has_batches) && has_batches;
        if are_new && !Executors::of_the_project().all_have_it() {
            dragger.warn("A game needs one line to draw these batches. The Layout tab has it");
            Log::warn(format!(
                "Dragger: A layout is drawn in batches. Add this to each of the game's executors: {LINE}"
            ));
        }
    }

    /// Call it with each of the editor's messages.
    pub fn hear(message: &Message, editor: &mut Editor) {
        let plays = matches!(message, Message::SwitchToBuildMode { play_after_build: true });
        let lacking = if plays { Executors::of_the_project().lacking } else { Vec::new() };
        let is_open = |editor: &Editor| DraggerMode::of(editor).is_some_and(|mode| mode.dragger.index().has_batches());
        let (title, cause) = match () {
            () if lacking.is_empty() => return,
            () if has_build_scripts(editor) => ("The game cannot open this level", "It has a Build Site or a Builder"),
            () if is_open(editor) || any_level_has_batches() => {
                ("The game will not draw all props", "A level has props that are drawn in batches")
            }
            () => return,
        };
        let files: Vec<String> =
            lacking.iter().map(|file| file.strip_prefix(".").unwrap_or(file).display().to_string()).collect();
        let text = format!(
            "{cause}. Make the game depend on dragger-fyrox, and add this line to {}:\n\n{LINE}",
            files.join(" and ")
        );
        dialog::alert(editor, title, &text);
    }
}

fn has_build_scripts(editor: &Editor) -> bool {
    let has_one = |node: &Node| node.has_script::<BuildSite>() || node.has_script::<Builder>();
    editor.engine.scenes.iter().any(|scene| scene.graph.linear_iter().any(has_one))
}

/// The source files that start the project's game.
#[derive(Default)]
struct Executors {
    count: usize,
    lacking: Vec<PathBuf>,
}

impl Executors {
    /// The editor works in the project's folder.
    fn of_the_project() -> Self {
        let mut found = Self::default();
        for file in files_under(Path::new(".")).filter(|file| has_type(file, &["rs"])) {
            let text = std::fs::read_to_string(&file).unwrap_or_default();
            let has =
                |words: &str| text.lines().filter_map(|line| line.split("//").next()).any(|code| code.contains(words));
            if has("Executor::") && has(".run()") {
                found.count += 1;
                found.lacking.extend((!has("GamePlugin::default()")).then_some(file));
            }
        }
        found
    }

    fn all_have_it(&self) -> bool {
        self.count > 0 && self.lacking.is_empty()
    }
}

fn any_level_has_batches() -> bool {
    let has_batches =
        |file: PathBuf| std::fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(CELL_PROPERTY));
    files_under(Path::new(".")).filter(|file| has_type(file, &["rgs"])).any(has_batches)
}
