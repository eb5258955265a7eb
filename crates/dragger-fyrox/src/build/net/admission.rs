//! Whose a name is. A guest has one secret, from which comes a key for each world. The first key to use a name keeps it.

use super::wire::{Key, hash};
use crate::build::{BuildMode, Roster};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use renet_netcode::generate_random_bytes;
use std::io::{self, Write};
use std::path::Path;

const MOST_LETTERS: usize = 32;
const MOST_NAMES: usize = 10_000;

pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || " -_.'".contains(letter);
    let is_a_name =
        (1..=MOST_LETTERS).contains(&name.chars().count()) && name.chars().all(is_plain) && name.trim() == name;
    is_a_name
        .then_some(())
        .ok_or_else(|| format!("A name has 1 to {MOST_LETTERS} letters, digits and spaces. Choose another"))
}

/// Names that differ only in case or spacing are one name.
fn folded(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect()
}

impl Roster {
    /// Lets a key have a name, and says whether that is new.
    pub(super) fn admit<D: Clone + Default + 'static>(
        &mut self,
        name: &str,
        key: &Key,
        build: &BuildMode<D>,
    ) -> Result<bool, String> {
        check_name(name)?;
        let (hashed, wanted) = (STANDARD.encode(hash(&[key])), folded(name));
        let is_the_hosts = build.player().name.as_deref().is_some_and(|own| folded(own) == wanted);
        if self.keys.get(name) == Some(&hashed) && !is_the_hosts {
            return Ok(false);
        }
        let purses = build.authority().cost().into_iter().flat_map(|cost| cost.purses.keys());
        let owners = build.building().pieces.values().filter_map(|built| built.piece.owner.as_ref());
        let known: std::collections::BTreeSet<&String> = self.keys.keys().chain(purses).chain(owners).collect();
        if is_the_hosts || known.into_iter().any(|other| folded(other) == wanted) {
            return Err(format!("The name {name} is another player's. Choose another"));
        } else if self.keys.len() >= MOST_NAMES {
            return Err(format!("This world has had {MOST_NAMES} players, and takes no new ones"));
        }
        self.keys.insert(name.to_owned(), hashed);
        Ok(true)
    }
}

/// The secret in a file, which is made if it is not there. Only its owner can read a new one.
pub fn secret(path: &Path) -> io::Result<String> {
    let explain = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("{} cannot be read or made: {error}. It keeps the player's name theirs", path.display()),
        )
    };
    if !path.exists() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::NamedTempFile::new_in(folder).map_err(explain)?;
        file.write_all(STANDARD.encode(generate_random_bytes::<32>()).as_bytes()).map_err(explain)?;
        file.as_file().sync_all().map_err(explain)?;
        // Another game may have made it meanwhile.
        _ = file.persist_noclobber(path);
    }
    let text = std::fs::read_to_string(path).map_err(explain)?;
    let secret = text.trim_start_matches('\u{feff}').trim();
    (secret.len() >= 16).then(|| secret.to_owned()).ok_or_else(|| explain(io::Error::other("it is too short")))
}
