use super::Settings;
use super::field::{choice, fields, number};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

/// A prefab that a tool may put down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pick {
    /// Its name in the level.
    pub prefab: String,
    /// How often it comes up beside the others. With 0 it never does.
    pub weight: f64,
    /// How a layout spaces and varies it.
    #[serde(default)]
    pub variation: Variation,
    /// In a layout, it is only where it has such a prop that near.
    #[serde(default)]
    pub near: Option<Proximity>,
    /// And only where it has none.
    #[serde(default)]
    pub clear_of: Option<Proximity>,
    /// A name by which the level finds this very prefab, whatever `prefab` comes to mean later.
    #[serde(default)]
    pub source: Option<String>,
    /// The folder that its file is in. A building keeps the pieces of one folder together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

/// Some props, and a distance from their pivots. Files have it as `("Pine*", 1.5)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, f64)", into = "(String, f64)")]
pub struct Proximity {
    /// Their names. `*` stands for any text and `?` for one letter. Case, spaces and underscores do not count.
    pub pattern: String,
    /// The distance.
    pub metres: f64,
}

impl Proximity {
    /// The greatest distance.
    pub const MOST_METRES: f64 = 1000.0;
}

/// A rule's pattern, ready to try on names.
pub(crate) struct NamePattern(WildMatch);

/// A palette shows `tree_oak` as "tree oak", and either may be typed.
fn run_together(name: &str) -> String {
    name.replace([' ', '_', '-'], "")
}

impl NamePattern {
    pub fn new(pattern: &str) -> Self {
        Self(WildMatch::new_case_insensitive(&run_together(pattern)))
    }

    /// An instance's number need not be in the pattern.
    pub fn matches(&self, name: &str) -> bool {
        let unnumbered =
            name.rsplit_once(' ').filter(|(_, number)| number.parse::<u64>().is_ok()).map(|(stem, _)| stem);
        [name].into_iter().chain(unnumbered).any(|name| self.0.matches(&run_together(name)))
    }
}

impl From<(String, f64)> for Proximity {
    fn from((pattern, metres): (String, f64)) -> Self {
        Self { pattern, metres }
    }
}

impl From<Proximity> for (String, f64) {
    fn from(rule: Proximity) -> Self {
        (rule.pattern, rule.metres)
    }
}

impl Pick {
    /// A prefab with this weight.
    pub fn new(prefab: &str, weight: f64) -> Self {
        Self {
            prefab: prefab.to_owned(),
            weight,
            variation: Variation::default(),
            near: None,
            clear_of: None,
            source: None,
            folder: None,
        }
    }
}

choice! {
    /// The sides of a path that a lane is on, as seen from its first corner.
    Sides {
        /// Left and right.
        Both,
        /// The left alone.
        Left,
        /// The right alone.
        Right,
    }
}

/// No hill is this many metres high.
pub(crate) const HIGHEST: f64 = 10_000.0;

fields! {
    /// How a layout spaces and varies one model. A field that is `None` is left to the tool's settings.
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
        "Where" {
            /// The share of its places that it keeps.
            density: Option<f64> = "Density", number(0.0, 1.0);
            /// It grows in clumps that are about this many metres across. With 0 it is even.
            clumps: Option<f64> = "Clumps", number(0.0, f64::INFINITY);
            /// The gentlest slope that it grows on, in degrees.
            slope_from: Option<f64> = "Slope From", number(0.0, 180.0);
            /// The steepest slope that it grows on, in degrees.
            slope_to: Option<f64> = "Slope To", number(0.0, 180.0);
            /// The least height that it grows at, in metres.
            height_from: Option<f64> = "Lowest", number(f64::NEG_INFINITY, f64::INFINITY);
            /// The greatest height that it grows at, in metres.
            height_to: Option<f64> = "Highest", number(f64::NEG_INFINITY, f64::INFINITY);
            /// It grows only where a terrain shows this layer, counted from 1. With 0 it grows on any.
            layer: Option<f64> = "Layer", number(0.0, 255.0);
            /// How far from the camera it is drawn in a large layout, in metres. With 0, that is 200 times its size.
            draw_distance: Option<f64> = "Drawn To", number(0.0, f64::INFINITY);
        }
        "Path" {
            /// How far its lane is from the middle of a path, in metres.
            offset: Option<f64> = "Offset", number(0.0, f64::INFINITY);
            /// The sides that have that lane.
            sides: Option<Sides> = "Sides", Sides::KIND;
            /// From each to the next along a path, in metres. 0 puts them end to end.
            every: Option<f64> = "Every", number(0.0, f64::INFINITY);
        }
    }
}

impl Variation {
    /// The same, with the tools' values in the fields that it leaves unset.
    pub fn or_the_tools(self, settings: &Settings) -> Self {
        Self {
            spacing: self.spacing.or(Some(settings.brush_spacing)),
            spin: self.spin.or(Some(settings.brush_spin)),
            size: self.size.or(Some(settings.brush_scale)),
            tilt: self.tilt.or(Some(settings.brush_tilt)),
            density: self.density.or(Some(1.0)),
            clumps: self.clumps.or(Some(0.0)),
            slope_from: self.slope_from.or(Some(settings.brush_min_slope)),
            slope_to: self.slope_to.or(Some(settings.brush_max_slope)),
            height_from: self.height_from.or(Some(-HIGHEST)),
            height_to: self.height_to.or(Some(HIGHEST)),
            layer: self.layer.or(Some(0.0)),
            draw_distance: self.draw_distance.or(Some(0.0)),
            offset: self.offset.or(Some(0.0)),
            sides: self.sides.or(Some(Sides::Both)),
            every: self.every.or(Some(settings.path_spacing)),
        }
    }
}
