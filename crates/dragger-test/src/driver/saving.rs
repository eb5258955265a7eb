//! The steps that write a scene into the project.

use super::Driver;
use crate::error::Error;
use crate::hosts::no_scene;
use crate::{sandbox, scenery};
use fyrox::core::visitor::Visitor;
use std::path::{Path, PathBuf};

impl Driver<'_> {
    /// An empty file in the sandbox for a scene, unless saving it would lose something.
    fn make_room(&mut self, path: &str) -> Result<PathBuf, Error> {
        let project = self.scenario.project.clone();
        let file = sandbox::inside(&project, path)?;
        if !sandbox::has_type(&file, &["rgs"]) {
            return Err(Error::unusable(format!("\"{path}\" is not a scene's name. End it in .rgs.")));
        }
        let (existing, loaders) = (project.join(&file), self.link.call(|venue| Ok(venue.loaders()))?);
        let unknown = dragger_fyrox::internal::unknown_types(&existing, &loaders.serialization, &loaders.dyn_types);
        if unknown > 0 {
            return Err(Error::unusable(format!(
                "\"{path}\" has scripts or user data that this host has no code for ({unknown}), and saving would drop them. Save under another name."
            )));
        }
        std::fs::create_dir_all(Path::new(".").join(&file).with_file_name(""))
            .and_then(|()| std::fs::write(&file, ""))
            .map_err(|error| Error::unusable(format!("\"{path}\" cannot be written: {error}. Choose another path.")))?;
        Ok(file)
    }

    /// The host saves into the sandbox, and the result is copied to the project.
    pub(super) fn save(&mut self, path: &str) -> Result<(), Error> {
        let (project, file) = (self.scenario.project.clone(), self.make_room(path)?);
        let target = file.clone();
        let inner = self.link.call(move |venue| {
            let inner = scenery::untag(&mut venue.scene_mut().ok_or_else(no_scene)?.graph);
            venue.save(&target).map(|()| inner)
        })?;
        self.settle()?;
        self.link.call(move |venue| {
            let resources = venue.loaders().resources;
            let scene = venue.scene_mut().ok_or_else(no_scene)?;
            scenery::retag(&mut scene.graph, &inner);
            if !file.metadata().is_ok_and(|saved| saved.len() > 0) {
                return Err(Error::unusable("The host did not save the scene."));
            }
            sandbox::publish(&project, Some(&file), scene, &resources)
        })
    }

    pub(super) fn save_prefab(&mut self, path: &str) -> Result<(), Error> {
        let (project, file) = (self.scenario.project.clone(), self.make_room(path)?);
        self.link.call(move |venue| {
            let (name, mut prefab) = (file.file_stem().unwrap_or_default().to_string_lossy(), None);
            venue.edit(&mut |dragger, context| {
                prefab = dragger.prefab(&name, context);
                None
            })?;
            let (mut prefab, mut visitor) = (
                prefab.ok_or_else(|| Error::unusable("Nothing is selected. Select what the prefab is to hold."))?,
                Visitor::new(),
            );
            scenery::untag(&mut prefab.graph);
            let saved = prefab.save("Scene", &mut visitor).and_then(|()| visitor.save_ascii_to_file(&file));
            saved.map_err(|error| Error::unusable(format!("The prefab cannot be saved: {error}.")))?;
            sandbox::publish(&project, Some(&file), &prefab, &venue.loaders().resources)
        })
    }
}
