//! A check that cannot see its subject is an error.

use crate::support::{CAMERA, CRATE, repository, run, stage};
use dragger_test::{Error, ErrorKind, Harness, Host};
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox::event::{Event, WindowEvent};
use fyrox::plugin::error::{GameError, GameResult};
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::Scene;

/// Has a scene of its own, and fails at every key.
#[derive(Clone, Debug, Default, Visit, Reflect)]
struct Game {
    handles_errors: bool,
    is_broken: bool,
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        context.scenes.add(Scene::new());
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, _: PluginContext) -> GameResult {
        match event {
            Event::WindowEvent { event: WindowEvent::KeyboardInput { .. }, .. } => Err(GameError::str("No keys")),
            _ => Ok(()),
        }
    }

    fn update(&mut self, _: &mut PluginContext) -> GameResult {
        if self.is_broken { Err(GameError::str("Broken")) } else { Ok(()) }
    }

    fn on_game_error(&mut self, _: &mut PluginContext, _: &GameError) -> bool {
        self.handles_errors
    }
}

#[test]
fn nothing_is_expected_of_a_history_or_a_building_that_is_not_in_sight() -> Result<(), Error> {
    Harness::new(Host::Game, stage(CRATE, "")).game_plugin(Game::default()).run(|driver| {
        let assert_unusable = |steps: &[&str], driver: &mut dragger_test::Driver| {
            for fields in steps {
                let error = driver.play(&format!("Expect({fields})")).unwrap_err();
                assert!(
                    error.kind() == ErrorKind::Unusable && error.to_string().contains("cannot be checked"),
                    "{error}"
                );
            }
        };
        let of_the_crate = [r#"node: "Crate", drag_ends: 0"#, r#"node: "Crate", dragged: (0, 0)"#];
        assert_unusable(&["pieces: 0", r#"refusal: """#], driver);
        assert_unusable(&of_the_crate, driver);
        driver.play("Expect(undo_depth: 0, dragging: false, selection: [])")?;
        driver.use_game_scene()?;
        assert_unusable(&["pieces: 0", "undo_depth: 0", "dragging: false", "selection: []"], driver);
        Ok(())
    })
}

#[test]
fn an_error_of_the_games_fails_the_run_unless_the_game_handles_it() {
    let play = |handles_errors: bool| {
        Harness::new(Host::Game, stage("", ""))
            .game_plugin(Game { handles_errors, is_broken: false })
            .run(|driver| driver.play(r#"Tap("A")"#))
    };
    let (unhandled, handled) = (play(false), play(true));
    let error = unhandled.unwrap_err();
    assert!(error.kind() == ErrorKind::Failed && error.to_string().contains("No keys"), "{error}");
    handled.unwrap();
}

#[test]
fn so_does_an_error_in_an_update() {
    let run = Harness::new(Host::Game, stage("", "")).game_plugin(Game::default());
    let outcome = run.run(|driver| driver.with_plugin(|game: &mut Game, _| game.is_broken = true));
    assert!(outcome.is_err_and(|error| error.to_string().contains("Broken")));
}

#[test]
fn a_run_does_not_pass_a_level_whose_model_is_missing() {
    let project = tempfile::tempdir().unwrap();
    let (file, model) = (project.path().join("play.ron"), project.path().join("barrel.rgs"));
    std::fs::copy(repository().join("assets/data/props/barrel.rgs"), &model).unwrap();
    let nodes = r#"nodes: [(name: "Barrel", shape: Model("barrel.rgs"))]"#;
    std::fs::write(&file, format!(r#"({nodes}, {CAMERA}, steps: [Save("level.rgs")])"#)).unwrap();
    run(&file, &[]).succeeded();

    std::fs::write(&file, format!(r#"(scene: "level.rgs", {CAMERA}, steps: [Expect(findings: 0)])"#)).unwrap();
    run(&file, &[]).succeeded();
    std::fs::remove_file(model).unwrap();
    let output = run(&file, &[]);
    assert!(output.code == 2 && output.stderr.contains("\"barrel.rgs\" is missing"), "{}", output.stderr);
}
