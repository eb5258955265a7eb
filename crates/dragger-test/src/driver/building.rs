//! The steps for build mode and for devices other than the mouse.

use super::Driver;
use crate::error::Error;
use crate::format::{Triple, Wish};
use crate::isolate::warn;
use crate::sandbox;
use dragger_core::internal::InGames;
use dragger_core::{Action, Command, ToolKind};
use dragger_fyrox::build::{
    BuildMode, Edit, Origin, Piece, PiecePose, Player, Request, SavedSite, read_save, write_save,
};
use dragger_fyrox::internal::{point, suggestion, vector2};
use dragger_fyrox::pointer::Input;
use fyrox::core::pool::Handle;
use fyrox::gui::message::{OsEvent, TouchPhase};
use fyrox::scene::Scene;
use glam::{DVec2, DVec3};

impl Driver<'_> {
    pub(super) fn input(&mut self, input: Input) -> Result<(), Error> {
        self.link.call(move |running| running.send_from_device(input).then_some(()).ok_or_else(no_build))?;
        self.settle()
    }

    /// Moves the mouse and not the cursor, as under a first-person camera.
    pub fn move_mouse(&mut self, pixels: DVec2) -> Result<(), Error> {
        self.input(Input::MouseMotion(pixels))
    }

    /// Another player asks, from where the node of that name is, or else from the camera.
    pub(super) fn request(&mut self, name: String, wish: Wish) -> Result<(), Error> {
        self.link.call(move |running| {
            let (nodes, build) = (running.nodes()?, running.build_mode().ok_or_else(no_build)?);
            let at = |point: Triple| DVec3::from(point).as_vec3().to_array();
            // To the server, a node that was not built is as unknown as one that has gone.
            let piece = |name: &str| -> Result<Piece<()>, Error> {
                let node = nodes.has(name).then(|| nodes.find(name)).transpose()?;
                let id = node.and_then(|node| build.building().piece_at(nodes.graph, node));
                let built = build.building().capture(nodes.graph, id.as_slice()).pieces.pop();
                Ok(built.unwrap_or_else(|| Piece::new(name, PiecePose::at([0.0; 3]), ())))
            };
            let edit = match &wish {
                Wish::Place(prefab, point) => {
                    let mut piece = Piece::new(prefab, PiecePose::at(at(*point)), ());
                    piece.owner = Some(name.clone());
                    Edit::Place(piece)
                }
                Wish::Move(name, point) => {
                    piece(name).map(|piece| Edit::Move(piece.id, PiecePose { position: at(*point), ..piece.pose }))?
                }
                Wish::Remove(name) => Edit::Remove(piece(name)?.id),
            };
            let body = nodes.has(&name).then(|| nodes.find(&name)).transpose()?;
            let position =
                body.map(|body| point(nodes.graph[body].global_position())).or(running.view().map(|view| view.eye()));
            let player = Player::new(&name, position.unwrap_or_default());
            running.gameplay_mut().into_iter().for_each(|(gameplay, _)| gameplay.welcome(&player));
            let (build, scene) = running.build_mode_mut().ok_or_else(no_build)?;
            let refusal = build.submit(scene, &player, Request::new(Origin::Click, vec![edit])).err();
            let (gameplay, _) = running.gameplay_mut().ok_or_else(no_build)?;
            gameplay.refusal = Some(refusal.map(|refused| refused.to_string()).unwrap_or_default());
            Ok(())
        })?;
        self.settle()
    }

    pub(super) fn damage(&mut self, name: &str, points: u32) -> Result<(), Error> {
        let (node, not_built) = (self.node(name)?, Error::unusable(format!("\"{name}\" was not built. Name a piece.")));
        self.with_build(move |build, scene| {
            let piece = build.building().piece_at(&scene.graph, node).ok_or(not_built)?;
            build.damage(scene, piece, points).map(drop).map_err(|refused| Error::failed(refused.to_string()))
        })
    }

    /// Whether commands and tools go to a build mode, and not to the dragger.
    pub(super) fn is_building(&self) -> Result<bool, Error> {
        Ok(self.scenario.build.is_some() || self.link.call(|running| Ok(running.build_mode().is_some()))?)
    }

    /// Puts a finger on a pixel of the viewport, and lifts it.
    pub fn tap_at(&mut self, pixel: DVec2) -> Result<(), Error> {
        let touch =
            |phase: TouchPhase| Input::Os(OsEvent::Touch { phase, location: vector2(pixel), force: None, id: 0 });
        [TouchPhase::Started, TouchPhase::Ended].into_iter().try_for_each(|phase| self.input(touch(phase)))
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

    /// Changes build mode's tool, or the names that it lays.
    pub(super) fn use_in_build_mode(
        &mut self,
        tool: Option<ToolKind>,
        names: Option<Vec<String>>,
    ) -> Result<(), Error> {
        self.link.call(move |running| {
            let catalogue = running.build_mode().ok_or_else(no_build)?.building().catalogue();
            if let Some(name) = names.iter().flatten().find(|name| catalogue.entry(name).is_none()) {
                let remedy =
                    suggestion(name, catalogue.names()).unwrap_or_else(|| "Add it to the `catalogue`.".to_owned());
                return Err(Error::unusable(format!("The catalogue has no entry called \"{name}\". {remedy}")));
            }
            let (gameplay, _) = running.gameplay_mut().ok_or_else(no_build)?;
            gameplay.tool = tool.unwrap_or(gameplay.tool);
            names.into_iter().for_each(|names| gameplay.chosen = names);
            let (tool, chosen) = (gameplay.tool, gameplay.chosen.clone());
            let (build, scene) = running.build_mode_mut().ok_or_else(no_build)?;
            build.put_away(&mut scene.graph);
            build.set_tool(tool.with(build.building().catalogue().picks(&chosen)));
            Ok(())
        })?;
        self.settle()
    }

    pub(super) fn run_in_build_mode(&mut self, command: Command) -> Result<(), Error> {
        if command.action().listing().in_games == InGames::Never {
            return Err(Error::unusable(format!("Build mode has no `{}`. Remove `build`.", command.action().name())));
        }
        self.with_build(move |build, scene| {
            if !build.is_enabled(command.action()) {
                let name = command.action().name();
                return Err(Error::unusable(format!("`{name}` is off for the player. Switch it on in `build`.")));
            }
            build.run(&mut scene.graph, &command);
            if command == Command::Settle && build.placement().is_some() {
                build.perform(&mut scene.graph, Action::Confirm);
            }
            Ok(())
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

    /// Loads what this run saved under that name, or else the project's file. A site's save has purses too.
    pub(super) fn load_build(&mut self, path: &str) -> Result<(), Error> {
        let file = sandbox::inside(&self.scenario.project, path)?;
        let file = if file.exists() { file } else { self.scenario.project.join(file) };
        let name = path.to_owned();
        self.with_build(move |build, scene| {
            let built =
                read_save::<SavedSite>(&file).map(|site| site.hand_over(build)).or_else(|_| read_save(&file))?;
            let missing = build.load(scene, built).map_err(|error| Error::unusable(error.to_string()))?;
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
        self.link.call(|running| {
            let (build, scene) = running.build_mode_mut().ok_or_else(no_build)?;
            job(build, scene)
        })?;
        self.settle()
    }
}

fn no_build() -> Error {
    Error::unusable(
        "This step is for a game's building or pointer events. Give the scenario a `build` or load a game's plugin, and use the game host.",
    )
}
