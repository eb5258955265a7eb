use super::field::FieldKind::Flag;
use super::field::{choice, fields, number};
use super::{RestOn, Settings, SnapBy};
use glam::DVec3;

choice! {
    /// The side of a model that faces its user.
    Front {
        /// Along its Z axis.
        PlusZ,
        /// Against its Z axis.
        MinusZ,
        /// Along its X axis.
        PlusX,
        /// Against its X axis.
        MinusX,
    }
}

fields! {
    /// What one object wants done differently. A field that is `None` is left to the settings.
    #[derive(Default)]
    Profile {
        "Profile" {
            /// It cannot be dragged.
            locked: Option<bool> = "Locked", Flag;
            /// When off, nothing rests on it or snaps to it.
            collidable: Option<bool> = "Collidable", Flag;
            /// Turn it to lie against the surface.
            surface_align: Option<bool> = "Surface Align", Flag;
            /// What of it touches the surface.
            rest_on: Option<RestOn> = "Rest On", RestOn::KIND;
            /// Which of its points snaps.
            snap_by: Option<SnapBy> = "Snap By", SnapBy::KIND;
            /// How far it goes into the surface, in metres.
            sink: Option<f64> = "Sink", number(f64::NEG_INFINITY, f64::INFINITY);
            /// The gentlest slope that it may stand on, in degrees. A wall is 90 and a ceiling 180.
            min_slope: Option<f64> = "Min Slope", number(0.0, 180.0);
            /// The steepest slope that it may stand on, in degrees.
            max_slope: Option<f64> = "Max Slope", number(0.0, 180.0);
            /// When off, the audit does not list it.
            audit: Option<bool> = "Audit", Flag;
            /// It stays upright on a slope, and sinks until no daylight shows beneath it, as a tree does.
            bedded: Option<bool> = "Bedded", Flag;
            /// The side that a recipe turns to the room. It is +Z if this is not set.
            front: Option<Front> = "Front", Front::KIND;
        }
    }
}

impl Profile {
    /// This profile, with the fields that it leaves unset taken from `fallback`.
    pub fn or(mut self, fallback: &Self) -> Self {
        for field in Self::FIELDS {
            if field.get(&self).is_none() {
                (field.write)(&mut self, field.get(fallback));
            }
        }
        self
    }

    /// The way that its front faces, in the model's own space.
    pub(crate) fn forward(&self) -> DVec3 {
        match self.front.unwrap_or(Front::PlusZ) {
            Front::PlusZ => DVec3::Z,
            Front::MinusZ => DVec3::NEG_Z,
            Front::PlusX => DVec3::X,
            Front::MinusX => DVec3::NEG_X,
        }
    }

    /// The settings as they apply to an object with this profile.
    pub(crate) fn apply(&self, settings: &Settings) -> Settings {
        Settings {
            surface_align: self.surface_align.unwrap_or(settings.surface_align && self.bedded != Some(true)),
            rest_on: self.rest_on.unwrap_or(settings.rest_on),
            snap_by: self.snap_by.unwrap_or(settings.snap_by),
            ..*settings
        }
    }
}
