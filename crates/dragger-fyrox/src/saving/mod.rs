//! The one way that a level or a prefab is written. It is atomic, and refuses where something would be lost.

mod assets;
mod guard;
mod parts;
mod unknown_types;

pub use assets::{asset_folder, files_under, has_type, is_searched, outside_the_assets};
pub use unknown_types::unknown_types;

use crate::files::{FileError, WRITE_REMEDY, write_atomically};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::dyntype::DynTypeConstructorContainer;
use fyrox::core::visitor::Visitor;
use fyrox::engine::{Engine, SerializationContext};
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What reading and writing a scene needs from an engine.
#[derive(Clone)]
pub struct Loaders {
    pub resources: ResourceManager,
    pub serialization: Arc<SerializationContext>,
    pub dyn_types: Arc<DynTypeConstructorContainer>,
}

impl Loaders {
    pub fn of(engine: &Engine) -> Self {
        Self {
            resources: engine.resource_manager.clone(),
            serialization: engine.serialization_context.clone(),
            dyn_types: engine.dyn_type_constructors.clone(),
        }
    }
}

/// What a scene is saved as, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneKind {
    /// A level that was opened from the file that it is saved to.
    OwnLevel,
    /// Any other level, whose name the user has chosen in a dialog.
    Level,
    /// The level of a scenario, with nobody there to ask. `is_own` if the scenario loaded it from this file.
    Scripted { is_own: bool },
    /// A selection.
    Prefab,
    /// The props that `dragger place` has added.
    Furnishing,
}

impl SceneKind {
    /// A region beside the scene. No editor writes it again, so a file that has it has not been edited.
    fn mark(self) -> Option<&'static str> {
        match self {
            Self::OwnLevel | Self::Level => None,
            Self::Scripted { .. } => Some("DraggerScenario"),
            Self::Prefab => Some("DraggerPrefab"),
            Self::Furnishing => Some("DraggerPlace"),
        }
    }
}

/// A file to save a scene to, and what else depends on it.
pub struct SceneFile<'a> {
    pub kind: SceneKind,
    /// The folder that resources' paths start from.
    pub project: &'a Path,
    /// From the project.
    pub path: &'a Path,
    /// The folder of the project in which the engine finds resources by their ids.
    pub assets: &'a Path,
    /// The scenes that are open, which may have instances of the file that are not saved yet.
    pub open: Vec<&'a Graph>,
    pub loaders: &'a Loaders,
}

impl SceneFile<'_> {
    /// Writes a copy of a scene, which it may change. After an error the file is as it was.
    pub fn write(&self, mut scene: Scene) -> Result<(), FileError> {
        self.try_write(&mut scene).map_err(|message| FileError::new(self.path, message))
    }

    fn try_write(&self, scene: &mut Scene) -> Result<(), String> {
        if !has_type(self.path, &["rgs"]) {
            return Err("This is not a scene's name. End it in .rgs.".to_owned());
        }
        parts::detach_from_unsaved_models(&mut scene.graph);
        parts::keep_through_a_reload(&mut scene.graph);
        let mark = guard::check(self, &scene.graph)?;
        assets::keep_ids(self, scene)?;

        let mut visitor = Visitor::new();
        scene
            .save("Scene", &mut visitor)
            .and_then(|()| mark.map_or(Ok(()), |mark| visitor.enter_region(mark).map(drop)))
            .map_err(|error| format!("Fyrox cannot store this scene: {error}."))?;
        let file = self.full_path();
        std::fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| write_atomically(&file, visitor.save_ascii_to_string().as_bytes()))
            .map_err(|error| format!("It cannot be written: {error}. {WRITE_REMEDY}, or save somewhere else."))
    }

    fn full_path(&self) -> PathBuf {
        self.project.join(self.path)
    }
}
