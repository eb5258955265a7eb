use crate::build::protocol::versioned;
use crate::build::protocol::{Piece, PieceId, Ride};
use crate::files::{Document, FileError, WRITE_REMEDY, is_vacant, options, write_atomically};
use fyrox::core::visitor::error::VisitError;
use fyrox::core::visitor::{Visit, VisitResult, Visitor};
use ron::ser::PrettyConfig;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const VERSION: u32 = 3;

/// The low and the high corner of each prefab's box, from a piece's pose.
pub(crate) type Boxes = BTreeMap<String, [[f32; 3]; 2]>;

/// All that was built, or a blueprint, as a value that fits into a game's own save. As a field of a plugin, it survives a hot reload.
///
/// Two are equal if they have the same pieces in the same places, with the same damage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedBuild<D> {
    pub(super) version: u32,
    /// The pieces, in the order that they were built.
    pub pieces: Vec<Piece<D>>,
    pub(crate) rides: Vec<(PieceId, Ride)>,
    /// The room that a piece takes up if its prefab is missing when this is loaded.
    pub(crate) boxes: Boxes,
    pub(crate) damage: Vec<(PieceId, u32)>,
}

versioned! {
    #[serde(deny_unknown_fields)]
    SavedBuild { version: Version, pieces: Pieces<D>, }
    since 2 { rides: Vec<(PieceId, Ride)> }
    since 3 { boxes: Boxes }
    since 3 { damage: Vec<(PieceId, u32)> }
}

impl<D: PartialEq> PartialEq for SavedBuild<D> {
    fn eq(&self, other: &Self) -> bool {
        self.pieces == other.pieces && self.rides == other.rides && self.damage == other.damage
    }
}

impl<D> From<Vec<Piece<D>>> for SavedBuild<D> {
    fn from(pieces: Vec<Piece<D>>) -> Self {
        Self { version: VERSION, pieces, rides: Vec::new(), boxes: Boxes::new(), damage: Vec::new() }
    }
}

impl<D> Default for SavedBuild<D> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<D: Serialize + DeserializeOwned> Visit for SavedBuild<D> {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut text = ron::to_string(self).map_err(|error| VisitError::User(error.to_string()))?;
        text.visit(name, visitor)?;
        if visitor.is_reading() {
            *self = ron::from_str(&text).map_err(|error| VisitError::User(error.to_string()))?;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Pieces<D>(Vec<Usable<D>>);

impl<D> From<Pieces<D>> for Vec<Piece<D>> {
    fn from(pieces: Pieces<D>) -> Self {
        pieces.0.into_iter().map(|usable| usable.0).collect()
    }
}

/// Each piece is checked as it is read, so that an error has its line.
struct Usable<D>(Piece<D>);

impl<'de, D: Deserialize<'de>> Deserialize<'de> for Usable<D> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let piece = Piece::<D>::deserialize(reader)?;
        piece.pose.check(piece.id).map(|()| Self(piece)).map_err(R::Error::custom)
    }
}

#[derive(Clone, Copy)]
struct Version(u32);

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version.0
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        match u32::deserialize(reader)? {
            known @ 1..=VERSION => Ok(Self(known)),
            0 => Err(R::Error::custom("`version` cannot be 0. Use 1.")),
            newer => Err(R::Error::custom(format!(
                "This is version {newer} of the save format, and this game reads up to {VERSION}. Update the game."
            ))),
        }
    }
}

/// Reads a [`SavedBuild`], or a save of the game's that holds one, from a RON file. On the web, files are kept in the
/// browser's local storage.
pub fn read_save<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, FileError> {
    parse(&Document::read(path.as_ref())?)
}

/// The same at a game's start, when there may be no save yet.
pub fn read_save_if_any<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<Option<T>, FileError> {
    if is_vacant(path.as_ref()) { Ok(None) } else { read_save(path).map(Some) }
}

/// The same from bytes that were fetched or compiled in, as a blueprint that ships with a game is. Errors name `path`.
pub fn parse_save<T: DeserializeOwned>(path: impl AsRef<Path>, bytes: &[u8]) -> Result<T, FileError> {
    parse(&Document::decode(path.as_ref(), bytes)?)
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
    if !is_vacant(path) {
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
    write_atomically(path, document.text().as_bytes()).map_err(|error| cannot(format!("{error}. {WRITE_REMEDY}")))
}
