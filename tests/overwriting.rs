//! What a level or a prefab may be written over, and what it keeps.

use crate::support::{CAMERA, CRATE, contents, copy_folder, repository, run, shared, stage};
use dragger_editor::DraggerPlugin;
use dragger_fyrox::{ModelProfile, Palette, PaletteEntry, PreferencesFile};
use dragger_test::{Driver, Error, Harness, Host, Report};
use fyrox::core::futures::executor::block_on;
use fyrox::graph::SceneGraph;
use fyrox::scene::mesh::Mesh;
use fyroxed_base::Message;
use std::path::Path;

const CUP: &str = r#"(name: "Cup", shape: Box(0.2, 0.2, 0.2), position: (3, 0.1, 0))"#;

struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path().join(file).parent().unwrap()).unwrap();
        std::fs::write(self.path().join(file), bytes).unwrap();
    }

    fn with_barrel_at(file: &str) -> Self {
        let project = Self::new();
        project.write(file, std::fs::read(repository().join("assets/data/props/barrel.rgs")).unwrap());
        project
    }

    fn script(&self, fields: &str, steps: &str) -> std::path::PathBuf {
        self.write("play.ron", format!("({fields}, {CAMERA}, steps: [{steps}])"));
        self.path().join("play.ron")
    }

    #[track_caller]
    fn play(&self, fields: &str, steps: &str) -> Report {
        run(self.script(fields, steps), &["--json"]).succeeded().reports().remove(0)
    }

    #[track_caller]
    fn refuses(&self, fields: &str, steps: &str, cause: &str) {
        let script = self.script(fields, steps);
        let before = contents(self.path());
        for host in ["game", "editor"] {
            let output = run(&script, &["--host", host]);
            assert!(output.code == 2 && output.stderr.contains(cause), "{host}: {}", output.stderr);
            assert!(contents(self.path()) == before, "{host}: a file has changed");
        }
    }
}

#[test]
fn a_prefab_does_not_replace_a_level() {
    let (project, nodes) = (Project::new(), format!("nodes: [{CRATE}, {CUP}]"));
    project.play(&nodes, r#"Save("level.rgs")"#);
    for fields in [nodes.as_str(), r#"scene: "level.rgs""#] {
        project.refuses(fields, r#"Select(["Cup"]), SavePrefab("level.rgs")"#, "may be a level");
    }
}

#[test]
fn a_level_replaces_neither_text_nor_a_damaged_level() {
    let (project, nodes) = (Project::new(), format!("nodes: [{CRATE}]"));
    project.play(&nodes, r#"Save("level.rgs")"#);
    let whole = std::fs::read(project.path().join("level.rgs")).unwrap();
    project.write("cut.rgs", &whole[..whole.len() / 2]);
    project.write("notes.rgs", "Buy milk");
    project.write("notes.txt", "Buy milk");
    project.refuses(&nodes, r#"Save("cut.rgs")"#, "no scene that Fyrox can load");
    project.refuses(&nodes, r#"Save("notes.rgs")"#, "no scene that Fyrox can load");
    project.refuses(&nodes, r#"Save("notes.txt")"#, ".rgs");
}

#[test]
fn a_prefab_never_contains_itself_and_its_instances_are_not_scrambled() {
    let (project, nodes) = (Project::new(), format!("nodes: [{CRATE}, {CUP}]"));
    project.play(&nodes, r#"Select(["Crate"]), SavePrefab("set.rgs")"#);
    // Nothing uses it yet.
    project.play(&nodes, r#"Select(["Cup"]), SavePrefab("set.rgs"), Select(["Crate"]), SavePrefab("set.rgs")"#);

    let placed = format!(r#"nodes: [(name: "Set", shape: Model("set.rgs")), {CUP}]"#);
    project.refuses(&placed, r#"Select(["Set", "Cup"]), SavePrefab("set.rgs")"#, "contain itself");
    project.refuses(&placed, r#"Save("set.rgs")"#, "contain itself");
    project.refuses(&placed, r#"Select(["Cup"]), SavePrefab("set.rgs")"#, "scramble");
    project.play(&placed, r#"Save("level.rgs")"#);
    project.refuses(&nodes, r#"Select(["Cup"]), SavePrefab("set.rgs")"#, "\"level.rgs\" has instances");
    project.refuses(&nodes, r#"Save("set.rgs")"#, "may be a level");
}

#[test]
fn a_scenario_replaces_only_its_own_level_or_what_a_scenario_wrote() {
    let (project, nodes) = (Project::with_barrel_at("art.rgs"), format!("nodes: [{CRATE}]"));
    project.refuses(&nodes, r#"Save("art.rgs")"#, "may be a level");
    project.play(r#"scene: "art.rgs""#, r#"Save("art.rgs")"#);
    project.refuses(&nodes, r#"Save("art.rgs")"#, "may be a level");

    project.play(&nodes, r#"Save("made.rgs")"#);
    project.play(r#"scene: "made.rgs""#, r#"Save("made.rgs")"#);
    project.play(&format!("nodes: [{CUP}]"), r#"Save("made.rgs")"#);
}

#[test]
fn a_level_whose_model_has_left_data_does_not_pass() {
    let project = Project::with_barrel_at("data/barrel.rgs");
    project.play(r#"nodes: [(name: "Barrel", shape: Model("data/barrel.rgs"))]"#, r#"Save("data/level.rgs")"#);
    project.play(r#"scene: "data/level.rgs""#, "");
    for file in ["barrel.rgs", "barrel.rgs.meta"] {
        std::fs::rename(project.path().join("data").join(file), project.path().join(file)).unwrap();
    }
    project.refuses(r#"scene: "data/level.rgs""#, "", "outside `data`");
}

#[test]
fn a_level_is_not_saved_with_a_model_that_it_would_lose() {
    let project = Project::with_barrel_at("kit/barrel.rgs");
    let nodes = r#"nodes: [(name: "Barrel", shape: Model("kit/barrel.rgs"))]"#;
    project.refuses(nodes, r#"Save("data/level.rgs")"#, "outside `data`");
}

/// Each mesh's number of vertices and its place, in no order.
fn meshes(driver: &mut Driver) -> Result<Vec<(u32, [i32; 3])>, Error> {
    driver.with_scene(|scene| {
        let (top, _) = scene.graph.find_by_name_from_root("Wall").unwrap();
        let measure = |mesh: &Mesh| {
            let counts =
                mesh.surfaces().iter().map(|surface| surface.data_ref().data_ref().vertex_buffer.vertex_count());
            (counts.sum(), mesh.global_position().map(|metres| (metres * 1e3).round() as i32).into())
        };
        let mut all: Vec<_> = scene.graph.traverse_iter(top).filter_map(|(_, node)| node.cast().map(measure)).collect();
        all.sort();
        all
    })
}

#[test]
#[ignore = "needs ../shared"]
fn a_model_with_two_parts_of_one_name_does_not_grow() -> Result<(), Error> {
    let project = Project::new();
    copy_folder(&shared("assets/kenney-town"), &project.path().join("data"));
    let nodes = r#"(name: "Wall", shape: Model("data/wallWindowShutters.glb"))"#;
    Harness::new(Host::Editor, stage(nodes, &format!("project: {:?}", project.path()))).run(|driver| {
        let made = meshes(driver)?;
        for _ in 0..3 {
            driver.with_editor(|editor| {
                let id = editor.scenes.current_scene_entry_ref().id;
                editor.message_sender.send(Message::SaveScene { id, path: "level.rgs".into() });
                editor.message_sender.send(Message::CloseScene(id));
            })?;
            driver.with_editor(|editor| editor.message_sender.send(Message::LoadScene("level.rgs".into())))?;
            driver.until(600.0, |scene| scene.graph.find_by_name_from_root("Wall").is_some())?;
            assert_eq!(meshes(driver)?, made);
        }
        Ok(())
    })
}

#[test]
fn a_save_that_is_refused_keeps_the_level_open() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).run(|driver| {
        std::fs::write("notes.rgs", "Buy milk").unwrap();
        driver.play("Press(0.2, 1, -0.1), AimAt(7, 0, 0), Release")?;
        driver.with_editor(|editor| {
            let id = editor.scenes.current_scene_entry_ref().id;
            editor.message_sender.send(Message::SaveScene { id, path: "notes.rgs".into() });
            editor.message_sender.send(Message::CloseScene(id));
        })?;
        driver.wait(0.2)?;
        driver.widget_pixel("Not saved")?;
        assert_eq!(std::fs::read_to_string("notes.rgs").unwrap(), "Buy milk");
        assert!(driver.with_editor(|editor| editor.scenes.current_scene_entry_ref().has_unsaved_changes)?);
        driver.play(r#"Expect(node: "Crate", position: (7, 0.5, 0), undo_depth: 1)"#)
    })
}

#[test]
fn the_outliners_save_as_prefab_has_the_same_guard() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(&format!("{CRATE}, {CUP}"), "")).run(|driver| {
        driver.play(r#"Tap("Ctrl+S"), Select(["Cup"])"#)?;
        let level = std::fs::read("scenario.rgs").unwrap();
        for path in ["cup.rgs", "scenario.rgs"] {
            driver
                .with_editor(move |editor| editor.message_sender.send(Message::SaveSelectionAsPrefab(path.into())))?;
        }
        assert!(std::fs::read("scenario.rgs").unwrap() == level && std::fs::exists("cup.rgs").unwrap());
        driver.play(r#"Expect(selection: ["Cup"])"#)
    })
}

#[test]
fn a_renamed_asset_keeps_its_palette_entry_and_its_profile() -> Result<(), Error> {
    let project = Project::with_barrel_at("data/barrel.rgs");
    let nodes = r#"(name: "Barrel", shape: Model("data/barrel.rgs"))"#;
    Harness::new(Host::Editor, stage(nodes, &format!("project: {:?}", project.path()))).run(|driver| {
        driver.with_editor(|editor| {
            let plugin = editor.plugins.get_mut::<DraggerPlugin>();
            let (mut preferences, mut palette) = (plugin.preferences().clone(), Palette::new("Cellar"));
            palette.entries.push(PaletteEntry::new("data/barrel.rgs"));
            preferences.palettes.push(palette);
            let mut profile = dragger_core::Profile::default();
            profile.locked = Some(true);
            preferences.models.push(ModelProfile::new("barrel.rgs", profile));
            plugin.set_preferences(preferences);
        })?;
        driver.with_editor(|editor| {
            // Fyrox moves nothing while its registry is at the top of the project, as it is in a run.
            editor.engine.resource_manager.state().resource_registry.lock().set_path("data/resources.registry");
            block_on(editor.engine.resource_manager.move_resource_by_path("data/barrel.rgs", "data/keg.rgs", false))
                .unwrap()
        })?;
        driver.wait(0.5)?;
        let preferences = driver.with_editor(|editor| editor.plugins.get::<DraggerPlugin>().preferences().clone())?;
        assert_eq!(preferences.palettes.last().unwrap().entries[0].model, "data/keg.rgs");
        // It is still locked.
        driver.play(r#"Press(0, 0.5, 0), AimAt(4, 0, 0), Release, Expect(node: "Barrel", position: (0, 0, 0))"#)
    })
}

#[test]
fn a_path_with_single_backslashes_is_the_path_that_was_meant() {
    let project = Project::with_barrel_at("data/tree.rgs");
    project
        .write("dragger.ron", r#"(palettes: [(name: "A", entries: ["data\tree.rgs", (model: "data\new\rock.glb")])])"#);
    let (preferences, _) = PreferencesFile::in_project(project.path()).load().unwrap();
    let models: Vec<&str> = preferences.palettes[0].entries.iter().map(|entry| entry.model.as_str()).collect();
    assert_eq!(models, ["data/tree.rgs", "data/new/rock.glb"]);

    project.play(r#"nodes: [(name: "Tree", shape: Model("data\tree.rgs"))]"#, r#"Save("data\new.rgs")"#);
    assert!(project.path().join("data/new.rgs").is_file());
}
