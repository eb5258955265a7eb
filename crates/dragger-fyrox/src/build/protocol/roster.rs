use super::edit::PieceId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Who has joined a world, so that each gets their own name back and nobody else does. Save it with the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roster {
    /// A guest has another key for each world.
    pub(crate) world: u64,
    /// The hash of each name's key, which is of no use to somebody who reads a save.
    pub(crate) keys: BTreeMap<String, String>,
}

impl Default for Roster {
    /// That of a new world.
    fn default() -> Self {
        Self { world: PieceId::random().0, keys: BTreeMap::new() }
    }
}
