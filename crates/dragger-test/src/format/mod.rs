//! The scenario file.

mod build;
mod node;
mod setting;
mod step;

pub(crate) use build::BuildSpec;
pub(crate) use node::{Listener, NodeSpec, Physics, Rotation, Shape};
pub(crate) use setting::Setting;
pub use step::Camera;
pub(crate) use step::{Button, Expectation, Purse, Step, Wish};

use crate::error::Error;
use dragger_core::{Overlap, Settings};
use dragger_fyrox::internal::{Document, Entry, ListLimit, read_entries, read_preset, typed_path};
use dragger_fyrox::recipe::RecipeFile;
use dragger_fyrox::{FileError, Palette, Preferences, Preset};
use glam::DVec3;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub(crate) const VERSION: u32 = 2;
const FIELDS: [&str; 11] =
    ["version", "project", "scene", "nodes", "camera", "viewport", "preset", "settings", "palette", "build", "steps"];
const MOST_NODES: usize = 200_000;
const MOST_TERRAIN_SAMPLES: usize = 2049;
const MOST_STEPS: usize = 1_000_000;
const VIEWPORT_SIDES: std::ops::RangeInclusive<f64> = 16.0..=16384.0;

pub(crate) type Triple = (f64, f64, f64);

/// A scene, a camera and a list of user actions. `docs/reference/scenarios.md` has the format.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) document: Document,
    /// Absolute, so that it outlasts a change of the working directory.
    pub(crate) project: PathBuf,
    pub(crate) scene: Option<Located<String>>,
    pub(crate) nodes: Vec<Located<NodeSpec>>,
    pub(crate) palette: Vec<Located<NodeSpec>>,
    pub(crate) camera: Camera,
    pub(crate) viewport: (f64, f64),
    pub(crate) preferences: Preferences,
    /// The overlap that its preset starts from, for the former names of that setting.
    pub(crate) usual_overlap: Overlap,
    pub(crate) build: Option<BuildSpec>,
    pub(crate) steps: Vec<Located<Step>>,
    /// A model of the scene that cannot be loaded is an error, and no warning.
    pub(crate) needs_all_models: bool,
    /// Its scene was named by the user, and may be behind a link that leaves the project.
    pub(crate) follows_links: bool,
    /// One that the command will run on it.
    pub(crate) recipe: Option<RecipeFile>,
    /// How long the engine took to load its scene.
    pub(crate) load_time: Arc<OnceLock<Duration>>,
}

/// A value, and where it is in its document.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub value: T,
    span: Range<usize>,
}

impl<T> Located<T> {
    fn new(value: T, document: &Document, text: &str) -> Self {
        Self { value, span: document.span(text) }
    }

    pub fn text<'a>(&self, document: &'a Document) -> &'a str {
        &document.text()[self.span.clone()]
    }

    /// "file: line 3".
    pub fn place(&self, document: &Document) -> String {
        format!("{}: line {}", document.path().display(), document.line(self.text(document)))
    }
}

impl Scenario {
    /// Reads a file. Its `project` is relative to the file's folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self::read(Document::read(path)?, path.parent().unwrap_or(Path::new("")))?)
    }

    /// Reads RON text. Its `project` is relative to the working directory.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self::read(Document::new(Path::new("scenario"), text), Path::new(""))?)
    }

    /// The same scene, with nothing done in it.
    pub fn without_steps(self) -> Self {
        Self { steps: Vec::new(), ..self }
    }

    /// The same scenario, with these instead of its preset and settings.
    pub fn with_preferences(self, preferences: Preferences) -> Self {
        Self { preferences, ..self }
    }

    /// The same, for `dragger audit`.
    #[doc(hidden)]
    pub fn for_audit(self, allow_missing: bool, named_by_user: bool) -> Self {
        Self { needs_all_models: !allow_missing, follows_links: named_by_user, ..self.without_steps() }
    }

    /// The same, for `dragger place`.
    #[doc(hidden)]
    pub fn with_recipe(self, recipe: RecipeFile) -> Self {
        Self { recipe: Some(recipe), ..self }
    }

    fn read(document: Document, folder: &Path) -> Result<Self, FileError> {
        if document.is_blank() {
            return Err(FileError::new(
                document.path(),
                "The file is empty. Write a `Scenario(camera: …, steps: […])` in it.",
            ));
        }
        document.check_limits(&limits())?;
        let entries = document.entries(document.text(), "Scenario")?;
        document.check_version(&entries, VERSION)?;
        if let Some(entry) = entries.iter().find(|entry| !FIELDS.iter().any(|field| entry.is(field))) {
            return Err(document.unknown(entry, FIELDS));
        }
        let field = |name: &str| entries.iter().find(|entry| entry.is(name)).map(|entry: &Entry| entry.value);
        let required = |name: &str| {
            field(name)
                .ok_or_else(|| document.error(document.text(), format!("The field `{name}` is missing. Add it.")))
        };

        let project = folder
            .join(typed_path(&field("project").map_or(Ok(".".to_owned()), |text| document.parse::<String>(text))?));
        let project = project.canonicalize().ok().filter(|project| project.is_dir()).ok_or_else(|| {
            document.error(
                field("project").unwrap_or_default(),
                format!("There is no project folder at {}. Correct `project`.", project.display()),
            )
        })?;
        let scene = field("scene").map(|text| Ok(Located::new(document.parse(text)?, &document, text))).transpose()?;

        let is_first_version = field("version").map(|text| document.parse::<u32>(text)).transpose()? == Some(1);
        let build = field("build").map(|text| BuildSpec::read(&document, text, is_first_version)).transpose()?;
        let unnamed = if build.is_some() { Preset::Build } else { Preset::Dress };
        let preset = field("preset").map_or(Ok(unnamed), |text| read_preset(&document, text))?;
        let mut preferences = Preferences::from(preset);
        let names_dress = field("preset").is_some_and(|text| text.to_lowercase().contains("dress"));
        let mut usual_overlap = if preset == Preset::Classic { Overlap::Allow } else { Overlap::Warn };
        if is_first_version && !names_dress {
            use_first_defaults(&mut preferences.settings);
            usual_overlap = Overlap::Allow;
        }
        if let Some(text) = field("settings") {
            read_settings(&document, text, usual_overlap, &mut preferences)?;
        }

        let viewport: (f64, f64) = field("viewport").map_or(Ok((1280.0, 720.0)), |text| document.parse(text))?;
        if !(VIEWPORT_SIDES.contains(&viewport.0) && VIEWPORT_SIDES.contains(&viewport.1)) {
            return Err(
                document.error(required("viewport")?, "Each side of `viewport` must be from 16 to 16384 pixels.")
            );
        }
        let camera: Camera = document.parse(required("camera")?)?;
        camera.check().map_err(|message| document.error(field("camera").unwrap_or_default(), message))?;

        let nodes = list(&document, field("nodes").unwrap_or("[]"), NodeSpec::read)?;
        let palette = list(&document, field("palette").unwrap_or("[]"), NodeSpec::read_entry)?;
        let steps = read_steps(&document, required("steps")?)?;
        Ok(Self {
            project,
            scene,
            nodes,
            palette,
            camera,
            viewport,
            preferences,
            usual_overlap,
            build,
            steps,
            document,
            needs_all_models: true,
            load_time: Arc::default(),
            follows_links: false,
            recipe: None,
        })
    }

    /// The scene and model files that it names.
    pub(crate) fn assets(&self) -> impl Iterator<Item = (&str, String)> {
        let scene = self.scene.iter().map(|scene| (scene.value.as_str(), scene.place(&self.document)));
        let mut seen = std::collections::HashSet::new();
        let nodes = self.nodes.iter().chain(&self.palette).chain(self.build.iter().flat_map(|build| &build.catalogue));
        let models = nodes.filter_map(move |node| {
            Some((node.value.model().filter(|path| seen.insert(*path))?, node.place(&self.document)))
        });
        let in_steps = self.steps.iter().flat_map(|step| {
            let paths: Vec<&str> = match &step.value {
                Step::DragAsset(path) => vec![path],
                Step::Palette(entries) => entries.iter().filter_map(NodeSpec::model).collect(),
                Step::Furnish(recipe) => recipe.models().map(|(path, _)| path).collect(),
                _ => Vec::new(),
            };
            paths.into_iter().map(|path| (path, step.place(&self.document)))
        });
        scene.chain(in_steps).chain(models)
    }

    /// Whether a step needs a window to draw in.
    pub(crate) fn compares_pictures(&self) -> bool {
        self.steps.iter().any(|step| matches!(&step.value, Step::Expect(expectation) if expectation.picture.is_some()))
    }

    /// Whether a step writes a scene into the project, where another scenario may read it.
    #[doc(hidden)]
    pub fn writes_a_scene(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.value, Step::Save(_) | Step::SavePrefab(_)))
    }
}

pub(crate) fn read_steps(document: &Document, text: &str) -> Result<Vec<Located<Step>>, FileError> {
    list(document, text, Step::read)
}

/// Unlike in the preferences, an unknown setting is an error.
pub(crate) fn read_settings(
    document: &Document,
    text: &str,
    usual: Overlap,
    preferences: &mut Preferences,
) -> Result<(), FileError> {
    let warnings = read_entries(document, document.entries(text, "Settings")?, usual, preferences)?;
    warnings.into_iter().next().map_or(Ok(()), Err)
}

/// What a scenario of version 1 leaves unset has the value that it had when that was recorded.
fn use_first_defaults(settings: &mut Settings) {
    settings.fit_grid = false;
    settings.guides = false;
    settings.carry = false;
    settings.skip_back_faces = false;
    settings.guard_floors = false;
    if settings.overlap == Overlap::Warn {
        settings.overlap = Overlap::Allow;
    }
}

fn limits() -> [ListLimit; 5] {
    let own = |field: &'static str, most: usize, what: &str| ListLimit {
        field,
        most,
        message: format!("A scenario can have at most {most} {what}. Split it."),
    };
    let message = format!("A terrain has too many heights. Give from 2 to {MOST_TERRAIN_SAMPLES} each way.");
    [
        own("nodes", MOST_NODES, "nodes"),
        own("catalogue", MOST_NODES, "prefabs"),
        own("palette", Palette::MOST_ENTRIES, "entries in its palette"),
        own("steps", MOST_STEPS, "steps"),
        ListLimit { field: "heights", most: MOST_TERRAIN_SAMPLES, message },
    ]
}

fn list<T>(
    document: &Document,
    text: &str,
    read: impl Fn(&Document, &str) -> Result<T, FileError>,
) -> Result<Vec<Located<T>>, FileError> {
    document.items(text)?.into_iter().map(|item| Ok(Located::new(read(document, item)?, document, item))).collect()
}

/// Refuses numbers that an `f32` scene cannot hold.
pub(crate) fn check_finite(numbers: impl IntoIterator<Item = f64>) -> Result<(), String> {
    const LARGEST: f64 = 1e9;
    match numbers.into_iter().find(|number| number.is_nan() || number.abs() > LARGEST) {
        Some(number) => {
            Err(format!("{number:e} is out of range. Use a finite number from -{LARGEST:e} to {LARGEST:e}."))
        }
        None => Ok(()),
    }
}

pub(crate) fn numbers((x, y, z): Triple) -> [f64; 3] {
    [x, y, z]
}

/// To so many decimals. Adding zero turns a negative zero into a plain one.
pub fn rounded(vector: DVec3, decimals: i32) -> DVec3 {
    let scale = 10_f64.powi(decimals);
    (vector * scale).round() / scale + 0.0
}
