//! The values that everything else speaks in.

pub(crate) mod field;
mod pick;
mod placement;
mod profile;
mod prop;
pub(crate) mod recipe;
mod settings;
mod socket;
mod view;

pub use field::{Field, FieldError, FieldKind, Value};
pub use pick::Pick;
pub use placement::{Blocked, Contact, Flaw, Grid, Placement, Pose, Snap, Target};
pub use profile::{Front, Profile};
pub use prop::Prop;
pub(crate) use prop::Root;
pub use settings::{Aim, GridFrame, Overlap, Preset, RestOn, Settings, SnapBy, Targets};
pub use socket::Socket;
pub use view::{Lens, View};
