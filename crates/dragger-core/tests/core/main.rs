//! The core by itself. These tests are one program, so that its generic code is compiled once.

mod cutaway;
mod furnishing;
mod judging;
mod laying;
mod layouts;
mod properties;
mod shapes;
mod supports;
mod targets;
