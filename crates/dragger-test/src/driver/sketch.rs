//! A picture of the scene's shapes that needs no display: a ray for each pixel, and one more for its shadow.

use super::audit;
use crate::error::Error;
use crate::hosts::{RunningHost, no_scene};
use dragger_core::{Hit, Level, Ray, Scene, Solid, SolidKind, View};
use fyrox::core::color::{Color, Hsv};
use fyrox::core::pool::Handle;
use fyrox::fxhash::hash32;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};
use image::{Rgb, RgbImage};

const WIDEST: f64 = 800.0;
/// It is grey, so that no prop has its colour.
const SKY: Rgb<u8> = Rgb([232, 234, 236]);
const TO_THE_SUN: DVec3 = DVec3::new(-0.36, 0.8, 0.48);

/// Props of one name have one colour, and each has a dark outline.
pub fn sketch(running: &dyn RunningHost) -> Result<RgbImage, Error> {
    let (view, graph) = (running.view().ok_or_else(no_scene)?, running.nodes()?.graph);
    let fresh;
    let index = match running.dragger() {
        Some(dragger) => dragger.index(),
        None => {
            fresh = audit::index(running)?;
            &fresh
        }
    };
    Ok(trace(&index.targets(graph), &view))
}

fn trace(level: &impl Level<Id = Handle<Node>>, view: &View) -> RgbImage {
    let scale = (view.viewport().max_element() / WIDEST).max(1.0);
    let size = (view.viewport() / scale).as_uvec2().max(glam::UVec2::ONE);
    let is_seen =
        |solid: &Solid<Handle<Node>>| solid.kind() != SolidKind::CoveredCollider && !level.is_cut_away(solid.prop());
    let mut row_above: Vec<Option<Handle<Node>>> = vec![None; size.x as usize];
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let ray = view.ray((DVec2::new(x.into(), y.into()) + 0.5) * scale);
        let hit = level.cast_ray(&ray, f64::INFINITY, &is_seen);
        let (prop, column) = (hit.map(|hit| hit.solid.prop()), x as usize);
        let above = std::mem::replace(&mut row_above[column], prop);
        let is_an_edge = x > 0 && y > 0 && (above != prop || row_above[column - 1] != prop);
        hit.map_or(SKY, |hit| {
            let brightness = light_at(&hit, level, &is_seen) * if is_an_edge { 0.6 } else { 1.0 };
            let Color { r, g, b, .. } = colour_of(level.name(hit.solid.prop()).unwrap_or_default(), brightness);
            Rgb([r, g, b])
        })
    })
}

fn light_at<S: Scene>(hit: &Hit<S::Id>, scene: &S, casts_a_shadow: &dyn Fn(&Solid<S::Id>) -> bool) -> f64 {
    let (facing, start) = (hit.normal.dot(TO_THE_SUN), hit.point + hit.normal * (1e-3 + 1e-5 * hit.distance));
    let is_lit = facing > 0.0 && scene.cast_ray(&Ray::new(start, TO_THE_SUN), f64::INFINITY, casts_a_shadow).is_none();
    0.55 + 0.12 * facing + if is_lit { 0.33 * facing } else { 0.0 }
}

fn colour_of(name: &str, brightness: f64) -> Color {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' ');
    Hsv::new(((hash32(stem) >> 8) % 360) as f32, 42.0, 100.0 * brightness as f32).into()
}
