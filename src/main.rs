//! The `dragger` command.

mod audit;
mod baseline;
mod bench;
mod demo;
mod edit;
mod junit;
mod opening_shot;
mod output;
mod project;
mod run;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Rests props flush on whatever you point at, in the Fyrox editor and in Fyrox games.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for success, 1 for a failed expectation or an audit finding, 2 for input that cannot be used."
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
    /// Time a drag against the stock pick and against bare rays
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Edit(arguments) => edit::edit(arguments).map(|()| ExitCode::SUCCESS),
        Command::Run(arguments) => run::run(&arguments),
        Command::Audit(arguments) => audit::audit(&arguments),
        Command::Bench(arguments) => bench::bench(&arguments).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        run::exit_code(&error).into()
    })
}
