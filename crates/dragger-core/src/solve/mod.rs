//! Where a prop goes on a surface. It knows no camera.
//!
//! The stages run in this order: `target`, `surface`, `socket`, `wall`, `turn`, `rest`, `grid` or `soft`,
//! `overlap` and `stand`.

mod controls;
mod foothold;
mod grid;
mod nearest;
mod normal_histogram;
mod overlap;
mod rest;
pub(crate) mod site;
mod socket;
mod soft;
mod solver;
mod stand;
mod surface;
pub(crate) mod target;
mod turn;
mod wall;

pub(crate) use controls::{Controls, HeldHeight};
pub(crate) use nearest::steadied;
pub use site::Site;
pub(crate) use solver::Solver;
