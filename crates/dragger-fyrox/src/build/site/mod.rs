//! Build mode with no code. The `scripts` mark a site and its builder, the `keeper` finds them and has the site opened,
//! and a [`RunningSite`] ties build mode to the `menu`, the `store` and the other players.

mod debris;
mod handle;
mod input;
mod keeper;
mod menu;
mod opening;
mod screen;
mod scripts;
#[cfg_attr(not(all(feature = "net", not(target_arch = "wasm32"))), path = "solo.rs")]
mod session;
mod setup;
mod store;

pub use handle::SiteHandle;
pub use input::Heard;
pub(crate) use keeper::SiteKeeper;
pub use scripts::{BuildSite, Builder};
pub use store::SavedSite;

use crate::build::protocol::Roster;
use crate::build::{Accepted, BuildMode, Price};
use crate::files::FileError;
use crate::scene::Id;
use debris::Debris;
use dragger_core::View;
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;
use fyrox::scene::Scene;
use menu::Menu;
use session::Session;
use std::path::Path;
use store::Store;

/// A [`BuildSite`] while the game runs. A [`SiteHandle`] lends it.
pub struct RunningSite {
    scene: Handle<Scene>,
    node: Id,
    build: BuildMode,
    menu: Menu,
    /// Whether a player is building at it.
    has_hands: bool,
    body: setup::Body,
    starting_purse: Price,
    /// A guest has none, because the world is the host's.
    store: Option<Store>,
    roster: Roster,
    session: Session,
    debris: Debris,
    /// `None` until the game first asks.
    accepted: Option<Vec<Accepted<()>>>,
    /// `None` unless somebody is recording.
    heard: Option<Vec<Heard>>,
}

impl RunningSite {
    /// The scene that it is in.
    pub fn scene(&self) -> Handle<Scene> {
        self.scene
    }

    /// Its build mode, with the pieces and the purses.
    pub fn build_mode(&self) -> &BuildMode {
        &self.build
    }

    /// The same, to put a piece in the player's hand, to damage one, or to change the keys.
    pub fn build_mode_mut(&mut self) -> &mut BuildMode {
        &mut self.build
    }

    /// Whether the world is this game's to change, as it is unless the player has joined another's.
    pub fn is_the_authority(&self) -> bool {
        self.store.is_some()
    }

    /// Adds to a player's purse, or takes from it. In a guest's game it does nothing.
    pub fn give(&mut self, scene: &mut Scene, player: &str, resource: &str, amount: i64) {
        if self.is_the_authority() {
            self.build.authority_mut().give(scene, player, resource, amount);
        }
    }

    /// What has been built, removed and paid since the last call, for sounds and scores. The first call starts the list.
    pub fn take_accepted(&mut self) -> Vec<Accepted<()>> {
        self.accepted.replace(Vec::new()).unwrap_or_default()
    }

    /// The file that it saves to. A guest's game has none.
    pub fn save_file(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::path)
    }

    /// Saves now. It does so by itself soon after each change, and when the game ends.
    pub fn save(&mut self, scene: &Scene) -> Result<(), FileError> {
        self.write(Some(scene))
    }

    fn write(&mut self, scene: Option<&Scene>) -> Result<(), FileError> {
        let Some(store) = &mut self.store else { return Ok(()) };
        if let Some(news) = store.write(&SavedSite::of(&self.build, scene, self.roster.clone()))? {
            self.warn(&news);
        }
        Ok(())
    }

    fn save_changes(&mut self, scene: Option<&Scene>) {
        self.note_accepted();
        if self.store.as_ref().is_some_and(Store::has_changes)
            && let Err(error) = self.write(scene)
        {
            self.warn(&error.to_string());
        }
    }

    fn warn(&mut self, text: &str) {
        Log::warn(format!("Dragger: {text}"));
        self.build.notify_for(text, READING_TIME);
    }

    /// Takes over what build mode has applied, for the guests, the save and the game.
    fn note_accepted(&mut self) -> Vec<Accepted<()>> {
        let accepted = self.build.authority_mut().take_accepted();
        self.session.pass_on(&accepted);
        self.store.iter_mut().filter(|_| !accepted.is_empty()).for_each(Store::note_a_change);
        self.accepted.iter_mut().for_each(|list| list.extend(accepted.iter().cloned()));
        accepted
    }

    /// With no view, nobody builds in this game, as on a server.
    fn update(&mut self, scene: &mut Scene, view: Option<View>, seconds: f32) {
        self.has_hands = view.is_some() && self.session.lets_the_player_build();
        self.exchange(scene);
        match view.filter(|_| self.has_hands) {
            Some(view) => self.build.update(&mut scene.graph, view, seconds.into()),
            None => {
                self.menu.reset(&mut self.build, &mut scene.graph);
                self.build.rest(&mut scene.graph, seconds.into());
            }
        }
        self.menu.follow(&mut self.build);
        for piece in self.note_accepted().iter().flat_map(|accepted| &accepted.collapsed) {
            self.debris.add(piece, self.build.building().catalogue(), &mut scene.graph);
        }
        self.debris.update(&mut scene.graph, seconds);
        let pieces = self.build.building().pieces.len();
        if self.store.as_mut().is_some_and(|store| store.is_due(seconds.into(), pieces)) {
            self.save_changes(Some(scene));
        }
    }
}

/// A line about a file or a set-up is shown for so many seconds.
const READING_TIME: f64 = 10.0;

impl Drop for RunningSite {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.save_changes(None);
        }
    }
}
