//! One player's hands: from input to requests, and from answers to what is shown.

mod control;
mod devices;
mod frame;
mod gestures;
mod hand;
mod history;
mod hud;
mod network;
mod pending;
mod picking;
mod plans;
mod tools;
mod upkeep;

use crate::build::authority::Authority;
use crate::build::authority::rules::Rule;
use crate::build::protocol::{EditError, Payment, PieceId, Player};
use crate::build::world::Building;
use crate::build::world::save::SavedBuild;
use crate::input::{Action, PadButton};
use crate::preferences::Preferences;
use crate::scene::Id;

use crate::show::ghosts::Ghosts;

use crate::workbench::Workbench;
use dragger_core::internal::{Button, Captures, Clicks, InGames};
use dragger_core::{Placement, View};
use fyrox::core::log::Log;
use fyrox::core::pool::Handle;

use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;
use hand::StandIns;
use history::RequestHistory;
use hud::Highlight;
use pending::Pending;
use upkeep::Quote;

/// How long a refusal of something that is no longer in hand stays on screen, in seconds.
const NOTICE: f64 = 2.5;

/// One player's building tool. `D` is the game's own value for each piece.
///
/// Give it each input with [`handle`](Self::handle) and call [`update`](Self::update) once a frame.
/// What the player asks for is judged and built at the next update, unless the game
/// [takes the requests](Self::take_requests) to send them to a server.
///
/// ```
/// use dragger_fyrox::build::{BuildMode, Building, Catalogue, Proposal, Reach};
/// # use fyrox::resource::model::{Model, ModelResource};
/// # let mut scene = fyrox::scene::Scene::new();
/// # let wall = ModelResource::new_embedded(Model::new(fyrox::graph::NodeMapping::UseHandles, fyrox::scene::Scene::new()));
///
/// let root = scene.graph.get_root();
/// let building = Building::new(&mut scene.graph, root, Catalogue::default().with("Wall", wall));
/// let dry = |proposal: &Proposal| if proposal.point.y < 0.0 { Err("Under water".to_owned()) } else { Ok(()) };
/// let mut build: BuildMode = BuildMode::new(building).with_rule(Reach(8.0)).with_rule(dry);
///
/// build.hold(&mut scene.graph, "Wall")?;
/// assert_eq!(build.in_hand(), Some("Wall"));
/// assert!(build.hold(&mut scene.graph, "Moat").is_err());
/// # Ok::<(), dragger_fyrox::build::EditError>(())
/// ```
pub struct BuildMode<D = ()> {
    authority: Authority<D>,
    /// The game has never taken requests, so it has no server.
    answers_itself: bool,
    /// The game has made no authority either, so the player's settings are the world's.
    lends_settings: bool,
    preferences: Preferences,
    player: Player,
    /// The body that stands for the player, whose position is followed.
    avatar: Handle<Node>,
    view: Option<View>,
    /// The seconds that have passed.
    clock: f64,
    bench: Workbench,
    /// The press that is held, and whether it picked a piece up.
    captures: Captures<bool>,
    finger: Option<Button>,
    hand: Option<StandIns>,
    /// Of a stroke that has nothing in hand.
    ghosts: Ghosts,
    /// What a click or a release would cost.
    price: Vec<Payment>,
    /// Why what is in hand may not go where it is.
    refusal: Option<String>,
    notice: Option<Notice>,
    history: RequestHistory<D>,
    pending: Pending,
    held: Held<D>,
    /// Of what is in hand, or else under the pointer.
    strength_left: Option<f64>,
    highlight: Option<Highlight>,
    /// The piece under the pointer, while the hands are empty.
    pointed_at: Option<PieceId>,
    quote: Option<Quote>,
    click_action: Option<Action>,
    /// The latest click that built or changed something, and the camera that it was made through.
    clicks: Clicks,
    clicked_through: Option<View>,
    attempts: Attempts,
}

/// What the player has last tried to do, which explains a failed test.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "internal")]
pub struct Attempts {
    pub count: usize,
    /// Whether the latest was refused.
    pub is_refused: bool,
    pub last_refusal: Option<String>,
    /// The name of what was last put down, and where.
    pub last_placed: Option<(String, Placement<Id>)>,
}

struct Notice {
    text: String,
    /// When it goes, by the clock.
    until: f64,
}

/// A built piece, and the point on it that the player reaches for.
#[derive(Clone, Copy)]
struct Pointed {
    piece: PieceId,
    point: DVec3,
}

/// What is known of the pieces in hand, beyond their ghosts.
#[derive(Default)]
struct Held<D> {
    blueprint: Option<String>,
    /// For each ghost, unless they have the default.
    data: Vec<D>,
    /// The built pieces that were picked up, without their load.
    picked: Vec<Pointed>,
    /// The pieces that they hold and leave behind.
    left: Vec<PieceId>,
    /// They were taken before the whole catalogue had loaded.
    is_early: bool,
}

impl<D: Clone + Default + 'static> From<Authority<D>> for BuildMode<D> {
    /// A tool with the authority's rules. The player's settings start as the authority's.
    fn from(mut authority: Authority<D>) -> Self {
        authority.has_unnamed_host = true;
        let mut bench = Workbench::default();
        for &action in Action::ALL {
            bench.set_enabled(action, action.listing().in_games == InGames::On);
        }
        Self {
            preferences: authority.settings.into(),
            authority,
            answers_itself: true,
            lends_settings: false,
            player: Player::default(),
            avatar: Handle::NONE,
            view: None,
            clock: 0.0,
            bench,
            captures: Captures::default(),
            finger: None,
            hand: None,
            ghosts: Ghosts::default(),
            price: Vec::new(),
            refusal: None,
            notice: None,
            history: RequestHistory::default(),
            pending: Pending::default(),
            held: Held::default(),
            strength_left: None,
            highlight: None,
            pointed_at: None,
            quote: None,
            click_action: None,
            clicks: Clicks::default(),
            clicked_through: None,
            attempts: Attempts::default(),
        }
    }
}

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// A tool for a game with one player, with the rules of a new [`Authority`] and nothing in hand.
    pub fn new(building: Building<D>) -> Self {
        Self { lends_settings: true, ..Authority::new(building).into() }
    }

    /// Adds a rule. The first that refuses gives the reason.
    pub fn with_rule(self, rule: impl Rule + 'static) -> Self {
        Self { authority: self.authority.with_rule(rule), ..self }
    }

    /// Switches an action on or off for the player. `docs/reference/commands.md` says which start off, and which pieces cannot do at all.
    ///
    /// Holding a height lets pieces float, so a server elsewhere then needs [`Authority::with_floating`].
    pub fn set_enabled(&mut self, action: Action, enabled: bool) {
        if enabled && action.listing().in_games == InGames::Never {
            return Log::err(format!("Build mode has no `{}`. Remove the call that switches it on.", action.name()));
        }
        self.bench.set_enabled(action, enabled);
        self.authority.allows_floating |=
            enabled && matches!(action, Action::HoldHeight | Action::Raise | Action::Lower);
    }

    /// Lets the aim pass through the meshes and colliders that `filter` rejects, such as grass and enemies. Solid colliders still take up room.
    pub fn with_filter(self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) -> Self {
        Self { authority: self.authority.with_filter(filter), ..self }
    }

    /// Names the player, as the owner of what they build, and gives the node that they are. Without
    /// a node, they are where the camera is.
    pub fn set_player(&mut self, name: Option<&str>, node: Handle<Node>) {
        (self.player.name, self.avatar) = (name.map(str::to_owned), node);
        self.authority.has_unnamed_host = name.is_none();
    }

    pub(crate) fn memory(&self) -> Option<u64> {
        self.bench.preview().filter(|_| self.is_busy()).map(|preview| preview.memory)
    }

    pub(crate) fn view_and_avatar(&self) -> (Option<View>, Handle<Node>) {
        (self.view, self.avatar)
    }

    /// The player, where they were at the last update.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The rules, the purses and the questions about support.
    pub fn authority(&self) -> &Authority<D> {
        &self.authority
    }

    /// The same, to change the purses. Give requests to [`submit`](Self::submit), and not to this.
    pub fn authority_mut(&mut self) -> &mut Authority<D> {
        &mut self.authority
    }

    /// The player's settings and keys.
    pub fn preferences_mut(&mut self) -> &mut Preferences {
        &mut self.preferences
    }

    /// Binds an action to another of the pad's buttons. South always confirms.
    pub fn bind_pad(&mut self, action: Action, button: PadButton) {
        self.bench.devices.pad.retain(|_, other| *other != button);
        self.bench.devices.pad.insert(action, button);
    }

    /// Aims from the middle of the viewport, for first person, or else with the cursor.
    pub fn set_crosshair(&mut self, crosshair: bool) {
        self.bench.devices.pointer.crosshair = crosshair;
    }

    /// What was built.
    pub fn building(&self) -> &Building<D> {
        &self.authority.building
    }

    /// The same, to change.
    pub fn building_mut(&mut self) -> &mut Building<D> {
        &mut self.authority.building
    }

    /// Empties the hand. A piece that was being moved is back where it was.
    pub fn put_away(&mut self, graph: &mut Graph) {
        self.bench.end();
        self.ghosts.clear(graph);
        (self.refusal, self.strength_left, self.held, self.price) = Default::default();
        if let Some(hand) = self.hand.take() {
            hand.put_away(graph, &mut self.authority.building);
        }
    }

    /// The name of what is in hand.
    pub fn in_hand(&self) -> Option<&str> {
        self.hand.as_ref()?.ghosts.first().map(|ghost| self.held.blueprint.as_deref().unwrap_or(&ghost.prefab))
    }

    /// Where what is in hand would go, and why.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.bench.placement()
    }

    /// Shows the player a line for a moment.
    pub fn notify(&mut self, text: &str) {
        self.notify_for(text, NOTICE);
    }

    pub(crate) fn notify_for(&mut self, text: &str, seconds: f64) {
        self.notice = Some(Notice { text: text.to_owned(), until: self.clock + seconds });
    }

    /// The same for the reason why something that the player has asked for is not done.
    fn refuse(&mut self, reason: &str) {
        self.notify(reason);
        self.attempts.count += 1;
        (self.attempts.is_refused, self.attempts.last_refusal) = (true, Some(reason.to_owned()));
    }

    #[doc(hidden)]
    pub fn attempts(&self) -> &Attempts {
        &self.attempts
    }

    /// How many requests can be undone.
    #[doc(hidden)]
    pub fn undo_depth(&self) -> usize {
        self.history.depth()
    }

    /// [`Building::load`], which also empties the hand and the history.
    pub fn load(&mut self, scene: &mut Scene, saved: SavedBuild<D>) -> Result<Vec<String>, EditError> {
        let missing = self.authority.building.load(scene, saved)?;
        self.put_away(&mut scene.graph);
        (self.history, self.authority.journal) = Default::default();
        self.show_pending(&mut scene.graph);
        Ok(missing)
    }
}
