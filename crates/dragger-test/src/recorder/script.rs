//! The scenario that a recording becomes.

use super::recording::{nodes, selection};
use crate::error::Error;
use crate::format::{Camera, Expectation, Rotation, Step, VERSION};
use crate::hosts::no_scene;
use dragger_core::Lens;
use dragger_core::{Proximity, Variation};
use dragger_editor::internal::{copy_of_level, write_scene};
use dragger_fyrox::internal::set_fields;
use dragger_fyrox::internal::{SceneKind, point, write_atomically};
use dragger_fyrox::{Action, CatalogueEntry, Dragger, Preferences, Profile, Settings, ToolKind, View};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::algebra::Matrix4;
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashMap;
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;
use glam::{DVec2, DVec3};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

const FOLDER: &str = "recordings";

pub struct Script {
    pub steps: Vec<Step>,
    /// The starting scene.
    scene: Scene,
    start: FxHashMap<Handle<Node>, Matrix4<f32>>,
    first: (View, Preferences),
    latest: (View, Preferences),
    tool: ToolKind,
    chosen: Vec<String>,
    /// The text of each palette entry that has been chosen, by its name.
    palette: BTreeMap<String, String>,
}

impl Script {
    pub fn start(editor: &mut Editor, view: View, preferences: Preferences) -> Result<Self, Error> {
        let scene = copy_of_level(editor, editor.scenes.current_scene_entry_ref().id).ok_or_else(no_scene)?;
        let nodes = nodes(editor).ok_or_else(no_scene)?;
        Ok(Self {
            steps: Some(selection(editor)).filter(|names| !names.is_empty()).map(Step::Select).into_iter().collect(),
            scene,
            start: nodes
                .listed()
                .into_iter()
                .map(|node| (node, nodes.graph[node].local_transform().matrix()))
                .collect(),
            first: (view, preferences.clone()),
            latest: (view, preferences),
            tool: ToolKind::Select,
            chosen: Vec::new(),
            palette: BTreeMap::new(),
        })
    }

    /// Adds steps for a camera or settings that have changed. `false` if the viewport's size has.
    pub fn follow(&mut self, view: View, preferences: Preferences) -> bool {
        if !logical_size(&view).abs_diff_eq(logical_size(&self.first.0), 1e-3) {
            return false;
        }
        let (old_view, old_preferences) = std::mem::replace(&mut self.latest, (view, preferences));
        self.steps.extend((view != old_view).then(|| Step::Camera(camera(&view))));
        if self.latest.1 != old_preferences {
            self.steps.push(Step::Settings(format!("Settings{}", differences(&old_preferences, &self.latest.1))));
        }
        true
    }

    /// Adds steps for a tool or a choice of entries that has changed.
    pub fn follow_tool(&mut self, dragger: &Dragger, resources: &ResourceManager) {
        for entry in dragger.chosen().iter().filter_map(|name| dragger.index().catalogue().entry(name)) {
            self.palette.insert(entry.name.clone(), palette_node(entry, resources));
        }
        if self.chosen != dragger.chosen() {
            self.chosen = dragger.chosen().to_vec();
            self.steps.push(Step::Choose(self.chosen.clone()));
        }
        if std::mem::replace(&mut self.tool, dragger.tool()) != self.tool {
            self.steps.push(Step::Tool(self.tool));
        }
    }

    pub fn save(mut self, editor: &Editor, undo_depth: usize, stopped_at: Option<&str>) -> Result<PathBuf, Error> {
        self.expect_present(editor, undo_depth)?;
        let paths = |number: u32| ["ron", "rgs"].map(|extension| format!("{FOLDER}/recording-{number}.{extension}"));
        let free = (1..u32::MAX).map(paths).find(|paths| paths.iter().all(|path| !Path::new(path).exists()));
        let [scenario, scene] = free.unwrap_or_default();

        let (view, preferences) = &self.first;
        let mut text = stopped_at
            .map(|action| format!("// The recording stopped here: {}.\n", action.to_lowercase()))
            .unwrap_or_default();
        let _ = write!(
            text,
            "Scenario(\n    version: {VERSION},\n    project: \"..\",\n    scene: {scene:?},\n    camera: {},\n    viewport: {},\n    settings: {},\n",
            one_line(&camera(view)),
            one_line(&<(f64, f64)>::from(logical_size(view))),
            differences(&Preferences::default(), preferences),
        );
        if !self.palette.is_empty() {
            let nodes: String = self.palette.values().map(|node| format!("        {node},\n")).collect();
            let _ = writeln!(text, "    palette: [\n{nodes}    ],");
        }
        text.push_str("    steps: [\n");
        for step in &self.steps {
            let line = match step {
                Step::Settings(text) => text.clone(),
                Step::Camera(camera) => format!("Camera{}", one_line(camera)),
                Step::Expect(expectation) => format!("Expect{}", one_line(expectation)),
                _ => one_line(step),
            };
            let _ = writeln!(text, "        {line},");
        }
        text.push_str("    ],\n)\n");

        write_scene(editor, self.scene, SceneKind::Level, Path::new(&scene))?;
        write_atomically(Path::new(&scenario), text.as_bytes()).map_err(|error| {
            Error::unusable(format!("{scenario} cannot be written: {error}. Make the project's folder writable."))
        })?;
        Ok(std::path::absolute(&scenario).unwrap_or_else(|_| scenario.into()))
    }

    /// Expects the pose of each node that moved or was added, and the counts.
    fn expect_present(&mut self, editor: &Editor, undo_depth: usize) -> Result<(), Error> {
        let nodes = nodes(editor).ok_or_else(no_scene)?;
        let listed = nodes.listed();
        let rounded = |vector: DVec3| ((vector * 1e6).round() / 1e6 + 0.0).into();
        for &node in &listed {
            let changed = match self.start.get(&node) {
                Some(start) => *start != nodes.graph[node].local_transform().matrix(),
                None => nodes.parent_name(node).is_none() || self.start.contains_key(&nodes.graph[node].parent()),
            };
            if changed {
                let Rotation { axis, degrees } = Rotation::of(nodes.rotation(node));
                self.steps.push(Step::Expect(Box::new(Expectation {
                    node: Some(nodes.reference(node)),
                    position: Some(rounded(point(nodes.graph[node].global_position()))),
                    rotation: Some(Rotation { axis: rounded(axis.into()), degrees: (degrees * 1e4).round() / 1e4 }),
                    ..Expectation::default()
                })));
            }
        }
        let (selection, node_count) = (Some(selection(editor)), Some(listed.len()));
        self.steps.push(Step::Expect(Box::new(Expectation {
            selection,
            node_count,
            undo_depth: Some(undo_depth),
            ..Expectation::default()
        })));
        Ok(())
    }
}

fn palette_node(entry: &CatalogueEntry, resources: &ResourceManager) -> String {
    let CatalogueEntry { name, prefab, weight, scale, profile, variation, near, clear_of, .. } = entry;
    let rule = |(name, rule): (&str, &Option<Proximity>)| Some(format!(", {name}: {}", one_line(rule.as_ref()?)));
    let rules: String = [("near", near), ("clear_of", clear_of)].into_iter().filter_map(rule).collect();
    let (name, model) = (one_line(name), one_line(&resources.resource_path(prefab).unwrap_or_default()));
    let (variation, profile) = (set_fields(Variation::FIELDS, variation), set_fields(Profile::FIELDS, profile));
    format!(
        "(name: {name}, shape: Model({model}), weight: {weight:?}, scale: ({scale:?}, {scale:?}, {scale:?}){variation}{rules}, profile: ({}))",
        profile.trim_start_matches(", ")
    )
}

fn logical_size(view: &View) -> DVec2 {
    view.viewport() / view.scale_factor()
}

fn camera(view: &View) -> Camera {
    const AHEAD: f64 = 10.0;
    let (fov, ortho_height) = match view.lens() {
        Lens::Orthographic { height } => (None, Some(height)),
        Lens::Perspective { fov } => (Some(fov.to_degrees()), None),
        _ => (None, None),
    };
    let up = (view.forward().y.abs() > 0.999).then(|| view.up().into());
    Camera { eye: view.eye().into(), target: (view.eye() + view.forward() * AHEAD).into(), fov, ortho_height, up }
}

/// The settings and keys of `new` that are not those of `old`, in brackets.
fn differences(old: &Preferences, new: &Preferences) -> String {
    let changed = Settings::FIELDS.iter().filter(|field| field.get(&old.settings) != field.get(&new.settings));
    let mut entries: Vec<String> =
        changed.filter_map(|field| Some(format!("{}: {}", field.name, field.get(&new.settings)?))).collect();
    let rebound = Action::ALL.iter().filter(|&&action| old.keys.get(action) != new.keys.get(action));
    let keys: Vec<String> = rebound.map(|&action| format!("{}: \"{}\"", action.name(), new.keys.get(action))).collect();
    entries.extend((!keys.is_empty()).then(|| format!("keys: ({})", keys.join(", "))));
    let models = new.models.iter().map(ToString::to_string).collect::<Vec<String>>();
    entries.extend((old.models != new.models).then(|| format!("models: [{}]", models.join(", "))));
    format!("({})", entries.join(", "))
}

fn one_line(value: &impl Serialize) -> String {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(value, PrettyConfig::new().depth_limit(0)).unwrap_or_default()
}
