//! Where a prop goes on a surface. It knows no camera.
//!
//! The stages run in this order: `target`, `surface`, `socket`, `wall`, `turn`, `rest`, `grid` or `soft`, and `stand`.
//! Where the judge refuses the result, `stand` goes on to `search` and then to `topple`.

mod cells;
mod controls;
mod foothold;
pub(crate) mod gaps;
mod glide;
mod grid;
pub(crate) mod guides;
mod height_maps;
mod normal_histogram;
mod rest;
mod search;
pub(crate) mod site;
mod socket;
mod soft;
mod solver;
mod stand;
mod surface;
pub(crate) mod surface_filter;
pub(crate) mod target;
pub(crate) mod topple;
mod turn;
mod wall;

pub(crate) use controls::{Controls, HeldHeight};
pub use site::Site;
pub(crate) use solver::Solver;
pub(crate) use stand::steadied;
pub(crate) use surface_filter::SurfaceFilter;
