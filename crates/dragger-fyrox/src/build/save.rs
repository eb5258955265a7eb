use super::edit::{Piece, PieceId, Ride};
use crate::files::{Document, FileError, WRITE_REMEDY, is_vacant, options, write_atomically};
use fyrox::core::visitor::error::VisitError;
use fyrox::core::visitor::{Visit, VisitResult, Visitor};
use ron::ser::PrettyConfig;
use serde::de::{self, DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use std::marker::PhantomData;
use std::path::Path;

/// A save in which nothing rides is still version 1, which older games read.
const VERSION: u32 = 2;
const FIELDS: &[&str] = &["version", "pieces", "rides"];

/// All that was built, or a blueprint, as a value that fits into a game's own save. As a field of a plugin, it survives a hot reload.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SavedBuild<D> {
    version: u32,
    /// The pieces, in the order that they were built.
    pub pieces: Vec<Piece<D>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) rides: Vec<(PieceId, Ride)>,
}

impl<D> SavedBuild<D> {
    pub(super) fn with_rides(pieces: Vec<Piece<D>>, rides: Vec<(PieceId, Ride)>) -> Self {
        Self { version: if rides.is_empty() { 1 } else { VERSION }, pieces, rides }
    }
}

impl<D> From<Vec<Piece<D>>> for SavedBuild<D> {
    fn from(pieces: Vec<Piece<D>>) -> Self {
        Self::with_rides(pieces, Vec::new())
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

/// A format without names, such as bincode, has the fields that the version says.
impl<'de, D: Deserialize<'de>> Deserialize<'de> for SavedBuild<D> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, bound = "D: Deserialize<'de>")]
        struct Named<D> {
            #[serde(rename = "version")]
            _version: Version,
            pieces: Vec<Usable<D>>,
            #[serde(default)]
            rides: Vec<(PieceId, Ride)>,
        }

        struct Fields<D>(PhantomData<D>);

        impl<'de, D: Deserialize<'de>> de::Visitor<'de> for Fields<D> {
            type Value = Named<D>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("struct SavedBuild")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Named<D>, A::Error> {
                let version: Version = fields.next_element()?.ok_or_else(|| Error::missing_field(FIELDS[0]))?;
                let pieces = fields.next_element()?.ok_or_else(|| Error::missing_field(FIELDS[1]))?;
                let rides = if version.0 > 1 { fields.next_element()? } else { None };
                Ok(Named { _version: version, pieces, rides: rides.unwrap_or_default() })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Named<D>, A::Error> {
                Named::deserialize(de::value::MapAccessDeserializer::new(fields))
            }
        }

        let Named { pieces, rides, .. } = reader.deserialize_struct("SavedBuild", FIELDS, Fields(PhantomData))?;
        Ok(Self::with_rides(pieces.into_iter().map(|usable| usable.0).collect(), rides))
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

struct Version(u32);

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
