//! What bears what in a building. Every question looks only as far from its pieces as strength reaches.

#![allow(missing_docs, reason = "only the other Dragger crates see it")]

use super::{Strength, Supports};
use crate::level::bonds::{Bond, Bonds, Tie};
use crate::level::{Level, Settings, Target};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What an object is to a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Ground,
    /// It takes up room and holds nothing, as a player does.
    Passing,
    /// A piece that must be balanced on what holds it.
    Loose,
    /// A piece that is fixed to all that it touches.
    Bearing(Strength),
}

/// What one piece touches.
pub struct SupportNode<Id> {
    /// It has used no strength.
    is_grounded: bool,
    /// The pieces, each with the way from this one's centre to its own.
    links: Vec<(Id, DVec3)>,
}

/// The nodes of bearing pieces, from one question to the next. Its owner forgets those round each change.
pub struct SupportNodes<Id>(Mutex<FxHashMap<Id, Arc<SupportNode<Id>>>>);

impl<Id> Default for SupportNodes<Id> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Id: Eq + Hash> SupportNodes<Id> {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<Id, Arc<SupportNode<Id>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    pub fn forget(&self, piece: Id) {
        self.lock().remove(&piece);
    }
}

pub struct Structure<'a, Id: Copy + Eq + Hash + Debug> {
    pub(crate) supports: Supports<'a, dyn Level<Id = Id> + 'a>,
    pub(crate) role: &'a dyn Fn(Id) -> Role,
    kept: &'a SupportNodes<Id>,
    /// The pieces whose kept nodes are not true of this level.
    pub(crate) changed: FxHashSet<Id>,
    own: RefCell<FxHashMap<Id, Arc<SupportNode<Id>>>>,
}

impl<'a, Id: Copy + Eq + Hash + Debug> Structure<'a, Id> {
    pub fn new(
        level: &'a (dyn Level<Id = Id> + 'a),
        settings: &Settings,
        role: &'a dyn Fn(Id) -> Role,
        kept: &'a SupportNodes<Id>,
    ) -> Self {
        Self {
            supports: Supports::new(level, settings),
            role,
            kept,
            changed: FxHashSet::default(),
            own: RefCell::default(),
        }
    }

    /// What holds a loose piece, or all that a bearing one is fixed to. The lowest is first.
    pub fn holders(&self, piece: Id) -> Vec<Target<Id>> {
        let is_bearing = self.strength(piece).is_some();
        let counts = |bond: &&Bond<Id>| self.role_of(bond) != Role::Passing && (is_bearing || self.holds(piece, bond));
        self.supports.bonds(piece).iter().flat_map(|bonds| &bonds.list).filter(counts).map(|bond| bond.other).collect()
    }

    /// What it meets at a socket, or as a kit piece.
    pub fn joined(&self, piece: Id) -> Vec<Id> {
        self.supports
            .bonds(piece)
            .iter()
            .flat_map(|bonds| &bonds.list)
            .filter(|bond| bond.tie == Tie::Joined)
            .filter_map(Bond::prop)
            .collect()
    }

    /// The share of its strength that each of some bearing pieces has used. Past the limit, it may be given as infinite.
    pub fn used(&self, pieces: &[Id]) -> Vec<f64> {
        let toward_ground = |from: Id, _: Id, way: DVec3| {
            self.strength(from).filter(|_| !self.node(from).is_grounded).map(|own| own.cost(-way))
        };
        let starts = pieces.iter().map(|&piece| (piece, 0.0));
        if let [_] = pieces {
            let path = self.spread(starts, toward_ground, |piece| self.node(piece).is_grounded);
            return vec![
                path.last().filter(|(end, _)| self.node(*end).is_grounded).map_or(f64::INFINITY, |&(_, used)| used),
            ];
        }
        // Every path that could bear one of them is within this region.
        let region = self.spread(starts, toward_ground, |_| false);
        let inside: FxHashSet<Id> = region.iter().map(|&(piece, _)| piece).collect();
        let grounded = region.iter().filter(|(piece, _)| self.node(*piece).is_grounded).map(|&(piece, _)| (piece, 0.0));
        let outward = |_: Id, to: Id, way: DVec3| {
            self.strength(to).filter(|_| inside.contains(&to)).map(|theirs| theirs.cost(way))
        };
        let used: FxHashMap<Id, f64> = self.spread(grounded, outward, |_| false).into_iter().collect();
        pieces.iter().map(|piece| used.get(piece).copied().unwrap_or(f64::INFINITY)).collect()
    }

    /// The other bearing pieces that some pieces may bear.
    pub(crate) fn borne_by(&self, pieces: &[Id]) -> Vec<Id> {
        let outward = |_: Id, to: Id, way: DVec3| {
            self.strength(to).filter(|_| !self.node(to).is_grounded).map(|theirs| theirs.cost(way))
        };
        let own: FxHashSet<Id> = pieces.iter().copied().collect();
        let reached = self.spread(pieces.iter().copied().zip(self.used(pieces)), outward, |_| false);
        reached.into_iter().map(|(piece, _)| piece).filter(|piece| !own.contains(piece)).collect()
    }

    /// The other loose pieces that some pieces hold, or that those do, and that the ground alone does not.
    pub(crate) fn held_by(&self, pieces: &[Id]) -> Vec<Id> {
        let (mut open, mut seen, mut load): (Vec<Id>, FxHashSet<Id>, Vec<Id>) =
            (pieces.to_vec(), pieces.iter().copied().collect(), Vec::new());
        while let Some(holder) = open.pop() {
            for other in self.supports.neighbours(holder) {
                let is_held = || self.holders(other).contains(&Target::Prop(holder)) && !self.node(other).is_grounded;
                if (self.role)(other) == Role::Loose && !seen.contains(&other) && is_held() {
                    seen.insert(other);
                    open.push(other);
                    load.push(other);
                }
            }
        }
        load
    }

    /// Those of some loose pieces that do not stand on the ground, or on pieces that do. No other piece is doubted, but the `absent`.
    pub(crate) fn unheld(&self, doubtful: &[Id], absent: &FxHashSet<Id>) -> Vec<Id> {
        let (mut unheld, mut open): (FxHashSet<Id>, Vec<Id>) = (doubtful.iter().copied().collect(), doubtful.to_vec());
        while let Some(piece) = open.pop() {
            let is_firm = |other: Id| !unheld.contains(&other) && !absent.contains(&other);
            let counts = |bond: &Bond<Id>| {
                self.role_of(bond) != Role::Passing && self.holds(piece, bond) && bond.prop().is_none_or(is_firm)
            };
            // A piece with no shape has nothing to stand with.
            if unheld.contains(&piece)
                && (self.supports.bonds(piece).is_none() || self.supports.stands_on(piece, counts))
            {
                unheld.remove(&piece);
                open.extend(self.supports.neighbours(piece).into_iter().filter(|other| unheld.contains(other)));
            }
        }
        doubtful.iter().copied().filter(|piece| unheld.contains(piece)).collect()
    }

    pub(crate) fn strength(&self, piece: Id) -> Option<Strength> {
        if let Role::Bearing(strength) = (self.role)(piece) { Some(strength) } else { None }
    }

    pub(crate) fn role_of(&self, bond: &Bond<Id>) -> Role {
        bond.prop().map_or(Role::Ground, self.role)
    }

    /// Being inside something holds only what is made to be.
    fn holds(&self, piece: Id, bond: &Bond<Id>) -> bool {
        bond.holds()
            && (bond.tie != Tie::SetIn
                || self.supports.subject(piece).is_some_and(|subject| subject.measured.is_planted()))
    }

    /// The pieces within the limit of some starts, the cheapest first, up to the first that `is_the_goal`.
    fn spread(
        &self,
        starts: impl Iterator<Item = (Id, f64)>,
        cost: impl Fn(Id, Id, DVec3) -> Option<f64>,
        is_the_goal: impl Fn(Id) -> bool,
    ) -> Vec<(Id, f64)> {
        // Ids have no order, so the heap has places in a list. Numbers that are not negative sort as their bits do.
        let mut met: Vec<(Id, f64)> = starts.filter(|(_, used)| *used <= Strength::LIMIT).collect();
        let mut heap: BinaryHeap<Reverse<(u64, usize)>> =
            met.iter().enumerate().map(|(place, (_, used))| Reverse((used.to_bits(), place))).collect();
        let (mut done, mut reached): (FxHashSet<Id>, Vec<(Id, f64)>) = Default::default();
        while let Some(Reverse((_, place))) = heap.pop() {
            let (piece, used) = met[place];
            if !done.insert(piece) {
                continue;
            }
            reached.push((piece, used));
            if is_the_goal(piece) {
                break;
            }
            for &(other, way) in self.node(piece).links.iter().filter(|(other, _)| !done.contains(other)) {
                if let Some(next) =
                    cost(piece, other, way).map(|more| used + more).filter(|next| *next <= Strength::LIMIT)
                {
                    heap.push(Reverse((next.to_bits(), met.len())));
                    met.push((other, next));
                }
            }
        }
        reached
    }

    fn node(&self, piece: Id) -> Arc<SupportNode<Id>> {
        if let Some(known) = self.own.borrow().get(&piece) {
            return known.clone();
        }
        let is_kept = self.strength(piece).is_some() && !self.changed.contains(&piece);
        let kept = is_kept.then(|| self.kept.lock().get(&piece).cloned()).flatten();
        let node = kept.unwrap_or_else(|| Arc::new(self.tie(piece, self.supports.bonds(piece).as_deref())));
        self.kept.lock().extend(is_kept.then(|| (piece, node.clone())));
        self.own.borrow_mut().insert(piece, node.clone());
        node
    }

    fn tie(&self, piece: Id, bonds: Option<&Bonds<Id>>) -> SupportNode<Id> {
        let Some(bonds) = bonds else { return SupportNode { is_grounded: true, links: Vec::new() } };
        let moves = |other: Id| self.supports.subject(other).is_some_and(|subject| subject.measured.prop.dynamic);
        let is_ground = |bond: &Bond<Id>| self.role_of(bond) == Role::Ground;
        let is_grounded = match self.strength(piece) {
            // A ship bears what is on it, and a barrel does not bear what it has rolled against.
            Some(_) => bonds
                .list
                .iter()
                .any(|bond| is_ground(bond) && (bond.tie == Tie::Beneath || !bond.prop().is_some_and(moves))),
            None => self.supports.stands_on(piece, |bond| is_ground(bond) && self.holds(piece, bond)),
        };
        let centre = |piece: Id| self.supports.subject(piece).map(|subject| subject.measured.bounds().centre());
        let pieces = bonds
            .list
            .iter()
            .filter(|bond| matches!(self.role_of(bond), Role::Loose | Role::Bearing(_)))
            .filter_map(Bond::prop);
        SupportNode {
            is_grounded,
            links: pieces.filter_map(|other| Some((other, centre(other)? - centre(piece)?))).collect(),
        }
    }
}
