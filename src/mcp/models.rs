//! The project's models: listing them, and taking them into the palette.

use super::files::path_text;
use super::level::OpenLevel;
use super::reply::{Reply, page_of, quoted, size, some_of};
use super::session::Session;
use super::tools::Tool;
use dragger_core::{Kit, Level, Role};
use dragger_fyrox::internal::{has_type, is_searched};
use dragger_fyrox::{Catalogue, CatalogueEntry, Palette, PaletteEntry, SceneIndex, Targets};
use dragger_test::Error;
use dragger_test::internal::{bring, file_in, inside, palette_node};
use fyrox::core::futures::executor::block_on;
use fyrox::scene::graph::Graph;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// In metres.
const USUAL_STOREY: f64 = 3.0;
const MODEL_TYPES: [&str; 4] = ["glb", "gltf", "fbx", "rgs"];

/// Lists the project's models, each with its size (width × height × depth) and its kind: Stands, Hangs, Dangles, Planted (as a tree is), Tiles or Runs (as a fence does).
/// For a `folder` that is a building kit, it also gives the cell's size and each piece's role. Kits differ in scale, so compare sizes before you mix them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Models {
    /// Only those in this folder or beneath it.
    folder: Option<String>,
    /// Only those whose paths have one of these words, such as "table chair bed".
    search: Option<String>,
    /// From 1.
    page: Option<usize>,
}

impl Tool for Models {
    const NAME: &'static str = "models";
    const ONLY_LOOKS: bool = true;

    fn run(self, session: &mut Session) -> Result<Reply, Error> {
        let mut files = models_in(&session.project, self.folder.as_deref().unwrap_or("."))?;
        let search = self.search.unwrap_or_default().to_lowercase();
        let words: Vec<&str> = search.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        files.retain(|file| words.is_empty() || words.iter().any(|word| path_text(file).to_lowercase().contains(word)));
        let mut folders = BTreeMap::<&Path, usize>::new();
        files.iter().filter_map(|file| file.parent()).for_each(|folder| *folders.entry(folder).or_default() += 1);
        let counted = folders.iter().map(|(folder, count)| format!("{count} in {}", quoted(&path_text(folder))));
        let mut reply = Reply::of(match files.len() {
            0 => "No model matches. Leave out `search` and `folder` to see what there is.".to_owned(),
            count => format!("{count} models: {}.", some_of(counted, 30)),
        });
        let is_one_folder = folders.len() == 1 && words.is_empty() && files.len() <= Palette::MOST_ENTRIES;
        let kit = is_one_folder.then(|| kit_of(session, &files, 1.0).ok()).flatten();
        if let Some(KitOfFiles { cell, storey, .. }) = kit {
            reply.say(format!(
                "This folder is a kit for `draw_room`. A cell is {cell} m wide, and a storey is {storey} m high."
            ));
            let scale = (USUAL_STOREY / storey * 10.0).round() / 10.0;
            reply
                .lines
                .extend((!(0.6..1.5).contains(&scale)).then(|| format!("A `scale` of {scale} makes it life size.")));
        }
        let page = page_of(&files, self.page)?;
        let (shown, roles) = (page.items.to_vec(), kit.map(|kit| kit.pieces).unwrap_or_default());
        reply.lines.extend(measure(session, page.items, 1.0, move |level, names| {
            let line = |(file, name): (&PathBuf, &String)| {
                let role = roles.iter().find(|(piece, _)| piece == file).map(|(_, role)| format!(", role {role}"));
                let facts = level.prefab(name).filter(|prop| !prop.bounds().is_empty()).map(|prop| {
                    format!("{}, {:?}{}", size(prop.bounds().size()), prop.description().kind, role.unwrap_or_default())
                });
                format!(
                    "{}: {}",
                    quoted(&path_text(file)),
                    facts.as_deref().unwrap_or("cannot be loaded, or has no shape")
                )
            };
            Ok(shown.iter().zip(names).map(line).collect::<Vec<String>>())
        })?);
        reply.lines.extend(page.footer);
        Ok(reply)
    }
}

/// The model files at or beneath a folder, from the project. No link is followed.
pub fn models_in(project: &Path, folder: &str) -> Result<Vec<PathBuf>, Error> {
    let top = project.join(inside(project, folder)?);
    if !top.is_dir() {
        return Err(Error::unusable(format!(
            "There is no folder {} in the project. `models` lists the folders.",
            quoted(folder)
        )));
    }
    let entries = walkdir::WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_searched).flatten();
    let models = entries.filter(|entry| entry.file_type().is_file() && has_type(entry.path(), &MODEL_TYPES));
    Ok(models.filter_map(|entry| Some(entry.path().strip_prefix(project).ok()?.to_owned())).collect())
}

/// Some files as a palette would have them, loaded.
fn catalogue_of(files: &[PathBuf], scale: f64, level: &OpenLevel) -> (Catalogue, Vec<String>) {
    let mut palette = Palette::default();
    palette.entries = files.iter().map(|file| PaletteEntry::new(&path_text(file))).collect();
    palette.entries.iter_mut().for_each(|entry| entry.scale = scale);
    let catalogue = palette.catalogue(level.resources);
    catalogue.entries().iter().for_each(|entry| _ = block_on(entry.prefab.clone()));
    (catalogue, palette.names())
}

/// Lends a level that has only some files, as prefabs, and their names there.
fn measure<R: Send + 'static>(
    session: &mut Session,
    files: &[PathBuf],
    scale: f64,
    read: impl FnOnce(&Targets, &[String]) -> Result<R, Error> + Send + 'static,
) -> Result<R, Error> {
    check_models(files, scale)?;
    bring(&session.project, files, false)?;
    let files = files.to_vec();
    session.look(move |level| {
        let (graph, (catalogue, names)) = (Graph::new(), catalogue_of(&files, scale, level));
        let mut index = SceneIndex::new(&graph, graph.get_root());
        index.set_model_profiles(&graph, &level.preferences.models, level.resources);
        index.set_catalogue(catalogue);
        read(&index.targets(&graph), &names)
    })
}

fn check_models(files: &[PathBuf], scale: f64) -> Result<(), Error> {
    let (least, most) = PaletteEntry::SCALES.into_inner();
    let problem = match files.iter().find(|file| !has_type(file, &MODEL_TYPES)) {
        Some(file) => format!("{} is no model. Name a glTF, FBX or .rgs file.", quoted(&path_text(file))),
        None if files.len() > Palette::MOST_ENTRIES => {
            format!("That is over {} models. Name fewer.", Palette::MOST_ENTRIES)
        }
        None if !(least..=most).contains(&scale) => format!("`scale` cannot be {scale}. Use {least} to {most}."),
        None => return Ok(()),
    };
    Err(Error::unusable(problem))
}

pub struct KitOfFiles {
    pub cell: f64,
    pub storey: f64,
    pub pieces: Vec<(PathBuf, Role)>,
}

pub fn kit_of(session: &mut Session, files: &[PathBuf], scale: f64) -> Result<KitOfFiles, Error> {
    let all = files.to_vec();
    measure(session, files, scale, move |level, names| {
        let kit =
            Kit::of(level, &[]).map_err(|problem| Error::unusable(format!("That folder is no kit. {problem}.")))?;
        let file =
            |(name, role): (&str, Role)| Some((all[names.iter().position(|other| other == name)?].clone(), role));
        Ok(KitOfFiles {
            cell: kit.module().cell,
            storey: kit.module().storey,
            pieces: kit.roles().filter_map(file).collect(),
        })
    })
}

impl Session<'_, '_> {
    /// How far apart scatter of some models looks natural: a little more than the widest.
    pub fn usual_spacing(&mut self, models: &[String], scale: f64) -> Result<f64, Error> {
        let files = models.iter().map(|path| file_in(&self.project, path)).collect::<Result<Vec<PathBuf>, Error>>()?;
        measure(self, &files, scale, |level, names| {
            let sizes = names.iter().filter_map(|name| level.prefab(name)).map(|prop| prop.bounds().size());
            Ok((sizes.map(|size| size.x.max(size.z)).fold(0.4, f64::max) * 12.0).round() / 10.0)
        })
    }

    /// The names of the palette's entries for some models, which it is given if it lacks them.
    pub fn entries(&mut self, models: &[String], scale: f64) -> Result<Vec<String>, Error> {
        let files = models.iter().map(|path| file_in(&self.project, path)).collect::<Result<Vec<PathBuf>, Error>>()?;
        if files.is_empty() {
            return Err(Error::unusable("No model is named. Give at least one, by the path that `models` lists."));
        }
        check_models(&files, scale)?;
        bring(&self.project, &files, false)?;
        let known = self.palette_steps.clone();
        let (names, nodes) = self.look(move |level| {
            let (mut names, mut nodes, mut palette) = (Vec::new(), Vec::new(), level.index.catalogue().clone());
            for file in &files {
                let unusable =
                    || Error::unusable(format!("{} cannot be loaded. Name another model.", quoted(&path_text(file))));
                let (alone, _) = catalogue_of(std::slice::from_ref(file), scale, level);
                let entry = alone.entries().first().filter(|entry| entry.prefab.is_ok()).ok_or_else(unusable)?;
                let entry = named_for(&palette, entry.clone());
                let node = palette_node(&entry, level.resources);
                nodes
                    .extend((!known.iter().any(|step| step.contains(&node)) && !nodes.contains(&node)).then_some(node));
                names.push(entry.name.clone());
                palette = palette.with_entry(entry);
            }
            Ok((names, nodes))
        })?;
        if !nodes.is_empty() {
            let step = format!("Palette([{}])", nodes.join(", "));
            self.driver.play_one(&step)?;
            self.palette_steps.push(step);
        }
        Ok(names)
    }
}

/// The palette's own entry for the same model at the same scale, or else this one under a name that is free.
fn named_for(palette: &Catalogue, mut entry: CatalogueEntry) -> CatalogueEntry {
    if let Some(same) =
        palette.entries().iter().find(|other| other.prefab == entry.prefab && other.scale == entry.scale)
    {
        return same.clone();
    }
    let mut names =
        [entry.name.clone()].into_iter().chain((2..).map(|number: usize| format!("{} ({number})", entry.name)));
    entry.name = names.find(|name| palette.entry(name).is_none()).unwrap_or_default();
    entry
}
