//! Plays a scenario's steps.

use super::observe;
use super::pictures::Evidence;
use super::{Driver, expect};
use crate::error::Error;
use crate::format::{Camera, Expectation, Located, NodeSpec, Step, read_settings};
use crate::hosts::RunningHost;
use crate::{sandbox, scenery};
use dragger_core::layouts::Revision;
use dragger_core::{Action, Aim, Level, Ray};
use dragger_fyrox::internal::{Document, suggestion};
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Catalogue, Change, Command, Context, Dragger};
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent, TouchPhase};
use glam::{DVec2, DVec3};
use std::path::{Path, PathBuf};

/// How much of a step's text an error quotes.
const QUOTED: usize = 100;

impl Driver<'_> {
    pub(super) fn play_steps(&mut self, document: &Document, steps: &[Located<Step>]) -> Result<(), Error> {
        for (index, step) in steps.iter().enumerate() {
            self.step(&step.value).map_err(|error| {
                let words: Vec<&str> = step.text(document).split_whitespace().collect();
                let text = words.join(" ");
                let cut = text.floor_char_boundary(QUOTED);
                error.at(format!(
                    "{}: step {}, {}{}",
                    step.place(document),
                    index + 1,
                    &text[..cut],
                    if cut < text.len() { "…" } else { "" }
                ))
            })?;
            if !matches!(step.value, Step::Expect(_)) {
                self.pause()?;
            }
        }
        Ok(())
    }

    pub(super) fn step(&mut self, step: &Step) -> Result<(), Error> {
        match *step {
            Step::Select(ref names) => self.select(names.clone(), false),
            Step::Pick(ref names) => self.select(names.clone(), true),
            Step::Press(x, y, z) => self.press(self.pixel(DVec3::new(x, y, z))?),
            Step::PressPixel(x, y) => self.press(DVec2::new(x, y)),
            Step::MoveTo(x, y, z) => self.move_to(self.pixel(DVec3::new(x, y, z))?),
            Step::MoveThrough(ref points) => {
                points.iter().try_for_each(|&point| self.move_to(self.pixel(point.into())?))
            }
            Step::MoveToPixel(x, y) => self.move_to(DVec2::new(x, y)),
            Step::AimAt(x, y, z) => self.aim_at(DVec3::new(x, y, z)),
            Step::MoveBy(x, y) => self.move_by(DVec2::new(x, y)),
            Step::Release => self.button_up(MouseButton::Left),
            Step::RightClick => self.button_down(MouseButton::Right).and_then(|()| self.button_up(MouseButton::Right)),
            Step::DoubleClick(x, y, z) => {
                self.approach(self.pixel(DVec3::new(x, y, z))?)?;
                [ButtonState::Pressed, ButtonState::Released]
                    .repeat(2)
                    .into_iter()
                    .for_each(|state| self.push_button(MouseButton::Left, state));
                self.settle()
            }
            Step::ButtonDown(button) => self.button_down(button.into()),
            Step::ButtonUp(button) => self.button_up(button.into()),
            Step::Wheel(notches) => {
                // The wheel goes to what is under the cursor, so the cursor has to be somewhere.
                self.move_by(DVec2::ZERO)?;
                // A notch at a time, as a wheel sends them: many at once would be taken for pixels.
                let events = notches.abs().ceil().clamp(1.0, 1000.0);
                for _ in 0..events as u32 {
                    self.send(OsEvent::MouseWheel(0.0, (notches / events) as f32));
                }
                self.settle()
            }
            Step::Camera(camera) => self.set_camera(camera),
            Step::KeyDown(ref key) => self.set_key(key, ButtonState::Pressed),
            Step::KeyUp(ref key) => self.set_key(key, ButtonState::Released),
            Step::Tap(ref key) => self.tap(key),
            Step::Click(ref widget) => self.click(widget),
            Step::Type(ref text) => self.type_text(text),
            Step::LoseFocus => self.lose_focus(),
            Step::Hold(ref prefab) => self.hold(prefab.clone()),
            Step::Damage(ref name, points) => self.damage(name, points),
            Step::Request(ref player, ref wish) => self.request(player.clone(), wish.clone()),
            Step::MouseMotion(x, y) => self.move_mouse(DVec2::new(x, y)),
            Step::Player(ref name) => self.become_player(name.clone()),
            Step::DragAsset(ref path) => self.drag_asset(path),
            Step::SaveBuild(ref path) => self.save_build(path),
            Step::LoadBuild(ref path) => self.load_build(path),
            Step::TouchDown(finger, point) => self.touch(finger, TouchPhase::Started, Some(point.into())),
            Step::TouchMove(finger, point) => self.touch(finger, TouchPhase::Moved, Some(point.into())),
            Step::TouchUp(finger) => self.touch(finger, TouchPhase::Ended, None),
            Step::Pad(button) => {
                self.input(Input::Pad(button, true)).and_then(|()| self.input(Input::Pad(button, false)))
            }
            Step::PadDown(button) => self.input(Input::Pad(button, true)),
            Step::PadUp(button) => self.input(Input::Pad(button, false)),
            Step::PadStick(x, y) => self.input(Input::PadStick(DVec2::new(x, y))),
            Step::Wand(from, to) => self.input(Input::Wand(Ray::new(from.into(), DVec3::from(to) - DVec3::from(from)))),
            Step::WandDown => self.input(Input::WandTrigger(true)),
            Step::WandUp => self.input(Input::WandTrigger(false)),
            Step::Do(ref command) => self.run_command(command.clone()),
            Step::Tool(tool) if self.is_building()? => self.use_in_build_mode(Some(tool), None),
            Step::Choose(ref names) if self.is_building()? => self.use_in_build_mode(None, Some(names.clone())),
            Step::Tool(tool) => self.with_dragger(move |dragger, context| {
                dragger.use_tool(tool, context);
                None
            }),
            Step::Choose(ref names) => self.choose(names.clone()),
            Step::Palette(ref entries) => self.add_to_palette(entries.clone()),
            Step::Furnish(ref recipe) => self.furnish((**recipe).clone()),
            Step::Set(ref settings) => self.set(settings.clone()),
            Step::Undo => self.shortcut(KeyCode::KeyZ),
            Step::Redo => self.shortcut(KeyCode::KeyY),
            Step::Wait(seconds) => self.wait(seconds),
            Step::Settings(ref text) => self.change_settings(text),
            Step::Save(ref path) => self.save(path),
            Step::SavePrefab(ref path) => self.save_prefab(path),
            Step::Snapshot(ref label) => self.snapshot(label),
            Step::Expect(ref expectation) => self.expect(expectation.clone()),
        }
    }

    fn run_command(&mut self, command: Command) -> Result<(), Error> {
        match &command {
            Command::Furnish(path) => return self.furnish(sandbox::recipe(&self.scenario, path)?),
            _ if self.is_building()? => return self.run_in_build_mode(command),
            Command::Draw(drawing) => self.check_entries(drawing.entries.clone())?,
            Command::Change(revision) => self.check_revision(revision.clone())?,
            Command::Replace(name) | Command::Swap(_, name) | Command::AddEntry(name) | Command::Restyle(name) => {
                self.check_entries(vec![name.clone()])?
            }
            _ => {}
        }
        let remedy = match command.action() {
            Action::Undo | Action::Redo => format!("Use the step `{:?}`.", command.action()),
            Action::SavePrefab => "Use the step `SavePrefab(\"path\")`.".to_owned(),
            Action::Remove => "It is build mode's: give the scenario a `build`.".to_owned(),
            _ => "Give it its arguments.".to_owned(),
        };
        let (label, mut needs_a_dialog) = (command.label(), false);
        self.link.call(move |running| {
            running.edit(&mut |dragger, context| {
                let change = dragger.run(&command, context);
                needs_a_dialog = dragger.take_asked().is_some();
                change
            })?;
            match needs_a_dialog {
                true => Err(Error::unusable(format!("{label} does nothing by itself here. {remedy}"))),
                false => Ok(()),
            }
        })?;
        self.settle()
    }

    fn with_dragger(
        &mut self,
        mut call: impl FnMut(&mut Dragger, &mut Context) -> Option<Change> + Send + 'static,
    ) -> Result<(), Error> {
        self.link.call(move |running| running.edit(&mut call))?;
        self.settle()
    }

    /// An error, unless the palette has all of some entries.
    fn check_entries(&self, names: Vec<String>) -> Result<(), Error> {
        self.link.call(move |running| {
            let known: Vec<&str> =
                running.dragger().into_iter().flat_map(|dragger| dragger.index().catalogue().names()).collect();
            let remedy = |name: &str| {
                suggestion(name, known.iter().copied())
                    .unwrap_or_else(|| "Add it to the scenario's `palette`.".to_owned())
            };
            let unknown = names.iter().find(|name| !known.contains(&name.as_str()));
            unknown.map_or(Ok(()), |name| {
                Err(Error::unusable(format!("The palette has no entry called \"{name}\". {}", remedy(name))))
            })
        })
    }

    /// An error, if the selected layout would refuse a change.
    fn check_revision(&self, revision: Revision) -> Result<(), Error> {
        self.link.call(move |running| {
            let (graph, selection) = (running.nodes()?.graph, running.selection());
            let level = running.dragger().map(|dragger| dragger.index().targets(graph));
            let id = level.zip(selection.first()).and_then(|(level, &node)| Some((level, level.layout_of(node)?)));
            let (level, id) =
                id.ok_or_else(|| Error::failed("No layout is selected. Select one, or one of its props."))?;
            let revised = level.layout(id).map(|laid| (*laid.layout()).clone().revised(&revision));
            revised.transpose().map(drop).map_err(|problem| Error::unusable(format!("{problem}.")))
        })
    }

    fn add_to_palette(&mut self, nodes: Vec<NodeSpec>) -> Result<(), Error> {
        let scenario = self.scenario.clone();
        let files = nodes.iter().filter_map(NodeSpec::model).map(|path| sandbox::file_in(&scenario.project, path));
        sandbox::bring(&scenario.project, &files.collect::<Result<Vec<PathBuf>, Error>>()?, false)?;
        self.link.call(move |running| {
            let (resources, mut entries) = (running.loaders().resources, Catalogue::default());
            for node in &nodes {
                entries = entries.with_entry(scenery::palette_entry(&scenario, node, &resources)?);
            }
            running.add_to_palette(&entries)
        })?;
        self.settle()
    }

    fn choose(&mut self, names: Vec<String>) -> Result<(), Error> {
        self.check_entries(names.clone())?;
        self.with_dragger(move |dragger, context| {
            dragger.choose(names.clone(), context);
            None
        })
    }

    fn press(&mut self, pixel: DVec2) -> Result<(), Error> {
        self.approach(pixel)?;
        self.button_down(MouseButton::Left)
    }

    /// The aim's offset from the cursor is known only once the drag has begun, so a press first
    /// moves just past the threshold.
    fn aim_at(&mut self, point: DVec3) -> Result<(), Error> {
        let (pixel, (view, origin)) = (self.pixel(point)?, self.viewport()?);
        let state = |running: &mut dyn RunningHost| {
            let pressed = running.dragger().is_some_and(Dragger::is_active);
            Ok((
                pressed,
                running.dragger().and_then(|dragger| dragger.status().aim_offset),
                running.preferences().settings,
            ))
        };
        let (pressed, mut offset, settings) = self.link.call(state)?;
        if let Some(from) = self.hands.pressed_at.filter(|_| pressed && offset.is_none() && settings.aim != Aim::Cursor)
        {
            let from = (from - origin) / view.scale_factor();
            self.move_to(from + (pixel - from).normalize_or(DVec2::X) * (settings.drag_threshold_px + 0.5))?;
            offset = self.link.call(state)?.1;
        }
        self.move_to(pixel - offset.unwrap_or_default() / view.scale_factor())
    }

    pub(super) fn set_camera(&mut self, camera: Camera) -> Result<(), Error> {
        self.link.post(move |running| running.set_camera(&camera));
        self.settle()
    }

    fn select(&mut self, names: Vec<String>, undoable: bool) -> Result<(), Error> {
        self.link.call(move |running| {
            let mut nodes = running.nodes()?.find_all(&names)?;
            let mut seen = std::collections::HashSet::new();
            nodes.retain(|&node| seen.insert(node));
            running.select(nodes, undoable);
            Ok(())
        })?;
        self.settle()
    }

    fn change_settings(&mut self, text: &str) -> Result<(), Error> {
        let (document, usual) = (Document::new(Path::new("Settings"), text), self.scenario.usual_overlap);
        self.link.call(move |running| {
            let mut preferences = running.preferences();
            read_settings(&document, document.text(), usual, &mut preferences)?;
            running.set_preferences(preferences);
            Ok(())
        })?;
        self.settle()
    }

    fn drag_asset(&mut self, path: &str) -> Result<(), Error> {
        let file = sandbox::inside(&self.scenario.project, path)?;
        self.link.call(move |running| running.drag_asset(&file))?;
        self.settle()
    }

    pub(super) fn snapshot(&mut self, label: &str) -> Result<(), Error> {
        let mut report = self.report()?;
        report.label = label.to_owned();
        (self.on_report)(&report);
        self.snapshots += 1;
        self.picture_a_snapshot(label)
    }

    fn expect(&mut self, expectation: Box<Expectation>) -> Result<(), Error> {
        let expected = expectation.clone();
        let mut faults = self.link.call(move |running| expect::check(running, &expected))?;
        self.evidence = None;
        faults.extend(self.compare_picture(&expectation)?);
        if faults.is_empty() {
            return Ok(());
        }
        self.evidence.get_or_insert(Evidence::Pose(expectation));
        let (dragging, attempts) =
            self.link.call(|running| Ok((observe::placement(running).is_some(), observe::attempts(running))))?;
        match &self.placement {
            _ if !attempts.is_empty() => faults.extend(attempts),
            Some((held, placement)) => {
                let when = if dragging { "" } else { "last " };
                faults.push(format!("{when}in hand: {held:?}\n    {when}placement: {placement}"));
            }
            None => faults.push("placement: none, because no drag has begun".to_owned()),
        }
        Err(Error::failed(format!(
            "the expectation failed on the {} host\n    {}",
            self.host.name(),
            faults.join("\n    ")
        )))
    }
}
