//! A small building game. Walk about, build a hut, furnish it, and save it.

mod gadgets;
mod game;
mod interface;
mod player;
mod saving;

use fyrox::core::log::Log;
use fyrox::dpi::LogicalSize;
use fyrox::engine::GraphicsContextParams;
use fyrox::engine::executor::Executor;
use fyrox::event_loop::EventLoop;
use fyrox::window::WindowAttributes;
use std::error::Error;
use std::path::PathBuf;

/// The one argument is the save file, which is `save.ron` beside the game's data by default.
fn main() -> Result<(), Box<dyn Error>> {
    let save = std::env::args_os().nth(1).map_or(Ok(PathBuf::from("save.ron")), std::path::absolute)?;
    // Fyrox looks for `data` in the working directory.
    if !std::path::Path::new("data/world.rgs").exists() {
        std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    }
    Log::set_log_info(false);
    let window_attributes =
        WindowAttributes::default().with_title("Dragger: build a hut").with_inner_size(LogicalSize::new(1280, 720));
    let mut executor = Executor::from_params(
        Some(EventLoop::new()?),
        GraphicsContextParams { window_attributes, vsync: true, ..Default::default() },
    );
    executor.add_plugin(game::GamePlugin::new(save));
    executor.run();
    Ok(())
}
