use crate::files::{Document, Entry, FileError, ListLimit, typed_path};
use dragger_core::recipe::{Item, Recipe, RecipeError, Rule, Shortfall};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const FIELDS: [&str; 5] = ["version", "seed", "walkway", "doors", "items"];

/// A recipe, and the line that each part of it is on.
#[derive(Clone, Debug)]
pub struct RecipeFile {
    path: PathBuf,
    recipe: Recipe,
    lines: Vec<ItemLines>,
}

#[derive(Clone, Debug)]
struct ItemLines {
    item: usize,
    rules: Vec<usize>,
    models: Vec<usize>,
}

/// For one that is built in code. Its errors have no lines.
impl From<Recipe> for RecipeFile {
    fn from(recipe: Recipe) -> Self {
        Self { path: "recipe".into(), recipe, lines: Vec::new() }
    }
}

impl RecipeFile {
    /// Reads a file, and checks what can be checked with no level.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::of(&Document::read(path.as_ref())?)
    }

    /// The same for a text.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        Self::of(&Document::new(Path::new("recipe"), text))
    }

    /// One rule, as a recipe spells it.
    #[doc(hidden)]
    pub fn rule(text: &str) -> Result<Rule, FileError> {
        let document = Document::new(Path::new("rule"), text);
        document.check_limits(&[])?;
        read_rule(&document, document.text())
    }

    /// Whether a file is meant as a recipe, even if it has a mistake.
    #[doc(hidden)]
    pub fn is_one(path: &Path) -> bool {
        let Ok(document) = Document::read(path) else { return false };
        let has_items = |entries: Vec<Entry>| entries.iter().any(|entry| entry.is("items"));
        let is_headed = |line: &str| {
            line.trim_start().strip_prefix("Recipe").is_some_and(|rest| rest.trim_start().starts_with('('))
        };
        document.text().lines().any(is_headed)
            || (document.check_limits(&[]).is_ok() && document.entries(document.text(), "Recipe").is_ok_and(has_items))
    }

    /// What it says.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Each model as it is written, with an error that has only its place.
    #[doc(hidden)]
    pub fn models(&self) -> impl Iterator<Item = (&str, FileError)> {
        self.recipe.items.iter().enumerate().flat_map(move |(place, item)| {
            let line = move |model: usize| self.lines.get(place)?.models.get(model).copied();
            item.models.iter().enumerate().map(move |(model, path)| (path.as_str(), self.error(line(model), "")))
        })
    }

    /// What could not be placed, with the line of the rule that stopped it.
    pub fn explain(&self, shortfall: &Shortfall) -> FileError {
        let is_it = |rule: &Rule| *rule == shortfall.rule;
        let rule = self.recipe.items.get(shortfall.item).and_then(|item| item.rules.iter().position(is_it));
        self.error(self.line(Some(shortfall.item), rule, None), format!("{shortfall}."))
    }

    pub(super) fn locate(&self, error: RecipeError) -> FileError {
        self.error(self.line(error.item, error.rule, error.model), error.message)
    }

    pub(super) fn of(document: &Document) -> Result<Self, FileError> {
        if document.is_blank() {
            return Err(FileError::new(document.path(), "The file is empty. Write a `Recipe(items: […])` in it."));
        }
        let list = |field: &'static str| ListLimit::of(field, Recipe::LONGEST_LIST);
        document.check_limits(&[
            list("rules"),
            list("models"),
            list("doors"),
            ListLimit::of("items", Recipe::MOST_ITEMS),
        ])?;
        Self::in_part(document, document.text(), "Recipe")
    }

    /// One that is written inside another file, under a name of that file's.
    #[doc(hidden)]
    pub fn in_part(document: &Document, text: &str, name: &'static str) -> Result<Self, FileError> {
        let entries = document.entries(text, name)?;
        document.check_version(&entries, VERSION)?;
        let mut file = Self { path: document.path().to_owned(), recipe: Recipe::default(), lines: Vec::new() };
        for entry in &entries {
            match FIELDS.into_iter().find(|field| entry.is(field)).ok_or_else(|| document.unknown(entry, FIELDS))? {
                "seed" => file.recipe.seed = document.parse(entry.value)?,
                "walkway" => file.recipe.walkway = document.parse(entry.value)?,
                "doors" => file.recipe.doors = document.parse(entry.value)?,
                "items" => {
                    document.items(entry.value)?.into_iter().try_for_each(|text| file.add_item(document, text))?
                }
                _ => {}
            }
        }
        file.recipe.check().map_err(|error| file.locate(error))?;
        Ok(file)
    }

    fn add_item(&mut self, document: &Document, text: &str) -> Result<(), FileError> {
        let entries = document.entries(text, "Item")?;
        entries.iter().try_for_each(|entry| check_shape(document, entry))?;
        let mut item: Item = document.parse(text)?;
        item.models.iter_mut().for_each(|model| *model = typed_path(model));
        self.recipe.items.push(item);
        let lines = |field: &str| -> Result<Vec<usize>, FileError> {
            let list = entries.iter().find(|entry| entry.is(field)).map_or("[]", |entry| entry.value);
            Ok(document.items(list)?.into_iter().map(|part| document.line(part)).collect())
        };
        self.lines.push(ItemLines { item: document.line(text), rules: lines("rules")?, models: lines("models")? });
        Ok(())
    }

    fn line(&self, item: Option<usize>, rule: Option<usize>, model: Option<usize>) -> Option<usize> {
        let lines = self.lines.get(item?)?;
        let part = rule.and_then(|rule| lines.rules.get(rule)).or_else(|| lines.models.get(model?));
        Some(*part.unwrap_or(&lines.item))
    }

    fn error(&self, line: Option<usize>, message: impl Into<String>) -> FileError {
        FileError { line, ..FileError::new(&self.path, message) }
    }
}

/// Says how a field is written, where the parser would only say what it expected.
fn check_shape(document: &Document, entry: &Entry) -> Result<(), FileError> {
    let Entry { name, value } = *entry;
    if (entry.is("models") || entry.is("rules")) && !value.starts_with('[') {
        return Err(document.error(value, format!("`{name}` is a list. Write it in square brackets: [{value}].")));
    }
    if entry.is("count") && document.parse::<u32>(value).is_err() {
        return Err(document.error(value, format!("`count` cannot be {value}. Use a whole number, such as 4.")));
    }
    let rules = if entry.is("rules") { document.items(value)? } else { Vec::new() };
    rules.into_iter().try_for_each(|text| read_rule(document, text).map(drop))
}

fn read_rule(document: &Document, text: &str) -> Result<Rule, FileError> {
    document.parse::<Rule>(text).map_err(|error| {
        let usage = match text.split('(').next().unwrap_or_default().trim() {
            rule @ ("On" | "In" | "Against" | "Around" | "Facing") => format!("{rule}(\"pattern\")"),
            rule @ ("Near" | "ClearOf") => format!("{rule}(\"pattern\", metres)"),
            "Hang" => "Hang(\"pattern\", height)".to_owned(),
            _ => return error,
        };
        FileError { message: format!("{text} is not how that rule is written. Write {usage}."), ..error }
    })
}
