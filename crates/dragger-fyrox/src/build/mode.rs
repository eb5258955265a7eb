use super::authority::Authority;
use super::building::Building;
use super::edit::{EditError, PieceId};
use super::ledger::Ledger;
use super::messages::Origin;
use super::pending::Pending;
use super::readout::Highlight;
use super::request::refusal_in;
use super::rules::Rule;
use super::save::SavedBuild;
use super::stand_ins::{StandIns, Wanted};
use crate::input::{Action, PadButton};
use crate::preferences::Preferences;
use crate::scene::Id;
use crate::show::tint;
use crate::workbench::{Situation, Workbench};
use dragger_core::{Button, Captures, Check, Lens, Placement, Player, Tool, View};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// The actions that start switched on. Any other would give a game's players a power that it did not choose.
pub(super) const ENABLED: &[Action] = &[
    Action::Cancel,
    Action::InvertSnap,
    Action::KeepOrientation,
    Action::Spin,
    Action::Tip,
    Action::Stamp,
    Action::FlipOverlap,
    Action::FillRow,
    Action::HalveGrid,
    Action::DoubleGrid,
    Action::Remove,
    Action::Undo,
    Action::Redo,
];
/// How long a refusal of something that is no longer in hand stays on screen, in seconds.
const NOTICE: f64 = 2.5;

/// One player's building tool. `D` is the game's own value for each piece.
///
/// Give it each input with [`handle`](Self::handle) and call [`update`](Self::update) once a frame.
/// It changes nothing by itself: [`take_requests`](Self::take_requests) or [`take_edits`](Self::take_edits) has what the player asked for.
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
    pub(super) authority: Authority<D>,
    /// Whether the game takes requests, so that the authority judges the ghost too.
    pub(super) uses_requests: bool,
    pub(super) preferences: Preferences,
    pub(super) player: Player,
    /// The body that stands for the player, whose position is followed.
    avatar: Handle<Node>,
    pub(super) view: Option<View>,
    pub(super) bench: Workbench,
    /// The press that is held, and whether it picked a piece up.
    pub(super) captures: Captures<bool>,
    pub(super) finger: Option<Button>,
    pub(super) hand: Option<StandIns>,
    /// Why what is in hand may not go where it is.
    pub(super) refusal: Option<String>,
    pub(super) notice: Option<(String, f64)>,
    pub(super) ledger: Ledger<D>,
    pub(super) pending: Pending,
    pub(super) held: Held<D>,
    /// Of what is in hand, or else under the pointer.
    pub(super) strength_left: Option<f64>,
    pub(super) highlight: Option<Highlight>,
}

/// What is known of the pieces in hand, beyond their ghosts.
#[derive(Default)]
pub(super) struct Held<D> {
    pub blueprint: Option<String>,
    /// For each ghost, unless they have the default.
    pub data: Vec<D>,
    /// The pieces that they hold and leave behind.
    pub left: Vec<PieceId>,
}

impl<D: Clone + Default> From<Authority<D>> for BuildMode<D> {
    /// A tool for a game that uses requests, with the authority's rules and settings.
    fn from(authority: Authority<D>) -> Self {
        let mut bench = Workbench::default();
        Action::ALL.iter().for_each(|&action| bench.set_enabled(action, ENABLED.contains(&action)));
        let (player, avatar, view, captures, finger, hand, refusal, notice) = Default::default();
        let (ledger, pending, held, strength_left, highlight) = Default::default();
        let preferences = authority.settings.into();
        Self {
            authority,
            uses_requests: true,
            preferences,
            player,
            avatar,
            view,
            bench,
            captures,
            finger,
            hand,
            refusal,
            notice,
            ledger,
            pending,
            held,
            strength_left,
            highlight,
        }
    }
}

impl<D: Clone + Default> BuildMode<D> {
    /// A tool on the `Build` preset, with no rules and nothing in hand.
    pub fn new(building: Building<D>) -> Self {
        Self { uses_requests: false, ..Authority::new(building).into() }
    }

    /// Adds a rule. The first that refuses gives the reason.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.authority.rules.push(Box::new(rule));
        self
    }

    /// Adds a check, which is asked after the rules about each step of each plan.
    pub fn with_check(mut self, check: impl Check<Handle<Node>> + 'static) -> Self {
        self.authority.checks.push(Box::new(check));
        self
    }

    /// Switches an action on or off for the player. `docs/keys.md` says which start off.
    pub fn set_enabled(&mut self, action: Action, enabled: bool) {
        self.bench.set_enabled(action, enabled);
    }

    /// Gives a press with empty hands to a tool, or with `None` back to picking pieces up.
    pub fn set_tool(&mut self, tool: Option<Box<dyn Tool<Handle<Node>>>>) {
        self.bench.tool = tool;
    }

    /// Lets the aim pass through the meshes and colliders that `filter` rejects, such as grass and enemies. Solid colliders still take up room.
    pub fn with_filter(self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) -> Self {
        Self { authority: self.authority.with_filter(filter), ..self }
    }

    /// Names the player, as the owner of what they build, and gives the node that they are. Without
    /// a node, they are where the camera is.
    pub fn set_player(&mut self, name: Option<&str>, node: Handle<Node>) {
        (self.player.name, self.avatar) = (name.map(str::to_owned), node);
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

    /// The settings and the keys.
    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// The same, to change.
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

    /// The same, for edits that the player should not be able to undo.
    pub fn building_mut(&mut self) -> &mut Building<D> {
        &mut self.authority.building
    }

    /// Empties the hand. A piece that was being moved is back where it was.
    pub fn put_away(&mut self, graph: &mut Graph) {
        self.bench.end();
        (self.refusal, self.strength_left, self.held) = Default::default();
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

    /// Follows the camera, the pad's cursor and what physics has moved.
    pub fn update(&mut self, graph: &mut Graph, view: View, seconds: f64) {
        self.view = Some(view);
        self.ledger.pass_time(seconds);
        self.authority.building.update(graph);
        self.authority.building.index.look_from(&view);
        self.player.position =
            graph.try_get_node(self.avatar).map_or(view.eye(), |node| crate::convert::point(node.global_position()));
        self.notice = self.notice.take().map(|(text, left)| (text, left - seconds)).filter(|(_, left)| *left > 0.0);
        if let Some(motion) = self.bench.devices.pointer.advance(seconds, &view) {
            self.follow(motion, graph);
        }
        if self.is_busy() {
            self.authority.building.index.refresh_bodies(graph);
        }
        self.solve(graph);
        self.highlight_pointed(graph);
    }

    /// Shows the player a line for a moment.
    pub fn notify(&mut self, text: &str) {
        self.notice = Some((text.to_owned(), NOTICE));
    }

    /// How many edits can be undone.
    pub fn undo_depth(&self) -> usize {
        self.ledger.depth()
    }

    /// [`Building::load`], which also empties the hand and the history.
    pub fn load(&mut self, scene: &mut Scene, saved: SavedBuild<D>) -> Result<Vec<String>, EditError> {
        let missing = self.authority.building.load(scene, saved)?;
        self.put_away(&mut scene.graph);
        (self.ledger, self.authority.journal) = Default::default();
        self.show_pending(&mut scene.graph);
        Ok(missing)
    }

    /// Before the first update, any camera will do.
    pub(super) fn camera(&self) -> View {
        self.view.unwrap_or_else(|| View::looking_at(DVec3::ZERO, DVec3::Z, Lens::Perspective { fov: 1.0 }, DVec2::ONE))
    }

    pub(super) fn take(&mut self, wanted: &[Wanted], held: Held<D>, graph: &mut Graph) -> Result<(), EditError> {
        let (stand_ins, hand) = StandIns::new(wanted, &self.camera(), graph, &mut self.authority.building)?;
        let is_moving = stand_ins.moving().next().is_some();
        self.put_away(graph);
        (self.hand, self.held) = (Some(stand_ins), held);
        hand.into_iter()
            .for_each(|hand| self.bench.begin(Box::new(hand), if is_moving { &[Action::FillRow] } else { &[] }));
        self.solve(graph);
        Ok(())
    }

    pub(super) fn with_bench<R>(
        &mut self,
        graph: &Graph,
        selection: &[Id],
        call: impl FnOnce(&mut Workbench, &Situation) -> R,
    ) -> R {
        // A piece has no scale of its own.
        let (mut settings, view) = (self.preferences.settings, self.camera());
        settings.vary_scale = 0.0;
        let level = self.authority.building.index.targets(graph).filtered_by(self.authority.filter.as_deref());
        call(
            &mut self.bench,
            &Situation { level, view, keys: &self.preferences.keys, settings: &settings, selection, time: 0.0 },
        )
    }

    /// Moves the ghosts, and asks the rules about where they now are.
    pub(super) fn solve(&mut self, graph: &mut Graph) {
        // The game's filter and its rules may answer differently at any time.
        self.bench.outdate();
        self.authority.settings = self.preferences.settings;
        self.show_pending(graph);
        if self.view.is_none() || !self.with_bench(graph, &[], |bench, now| bench.update(now)) {
            return;
        }
        let (Some(hand), Some(placement)) = (&mut self.hand, self.bench.placement()) else { return };
        hand.transaction.show(&placement.poses, graph);
        let Some(plan) = self.bench.plan().map(|plan| self.vetted(plan, graph)) else { return };
        (self.refusal, self.strength_left) = (refusal_in(&plan, graph), None);
        if self.uses_requests && self.refusal.is_none() {
            match self.judge(Origin::Click, &self.edits(&plan, graph).concat(), graph) {
                Ok(ruling) => self.strength_left = ruling.used.map(|used| (1.0 - used).max(0.0)),
                Err((_, objection)) => self.refusal = Some(objection.to_string()),
            }
        }
        let color = self
            .refusal
            .as_ref()
            .map(|_| tint::BLOCKED)
            .or(self.strength_left.map(tint::of_strength))
            .or(self.bench.placement().and_then(tint::warning));
        self.hand.iter().for_each(|hand| hand.set_tint(color.unwrap_or(tint::ALLOWED)));
    }
}
