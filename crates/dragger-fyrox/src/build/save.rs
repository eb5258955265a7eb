use super::edit::Piece;
use crate::files::{Document, FileError, options, write_atomically};
use ron::ser::PrettyConfig;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use std::path::Path;

const VERSION: u32 = 1;

/// All that was built, as a value that fits into a game's own save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SavedBuild<D> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The pieces, in the order that they were built.
    #[serde(deserialize_with = "usable_pieces", bound(deserialize = "D: Deserialize<'de>"))]
    pub pieces: Vec<Piece<D>>,
}

impl<D> From<Vec<Piece<D>>> for SavedBuild<D> {
    fn from(pieces: Vec<Piece<D>>) -> Self {
        Self { version: VERSION, pieces }
    }
}

/// Each piece is checked as it is read, so that an error has its line.
fn usable_pieces<'de, R: Deserializer<'de>, D: Deserialize<'de>>(reader: R) -> Result<Vec<Piece<D>>, R::Error> {
    struct Usable<D>(Piece<D>);
    impl<'de, D: Deserialize<'de>> Deserialize<'de> for Usable<D> {
        fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
            let piece = Piece::<D>::deserialize(reader)?;
            piece.pose.check(piece.id).map(|()| Self(piece)).map_err(R::Error::custom)
        }
    }
    Ok(Vec::<Usable<D>>::deserialize(reader)?.into_iter().map(|usable| usable.0).collect())
}

fn known_version<'de, R: Deserializer<'de>>(reader: R) -> Result<u32, R::Error> {
    match u32::deserialize(reader)? {
        VERSION => Ok(VERSION),
        0 => Err(R::Error::custom(format!("`version` cannot be 0. Use {VERSION}."))),
        newer => Err(R::Error::custom(format!(
            "This is version {newer} of the save format, and this game reads up to {VERSION}. Update the game."
        ))),
    }
}

/// Reads a [`SavedBuild`], or a save of the game's that holds one, from a RON file.
pub fn read_save<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, FileError> {
    parse(&Document::read(path.as_ref())?)
}

fn parse<T: DeserializeOwned>(document: &Document) -> Result<T, FileError> {
    document.check_limits(&[])?;
    document.parse(document.text())
}

/// Writes a save as RON, so that a crash leaves the old file or the new one.
///
/// A file that is there and cannot be read, because it is damaged or from a newer game, is left
/// alone, and that is an error.
///
/// ```
/// use dragger_fyrox::build::{Piece, PiecePose, SavedBuild, read_save, write_save};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("save.ron");
///
/// let health = 100_u32;
/// let saved = SavedBuild::from(vec![Piece::new("Wall", PiecePose::at([2.0, 0.0, 0.0]), health)]);
/// write_save(&path, &saved)?;
/// assert_eq!(read_save::<SavedBuild<u32>>(&path)?, saved);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_save<T: Serialize + DeserializeOwned>(path: impl AsRef<Path>, save: &T) -> Result<(), FileError> {
    let path = path.as_ref();
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        let keep = |error: FileError| FileError {
            message: format!("{} It is not overwritten: mend it or move it away.", error.message),
            ..error
        };
        read_save::<T>(path).map_err(keep)?;
    }
    let cannot = |cause: String| FileError::new(path, format!("The save cannot be written: {cause}."));
    let text = options()
        .to_string_pretty(save, PrettyConfig::new().depth_limit(3))
        .map_err(|error| cannot(error.to_string()))?;
    // What could not be read back must not replace what can.
    let document = Document::new(path, text + "\n");
    document.check_size().and_then(|()| parse::<T>(&document)).map_err(|error| cannot(error.message))?;
    write_atomically(path, document.text().as_bytes())
        .map_err(|error| cannot(format!("{error}. Make the file and its folder writable")))
}
