//! Judging a plan before it is carried out, and a level afterwards.

mod adrift;
mod audit;
mod finding;
mod inquiry;
mod remedy;
mod severity;
pub(crate) mod snapshot;
mod steps;
mod verdict;

pub use audit::Audit;
pub use finding::{Fault, Finding, Reason, Severity};
pub use snapshot::Copying;
pub use steps::{Check, Player, supported, unblocked, vet};
