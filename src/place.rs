//! `dragger place`.

use crate::Game;
use crate::level;
use dragger_fyrox::recipe::RecipeFile;
use dragger_test::Error;
use dragger_test::internal::Placed;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// What goes where. Its models' paths start from the level's project
    recipe: PathBuf,
    /// A .rgs scene, or a scenario, whose steps are not played. It is never changed
    #[arg(long, value_name = "SCENE")]
    into: PathBuf,
    /// Use this seed, and not the recipe's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print a JSON line for each prop, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Write the new props alone, as a scene to put into the level
    #[arg(long, value_name = "FILE.rgs")]
    out: Option<PathBuf>,
}

pub fn place(arguments: &Arguments, game: Game) -> Result<ExitCode, Error> {
    let file = RecipeFile::read(&arguments.recipe)?;
    let (seed, out) = (
        arguments.seed.unwrap_or(file.recipe().seed),
        arguments.out.as_deref().map(|out| writable(out, &arguments.into)).transpose()?,
    );
    let scenario = level::load(&arguments.into, false)?.with_recipe(file.clone());
    let (placed, shortfalls) = level::visit(scenario, game, |driver| driver.place(file.clone(), seed, out))?;
    let line = |prop: &Placed| match arguments.json {
        true => serde_json::to_string(prop).unwrap_or_default() + "\n",
        false => format!(
            "{:?} at ({:.2}, {:.2}, {:.2}) on {:?}\n",
            prop.name, prop.world[12], prop.world[13], prop.world[14], prop.on
        ),
    };
    // A reader that has closed the pipe has seen all that it wants.
    let _ = std::io::stdout().write_all(placed.iter().map(line).collect::<String>().as_bytes());
    shortfalls.iter().for_each(|shortfall| eprintln!("{}", file.explain(shortfall)));
    let left_out: usize = shortfalls.iter().map(|shortfall| shortfall.count).sum();
    let written = arguments
        .out
        .as_ref()
        .map_or("Nothing is written without --out".to_owned(), |out| format!("Written to {}", out.display()));
    eprintln!("Placed: {}. Left out: {left_out}. Seed: {seed}. {written}.", placed.len());
    Ok(u8::from(left_out > 0).into())
}

/// The whole path, because the working directory changes.
fn writable(out: &Path, level: &Path) -> Result<PathBuf, Error> {
    let unusable = |cause: &str| Error::unusable(format!("{}: {cause}", out.display()));
    if out.canonicalize().is_ok_and(|out| level.canonicalize().is_ok_and(|level| level == out)) {
        return Err(unusable("This is the level, which `place` never changes. Name a new file."));
    }
    std::path::absolute(out).map_err(|error| unusable(&format!("The path cannot be used: {error}.")))
}
