//! The `dragger` command has no library. This one only has the manual's examples compiled.

#[cfg(doctest)]
#[doc = include_str!("../docs/games.md")]
struct Games;
