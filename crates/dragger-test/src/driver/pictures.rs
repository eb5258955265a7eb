//! Pictures of a run: at snapshots, to compare with stored ones, and of a failure.

use super::{Driver, audit, sketch};
use crate::error::{Error, ErrorKind};
use crate::format::Expectation;
use crate::hosts::{Host, RunningHost, TICKS_TO_A_FRAME, drawn_scene, no_scene, screenshot};
use crate::sandbox;
use dragger_core::Level;
use dragger_fyrox::internal::{point, write_atomically};
use glam::{DVec2, DVec3};
use image::{ImageFormat, Rgb, RgbImage};
use std::path::{Path, PathBuf};

/// The share of its pixels in which a picture may differ, unless an expectation gives another.
const USUAL_TOLERANCE: f64 = 0.001;
/// Graphics drivers shade a pixel differently by up to so many levels of 255.
const NOISE: u8 = 16;
const EXPECTED: Rgb<u8> = Rgb([0, 200, 60]);
const ACTUAL: Rgb<u8> = Rgb([255, 30, 30]);

/// Where a run's pictures go.
#[derive(Default)]
pub struct Pictures {
    /// A folder.
    pub of_snapshots: Option<PathBuf>,
    /// A file.
    pub of_a_failure: Option<PathBuf>,
    /// A picture that is not as expected replaces the stored one.
    pub accepts: bool,
}

pub enum Evidence {
    /// The expectation, whose node is marked if it has one.
    Pose(Box<Expectation>),
    /// The viewport, with the pixels that differ marked.
    Difference(RgbImage),
}

/// The file for the picture of a run's failure: in a folder, or else in the user's cache.
pub fn failure_picture(folder: Option<&Path>, run: &str) -> Option<PathBuf> {
    let cache = || Some(directories::BaseDirs::new()?.cache_dir().join("dragger/failures"));
    std::path::absolute(folder.map(Path::to_owned).or_else(cache)?.join(format!("{}-failed.png", plain(run)))).ok()
}

fn plain(text: &str) -> String {
    text.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
}

impl Driver<'_> {
    /// Saves what the window shows as a PNG file. The path is from the scenario's project. It needs [`Harness::with_window`](crate::Harness::with_window).
    pub fn screenshot(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = self.scenario.project.join(path);
        // The scene is drawn between ticks, and not between every two.
        self.tick(if self.host == Host::Game { 2 * TICKS_TO_A_FRAME } else { 4 });
        self.link.call(move |running| screenshot(running, &path))
    }

    /// The viewport as a PNG file's bytes, and whether the engine has drawn it. With no window it is a sketch.
    #[doc(hidden)]
    pub fn viewport_as_png(&mut self) -> Result<(Vec<u8>, bool), Error> {
        let (picture, is_drawn) = self.link.call(|running| match drawn_scene(running) {
            Some(picture) => Ok((picture, true)),
            None => Ok((sketch::sketch(running)?, false)),
        })?;
        Ok((encode(&picture).map_err(|error| Error::unusable(error.to_string()))?, is_drawn))
    }

    pub(super) fn picture_a_snapshot(&mut self, label: &str) -> Result<(), Error> {
        let Some(folder) = &self.pictures.of_snapshots else { return Ok(()) };
        let stem = self.scenario.document.path().file_stem().unwrap_or_default().to_string_lossy();
        self.screenshot(folder.join(format!("{}-{:02}-{}.png", plain(&stem), self.snapshots, plain(label))))
    }

    /// What is wrong with the viewport, if an expectation has a picture of it.
    pub(super) fn compare_picture(&mut self, expectation: &Expectation) -> Result<Option<String>, Error> {
        let Some(name) = &expectation.picture else { return Ok(None) };
        let path = self.scenario.project.join(sandbox::inside(&self.scenario.project, name)?);
        let no_window = || Error::unusable("A picture needs a window. Call `Harness::with_window`.");
        let mut seen = self.link.call(move |running| drawn_scene(running).ok_or_else(no_window))?;
        let unreadable =
            |error| Error::unusable(format!("{} is no picture: {error}. Name another file.", path.display()));
        let stored = path.exists().then(|| image::open(&path).map_err(unreadable)).transpose()?;
        let (original, tolerance) = (seen.clone(), expectation.tolerance.unwrap_or(USUAL_TOLERANCE));
        let fault = match stored.map(|stored| stored.to_rgb8()) {
            None => "there is none yet".to_owned(),
            Some(stored) if stored.dimensions() != seen.dimensions() => {
                format!("its size is {:?}, and the viewport's is {:?}", stored.dimensions(), seen.dimensions())
            }
            Some(stored) => match mark_differences(&mut seen, &stored) {
                share if share <= tolerance => return Ok(None),
                share => format!("{:.3}% of the pixels differ, and {}% may", 100.0 * share, 100.0 * tolerance),
            },
        };
        if self.pictures.accepts {
            return save(&original, &path).map(|()| None);
        }
        self.evidence = Some(Evidence::Difference(seen));
        Ok(Some(format!("picture {name:?}: {fault}. If the new one is right, run with --accept or DRAGGER_ACCEPT=1")))
    }

    /// Adds a picture to the error of an expectation that has failed. Where none can be made, the error is as it was.
    pub(crate) fn illustrate(&mut self, error: Error) -> Error {
        let path = self.pictures.of_a_failure.clone().filter(|_| error.kind() == ErrorKind::Failed);
        let Some((path, evidence)) = path.zip(self.evidence.take()) else { return error };
        let made = self.link.call(move |running| match evidence {
            Evidence::Difference(picture) => Ok((picture, ", where what differs is red")),
            Evidence::Pose(expectation) => {
                let mut picture = drawn_scene(running).map_or_else(|| sketch::sketch(running), Ok)?;
                let legend = mark_poses(&mut picture, running, &expectation)?;
                Ok((picture, legend))
            }
        });
        match made.and_then(|(picture, legend)| save(&picture, &path).map(|()| legend)) {
            Ok(legend) => error.with_picture(path, legend),
            Err(_) => error,
        }
    }
}

fn encode(picture: &RgbImage) -> std::io::Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(std::io::Error::other)?;
    Ok(bytes.into_inner())
}

fn save(picture: &RgbImage, path: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(path.with_file_name("")).and_then(|()| write_atomically(path, &encode(picture)?)).map_err(
        |error| Error::unusable(format!("{} cannot be written: {error}. Make its folder writable.", path.display())),
    )
}

/// Returns the share of the pixels that differ.
fn mark_differences(seen: &mut RgbImage, stored: &RgbImage) -> f64 {
    let mut count = 0;
    for (own, theirs) in seen.pixels_mut().zip(stored.pixels()) {
        if own.0.iter().zip(theirs.0).any(|(own, theirs)| own.abs_diff(theirs) > NOISE) {
            *own = ACTUAL;
            count += 1;
        }
    }
    f64::from(count) / f64::from(stored.width() * stored.height())
}

/// Draws the box of an expectation's node where it is, and where it should be. Returns the legend.
fn mark_poses(
    picture: &mut RgbImage,
    running: &dyn RunningHost,
    expected: &Expectation,
) -> Result<&'static str, Error> {
    let Some(name) = &expected.node else { return Ok("") };
    let (nodes, view, index) = (running.nodes()?, running.view().ok_or_else(no_scene)?, audit::index(running)?);
    let node = nodes.find(name)?;
    let (pivot, rotation) = (point(nodes.graph[node].global_position()), nodes.rotation(node));
    let corners = index.targets(nodes.graph).prop(node).map_or([pivot; 8], |prop| prop.placement().corners);
    let scale = f64::from(picture.width()) / view.viewport().x;
    let mut draw_box = |corners: [DVec3; 8], colour: Rgb<u8>| {
        let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| [corner & !axis, corner | axis]));
        for [from, to] in edges.map(|ends| ends.map(|corner| view.project(corners[corner]))) {
            from.zip(to).into_iter().for_each(|(from, to)| draw_line(picture, from * scale, to * scale, colour));
        }
    };
    draw_box(corners, ACTUAL);
    if expected.position.is_none() && expected.rotation.is_none() && expected.scale.is_none() {
        return Ok(", where the node has a red box");
    }
    let own_scale = point(**nodes.graph[node].local_transform().scale());
    let stretch = expected.scale.map_or(DVec3::ONE, |scale| DVec3::from(scale) / own_scale);
    let turn = expected.rotation.map_or(rotation, |rotation| rotation.quat());
    let moved = |corner: DVec3| {
        expected.position.map_or(pivot, DVec3::from) + turn * (stretch * (rotation.inverse() * (corner - pivot)))
    };
    draw_box(corners.map(moved), EXPECTED);
    Ok(", where the expected pose is green and the actual one is red")
}

fn draw_line(picture: &mut RgbImage, from: DVec2, to: DVec2, colour: Rgb<u8>) {
    const MOST_DOTS: f64 = 100_000.0;
    let dots = from.distance(to).clamp(1.0, MOST_DOTS) as u32;
    for dot in 0..=dots {
        let at = from.lerp(to, f64::from(dot) / f64::from(dots.max(1)));
        for pixel in [at, at + DVec2::X, at + DVec2::Y].into_iter().filter(|pixel| pixel.min_element() >= 0.0) {
            picture.get_pixel_mut_checked(pixel.x as u32, pixel.y as u32).into_iter().for_each(|own| *own = colour);
        }
    }
}
