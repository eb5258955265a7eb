//! Scripts a drag in the real Fyrox editor or in a game, with no window and no sleeps.
//!
//! A [`Scenario`] is a scene, a camera and a list of user actions. A [`Harness`] plays it on a
//! [`Host`], and then lends your code a [`Driver`] to go on with:
//!
//! ```
//! use dragger_test::{Harness, Host, Scenario};
//!
//! let scenario = Scenario::parse(
//!     r#"(
//!         nodes: [(name: "Crate", shape: Box(1, 1, 1), position: (0, 0.5, 0))],
//!         camera: (eye: (2, 8, 10), target: (2, 0, 0)),
//!         steps: [Press(0.2, 1, -0.1)],
//!     )"#,
//! )?;
//! Harness::new(Host::Game, scenario).run(|driver| {
//!     driver.play("AimAt(3, 0, 1), Release")?;
//!     assert_eq!(driver.position("Crate")?.to_array(), [3.0, 0.5, 1.0]);
//!     Ok(())
//! })?;
//! # Ok::<(), dragger_test::Error>(())
//! ```
//!
//! The editor host needs the `editor` feature.

mod census;
mod driver;
mod error;
mod format;
mod harness;
mod hosts;
mod isolate;
mod nodes;
mod recorder;
mod report;
mod sandbox;
mod scenery;
mod transcript;

pub use driver::{Driver, Finding};
pub use error::{Error, ErrorKind};
pub use format::Scenario;
pub use harness::Harness;
pub use hosts::Host;
pub use recorder::GameRecorder;
#[cfg(feature = "editor")]
pub use recorder::RecorderPlugin;
pub use report::{NodeReport, PlacementReport, Report};

/// Shared with the `dragger` command. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::census::{Census, Changes, Counted};
    pub use crate::driver::{Placed, failure_picture};
    pub use crate::format::{Camera, rounded};
    pub use crate::harness::ACCEPT;
    #[cfg(feature = "editor")]
    pub use crate::hosts::first_settings;
    pub use crate::hosts::{GamePlugin, Window};
    pub use crate::isolate::{Child, in_child, new_sandbox};
    pub use crate::nodes::Nodes;
    pub use crate::sandbox::{bring, file_in, inside};
    pub use crate::scenery::{flat_shaded, terrain, unfilter_heights};
    pub use crate::transcript::{Transcript, camera_step, command_step, furnish_step, one_line, palette_node};
}
