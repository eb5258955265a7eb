//! Named lists of models, for the tools that put them down.

use crate::files::{Document, Entry, FileError, ListLimit, set_fields, typed_path};
use crate::scene::catalogue::{Catalogue, CatalogueEntry};
use crate::scene::models::request_model;
use crate::scene::terms::{Price, Terms};
use dragger_core::{Profile, Proximity, Strength, Variation};
use fyrox::asset::manager::ResourceManager;
use std::fmt::{self, Display, Write};
use std::ops::RangeInclusive;
use std::path::Path;

const MOST_PALETTES: usize = 1000;
const TERMS: [&str; 5] = ["category", "price", "strength", "health", "upgrade"];

/// A list of models under a name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Palette {
    /// What the editor lists it as.
    pub name: String,
    /// Its models, at most [`MOST_ENTRIES`](Self::MOST_ENTRIES).
    pub entries: Vec<PaletteEntry>,
    /// How wide the editor draws their thumbnails, in pixels.
    pub thumbnail_size: f64,
    /// Whether it is a saved brush, whose entries are all chosen along with it.
    pub brush: bool,
}

impl Default for Palette {
    fn default() -> Self {
        Self { name: String::new(), entries: Vec::new(), thumbnail_size: 64.0, brush: false }
    }
}

/// One model of a palette.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaletteEntry {
    /// Its path in the project.
    pub model: String,
    /// How often it comes up beside the others that are chosen.
    pub weight: f64,
    /// What its size is multiplied by.
    pub scale: f64,
    /// What is written on each instance.
    pub profile: Profile,
    /// How a layout spaces and varies it.
    pub variation: Variation,
    /// In a layout, it is only where it has such a prop that near.
    pub near: Option<Proximity>,
    /// And only where it has none.
    pub clear_of: Option<Proximity>,
    /// Whether it is listed among the favourites.
    pub favourite: bool,
    /// Its price, its strength and its upgrade, in a game.
    pub terms: Terms,
}

impl PaletteEntry {
    /// The weights that an entry can have.
    pub const WEIGHTS: RangeInclusive<f64> = 0.0..=1e6;
    /// The scales that it can have.
    pub const SCALES: RangeInclusive<f64> = CatalogueEntry::SCALES;

    /// A model as it was authored, with a weight of 1.
    pub fn new(model: &str) -> Self {
        Self {
            model: typed_path(model).trim_start_matches("./").to_owned(),
            weight: 1.0,
            scale: 1.0,
            profile: Profile::default(),
            variation: Variation::default(),
            near: None,
            clear_of: None,
            favourite: false,
            terms: Terms::default(),
        }
    }

    fn read(document: &Document, text: &str, warnings: &mut Vec<FileError>) -> Result<Self, FileError> {
        if text.starts_with('"') {
            return Ok(Self::new(&document.parse::<String>(text)?));
        }
        let mut own = Self::new("");
        for entry in document.entries(text, "Entry")? {
            let number = |range: RangeInclusive<f64>| number_in(range, &entry, document);
            match entry.name.to_ascii_lowercase().as_str() {
                "model" => own.model = Self::new(&document.parse::<String>(entry.value)?).model,
                "weight" => own.weight = number(Self::WEIGHTS)?,
                "scale" => own.scale = number(Self::SCALES)?,
                "near" => own.near = Some(document.proximity(&entry)?),
                "clear_of" => own.clear_of = Some(document.proximity(&entry)?),
                "favourite" | "favorite" => own.favourite = document.flag(&entry)?,
                _ if document.set_term(&mut own.terms, &entry)? => {}
                _ if document.set_field(Profile::FIELDS, &mut own.profile, &entry)? => {}
                _ if document.set_field(Variation::FIELDS, &mut own.variation, &entry)? => {}
                _ => warnings.push(
                    document.unknown(
                        &entry,
                        Profile::FIELDS
                            .iter()
                            .map(|field| field.name)
                            .chain(Variation::FIELDS.iter().map(|field| field.name))
                            .chain(["model", "weight", "scale", "near", "clear_of", "favourite"])
                            .chain(TERMS),
                    ),
                ),
            }
        }
        let missing =
            || document.error(text, "This entry names no model. Add a field like `model: \"data/rock.glb\"`.");
        Some(own).filter(|own| !own.model.is_empty()).ok_or_else(missing)
    }
}

fn number_in(range: RangeInclusive<f64>, entry: &Entry, document: &Document) -> Result<f64, FileError> {
    let (Entry { name, value, .. }, least, most) = (entry, range.start(), range.end());
    let refusal = || document.error(value, format!("`{name}` cannot be {value}. Use a number from {least} to {most}."));
    document.parse(value).ok().filter(|number| range.contains(number)).ok_or_else(refusal)
}

impl Palette {
    /// The sizes that its thumbnails can have.
    pub const THUMBNAIL_SIZES: RangeInclusive<f64> = 48.0..=192.0;
    /// The most entries in one palette.
    pub const MOST_ENTRIES: usize = 2000;

    /// An empty palette.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Each entry's name: its file's without the ending, and with a count where several would have the same.
    pub fn names(&self) -> Vec<String> {
        let mut counts: fyrox::fxhash::FxHashMap<String, usize> = Default::default();
        let name = |entry: &PaletteEntry| {
            // Some kits' files end in both `.gltf` and `.glb`.
            let stem = Path::new(&entry.model).file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.trim_end_matches(".gltf").to_owned();
            let count = counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count == 1 { stem } else { format!("{stem} ({count})") }
        };
        self.entries.iter().map(name).collect()
    }

    /// Starts to load the models, for [`Dragger::set_catalogue`](crate::Dragger::set_catalogue). A file of a type that is no model's is left out.
    pub fn catalogue(&self, resources: &ResourceManager) -> Catalogue {
        let entry = |(entry, name): (&PaletteEntry, String)| {
            let PaletteEntry { model, weight, scale, profile, variation, near, clear_of, favourite, terms } =
                entry.clone();
            let folder = model.rsplit_once('/').map(|(folder, _)| folder.to_owned());
            let plain = CatalogueEntry { folder, ..CatalogueEntry::new(&name, request_model(resources, model)?) };
            Some(CatalogueEntry { weight, scale, profile, variation, near, clear_of, favourite, terms, ..plain })
        };
        self.entries.iter().zip(self.names()).filter_map(entry).fold(Catalogue::default(), Catalogue::with_entry)
    }

    pub(super) fn limits() -> [ListLimit; 2] {
        [ListLimit::of("palettes", MOST_PALETTES), ListLimit::of("entries", Self::MOST_ENTRIES)]
    }

    pub(super) fn read(document: &Document, text: &str, warnings: &mut Vec<FileError>) -> Result<Self, FileError> {
        let mut palette = Self::default();
        for entry in document.entries(text, "Palette")? {
            if entry.is("name") {
                palette.name = document.parse(entry.value)?;
            } else if entry.is("thumbnail_size") {
                palette.thumbnail_size = number_in(Self::THUMBNAIL_SIZES, &entry, document)?;
            } else if entry.is("brush") {
                palette.brush = document.flag(&entry)?;
            } else if entry.is("entries") {
                let items = document.items(entry.value)?.into_iter();
                palette.entries =
                    items.map(|item| PaletteEntry::read(document, item, warnings)).collect::<Result<_, _>>()?;
            } else {
                warnings.push(document.unknown(&entry, ["name", "entries", "thumbnail_size", "brush"]));
            }
        }
        Ok(palette)
    }
}

fn quoted(text: &str) -> Result<String, fmt::Error> {
    ron::to_string(text).map_err(|_| fmt::Error)
}

/// Those that are set, each after a comma.
fn written_terms(Terms { category, price, strength, health, upgrade }: &Terms) -> Result<String, fmt::Error> {
    let (mut text, price) = (String::new(), (!price.is_empty()).then(|| price.to_string()));
    for (name, value) in [("category", category), ("price", &price), ("upgrade", upgrade)] {
        value.iter().try_for_each(|value| write!(text, ", {name}: {}", quoted(value)?))?;
    }
    if let Some(Strength { height, span, .. }) = strength {
        write!(text, ", strength: (height: {height:?}, span: {span:?})")?;
    }
    if *health != Terms::default().health {
        write!(text, ", health: {health}")?;
    }
    Ok(text)
}

impl Document {
    /// A number of coins, or a text such as "4 wood".
    pub fn price(&self, value: &str) -> Result<Price, FileError> {
        let text = self.parse::<u32>(value).map(|coins| coins.to_string()).or_else(|_| self.parse::<String>(value));
        let text =
            text.map_err(|_| self.error(value, "Write a whole number of coins, or a text such as \"4 wood\"."))?;
        text.parse().map_err(|problem: String| self.error(value, problem))
    }

    /// Reads an entry into some terms, and says whether it is one of their fields.
    pub fn set_term(&self, terms: &mut Terms, entry: &Entry) -> Result<bool, FileError> {
        let name = || {
            self.parse::<String>(entry.value).map(|name| Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
        };
        match entry.name.to_ascii_lowercase().as_str() {
            "category" => terms.category = name()?,
            "upgrade" => terms.upgrade = name()?,
            "strength" => terms.strength = Some(self.parse(entry.value)?),
            "health" => terms.health = self.parse(entry.value)?,
            "price" => terms.price = self.price(entry.value)?,
            _ => return Ok(false),
        }
        terms.check().map(|()| true).map_err(|problem| self.error(entry.value, problem))
    }
}

/// As it is written in the preferences.
impl Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(name: {}, ", quoted(&self.name)?)?;
        if self.thumbnail_size != Self::default().thumbnail_size {
            write!(f, "thumbnail_size: {:?}, ", self.thumbnail_size)?;
        }
        writeln!(f, "{}entries: [", if self.brush { "brush: true, " } else { "" })?;
        for PaletteEntry { model, weight, scale, profile, variation, near, clear_of, favourite, terms } in &self.entries
        {
            write!(f, "            (model: {}", quoted(model)?)?;
            for (name, number) in
                [("weight", weight), ("scale", scale)].into_iter().filter(|(_, number)| **number != 1.0)
            {
                write!(f, ", {name}: {number:?}")?;
            }
            for (name, rule) in [("near", near), ("clear_of", clear_of)] {
                if let Some(Proximity { pattern, metres }) = rule {
                    write!(f, ", {name}: ({}, {metres:?})", quoted(pattern)?)?;
                }
            }
            let favourite = if *favourite { ", favourite: true" } else { "" };
            writeln!(
                f,
                "{}{}{}{favourite}),",
                set_fields(Variation::FIELDS, variation),
                set_fields(Profile::FIELDS, profile),
                written_terms(terms)?
            )?;
        }
        write!(f, "        ])")
    }
}
