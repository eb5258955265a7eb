//! Records what a player does at a Build Site.

use super::script::{Cursor, Files, Script};
use crate::census::Census;
use crate::error::Error;
use crate::format::{Button, Expectation, Purse, Setting, Step, rounded};
use crate::nodes::Nodes;
use crate::transcript::step_text;
use dragger_fyrox::build::{BuildMode, Heard, RunningSite, SavedSite, SiteHandle, write_save};
use dragger_fyrox::internal::point;
use dragger_fyrox::pointer::{Input, PadButton};
use dragger_fyrox::{Key, Keys};
use fyrox::core::log::Log;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::event::Event;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent, TouchPhase};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::Scene;
use glam::DVec3;
use std::path::PathBuf;

/// A plugin with which F9 starts and stops a recording of a game's Build Site. The scenario and the world
/// that it starts from are saved in the project's `recordings` folder.
///
/// ```no_run
/// # let mut executor = fyrox::engine::executor::Executor::new(None);
/// let dragger = dragger_fyrox::GamePlugin::default();
/// executor.add_plugin(dragger_test::GameRecorder::new(dragger.site(), "data/scene.rgs"));
/// executor.add_plugin(dragger);
/// ```
#[derive(Reflect, Visit)]
#[reflect(non_cloneable)]
pub struct GameRecorder {
    #[reflect(hidden)]
    #[visit(skip)]
    site: SiteHandle,
    scene: String,
    #[reflect(hidden)]
    #[visit(skip)]
    recording: Option<Recording>,
}

impl std::fmt::Debug for GameRecorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("GameRecorder")
    }
}

impl GameRecorder {
    /// `scene` is the path of the file that has the site.
    pub fn new(site: SiteHandle, scene: &str) -> Self {
        Self { site, scene: scene.to_owned(), recording: None }
    }
}

impl Plugin for GameRecorder {
    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        let key = Input::from_event(event);
        let is_the_key = matches!(
            key,
            Some(Input::Os(OsEvent::KeyboardInput { button: KeyCode::F9, state: ButtonState::Released, .. }))
        );
        let Some(mut site) = self.site.get().filter(|_| is_the_key) else { return Ok(()) };
        let Ok(scene) = context.scenes.try_get_mut(site.scene()) else { return Ok(()) };
        let news = match self.recording.take() {
            None => {
                self.recording = Some(Recording::start(&mut site, scene));
                "Recording. F9 stops it".to_owned()
            }
            Some(recording) => match recording.save(&self.scene, &mut site, scene) {
                Ok(Some(path)) => format!("The recording is saved as {}", path.display()),
                Ok(None) => "Nothing was recorded".to_owned(),
                Err(error) => error.to_string(),
            },
        };
        Log::info(&news);
        site.build_mode_mut().notify(&news);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if let Some((recording, mut site)) = self.recording.as_mut().zip(self.site.get())
            && let Ok(scene) = context.scenes.try_get(site.scene())
        {
            recording.listen(&mut site, scene);
        }
        Ok(())
    }
}

struct Recording {
    start: SavedSite,
    first_census: Census,
    /// It begins with the camera of the first input.
    script: Option<Script>,
    keys: Keys,
    avatar_at: Option<DVec3>,
    is_pressed: bool,
    /// The press was on the menu, so its release is part of that click.
    is_clicking: bool,
}

fn pieces(build: &BuildMode, scene: &Scene) -> Census {
    let (graph, building) = (&scene.graph, build.building());
    let is_a_piece = |node| building.piece_at(graph, node).and_then(|piece| building.node(piece)) == Some(node);
    Census::of(Nodes { graph, root: graph.get_root() }).only(is_a_piece)
}

impl Recording {
    fn start(site: &mut RunningSite, scene: &mut Scene) -> Self {
        site.set_listening(true, scene);
        Self {
            start: SavedSite::without_keys(site.build_mode(), scene),
            first_census: pieces(site.build_mode(), scene),
            script: None,
            keys: site.build_mode_mut().preferences_mut().keys.clone(),
            avatar_at: None,
            is_pressed: false,
            is_clicking: false,
        }
    }

    fn listen(&mut self, site: &mut RunningSite, scene: &Scene) {
        for heard in site.take_heard() {
            let Some(view) = heard.view else { continue };
            let mut script = self.script.take().unwrap_or_else(|| Script::new(view));
            self.hear(&heard, &mut script, scene);
            self.script = Some(script);
        }
    }

    fn hear(&mut self, heard: &Heard, script: &mut Script, scene: &Scene) {
        let cursor = heard.view.zip(heard.cursor).map(|(view, pixel)| Cursor::new(&view, pixel, heard.pointed));

        if let Some(button) = &heard.menu_press {
            self.is_clicking = true;
            return button.iter().for_each(|name| script.push(Step::Click(name.clone())));
        }
        let step = match heard.input {
            Input::Os(
                OsEvent::MouseInput { state: ButtonState::Released, .. }
                | OsEvent::Touch { phase: TouchPhase::Ended, .. },
            )
            | Input::Pad(PadButton::South, false)
                if std::mem::take(&mut self.is_clicking) =>
            {
                return;
            }
            Input::Os(OsEvent::Touch { .. }) if self.is_clicking => return,
            Input::Os(OsEvent::CursorMoved { .. }) | Input::PadStick(_) | Input::MouseMotion(_) => None,
            _ => match self.step_for(&heard.input, cursor, script) {
                None => return,
                step => step,
            },
        };
        // What is in hand may remember where it has been.
        if step.is_none() && heard.memory.is_none() && !self.is_pressed {
            return;
        }
        let is_a_touch = matches!(heard.input, Input::Os(OsEvent::Touch { .. }));
        if step.is_some() {
            heard.view.into_iter().for_each(|view| _ = script.follow(view));
            self.follow_the_avatar(heard, script, scene);
        }
        let place = heard.cursor.zip(cursor).filter(|_| !is_a_touch);

        place
            .into_iter()
            .for_each(|(pixel, cursor)| script.move_to(pixel, cursor, heard.memory.unwrap_or_default(), false));
        match (step, place) {
            (Some(Step::ButtonDown(Button::Left)), Some((pixel, cursor))) => script.press(pixel, cursor, false),
            (step, _) => step.into_iter().for_each(|step| script.push(step)),
        }
    }

    fn step_for(&mut self, input: &Input, cursor: Option<Cursor>, script: &mut Script) -> Option<Step> {
        Some(match *input {
            Input::Os(OsEvent::MouseInput { button: MouseButton::Left, state }) => {
                self.is_pressed = state == ButtonState::Pressed;
                if self.is_pressed { Step::ButtonDown(Button::Left) } else { Step::Release }
            }
            Input::Os(OsEvent::MouseInput { button: MouseButton::Right, state: ButtonState::Pressed }) => {
                Step::RightClick
            }
            Input::Os(OsEvent::MouseWheel(_, notches)) if script.keyboard.modifiers.control => {
                Step::Wheel(notches.into())
            }
            Input::Os(OsEvent::KeyboardInput { button, state, .. }) => {
                let is_a_digit =
                    state == ButtonState::Pressed && button.to_char().is_some_and(|letter| letter.is_ascii_digit());
                script
                    .step_for(button, state, &self.keys)
                    .or(is_a_digit.then(|| Step::Tap(Key::from(button).to_string())))?
            }
            Input::Os(OsEvent::Touch { phase, id, .. }) => match (phase, cursor?) {
                (TouchPhase::Started, Cursor::Point(point)) => Step::TouchDown(id, point),
                (TouchPhase::Moved, Cursor::Point(point)) => Step::TouchMove(id, point),
                (TouchPhase::Ended, _) => Step::TouchUp(id),
                _ => return None,
            },
            Input::Pad(button, true) => Step::PadDown(button),
            Input::Pad(button, false) => Step::PadUp(button),
            Input::Wand(ray) => Step::Wand(rounded(ray.origin, 5).into(), rounded(ray.at(10.0), 5).into()),
            Input::WandTrigger(is_down) => {
                if is_down {
                    Step::WandDown
                } else {
                    Step::WandUp
                }
            }
            Input::Os(OsEvent::KeyboardModifiers(modifiers)) => {
                script.reported_modifiers = Some(modifiers);
                return None;
            }
            Input::FocusLost => Step::LoseFocus,
            _ => return None,
        })
    }

    /// Reach is measured from the player.
    fn follow_the_avatar(&mut self, heard: &Heard, script: &mut Script, scene: &Scene) {
        let Ok(avatar) = scene.graph.try_get_node(heard.avatar) else { return };
        let position = rounded(point(avatar.global_position()), 3);
        if self.avatar_at.replace(position) != Some(position) {
            let node = Nodes { graph: &scene.graph, root: scene.graph.get_root() }.reference(heard.avatar);
            script.push(Step::Set(vec![Setting { node, position: Some(position.into()), ..Setting::default() }]));
        }
    }

    fn save(mut self, scene_file: &str, site: &mut RunningSite, scene: &mut Scene) -> Result<Option<PathBuf>, Error> {
        self.listen(site, scene);
        site.set_listening(false, scene);
        let Some(mut script) = self.script else { return Ok(None) };
        script.push(Step::RightClick);
        let (files, build) = (Files::next("start.ron"), site.build_mode());
        let (player, census) = (build.player().name.clone().unwrap_or_default(), pieces(build, scene));
        let purse = build.authority().cost().into_iter().flat_map(|cost| cost.purse(&player));
        let amounts: Vec<String> =
            purse.filter(|(_, amount)| *amount > 0).map(|(resource, amount)| format!("{amount} {resource}")).collect();
        let purse = (!amounts.is_empty()).then(|| Purse::OfEach(amounts.join(", ")));
        census.expectations(&self.first_census).into_iter().for_each(|step| script.push(step));
        script.push(Step::Expect(
            Expectation { pieces: Some(census.nodes.len()), purse, ..Expectation::default() }.into(),
        ));

        let mut transcript = script.transcript(scene_file).with("build", "Site");
        transcript
            .steps
            .splice(0..0, [Step::LoadBuild(files.start.clone()), Step::Player(player)].iter().map(step_text));
        let path = files.write(&transcript)?;
        write_save(&files.start, &self.start)?;
        Ok(Some(path))
    }
}
