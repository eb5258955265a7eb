//! `dragger bench`.

mod drag;
mod rivals;
mod scenes;

use dragger_core::{Lens, View};
use dragger_test::Error;
use glam::{DVec2, DVec3};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::io::Write;
use std::time::{Duration, Instant};

const EYE: DVec3 = DVec3::new(0.0, 12.0, 14.0);
const VIEWPORT: DVec2 = DVec2::new(1280.0, 720.0);
const FOV: f64 = 1.0;
/// The cursor wanders over a square that reaches this far from the origin, in metres.
const RANGE: f64 = 9.0;
/// A slow measurement stops early, once it has a few samples.
const PATIENCE: Duration = Duration::from_secs(2);
const FEWEST_SAMPLES: usize = 9;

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
}

/// Times in microseconds.
#[derive(Default)]
struct Samples(Vec<f64>);

impl Samples {
    fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        self.0.push(start.elapsed().as_secs_f64() * 1e6);
        result
    }

    fn has_enough(&self, began: Instant) -> bool {
        self.0.len() >= FEWEST_SAMPLES && began.elapsed() > PATIENCE
    }

    fn quantile(&mut self, share: f64) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0.get((self.0.len() as f64 * share) as usize).map_or(0.0, |time| (time * 100.0).round() / 100.0)
    }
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

pub fn bench(arguments: &Arguments) -> Result<(), Error> {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    if cfg!(debug_assertions) && !arguments.tiny {
        eprintln!("warning: This is a dev build, whose times mean little. Use `cargo run --release -- bench`.");
    }
    let view = View::looking_at(EYE, DVec3::ZERO, Lens::Perspective { fov: FOV }, VIEWPORT);
    let path = cursor_path(&view, if arguments.tiny { 40 } else { 2000 });
    // A reader that has closed the pipe has seen all that it wants.
    let say = |line: String| _ = writeln!(std::io::stdout(), "{line}");
    if !arguments.json {
        say("Medians in µs  update        p99       grab stock pick    physics   bare ray  pick/update  index MB"
            .to_owned());
    }
    for scene in scenes::NAMES
        .into_iter()
        .filter(|name| arguments.scene.is_empty() || arguments.scene.iter().any(|wanted| wanted == name))
    {
        let mut level = scenes::build(scene, if arguments.tiny { 100 } else { 1 });
        let wrong = |what: String| Error::failed(format!("{scene}: {what}"));
        let mut ours = drag::measure(&mut level, &view, &path).map_err(wrong)?;
        let (update, grab, update_p99) =
            (ours.updates.quantile(0.5), ours.grabs.quantile(0.5), ours.updates.quantile(0.99));
        let stock_pick = rivals::stock_pick(&mut level, &path).map_err(wrong)?;
        let bare_ray = rivals::bare_ray(&level, &view, &path).map_err(wrong)?;
        let physics_ray = rivals::physics_ray(&mut level, &view, &path).map_err(wrong)?;
        let (props, triangles, index_bytes) = (level.instances.len(), level.triangles(), ours.index_bytes);
        let line =
            Line { scene, props, triangles, update, grab, stock_pick, physics_ray, bare_ray, update_p99, index_bytes };
        let (ratio, megabytes) = (stock_pick / update, index_bytes as f64 / 1e6);
        let times: String =
            [update_p99, grab, stock_pick, physics_ray, bare_ray].map(|time| format!("{time:>11.1}")).concat();
        say(if arguments.json {
            serde_json::to_string(&line).unwrap_or_default()
        } else {
            format!("{scene:<12}{update:>9.1}{times}{ratio:>13.1}{megabytes:>10.1}")
        });
    }
    Ok(())
}
