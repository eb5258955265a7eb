use super::building::Building;
use super::catching_up::check_version;
use super::cost::{Cost, Payment};
use super::edit::{Edit, Piece, PieceId};
use super::journal::{Journal, Reversal};
use super::messages::{Accepted, Objection, Origin, Refused, Request, VERSION};
use super::review::{Case, Fault, Ruling};
use super::rules::{Proposal, Rule};
use super::verdicts::Verdicts;
use crate::scene::Id;
use crate::scene::index::{Filter, Targets};
use dragger_core::{Bounds, Check, Level, Player, Preset, Settings};
use fyrox::core::pool::Handle;
use fyrox::scene::Scene;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

type PieceRule<D> = dyn Fn(&Proposal, &Piece<D>, &Building<D>) -> Result<(), String>;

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
/// Make a player's [`BuildMode`](super::BuildMode) from one with the same rules, and the ghost obeys them too.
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
    pub(super) building: Building<D>,
    pub(super) settings: Settings,
    pub(super) rules: Vec<Box<dyn Rule>>,
    pub(super) piece_rules: Vec<Box<PieceRule<D>>>,
    pub(super) checks: Vec<Box<dyn Check<Id>>>,
    pub(super) filter: Option<Box<Filter<'static>>>,
    pub(super) cost: Option<Cost>,
    pub(super) has_strength: bool,
    pub(super) allows_floating: bool,
    loaded: Option<Loaded>,
    pub(super) journal: Journal<D>,
    verdicts: Verdicts,
    /// `None` until the game first asks.
    applied: Option<Vec<Accepted<D>>>,
}

impl<D: Clone> Authority<D> {
    /// An authority on the `Build` preset. With no rules, it asks only that each piece stands or is joined, and is its builder's.
    pub fn new(building: Building<D>) -> Self {
        let (rules, piece_rules, checks, filter, cost, has_strength, allows_floating, loaded, journal) =
            Default::default();
        Self {
            building,
            settings: Preset::Build.settings(),
            rules,
            piece_rules,
            checks,
            filter,
            cost,
            has_strength,
            allows_floating,
            loaded,
            journal,
            verdicts: Verdicts::default(),
            applied: None,
        }
    }

    /// The settings say what is solid, whether there is a ground plane and whether loads are carried.
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Adds a rule. The first that refuses gives the reason.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.rules.push(Box::new(rule));
        self
    }

    /// Adds a rule that also sees the piece as it would be, with its data, and the building as it is. Only requests are put to it.
    pub fn with_piece_rule(
        mut self,
        rule: impl Fn(&Proposal, &Piece<D>, &Building<D>) -> Result<(), String> + 'static,
    ) -> Self {
        self.piece_rules.push(Box::new(rule));
        self
    }

    /// Adds a check, which is asked after the rules about each step.
    pub fn with_check(mut self, check: impl Check<Handle<Node>> + 'static) -> Self {
        self.checks.push(Box::new(check));
        self
    }

    /// Lets the aim pass through what `filter` rejects, such as grass and players. None of it holds a piece. Its solid colliders still take up room.
    pub fn with_filter(self, filter: impl Fn(Handle<Node>, &Node) -> bool + 'static) -> Self {
        Self { filter: Some(Box::new(filter)), ..self }
    }

    /// Has pieces cost something.
    pub fn with_cost(self, cost: Cost) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Turns on the [`Strength`](super::Strength) of the catalogue's entries.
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
        self.decide(scene, Some(player), request, &[]).map(|(accepted, _)| accepted)
    }

    /// The same for the game's own request, such as the removal of a burnt wall. No rule is asked, and only what collapses is refunded.
    pub fn impose(&mut self, scene: &mut Scene, request: Request<D>) -> Result<Accepted<D>, Refused> {
        self.decide(scene, None, request, &[]).map(|(accepted, _)| accepted)
    }

    /// Says that the ground has changed in a region, and lets fall what has lost its support there. Refresh the index first.
    pub fn ground_changed(&mut self, scene: &mut Scene, region: &Bounds) -> Option<Accepted<D>> {
        self.building.outdate(&scene.graph, region);
        let mut pieces: Vec<PieceId> = Vec::new();
        self.level(&scene.graph).visit_props(region, &mut |prop| pieces.extend(self.building.by_node.get(&prop)));
        if pieces.is_empty() {
            return None;
        }
        let (accepted, _) = self.decide(scene, None, Request::new(Origin::Collapse, Vec::new()), &pieces).ok()?;
        Some(accepted).filter(|accepted| !accepted.edits.is_empty())
    }

    /// Adds to a purse, or takes from it, as one more accepted request. Send that to every player.
    pub fn give(&mut self, scene: &mut Scene, purse: &str, resource: &str, amount: i64) -> Accepted<D> {
        let Request { version, ticket, origin, edits, .. } = Request::new(Origin::Game, Vec::new());
        let payments = vec![Payment { purse: purse.to_owned(), resource: resource.to_owned(), amount }];
        let follows = Some(self.building.log.head());
        let accepted =
            Accepted { version, ticket, origin, player: None, edits, collapsed: Vec::new(), payments, follows };
        self.follow(scene, &accepted);
        self.building.log.record(&accepted);
        accepted
    }

    /// The requests that have been applied to this world since the last call, each once and in order. The first call starts the list.
    pub fn take_accepted(&mut self) -> Vec<Accepted<D>> {
        self.applied.replace(Vec::new()).unwrap_or_default()
    }

    pub(super) fn loaded(&self) -> Loaded {
        self.loaded.unwrap_or(if self.settings.carry { Loaded::Carry } else { Loaded::Drop })
    }

    pub(super) fn level<'a>(&'a self, graph: &'a Graph) -> Targets<'a> {
        self.building.index.targets(graph).filtered_by(self.filter.as_deref())
    }

    /// The inverse of each edit.
    pub(super) fn follow(&mut self, scene: &mut Scene, accepted: &Accepted<D>) -> Vec<Result<Edit<D>, Objection>> {
        self.applied.iter_mut().for_each(|applied| applied.push(accepted.clone()));
        for payment in &accepted.payments {
            self.cost.iter_mut().for_each(|cost| cost.give(&payment.purse, &payment.resource, payment.amount));
        }
        let apply = |edit: &Edit<D>| match edit {
            // This player's copy of the prefab may still be loading.
            Edit::Place(piece) if self.building.piece(piece.id).is_none() && piece.pose.check(piece.id).is_ok() => {
                self.building.add(scene, piece.clone());
                Ok(Edit::Remove(piece.id))
            }
            _ => Ok(self.building.apply(scene, edit.clone())?),
        };
        accepted.edits.iter().map(apply).collect()
    }

    pub(super) fn decide(
        &mut self,
        scene: &mut Scene,
        player: Option<&Player>,
        request: Request<D>,
        doubted: &[PieceId],
    ) -> Result<(Accepted<D>, Vec<Edit<D>>), Refused> {
        let ticket = request.ticket;
        let refuse = |(edit, objection): Fault| Refused { version: VERSION, ticket, edit, objection };
        check_version(request.version).map_err(|objection| refuse((None, objection)))?;
        player.iter().try_for_each(|player| self.verdicts.check_turn(&player.name, &request)).map_err(refuse)?;
        let outcome = self.judge_and_apply(scene, player, request, doubted);
        if let Some(player) = player {
            let verdict = outcome.as_ref().map(|_| self.building.log.head()).map_err(Fault::clone);
            self.verdicts.note(&player.name, ticket, verdict);
        }
        outcome.map_err(refuse)
    }

    fn judge_and_apply(
        &mut self,
        scene: &mut Scene,
        player: Option<&Player>,
        Request { ticket, origin, edits, .. }: Request<D>,
        doubted: &[PieceId],
    ) -> Result<(Accepted<D>, Vec<Edit<D>>), Fault> {
        self.building.update(&mut scene.graph);
        self.building.index.refresh_bodies(&scene.graph);
        let Ruling { edits, notes, collapsed, payments, .. } =
            self.review(&scene.graph, &Case { player, origin, edits: &edits, doubted, reserved: &[] })?;
        let rides: Vec<Option<super::edit::Ride>> = edits.iter().map(|edit| self.building.ride(edit.piece())).collect();
        let accepted = Accepted {
            version: VERSION,
            follows: Some(self.building.log.head()),
            ticket,
            origin,
            player: player.and_then(|player| player.name.clone()),
            edits,
            collapsed,
            payments,
        };
        // Nobody is sent the news that nothing has fallen, so it must not leave a gap.
        if accepted.edits.is_empty() && !doubted.is_empty() {
            return Ok((accepted, Vec::new()));
        }
        let inverses = self.follow(scene, &accepted);
        self.building.log.record(&accepted);
        // Rides come last and have no notes: taking the piece back ends them.
        let noted = inverses.into_iter().zip(rides).zip(notes);
        let reversals: Vec<Reversal<D>> = noted
            .filter_map(|((inverse, ride), (in_full, followed))| {
                let edit = inverse.ok()?;
                let followed = followed.then(|| self.building.piece(edit.piece()).map(|piece| piece.pose));
                Some(Reversal { followed, edit, ride, in_full })
            })
            .collect();
        let inverses = reversals.iter().map(|reversal| reversal.edit.clone()).collect();
        if player.is_some() {
            self.journal.note(&accepted.player, ticket, origin.reverses(), reversals);
        }
        Ok((accepted, inverses))
    }
}
