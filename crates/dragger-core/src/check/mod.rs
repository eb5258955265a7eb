//! Judging a plan before it is carried out, and a level afterwards.

mod audit;
mod steps;
mod verdict;

pub use audit::{Audit, Fault, Finding};
pub use steps::{Check, Player, supported, unblocked, vet};
