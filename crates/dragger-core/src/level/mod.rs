//! What a level is: its props and their shapes, the settings, and the plans that change it.

pub(crate) mod body;
pub(crate) mod bonds;
mod draft;
pub(crate) mod field;
mod footing;
mod groups;
pub(crate) mod joints;
mod mass;
mod measured_prop;
mod only;
mod pick;
mod placement;
mod plan;
mod profile;
mod prop;
mod prop_set;
mod scene;
mod settings;
mod socket;
mod solid_set;
pub(crate) mod surface_frame;
mod tree_builder;
mod turned;
mod world;

pub use bonds::KnownBonds;
pub use draft::Draft;
pub use field::{Field, FieldError, FieldKind, Value};
pub use pick::Pick;
pub use placement::{Blocked, Contact, Flaw, Grid, Placement, Pose, Snap, Target};
pub use plan::{Plan, Refusal, Skipped, Step};
pub use profile::{Front, Profile};
pub use prop::Prop;
pub use prop_set::PropSet;
pub use scene::{Level, Scene};
pub use settings::{Aim, GridFrame, Overlap, Preset, RestOn, Settings, SnapBy, Targets};
pub use socket::Socket;
pub use solid_set::{SolidKey, SolidSet};

pub(crate) use draft::Pending;
pub(crate) use groups::props_of;
pub(crate) use joints::joined;
pub(crate) use measured_prop::MeasuredProp;
pub(crate) use only::Only;
pub(crate) use prop::Root;
pub(crate) use turned::{Turn, Turned};
pub(crate) use world::World;
