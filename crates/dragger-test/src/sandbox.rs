//! The copy of a project that a run works in. Fyrox writes beside whatever it loads.

use crate::error::Error;
use crate::format::{Scenario, Step};
use dragger_core::Command;
use dragger_fyrox::internal::{files_under, has_type, suggestion, typed_path};
use dragger_fyrox::recipe::RecipeFile;
use dragger_fyrox::{FileError, PreferencesFile};
use fyrox::core::uuid::Uuid;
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

/// The path of a file that a scenario loads.
pub fn source(scenario: &Scenario, path: &str) -> Result<PathBuf, Error> {
    if scenario.follows_links { Ok(path.into()) } else { inside(&scenario.project, path) }
}

/// A path inside the project, with forward slashes and no `..`.
pub fn inside(project: &Path, path: &str) -> Result<PathBuf, Error> {
    let leaves = || {
        Error::unusable(format!(
            "The path \"{path}\" leaves the project, {}. Move the file into it, or set `project`.",
            project.display()
        ))
    };
    let written = PathBuf::from(typed_path(path));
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

/// A recipe in a scenario's project.
pub fn recipe(scenario: &Scenario, path: &str) -> Result<RecipeFile, Error> {
    let project = &scenario.project;
    Ok(RecipeFile::read(project.join(file_in(project, path)?))?)
}

/// The files that a recipe names, if they are all there.
pub fn models_of(scenario: &Scenario, recipe: &RecipeFile) -> Result<Vec<PathBuf>, Error> {
    let file = |(path, mut fault): (&str, FileError)| {
        let path = typed_path(path.trim());
        // A project that the user named may have links, but a recipe does not lead out of it.
        let is_plain = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
        let file = if is_plain { source(scenario, &path) } else { inside(&scenario.project, &path) };
        let file = file.and_then(|file| existing(&scenario.project, file));
        file.map_err(|error| {
            fault.message = error.to_string();
            fault.into()
        })
    };
    recipe.models().map(file).collect()
}

/// Copies into the working directory what the scenario may load. `everything` is for a test whose
/// own code may load more.
pub fn fill(scenario: &Scenario, everything: bool) -> Result<(), Error> {
    let project = &scenario.project;
    let mut named = Vec::new();
    for (path, place) in scenario.assets() {
        named.push(source(scenario, path).and_then(|path| existing(project, path)).map_err(|error| error.at(place))?);
    }
    let steps = scenario.steps.iter().filter_map(|step| match &step.value {
        Step::Do(Command::Furnish(path)) => {
            Some(recipe(scenario, path).map_err(|error| error.at(step.place(&scenario.document))))
        }
        _ => None,
    });
    for file in steps.chain(scenario.recipe.clone().map(Ok)) {
        named.extend(models_of(scenario, &file?)?);
    }
    bring(project, &named, everything)
}

/// Copies some files of a project with all that they may need, unless the copies are up to date.
pub fn bring(project: &Path, named: &[PathBuf], everything: bool) -> Result<(), Error> {
    let stands_alone = |path: &PathBuf| {
        has_type(path, &["glb"])
            && ["buffers", "images"].iter().all(|list| gltf_files(&project.join(path), list).is_empty())
    };
    let mut files = if everything || !named.iter().all(stands_alone) { assets_in(project) } else { Vec::new() };
    files.extend(
        named.iter().flat_map(|path| [path.clone(), meta_of(path)]).filter(|path| project.join(path).is_file()),
    );
    let changed = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    for file in files.into_iter().filter(|file| changed(file).is_none() || changed(file) < changed(&project.join(file)))
    {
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

/// Copies the palettes, and any opening build. A player's own saves are not in `data`, so each run is a new game.
pub fn add_a_games_files(project: &Path) {
    let data = project.join("data");
    for file in files_under(&data).filter(|file| has_type(file, &["ron"])).chain([project.join(PreferencesFile::NAME)])
    {
        let copy = Path::new(".").join(file.strip_prefix(project).unwrap_or(Path::new(PreferencesFile::NAME)));
        // A site says so if one that it needs is missing.
        _ = std::fs::create_dir_all(copy.with_file_name(""))
            .and_then(|()| std::fs::write(&copy, std::fs::read(&file)?));
    }
}

/// The folder of a project in which a scene at a path finds its models. Fyrox looks only in `data`, and
/// `dragger edit` looks everywhere for a level that is elsewhere.
pub fn assets_for(project: &Path, scene: &Path) -> &'static Path {
    Path::new(if project.join(scene).starts_with(project.join("data")) { "data" } else { "" })
}

/// The files that a glTF's list of `buffers` or `images` refers to, as it spells them.
pub fn gltf_files(path: &Path, list: &str) -> Vec<String> {
    const BINARY_HEADER: usize = 20;
    let bytes = has_type(path, &["glb", "gltf"]).then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let json = bytes.get(if bytes.starts_with(b"glTF") { BINARY_HEADER } else { 0 }..).unwrap_or_default();
    let document = serde_json::Deserializer::from_slice(json).into_iter::<serde_json::Value>().next();
    let document = document.and_then(Result::ok).unwrap_or_default();
    let uris = document[list].as_array().into_iter().flatten().filter_map(|item| item["uri"].as_str());
    uris.filter(|uri| !uri.starts_with("data:")).map(str::to_owned).collect()
}

/// Makes an empty file in the sandbox. One that would be outside it is not made.
pub fn stand_in(path: &Path) {
    let sandbox = std::env::current_dir().and_then(|folder| folder.canonicalize()).ok();
    if let Some(file) = sandbox.and_then(|sandbox| inside(&sandbox, &path.to_string_lossy()).ok()) {
        let _ = std::fs::create_dir_all(Path::new(".").join(&file).with_file_name(""));
        let _ = std::fs::File::create_new(file);
    }
}

/// The file whose `.meta` has this id, whether or not it is there itself.
pub fn file_with_id(id: Uuid) -> Option<PathBuf> {
    let has_id = |meta: &PathBuf| std::fs::read_to_string(meta).is_ok_and(|text| text.contains(&id.to_string()));
    let mut metas = assets_in(Path::new(".")).into_iter().filter(|path| has_type(path, &["meta"]));
    Some(metas.find(has_id)?.with_extension(""))
}

fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

/// A file of the project, by its path from there.
pub fn file_in(project: &Path, path: &str) -> Result<PathBuf, Error> {
    existing(project, inside(project, path)?)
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
    let assets = files_under(project).filter(|file| has_type(file, ASSET_TYPES));
    assets.filter_map(|file| Some(file.strip_prefix(project).ok()?.to_owned())).collect()
}
