//! What a game allows.

use crate::build::protocol::{Piece, Player};
use crate::build::world::Building;
use crate::scene::index::Targets;
use dragger_core::{Placement, Snap};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::DVec3;
use std::any::{Any, TypeId};

/// What the player is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Intent {
    /// Put a new piece down.
    Place,
    /// Pick a piece up, or put it down again.
    Move,
    /// Take a piece away.
    Remove,
    /// Replace the game's value for a piece.
    Change,
    /// Make a piece into the prefab that the proposal names.
    Upgrade,
    /// Give a piece its health back.
    Repair,
}

/// What a [`Rule`] judges.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Proposal<'a> {
    /// What is to be done.
    pub intent: Intent,
    /// By whom.
    pub player: &'a Player,
    /// The piece's name in the catalogue.
    pub prefab: &'a str,
    /// Who built the piece, if it is built already.
    pub owner: Option<&'a str>,
    /// Where the piece meets what holds it, or where the player points to pick it up.
    pub point: DVec3,
    /// What the player must reach: the nearest point of the piece and of those that go with it.
    pub nearest: DVec3,
    /// Where the piece would go. `None` when it is being picked up or removed.
    pub placement: Option<&'a Placement<Handle<Node>>>,
    /// What it would be inside of, the pieces that it joins aside. An earlier piece of the same row
    /// has no node yet, and the building's own stands for it.
    pub overlapping: Option<Handle<Node>>,
    pub(crate) overlaps_its_row: bool,
    pub(crate) has_unnamed_host: bool,
    /// The scene.
    pub graph: &'a Graph,
    /// The solids of the scene as it is, for rays and other queries.
    pub level: Targets<'a>,
    pub(crate) piece: &'a dyn Any,
    pub(crate) building: &'a dyn Any,
}

impl Proposal<'_> {
    /// The piece as it would be, with its data. `None` unless `D` is the game's type for that.
    pub fn piece<D: 'static>(&self) -> Option<&Piece<D>> {
        self.piece.downcast_ref()
    }

    /// The building as it is. `None` unless `D` is the game's type for a piece's data.
    pub fn building<D: 'static>(&self) -> Option<&Building<D>> {
        self.building.downcast_ref()
    }
}

/// Allows a proposal, or refuses it with a reason that the player sees. Closures are rules too.
pub trait Rule {
    /// Judges one proposal. It is asked on each update while a piece is in hand.
    fn check(&self, proposal: &Proposal) -> Result<(), String>;
}

impl<F: Fn(&Proposal) -> Result<(), String>> Rule for F {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        self(proposal)
    }
}

/// An authority's rules, in the order that they are asked.
pub(super) struct Rules {
    added: Vec<TypedRule>,
    initial: Vec<TypedRule>,
}

struct TypedRule {
    kind: TypeId,
    rule: Box<dyn Rule>,
}

impl TypedRule {
    fn new<R: Rule + 'static>(rule: R) -> Self {
        Self { kind: TypeId::of::<R>(), rule: Box::new(rule) }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { added: Vec::new(), initial: vec![TypedRule::new(NoOverlap), TypedRule::new(Ownership)] }
    }
}

impl Rules {
    pub fn add(&mut self, rule: impl Rule + 'static) {
        self.added.push(TypedRule::new(rule));
    }

    pub fn remove<R: 'static>(&mut self) {
        for list in [&mut self.added, &mut self.initial] {
            list.retain(|typed| typed.kind != TypeId::of::<R>());
        }
    }

    pub fn check(&self, proposal: &Proposal) -> Result<(), String> {
        self.added.iter().chain(&self.initial).try_for_each(|typed| typed.rule.check(proposal))
    }
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<(), String> {
    holds.then_some(()).ok_or_else(reason)
}

/// A piece must be within this many metres of the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach(pub f64);

impl Rule for Reach {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        require(proposal.nearest.distance(proposal.player.position) <= self.0, || "Too far away".to_owned())
    }
}

/// A piece may stand on a slope of at most this many degrees. One that is joined or hung does not stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slope(pub f64);

impl Rule for Slope {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        let standing = proposal.placement.filter(|placement| placement.snap != Snap::Socket && !placement.hanging);
        let slope = standing
            .and_then(|placement| placement.contact)
            .map_or(0.0, |contact| contact.normal.angle_between(DVec3::Y).to_degrees());
        require(slope <= self.0 + 0.01, || "Too steep".to_owned())
    }
}

/// A piece may not be inside anything, whatever the player's settings. Every authority starts with this rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoOverlap;

impl Rule for NoOverlap {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        let name = |other: Handle<Node>| {
            if proposal.overlaps_its_row { proposal.prefab } else { proposal.graph[other].name() }
        };
        proposal.overlapping.map_or(Ok(()), |other| Err(format!("{} is in the way", name(other))))
    }
}

/// A piece must be wholly inside this box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuildArea(pub dragger_core::Bounds);

impl Rule for BuildArea {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        let holds = |corner: &DVec3| corner.cmpge(self.0.min - 1e-3).all() && corner.cmple(self.0.max + 1e-3).all();
        require(proposal.placement.is_none_or(|placement| placement.corners.iter().all(holds)), || {
            "Outside the build area".to_owned()
        })
    }
}

/// Only a piece's owner may move, upgrade or remove it. Every authority starts with this rule.
///
/// A piece with no owner is anybody's, unless the hosting player has no name: then it is theirs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ownership;

impl Rule for Ownership {
    fn check(&self, proposal: &Proposal) -> Result<(), String> {
        if matches!(proposal.intent, Intent::Place | Intent::Repair)
            || proposal.owner == proposal.player.name.as_deref()
        {
            return Ok(());
        }
        match proposal.owner {
            Some(owner) => Err(format!("It belongs to {owner}")),
            None => require(!proposal.has_unnamed_host, || "It belongs to the host".to_owned()),
        }
    }
}
