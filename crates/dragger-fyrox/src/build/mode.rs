use super::building::Building;
use super::edit::{Edit, EditError, PiecePose};
use super::hand::Hand;
use super::ledger::Ledger;
use super::rules::{Intent, Proposal, Rule};
use super::save::SavedBuild;
use crate::index::Filter;
use crate::keys::{Action, Keyboard};
use crate::pointer::{PadButton, Pointer};
use crate::preferences::Preferences;
use dragger_core::{Blocked, Button, Captures, Placement, Preset, View};
use fyrox::core::pool::Handle;
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::graph::SceneGraph;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;

/// How long a refusal of something that is no longer in hand stays on screen, in seconds.
const NOTICE: f64 = 2.5;

/// Who is building.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The owner of what they build.
    pub name: Option<String>,
    /// Where [`Reach`](super::Reach) is measured from.
    pub position: DVec3,
}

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
    rules: Vec<Box<dyn Rule>>,
    pub(super) filter: Option<Box<Filter<'static>>>,
    /// The body that stands for the player, whose position is followed.
    avatar: Handle<Node>,
    pub(super) view: Option<View>,
    pub(super) pointer: Pointer,
    pub(super) keyboard: Keyboard,
    pub(super) pad: FxHashMap<Action, PadButton>,
    pub(super) pad_down: FxHashSet<PadButton>,
    /// The press that is held, and whether it picked a piece up.
    pub(super) captures: Captures<bool>,
    pub(super) finger: Option<Button>,
    pub(super) hand: Option<Hand>,
    /// Where the piece in hand would go, or why it may not.
    pub(super) verdict: Result<PiecePose, String>,
    pub(super) notice: Option<(String, f64)>,
    pub(super) ledger: Ledger<D>,
}

impl<D: Clone + Default> BuildMode<D> {
    /// A tool on the `Build` preset, with no rules and nothing in hand.
    pub fn new(building: Building<D>) -> Self {
        Self {
            building,
            preferences: Preset::Build.settings().into(),
            player: Player::default(),
            rules: Vec::new(),
            filter: None,
            avatar: Handle::NONE,
            view: None,
            pointer: Pointer::default(),
            keyboard: Keyboard::default(),
            pad: super::controls::PAD.iter().copied().collect(),
            pad_down: FxHashSet::default(),
            captures: Captures::default(),
            finger: None,
            hand: None,
            verdict: Err(String::new()),
            notice: None,
            ledger: Ledger::default(),
        }
    }

    /// Adds a rule. The first that refuses gives the reason.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.rules.push(Box::new(rule));
        self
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
        self.pad.retain(|_, other| *other != button);
        self.pad.insert(action, button);
    }

    /// Aims from the middle of the viewport, for first person, or else with the cursor.
    pub fn set_crosshair(&mut self, crosshair: bool) {
        self.pointer.crosshair = crosshair;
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
        let view = self.view.unwrap_or_else(|| {
            View::looking_at(DVec3::ZERO, DVec3::Z, dragger_core::Lens::Perspective { fov: 1.0 }, glam::DVec2::ONE)
        });
        let hand = Hand::new(graph, &mut self.building, prefab, None, false, &view)?;
        self.put_away(graph);
        self.hand = Some(hand);
        self.solve(graph);
        Ok(())
    }

    /// Empties the hand. A piece that was being moved is back where it was.
    pub fn put_away(&mut self, graph: &mut Graph) {
        if let Some(hand) = self.hand.take() {
            hand.put_away(graph, &mut self.building);
        }
    }

    /// The name of what is in hand.
    pub fn in_hand(&self) -> Option<&str> {
        self.hand.as_ref().map(|hand| hand.prefab.as_str())
    }

    /// Where what is in hand would go, and why.
    pub fn placement(&self) -> Option<&Placement<Handle<Node>>> {
        self.hand.as_ref().map(|hand| hand.drag.placement())
    }

    /// Follows the camera, the pad's cursor and what physics has moved.
    pub fn update(&mut self, graph: &mut Graph, view: View, seconds: f64) {
        self.view = Some(view);
        self.player.position =
            graph.try_get_node(self.avatar).map_or(view.eye(), |node| crate::convert::point(node.global_position()));
        self.notice = self.notice.take().map(|(text, left)| (text, left - seconds)).filter(|(_, left)| *left > 0.0);
        if let Some(motion) = self.pointer.advance(seconds, view.viewport()) {
            self.follow(motion, graph);
        }
        self.building.index.look_from(view.eye());
        if self.hand.is_some() {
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
        if self.hand.as_ref().and_then(Hand::moving) == Some(edit.piece()) && !matches!(edit, Edit::SetData(..)) {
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

    pub(super) fn judge(&self, proposal: &Proposal) -> Result<(), String> {
        self.rules.iter().try_for_each(|rule| rule.check(proposal))
    }

    /// Moves the ghost, and asks the rules about where it now is.
    pub(super) fn solve(&mut self, graph: &mut Graph) {
        let holds = |action| {
            self.keyboard.is_held(self.preferences.keys.get(action))
                || self.pad.get(&action).is_some_and(|button| self.pad_down.contains(button))
        };
        let (invert_snap, keep_orientation) = (holds(Action::InvertSnap), holds(Action::KeepOrientation));
        let (Some(hand), Some(camera)) = (&mut self.hand, self.view) else { return };
        let (view, cursor) = self.pointer.aim(&camera).unwrap_or((camera, camera.viewport() * 0.5));
        let mut input = dragger_core::Input::new(view, cursor);
        (input.invert_snap, input.keep_orientation) = (invert_snap, keep_orientation);

        let (settings, targets) =
            (&self.preferences.settings, self.building.index.targets(graph).filtered_by(self.filter.as_deref()));
        hand.drag.update(&input, settings, &targets);
        let overlapping = hand.drag.overlapping(&view, settings, &targets);
        if hand.moving().is_none() {
            hand.row.follow(&hand.drag, &view, &super::row::unvaried(settings), &targets);
        }
        let pose = hand.show(graph);

        let Some(hand) = &self.hand else { return };
        let verdict = self.verdict_on(hand, hand.drag.placement(), pose, overlapping, graph);
        hand.ghost.set_allowed(verdict.is_ok());
        self.verdict = verdict;
    }

    /// Whether the piece in hand may go to a placement.
    pub(super) fn verdict_on(
        &self,
        hand: &Hand,
        placement: &Placement<Handle<Node>>,
        pose: Option<PiecePose>,
        overlapping: Option<Handle<Node>>,
        graph: &Graph,
    ) -> Result<PiecePose, String> {
        let (contact, pose) = placement.contact.zip(pose).ok_or("Nothing to build on")?;
        let owner = hand.moving().and_then(|id| self.building.piece(id)?.owner.as_deref());
        let intent = if hand.moving().is_some() { Intent::Move } else { Intent::Place };
        self.judge(&Proposal {
            intent,
            player: &self.player,
            prefab: &hand.prefab,
            owner,
            point: contact.point,
            placement: Some(placement),
            overlapping,
            graph,
        })?;
        match placement.blocked {
            Some(Blocked::By(other)) => Err(format!("{} is in the way", graph[other].name())),
            Some(_) => Err("It cannot stand on this slope".to_owned()),
            None => Ok(pose),
        }
    }
}
