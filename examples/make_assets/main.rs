//! Writes the demo level and its props to `assets/data`, and the game's world and pieces to `game/data`.
//!
//! Run it with `cargo run --example make_assets`. The `.meta` files hold the ids that
//! scenes refer to props by, so they are kept from run to run.

mod game;
mod kit;
mod layouts;
mod level;
mod model;
mod props;

use fyrox::asset::manager::ResourceManager;
use fyrox::core::log::Log;
use fyrox::core::visitor::Visitor;
use fyrox::engine::executor::Executor;
use fyrox::scene::Scene;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    Log::enable_writing_to_stdout(false);
    write_project("assets", [("props", props::all()), ("kit", kit::all())], "demo", |resources| {
        let mut scene = level::build(resources)?;
        layouts::lay(&mut scene.graph, resources)?;
        Ok(scene)
    })?;
    write_project("game", [("pieces", game::pieces())], "world", |_| Ok(game::world()))?;
    Ok(dragger_fyrox::build::write_save("data/opening.ron", &game::homestead())?)
}

fn write_project(
    project: &str,
    folders: impl IntoIterator<Item = (&'static str, Vec<(&'static str, model::Model)>)>,
    level: &str,
    build: impl Fn(&ResourceManager) -> Result<Scene, Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(project))?;
    for (folder, prefabs) in folders {
        for (name, model) in prefabs {
            save(model.into_prefab(name), &format!("data/{folder}/{name}.rgs"))?;
        }
    }
    let engine = Executor::from_params(None, Default::default());
    engine.resource_manager.update_or_load_registry();
    save(build(&engine.resource_manager)?, &format!("data/{level}.rgs"))?;
    engine.resource_manager.update_or_load_registry();
    // Fyrox rebuilds the registry from the `.meta` files.
    Ok(std::fs::remove_file("data/resources.registry")?)
}

fn save(mut scene: Scene, path: &str) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(Path::new(path).with_file_name(""))?;
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor)?;
    Ok(visitor.save_binary_to_file(path)?)
}
