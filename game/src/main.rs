//! A small building game: finish a homestead, alone or with friends, and mend it after a storm.
//!
//! Building, the menu, prices, saving and playing together are Dragger's, and are set up in `data/world.rgs` and
//! `dragger.ron`. The code here is only the game's own: walking, gathering and the storm.

mod game;
mod options;
mod player;
mod rules;

use fyrox::core::log::Log;
use fyrox::dpi::LogicalSize;
use fyrox::engine::GraphicsContextParams;
use fyrox::engine::executor::Executor;
use fyrox::event_loop::EventLoop;
use fyrox::window::WindowAttributes;
use std::error::Error;

/// A page has no working directory, and gives the game its size.
const IN_A_BROWSER: bool = cfg!(target_arch = "wasm32");

fn main() -> Result<(), Box<dyn Error>> {
    let options = options::Options::read()?;
    // Fyrox looks for `data` in the working directory.
    if !IN_A_BROWSER && !std::path::Path::new("data/world.rgs").exists() {
        std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    }
    Log::set_log_info(false);
    let mut window_attributes = WindowAttributes::default().with_title("Dragger: Homestead");
    if !IN_A_BROWSER {
        window_attributes = window_attributes.with_inner_size(LogicalSize::new(1280, 720));
    }
    let event_loop = options.has_a_window().then(EventLoop::new).transpose()?;
    let mut executor = Executor::from_params(
        event_loop,
        GraphicsContextParams { window_attributes, vsync: true, ..Default::default() },
    );

    let dragger = options.meet(dragger_fyrox::GamePlugin::default())?;
    executor.add_plugin(game::Homestead::new(dragger.site()));
    executor.add_plugin(dragger);
    executor.run();
    Ok(())
}
