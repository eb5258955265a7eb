use glam::DVec3;
use serde::{Deserialize, Serialize};

/// How far pieces of one kind can be built from one that is on the ground.
///
/// A grounded piece has used none of its strength. Each next one adds its rise ÷ `height` and its level
/// reach ÷ `span`, between centres and along its best path. More than 1 cannot stand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Strength {
    /// The metres that they can rise.
    pub height: f64,
    /// The metres that they can reach sideways.
    pub span: f64,
}

impl Strength {
    /// The most that a piece can have used, with an allowance for poses in `f32`.
    pub(crate) const LIMIT: f64 = 1.0 + 1e-4;

    /// Both are in metres.
    pub fn new(height: f64, span: f64) -> Self {
        Self { height, span }
    }

    /// What a piece uses to be this far from the one that bears it.
    pub(crate) fn cost(&self, step: DVec3) -> f64 {
        let share = |metres: f64, of: f64| {
            if metres <= crate::geometry::tolerance::CONTACT { 0.0 } else { metres / of.max(0.0) }
        };
        share(step.y, self.height) + share(step.with_y(0.0).length(), self.span)
    }
}
