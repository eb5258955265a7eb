//! The stages of an update, in the order that [`solve`](crate::solve) runs them: `aim`, `target`,
//! `surface`, `socket`, `turn`, `rest`, `grid` or `soft`, and `overlap`. The rest is shared by them.

pub mod aim;
mod foothold;
pub mod frame;
pub mod grid;
pub mod overlap;
pub mod probe;
pub mod rest;
pub mod socket;
pub mod soft;
pub mod surface;
mod tally;
pub mod target;
pub mod turn;
pub mod turned;
pub mod world;
