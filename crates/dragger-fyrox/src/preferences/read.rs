//! From a file's text to preferences.

use super::{Palette, Preferences, VERSION, former_names};
use crate::files::{Document, Entry, FileError};
use crate::input::Action;
use crate::scene::models::ModelProfile;
use dragger_core::{Overlap, Preset, Profile, Settings};

pub fn read(document: &Document) -> Result<(Preferences, Vec<FileError>), FileError> {
    document.check_limits(&Palette::limits())?;
    let mut entries = document.entries(document.text(), "Preferences")?;
    document.check_version(&entries, VERSION)?;
    let named = entries.extract_if(.., |entry| entry.is("preset")).next();
    let mut preferences = named
        .map(|entry| read_preset(document, entry.value))
        .transpose()?
        .map_or_else(Preferences::default, Preferences::from);
    let usual = preferences.settings.overlap;
    let warnings = read_entries(document, entries, usual, &mut preferences)?;
    Ok((preferences, warnings))
}

/// A preset by its name, in any letter case. `Default` is `Dress`.
pub fn read_preset(document: &Document, text: &str) -> Result<Preset, FileError> {
    let name = text.trim_start_matches("Some(").trim_end_matches(')').trim().trim_matches('"');
    let is_named = |preset: &&Preset| format!("{preset:?}").eq_ignore_ascii_case(name);
    match Preset::ALL.iter().find(is_named) {
        Some(preset) => Ok(*preset),
        None if ["Default", "None"].iter().any(|default| default.eq_ignore_ascii_case(name)) => Ok(Preset::default()),
        None => document.parse(text),
    }
}

/// Sets what the entries give, and returns a warning for each unknown one. `usual` is the overlap that the file starts from.
pub fn read_entries(
    document: &Document,
    mut entries: Vec<Entry>,
    usual: Overlap,
    preferences: &mut Preferences,
) -> Result<Vec<FileError>, FileError> {
    former_names::read(document, &mut entries, usual, &mut preferences.settings)?;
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
        } else if entry.is("palettes") {
            let items = document.items(entry.value)?.into_iter();
            preferences.palettes =
                items.map(|item| Palette::read(document, item, &mut warnings)).collect::<Result<_, _>>()?;
        } else if !entry.is("version") && !document.set_field(Settings::FIELDS, &mut preferences.settings, &entry)? {
            warnings.push(document.unknown(
                &entry,
                Settings::FIELDS.iter().map(|field| field.name).chain(["keys", "models", "palettes", "version"]),
            ));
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
