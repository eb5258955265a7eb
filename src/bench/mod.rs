//! `dragger bench`.

mod building;
mod drag;
mod recipe;
mod rivals;
mod samples;
mod scenes;
mod table;

use crate::Game;
use dragger_core::{Lens, Settings, View};
use dragger_test::Error;
use glam::{DVec2, DVec3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use samples::Samples;
use std::io::Write;
use std::path::PathBuf;

const EYE: DVec3 = DVec3::new(0.0, 12.0, 14.0);
const VIEWPORT: DVec2 = DVec2::new(1280.0, 720.0);
const FOV: f64 = 1.0;
/// The cursor wanders over a square that reaches this far from the origin, in metres.
const RANGE: f64 = 9.0;
const ROUNDS: usize = 5;
const GRABS: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print a JSON line for each scene, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Measure only these scenes
    #[arg(long, value_name = "NAME", value_parser = scenes::NAMES)]
    scene: Vec<String>,
    /// Shrink every scene, only to check that the benchmark works
    #[arg(long)]
    tiny: bool,
    /// Time this recipe, on a level and on ten of it, and nothing else
    #[arg(long, value_name = "FILE", requires = "into", conflicts_with = "scene")]
    recipe: Option<PathBuf>,
    /// The level for that: a .rgs scene, or a scenario
    #[arg(long, value_name = "SCENE", requires = "recipe")]
    into: Option<PathBuf>,
}

/// Times are medians in microseconds.
#[derive(serde::Serialize)]
struct Line {
    scene: &'static str,
    props: usize,
    triangles: usize,
    update: f64,
    grab: f64,
    stock_pick: f64,
    physics_ray: f64,
    bare_ray: f64,
    update_p99: f64,
    index_bytes: usize,
    /// An update with the grid off and soft snapping on.
    soft_update: f64,
    /// An update with `avoid_overlap`.
    overlap_update: f64,
    /// A frame with the mouse still.
    still: f64,
    /// Reading the scene into the index, once.
    open: f64,
    /// A grab straight after that, while trees are being built.
    first_grab: f64,
    /// Placing a piece among as many built ones as there are props. Only the props scenes have it.
    place: Option<f64>,
    /// An audit of the level. Only the props scenes have it.
    audit: Option<f64>,
}

/// A seeded walk that crosses floor and props alike.
fn cursor_path(view: &View, length: usize) -> Vec<DVec2> {
    let (mut random, mut at, mut heading) = (StdRng::seed_from_u64(7), DVec2::ZERO, 0.0_f64);
    let step = || {
        heading = if at.abs().max_element() > RANGE { (-at).to_angle() } else { heading + random.gen_range(-0.4..0.4) };
        at += DVec2::from_angle(heading) * 0.2;
        view.project(DVec3::new(at.x, 0.0, at.y))
    };
    std::iter::from_fn(step).take(length).collect()
}

pub fn bench(arguments: &Arguments, game: Game) -> Result<(), Error> {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    if cfg!(debug_assertions) && !arguments.tiny {
        eprintln!("warning: This is a dev build, whose times mean little. Use `cargo run --release -- bench`.");
    }
    let view = View::looking_at(EYE, DVec3::ZERO, Lens::Perspective { fov: FOV }, VIEWPORT);
    let path = cursor_path(&view, if arguments.tiny { 40 } else { 2000 });
    // A reader that has closed the pipe has seen all that it wants.
    let say = |line: String| _ = writeln!(std::io::stdout(), "{line}");
    if let Some((recipe, scene)) = arguments.recipe.as_ref().zip(arguments.into.as_ref()) {
        let line = recipe::measure(recipe, scene, game)?;
        say(if arguments.json { serde_json::to_string(&line).unwrap_or_default() } else { line.to_string() });
        return Ok(());
    }
    let is_wanted = |name: &&str| arguments.scene.is_empty() || arguments.scene.iter().any(|wanted| wanted == name);
    let (mut lines, [first, second]) = (Vec::new(), table::TABLES);
    if !arguments.json {
        say(table::heading(first));
    }
    for scene in scenes::NAMES.into_iter().filter(is_wanted) {
        let line =
            measure(scene, arguments.tiny, &view, &path).map_err(|what| Error::failed(format!("{scene}: {what}")))?;
        say(if arguments.json { serde_json::to_string(&line).unwrap_or_default() } else { table::row(first, &line) });
        lines.push(line);
    }
    if !arguments.json {
        say(format!("\n{}", table::heading(second)));
        lines.iter().for_each(|line| say(table::row(second, line)));
    }
    Ok(())
}

fn measure(scene: &'static str, tiny: bool, view: &View, path: &[DVec2]) -> Result<Line, String> {
    let (level, has_props) = (&mut scenes::build(scene, if tiny { 100 } else { 1 }), scene.starts_with("props"));
    let [mut open, mut grab, mut update, mut soft, mut overlap, mut pick, mut bare, mut place, mut audit] =
        std::array::from_fn(|_| Samples::default());
    let mut tool = open.time(|| drag::Tool::new(level, *view));
    let first_grab = tool.grabs(level, 1).median();
    tool.dragger.index().finish_trees();

    let (mut controller, bare_ray) = (rivals::stock_camera(level), rivals::BareRay::new(level)?);
    let mut site = has_props.then(|| building::Site::new(level)).transpose()?;
    let [default, mut no_grid, mut avoiding] = [Settings::default(); 3];
    (no_grid.grid_snap, avoiding.avoid_overlap) = (false, true);
    // The rivals take turns, so that a slow spell falls on all of them.
    for _ in 0..if tiny { 1 } else { ROUNDS } {
        update.keep_best(tool.updates(level, path, default)?);
        bare.keep_best(bare_ray.cast(level, view, path)?);
        grab.keep_best(tool.grabs(level, GRABS));
        pick.keep_best(rivals::stock_pick(&mut controller, level, path)?);
        soft.keep_best(tool.updates(level, path, no_grid)?);
        overlap.keep_best(tool.updates(level, path, avoiding)?);
        if let Some(site) = &mut site {
            place.keep_best(site.place(view, path)?);
            audit.keep_best(tool.audit(level)?);
        }
    }
    Ok(Line {
        scene,
        props: level.instances.len(),
        triangles: level.triangles(),
        update: update.median(),
        grab: grab.median(),
        stock_pick: pick.median(),
        bare_ray: bare.median(),
        update_p99: update.quantile(0.99),
        index_bytes: tool.dragger.index().bytes(),
        soft_update: soft.median(),
        overlap_update: overlap.median(),
        still: tool.still(level).median(),
        open: open.median(),
        first_grab,
        place: has_props.then(|| place.median()),
        audit: has_props.then(|| audit.median()),
        physics_ray: rivals::physics_ray(level, view, path)?.median(),
    })
}
