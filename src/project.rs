use dragger_fyrox::PreferencesFile;
use dragger_fyrox::internal::has_type;
use dragger_test::Error;
use std::path::{Component, Path, PathBuf};

/// A scene's project folder, and the scene's path in it.
pub fn locate(scene: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let unusable = |cause: String| Error::unusable(format!("{}: {cause}", scene.display()));
    let real = scene
        .canonicalize()
        .map_err(|error| unusable(format!("The scene cannot be opened: {error}. Check its path.")))?;
    if !real.is_file() || !has_type(&real, &["rgs"]) {
        return Err(unusable("This is not a Fyrox scene. Name a .rgs file.".to_owned()));
    }
    // As it was typed first, because `data` or a folder in it may be a link to somewhere else.
    let typed =
        std::path::absolute(scene).ok().filter(|path| !path.components().any(|part| part == Component::ParentDir));
    let found = typed.iter().chain([&real]).find_map(|full| Some((project_of(full)?, full)));
    let (project, full) = found.unwrap_or((real.parent().unwrap_or(&real), &real));
    Ok((project.to_owned(), full.strip_prefix(project).unwrap_or(full).to_owned()))
}

/// A Fyrox project keeps its assets in `data`, and its levels there or in another of its folders.
fn project_of(scene: &Path) -> Option<&Path> {
    let (temporary, user) = (std::env::temp_dir(), directories::BaseDirs::new());
    let is_shared = |folder: &Path| {
        folder.parent().is_none() || folder == temporary || user.as_ref().is_some_and(|user| folder == user.home_dir())
    };
    let folders = || scene.ancestors().skip(1);
    let around = folders().find(|folder| folder.parent().is_some() && scene.starts_with(folder.join("data")));
    let is_marked = |folder: &&Path| folder.join("data").is_dir() || folder.join(PreferencesFile::NAME).is_file();
    around.or_else(|| folders().take_while(|folder| !is_shared(folder)).find(is_marked))
}

/// Where Dragger keeps what belongs to no project.
pub fn user_data() -> PathBuf {
    let data =
        directories::BaseDirs::new().map_or_else(std::env::temp_dir, |folders| folders.data_local_dir().to_owned());
    data.join("dragger")
}
