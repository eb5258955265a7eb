//! The palette that is open, and the catalogue that is made of it for each scene's tool.

use crate::dialog::alert;
use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::internal::{asset_folder, outside_the_assets};
use dragger_fyrox::{Catalogue, CatalogueEntry, Palette, PaletteEntry, Preferences, ToolKind};
use fyrox::asset::manager::ResourceManager;
use fyrox::asset::state::LoadError;
use fyrox::asset::untyped::ResourceKind;
use fyrox::core::futures::executor::block_on;
use fyrox::core::log::Log;
use fyrox::core::make_relative_path;
use fyrox::resource::model::ModelResource;
use fyroxed_base::Editor;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MODEL_TYPES: [&str; 4] = ["glb", "gltf", "fbx", "rgs"];

#[derive(Default)]
pub struct PaletteModels {
    /// Its place among the project's palettes.
    pub open: usize,
    pub catalogue: Catalogue,
    /// What the catalogue was made of.
    source: Option<Palette>,
    /// It was given by the caller, and the project's palettes do not replace it.
    fixed: bool,
    /// Entries that the caller has added to whichever palette is open. No file keeps them.
    guests: Catalogue,
    /// The entries to choose once the catalogue has them.
    wanted: Option<Vec<String>>,
}

/// A model that a level could not keep is in it as one that has failed to load, so that it can be seen and removed.
fn catalogue_of(palette: &Palette, resources: &ResourceManager) -> Catalogue {
    let (loaded, assets) = (palette.catalogue(resources), asset_folder(resources));
    let checked = |mut entry: CatalogueEntry| {
        let path = resources.resource_path(&entry.prefab).unwrap_or_else(|| assets.clone());
        if let Some(problem) = outside_the_assets(&path, &assets) {
            entry.prefab = ModelResource::new_load_error(ResourceKind::External, path, LoadError::new(problem));
        }
        entry
    };
    loaded.entries().iter().cloned().map(checked).fold(Catalogue::default(), Catalogue::with_entry)
}

impl PaletteModels {
    pub fn fixed(catalogue: Catalogue) -> Self {
        Self { catalogue, fixed: true, ..Self::default() }
    }

    /// Adds entries, in the places of any that have their names.
    pub fn admit(&mut self, entries: &Catalogue) {
        self.guests = std::mem::take(&mut self.guests).with_all(entries);
        self.catalogue = std::mem::take(&mut self.catalogue).with_all(entries);
    }

    /// The open palette, which is made if there is none.
    pub fn palette<'a>(&mut self, preferences: &'a mut Preferences) -> &'a mut Palette {
        if preferences.palettes.is_empty() {
            preferences.palettes.push(Palette::new("Palette"));
        }
        self.open = self.open.min(preferences.palettes.len() - 1);
        &mut preferences.palettes[self.open]
    }

    /// Opens one of the palettes. A brush's entries are all chosen.
    pub fn open_palette(&mut self, place: usize, preferences: &Preferences) {
        self.open = place;
        self.wanted = preferences.palettes.get(place).filter(|palette| palette.brush).map(Palette::names);
    }

    /// Adds a model, or those in a folder and beneath it. A single one is chosen.
    pub fn add(&mut self, path: &Path, preferences: &mut Preferences) {
        let is_model = |path: &PathBuf| {
            MODEL_TYPES.iter().any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
        };
        let files =
            WalkDir::new(path).sort_by_file_name().into_iter().flatten().map(|file| file.into_path()).filter(is_model);
        let entries =
            files.filter_map(|file| Some(PaletteEntry::new(&make_relative_path(file).ok()?.to_string_lossy())));
        let (palette, mut places) = (self.palette(preferences), Vec::new());
        for entry in entries {
            let known = palette.entries.iter().position(|other| other.model == entry.model);
            if known.is_none() && palette.entries.len() == Palette::MOST_ENTRIES {
                Log::warn(format!("A palette has at most {} models. Put the rest in another.", Palette::MOST_ENTRIES));
                break;
            }
            places.push(known.unwrap_or(palette.entries.len()));
            palette.entries.extend(known.is_none().then_some(entry));
        }
        match places[..] {
            [] => {
                Log::warn(format!("There is no model in {}. A palette takes glTF, FBX and .rgs files.", path.display()))
            }
            [only] => self.wanted = Some(vec![palette.names().swap_remove(only)]),
            _ => {}
        }
    }

    /// Whether a model that was added has yet to be chosen.
    pub fn is_choosing(&self) -> bool {
        self.wanted.is_some()
    }

    /// Edits some entries. Those of a catalogue that the caller gave name no model.
    pub fn edit(&mut self, names: &[String], preferences: &mut Preferences, mut edit: impl FnMut(&mut PaletteEntry)) {
        self.retain(names, preferences, |entry| {
            edit(entry);
            true
        });
    }

    pub fn remove(&mut self, names: &[String], preferences: &mut Preferences) {
        self.retain(names, preferences, |_| false);
    }

    /// Edits some entries, and removes those for which the edit gives `false`.
    fn retain(
        &mut self,
        names: &[String],
        preferences: &mut Preferences,
        mut edit: impl FnMut(&mut PaletteEntry) -> bool,
    ) {
        if self.fixed {
            let edited = |mut own: CatalogueEntry| {
                let mut entry = PaletteEntry::new("");
                (entry.weight, entry.scale, entry.profile) = (own.weight, own.scale, own.profile);
                (entry.variation, entry.favourite) = (own.variation, own.favourite);
                (entry.near, entry.clear_of, entry.terms) = (own.near, own.clear_of, own.terms);
                let stays = !names.contains(&own.name) || edit(&mut entry);
                (own.weight, own.scale, own.profile) = (entry.weight, entry.scale, entry.profile);
                (own.variation, own.favourite) = (entry.variation, entry.favourite);
                (own.near, own.clear_of, own.terms) = (entry.near, entry.clear_of, entry.terms);
                stays.then_some(own)
            };
            self.catalogue = self
                .catalogue
                .entries()
                .iter()
                .cloned()
                .filter_map(edited)
                .fold(Catalogue::default(), Catalogue::with_entry);
            return;
        }
        let palette = self.palette(preferences);
        let mut own = palette.names().into_iter();
        palette.entries.retain_mut(|entry| own.next().is_none_or(|name| !names.contains(&name) || edit(entry)));
    }

    /// Chooses entries in the current scene. With `to_place`, the Select tool gives way to Place.
    pub fn choose(&self, names: Vec<String>, to_place: bool, preferences: &Preferences, editor: &mut Editor) {
        let failure = |name: &String| {
            let error = block_on(self.catalogue.entry(name)?.prefab.clone()).err()?;
            let palette = self.source.as_ref().filter(|_| !self.fixed);
            let file =
                palette.and_then(|palette| palette.entries.get(palette.names().iter().position(|own| own == name)?));
            let file = file.map_or(name, |entry| &entry.model);
            Some(format!("The palette's \"{file}\" cannot be used: {error}. Mend that, or remove the entry."))
        };
        let failures: Vec<String> = names.iter().filter_map(failure).collect();
        if let Some(first) = failures.first() {
            failures.iter().skip(1).for_each(Log::err);
            alert(editor, "The model cannot be placed", first);
        }
        viewport::edit(editor, preferences, |dragger, context| {
            dragger.choose(names, context);
            if to_place && dragger.tool() == ToolKind::Select {
                dragger.use_tool(ToolKind::Place, context);
            }
            None
        });
    }

    /// Keeps the current scene's catalogue up to date. Returns new preferences if the eyedropper has added a model.
    pub fn update(&mut self, preferences: &Preferences, editor: &mut Editor) -> Option<Preferences> {
        let mode = editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>()?;
        if let Some(model) = mode.dragger.take_sampled() {
            self.catalogue = mode.dragger.index().catalogue().clone();
            let (path, mut edited) =
                (editor.engine.resource_manager.resource_path(&model).filter(|_| !self.fixed)?, preferences.clone());
            self.add(&path, &mut edited);
            return Some(edited);
        }
        self.open = self.open.min(preferences.palettes.len().saturating_sub(1));
        let palette = preferences.palettes.get(self.open);
        if !self.fixed && self.source.as_ref() != palette {
            let own = palette.map(|palette| catalogue_of(palette, &editor.engine.resource_manager));
            self.catalogue = own.unwrap_or_default().with_all(&self.guests);
            self.source = palette.cloned();
        }
        if *mode.dragger.index().catalogue() != self.catalogue {
            viewport::edit(editor, preferences, |dragger, context| {
                dragger.set_catalogue(self.catalogue.clone(), context);
                None
            });
        }
        let wanted = self.wanted.take()?;
        self.choose(wanted, false, preferences, editor);
        None
    }
}
