//! Reads a Fyrox graph: its props, their profiles and sockets, and an index of their shapes.

pub mod bodies;
pub mod catalogue;
mod detail;
pub mod index;
pub mod inherited;
pub mod layouts;
pub mod models;
pub mod profile;
pub mod props;
pub mod sockets;
pub mod terms;
pub mod view;

/// What the core knows a node by.
pub type Id = fyrox::core::pool::Handle<fyrox::scene::node::Node>;
