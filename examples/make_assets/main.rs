//! Writes the demo level and its props to `assets/data`.
//!
//! Run it with `cargo run --example make_assets`. The `.meta` files hold the ids that
//! scenes refer to props by, so they are kept from run to run.

mod level;
mod model;
mod props;

use fyrox::core::log::Log;
use fyrox::core::visitor::Visitor;
use fyrox::engine::executor::Executor;
use fyrox::scene::Scene;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    Log::enable_writing_to_stdout(false);
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets"))?;
    for (name, model) in props::all() {
        save(model.into_prefab(name), &format!("data/props/{name}.rgs"))?;
    }
    let engine = Executor::from_params(None, Default::default());
    engine.resource_manager.update_or_load_registry();
    save(level::build(&engine.resource_manager)?, "data/demo.rgs")?;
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
