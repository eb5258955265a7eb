//! Prop placement with no engine: gestures, and a solver that rests a prop on what you point at.
//!
//! The core never writes to a scene. A host describes what is held as a [`Prop`], answers
//! questions about everything else through [`Scene`], and writes the [`Placement`] that each
//! [`Drag::update`] returns. An update runs these stages in order:
//!
//! ```text
//! aim → target → surface → turn → rest → snap → overlap
//! ```
//!
//! Y is up and lengths are metres.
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

mod audit;
mod capture;
mod contact;
mod drag;
mod fall;
mod field;
mod geometry;
mod gesture;
mod grab;
mod guide;
mod placement;
mod profile;
mod prop;
mod readout;
mod scene;
mod settings;
mod socket;
mod solid_set;
mod solve;
mod stage;
mod tolerance;
mod tree_builder;
mod view;

pub use glam;

pub use audit::{Audit, Fault, Finding};
pub use capture::{Button, Captures, DragEvent, DragKind, Release};
pub use contact::touches;
pub use drag::{Drag, Input};
pub use fall::drop_to_floor;
pub use field::{Field, FieldError, FieldKind, Value};
pub use geometry::{Bounds, Mesh, Ray, Solid, SolidKind};
pub use gesture::{Clicks, Gesture};
pub use guide::Duplicate;
pub use placement::{Blocked, Contact, Grid, Placement, Pose, Snap, Target};
pub use profile::Profile;
pub use prop::Prop;
pub use scene::{Hit, Scene};
pub use settings::{Aim, GridFrame, Preset, RestOn, Settings, SnapBy, Targets};
pub use socket::Socket;
pub use solid_set::{SolidKey, SolidSet};
pub use view::{Lens, View};
