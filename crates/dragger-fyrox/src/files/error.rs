use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file, or a part of it, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, if the fault has one.
    pub line: Option<usize>,
    /// The cause and the remedy.
    pub message: String,
}

impl FileError {
    /// A fault of the whole file.
    pub fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, message: message.into() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}: line {line}: {}", self.path.display(), self.message),
            None => write!(f, "{}: {}", self.path.display(), self.message),
        }
    }
}

/// "Did you mean …?", if one of the known names is close to `name`.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 200;
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    let close = known.into_iter().filter(|known| name.len().max(known.len()) <= LONGEST);
    let (distance, best) =
        close.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known)).min_by_key(|entry| entry.0)?;
    (distance <= allowed && !name.is_empty()).then(|| format!("Did you mean `{best}`?"))
}

/// "Did you mean …?", or else the list of what is known.
pub fn remedy<'a>(name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    suggestion(name, known.clone())
        .unwrap_or_else(|| format!("Use one of: {}.", known.into_iter().collect::<Vec<&str>>().join(", ")))
}

/// ron's error in this project's words. `line` is what was being read of the line that it is on.
pub fn explain(error: &ron::Error, line: &str) -> String {
    use ron::Error;
    let within = |outer: &Option<String>| outer.as_ref().map(|outer| format!(" in `{outer}`")).unwrap_or_default();
    match error {
        Error::NoSuchEnumVariant { expected, found, outer } => {
            let kind = outer.as_ref().map_or("value".to_owned(), |outer| outer.to_lowercase());
            format!("There is no {kind} called `{found}`. {}", remedy(found, expected.iter().copied()))
        }
        Error::NoSuchStructField { expected, found, outer } => {
            format!("There is no field called `{found}`{}. {}", within(outer), remedy(found, expected.iter().copied()))
        }
        Error::MissingStructField { field, outer } => {
            format!("The field `{field}` is missing{}. Add it.", within(outer))
        }
        Error::DuplicateStructField { field, .. } => format!("The field `{field}` is given twice. Remove one."),
        Error::ExceededRecursionLimit => super::limits::too_deep(),
        Error::IntegerOutOfBounds => {
            "A whole number here is out of range. Use a smaller one, or one with no sign.".to_owned()
        }
        Error::Message(message) => message.clone(),
        Error::InvalidEscape(_) => format!("{error}. In a path, write / and not \\."),
        _ if has_decimal_comma(line) => format!("{error}. A number here may have a decimal comma: write 0.5, not 0,5."),
        _ => format!("{error}. This is not valid RON: check the brackets, commas and quotes up to here."),
    }
}

fn has_decimal_comma(line: &str) -> bool {
    let code = line.split('"').step_by(2);
    code.flat_map(|part| part.as_bytes().windows(3))
        .any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit())
}
