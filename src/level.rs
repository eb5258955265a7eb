//! Opening a level with no window, to look at it.

use crate::Game;
use crate::project::locate;
use dragger_fyrox::PreferencesFile;
use dragger_fyrox::internal::has_type;
use dragger_test::{Driver, Error, Harness, Host, Scenario};
use std::path::Path;

/// A scene is opened with its project's preferences, and a scenario with its own settings.
pub fn load(file: &Path, allow_missing: bool) -> Result<Scenario, Error> {
    if !has_type(file, &["rgs"]) {
        return Ok(Scenario::load(file)?.for_audit(allow_missing, false));
    }
    let (project, scene) = locate(file)?;
    let (preferences, warnings) = PreferencesFile::in_project(&project).load()?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let (project, scene) = (project.to_string_lossy(), scene.to_string_lossy());
    let text =
        format!("(project: {project:?}, scene: {scene:?}, camera: (eye: (0, 5, 10), target: (0, 0, 0)), steps: [])");
    Ok(Scenario::parse(&text)?.with_preferences(preferences).for_audit(allow_missing, true))
}

/// Fyrox writes beside what it loads, so the level is opened in a temporary copy, which is the working directory meanwhile.
pub fn visit<T: Send>(
    scenario: Scenario,
    game: Game,
    look: impl FnOnce(&mut Driver) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    // The editor knows a game's scripts without running them.
    let host = if game.is_some() { Host::Editor } else { Host::Game };
    visit_with(Harness::new(host, scenario).without_dragger().with_game(game), look)
}

/// The same on any harness.
pub fn visit_with<T: Send>(
    harness: Harness,
    look: impl FnOnce(&mut Driver) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let no_folder = |error: std::io::Error| {
        Error::unusable(format!("A temporary folder cannot be used: {error}. Set TMPDIR to one."))
    };
    let (home, sandbox) = (std::env::current_dir().map_err(no_folder)?, tempfile::tempdir().map_err(no_folder)?);
    std::env::set_current_dir(sandbox.path()).map_err(no_folder)?;
    let mut seen = None;
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        harness.run_here(false, &mut |_| {}, |driver| look(driver).map(|result| seen = Some(result)))
    }));
    std::env::set_current_dir(home).map_err(no_folder)?;
    outcome.unwrap_or(Ok(()))?;
    seen.ok_or_else(|| Error::unusable("Fyrox cannot load this level. Check that it opens in the editor."))
}
