//! The props that these tests are made of.

use dragger_core::glam::{DAffine3, DVec3};
use dragger_core::{Mesh, Prop};

/// A box whose pivot is at its centre.
pub fn block(id: u32, size: DVec3, place: DAffine3) -> Prop<u32> {
    Prop::new(id, place).with_mesh(Mesh::cuboid(size).into(), place)
}

/// The same, not turned.
pub fn block_at(id: u32, size: DVec3, centre: DVec3) -> Prop<u32> {
    block(id, size, DAffine3::from_translation(centre))
}
