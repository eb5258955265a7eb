//! A report replaces only a report of its own kind.

use dragger_fyrox::internal::Document;
use dragger_test::Error;
use std::path::Path;

/// Refuses a path that has a file with something in it, unless one of its lines starts with `mark`.
pub fn check_replaceable(path: &Path, kind: &str, mark: &str) -> Result<(), Error> {
    let is_alike = |file: Document| {
        file.text().trim().is_empty() || file.text().lines().any(|line| line.replace(' ', "").starts_with(mark))
    };
    if path.is_file() && !Document::read(path).is_ok_and(is_alike) {
        let path = path.display();
        return Err(Error::unusable(format!("{path}: This is not {kind}, so it is not replaced. Name another file.")));
    }
    Ok(())
}
