//! The tools that open, save and undo.

use super::describe;
use super::reply::{Reply, quoted};
use super::session::Session;
use super::tools::Tool;
use crate::project::user_data;
use dragger_fyrox::internal::{has_type, write_atomically};
use dragger_fyrox::{Preferences, PreferencesFile};
use dragger_test::internal::{Transcript, file_in, inside, one_line};
use dragger_test::{Error, Scenario};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const CAMERA: &str = "(eye: (0, 20, 30), target: (0, 0, 0))";
const GROUND: &str = r#"[(name: "Ground", shape: Box(400, 1, 400), position: (0, -0.5, 0), colour: (96, 140, 72), profile: (locked: true))]"#;
const MOST_UNDONE: usize = 1000;

/// What a level began as.
pub struct Start {
    /// Its file, from the project.
    pub path: Option<PathBuf>,
    /// What was in the file that it was opened from.
    original: Option<Vec<u8>>,
    /// What was in its file when that was last opened or saved.
    last_seen: Option<Vec<u8>>,
    preferences: Preferences,
}

impl Start {
    pub fn new_level(project: &Path) -> Result<Self, Error> {
        let (preferences, warnings) = PreferencesFile::in_project(project).load()?;
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Self { path: None, original: None, last_seen: None, preferences })
    }

    fn of_file(project: &Path, path: &str) -> Result<Self, Error> {
        let path = file_in(project, path)?;
        if !has_type(&path, &["rgs"]) {
            return Err(Error::unusable("That is no level. Name a .rgs file."));
        }
        let original = std::fs::read(project.join(&path))
            .map_err(|error| Error::unusable(format!("The level cannot be read: {error}. Check its permissions.")))?;
        Ok(Self {
            path: Some(path),
            last_seen: Some(original.clone()),
            original: Some(original),
            ..Self::new_level(project)?
        })
    }

    /// `scene` is where the scenario finds a level that came from a file.
    fn transcript(&self, project: &Path, scene: Option<&Path>) -> Transcript {
        let transcript = Transcript::default().with("project", &text_of(project)).with("camera", CAMERA);
        match scene.filter(|_| self.original.is_some()) {
            Some(scene) => transcript.with("scene", &text_of(scene)),
            None => transcript.with("nodes", GROUND),
        }
        .with_settings(&Preferences::default(), &self.preferences)
    }

    pub fn scenario(&self, project: &Path) -> Result<Scenario, Error> {
        Scenario::parse(&self.transcript(project, self.path.as_deref()).text())
    }
}

pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn text_of(path: &Path) -> String {
    one_line(&path_text(path))
}

/// Opens a level of the project, and sums it up. With no `path`, it starts a new level that has only a flat "Ground".
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// A .rgs file, from the project's folder.
    path: Option<String>,
    /// Drops what is not saved of the level that is open now.
    #[serde(default)]
    discard: bool,
}

impl Tool for Open {
    const NAME: &'static str = "open";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let project = session.project.clone();
        let start = self.path.map_or_else(|| Start::new_level(&project), |path| Start::of_file(&project, &path))?;
        if !self.discard && session.has_unsaved_changes()? {
            return Err(Error::unusable(
                "The open level has changes that are not saved. Call `save` first, or give `discard: true`.",
            ));
        }
        session.open(start)?;
        session.look(|level| describe::overview(level, None, None))
    }
}

/// Writes the level into the project. No other tool writes anything. It will not replace a file that somebody else made, unless that is the one that was opened.
/// A `path` that ends in .ron gets the calls so far as a test scenario, which `dragger run` replays.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// From the project's folder, such as "data/inn.rgs". By default, the file that was last opened or saved.
    path: Option<String>,
}

impl Tool for Save {
    const NAME: &'static str = "save";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let unnamed = || Error::unusable("This level has no file yet. Give a `path`, such as \"data/level.rgs\".");
        let path = self.path.map(|path| inside(&session.project, &path)).transpose()?;
        let path = path.or_else(|| session.start.path.clone()).ok_or_else(unnamed)?;
        if has_type(&path, &["ron"]) {
            return save_scenario(session, &path);
        }
        let file = session.project.join(&path);
        let on_disk = std::fs::read(&file).ok();
        if session.start.path.as_ref() == Some(&path) && on_disk.is_some() && on_disk != session.start.last_seen {
            return Err(Error::unusable(format!(
                "Somebody else has saved {} meanwhile, and their work would be lost. Give another `path`.",
                quoted(&path_text(&path))
            )));
        }
        let props = session.look(|level| Ok(level.census.props))?;
        session.driver.play_one(&format!("Save({})", text_of(&path)))?;
        session.start.path = Some(path.clone());
        session.start.last_seen = std::fs::read(&file).ok();
        let reply = Reply::of(format!("Saved {} with {props} props.", quoted(&path_text(&path))));
        session.driver.with_editor(move |editor| {
            let entry = editor.scenes.current_scene_entry_mut();
            (entry.path, entry.has_unsaved_changes) = (Some(path), false);
        })?;
        Ok(reply)
    }
}

/// The client closes a shared window without asking the designer, so the level is kept in the user's data folder.
pub fn rescue(session: &mut Session) -> Result<(), Error> {
    let name = session.start.path.as_deref().and_then(Path::file_stem).unwrap_or("level".as_ref()).to_string_lossy();
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let file = user_data().join(format!("unsaved/{name}-{seconds}.rgs"));
    session.driver.save_a_copy(file.clone())?;
    eprintln!(
        "The level had changes that were not saved. It is kept as {}. Move it into the project to open it.",
        file.display()
    );
    Ok(())
}

/// The level as it was opened is kept beside the scenario, because its own file may be saved over.
fn save_scenario(session: &mut Session, path: &Path) -> Result<Reply, Error> {
    let scene = inside(&session.project, &path_text(&path.with_extension("start.rgs")))?;
    let to_the_project: PathBuf =
        [".".as_ref()].into_iter().chain(path.iter().skip(1).map(|_| Path::new(".."))).collect();
    let mut transcript = session.start.transcript(&to_the_project, Some(&scene));
    transcript.steps = session.steps_so_far();
    let census = session.look(|level| Ok(level.census.clone()))?;
    transcript.expect(&session.first_census, &census);
    let files = [(path, Some(transcript.text().into_bytes())), (&scene, session.start.original.clone())];
    let files: Vec<(&Path, Vec<u8>)> = files.into_iter().filter_map(|(path, bytes)| Some((path, bytes?))).collect();
    if let Some((taken, _)) = files.iter().find(|(path, _)| session.project.join(path).symlink_metadata().is_ok()) {
        return Err(Error::unusable(format!(
            "There is a file {} already. Give another `path`.",
            quoted(&path_text(taken))
        )));
    }
    for (path, bytes) in files {
        let file = session.project.join(path);
        std::fs::create_dir_all(file.with_file_name("")).and_then(|()| write_atomically(&file, &bytes)).map_err(
            |error| {
                Error::unusable(format!(
                    "{} cannot be written: {error}. Give another `path`.",
                    quoted(&path_text(path))
                ))
            },
        )?;
    }
    Ok(Reply::of(format!(
        "Saved the calls so far as the scenario {}. This does not save the level.",
        quoted(&path_text(path))
    )))
}

/// Takes back the latest calls that changed the level.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// How many. The default is 1.
    calls: Option<usize>,
}

impl Tool for Undo {
    const NAME: &'static str = "undo";

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let calls = self.calls.unwrap_or(1);
        if !(1..=MOST_UNDONE).contains(&calls) {
            return Err(Error::unusable(format!("`calls` cannot be {calls}. Use 1 to {MOST_UNDONE}.")));
        }
        let before = session.look(|level| Ok(level.census.clone()))?;
        let (mut tools, mut stop) = (vec![session.undo()?], None);
        while tools.len() < calls && stop.is_none() {
            match session.undo() {
                Ok(tool) => tools.push(tool),
                Err(error) => stop = Some(error.to_string()),
            }
        }
        let mut reply = session.look(move |level| Ok(describe::changes(level, &before)))?;
        reply.lines.insert(0, format!("Undone: {}.", super::reply::some_of(tools.into_iter().map(str::to_owned), 10)));
        reply.lines.extend(stop);
        Ok(reply)
    }
}
