//! Puts changed values into a file's text, and leaves the rest as it was typed.

use super::Preferences;
use crate::files::{Document, Entry, FileError};
use crate::input::Action;
use dragger_core::{Preset, Settings};
use std::ops::Range;

/// A list. An entry that has not changed keeps its text.
fn list_text<T: PartialEq + ToString>(
    document: &Document,
    name: &str,
    old: &[T],
    new: &[T],
) -> Result<String, FileError> {
    let entries = document.entries(document.text(), "Preferences")?;
    let texts =
        entries.iter().find(|entry| entry.is(name)).map_or(Ok(Vec::new()), |entry| document.items(entry.value))?;
    let line = |item: &T| {
        let kept = old.iter().zip(&texts).find(|(old, _)| *old == item).map(|(_, text)| text.trim().to_owned());
        format!("        {},\n", kept.unwrap_or_else(|| item.to_string()))
    };
    Ok(format!("[\n{}    ]", new.iter().map(line).collect::<String>()))
}

/// The document's text with another preset.
pub fn with_preset(document: &Document, old: Preset, new: Preset) -> Result<String, FileError> {
    let value = (old != new).then(|| ("preset", format!("{new:?}")));
    with_values(document, "Preferences", value.as_slice(), 1)
}

/// The document's text with the changed values put in.
pub fn rewrite(document: &Document, old: &Preferences, new: &Preferences) -> Result<String, FileError> {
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
        values.push(("models", list_text(document, "models", &old.models, &new.models)?));
    }
    if old.palettes != new.palettes {
        values.push(("palettes", list_text(document, "palettes", &old.palettes, &new.palettes)?));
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
