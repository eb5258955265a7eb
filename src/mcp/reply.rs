//! What a tool says, kept small however large the level is.

use dragger_core::Bounds;
use dragger_test::Error;
use dragger_test::internal::rounded;
use glam::DVec3;

const PAGE: usize = 40;
const LONGEST_NAME: usize = 120;
const LONGEST_TEXT: usize = 16_000;

#[derive(Default)]
pub struct Reply {
    pub lines: Vec<String>,
    pub png: Option<Vec<u8>>,
}

impl Reply {
    pub fn of(line: impl Into<String>) -> Self {
        Self { lines: vec![line.into()], png: None }
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn text(&self) -> String {
        shortened(&self.lines.join("\n"), LONGEST_TEXT)
    }
}

/// Part of a long list.
pub struct Page<'a, T> {
    pub items: &'a [T],
    /// It says how to get the next part, if there is one.
    pub footer: Option<String>,
}

/// Pages are counted from 1.
pub fn page_of<T>(items: &[T], page: Option<usize>) -> Result<Page<'_, T>, Error> {
    let (page, pages) = (page.unwrap_or(1), items.len().div_ceil(PAGE).max(1));
    if !(1..=pages).contains(&page) {
        return Err(Error::unusable(format!("There is no page {page}. The pages go from 1 to {pages}.")));
    }
    let footer =
        (page < pages).then(|| format!("This is page {page} of {pages}. Give `page: {}` for the next.", page + 1));
    Ok(Page { items: items.chunks(PAGE).nth(page - 1).unwrap_or_default(), footer })
}

fn shortened(text: &str, most: usize) -> String {
    let end = text.floor_char_boundary(most);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// A name from the project, as a JSON string, so that nothing in it can pass for a line of the reply.
pub fn quoted(name: &str) -> String {
    serde_json::Value::from(shortened(name, LONGEST_NAME)).to_string()
}

/// The first few of some texts, and how many more there are.
pub fn some_of(texts: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = texts.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    texts.take(most).chain(more).collect::<Vec<String>>().join(", ")
}

/// Each name with how often it comes, the commonest first.
pub fn tally<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    some_of(counts.into_iter().map(|(name, count)| format!("{count} × {}", quoted(name))), 10)
}

pub fn size(size: DVec3) -> String {
    let DVec3 { x, y, z } = rounded(size, 2);
    format!("{x} × {y} × {z}")
}

pub fn position(point: DVec3) -> String {
    let DVec3 { x, y, z } = rounded(point, 2);
    format!("({x}, {y}, {z})")
}

/// The ground that a box covers.
pub fn extent(bounds: &Bounds) -> String {
    let [min, max] = [bounds.min, bounds.max].map(|corner| rounded(corner, 1));
    if bounds.is_empty() { "nowhere".to_owned() } else { format!("x {} to {}, z {} to {}", min.x, max.x, min.z, max.z) }
}
