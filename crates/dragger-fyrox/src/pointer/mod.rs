//! Drag events for scene nodes and UI widgets, after ADR-401. They need neither the dragger nor build mode.
//!
//! For one press, the order is: any number of `Drag` or of `DragLocked`, never both, and then one
//! `DragEnd`. A press that does not move is a `Click` instead.
//!
//! ```
//! use dragger_fyrox::pointer::{DragOptions, PointerEvents};
//! # use fyrox::scene::{Scene, base::BaseBuilder, pivot::PivotBuilder};
//! # let mut scene = Scene::new();
//! # let drawer = PivotBuilder::new(BaseBuilder::new()).build(&mut scene.graph).to_base();
//!
//! let mut events = PointerEvents::default();
//! events.on_pointer_drag(drawer, DragOptions::default(), |drag, graph| {
//!     graph[drag.node].local_transform_mut().offset([drag.delta.x as f32 * 0.01, 0.0, 0.0].into());
//! });
//! ```

mod callback;
mod events;
mod helpers;

#[cfg(feature = "gamepad")]
pub use crate::input::Gamepads;
pub use crate::input::{CursorLock, Input, PadButton, PointerInfoHandle, PointerType, PrimaryPointerInfo};
pub use callback::{DragOptions, PointerDrag, PressHit};
pub use dragger_core::internal::{Button, DragKind};
pub use events::{PointerEvents, Stage};
