//! Operations. Each looks at a [`Level`](crate::Level) and returns a [`Plan`](crate::Plan), and changes nothing.

pub use crate::edit::drop::drop_all;
pub use crate::edit::fix::fix;
pub use crate::edit::put::{add, put};
pub use crate::edit::revise::{align, distribute, mirror, replace, resize, tilt, tip, turn};
pub use crate::edit::settle::{pour, settle};
pub use crate::layout::building::remodel::{alter, building};
pub use crate::layout::erase::erase;
pub use crate::layout::fill::fill;
pub use crate::layout::paint::{area, describe_area, paint};
pub use crate::layout::path::path;
pub use crate::layout::relay::{follow, lay};
pub use crate::layout::revise::{delete, unpack};
pub use crate::layout::ring::ring;
