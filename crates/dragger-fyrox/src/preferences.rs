use crate::keys::{Action, Keys};
use crate::models::ModelProfile;
use crate::text::{Document, Entry, FileError, write_atomically};
use dragger_core::{Profile, Settings};
use std::ops::Range;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

/// A project's settings and keys.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// How drags behave.
    pub settings: Settings,
    /// What the keys do.
    pub keys: Keys,
    /// Profiles for models, by their paths. Give them to [`SceneIndex::set_model_profiles`](crate::SceneIndex::set_model_profiles).
    pub models: Vec<ModelProfile>,
}

impl From<Settings> for Preferences {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

/// The RON file that preferences are kept in.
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
    /// A file that cannot be read is an error, and is left alone.
    pub fn save(&self, preferences: &Preferences) -> Result<(), FileError> {
        let document = self.document()?;
        let (old, _) = read(&document)?;
        if old == *preferences {
            return Ok(());
        }
        let text = rewrite(&document, &old, preferences)?;
        write_atomically(&self.path, text.as_bytes()).map_err(|error| {
            FileError::new(
                &self.path,
                format!("The preferences cannot be saved: {error}. Make the file and its folder writable."),
            )
        })
    }

    fn document(&self) -> Result<Document, FileError> {
        let missing = self.path.try_exists().is_ok_and(|exists| !exists);
        let document = if missing { Document::new(&self.path, "") } else { Document::read(&self.path)? };
        if !document.is_blank() {
            return Ok(document);
        }
        let comments =
            if document.text().trim().is_empty() { String::new() } else { format!("{}\n", document.text().trim_end()) };
        Ok(Document::new(&self.path, format!("{comments}(\n    version: {VERSION},\n)\n")))
    }
}

fn read(document: &Document) -> Result<(Preferences, Vec<FileError>), FileError> {
    let mut preferences = Preferences::default();
    let entries = document.entries(document.text(), "Preferences")?;
    document.check_version(&entries, VERSION)?;
    let warnings = read_entries(document, entries, &mut preferences)?;
    Ok((preferences, warnings))
}

/// Sets what the entries give, and returns a warning for each unknown one.
pub fn read_entries(
    document: &Document,
    entries: Vec<Entry>,
    preferences: &mut Preferences,
) -> Result<Vec<FileError>, FileError> {
    let mut warnings = Vec::new();
    for entry in entries {
        if entry.is("keys") {
            for entry in document.entries(entry.value, "Keys")? {
                match Action::ALL.iter().find(|action| entry.is(action.name())) {
                    Some(&action) => {
                        let key = document.parse::<String>(entry.value)?.parse();
                        preferences
                            .keys
                            .set(action, key.map_err(|error| document.error(entry.value, format!("{error}")))?);
                    }
                    None => warnings.push(document.unknown(&entry, Action::ALL.iter().map(|action| action.name()))),
                }
            }
        } else if entry.is("models") {
            let items = document.items(entry.value)?.into_iter();
            preferences.models =
                items.map(|item| read_model(document, item, &mut warnings)).collect::<Result<_, _>>()?;
        } else if !entry.is("version") && !document.set_field(Settings::FIELDS, &mut preferences.settings, &entry)? {
            warnings.push(
                document.unknown(
                    &entry,
                    Settings::FIELDS.iter().map(|field| field.name).chain(["keys", "models", "version"]),
                ),
            );
        }
    }
    Ok(warnings)
}

fn read_model(document: &Document, item: &str, warnings: &mut Vec<FileError>) -> Result<ModelProfile, FileError> {
    let (mut pattern, mut profile) = (None, Profile::default());
    for entry in document.entries(item, "Model")? {
        if entry.is("pattern") {
            pattern = Some(document.parse::<String>(entry.value)?);
        } else if !document.set_field(Profile::FIELDS, &mut profile, &entry)? {
            warnings.push(document.unknown(&entry, Profile::FIELDS.iter().map(|field| field.name).chain(["pattern"])));
        }
    }
    let missing = || document.error(item, "This entry names no model. Add a field like `pattern: \"floor_*\"`.");
    Ok(ModelProfile::new(pattern.ok_or_else(missing)?, profile))
}

/// The `models` list. An entry that has not changed keeps its text.
fn models_text(document: &Document, old: &[ModelProfile], new: &[ModelProfile]) -> Result<String, FileError> {
    let entries = document.entries(document.text(), "Preferences")?;
    let texts =
        entries.iter().find(|entry| entry.is("models")).map_or(Ok(Vec::new()), |entry| document.items(entry.value))?;
    let line = |model: &ModelProfile| {
        let kept = old.iter().zip(&texts).find(|(old, _)| *old == model).map(|(_, text)| text.trim().to_owned());
        format!("        {},\n", kept.unwrap_or_else(|| model.to_string()))
    };
    Ok(format!("[\n{}    ]", new.iter().map(line).collect::<String>()))
}

/// The document's text with the changed values put in.
fn rewrite(document: &Document, old: &Preferences, new: &Preferences) -> Result<String, FileError> {
    let changed = Settings::FIELDS.iter().filter(|field| field.get(&old.settings) != field.get(&new.settings));
    let mut values: Vec<(&str, String)> =
        changed.filter_map(|field| Some((field.name, field.get(&new.settings)?.to_string()))).collect();

    let rebound = Action::ALL.iter().filter(|&&action| old.keys.get(action) != new.keys.get(action));
    let keys: Vec<(&str, String)> =
        rebound.map(|&action| (action.name(), format!("\"{}\"", new.keys.get(action)))).collect();
    if !keys.is_empty() {
        let entries = document.entries(document.text(), "Preferences")?;
        let block = Document::new(
            document.path(),
            entries.iter().find(|entry| entry.is("keys")).map_or("()", |entry| entry.value),
        );
        values.push(("keys", with_values(&block, "Keys", &keys, 2)?));
    }
    if old.models != new.models {
        values.push(("models", models_text(document, &old.models, &new.models)?));
    }
    with_values(document, "Preferences", &values, 1)
}

/// A struct's text, with each value in its field's place or else after the last field.
fn with_values(
    document: &Document,
    name: &'static str,
    values: &[(&str, String)],
    depth: usize,
) -> Result<String, FileError> {
    let entries: Vec<Entry> = document.all_entries(document.text(), name)?;
    let newline = if document.text().contains("\r\n") { "\r\n" } else { "\n" };
    let (indent, outer) = ("    ".repeat(depth), "    ".repeat(depth - 1));
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut added: Vec<String> = Vec::new();
    for (name, value) in values {
        match entries.iter().find(|entry| entry.is(name)) {
            Some(entry) => edits.push((document.span(entry.value), value.clone())),
            None => added.push(format!("{name}: {value},")),
        }
    }
    if !added.is_empty() {
        let text = document.text();
        let lines: String = added.iter().map(|line| format!("{indent}{line}{newline}")).collect();
        let close = closing_bracket(document, entries.last());
        let line_start = text[..close].trim_end_matches([' ', '\t']).len();
        let on_own_line = text[..line_start].ends_with('\n');
        edits.push((line_start..close, format!("{}{lines}{outer}", if on_own_line { "" } else { newline })));
        if let Some(end) = entries
            .last()
            .map(|last| document.span(last.value).end)
            .filter(|&end| !code_of(&text[end..]).starts_with(','))
        {
            edits.insert(edits.len() - 1, (end..end, ",".to_owned()));
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    let mut text = document.text().to_owned();
    edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
    Ok(text)
}

/// Where the bracket that closes the struct is.
fn closing_bracket(document: &Document, last: Option<&Entry>) -> usize {
    let text = document.text();
    let mut rest = code_of(&text[last.map_or(0, |entry| document.span(entry.value).end)..]);
    let mut in_attribute = false;
    while let Some(next) = rest.chars().next().filter(|&next| next != ')' || in_attribute) {
        in_attribute = (in_attribute || next == '[') && next != ']';
        rest = code_of(&rest[next.len_utf8()..]);
    }
    text.len() - rest.len()
}

/// The text after any leading white space and comments.
fn code_of(mut text: &str) -> &str {
    let mut depth = 0_usize;
    loop {
        text = text.trim_start();
        text = if let Some(rest) = text.strip_prefix("/*") {
            depth += 1;
            rest
        } else if depth > 0 && !text.is_empty() {
            text.strip_prefix("*/").inspect(|_| depth -= 1).unwrap_or_else(|| &text[text.ceil_char_boundary(1)..])
        } else if text.starts_with("//") {
            text.split_once('\n').map_or("", |(_, rest)| rest)
        } else {
            return text;
        };
    }
}
