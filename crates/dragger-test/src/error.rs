use dragger_fyrox::FileError;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An expectation did not hold.
    Failed,
    /// The scenario, or something that it names, cannot be used.
    Unusable,
}

/// A failure, with its place, its cause and, where there is one, its remedy.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    picture: Option<PathBuf>,
}

impl Error {
    /// An expectation that did not hold.
    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into(), picture: None }
    }

    /// Input that cannot be used.
    pub fn unusable(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unusable, message: message.into(), picture: None }
    }

    /// Which of the two it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A picture of the scene as it was when an expectation failed.
    pub fn picture(&self) -> Option<&Path> {
        self.picture.as_deref()
    }

    pub(crate) fn with_picture(self, path: PathBuf, legend: &str) -> Self {
        let message = format!("{}\n    picture: {}{legend}", self.message, path.display());
        Self { message, picture: Some(path), ..self }
    }

    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::unusable(error.to_string())
    }
}

/// A test that returns an error prints this, so it is the message and not the fields.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
