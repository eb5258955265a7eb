use dragger_test::Error;
use std::path::{Path, PathBuf};

/// A scene's project folder, and the scene's path in it. A Fyrox project keeps its assets in `data`.
pub fn locate(scene: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let unusable = |cause: String| Error::unusable(format!("{}: {cause}", scene.display()));
    let full = scene
        .canonicalize()
        .map_err(|error| unusable(format!("The scene cannot be opened: {error}. Check its path.")))?;
    if !full.is_file() || full.extension().is_none_or(|extension| extension != "rgs") {
        return Err(unusable("This is not a Fyrox scene. Name a .rgs file.".to_owned()));
    }
    let data = full.ancestors().find(|folder| {
        folder.file_name().is_some_and(|name| name == "data")
            && folder.parent().is_some_and(|parent| parent.parent().is_some())
    });
    let project = data.unwrap_or(&full).parent().unwrap_or(&full);
    Ok((project.to_owned(), full.strip_prefix(project).unwrap_or(&full).to_owned()))
}
