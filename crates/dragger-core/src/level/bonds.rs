//! How a prop meets each of its neighbours.

use super::Target;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Where an object meets a prop in several ways, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// By a socket, or as kit pieces.
    Joined,
    /// It is partly inside the other, which holds it.
    SetIn,
    /// They are inside each other, and the other is the guest or an equal.
    Crossed,
    /// It hangs on the other's side or underside.
    Hanging,
    /// The other is under it.
    Beneath,
    /// The other keeps it from toppling.
    Leaning,
    /// They touch, and the other holds nothing of it.
    Touching,
}

#[derive(Clone, Copy, Debug)]
pub struct Bond<Id> {
    pub other: Target<Id>,
    pub tie: Tie,
}

impl<Id: Copy> Bond<Id> {
    pub fn holds(&self) -> bool {
        !matches!(self.tie, Tie::Crossed | Tie::Touching)
    }

    pub fn overlaps(&self) -> bool {
        matches!(self.tie, Tie::SetIn | Tie::Crossed)
    }

    /// Whether the two are one structure, so that either being grounded grounds the other.
    pub fn is_rigid(&self) -> bool {
        self.overlaps() || self.tie == Tie::Joined
    }

    pub fn prop(&self) -> Option<Id> {
        if let Target::Prop(prop) = self.other { Some(prop) } else { None }
    }
}

/// What keeps a prop in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// A socket does, or its profile sets it into something.
    Fixed,
    /// Its centre of mass is over what is beneath it.
    Balanced,
    /// It is upright on an even slope, where it was meant not to lean.
    Upright,
    Leaning,
    Hanging,
}

#[derive(Clone, Debug)]
pub struct Bonds<Id> {
    /// The lowest first.
    pub list: Vec<Bond<Id>>,
    pub hold: Option<Hold>,
}

impl<Id: Copy> Bonds<Id> {
    /// Whether it stays where it is, if need be because it is stuck in something.
    pub fn stands(&self) -> bool {
        self.hold.is_some() || self.has(Tie::SetIn) || self.has(Tie::Joined)
    }

    /// Whether it stands, and is inside nothing.
    pub fn is_plain(&self) -> bool {
        self.hold.is_some() && !self.list.iter().any(Bond::overlaps)
    }

    pub fn has(&self, tie: Tie) -> bool {
        self.list.iter().any(|bond| bond.tie == tie)
    }
}

/// Props' bonds, each with a fingerprint of the prop and its surroundings. A change to the level outdates only the
/// entries round it, and nobody has to say which those are.
#[derive(Debug)]
pub struct KnownBonds<Id>(Mutex<FxHashMap<Id, Known<Id>>>);

#[derive(Debug)]
struct Known<Id> {
    fingerprint: u64,
    bonds: Bonds<Id>,
}

impl<Id> Default for KnownBonds<Id> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Id> Clone for KnownBonds<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id: Copy + Eq + Hash> KnownBonds<Id> {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<Id, Known<Id>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, prop: Id, fingerprint: u64) -> Option<Bonds<Id>> {
        self.lock().get(&prop).filter(|known| known.fingerprint == fingerprint).map(|known| known.bonds.clone())
    }

    pub(crate) fn keep(&self, prop: Id, fingerprint: u64, bonds: Bonds<Id>) {
        // The entries of props that are gone must not pile up for ever.
        const MOST_KNOWN: usize = 250_000;
        let mut known = self.lock();
        if known.len() >= MOST_KNOWN {
            known.clear();
        }
        known.insert(prop, Known { fingerprint, bonds });
    }
}
