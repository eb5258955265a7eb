//! Refuses a text that is past a limit in one pass over its bytes, before any of it is parsed.

use super::{Document, FileError};

pub(super) const DEEPEST: usize = 32;
/// This keeps a file of empty items from filling the memory.
const LONGEST_LIST: usize = 4_000_000;

/// The most items in a field's list, and in the lists inside that.
pub struct ListLimit {
    pub field: &'static str,
    pub most: usize,
    pub message: String,
}

impl ListLimit {
    /// With the usual message.
    pub fn of(field: &'static str, most: usize) -> Self {
        Self { field, most, message: format!("There can be at most {most} {field} in a list. Remove some.") }
    }
}

struct Open<'a> {
    is_list: bool,
    limit: Option<&'a ListLimit>,
    items: usize,
}

impl Document {
    /// What is not RON is left for the parser to report.
    pub fn check_limits(&self, limits: &[ListLimit]) -> Result<(), FileError> {
        let (text, bytes) = (self.text(), self.text().as_bytes());
        let refuse = |at: usize, message: String| Err(self.error(&text[text.floor_char_boundary(at)..], message));
        let mut open: Vec<Open> = Vec::new();
        let (mut at, mut word, mut field, mut starts_item) = (0, "", "", false);
        while at < bytes.len() {
            let (start, byte) = (at, bytes[at]);
            at = token_end(text, start);
            if matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'/') {
                continue;
            }
            if starts_item
                && byte != b']'
                && let Some(Open { is_list: true, limit, items }) = open.last_mut()
            {
                *items += 1;
                match limit {
                    Some(limit) if *items > limit.most => return refuse(start, limit.message.clone()),
                    _ if *items > LONGEST_LIST => {
                        return refuse(start, format!("A list can have at most {LONGEST_LIST} items. Split it."));
                    }
                    _ => {}
                }
            }
            starts_item = matches!(byte, b'[' | b',');
            match byte {
                b'(' | b'[' | b'{' if open.len() > DEEPEST => return refuse(start, too_deep()),
                b'(' | b'[' | b'{' => {
                    let limit = match open.last() {
                        Some(outer) if outer.is_list => outer.limit.filter(|_| byte == b'['),
                        _ => limits.iter().find(|limit| limit.field.eq_ignore_ascii_case(field)),
                    };
                    open.push(Open { is_list: byte == b'[', limit, items: 0 });
                    field = if byte == b'(' { field } else { "" };
                }
                b')' | b']' | b'}' => _ = open.pop(),
                b':' => field = word,
                b',' => field = "",
                b'a'..=b'z' | b'A'..=b'Z' => word = &text[start..at],
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn too_deep() -> String {
    format!("Brackets are nested more than {DEEPEST} deep. Flatten them.")
}

/// The end of the word, the string or the comment at `start`, or else of its byte.
fn token_end(text: &str, start: usize) -> usize {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    let after = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |found| from + found + end.len());
    match bytes[start] {
        quote @ (b'"' | b'\'') => {
            while at < bytes.len() && bytes[at] != quote {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        b'/' if bytes.get(at) == Some(&b'/') => after(at, "\n"),
        b'/' if bytes.get(at) == Some(&b'*') => {
            let mut depth = 1;
            at += 1;
            while at < bytes.len() && depth > 0 {
                let change = i32::from(bytes[at..].starts_with(b"/*")) - i32::from(bytes[at..].starts_with(b"*/"));
                (depth, at) = (depth + change, at + 1 + change.unsigned_abs() as usize);
            }
            at
        }
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => {
            while at < bytes.len() && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.') {
                at += 1;
            }
            if !matches!(&text[start..at], "r" | "br") {
                return at;
            }
            let hashes = bytes[at..].iter().take_while(|&&byte| byte == b'#').count();
            let is_raw = bytes.get(at + hashes) == Some(&b'"');
            if is_raw { after(at + hashes + 1, &format!("\"{}", "#".repeat(hashes))) } else { at }
        }
        _ => at,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lists_own_items_count() {
        let line = |text: &str| {
            let limit = ListLimit { field: "rows", most: 2, message: String::new() };
            Document::new("a".as_ref(), text).check_limits(&[limit]).err().and_then(|error| error.line)
        };
        for fits in [
            "(rows: [1, 2,], other: [1, 2, 3])",
            "(rows: [(1, 2, 3), (inner: [1, 2, 3])])",
            r##"(rows: [",\",é,", r#",",,"#])"##,
            "(rows: [',', /* , /* , */ , */ 2 // ,,\n])",
            "\"\\",
        ] {
            assert_eq!(line(fits), None, "{fits}");
        }
        for over in ["(ROWS: [1, 2,\n3])", "(rows: Some([[1],\n[1, 2, 3]]))"] {
            assert_eq!(line(over), Some(2), "{over}");
        }
    }
}
