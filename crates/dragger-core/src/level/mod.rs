//! What a level is: its props and their shapes, the settings, and the plans that change it.

pub(crate) mod body;
pub(crate) mod bonds;
pub(crate) mod description;
mod draft;
pub(crate) mod field;
mod footing;
mod groups;
pub(crate) mod joints;
pub(crate) mod kit_socket;
mod known_poses;
pub(crate) mod layout;
mod mass;
mod measured_prop;
mod only;
pub(crate) mod packed;
pub(crate) mod pick;
mod placement;
mod plan;
mod profile;
mod prop;
mod prop_set;
pub(crate) mod recipe;
mod scene;
mod settings;
mod socket;
mod solid_set;
mod stored_layouts;
pub(crate) mod surface_frame;
pub(crate) mod threads;
mod tree_builder;
mod turned;
pub(crate) mod undergrowth;
mod world;

pub use bonds::KnownBonds;
pub use description::{Description, Foot, Front, Kind, Role};
pub use draft::Draft;
pub use field::{Field, FieldError, FieldKind, Value};
pub use known_poses::KnownPoses;
pub use layout::{
    Entry, Floorplan, Form, Given, Keeping, Key, Laid, Layout, Mark, Member, Module, Record, Region, Revision, Ring,
    Room, Route, Shape, Tiling,
};
pub use pick::{Pick, Proximity, Sides, Variation};
pub use placement::{Blocked, Contact, Flaw, Grid, Placement, Pose, Snap, Target};
pub use plan::{Plan, Refusal, Skipped, Step};
pub use profile::Profile;
pub use prop::Prop;
pub use prop_set::PropSet;
pub use scene::{Identity, Level, Scene};
pub use settings::{Aim, GridFrame, Overlap, Preset, RestOn, Settings, SnapBy, Targets};
pub use socket::{Mount, Socket};
pub use solid_set::{SolidKey, SolidSet};

pub(crate) use draft::Pending;
pub(crate) use groups::props_of;
pub(crate) use joints::joined;
pub(crate) use known_poses::Rested;
pub(crate) use layout::floorplan::Way;
pub(crate) use measured_prop::MeasuredProp;
pub(crate) use only::Only;
pub(crate) use prop::Root;
pub(crate) use turned::{Turn, Turned};
pub(crate) use world::World;
