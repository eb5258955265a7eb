//! No save loses a level, or a part of one.

use crate::support::{CAMERA, CRATE, contents, copy_folder, run, shared, stage};
use dragger_core::RestOn;
use dragger_fyrox::internal::{own_profile, socket_name};
use dragger_test::{Error, Harness, Host};
use fyrox::graph::SceneGraph;
use fyroxed_base::scene::GameScene;
use fyroxed_base::{Editor, Message};

const LEVEL: &str = "data/maps/scene.rgs";

#[test]
#[ignore = "needs ../shared"]
fn a_scenario_does_not_save_over_fish_folly() {
    let source = shared("assets/fish-folly");
    let project = tempfile::tempdir().unwrap();
    copy_folder(&source, project.path());
    let file = project.path().join("save.ron");
    std::fs::write(&file, format!("(scene: {LEVEL:?}, {CAMERA}, steps: [Save({LEVEL:?})])")).unwrap();
    let before = contents(project.path());
    for host in ["game", "editor"] {
        let output = run(&file, &["--host", host]);
        assert!(output.code == 2 && output.stderr.contains("no code for (4)"), "{}", output.stderr);
    }
    assert!(contents(project.path()) == before);
}

#[test]
#[ignore = "needs ../shared"]
fn the_editor_warns_of_fish_folly_and_saves_it_only_under_another_name() -> Result<(), Error> {
    let project = shared("assets/fish-folly");
    Harness::new(Host::Editor, stage("", &format!("project: {project:?}"))).run(|driver| {
        let before = std::fs::read(LEVEL).unwrap();
        driver.with_editor(|editor| editor.message_sender.send(Message::LoadScene(LEVEL.into())))?;
        driver.until_editor(600.0, |editor| {
            editor
                .scenes
                .entries
                .iter()
                .any(|entry| entry.path.is_none() && entry.id == editor.scenes.current_scene_entry_ref().id)
        })?;
        driver.wait(0.2)?;
        driver.widget_pixel("Opened read-only")?;
        for path in [LEVEL, "data/maps/../maps/scene.rgs", "data/copy.rgs"] {
            driver.with_editor(move |editor: &mut Editor| {
                editor.message_sender.send(Message::SaveAllScenes);
                editor
                    .message_sender
                    .send(Message::SaveScene { id: editor.scenes.current_scene_entry_ref().id, path: path.into() });
            })?;
            driver.wait(0.2)?;
        }
        driver.with_editor(|editor| {
            let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().unwrap();
            let first = editor.engine.scenes[scene.scene].graph[scene.scene_content_root].children()[0];
            dragger_editor::internal::select(editor, vec![first]);
            editor.message_sender.send(Message::SaveSelectionAsPrefab(LEVEL.into()));
        })?;
        assert_eq!(driver.report()?.selection.len(), 1);
        assert!(std::fs::read(LEVEL).unwrap() == before && std::fs::exists("data/copy.rgs").unwrap());
        Ok(())
    })
}

#[test]
fn the_editor_replaces_a_level_whole_and_never_writes_into_the_old_file() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).run(|driver| {
        driver.play(r#"Tap("Ctrl+S")"#)?;
        let old = std::fs::read("scenario.rgs").unwrap();
        // A second name for the same bytes shows any write to them.
        std::fs::hard_link("scenario.rgs", "witness").unwrap();
        driver.play(
            r#"Press(0.2, 1, -0.1), AimAt(7, 0, 0), Release, Press(7.2, 1, -0.1), AimAt(3, 0, 0), Tap("Ctrl+S")"#,
        )?;
        driver.play(r#"Release, Expect(node: "Crate", position: (7, 0.5, 0), undo_depth: 1)"#)?;
        assert!(std::fs::read("witness").unwrap() == old && std::fs::read("scenario.rgs").unwrap() != old);
        let state = |editor: &mut Editor| {
            let entry = editor.scenes.current_scene_entry_ref();
            (entry.has_unsaved_changes, entry.path.clone())
        };
        assert_eq!(driver.with_editor(state)?, (false, Some("scenario.rgs".into())));

        driver.with_editor(|editor| {
            editor.message_sender.send(Message::CloseScene(editor.scenes.current_scene_entry_ref().id));
            editor.message_sender.send(Message::LoadScene("scenario.rgs".into()));
        })?;
        driver.until(60.0, |scene| scene.graph.find_by_name_from_root("Crate").is_some())?;
        driver.play(r#"Expect(node: "Crate", position: (7, 0.5, 0), undo_depth: 0)"#)
    })
}

#[test]
fn saving_over_a_level_that_is_open_keeps_its_tab_without_a_name() -> Result<(), Error> {
    Harness::new(Host::Editor, stage(CRATE, "")).run(|driver| {
        driver.play(r#"Tap("Ctrl+S"), Press(0.2, 1, -0.1), AimAt(7, 0, 0), Release"#)?;
        let current = |editor: &mut Editor| editor.scenes.current_scene_entry_ref().id;
        let first = driver.with_editor(current)?;
        driver.with_editor(|editor| editor.message_sender.send(Message::NewScene))?;
        let second = driver.with_editor(current)?;
        driver.with_editor(move |editor| {
            editor.message_sender.send(Message::SaveScene { id: second, path: "scenario.rgs".into() });
        })?;
        let tabs = driver.with_editor(move |editor| {
            [first, second].map(|id| {
                editor.scenes.entry_by_scene_id_mut(id).map(|entry| (entry.path.clone(), entry.has_unsaved_changes))
            })
        })?;
        assert_eq!(tabs, [Some((None, true)), Some((Some("scenario.rgs".into()), false))]);
        driver.with_editor(move |editor| editor.message_sender.send(Message::SetCurrentScene(first)))?;
        driver.play(r#"Expect(node: "Crate", position: (7, 0.5, 0), undo_depth: 1)"#)
    })
}

#[test]
fn profiles_and_sockets_survive_a_save_in_a_stock_editor() -> Result<(), Error> {
    let project = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("through-a-stock-editor");
    std::fs::create_dir_all(&project).unwrap();
    let nodes = r#"(name: "Wall", shape: Box(2, 2, 0.2), sockets: [("côté", (1, 0, 0))],
        profile: (locked: true, collidable: false, rest_on: Grid, sink: 0.125, max_slope: 30))"#;
    let open = |scene: &str| stage("", &format!("project: {project:?}, scene: {scene:?}"));
    Harness::new(Host::Editor, stage(nodes, &format!("project: {project:?}")))
        .run(|driver| driver.play(r#"Save("ours.rgs")"#))?;
    Harness::new(Host::Editor, open("ours.rgs")).without_dragger().run(|driver| driver.play(r#"Save("stock.rgs")"#))?;
    Harness::new(Host::Game, open("stock.rgs")).run(|driver| {
        let (wall, socket) = (driver.node("Wall")?, driver.node("Socket côté")?);
        let (profile, name) = driver.with_scene(move |scene| {
            (own_profile(&scene.graph[wall]), socket_name(&scene.graph[socket]).map(str::to_owned))
        })?;
        assert_eq!(
            (profile.locked, profile.collidable, profile.rest_on),
            (Some(true), Some(false), Some(RestOn::Grid))
        );
        assert_eq!((profile.sink, profile.max_slope, name.as_deref()), (Some(0.125), Some(30.0), Some("côté")));
        driver.play(r#"Expect(node: "Socket côté", parent: "Wall", position: (1, 0, 0))"#)
    })
}
