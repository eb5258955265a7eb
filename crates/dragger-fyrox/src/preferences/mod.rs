mod former_names;
mod palette;
mod read;
mod rewrite;

pub use palette::{Palette, PaletteEntry};
pub use read::{read_entries, read_preset};

use crate::files::{Document, FileError, WRITE_REMEDY, is_vacant, write_atomically};
use crate::input::Keys;
use crate::scene::models::ModelProfile;
use dragger_core::{Preset, Settings};
use read::read;
use rewrite::{rewrite, with_preset};
use std::path::{Path, PathBuf};

const VERSION: u32 = 2;

/// A project's settings and keys.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// The preset that the file starts from. Setting it changes none of `settings`.
    pub preset: Preset,
    /// How drags behave.
    pub settings: Settings,
    /// What the keys do.
    pub keys: Keys,
    /// Profiles for models, by their paths. Give them to [`SceneIndex::set_model_profiles`](crate::SceneIndex::set_model_profiles).
    pub models: Vec<ModelProfile>,
    /// Named lists of models, for the tools that put them down.
    pub palettes: Vec<Palette>,
}

impl Preferences {
    /// From the bytes of a project's file. Unknown fields are for the editor to warn of.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let document = Document::decode(Path::new(PreferencesFile::NAME), bytes)?;
        if document.is_blank() { Ok(Self::default()) } else { read(&document).map(|(preferences, _)| preferences) }
    }
}

impl From<Settings> for Preferences {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl From<Preset> for Preferences {
    fn from(preset: Preset) -> Self {
        Self { preset, ..preset.settings().into() }
    }
}

/// The RON file that preferences are kept in. On the web, it is an entry of the browser's local storage.
///
/// ```
/// use dragger_fyrox::{Action, PreferencesFile};
/// # let project = tempfile::tempdir()?;
///
/// let file = PreferencesFile::in_project(&project);
/// let (mut preferences, _warnings) = file.load()?;
/// preferences.settings.grid_size = 0.25;
/// preferences.keys.set(Action::Spin, "Ctrl+G".parse()?);
/// file.save(&preferences)?;
/// assert_eq!(file.load()?.0, preferences);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PreferencesFile {
    path: PathBuf,
}

impl PreferencesFile {
    /// The file's name in a project's folder.
    pub const NAME: &'static str = "dragger.ron";

    /// The file of the project in `folder`.
    pub fn in_project(folder: impl AsRef<Path>) -> Self {
        Self { path: folder.as_ref().join(Self::NAME) }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The preferences, and a warning for each unknown field. A missing file or field means the default.
    pub fn load(&self) -> Result<(Preferences, Vec<FileError>), FileError> {
        read(&self.document()?)
    }

    /// Writes the values that differ from the file's. Comments and unknown fields stay as they are.
    /// A file that cannot be read is an error, and is left alone. So is a value out of its range.
    pub fn save(&self, preferences: &Preferences) -> Result<(), FileError> {
        let document = self.document()?;
        let (old, _) = read(&document)?;
        if old == *preferences {
            return Ok(());
        }
        // The other fields are written only where they differ from the new preset's.
        let document = Document::new(&self.path, with_preset(&document, old.preset, preferences.preset)?);
        let text = rewrite(&document, &read(&document)?.0, preferences)?;
        // What could not be read back could never be saved over either.
        let written = Document::new(&self.path, text);
        read(&written)
            .map_err(|error| FileError::new(&self.path, format!("The preferences are not saved. {}", error.message)))?;
        write_atomically(&self.path, written.text().as_bytes()).map_err(|error| {
            FileError::new(&self.path, format!("The preferences cannot be saved: {error}. {WRITE_REMEDY}."))
        })
    }

    fn document(&self) -> Result<Document, FileError> {
        let document = if is_vacant(&self.path) { Document::new(&self.path, "") } else { Document::read(&self.path)? };
        if !document.is_blank() {
            return Ok(document);
        }
        let comments =
            if document.text().trim().is_empty() { String::new() } else { format!("{}\n", document.text().trim_end()) };
        Ok(Document::new(&self.path, format!("{comments}(\n    version: {VERSION},\n)\n")))
    }
}
