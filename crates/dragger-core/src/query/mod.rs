//! Questions about one prop among its surroundings.

pub(crate) mod body;
mod contact;
pub(crate) mod fall;
mod footing;
pub(crate) mod gaps;
pub(crate) mod ground;
pub(crate) mod guides;
pub(crate) mod joints;
mod mass;
mod measured_prop;
mod probe;
pub(crate) mod stance;
mod surface_filter;
pub(crate) mod surface_frame;
mod turned;
mod world;

pub(crate) use contact::is_balanced;
pub use contact::{overlapping, rests, touches};
pub(crate) use joints::joined;
pub(crate) use measured_prop::MeasuredProp;
pub(crate) use probe::Probe;
pub(crate) use surface_filter::SurfaceFilter;
pub(crate) use turned::{Turn, Turned};
pub(crate) use world::World;
