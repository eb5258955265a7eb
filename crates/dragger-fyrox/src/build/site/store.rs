//! A site's save: what is in it, and when it is written.

use crate::build::BuildMode;
use crate::build::protocol::{PieceId, Purses, Roster};
use crate::build::world::save::{SavedBuild, read_save_if_any, write_save};
use crate::files::FileError;
use fyrox::scene::Scene;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// A change is saved after so many seconds, and one more for so many pieces, so that saving never takes most of a game's time.
const DELAY: f64 = 0.5;
const PIECES_TO_A_SECOND: f64 = 2000.0;

/// What a [`BuildSite`](super::BuildSite) saves. [`read_save`](crate::build::read_save) reads it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SavedSite {
    version: Version,
    /// Tells one writing of the file from another.
    #[serde(default)]
    stamp: u64,
    #[serde(default)]
    pub(super) purses: Purses,
    #[serde(default)]
    pub(super) roster: Roster,
    /// The pieces.
    pub built: SavedBuild<()>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let problem =
            || format!("This is version {version} of a site's save, and this game reads {VERSION}. Update the game.");
        (version == VERSION).then_some(Self).ok_or_else(problem)
    }
}

impl SavedSite {
    pub(super) fn new(built: SavedBuild<()>, purses: Purses, roster: Roster) -> Self {
        Self { version: Version, stamp: PieceId::random().0, purses, roster, built }
    }

    /// Without the scene, pieces are saved where their last edits left them.
    pub(super) fn of(build: &BuildMode, scene: Option<&Scene>, roster: Roster) -> Self {
        let building = build.building();
        let built = scene.map_or_else(|| building.save_as_edited(), |scene| building.save(&scene.graph));
        Self::new(built, build.authority().cost().map(|cost| cost.purses.clone()).unwrap_or_default(), roster)
    }

    /// The pieces and the purses, without the players' keys.
    #[doc(hidden)]
    pub fn without_keys(build: &BuildMode, scene: &Scene) -> Self {
        Self::of(build, Some(scene), Roster::default())
    }

    /// Gives a build mode its purses, and returns its pieces.
    #[doc(hidden)]
    pub fn hand_over(self, build: &mut BuildMode) -> SavedBuild<()> {
        if let Some(cost) = build.authority_mut().cost_mut() {
            cost.purses = self.purses;
        }
        self.built
    }

    /// How much of a resource a player has.
    pub fn balance(&self, player: &str, resource: &str) -> i64 {
        self.purses.get(player).and_then(|purse| purse.get(resource)).copied().unwrap_or_default()
    }
}

pub struct Store {
    path: PathBuf,
    /// Of the save that this world was loaded from, or last written to. No other is overwritten.
    stamp: Option<u64>,
    /// The seconds since the oldest change that has not been saved.
    unsaved_for: Option<f64>,
}

impl Store {
    /// A store, and what is in it.
    pub fn open(path: PathBuf) -> Result<(Self, Option<SavedSite>), FileError> {
        let saved: Option<SavedSite> = read_save_if_any(&path)?;
        Ok((Self { path, stamp: saved.as_ref().map(|saved| saved.stamp), unsaved_for: None }, saved))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn note_a_change(&mut self) {
        self.unsaved_for.get_or_insert(0.0);
    }

    pub fn has_changes(&self) -> bool {
        self.unsaved_for.is_some()
    }

    /// Lets time pass, and says whether a world of so many pieces is now to be saved.
    pub fn is_due(&mut self, seconds: f64, pieces: usize) -> bool {
        self.unsaved_for = self.unsaved_for.map(|so_far| so_far + seconds);
        self.unsaved_for.is_some_and(|so_far| so_far >= DELAY + pieces as f64 / PIECES_TO_A_SECOND)
    }

    /// If something else has written the file since, both worlds are kept: this one goes to a file beside it, and `Ok` says so.
    pub fn write(&mut self, saved: &SavedSite) -> Result<Option<String>, FileError> {
        let is_own = read_save_if_any::<SavedSite>(&self.path)
            .is_ok_and(|stored| stored.is_none_or(|stored| Some(stored.stamp) == self.stamp));
        let news = (!is_own).then(|| {
            let (taken, stem) = (self.path.clone(), self.path.file_stem().unwrap_or_default().to_string_lossy());
            self.path = taken.with_file_name(format!("{stem}-{:08x}.ron", saved.stamp as u32));
            format!("Something else has changed {}. This game now saves to {}", taken.display(), self.path.display())
        });
        // After a failure it waits as long again.
        self.unsaved_for = Some(0.0);
        write_save(&self.path, saved)?;
        (self.stamp, self.unsaved_for) = (Some(saved.stamp), None);
        Ok(news)
    }
}
