//! The manual's code for games, with no window.

#[path = "own_build_mode.rs"]
mod game;

use crate::support::{repository, stage};
use dragger_fyrox::build::{SavedBuild, read_save};
use dragger_test::{Driver, Error, Harness, Host};
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox::event::Event;
use fyrox::graph::SceneGraph;
use fyrox::plugin::{Plugin, PluginContext, error::GameResult};
use game::Game;

/// Has the game play in the scenario's scene.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable)]
struct OnStage {
    game: Game,
}

impl Plugin for OnStage {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.game.update(context)
    }

    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        self.game.on_os_event(event, context)
    }
}

fn saved() -> usize {
    read_save::<SavedBuild<()>>("built.ron").unwrap().pieces.len()
}

fn shown(driver: &mut Driver) -> Result<usize, Error> {
    driver.with_scene(|scene| {
        let groups = scene.graph.linear_iter().filter(|node| node.name() == "Built");
        groups.map(|group| group.children().len()).sum()
    })
}

fn build_at(driver: &mut Driver, x: f32) -> Result<(), Error> {
    driver.until(600.0, |scene| scene.graph.linear_iter().any(|node| node.tag().contains("ghost")))?;
    driver.play(&format!("AimAt({x}, 0, 0), Press({x}, 0, 0), Release"))
}

/// All of the tutorial's Rust. `scripts/check-install` puts it into a project from Fyrox's template.
#[expect(dead_code, reason = "the manual quotes it, and it only has to compile")]
fn adopt(editor: &mut fyroxed_base::Editor, executor: &mut fyrox::engine::executor::Executor) {
    editor.add_editor_plugin(dragger_editor::DraggerPlugin::default());
    executor.add_plugin(dragger_fyrox::GamePlugin::default());
}

#[test]
fn what_was_built_outlives_a_hot_reload_and_a_restart() -> Result<(), Error> {
    let project = tempfile::tempdir().unwrap();
    std::fs::create_dir(project.path().join("data")).unwrap();
    std::fs::copy(repository().join("assets/data/props/crate.rgs"), project.path().join("data/wall.rgs")).unwrap();
    let fields = format!("project: {:?}, camera: (eye: (0, 4, 4), target: (0, 0, 0))", project.path());
    let floor = r#"(name: "Floor", shape: Box(30, 1, 30), position: (0, -0.5, 0))"#;
    Harness::new(Host::Game, stage(floor, &fields)).without_dragger().game_plugin(OnStage::default()).run(|driver| {
        build_at(driver, -2.0)?;
        let written = || std::fs::metadata("built.ron").unwrap().modified().unwrap();
        let before = written();
        driver.play("MoveBy(5, 5), Wait(0.5)")?;
        assert_eq!((saved(), written()), (1, before), "only a change is saved");

        driver.with_plugin(|plugin: &mut OnStage, _| plugin.game = Game::default())?;
        build_at(driver, 0.0)?;
        assert_eq!((saved(), shown(driver)?), (2, 2), "after a hot reload");

        driver.with_plugin(|plugin: &mut OnStage, context| {
            plugin.game = Game::default();
            let graph = &mut context.scenes.iter_mut().next().unwrap().graph;
            graph.remove_node(graph.find_by_name_from_root("Built").unwrap().0);
        })?;
        build_at(driver, 2.0)?;
        assert_eq!((saved(), shown(driver)?), (3, 3), "after a restart");
        Ok(())
    })
}
