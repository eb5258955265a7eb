//! The game's save, with what was built as one field of it.

use crate::gadgets::Gadgets;
use dragger_fyrox::build::{BuildMode, SavedBuild, read_save, write_save};
use fyrox::scene::Scene;
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::path::Path;

/// The game's own value for each piece.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Health(u32);

impl Default for Health {
    fn default() -> Self {
        Self(100)
    }
}

#[derive(Serialize, Deserialize)]
struct Save {
    built: SavedBuild<Health>,
    lever: f32,
    drawer: f32,
}

pub fn save(
    path: &Path,
    build: &BuildMode<Health>,
    gadgets: &Gadgets,
    scene: &Scene,
) -> Result<String, Box<dyn Error>> {
    let save =
        Save { built: build.building().save(&scene.graph), lever: gadgets.lever.get(), drawer: gadgets.drawer.get() };
    write_save(path, &save)?;
    Ok(format!("Saved {} pieces", save.built.pieces.len()))
}

pub fn load(
    path: &Path,
    build: &mut BuildMode<Health>,
    gadgets: &Gadgets,
    scene: &mut Scene,
) -> Result<String, Box<dyn Error>> {
    let Save { built, lever, drawer } = read_save(path)?;
    let (count, missing) = (built.pieces.len(), build.load(scene, built)?);
    gadgets.lever.set(if lever.is_finite() { lever } else { 0.0 });
    gadgets.drawer.set(if drawer.is_finite() { drawer } else { 0.0 });
    Ok(if missing.is_empty() {
        format!("Loaded {count} pieces")
    } else {
        format!("Loaded, but this game has no {}", missing.join(", "))
    })
}
