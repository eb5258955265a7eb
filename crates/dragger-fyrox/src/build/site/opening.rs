//! What a site waits for: its files, and then its palette's models.

use super::menu::Menu;
use super::scripts::BuildSite;
use super::session::Session;
use super::store::{SavedSite, Store};
use super::{READING_TIME, RunningSite, setup};
use crate::GamePlugin;
use crate::build::{BuildMode, Building, Catalogue, Proposal, Rule, parse_save};
use crate::files::typed_path;
use crate::preferences::{Preferences, PreferencesFile};
use crate::scene::Id;
use fyrox::core::io::FileError;
use fyrox::core::pool::Handle;
use fyrox::plugin::PluginContext;
use fyrox::scene::Scene;
use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A file that is being fetched as the game's other assets are, which a browser cannot wait for.
struct Fetch {
    path: PathBuf,
    bytes: Rc<RefCell<Option<Fetched>>>,
}

type Fetched = Result<Vec<u8>, FileError>;

impl Fetch {
    fn start(path: &str, context: &mut PluginContext) -> Self {
        let (fetch, io) = (Self { path: path.into(), bytes: Rc::default() }, context.resource_manager.resource_io());
        let (path, bytes) = (fetch.path.clone(), fetch.bytes.clone());
        let reading = async move { io.load_file(&path).await };
        context.task_pool.spawn_plugin_task(reading, move |read, _: &mut GamePlugin, _| {
            bytes.replace(Some(read));
            Ok(())
        });
        fetch
    }

    fn is_done(&self) -> bool {
        self.bytes.borrow().is_some()
    }

    fn bytes(&self, remedy: &str) -> Result<Vec<u8>, String> {
        let bytes = self.bytes.take().unwrap_or(Ok(Vec::new()));
        bytes.map_err(|error| match error {
            // The whole path shows when the game was only started in the wrong folder.
            FileError::Io(cause) if cause.kind() == ErrorKind::NotFound => {
                let sought = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
                format!("{} is missing. {remedy}", sought.display())
            }
            cause => format!("{} cannot be read: {cause}. {remedy}", self.path.display()),
        })
    }
}

pub struct Opening {
    pub scene: Handle<Scene>,
    pub node: Id,
    script: BuildSite,
    preferences: Fetch,
    opening_build: Option<Fetch>,
    /// Once the preferences have come.
    models: Option<(Preferences, Catalogue)>,
}

impl Opening {
    pub fn start(scene: Handle<Scene>, node: Id, script: BuildSite, context: &mut PluginContext) -> Self {
        let path = Some(typed_path(script.opening_build.trim())).filter(|path| !path.is_empty());
        let opening_build = path.map(|path| Fetch::start(&path, context));
        Self {
            scene,
            node,
            script,
            preferences: Fetch::start(PreferencesFile::NAME, context),
            opening_build,
            models: None,
        }
    }

    /// Goes on as far as it can, and says whether everything has come.
    pub fn is_ready(&mut self, context: &PluginContext) -> Result<bool, String> {
        if self.models.is_none() && self.preferences.is_done() {
            let remedy =
                "It has the palettes. Make one in the editor, and ship the file beside the game's data folder.";
            let preferences =
                Preferences::parse(&self.preferences.bytes(remedy)?).map_err(|error| error.to_string())?;
            let catalogue = self.script.palette_in(&preferences)?.catalogue(context.resource_manager);
            self.models = Some((preferences, catalogue));
        }
        let has_loaded = |(_, catalogue): &(Preferences, Catalogue)| {
            !catalogue.entries().iter().any(|entry| entry.prefab.is_loading())
        };
        Ok(self.models.as_ref().is_some_and(has_loaded) && self.opening_build.iter().all(Fetch::is_done))
    }

    /// `player` is the name of this game's own. The level is beneath `root`.
    pub fn open(
        self,
        player: &str,
        rules: &[Rc<dyn Rule>],
        root: Id,
        context: &mut PluginContext,
    ) -> Result<RunningSite, String> {
        let (scene, starting_purse) = (&mut context.scenes[self.scene], self.script.starting_purse()?);
        let (store, saved) = Store::open(self.save_file(scene))
            .map_err(|error| format!("{error} The save is left as it is: mend it, or move it away."))?;
        let SavedSite { built, purses, roster, .. } = saved.map_or_else(|| self.new_game(), Ok)?;
        let (preferences, catalogue) = self.models.unwrap_or_default();
        let doubts = setup::doubts(self.script.palette_in(&preferences)?, &catalogue, &starting_purse);

        // The pieces come last, so that each is made once.
        let mut building =
            Building::resume(scene, root, catalogue, Default::default()).map_err(|error| error.to_string())?;
        building.index.set_model_profiles(&scene.graph, &preferences.models, context.resource_manager);
        building.measure_again(&mut scene.graph);
        let catalogue = setup::with_usual_terms(&building, &scene.graph, *self.script.is_solid);
        building.set_catalogue(&mut scene.graph, catalogue);
        let missing = building.load(scene, built).map_err(|error| format!("{}: {error}", store.path().display()))?;

        let body = setup::Body::default();
        let mut authority = self.script.authority(&scene.graph[self.node], building, body.clone());
        for rule in rules.iter().map(Rc::clone) {
            authority = authority.with_rule(move |proposal: &Proposal| rule.check(proposal));
        }
        if let Some(cost) = authority.cost_mut() {
            cost.purses = purses;
            if !cost.has_purse(player) {
                starting_purse.amounts().for_each(|(resource, amount)| cost.give(player, resource, amount.into()));
            }
        }
        authority.take_accepted();
        let mut build = BuildMode::from(authority);
        build.set_player(Some(player), Handle::NONE);
        let missing = (!missing.is_empty()).then(|| format!("The palette no longer has {}", missing.join(", ")));
        missing.iter().chain(doubts.first()).for_each(|doubt| build.notify_for(doubt, READING_TIME));
        Ok(RunningSite {
            scene: self.scene,
            node: self.node,
            menu: Menu::of(&build, &scene.graph),
            build,
            has_hands: false,
            body,
            starting_purse,
            store: Some(store),
            roster,
            session: Session::default(),
            debris: Default::default(),
            accepted: None,
            heard: None,
        })
    }

    /// Two levels must not share a save by accident, so the default is named after the site's node.
    fn save_file(&self, scene: &Scene) -> PathBuf {
        let own = || format!("build-{:08x}.ron", scene.graph[self.node].instance_id().0.as_fields().0);
        Some(typed_path(self.script.save_file.trim())).filter(|path| !path.is_empty()).unwrap_or_else(own).into()
    }

    /// The opening build's pieces are anybody's, and its purses and players are not taken over.
    fn new_game(&self) -> Result<SavedSite, String> {
        let mut built = Default::default();
        if let Some(fetch) = &self.opening_build {
            let bytes = fetch.bytes("The Build Site names it as its Opening Build.")?;
            built = parse_save::<SavedSite>(Path::new(&fetch.path), &bytes).map_err(|error| error.to_string())?.built;
            built.pieces.iter_mut().for_each(|piece| piece.owner = None);
        }
        Ok(SavedSite::new(built, Default::default(), Default::default()))
    }
}
