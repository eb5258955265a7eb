//! A small building game. Walk about, build a house alone or with friends, copy it, and knock it down.

mod blueprint;
mod debris;
mod gadgets;
mod game;
mod interface;
mod player;
mod rules;
mod saving;
mod session;
mod thumbnails;

use fyrox::core::log::Log;
use fyrox::dpi::LogicalSize;
use fyrox::engine::GraphicsContextParams;
use fyrox::engine::executor::Executor;
use fyrox::event_loop::EventLoop;
use fyrox::window::WindowAttributes;
use std::error::Error;
use std::path::PathBuf;

/// A page has no working directory, and no sockets to host or join with.
const IN_A_BROWSER: bool = cfg!(target_arch = "wasm32");
const USAGE: &str = "The arguments are: [SAVE FILE] [--host | --join] [--port N]";

/// What the command line asks for.
#[derive(Clone, Debug)]
pub struct Options {
    save: Option<PathBuf>,
    host: bool,
    join: bool,
    /// On the loopback interface.
    port: u16,
}

impl Options {
    fn read() -> Result<Self, Box<dyn Error>> {
        let (mut options, mut arguments) =
            (Self { save: None, host: false, join: false, port: 7878 }, std::env::args_os().skip(1));
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("--host") => options.host = true,
                Some("--join") => options.join = true,
                Some("--port") => {
                    options.port = arguments.next().and_then(|port| port.to_str()?.parse().ok()).ok_or(USAGE)?
                }
                Some(flag) if flag.starts_with('-') => return Err(USAGE.into()),
                _ => options.save = Some(std::path::absolute(argument)?),
            }
        }
        Ok(options)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::read()?;
    // Fyrox looks for `data` in the working directory.
    if !IN_A_BROWSER && !std::path::Path::new("data/world.rgs").exists() {
        std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    }
    Log::set_log_info(false);
    let window_attributes =
        WindowAttributes::default().with_title("Dragger: build a house").with_inner_size(LogicalSize::new(1280, 720));
    let mut executor = Executor::from_params(
        Some(EventLoop::new()?),
        GraphicsContextParams { window_attributes, vsync: true, ..Default::default() },
    );
    executor.add_plugin(game::GamePlugin::new(options));
    executor.run();
    Ok(())
}
