//! The places of a building's pieces. A member's key spells its place out, so either gives the other.

use super::{GridCell, GridEdge};
use crate::level::Key;

/// Storeys count from 0, and the courses of a foundation from −1 down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A cell may have several small tiles.
    Floor { storey: i32, cell: GridCell, tile: u8 },
    /// All of a wall, or what a corner piece leaves of it.
    Wall { storey: i32, edge: GridEdge },
    /// A corner piece or a post.
    Joint { storey: i32, vertex: GridCell },
    /// It has no storey, and so is the same piece when the building grows. Two may cross in one cell.
    Roof { cell: GridCell, layer: u8 },
    /// A door, a window or stairs, wherever that is moved to.
    Fitting { number: u32 },
}

impl Part {
    /// From the top, a key has a byte each for the kind, the storey and a detail, and two bytes each for X and Z.
    pub fn key(self) -> Key {
        let packed = |kind: u8, storey: i32, detail: u8, cell: GridCell| {
            let ([x_high, x_low], [z_high, z_low]) = ((cell.x as i16).to_be_bytes(), (cell.z as i16).to_be_bytes());
            Key::from_be_bytes([0, kind, storey as u8, detail, x_high, x_low, z_high, z_low])
        };
        match self {
            Self::Fitting { number } => number.into(),
            Self::Floor { storey, cell, tile } => packed(1, storey, tile, cell),
            Self::Wall { storey, edge } => packed(2, storey, edge.is_along_x.into(), edge.start),
            Self::Joint { storey, vertex } => packed(3, storey, 0, vertex),
            Self::Roof { cell, layer } => packed(4, 0, layer, cell),
        }
    }

    pub fn of(key: Key) -> Self {
        let [_, kind, storey, detail, x_high, x_low, z_high, z_low] = key.to_be_bytes();
        let [x, z] = [[x_high, x_low], [z_high, z_low]].map(|bytes| i16::from_be_bytes(bytes).into());
        let (storey, cell) = (storey.cast_signed().into(), GridCell { x, z });
        match kind {
            1 => Self::Floor { storey, cell, tile: detail },
            2 => Self::Wall { storey, edge: GridEdge { start: cell, is_along_x: detail != 0 } },
            3 => Self::Joint { storey, vertex: cell },
            4 => Self::Roof { cell, layer: detail },
            _ => Self::Fitting { number: key as u32 },
        }
    }
}
