use super::Settings;
use super::field::{fields, number};

/// A prefab that a tool may put down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// Its name in the level.
    pub prefab: String,
    /// How often it comes up beside the others. With 0 it never does.
    pub weight: f64,
    /// How the brush spaces and varies it.
    pub variation: Variation,
}

impl Pick {
    /// A prefab with this weight.
    pub fn new(prefab: &str, weight: f64) -> Self {
        Self { prefab: prefab.to_owned(), weight, variation: Variation::default() }
    }
}

fields! {
    /// How the brush spaces and varies one model. A field that is `None` is left to the brush's settings.
    #[derive(Default)]
    Variation {
        "Brush" {
            /// The least distance between two of it, in metres. Two models keep the lesser of their distances.
            spacing: Option<f64> = "Spacing", number(0.0, f64::INFINITY);
            /// The most that each is turned, in degrees.
            spin: Option<f64> = "Spin", number(0.0, 180.0);
            /// The most that each is resized, as a share: 0.2 is up to 20% either way.
            size: Option<f64> = "Size", number(0.0, 0.9);
            /// The most that each leans from upright, in degrees. One that leans is bedded in.
            tilt: Option<f64> = "Tilt", number(0.0, 45.0);
        }
    }
}

impl Variation {
    /// The same, with the brush's values in the fields that it leaves unset.
    pub fn or_the_brushs(self, settings: &Settings) -> Self {
        Self {
            spacing: self.spacing.or(Some(settings.brush_spacing)),
            spin: self.spin.or(Some(settings.brush_spin)),
            size: self.size.or(Some(settings.brush_scale)),
            tilt: self.tilt.or(Some(settings.brush_tilt)),
        }
    }
}
