use super::entries::{Entries, Entry};
use super::error::{FileError, explain, remedy};
use super::lenient::Lenient;
use super::limits::DEEPEST;
use super::store;
use dragger_core::Proximity;
use dragger_core::internal::{Field, FieldKind, Value};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, DeserializeSeed};
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The largest file that is read, in bytes.
const LARGEST: u64 = 64 << 20;
/// Finding a line counts through no more bytes than this.
const BLOCK: usize = 1024;

/// The text of a RON file. Its parts are slices of that text, so each knows its line.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
    /// The line that each block of the text starts on.
    lines: Vec<usize>,
}

impl Document {
    pub fn new(path: &Path, text: impl Into<String>) -> Self {
        let text: String = text.into();
        let starts = text.as_bytes().chunks(BLOCK).scan(1, |line, block| {
            *line += line_breaks(block);
            Some(*line)
        });
        Self { path: path.to_owned(), lines: std::iter::once(1).chain(starts).collect(), text }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = store::read(path, LARGEST + 1).map_err(|error| {
            FileError::new(path, format!("The file cannot be read: {error}. {}.", store::READ_REMEDY))
        })?;
        Self::decode(path, &bytes)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        check_size(path, bytes.len())?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        // UTF-16 with no mark reads as UTF-8 that is full of zeros.
        if malformed || text.contains('\0') {
            let message = "The file is not UTF-8, or UTF-16 with a byte order mark. Save it as UTF-8.";
            return Err(FileError::new(path, message));
        }
        // To ron a lone CR ends no line, so a comment would run to the end of the file.
        Ok(Self::new(path, if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }))
    }

    /// Refuses a text that would be too large to read again.
    pub fn check_size(&self) -> Result<(), FileError> {
        check_size(&self.path, self.text.len())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has nothing but white space and line comments.
    pub fn is_blank(&self) -> bool {
        self.text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//"))
    }

    /// Where a part is in the text.
    pub fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..(start + part.len()).min(self.text.len())
    }

    /// The line that a part starts on, from 1.
    pub fn line(&self, part: &str) -> usize {
        let start = self.span(part).start;
        self.lines[start / BLOCK] + line_breaks(&self.text.as_bytes()[start - start % BLOCK..start])
    }

    pub fn error(&self, part: &str, message: impl Into<String>) -> FileError {
        FileError { line: Some(self.line(part)), ..FileError::new(&self.path, message) }
    }

    /// The error for a field that is not one of `known`.
    pub fn unknown<'a>(&self, entry: &Entry, known: impl IntoIterator<Item = &'a str> + Clone) -> FileError {
        self.error(entry.name, format!("There is no field called `{}`. {}", entry.name, remedy(entry.name, known)))
    }

    /// Reads a part, with or without `Some(…)` round it.
    pub fn parse<'a, T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, FileError> {
        self.parse_seed(unwrapped(part), std::marker::PhantomData)
    }

    /// The items of a list.
    pub fn items<'a>(&self, part: &'a str) -> Result<Vec<&'a str>, FileError> {
        Ok(self.parse::<Vec<&RawValue>>(part)?.into_iter().map(|item| item.trim().get_ron()).collect())
    }

    /// The fields of a struct, which may be led by its `name`. Those that are `None` are left out.
    pub fn entries<'a>(&self, part: &'a str, name: &'static str) -> Result<Vec<Entry<'a>>, FileError> {
        let mut entries = self.all_entries(part, name)?;
        entries.retain(|entry| entry.value != "None");
        Ok(entries)
    }

    /// The fields of a struct, with those that are `None`.
    pub fn all_entries<'a>(&self, part: &'a str, name: &'static str) -> Result<Vec<Entry<'a>>, FileError> {
        let entries = self.parse_seed(unwrapped(part), Entries(name))?;
        let mut seen = HashSet::new();
        match entries.iter().find(|entry| !seen.insert(entry.name.to_ascii_lowercase())) {
            Some(entry) => {
                Err(self.error(entry.name, format!("The field `{}` is given twice. Remove one.", entry.name)))
            }
            None => Ok(entries),
        }
    }

    /// Sets the field that an entry names. `Ok(false)` if there is no such field.
    pub fn set_field<T>(&self, fields: &[Field<T>], owner: &mut T, entry: &Entry) -> Result<bool, FileError> {
        let Some(field) = fields.iter().find(|field| entry.is(field.name)) else {
            return Ok(false);
        };
        let value = self.value(entry, field.kind)?;
        field.set(owner, value).map(|()| true).map_err(|error| self.error(entry.value, error.to_string()))
    }

    /// An entry's value, in any letter case. A number may still be out of its range.
    pub fn value(&self, entry: &Entry, kind: FieldKind) -> Result<Value, FileError> {
        let text = unwrapped(entry.value);
        let value = match kind {
            FieldKind::Flag => text.to_ascii_lowercase().parse().ok().map(Value::Flag),
            FieldKind::Choice(names) => names
                .iter()
                .find(|name| name.eq_ignore_ascii_case(text.trim_matches('"')))
                .map(|name| Value::Choice(name)),
            _ => self.parse(text).ok().map(Value::Number),
        };
        value.ok_or_else(|| self.error(text, format!("`{}` cannot be {text}. Use {kind}.", entry.name)))
    }

    pub fn flag(&self, entry: &Entry) -> Result<bool, FileError> {
        Ok(self.value(entry, FieldKind::Flag)? == Value::Flag(true))
    }

    /// A rule such as `("Pine*", 1.5)`.
    pub fn proximity(&self, entry: &Entry) -> Result<Proximity, FileError> {
        let (text, most) = (unwrapped(entry.value), Proximity::MOST_METRES);
        let rule = self.parse::<Proximity>(text).ok().filter(|rule| (0.0..=most).contains(&rule.metres));
        let remedy = format!("Use a name and up to {most} metres, like `(\"Pine*\", 1.5)`.");
        rule.ok_or_else(|| self.error(text, format!("`{}` cannot be {text}. {remedy}", entry.name)))
    }

    /// Sets every field that a struct gives. An unknown one is an error.
    pub fn set_fields<T>(
        &self,
        fields: &[Field<T>],
        owner: &mut T,
        part: &str,
        name: &'static str,
    ) -> Result<(), FileError> {
        for entry in self.entries(part, name)? {
            if !self.set_field(fields, owner, &entry)? {
                return Err(self.unknown(&entry, fields.iter().map(|field| field.name)));
            }
        }
        Ok(())
    }

    /// Refuses a format `version` that is newer than `supported`.
    pub fn check_version(&self, entries: &[Entry], supported: u32) -> Result<(), FileError> {
        let Some(entry) = entries.iter().find(|entry| entry.is("version")) else {
            return Ok(());
        };
        match self.parse::<u32>(entry.value) {
            Ok(version) if (1..=supported).contains(&version) => Ok(()),
            Ok(version) if version > supported => Err(self.error(
                entry.value,
                format!(
                    "This is version {version} of the format, and this Dragger reads up to {supported}. Update Dragger."
                ),
            )),
            _ => Err(self.error(entry.value, format!("`version` cannot be {}. Use {supported}.", entry.value))),
        }
    }

    fn parse_seed<'a, S: DeserializeSeed<'a>>(&self, part: &'a str, seed: S) -> Result<S::Value, FileError> {
        let options = options();
        let read = || -> ron::error::SpannedResult<S::Value> {
            let mut reader = ron::Deserializer::from_str_with_options(part, &options)?;
            let value = seed.deserialize(Lenient::new(&mut reader)).map_err(|error| reader.span_error(error))?;
            reader.end().map_err(|error| reader.span_error(error))?;
            Ok(value)
        };
        read().map_err(|error| {
            let line = self.line(part) + error.span.end.line.saturating_sub(1);
            let message =
                explain(&error.code, part.lines().nth(error.span.end.line.saturating_sub(1)).unwrap_or_default());
            FileError { line: Some(line), ..FileError::new(&self.path, message) }
        })
    }
}

/// How files are read and written. ron counts about two levels for each bracket.
pub fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(2 * DEEPEST)
}

fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

fn unwrapped(part: &str) -> &str {
    let inner = part.strip_prefix("Some").and_then(|rest| rest.trim_start().strip_prefix('(')?.strip_suffix(')'));
    inner.map_or(part, |inner| {
        RawValue::from_ron(inner).map_or(inner.trim().trim_end_matches(','), |raw| raw.trim().get_ron())
    })
}

fn check_size(path: &Path, bytes: usize) -> Result<(), FileError> {
    let too_large = || FileError::new(path, format!("The file is over the limit of {} MiB. Split it.", LARGEST >> 20));
    (bytes as u64 <= LARGEST).then_some(()).ok_or_else(too_large)
}
