//! The steps that write a scene into the project.

use super::Driver;
use crate::error::Error;
use crate::hosts::{RunningHost, no_scene};
use crate::{sandbox, scenery};
use dragger_fyrox::internal::{SceneFile, SceneKind};
use fyrox::scene::Scene;
use std::path::{Path, PathBuf};

/// Writes a scene that was made on a host into the real project, and not into the run's copy of it.
pub fn write(
    running: &dyn RunningHost,
    mut scene: Scene,
    kind: SceneKind,
    project: &Path,
    path: &Path,
) -> Result<(), Error> {
    scenery::untag(&mut scene.graph);
    let (assets, open) = (sandbox::assets_for(project, path), vec![running.nodes()?.graph]);
    Ok(SceneFile { kind, project, path, assets, open, loaders: &running.loaders() }.write(scene)?)
}

impl Driver<'_> {
    pub(super) fn save(&mut self, path: &str) -> Result<(), Error> {
        let project = self.scenario.project.clone();
        let file = sandbox::inside(&project, path)?;
        let source = self.scenario.scene.as_ref().and_then(|scene| sandbox::inside(&project, &scene.value).ok());
        let kind = SceneKind::Scripted { is_own: source.as_ref() == Some(&file) };
        self.write_level(file, kind)?;
        self.settle()
    }

    /// Writes the level to a file that may be outside the project.
    #[doc(hidden)]
    pub fn save_a_copy(&mut self, file: PathBuf) -> Result<(), Error> {
        self.write_level(file, SceneKind::Scripted { is_own: false })
    }

    fn write_level(&mut self, file: PathBuf, kind: SceneKind) -> Result<(), Error> {
        let project = self.scenario.project.clone();
        self.link.call(move |running| {
            let level = running.copy_of_level().ok_or_else(no_scene)?;
            write(running, level, kind, &project, &file)
        })
    }

    pub(super) fn save_prefab(&mut self, path: &str) -> Result<(), Error> {
        let project = self.scenario.project.clone();
        let file = sandbox::inside(&project, path)?;
        self.link.call(move |running| {
            let (name, mut prefab) = (file.file_stem().unwrap_or_default().to_string_lossy(), None);
            running.edit(&mut |dragger, context| {
                prefab = dragger.prefab(&name, context);
                None
            })?;
            let prefab =
                prefab.ok_or_else(|| Error::unusable("Nothing is selected. Select what the prefab is to hold."))?;
            write(running, prefab, SceneKind::Prefab, &project, &file)
        })
    }
}
