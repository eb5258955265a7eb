//! Laying many props at once.

pub(crate) mod copies;
pub(crate) mod erase;
pub(crate) mod fill;
pub(crate) mod paint;
pub(crate) mod path;
mod placer;
pub(crate) mod recipe;
pub(crate) mod ring;
