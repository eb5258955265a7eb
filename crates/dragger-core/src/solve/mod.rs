//! Where a prop goes on a surface. It knows no camera.
//!
//! The stages run in this order: `target`, `surface`, `socket`, `turn`, `rest`, `grid` or `soft`, and `overlap`.

mod controls;
mod foothold;
mod grid;
mod overlap;
mod rest;
pub(crate) mod site;
mod socket;
mod soft;
mod solver;
mod surface;
mod tally;
pub(crate) mod target;
mod turn;

pub(crate) use controls::{Controls, HeldHeight};
pub use site::Site;
pub(crate) use solver::Solver;
