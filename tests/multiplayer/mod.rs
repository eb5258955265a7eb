//! Requests, the authority and what they keep true, with no window and no executor.

mod control;
mod defaults;
mod delivery;
mod network;
mod requests;
mod sockets;
mod support;
mod transport;
mod upkeep;
mod yard;
