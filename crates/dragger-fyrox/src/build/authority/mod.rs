//! Judges requests and applies them, with no camera.

mod catching_up;
pub mod journal;
pub mod judge;
mod proposals;
pub mod rules;
mod support;
mod validate;
mod verdicts;

pub use catching_up::CatchUp;
pub(crate) use catching_up::Progress;
pub use support::Holder;

use crate::build::protocol::{
    Accepted, Charge, Cost, Edit, Fault, Objection, Origin, Payment, PieceId, Player, Refused, Request, Ride, VERSION,
};
use crate::build::world::Building;
use crate::scene::index::{Filter, Targets};
use catching_up::check_version;
use dragger_core::{Bounds, Level, Preset, Settings};
use fyrox::core::pool::Handle;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use journal::{Journal, Reversal};
use judge::{Case, Ruling};
use rules::{Rule, Rules};
use verdicts::Verdicts;

/// What becomes of the pieces that another holds, when it is moved or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loaded {
    /// They move with it, and drop when it is removed.
    Carry,
    /// They drop.
    Drop,
    /// It cannot be moved or removed while it holds any.
    Refuse,
}

/// A building and its rules. It judges requests with no camera, so it is all that a server needs.
/// Make a player's [`BuildMode`](crate::build::BuildMode) from one with the same rules, and the ghost obeys them too.
///
/// ```
/// use dragger_fyrox::build::{Authority, Building, Catalogue, Edit, Objection, Origin, Piece, PiecePose, Player, Reach, Request};
/// # let mut scene = fyrox::scene::Scene::new();
///
/// let root = scene.graph.get_root();
/// let mut server = Authority::new(Building::new(&mut scene.graph, root, Catalogue::default())).with_rule(Reach(8.0));
/// let forged = Request::new(Origin::Click, vec![Edit::Place(Piece::new("Moat", PiecePose::at([0.0; 3]), ()))]);
/// assert_eq!(server.submit(&mut scene, &Player::default(), forged).unwrap_err().objection, Objection::UnknownPrefab);
/// ```
pub struct Authority<D = ()> {
    pub(crate) building: Building<D>,
    pub(crate) settings: Settings,
    rules: Rules,
    pub(crate) filter: Option<Box<Filter<'static>>>,
    pub(crate) cost: Option<Cost>,
    pub(crate) has_strength: bool,
    pub(crate) allows_floating: bool,
    allows_player_data: bool,
    /// A player with no name builds here, so the pieces with no owner are theirs.
    pub(crate) has_unnamed_host: bool,
    loaded: Option<Loaded>,
    pub(crate) journal: Journal<D>,
    verdicts: Verdicts,
    /// `None` until the game first asks.
    applied: Option<Vec<Accepted<D>>>,
}

/// A request that has been applied, with the edits that would take it back.
pub(crate) struct Applied<D> {
    pub accepted: Accepted<D>,
    pub inverses: Vec<Edit<D>>,
}

/// Who a request is from.
#[derive(Clone, Copy)]
pub(crate) enum Asker<'a> {
    /// The game itself, whom no rule binds.
    Game,
    /// The player whose game this is. Their requests are made by its own code, so their pieces' data is trusted.
    Own(&'a Player),
    Other(&'a Player),
}

impl<'a> Asker<'a> {
    pub fn player(self) -> Option<&'a Player> {
        match self {
            Self::Game => None,
            Self::Own(player) | Self::Other(player) => Some(player),
        }
    }
}

impl<D: Clone + Default + 'static> Authority<D> {
    /// An authority on the `Build` preset. A piece must stand or be joined, and be inside nothing. Only its owner may touch it.
    pub fn new(building: Building<D>) -> Self {
        Self {
            building,
            settings: Preset::Build.settings(),
            rules: Rules::default(),
            filter: None,
            cost: None,
            has_strength: false,
            allows_floating: false,
            allows_player_data: false,
            has_unnamed_host: false,
            loaded: None,
            journal: Journal::default(),
            verdicts: Verdicts::default(),
            applied: None,
        }
    }

    /// The settings say what is solid, whether there is a ground plane and whether loads are carried. No player can change those.
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The same settings, to change.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Adds a rule. The first that refuses gives the reason, and the two that every authority starts with come last.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.rules.add(rule);
        self
    }

    /// Takes the rules of a type away, such as [`NoOverlap`](rules::NoOverlap) or [`Ownership`](rules::Ownership).
    pub fn without_rule<R: Rule + 'static>(mut self) -> Self {
        self.rules.remove::<R>();
        self
    }

    /// Lets other players choose and change their pieces' data, which a rule should then check. Otherwise their pieces
    /// start with the default.
    pub fn with_player_data(self) -> Self {
        Self { allows_player_data: true, ..self }
    }

    /// Lets the aim pass through what `filter` rejects, such as grass and players. None of it holds a piece. Its solid colliders still take up room.
    pub fn with_filter(self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) -> Self {
        Self { filter: Some(Box::new(filter)), ..self }
    }

    /// Has pieces cost something.
    pub fn with_cost(self, cost: Cost) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Turns on the [`Strength`](crate::build::Strength) of the catalogue's entries.
    pub fn with_strength(self) -> Self {
        Self { has_strength: true, ..self }
    }

    /// Chooses what becomes of a piece's load. Otherwise it is carried if the settings have `carry`, and else dropped.
    pub fn with_loaded(self, loaded: Loaded) -> Self {
        Self { loaded: Some(loaded), ..self }
    }

    /// Lets a piece that has no strength be placed where nothing holds it, as at a held height.
    pub fn with_floating(self) -> Self {
        Self { allows_floating: true, ..self }
    }

    /// What was built.
    pub fn building(&self) -> &Building<D> {
        &self.building
    }

    /// The same, to load, to update and to edit without rules.
    pub fn building_mut(&mut self) -> &mut Building<D> {
        &mut self.building
    }

    /// The prices and the purses, if pieces cost anything.
    pub fn cost(&self) -> Option<&Cost> {
        self.cost.as_ref()
    }

    /// The same, to change.
    pub fn cost_mut(&mut self) -> Option<&mut Cost> {
        self.cost.as_mut()
    }

    /// Judges a player's request, and applies it with all that follows from it, or changes nothing.
    /// The player's name and position must be the server's own knowledge. A request that comes twice is judged once.
    pub fn submit(&mut self, scene: &mut Scene, player: &Player, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(&mut scene.graph, Asker::Other(player), request, &[]).map(|applied| applied.accepted)
    }

    /// The same for the game's own request, such as the removal of a burnt wall. No rule is asked, and only what collapses is refunded.
    pub fn impose(&mut self, scene: &mut Scene, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(&mut scene.graph, Asker::Game, request, &[]).map(|applied| applied.accepted)
    }

    /// Says that the ground has changed in a region, and lets fall what has lost its support there.
    pub fn ground_changed(&mut self, scene: &mut Scene, region: &Bounds) -> Option<Accepted<D>> {
        self.let_fall(&mut scene.graph, region)
    }

    pub(crate) fn let_fall(&mut self, graph: &mut Graph, region: &Bounds) -> Option<Accepted<D>> {
        graph.update_hierarchical_data();
        self.building.index.refresh(graph);
        self.building.outdate_near(graph, region);
        let mut pieces: Vec<PieceId> = Vec::new();
        self.level(graph).visit_props(region, &mut |prop| pieces.extend(self.building.by_node.get(&prop)));
        if pieces.is_empty() {
            return None;
        }
        let applied = self.decide(graph, Asker::Game, Request::new(Origin::Collapse, Vec::new()), &pieces).ok()?;
        Some(applied.accepted).filter(|accepted| !accepted.edits.is_empty())
    }

    /// Adds to a purse, or takes from it, as one more accepted request. Send that to every player.
    pub fn give(&mut self, scene: &mut Scene, purse: &str, resource: &str, amount: i64) -> Accepted<D> {
        let Request { version, ticket, origin, edits, .. } = Request::new(Origin::Game, Vec::new());
        let payments = vec![Payment { purse: purse.to_owned(), resource: resource.to_owned(), amount }];
        let follows = Some(self.building.log.head());
        let accepted =
            Accepted { version, ticket, origin, player: None, edits, collapsed: Vec::new(), payments, follows };
        self.follow(&mut scene.graph, &accepted);
        self.building.log.record(&accepted);
        accepted
    }

    /// The requests that have been applied to this world since the last call, each once and in order. The first call starts the list.
    pub fn take_accepted(&mut self) -> Vec<Accepted<D>> {
        self.applied.replace(Vec::new()).unwrap_or_default()
    }

    pub(crate) fn loaded(&self) -> Loaded {
        self.loaded.unwrap_or(if self.settings.carry { Loaded::Carry } else { Loaded::Drop })
    }

    pub(crate) fn level<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        self.building.index.targets(graph).filtered_by(self.filter.as_deref())
    }

    /// The inverse of each edit.
    fn follow(&mut self, graph: &mut Graph, accepted: &Accepted<D>) -> Vec<Result<Edit<D>, Objection>> {
        self.applied.iter_mut().for_each(|applied| applied.push(accepted.clone()));
        for payment in &accepted.payments {
            self.cost.iter_mut().for_each(|cost| cost.give(&payment.purse, &payment.resource, payment.amount));
        }
        let apply = |edit: &Edit<D>| match edit {
            // This player's copy of the prefab may still be loading.
            Edit::Place(piece) if self.building.piece(piece.id).is_none() && piece.pose.check(piece.id).is_ok() => {
                self.building.add(graph, piece.clone());
                Ok(Edit::Remove(piece.id))
            }
            _ => Ok(self.building.edit(graph, edit.clone())?),
        };
        accepted.edits.iter().map(apply).collect()
    }

    /// `doubted` are pieces that may have lost their support already.
    pub(crate) fn decide(
        &mut self,
        graph: &mut Graph,
        asker: Asker,
        request: Request<D>,
        doubted: &[PieceId],
    ) -> Result<Applied<D>, Refused> {
        let ticket = request.ticket;
        let refuse = |Fault { edit, objection }: Fault| Refused { version: VERSION, ticket, edit, objection };
        check_version(request.version).map_err(|objection| refuse(objection.into()))?;
        let Some(player) = asker.player() else {
            return self.judge_and_apply(graph, asker, request, doubted).map_err(refuse);
        };
        self.verdicts.check_turn(&player.name, &request).map_err(refuse)?;
        let outcome = self.judge_and_apply(graph, asker, request, doubted);
        let verdict = outcome.as_ref().map(|_| self.building.log.head()).map_err(Fault::clone);
        self.verdicts.note(&player.name, ticket, verdict);
        outcome.map_err(refuse)
    }

    fn judge_and_apply(
        &mut self,
        graph: &mut Graph,
        asker: Asker,
        Request { ticket, origin, edits, .. }: Request<D>,
        doubted: &[PieceId],
    ) -> Result<Applied<D>, Fault> {
        self.building.index.refresh_bodies(graph);
        self.building.update(graph);
        let case = Case { asker, origin, edits: &edits, doubted, reserved: &[] };
        let Ruling { edits, notes, collapsed, payments, .. } = self.judge(graph, &case)?;
        let rides: Vec<Option<Ride>> = edits.iter().map(|edit| self.building.ride(edit.piece())).collect();
        let accepted = Accepted {
            version: VERSION,
            follows: Some(self.building.log.head()),
            ticket,
            origin,
            player: asker.player().and_then(|player| player.name.clone()),
            edits,
            collapsed,
            payments,
        };
        // Nobody is sent the news that nothing has fallen, so it must not leave a gap.
        if accepted.edits.is_empty() && !doubted.is_empty() {
            return Ok(Applied { accepted, inverses: Vec::new() });
        }
        let inverses = self.follow(graph, &accepted);
        self.building.log.record(&accepted);

        // Rides come last and have no notes: taking the piece back ends them.
        let mut reversals: Vec<Reversal<D>> = Vec::new();
        for ((inverse, ride), note) in inverses.into_iter().zip(rides).zip(notes) {
            let Ok(edit) = inverse else { continue };
            let followed = note.is_consequence.then(|| self.building.piece(edit.piece()).map(|piece| piece.pose));
            let (charges, damage) =
                (note.charges.iter().map(Charge::reversed).collect(), self.building.damage(edit.piece()));
            reversals.push(Reversal { edit, ride, charges, damage, followed });
        }
        let inverses = reversals.iter().map(|reversal| reversal.edit.clone()).collect();
        if asker.player().is_some() {
            self.journal.note(&accepted.player, ticket, origin.reverses(), reversals);
        }
        Ok(Applied { accepted, inverses })
    }
}
