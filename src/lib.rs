//! The `dragger` command, as a function.
//!
//! The stock command has no code for a game's scripts, so it cannot run them, and will not save a level that has them.
//! A project's own binary can:
//!
//! ```no_run
//! # use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
//! # #[derive(Clone, Debug, Default, Visit, Reflect)]
//! # struct Game;
//! # impl fyrox::plugin::Plugin for Game {}
//! fn main() -> std::process::ExitCode {
//!     dragger::main_with(Game::default())
//! }
//! ```

mod audit;
mod baseline;
mod bench;
mod demo;
mod edit;
mod junit;
mod level;
#[cfg(doctest)]
mod manual;
mod mcp;
mod opening_shot;
mod output;
mod place;
mod project;
mod run;

use clap::{Parser, Subcommand};
use dragger_test::internal::GamePlugin;
use std::process::ExitCode;

/// The plugin of the game that the command is built into, if it is.
type Game = Option<Box<dyn GamePlugin>>;

/// Rests props flush on whatever you point at, in the Fyrox editor and in Fyrox games.
#[derive(Parser)]
#[command(
    name = "dragger",
    version,
    after_help = "Exit status: 0 for success, 1 for a failed expectation, an audit finding or a prop with no place, 2 for input that cannot be used."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Open the Fyrox editor with the plugin
    Edit(edit::Arguments),
    /// Run scenarios, with no window
    Run(run::Arguments),
    /// List the props that float, are sunk or overlap
    Audit(audit::Arguments),
    /// Furnish a level from a recipe
    Place(place::Arguments),
    /// Let a coding agent dress levels, over the Model Context Protocol on the standard streams
    Mcp(mcp::Arguments),
    /// Time a drag against the stock pick and against bare rays
    Bench(bench::Arguments),
}

/// Runs the command that the program's arguments give.
pub fn main() -> ExitCode {
    obey(None)
}

/// The same with a game's plugin. `edit`, `audit` and `place` then know its scripts, and `run` runs it too.
pub fn main_with(plugin: impl fyrox::plugin::Plugin) -> ExitCode {
    obey(Some(Box::new(plugin)))
}

fn obey(game: Game) -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Edit(arguments) => edit::edit(arguments, game).map(|()| ExitCode::SUCCESS),
        Command::Run(arguments) => run::run(&arguments, game),
        Command::Audit(arguments) => audit::audit(&arguments, game),
        Command::Place(arguments) => place::place(&arguments, game),
        Command::Mcp(arguments) => mcp::serve(&arguments, game).map(|()| ExitCode::SUCCESS),
        Command::Bench(arguments) => bench::bench(&arguments, game).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        run::exit_code(&error).into()
    })
}
