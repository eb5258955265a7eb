//! Triangle geometry and the queries that the stages are made of.

pub(crate) mod balance;
mod bounds;
pub(crate) mod contacts;
mod convex;
pub(crate) mod crossing;
pub(crate) mod distance;
mod effort;
pub(crate) mod face;
pub(crate) mod facets;
pub(crate) mod lift;
mod mesh;
mod pairs;
pub(crate) mod proportions;
pub(crate) mod raster;
pub(crate) use proportions::End;
mod ray;
pub(crate) mod rotation;
mod shapes;
mod slab;
mod solid;
pub(crate) mod sweep;
pub(crate) mod tolerance;
mod tree;
pub(crate) mod triangle;

pub use bounds::Bounds;
pub(crate) use effort::Effort;
pub use mesh::Mesh;
pub(crate) use mesh::Placed;
pub use ray::Ray;
pub use solid::{Hit, Solid, SolidKind, first_seen};
