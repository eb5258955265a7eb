use super::building::Building;
use super::edit::{Edit, EditError, PieceId};
use super::ledger::Ledger;
use super::request::refusal_in;
use super::rules::Rule;
use super::save::SavedBuild;
use super::stand_ins::StandIns;
use crate::input::{Action, PadButton, PointerType};
use crate::preferences::Preferences;
use crate::scene::Id;
use crate::scene::index::Filter;
use crate::show::{HudState, tint};
use crate::workbench::{Situation, Workbench};
use dragger_core::{Button, Captures, Check, Label, Lens, Placement, Player, Preset, Tool, View};
use fyrox::core::pool::Handle;
use fyrox::fxhash::FxHashSet;
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::debug::SceneDrawingContext;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{DVec2, DVec3};

/// The actions that start switched on. Any other would give a game's players a power that it did not choose.
const ENABLED: &[Action] = &[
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
/// It changes nothing by itself: [`take_edits`](Self::take_edits) has what the player asked for.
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
    pub(super) building: Building<D>,
    pub(super) preferences: Preferences,
    pub(super) player: Player,
    pub(super) rules: Vec<Box<dyn Rule>>,
    pub(super) checks: Vec<Box<dyn Check<Id>>>,
    pub(super) filter: Option<Box<Filter<'static>>>,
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
}

impl<D: Clone + Default> BuildMode<D> {
    /// A tool on the `Build` preset, with no rules and nothing in hand.
    pub fn new(building: Building<D>) -> Self {
        let mut bench = Workbench::default();
        Action::ALL.iter().for_each(|&action| bench.set_enabled(action, ENABLED.contains(&action)));
        Self {
            building,
            preferences: Preset::Build.settings().into(),
            player: Player::default(),
            rules: Vec::new(),
            checks: Vec::new(),
            filter: None,
            avatar: Handle::NONE,
            view: None,
            bench,
            captures: Captures::default(),
            finger: None,
            hand: None,
            refusal: None,
            notice: None,
            ledger: Ledger::default(),
        }
    }

    /// Adds a rule. The first that refuses gives the reason.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.rules.push(Box::new(rule));
        self
    }

    /// Adds a check, which is asked after the rules about each step of each plan.
    pub fn with_check(mut self, check: impl Check<Handle<Node>> + 'static) -> Self {
        self.checks.push(Box::new(check));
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

    /// Lets the aim pass through the meshes and colliders that `filter` rejects, such as grass and enemies.
    pub fn with_filter(self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) -> Self {
        Self { filter: Some(Box::new(filter)), ..self }
    }

    /// Names the player, as the owner of what they build, and gives the node that they are. Without
    /// a node, they are where the camera is.
    pub fn set_player(&mut self, name: Option<&str>, node: Handle<Node>) {
        (self.player.name, self.avatar) = (name.map(str::to_owned), node);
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
        &self.building
    }

    /// The same, for edits that the player should not be able to undo.
    pub fn building_mut(&mut self) -> &mut Building<D> {
        &mut self.building
    }

    /// Takes a prefab of the catalogue in hand.
    pub fn hold(&mut self, graph: &mut Graph, prefab: &str) -> Result<(), EditError> {
        self.take(&[(prefab.to_owned(), None)], false, graph)
    }

    /// Takes built pieces in hand, to move them together, if the rules allow that.
    pub fn pick_up(&mut self, graph: &mut Graph, pieces: &[PieceId]) -> bool {
        let mut seen = FxHashSet::default();
        let place = |id: PieceId| (id, self.building.piece(id).map_or(DVec3::ZERO, |piece| piece.pose.point()));
        let pieces: Vec<(PieceId, DVec3)> = pieces.iter().copied().filter(|&id| seen.insert(id)).map(place).collect();
        self.put_away(graph);
        self.take_pieces(&pieces, true, graph)
    }

    /// Empties the hand. A piece that was being moved is back where it was.
    pub fn put_away(&mut self, graph: &mut Graph) {
        self.bench.end();
        self.refusal = None;
        if let Some(hand) = self.hand.take() {
            hand.put_away(graph, &mut self.building);
        }
    }

    /// The name of what is in hand.
    pub fn in_hand(&self) -> Option<&str> {
        Some(&self.hand.as_ref()?.ghosts.first()?.prefab)
    }

    /// Where what is in hand would go, and why.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.bench.placement()
    }

    /// Follows the camera, the pad's cursor and what physics has moved.
    pub fn update(&mut self, graph: &mut Graph, view: View, seconds: f64) {
        self.view = Some(view);
        self.building.index.look_from(&view);
        self.player.position =
            graph.try_get_node(self.avatar).map_or(view.eye(), |node| crate::convert::point(node.global_position()));
        self.notice = self.notice.take().map(|(text, left)| (text, left - seconds)).filter(|(_, left)| *left > 0.0);
        if let Some(motion) = self.bench.devices.pointer.advance(seconds, &view) {
            self.follow(motion, graph);
        }
        if self.is_busy() {
            self.building.index.refresh_bodies(graph);
        }
        self.solve(graph);
    }

    /// The edits that the player has asked for since the last call, undos and redos among them.
    /// Answer each with [`apply`](Self::apply) or [`refuse`](Self::refuse), now or when a server has.
    pub fn take_edits(&mut self) -> Vec<Edit<D>> {
        std::mem::take(&mut self.ledger.outbox)
    }

    /// Makes an edit. If this player asked for it, they can undo it.
    pub fn apply(&mut self, scene: &mut Scene, edit: Edit<D>) -> Result<(), EditError> {
        let origin = self.ledger.answer(&edit);
        if self.hand.iter().flat_map(StandIns::moving).any(|id| id == edit.piece())
            && !matches!(edit, Edit::SetData(..))
        {
            self.put_away(&mut scene.graph);
        }
        let inverse = self.building.apply(scene, edit)?;
        origin.into_iter().for_each(|origin| self.ledger.applied(origin, inverse.clone()));
        self.solve(&mut scene.graph);
        Ok(())
    }

    /// Vetoes an edit, and shows the player why.
    pub fn refuse(&mut self, edit: Edit<D>, reason: &str) {
        if let Some(origin) = self.ledger.answer(&edit) {
            self.ledger.refused(origin, edit);
        }
        self.notify(reason);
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
        let missing = self.building.load(scene, saved)?;
        self.put_away(&mut scene.graph);
        self.ledger = Ledger::default();
        Ok(missing)
    }

    /// What a [`Hud`](crate::Hud) should show now: what is in hand or why it is refused, and the
    /// hints for the device that was used last.
    pub fn hud(&self) -> HudState {
        use Action::{Cancel, InvertSnap, Redo, Remove, Spin, Stamp, Tip, Undo};
        let (verb, page): (&str, &[Action]) = match (&self.hand, self.is_busy()) {
            _ if self.holds_new() => ("Place", &[Cancel, InvertSnap, Spin, Tip, Remove, Undo]),
            (Some(_), _) => ("Put Down", &[Cancel, InvertSnap, Spin, Tip, Stamp, Remove]),
            (None, true) => ("Confirm", &[Cancel]),
            (None, false) => ("Move", &[Stamp, Remove, Undo, Redo]),
        };
        // What a game has switched on is hinted too.
        let offered = self.bench.preview().map_or(Action::COMMANDS, |preview| preview.actions);
        let page: Vec<Action> =
            page.iter().chain(offered.iter().filter(|action| !ENABLED.contains(action))).copied().collect();
        let button = match self.bench.devices.pointer.kind {
            Some(PointerType::Pad) => "A",
            Some(PointerType::Touch) if self.is_busy() => "Lift Finger",
            Some(PointerType::Touch) => "Drag",
            Some(PointerType::Wand) => "Trigger",
            _ => "Click",
        };
        let state = self.bench.hud(&self.camera(), &self.preferences.keys, &[[button, verb]], &page);

        let labels = self.bench.preview().into_iter().flat_map(|preview| &preview.labels);
        let labels = Label::line(
            labels.filter(|label| self.hand.is_none() || matches!(label, Label::Mode(_) | Label::Flaw(_))),
            |_| "something".to_owned(),
        );
        let message = self.notice.as_ref().map(|(text, _)| text).or(self.refusal.as_ref());
        let parts = [self.in_hand(), Some(labels.as_str()), message.map(String::as_str)];
        let parts: Vec<&str> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        let (readout, cursor) = ((!parts.is_empty()).then(|| parts.join("  |  ")), self.view.and(state.cursor));
        HudState { readout, cursor, alert: self.refusal.is_some(), ..state }
    }

    /// Adds the grid under the piece in hand to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext) {
        self.view.iter().for_each(|view| self.bench.draw(lines, view));
    }

    /// Before the first update, any camera will do.
    fn camera(&self) -> View {
        self.view.unwrap_or_else(|| View::looking_at(DVec3::ZERO, DVec3::Z, Lens::Perspective { fov: 1.0 }, DVec2::ONE))
    }

    pub(super) fn take(
        &mut self,
        wanted: &[(String, Option<PieceId>)],
        moving: bool,
        graph: &mut Graph,
    ) -> Result<(), EditError> {
        let (stand_ins, hand) = StandIns::new(wanted, moving, &self.camera(), graph, &mut self.building)?;
        self.put_away(graph);
        self.hand = Some(stand_ins);
        hand.into_iter()
            .for_each(|hand| self.bench.begin(Box::new(hand), if moving { &[Action::FillRow] } else { &[] }));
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
        let level = self.building.index.targets(graph).filtered_by(self.filter.as_deref());
        call(
            &mut self.bench,
            &Situation { level, view, keys: &self.preferences.keys, settings: &settings, selection, time: 0.0 },
        )
    }

    /// Moves the ghosts, and asks the rules about where they now are.
    pub(super) fn solve(&mut self, graph: &mut Graph) {
        // The game's filter and its rules may answer differently at any time.
        self.bench.outdate();
        if self.view.is_none() || !self.with_bench(graph, &[], |bench, now| bench.update(now)) {
            return;
        }
        let (Some(hand), Some(placement)) = (&mut self.hand, self.bench.placement()) else { return };
        hand.transaction.show(&placement.poses, graph);
        self.refusal = self.bench.plan().and_then(|plan| refusal_in(&self.vetted(plan, graph), graph));
        let color = self.refusal.as_ref().map(|_| tint::BLOCKED).or(self.bench.placement().and_then(tint::warning));
        self.hand.iter().for_each(|hand| hand.set_tint(color.unwrap_or(tint::ALLOWED)));
    }
}
