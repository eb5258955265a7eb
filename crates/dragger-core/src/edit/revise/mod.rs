//! Changing what is there. Each result stands, or else that prop stays as it was and is named in the plan.

mod arrange;
mod load;
mod mirror;
mod replace;
mod reshape;
mod resize;
mod stance;
mod turn;

pub use arrange::{Axis, Edge, align, distribute};
pub use mirror::{mirror, mirror_as_allowed};
pub use replace::replace;
pub use resize::{RESIZES, resize};
pub use turn::{tilt, tip, turn};
