use super::Role;
use super::field::FieldKind::Flag;
use super::field::{fields, number};
use super::{Field, Foot, Front, Kind, RestOn, Settings, SnapBy};

fields! {
    /// What one object wants done differently. A field that is `None` is left to the settings.
    #[derive(Default)]
    Profile {
        "What It Is" {
            /// How it is meant to be placed.
            kind: Option<Kind> = "Kind", Kind::KIND;
            /// The side that faces the room, or the middle of a ring. The opposite one goes against a wall.
            front: Option<Front> = "Front", Front::KIND;
            /// The point of its underside that is put where you aim, and that a replacement keeps.
            foot: Option<Foot> = "Foot", Foot::KIND;
            /// How far apart the copies of a kit piece are along its longer side, in metres.
            module: Option<f64> = "Module", number(0.01, f64::INFINITY);
            /// What part of a building it is, for the Room tool.
            role: Option<Role> = "Role", Role::KIND;
        }
        "How It Is Placed" {
            /// It stays upright on a slope, and sinks until no daylight shows beneath it. What is planted does.
            bedded: Option<bool> = "Bedded", Flag;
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
        }
    }
}

impl Field<Profile> {
    /// Whether it says what a model is, and so holds for every instance.
    pub fn describes_a_model(&self) -> bool {
        self.group == Profile::FIELDS[0].group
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
