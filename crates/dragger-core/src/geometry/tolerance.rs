//! Every tolerance of the solver. Lengths are metres and angles are radians.

/// Shapes this close touch, and shapes no deeper than this do not overlap.
pub const CONTACT: f64 = 1e-3;
/// A side this close to a surface at the grab lies against it. The extra absorbs `f32` rounding.
pub const AGAINST: f64 = 0.01 + 1e-5;
/// A side lies against a surface only if they are this near to parallel.
pub const AGAINST_ANGLE: f64 = 5.0_f64.to_radians();
/// A prop that overhangs an edge by less than this stands beside it, not on it.
pub const GRAZE: f64 = 2e-4;
/// The rounding error of `f32` geometry near the origin.
pub const NOISE: f64 = 1e-6;
/// Directions this close are one direction blurred by `f32` rounding.
pub const NOISE_ANGLE: f64 = 2e-5;
/// Normals this close belong to one flat face.
pub const FLAT_ANGLE: f64 = 0.1_f64.to_radians();
/// A point this close to halfway between grid lines is halfway, whichever way its ray was rounded.
pub const HALFWAY: f64 = 1e-4;
/// Axes whose upward parts differ by no more than this tie.
pub const AXIS_TIE: f64 = 1e-3;
/// Anything smaller is zero.
pub const TINY: f64 = 1e-12;
