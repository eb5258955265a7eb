//! The pages of the manual whose Rust examples are doc tests.

#[doc = include_str!("../docs/games/editing.md")]
struct Editing;

#[doc = include_str!("../docs/games/multiplayer.md")]
struct Multiplayer;

#[doc = include_str!("../docs/games/own-build-mode.md")]
struct OwnBuildMode;

#[doc = include_str!("../docs/games/own-server.md")]
struct OwnServer;

#[doc = include_str!("../docs/games/pointer-events.md")]
struct PointerEvents;

#[doc = include_str!("../docs/games/rules.md")]
struct Rules;

#[doc = include_str!("../docs/internals/hosting.md")]
struct Hosting;

#[doc = include_str!("../docs/testing/recording.md")]
struct Recording;
