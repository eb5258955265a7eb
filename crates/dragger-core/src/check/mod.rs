//! The audit: which props of a level are at fault, and how to mend them.

mod adrift;
mod audit;
mod finding;
mod inquiry;
mod remedy;
mod severity;
pub(crate) mod snapshot;
mod verdict;

pub use audit::Audit;
pub use finding::{Fault, Finding, Reason, Severity};
pub use snapshot::Copying;
