//! The audit: which props of a level are at fault, and how to mend them.

mod adrift;
mod buildings;
mod finding;
mod inquiry;
mod parts;
mod piles;
mod remedy;
mod run;
mod severity;
pub(crate) mod snapshot;
mod verdict;

pub use finding::{Fault, Finding, Reason, Severity};
pub use run::Audit;
pub use snapshot::Copying;
