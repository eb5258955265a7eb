//! One long stroke of the brush.

use super::samples::{Samples, rounded};
use super::scenes::{LAND, Testbed, ball, prefab_of};
use dragger_core::{Level, Pick, Settings, Site, ops};
use dragger_fyrox::{Catalogue, Change, SceneIndex};
use glam::DVec3;

const RADIUS: f64 = 4.0;

/// The time for each prop of a stroke that goes to and fro over the land, from the plan to the changed scene.
pub fn measure(level: &mut Testbed, wanted: usize) -> Result<f64, String> {
    let (mut index, mut settings) = (SceneIndex::new(&level.graph, level.root), Settings::default());
    let stone = ball(16, 0.6).into_iter().map(|corners| corners.map(|corner| corner * 0.4)).collect();
    index.set_catalogue(Catalogue::default().with("Stone", prefab_of(&stone)));
    index.finish_trees();
    (settings.brush_radius, settings.brush_spacing, settings.brush_spin, settings.brush_scale) =
        (RADIUS, 0.7, 180.0, 0.2);
    // At this spacing, a square metre takes about one prop.
    let half = ((wanted as f64).sqrt() * 0.5).min(LAND * 0.5 - RADIUS);
    let rows = (0..=(half / RADIUS) as usize).flat_map(|row| {
        let side = if row % 2 == 0 { half } else { -half };
        [side, -side].map(|x| Site::at(DVec3::new(x, 2.0, row as f64 * 2.0 * RADIUS - half)))
    });
    let (line, mut samples): (Vec<Site>, Samples) = (rows.collect(), Samples::default());
    let painted = samples.time(|| {
        let plan = ops::paint(&index.targets(&level.graph), &[Pick::new("Stone", 1.0)], &line, &settings);
        Change::apply(&plan, &mut level.graph, &mut index);
        let targets = index.targets(&level.graph);
        targets.layouts().into_iter().map(|layout| targets.layout_size(layout)).sum::<usize>()
    });
    if painted < wanted {
        return Err(format!("The stroke painted {painted} props, and not {wanted}."));
    }
    Ok(rounded(samples.total() / painted as f64))
}
