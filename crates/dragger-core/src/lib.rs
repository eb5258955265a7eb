//! Prop placement with no engine: gestures, and a solver that rests a prop on what you point at.
//!
//! The core never writes to a scene. An [operation](ops) looks at a [`Level`] and returns a [`Plan`],
//! which a host can look at and carry out. It needs no camera. Y is up and lengths are metres.
//!
//! ```
//! use dragger_core::glam::{DAffine3, dvec3};
//! use dragger_core::{Level, Mesh, Prop, PropSet, Settings, Site, Target, ops};
//!
//! let block = |id: u32, size, centre| {
//!     let place = DAffine3::from_translation(centre);
//!     Prop::new(id, place).with_mesh(Mesh::cuboid(size).into(), place)
//! };
//! let (table, cup, mut level) = (0, 1, PropSet::default());
//! level.insert(block(table, dvec3(2.0, 1.0, 2.0), dvec3(4.0, 0.5, 0.0)));
//! level.insert(block(cup, dvec3(0.2, 0.2, 0.2), dvec3(0.0, 0.1, 0.0)));
//!
//! let plan = ops::put(&level, &[cup], &Site::at(dvec3(4.5, 3.0, 0.0)), &Settings::default());
//! let contact = plan.steps[0].placement().unwrap().contact.unwrap();
//! assert_eq!(contact.target, Target::Prop(table));
//!
//! level.apply(&plan);
//! assert_eq!(level.prop(cup).unwrap().placement().pivot, dvec3(4.5, 1.1, 0.0));
//! ```
//!
//! A [`Tool`] makes plans from the pointer. A host that only drags needs just a [`Scene`]: it
//! describes what is held as a [`Prop`], and writes the [`Placement`] that each [`Drag::update`] returns.
//!
//! ```
//! use dragger_core::glam::{DAffine3, DVec2, DVec3};
//! use dragger_core::{Drag, Input, Lens, Mesh, Prop, Settings, Solid, SolidSet, View};
//!
//! let mut scene = SolidSet::default();
//! let table_top = DAffine3::from_translation(DVec3::new(4.0, 0.5, 0.0));
//! scene.insert(Solid::new("table", Mesh::cuboid(DVec3::new(4.0, 1.0, 4.0)).into(), table_top));
//!
//! let start = DAffine3::from_translation(DVec3::new(0.0, 0.5, 0.0));
//! let prop = Prop::new("crate", start).with_mesh(Mesh::cuboid(DVec3::ONE).into(), start);
//!
//! let lens = Lens::Perspective { fov: 1.0 };
//! let view = View::looking_at(DVec3::new(2.0, 8.0, 10.0), DVec3::ZERO, lens, DVec2::new(1280.0, 720.0));
//! let settings = Settings::default();
//! let lid = DVec3::new(0.0, 1.0, 0.0);
//! let mut drag = Drag::grab(prop, lid, &view, &settings, &scene);
//!
//! let cursor = view.project(DVec3::new(4.2, 1.0, 0.9)).unwrap() - drag.aim_offset();
//! let placement = drag.update(&Input::new(view, cursor), &settings, &scene);
//! assert_eq!(placement.pivot, DVec3::new(4.0, 1.5, 1.0));
//! ```

pub mod ops;
pub mod recipe;

mod audit;
mod edit;
mod geometry;
mod layout;
mod level;
mod place;
mod support;
mod tool;

pub use glam;

pub use audit::{Audit, Fault, Finding, Reason, Severity};
pub use edit::revise::{Axis, Edge};
pub use geometry::{Bounds, Hit, Mesh, Ray, Solid, SolidKind};

pub use layout::building::Kit;
pub use layout::building::remodel::Alteration;
pub use level::{
    Aim, Blocked, Contact, Description, Draft, Flaw, Foot, Front, Grid, GridFrame, Kind, Layout, Level, Overlap, Pick,
    Placement, Plan, Pose, Preset, Profile, Prop, PropSet, Proximity, Refusal, RestOn, Role, Route, Scene, Settings,
    Sides, Skipped, Snap, SnapBy, Socket, SolidKey, SolidSet, Step, Target, Targets, Variation,
};
pub use place::Site;
pub use support::{Strength, Supports, stands};
pub use tool::{
    Action, Command, Cutaway, Drag, Drawing, Effect, Frame, Gesture, Ghost, Input, Label, Lens, Phase, Preview, Stroke,
    Tone, Tool, ToolKind, View,
};

/// The parts of a [`Layout`], and what a host stores of one.
pub mod layouts {
    pub use crate::level::{
        Entry, Floorplan, Form, Given, Keeping, Key, Laid, Mark, Member, Module, Record, Region, Revision, Ring, Room,
        Shape, Tiling,
    };
}

/// Shared with the other Dragger crates. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::audit::Copying;
    pub use crate::edit::dice::digest;
    pub use crate::edit::rebuild::{Aftermath, Put, Rebuild, Standing, Unfit};
    pub use crate::edit::revise::RESIZES;
    pub use crate::geometry::first_seen;
    pub use crate::layout::building::Joinery;
    pub use crate::layout::building::rooms::{BuildingRoom, RoomWall, rooms};
    pub use crate::layout::outline::Outline;
    pub use crate::level::description::words;
    pub use crate::level::kit_socket::is_one as is_a_kit_socket;
    pub use crate::level::packed::{
        Address, Cell, CellChange, CellModel, Cells, Instance, Packed, PackedIds, PlacedCell,
    };
    pub use crate::level::{Field, FieldError, FieldKind, KnownBonds, KnownPoses, Mount, Value};
    pub use crate::support::structure::{Role, Structure, SupportNodes};
    pub use crate::support::{MOST_CARRIED, rests, touches};
    pub use crate::tool::{
        Amount, Button, Captures, Clicks, DragEvent, DragKind, DragStroke, FittingStroke, FurnishStroke, Handle,
        InGames, LayoutStroke, Listing, Liveness, Offered, OpeningStroke, Release,
    };
}
