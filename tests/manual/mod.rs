//! The manual: its links, its examples and its generated reference.

mod examples;
mod links;
mod reference;

use crate::support::{contents, repository};
use pulldown_cmark::{Event, Options, Parser};
use std::path::PathBuf;

struct Page {
    /// From the repository.
    path: PathBuf,
    text: String,
}

impl Page {
    fn events(&self) -> impl Iterator<Item = Event<'_>> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }
}

/// The files of one type beneath a folder of the repository, from the repository.
fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = contents(&repository().join(folder)).into_iter().map(|(path, _)| path);
    let wanted = all.filter(|path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| path.strip_prefix(repository()).unwrap().to_owned()).collect()
}

fn read(path: impl AsRef<std::path::Path>) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

fn pages() -> Vec<Page> {
    let paths = files("docs", "md").into_iter().chain(["README.md".into(), "CHANGELOG.md".into()]);
    paths.map(|path| Page { text: read(&path), path }).collect()
}
