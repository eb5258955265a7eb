//! `dragger bench`.

mod building;
mod corner;
mod course;
mod drag;
mod forest;
mod heap;
mod level;
mod line;
mod paint;
mod recipe;
mod requests;
mod rivals;
mod room;
mod samples;
mod scenes;
mod table;

use crate::Game;
use course::Course;
use dragger_core::Settings;
use dragger_test::Error;
use glam::DVec3;
use line::Line;
use samples::Samples;
use std::io::Write;
use std::path::PathBuf;

const ROUNDS: usize = 5;
const AIMS: usize = 2000;
const PAINTED: usize = 10_000;
const TREES: usize = 2000;
const CORNER_MOVES: usize = 200;
const SETTLED: usize = 200;
/// With `--tiny`, there is this many times less of everything.
const TINY: usize = 100;
/// The scenes that `--quick` leaves out.
const SLOW: [&str; 9] =
    ["forest", "forest-20k", "forest-nodes", "props-10k", "props-100k", "mesh-1m", "terrain", "heap", "wood"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Print a JSON line for each scene, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Measure only these scenes
    #[arg(long, value_name = "NAME", value_parser = scenes::NAMES)]
    scene: Vec<String>,
    /// Measure only drags, in one round, and leave out the largest scenes
    #[arg(long, conflicts_with = "tiny")]
    quick: bool,
    /// Shrink every scene, only to check that the benchmark works
    #[arg(long)]
    tiny: bool,
    /// Make the `forest` scene of this many props
    #[arg(long, value_name = "COUNT", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1000..=4_000_000))]
    forest: u32,
    /// Leave the last forest scene in this folder, as a project to open
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Count a forest's draw calls in a window, and time its frames; name one with --scene
    #[arg(long, requires = "scene")]
    show: bool,
    /// Load, audit and drag the props of this .rgs scene, and nothing else
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "recipe"])]
    level: Option<PathBuf>,
    /// Time this recipe, on a level and on ten of it, and nothing else
    #[arg(long, value_name = "FILE", requires = "into", conflicts_with = "scene")]
    recipe: Option<PathBuf>,
    /// The level for that: a .rgs scene, or a scenario
    #[arg(long, value_name = "SCENE", requires = "recipe")]
    into: Option<PathBuf>,
}

/// How much is measured.
#[derive(Clone, Copy)]
struct Extent {
    rounds: usize,
    /// There is this many times less of everything.
    shrink: usize,
    only_drags: bool,
}

pub fn bench(arguments: &Arguments, game: Game) -> Result<(), Error> {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    if cfg!(debug_assertions) && !arguments.tiny {
        eprintln!("warning: This is a dev build, whose times mean little. Use `cargo run --release -- bench`.");
    }
    let extent = Extent {
        rounds: if arguments.tiny || arguments.quick { 1 } else { ROUNDS },
        shrink: if arguments.tiny { TINY } else { 1 },
        only_drags: arguments.quick,
    };
    if arguments.show && arguments.scene.len() > 1 {
        return Err(Error::unusable("A program can open only one window. Name one scene with --show."));
    }
    // A reader that has closed the pipe has seen all that it wants.
    let say = |line: String| _ = writeln!(std::io::stdout(), "{line}");
    if let Some((recipe, scene)) = arguments.recipe.as_ref().zip(arguments.into.as_ref()) {
        let line = recipe::measure(recipe, scene, game)?;
        say(if arguments.json { serde_json::to_string(&line).unwrap_or_default() } else { line.to_string() });
        return Ok(());
    }
    let is_wanted = |name: &&str| match arguments.scene.is_empty() {
        true => !(arguments.quick && SLOW.contains(name)),
        false => arguments.scene.iter().any(|wanted| wanted == name),
    };
    let built = scenes::NAMES.into_iter().filter(|name| arguments.level.is_none() && is_wanted(name));
    let built = built.map(|scene| {
        let forest = |props: usize| {
            forest::measure(
                scene,
                (props / extent.shrink).max(200),
                extent.rounds,
                arguments.keep.as_deref(),
                arguments.show,
            )
        };
        match scene {
            "forest" => forest(arguments.forest as usize),
            "forest-20k" => forest(20_000),
            "forest-nodes" => forest(2000),
            _ => measure(scene, extent).map_err(|what| Error::failed(format!("{scene}: {what}"))),
        }
    });
    let (mut lines, [first, others @ ..]) = (Vec::new(), table::TABLES);
    if !arguments.json {
        say(table::heading(first));
    }
    for line in
        arguments.level.iter().map(|file| level::measure(file, extent.rounds, extent.shrink.isqrt())).chain(built)
    {
        let line = line?;
        match arguments.json {
            true => say(serde_json::to_string(&line).unwrap_or_default()),
            false if line.lay.is_none() => say(table::row(first, &line)),
            false => {}
        }
        lines.push(line);
    }
    for columns in others.into_iter().filter(|_| !arguments.json) {
        say(format!("\n{}", table::heading(columns)));
        lines.iter().filter(|line| line.lay.is_none()).for_each(|line| say(table::row(columns, line)));
    }
    if !arguments.json && lines.iter().any(|line| line.lay.is_some()) {
        say(format!("\n{}", table::heading(table::FORESTS)));
        lines.iter().filter(|line| line.lay.is_some()).for_each(|line| say(table::row(table::FORESTS, line)));
    }
    Ok(())
}

fn measure(scene: &'static str, Extent { rounds, shrink, only_drags }: Extent) -> Result<Line, String> {
    if scene == "room" {
        return Ok(Line { scene, ..level::drag(&mut room::build(), rounds, shrink.isqrt())? });
    }
    let (level, view) = (&mut scenes::build(scene, shrink), course::camera(course::EYE, DVec3::ZERO));
    let path = course::walk(view, DVec3::ZERO, 1.0, 7).take((AIMS / shrink).max(40)).collect();
    let courses =
        [Course { view, press: view.project(scenes::START).unwrap_or_default(), held: level.dragged.clone(), path }];
    let edited = level.instances.last().map_or(level.root, |instance| instance.node);
    let (line, tool) = line::measure(&mut level.graph, level.root, &courses, edited, rounds)?;
    let mut line = Line { scene, props: level.instances.len(), triangles: level.triangles(), ..line };
    if scene.starts_with("props") && !only_drags {
        let (mut site, mut server) = (building::Site::new(level)?, requests::Server::new(level.instances.len() - 1)?);
        let [mut place, mut request, mut remove, mut audit] = std::array::from_fn(|_| Samples::default());
        for _ in 0..rounds {
            place.pool(&site.place(&courses[0])?);
            server.serve(&mut request, &mut remove)?;
            let findings = audit.time(|| tool.dragger.index().audit(&level.graph, &Settings::default(), 1e-3).run());
            if !findings.iter().map(|finding| finding.prop).eq(level.dragged.iter().copied()) {
                return Err(format!("The audit has {} findings, but only the held prop floats.", findings.len()));
            }
        }
        [line.place, line.request, line.remove, line.audit] =
            [place, request, remove, audit].map(|samples| Some(samples.median()));
    }
    if scene == "heap" && !only_drags {
        let (props, [mut ours, mut theirs]) = (heap::hang(level, SETTLED / shrink.isqrt()), <[Samples; 2]>::default());
        let mut engine = heap::Engine::new(level, &props);
        for _ in 0..rounds {
            heap::settle(level, &props, &mut ours)?;
            engine.settle(&mut theirs)?;
        }
        (line.props, line.settle, line.engine_settle) = (props.len(), Some(ours.median()), Some(theirs.median()));
    }
    if scene == "wood" && !only_drags {
        let samples = corner::measure(level, TREES / shrink, CORNER_MOVES / shrink.isqrt())?;
        (line.props, line.corner, line.corner_max) = (TREES / shrink, Some(samples.median()), Some(samples.max()));
    }
    line.paint = (scene == "terrain" && !only_drags).then(|| paint::measure(level, PAINTED / shrink)).transpose()?;
    rivals::add_colliders(level);
    Ok(Line { physics_ray: rivals::physics_ray(&mut level.graph, &courses, 0.9)?.median(), ..line })
}
