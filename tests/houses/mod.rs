//! Buildings that are drawn with a kit.

mod editing;
mod inspector;
mod kits;
mod shut;
mod tool;
