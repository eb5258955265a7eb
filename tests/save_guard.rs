//! A level whose scripts the editor has no code for is never overwritten.

use crate::support::{CAMERA, contents, copy_folder, run, shared, stage};
use dragger_editor::internal::SaveGuard;
use dragger_test::{Error, Harness, Host};
use fyroxed_base::{Editor, Message};

const LEVEL: &str = "data/maps/scene.rgs";

#[test]
fn a_scenario_does_not_save_over_fish_folly() {
    let Some(source) = shared("assets/fish-folly") else { return };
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
fn the_editor_warns_of_fish_folly_and_saves_it_only_under_another_name() -> Result<(), Error> {
    let Some(project) = shared("assets/fish-folly") else { return Ok(()) };
    Harness::new(Host::Editor, stage("", &format!("project: {project:?}"))).editor_plugin(SaveGuard::default()).run(
        |driver| {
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
            assert!(std::fs::read(LEVEL).unwrap() == before && std::fs::exists("data/copy.rgs").unwrap());
            Ok(())
        },
    )
}
