//! `dragger edit`.

use crate::Game;
use crate::demo;
use crate::opening_shot::OpeningShot;
use crate::project::locate;
use dragger_editor::DraggerPlugin;
use dragger_test::internal::first_settings;
use dragger_test::{Error, RecorderPlugin};
use fyrox::core::log::Log;
use fyrox::event_loop::EventLoop;
use fyroxed_base::{Editor, Message, StartupData};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .rgs file, or a project's folder for a new level; the demo level if none is given
    scene: Option<PathBuf>,
}

pub fn edit(arguments: Arguments, game: Game) -> Result<(), Error> {
    let scene = arguments.scene.map_or_else(demo::unpack, Ok)?;
    let (project, scene) = if scene.is_dir() {
        (start_project(scene)?, None)
    } else {
        locate(&scene).map(|(project, scene)| (project, Some(scene)))?
    };
    let event_loop = EventLoop::new()
        .map_err(|error| Error::unusable(format!("A window cannot be opened: {error}. Run this on a desktop.")))?;
    // The editor reads its settings from the working directory before it is told of a project.
    std::env::set_current_dir(&project)
        .map_err(|error| Error::unusable(format!("{}: The folder cannot be entered: {error}.", project.display())))?;
    Log::enable_writing_to_stdout(false);

    let in_data = scene.as_ref().is_none_or(|scene| scene.starts_with("data"));
    let is_new = scene.is_none();
    let startup =
        StartupData { working_directory: PathBuf::new(), scenes: scene.into_iter().collect(), named_objects: false };
    let mut editor = Editor::new_with_settings(Some(startup), first_settings(is_new));
    if !in_data {
        editor.engine.resource_manager.state().resource_registry.lock().set_path("./resources.registry");
    }
    game.into_iter().for_each(|plugin| plugin.add_to_editor(&mut editor));
    editor.add_editor_plugin(RecorderPlugin::default());
    editor.add_editor_plugin(DraggerPlugin::default());
    editor.add_editor_plugin(OpeningShot::default());
    if is_new {
        editor.message_sender.send(Message::NewScene);
    }
    editor.run(event_loop);
    Ok(())
}

/// Fyrox looks for a project's assets in `data`.
fn start_project(folder: PathBuf) -> Result<PathBuf, Error> {
    let cannot = |error: std::io::Error| {
        Error::unusable(format!(
            "{}: A `data` folder cannot be made in it: {error}. Name a folder that is writable.",
            folder.display()
        ))
    };
    std::fs::create_dir_all(folder.join("data")).map_err(cannot)?;
    Ok(folder)
}
