//! The copy of a project that a run works in. Fyrox writes beside whatever it loads.

use crate::error::Error;
use crate::format::Scenario;
use dragger_fyrox::internal::{suggestion, write_atomically};
use fyrox::asset::manager::ResourceManager;
use fyrox::scene::Scene;
use std::path::{Component, Path, PathBuf};

/// What Fyrox can load, and what those files refer to.
const ASSET_TYPES: &[&str] = &[
    "rgs",
    "fbx",
    "gltf",
    "glb",
    "bin",
    "meta",
    "options",
    "material",
    "shader",
    "surface",
    "png",
    "jpg",
    "jpeg",
    "tga",
    "bmp",
    "gif",
    "tif",
    "tiff",
    "dds",
    "wav",
    "ogg",
    "hrir",
    "crv",
    "curve",
    "ui",
    "style",
    "ttf",
    "otf",
    "tileset",
    "tile_map_brush",
];
const NO_ASSETS_IN: &[&str] = &["target", "node_modules"];

/// A path inside the project, with forward slashes and no `..`.
pub fn inside(project: &Path, path: &str) -> Result<PathBuf, Error> {
    let leaves = || {
        Error::unusable(format!(
            "The path \"{path}\" leaves the project, {}. Move the file into it, or set `project`.",
            project.display()
        ))
    };
    let written = PathBuf::from(path.replace('\\', "/"));
    let mut relative = PathBuf::new();
    for part in written.strip_prefix(project).unwrap_or(&written).components() {
        match part {
            Component::Normal(name) => relative.push(name),
            Component::CurDir => {}
            Component::ParentDir if relative.pop() => {}
            _ => return Err(leaves()),
        }
    }
    // A link can leave it too.
    let full = project.join(&relative);
    let real = full.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    if real.is_some_and(|real| real.starts_with(project)) { Ok(relative) } else { Err(leaves()) }
}

/// Copies into the working directory what the scenario may load. `everything` is for a test whose
/// own code may load more.
pub fn fill(scenario: &Scenario, everything: bool) -> Result<(), Error> {
    let project = &scenario.project;
    let mut named = Vec::new();
    for (path, place) in scenario.assets() {
        named.push(inside(project, path).and_then(|path| existing(project, path)).map_err(|error| error.at(place))?);
    }
    // A binary glTF file refers to no other.
    let mut files =
        if everything || named.iter().any(|path| !has_type(path, &["glb"])) { assets_in(project) } else { Vec::new() };
    files.extend(
        named.iter().flat_map(|path| [path.clone(), meta_of(path)]).filter(|path| project.join(path).is_file()),
    );
    for file in files {
        let copy = || {
            std::fs::create_dir_all(Path::new(".").join(&file).with_file_name(""))
                .and_then(|()| std::fs::write(&file, std::fs::read(project.join(&file))?))
        };
        if let Err(error) = copy()
            && named.contains(&file)
        {
            return Err(Error::unusable(format!(
                "{} cannot be copied to a temporary folder: {error}. Check its permissions.",
                file.display()
            )));
        }
    }
    Ok(())
}

/// Writes a scene that was saved in the sandbox to the project, with the ids that it refers to.
pub fn publish(project: &Path, saved: &Path, scene: &Scene, resources: &ResourceManager) -> Result<(), Error> {
    let used = scene.collect_used_resources().into_iter().filter_map(|resource| resources.resource_path(&resource));
    let new_ids = used
        .filter(|path| project.join(path).is_file())
        .map(|path| meta_of(&path))
        .filter(|meta| meta.is_file() && !project.join(meta).exists());
    for file in new_ids.chain([saved.to_owned()]) {
        let to = project.join(&file);
        std::fs::create_dir_all(to.with_file_name(""))
            .and_then(|()| write_atomically(&to, &std::fs::read(&file)?))
            .map_err(|error| {
                Error::unusable(format!(
                    "{} cannot be written: {error}. Save to a folder that is writable.",
                    to.display()
                ))
            })?;
    }
    Ok(())
}

pub fn has_type(path: &Path, types: &[&str]) -> bool {
    path.extension().is_some_and(|extension| types.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

fn existing(project: &Path, path: PathBuf) -> Result<PathBuf, Error> {
    let full = project.join(&path);
    if full.is_file() {
        return Ok(path);
    }
    let siblings = full.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut names: Vec<String> = siblings.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    let remedy = suggestion(&path.file_name().unwrap_or_default().to_string_lossy(), names.iter().map(String::as_str));
    let remedy = remedy.unwrap_or_else(|| "Correct the path, or set `project`.".to_owned());
    Err(Error::unusable(format!("There is no file \"{}\" in {}. {remedy}", path.display(), project.display())))
}

fn assets_in(project: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in project.join(&folder).read_dir().into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !name.as_encoded_bytes().starts_with(b".") && !NO_ASSETS_IN.iter().any(|skipped| name == *skipped) {
                    folders.push(path);
                }
            } else if has_type(&path, ASSET_TYPES) && entry.path().is_file() {
                files.push(path);
            }
        }
    }
    files
}
