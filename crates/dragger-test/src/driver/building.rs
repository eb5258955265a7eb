//! The steps for build mode and for devices other than the mouse.

use super::Driver;
use crate::error::Error;
use crate::isolate::warn;
use crate::sandbox;
use dragger_fyrox::build::{BuildMode, read_save, write_save};
use dragger_fyrox::internal::{suggestion, vector2};
use dragger_fyrox::pointer::Input;
use fyrox::core::pool::Handle;
use fyrox::gui::message::{OsEvent, TouchPhase};
use fyrox::scene::Scene;
use glam::{DVec2, DVec3};

impl Driver<'_> {
    pub(super) fn input(&mut self, input: Input) -> Result<(), Error> {
        self.link.call(move |venue| {
            let (extras, scene) = venue.extras_mut().filter(|(extras, _)| !extras.is_unused()).ok_or_else(no_build)?;
            extras.handle(&input, scene);
            Ok(())
        })?;
        self.settle()
    }

    /// A finger that lifts needs no place.
    pub(super) fn touch(&mut self, id: u64, phase: TouchPhase, point: Option<DVec3>) -> Result<(), Error> {
        let location = vector2(point.map_or(Ok(DVec2::NAN), |point| self.pixel(point))?);
        self.input(Input::Os(OsEvent::Touch { phase, location, force: None, id }))
    }

    pub(super) fn hold(&mut self, prefab: String) -> Result<(), Error> {
        self.with_build(move |build, scene| {
            let remedy = suggestion(&prefab, build.building().catalogue().names())
                .map(|remedy| format!(" {remedy}"))
                .unwrap_or_default();
            build.hold(&mut scene.graph, &prefab).map_err(|error| Error::unusable(format!("{error}{remedy}")))
        })
    }

    pub(super) fn become_player(&mut self, name: String) -> Result<(), Error> {
        self.with_build(move |build, _| {
            build.set_player(Some(&name), Handle::NONE);
            Ok(())
        })
    }

    /// The save stays in the run's temporary folder.
    pub(super) fn save_build(&mut self, path: &str) -> Result<(), Error> {
        let file = std::path::Path::new(".").join(sandbox::inside(&self.scenario.project, path)?);
        let _ = std::fs::create_dir_all(file.with_file_name(""));
        self.with_build(move |build, scene| Ok(write_save(file, &build.building().save(&scene.graph))?))
    }

    /// Loads what this run saved under that name, or else the project's file.
    pub(super) fn load_build(&mut self, path: &str) -> Result<(), Error> {
        let file = sandbox::inside(&self.scenario.project, path)?;
        let file = if file.exists() { file } else { self.scenario.project.join(file) };
        let name = path.to_owned();
        self.with_build(move |build, scene| {
            let missing = build.load(scene, read_save(file)?).map_err(|error| Error::unusable(error.to_string()))?;
            if !missing.is_empty() {
                build.notify(&format!("Missing: {}", missing.join(", ")));
                warn(&format!("\"{name}\" has pieces that are not in the catalogue: {}.", missing.join(", ")));
            }
            Ok(())
        })
    }

    fn with_build(
        &mut self,
        job: impl FnOnce(&mut BuildMode, &mut Scene) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        self.link.call(|venue| {
            let (extras, scene) = venue.extras_mut().ok_or_else(no_build)?;
            job(extras.build.as_mut().ok_or_else(no_build)?, scene)
        })?;
        self.settle()
    }
}

fn no_build() -> Error {
    Error::unusable(
        "This step is for a game's building or pointer events. Give the scenario a `build`, and use the game host.",
    )
}
