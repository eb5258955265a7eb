//! Where props have come to rest, so that a slider or a handle need not ask the solver again.

use super::{Pose, Refusal};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// They are all forgotten when there are more than this.
const MOST_KEPT: usize = 60_000;

/// A model at rest on a layout's surface.
#[derive(Clone, Copy, Debug)]
pub struct Rested {
    /// From its authored pose.
    pub pose: Pose<()>,
    /// It is sunk in, though its profile does not say so.
    pub is_bedded: bool,
    /// It is known to meet the surface as it should.
    pub suits_its_bed: bool,
}

type Outcome = Result<Rested, Refusal<u32>>;

/// Each is kept under a fingerprint of all that it depends on, so none is ever out of date.
#[derive(Clone, Debug, Default)]
pub struct KnownPoses(Arc<Mutex<FxHashMap<u64, Outcome>>>);

impl KnownPoses {
    pub(crate) fn get_or(&self, fingerprint: u64, work_out: impl FnOnce() -> Outcome) -> Outcome {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&fingerprint) {
            return known.clone();
        }
        let (found, mut all) = (work_out(), lock());
        if all.len() > MOST_KEPT {
            all.clear();
        }
        all.insert(fingerprint, found.clone());
        found
    }
}
