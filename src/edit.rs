//! `dragger edit`.

use crate::demo;
use dragger_core::Bounds;
use dragger_editor::DraggerPlugin;
use dragger_fyrox::internal::{point, subtree, vector3};
use dragger_test::{Error, RecorderPlugin};
use fyrox::core::log::Log;
use fyrox::event_loop::EventLoop;
use fyrox::scene::camera::Camera;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::GameScene;
use fyroxed_base::settings::Settings;
use fyroxed_base::{Editor, Message, StartupData};
use glam::DVec3;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .rgs file; the demo level if none is given
    scene: Option<PathBuf>,
}

pub fn edit(arguments: Arguments) -> Result<(), Error> {
    let scene = arguments.scene.map_or_else(demo::unpack, Ok)?;
    let (project, scene) = locate(&scene)?;
    let event_loop = EventLoop::new()
        .map_err(|error| Error::unusable(format!("A window cannot be opened: {error}. Run this on a desktop.")))?;
    // The editor reads its settings from the working directory before it is told of a project.
    std::env::set_current_dir(&project)
        .map_err(|error| Error::unusable(format!("{}: The folder cannot be entered: {error}.", project.display())))?;
    Log::enable_writing_to_stdout(false);

    let in_data = scene.starts_with("data");
    let startup = StartupData { working_directory: PathBuf::new(), scenes: vec![scene], named_objects: false };
    let mut editor = Editor::new_with_settings(Some(startup), first_settings());
    if !in_data {
        editor.engine.resource_manager.state().resource_registry.lock().set_path("./resources.registry");
    }
    editor.add_editor_plugin(dragger_editor::internal::SaveGuard::default());
    editor.add_editor_plugin(RecorderPlugin::default());
    editor.add_editor_plugin(DraggerPlugin::default());
    editor.add_editor_plugin(OpeningShot::default());
    editor.run(event_loop);
    Ok(())
}

/// A scene's project folder, and the scene's path in it. A Fyrox project keeps its assets in `data`.
pub fn locate(scene: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let unusable = |cause: String| Error::unusable(format!("{}: {cause}", scene.display()));
    let full = scene
        .canonicalize()
        .map_err(|error| unusable(format!("The scene cannot be opened: {error}. Check its path.")))?;
    if !full.is_file() || full.extension().is_none_or(|extension| extension != "rgs") {
        return Err(unusable("This is not a Fyrox scene. Name a .rgs file.".to_owned()));
    }
    let data = full.ancestors().find(|folder| {
        folder.file_name().is_some_and(|name| name == "data")
            && folder.parent().is_some_and(|parent| parent.parent().is_some())
    });
    let project = data.unwrap_or(&full).parent().unwrap_or(&full);
    Ok((project.to_owned(), full.strip_prefix(project).unwrap_or(&full).to_owned()))
}

/// For a project that has no editor settings yet. The stock ones draw a box round every node.
fn first_settings() -> Settings {
    let mut settings = Settings::default();
    let debugging = &mut settings.debugging;
    (debugging.show_bounds, debugging.show_light_bounds, debugging.show_camera_bounds, debugging.show_physics) =
        Default::default();
    settings.graphics.draw_grid = false;
    settings
}

/// Points the camera at a scene that the editor has no camera position for. The stock editor
/// starts at the origin, inside whatever is there.
#[derive(Default)]
struct OpeningShot {
    pending: bool,
}

impl EditorPlugin for OpeningShot {
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        if let Message::AddScene { path, .. } = message {
            self.pending = !editor.settings.scene_settings.contains_key(path);
        }
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        const YAW: f32 = 3.6;
        const PITCH: f32 = 0.6;
        let Some(scene) = editor
            .scenes
            .current_scene_controller_mut()
            .downcast_mut::<GameScene>()
            .filter(|_| std::mem::take(&mut self.pending))
        else {
            return;
        };
        let graph = &mut editor.engine.scenes[scene.scene].graph;
        graph.update_hierarchical_data();
        let shown =
            || subtree(graph, scene.scene_content_root).map(|(_, node)| node).filter(|node| node.global_visibility());
        let bounds = Bounds::of(shown().filter(|node| node.is_mesh()).map(|node| point(node.global_position())));
        let (centre, radius) = if bounds.is_empty() {
            (DVec3::ZERO, 3.0)
        } else {
            (bounds.centre(), (bounds.size().length() * 0.5).clamp(3.0, 40.0))
        };

        // A level's own "Overview" camera knows best.
        let overview = shown().find(|node| node.cast::<Camera>().is_some() && node.name() == "Overview");
        let (target, yaw, pitch, distance) = overview.map_or((centre, YAW, PITCH, radius * 1.4), |camera| {
            let (eye, forward) = (point(camera.global_position()), point(camera.look_vector()).normalize_or(DVec3::Z));
            let distance = eye.distance(centre);
            (eye + forward * distance, forward.x.atan2(forward.z) as f32, (-forward.y).asin() as f32, distance)
        });
        let controller = &mut scene.camera_controller;
        graph[controller.pivot].set_position(vector3(target));
        controller.set_yaw(yaw);
        controller.set_pitch(pitch);
        controller.z_offset = -distance as f32;
    }
}
