//! `dragger mcp`: tools with which a coding agent dresses a level.
//!
//! A tool reads the level, turns the relations that it is given into a scenario's steps, and has the test driver play those
//! in the editor. `server` speaks the protocol, and `tools` lists what it offers.

mod buildings;
mod describe;
mod files;
mod laying;
mod level;
mod models;
mod places;
mod placing;
mod reply;
mod server;
mod session;
mod tools;
mod views;

use crate::Game;
use dragger_test::internal::{Window, new_sandbox};
use dragger_test::{Error, Harness, Host};
use files::Start;
use session::Session;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder. No tool reads or writes a path outside it
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Work in the real editor's window, where a designer can watch, join in and undo each call
    #[arg(long)]
    show: bool,
}

pub fn serve(arguments: &Arguments, game: Game) -> Result<(), Error> {
    let named = arguments.project.display();
    let project = arguments.project.canonicalize().ok().filter(|project| project.is_dir());
    let project =
        project.ok_or_else(|| Error::unusable(format!("There is no folder at {named}. Name a project's folder.")))?;
    let cannot = |error: std::io::Error| Error::unusable(format!("The server cannot start: {error}."));
    let (output, start) = (server::take_standard_output().map_err(cannot)?, Start::new_level(&project)?);
    let scenario = start.scenario(&project)?;
    // Fyrox writes beside what it loads, so only an editor that a designer shares works in the project itself.
    let sandbox = new_sandbox().map_err(cannot)?;
    std::env::set_current_dir(if arguments.show { &project } else { sandbox.path() }).map_err(cannot)?;
    let window = if arguments.show { Window::Shared } else { Window::HiddenIfPossible };
    Harness::new(Host::Editor, scenario).with_game(game).window(window).run_here(false, &mut |_| {}, |driver| {
        let mut session = Session::new(driver, project.clone(), start)?;
        let served = server::listen(output, |name, arguments| tools::call(&mut session, name, arguments));
        // A designer who has closed the window has been asked about saving.
        if arguments.show && session.has_unsaved_changes().unwrap_or(false) {
            files::rescue(&mut session)?;
        }
        served
    })
}
