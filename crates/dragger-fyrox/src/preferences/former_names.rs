//! The settings that version 1 of the files names otherwise.

use crate::files::{Document, Entry, FileError};
use dragger_core::{Overlap, Settings};

/// Each name, and the settings that it now stands for.
const FORMER: &[(&str, &[&str])] = &[
    ("vary_spin", &["stamp_spin", "brush_spin"]),
    ("vary_scale", &["stamp_scale", "brush_scale"]),
    ("vary_tilt", &["brush_tilt"]),
    ("row_spacing", &["stamp_spacing", "path_spacing"]),
    ("number_assets", &[]),
];

/// Takes those entries out and applies them, so that today's names, which are read afterwards, outrank them.
pub fn read(
    document: &Document,
    entries: &mut Vec<Entry>,
    usual: Overlap,
    settings: &mut Settings,
) -> Result<(), FileError> {
    let mut take = |name: &str| entries.extract_if(.., |entry| entry.is(name)).next();
    for (former, names) in FORMER {
        let Some(entry) = take(former) else { continue };
        for field in Settings::FIELDS.iter().filter(|field| names.contains(&field.name)) {
            let value = document.value(&entry, field.kind)?;
            let refusal = || document.error(entry.value, format!("`{former}` cannot be {value}. Use {}.", field.kind));
            field.set(settings, value).map_err(|_| refusal())?;
        }
    }

    let mut flag = |name: &str| take(name).map(|entry| document.flag(&entry)).transpose();
    let (refuses, warns) = (flag("avoid_overlap")?, flag("keep_clear")?);
    let is_refused = settings.overlap == Overlap::Refuse;
    let was_warned = if is_refused { usual } else { settings.overlap } != Overlap::Allow;
    settings.overlap = match (refuses.unwrap_or(is_refused), warns.unwrap_or(was_warned)) {
        (true, _) => Overlap::Refuse,
        (false, true) => Overlap::Warn,
        (false, false) => Overlap::Allow,
    };
    Ok(())
}
