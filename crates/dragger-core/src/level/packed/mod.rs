//! Members of a large layout that are data, and no nodes. Queries meet them as they meet any other prop.

mod cell;
mod cells;
mod overlay;
mod placed;

pub use cell::{Cell, CellChange, CellModel, Instance};
pub use cells::Cells;
pub(super) use overlay::Overlay;
pub(crate) use placed::box_of;
pub use placed::{Address, Packed, PackedIds, PlacedCell};
