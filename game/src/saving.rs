//! The game's save, with what was built as one field of it.

use crate::gadgets::Gadgets;
use crate::rules::{Health, STARTING_WOOD, WOOD};
use dragger_fyrox::build::{BuildMode, Cost, SavedBuild, read_save, read_save_if_any, write_save};
use fyrox::scene::Scene;
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
struct Save {
    built: SavedBuild<Health>,
    lever: f32,
    drawer: f32,
    #[serde(default)]
    wood: Option<i64>,
    #[serde(default)]
    blueprint: Option<SavedBuild<Health>>,
    /// Everyone's, the guests' too.
    #[serde(default)]
    purses: Option<Cost>,
    /// Tells one writing of the file from another.
    #[serde(default)]
    stamp: u64,
}

/// Where the game saves.
pub struct Slot {
    path: PathBuf,
    /// Of the save that this world was loaded from, or last written to. No other is overwritten.
    stamp: Option<u64>,
}

impl Slot {
    pub fn at(path: PathBuf) -> Self {
        Self { path, stamp: None }
    }

    pub fn is_empty(&self) -> bool {
        matches!(read_save_if_any::<Save>(&self.path), Ok(None))
    }

    /// Says that the world is no longer the one that was saved here.
    pub fn part_from(&mut self) {
        self.stamp = None;
    }

    fn check_is_own(&self) -> Result<(), Box<dyn Error>> {
        let stored: Option<Save> = read_save_if_any(&self.path)?;
        if stored.is_some_and(|save| Some(save.stamp) != self.stamp) {
            return Err(
                format!("Not saved: {} holds another world. Load it, or move it away", self.path.display()).into()
            );
        }
        Ok(())
    }
}

/// What a save is made from, and loaded into.
pub struct Saved<'a> {
    pub build: &'a mut BuildMode<Health>,
    pub gadgets: &'a Gadgets,
    pub blueprint: &'a mut SavedBuild<Health>,
    pub scene: &'a mut Scene,
}

pub fn wood(build: &BuildMode<Health>) -> i64 {
    build.authority().cost().map_or(0, |cost| cost.balance(build.player().name.as_deref().unwrap_or_default(), WOOD))
}

pub fn set_wood(build: &mut BuildMode<Health>, amount: i64) {
    let (name, more) = (build.player().name.clone().unwrap_or_default(), amount.saturating_sub(wood(build)));
    build.authority_mut().cost_mut().into_iter().for_each(|cost| cost.give(&name, WOOD, more));
}

impl Saved<'_> {
    pub fn save(self, slot: &mut Slot) -> Result<String, Box<dyn Error>> {
        slot.check_is_own()?;
        let Self { build, gadgets, blueprint, scene } = self;
        let save = Save {
            built: build.building().save(&scene.graph),
            lever: gadgets.lever.get(),
            drawer: gadgets.drawer.get(),
            wood: Some(wood(build)),
            blueprint: Some(blueprint.clone()),
            purses: build.authority().cost().cloned(),
            stamp: fyrox::rand::random(),
        };
        write_save(&slot.path, &save)?;
        slot.stamp = Some(save.stamp);
        Ok(format!("Saved {} pieces", save.built.pieces.len()))
    }

    pub fn load(self, slot: &mut Slot, guests: &[String]) -> Result<String, Box<dyn Error>> {
        let Save { mut built, lever, drawer, wood, blueprint, purses, stamp } = read_save(&slot.path)?;
        // Refunds go to a piece's owner, so each needs one.
        built
            .pieces
            .iter_mut()
            .filter(|piece| piece.owner.is_none())
            .for_each(|piece| piece.owner.clone_from(&self.build.player().name));
        let (count, missing) = (built.pieces.len(), self.build.load(self.scene, built)?);
        slot.stamp = Some(stamp);
        set_wood(self.build, wood.unwrap_or(STARTING_WOOD));
        if let Some(cost) = self.build.authority_mut().cost_mut() {
            for guest in guests {
                let saved = purses
                    .as_ref()
                    .filter(|purses| purses.has_purse(guest))
                    .map_or(STARTING_WOOD, |purses| purses.balance(guest, WOOD));
                cost.give(guest, WOOD, saved.saturating_sub(cost.balance(guest, WOOD)));
            }
        }
        blueprint.into_iter().for_each(|blueprint| *self.blueprint = blueprint);
        self.gadgets.lever.set(if lever.is_finite() { lever } else { 0.0 });
        self.gadgets.drawer.set(if drawer.is_finite() { drawer } else { 0.0 });
        Ok(if missing.is_empty() {
            format!("Loaded {count} pieces")
        } else {
            format!("Loaded, but this game has no {}", missing.join(", "))
        })
    }
}
