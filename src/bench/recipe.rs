//! Furnishing a room, and ten of it.

use super::samples::Samples;
use crate::Game;
use crate::level;
use dragger_core::recipe::{Furnisher, Recipe};
use dragger_core::{Bounds, Level, PropSet, Settings};
use dragger_fyrox::recipe::RecipeFile;
use dragger_test::Error;
use glam::{DAffine3, DVec3};
use std::path::Path;

const COPIES: u32 = 10;
const SEEDS: u64 = 5;

/// Times are medians over the seeds, in microseconds, from the level and the recipe to the plan.
#[derive(serde::Serialize)]
pub struct Line {
    scene: &'static str,
    props: usize,
    furnish: f64,
    props_x10: usize,
    furnish_x10: f64,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "The room:  {:>6} props in {:>8.1} ms", self.props, self.furnish / 1e3)?;
        write!(
            f,
            "Ten of it: {:>6} props in {:>8.1} ms, {:.1} times as long",
            self.props_x10,
            self.furnish_x10 / 1e3,
            self.furnish_x10 / self.furnish
        )
    }
}

pub fn measure(recipe: &Path, scene: &Path, game: Game) -> Result<Line, Error> {
    let file = RecipeFile::read(recipe)?;
    let scenario = level::load(scene, false)?.with_recipe(file.clone());
    let (room, settings) = level::visit(scenario, game, |driver| driver.copy_level(file.clone()))?;
    let (mut rooms, mut larger) = (room.clone(), file.recipe().clone());
    larger.items.iter_mut().filter(|item| !item.each).for_each(|item| item.count *= COPIES);
    let (ids, prop) = (room.props(), |id: &u32| room.prop(*id));
    let width = ids.iter().filter_map(prop).fold(Bounds::EMPTY, |all, prop| all.union(&prop.bounds())).size().x;
    for (copy, id) in (1..COPIES).flat_map(|copy| ids.iter().map(move |id| (copy, id))) {
        let (new, shift) = (rooms.spare_id(0), DAffine3::from_translation(DVec3::X * 1.5 * width * f64::from(copy)));
        prop(id).into_iter().for_each(|prop| rooms.insert(prop.shifted(&shift).renamed(new)));
        rooms.set_name(new, room.name(*id).unwrap_or_default());
    }
    let ([mut one, mut ten], mut counts): ([Samples; 2], [usize; 2]) = Default::default();
    for seed in 0..SEEDS {
        counts = [
            one.time(|| furnish(&room, file.recipe(), seed, &settings))?,
            ten.time(|| furnish(&rooms, &larger, seed, &settings))?,
        ];
    }
    Ok(Line {
        scene: "recipe",
        props: counts[0],
        furnish: one.median(),
        props_x10: counts[1],
        furnish_x10: ten.median(),
    })
}

fn furnish(level: &PropSet<u32>, recipe: &Recipe, seed: u64, settings: &Settings) -> Result<usize, Error> {
    let furnisher = Furnisher::new(level, recipe, &[], settings).map_err(|error| Error::unusable(error.to_string()))?;
    Ok(furnisher.run(seed).furniture.len())
}
