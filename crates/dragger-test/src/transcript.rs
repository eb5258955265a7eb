//! Writes work down as a scenario.

use crate::census::Census;
use crate::format::{Camera, Expectation, Setting, Step, VERSION};
use dragger_core::layouts::Given;
use dragger_core::recipe::{Item, Recipe};
use dragger_core::{Command, Proximity, Variation};
use dragger_fyrox::internal::set_fields;
use dragger_fyrox::{Action, CatalogueEntry, Preferences, Profile, Settings};
use fyrox::asset::manager::ResourceManager;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

/// A scenario, as the text of each field and of each step.
#[derive(Clone, Default)]
pub struct Transcript {
    fields: Vec<String>,
    /// Each is one line.
    pub steps: Vec<String>,
}

impl Transcript {
    /// Adds a field, whose value is text already.
    pub fn with(mut self, field: &str, value: &str) -> Self {
        self.fields.push(format!("{field}: {value}"));
        self
    }

    /// Adds the settings that are not the usual ones, if there are any.
    pub fn with_settings(self, usual: &Preferences, preferences: &Preferences) -> Self {
        match differences(usual, preferences) {
            Some(text) => self.with("settings", &text),
            None => self,
        }
    }

    /// Expects what has changed between two moments.
    pub fn expect(&mut self, before: &Census, after: &Census) {
        let count = Step::Expect(Expectation { props: Some(after.props), ..Expectation::default() }.into());
        self.steps.extend(after.expectations(before).iter().chain([&count]).map(step_text));
    }

    /// The file's text.
    pub fn text(&self) -> String {
        let fields: String = self.fields.iter().map(|field| format!("    {field},\n")).collect();
        let steps: String = self.steps.iter().map(|step| format!("        {step},\n")).collect();
        format!("Scenario(\n    version: {VERSION},\n{fields}    steps: [\n{steps}    ],\n)\n")
    }
}

pub(crate) fn step_text(step: &Step) -> String {
    match step {
        Step::Settings(text) => text.clone(),
        Step::Camera(camera) => camera_step(camera),
        Step::Do(command) => command_step(command),
        Step::Set(settings) => {
            format!("Set([{}])", settings.iter().map(setting_text).collect::<Vec<String>>().join(", "))
        }
        Step::Expect(expectation) => format!("Expect{}", one_line(expectation)),
        _ => one_line(step),
    }
}

fn setting_text(Setting { node, position, rotation, scale, profile, is_removed }: &Setting) -> String {
    let fields = [
        Some(format!("node: {}", one_line(node))),
        position.map(|position| format!("position: {}", one_line(&position))),
        rotation.map(|rotation| format!("rotation: {}", one_line(&rotation))),
        scale.map(|scale| format!("scale: {}", one_line(&scale))),
        profile.map(|profile| format!("profile: {}", profile_text(&profile))),
        is_removed.then(|| "removed: true".to_owned()),
    ];
    format!("({})", fields.into_iter().flatten().collect::<Vec<String>>().join(", "))
}

/// The step that moves the camera.
pub fn camera_step(camera: &Camera) -> String {
    format!("Camera{}", one_line(camera))
}

/// The step that runs a command.
pub fn command_step(command: &Command) -> String {
    let Command::Change(revision) = command else { return format!("Do({})", one_line(command)) };
    let value = |(field, given): &(String, Given)| match given {
        Given::Flag(flag) => format!("{field}: {flag}"),
        Given::Number(number) => format!("{field}: {number:?}"),
        Given::Word(word) => format!("{field}: {word}"),
        Given::Proximity(rule) => format!("{field}: {}", one_line(rule)),
        _ => format!("{field}: None"),
    };
    let entry = revision.entry.iter().map(|entry| format!("entry: {}", one_line(entry)));
    format!("Change({})", entry.chain(revision.values.iter().map(value)).collect::<Vec<String>>().join(", "))
}

/// The step that runs a recipe. It leaves out the fields that have their usual values.
pub fn furnish_step(recipe: &Recipe) -> String {
    fn unusual<T: Serialize + PartialEq>(field: &str, value: &T, usual: &T) -> Option<String> {
        (value != usual).then(|| format!("{field}: {}, ", one_line(value)))
    }
    let item = |own: &Item| {
        let usual = Item::new(&own.name, &own.models);
        let fields = [
            unusual("count", &own.count, &usual.count),
            unusual("each", &own.each, &usual.each),
            unusual("gap", &own.gap, &usual.gap),
            unusual("scale", &own.scale, &usual.scale),
            unusual("front", &own.front, &usual.front),
            unusual("bedded", &own.bedded, &usual.bedded),
            unusual("sink", &own.sink, &usual.sink),
        ];
        let fields: String = fields.into_iter().flatten().collect();
        format!(
            "(name: {}, models: {}, {fields}rules: {})",
            one_line(&own.name),
            one_line(&own.models),
            one_line(&own.rules)
        )
    };
    let usual = Recipe::default();
    let fields = [
        unusual("seed", &recipe.seed, &usual.seed),
        unusual("walkway", &recipe.walkway, &usual.walkway),
        unusual("doors", &recipe.doors, &usual.doors),
    ];
    let items: Vec<String> = recipe.items.iter().map(item).collect();
    format!("Furnish({}items: [{}])", fields.into_iter().flatten().collect::<String>(), items.join(", "))
}

/// A node of a scenario's palette.
pub fn palette_node(entry: &CatalogueEntry, resources: &ResourceManager) -> String {
    let CatalogueEntry { name, prefab, weight, scale, profile, variation, near, clear_of, .. } = entry;
    let model = resources.resource_path(prefab).unwrap_or_default().to_string_lossy().replace('\\', "/");
    let mut text = format!("(name: {}, shape: Model({})", one_line(name), one_line(&model));
    text.extend((*weight != 1.0).then(|| format!(", weight: {weight:?}")));
    text.extend((*scale != 1.0).then(|| format!(", scale: ({scale:?}, {scale:?}, {scale:?})")));
    text += &set_fields(Variation::FIELDS, variation);
    let rule = |(name, rule): (&str, &Option<Proximity>)| Some(format!(", {name}: {}", one_line(rule.as_ref()?)));
    text.extend([("near", near), ("clear_of", clear_of)].into_iter().filter_map(rule));
    text.extend((*profile != Profile::default()).then(|| format!(", profile: {}", profile_text(profile))));
    text + ")"
}

fn profile_text(profile: &Profile) -> String {
    format!("({})", set_fields(Profile::FIELDS, profile).trim_start_matches(", "))
}

/// The settings and keys of `new` that are not those of `old`, in brackets.
pub(crate) fn differences(old: &Preferences, new: &Preferences) -> Option<String> {
    let changed = Settings::FIELDS.iter().filter(|field| field.get(&old.settings) != field.get(&new.settings));
    let mut entries: Vec<String> =
        changed.filter_map(|field| Some(format!("{}: {}", field.name, field.get(&new.settings)?))).collect();
    let rebound = Action::ALL.iter().filter(|&&action| old.keys.get(action) != new.keys.get(action));
    let keys: Vec<String> = rebound.map(|&action| format!("{}: \"{}\"", action.name(), new.keys.get(action))).collect();
    entries.extend((!keys.is_empty()).then(|| format!("keys: ({})", keys.join(", "))));
    let models = new.models.iter().map(ToString::to_string).collect::<Vec<String>>();
    entries.extend((old.models != new.models).then(|| format!("models: [{}]", models.join(", "))));
    (!entries.is_empty()).then(|| format!("({})", entries.join(", ")))
}

/// A value as a scenario spells it.
pub fn one_line(value: &impl Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(value, PrettyConfig::new().depth_limit(0)).unwrap_or_default()
}
