//! The names of the sockets that a raw model is given by its shape. Each is on the grid of its kit.

/// The middle of a floor's side, as high as the feet of the walls.
pub const EDGE: &str = "kit: edge";
/// The middle of a wall's foot, for an `EDGE` and for a `SILL`.
pub const FOOT: &str = "kit: foot";
pub const BASE: &str = "kit: base";
/// The middle of its top, for another wall, for a floor and for a roof.
pub const SILL: &str = "kit: sill";
pub const LEDGE: &str = "kit: ledge";
pub const PLATE: &str = "kit: plate";
/// Its ends.
pub const LEFT: &str = "kit: left";
pub const RIGHT: &str = "kit: right";
/// The foot of a post, for a `CORNER`.
pub const POST: &str = "kit: post";
/// The sides of a piece of roof.
pub const EAVE: &str = "kit: eave";
pub const RIDGE: &str = "kit: ridge";
pub const RISING: &str = "kit: rising";
pub const FALLING: &str = "kit: falling";
pub const GABLE: &str = "kit: gable";
/// A side of a hexagon.
pub const SIXTH: &str = "kit: sixth";
/// A vertex of the grid. Pieces that share one are joined.
pub const CORNER: &str = "kit: corner";

/// Whether a socket's name is one of these.
pub fn is_one(name: &str) -> bool {
    name.starts_with("kit: ")
}

/// Whether a piece in hand is drawn to others by it. None is drawn by its top, or it would hang into the ground.
pub fn draws(name: &str) -> bool {
    ![SILL, LEDGE, PLATE, CORNER].contains(&name)
}
