//! Questions about one prop among its surroundings.

pub(crate) mod body;
mod contact;
pub(crate) mod fall;
mod footing;
pub(crate) mod gaps;
mod grab;
pub(crate) mod ground;
pub(crate) mod guides;
pub(crate) mod joints;
mod poise;
mod probe;
pub(crate) mod stance;
pub(crate) mod surface_frame;
mod turf;
mod turned;
mod world;

pub(crate) use contact::is_balanced;
pub use contact::{overlapping, rests, touches};
pub(crate) use grab::Grab;
pub(crate) use joints::joined;
pub(crate) use probe::Probe;
pub(crate) use turf::Turf;
pub(crate) use turned::{Turn, Turned};
pub(crate) use world::World;
