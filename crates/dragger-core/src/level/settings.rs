use super::field::FieldKind::Flag;
use super::field::{choice, fields, number};

choice! {
    /// What a prop can be put on.
    Targets {
        /// Meshes, terrain and colliders. A body's visible mesh counts instead of its collider.
        Both,
        /// Colliders only.
        Colliders,
        /// Meshes and terrain only.
        Meshes,
    }
}

choice! {
    /// Which point of the prop goes to the hit.
    Aim {
        /// The centre of its underside, so that it does not jump when the drag begins.
        Foot,
        /// The point that was grabbed.
        Cursor,
    }
}

choice! {
    /// What touches the surface.
    RestOn {
        /// The prop's real triangles.
        Shape,
        /// Its world-aligned box at the grab.
        Bounds,
        /// Its pivot.
        Pivot,
        /// Nothing: it is a kit piece, which stays upright with its pivot on the grid in all three axes.
        Grid,
    }
}

choice! {
    /// Whose grid a prop snaps to.
    GridFrame {
        /// The target's own, if the target is turned.
        Surface,
        /// Always the world's.
        World,
    }
}

choice! {
    /// Which point of the prop snaps.
    SnapBy {
        /// A corner or the pivot, judged from the press and from where the prop stands.
        Auto,
        /// The corner nearest the press, or the pivot if the press was on it.
        Corner,
        /// The pivot.
        Pivot,
    }
}

choice! {
    /// What happens where a prop would be inside another.
    Overlap {
        /// It goes there.
        Allow,
        /// It stops flush with the other, and turns amber where there is no room.
        Warn,
        /// It stops flush, and cannot be put where there is no room.
        Refuse,
    }
}

/// A named set of [`Settings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Preset {
    /// The defaults, for dressing a level.
    #[default]
    #[serde(alias = "Default")]
    Dress,
    /// The defaults for building in a game: upright, never inside other things, and no ground plane.
    Build,
    /// The original dragger: boxes on triangles' planes, on the world's grid, with no regard for other props.
    Classic,
}

impl Preset {
    /// Every preset.
    pub const ALL: &'static [Self] = &[Self::Dress, Self::Build, Self::Classic];

    /// Its values.
    pub fn settings(self) -> Settings {
        let default = Settings::default();
        match self {
            Self::Dress => default,
            Self::Build => Settings { surface_align: false, use_ground: false, overlap: Overlap::Refuse, ..default },
            Self::Classic => Settings {
                fit_grid: false,
                guides: false,
                grid_frame: GridFrame::World,
                snap_by: SnapBy::Corner,
                overlap: Overlap::Allow,
                carry: false,
                square_to_surface: false,
                hang_wall_props: false,
                rest_on: RestOn::Bounds,
                aim: Aim::Cursor,
                skip_back_faces: false,
                guard_floors: false,
                ..default
            },
        }
    }
}

fields! {
    /// How drags and tools behave. Pixels are logical ones.
    Settings {
        "Snapping" {
            /// Snap to the grid.
            grid_snap: bool = "Grid Snap", Flag;
            /// The grid's spacing in metres. 0 turns the grid off.
            grid_size: f64 = "Grid Size", number(0.0, f64::INFINITY);
            /// Halve the grid until it is no wider than the prop.
            fit_grid: bool = "Fit Grid", Flag;
            /// Snap to nearby vertices and edges while the grid is off.
            soft_snap: bool = "Soft Snap", Flag;
            /// How near on screen a vertex or an edge must be, in pixels.
            soft_snap_margin_px: f64 = "Soft Snap Margin", number(1.0, 100.0);
            /// Line edges, centres and equal gaps up with nearby props.
            guides: bool = "Guides", Flag;
            /// Sockets join even while grid and soft snapping are both off.
            always_join: bool = "Always Join Sockets", Flag;
            /// With Surface, a target that is turned has a grid of its own. With World, the grid is always the world's.
            grid_frame: GridFrame = "Grid Frame", GridFrame::KIND;
            /// What snaps to the grid: the Corner nearest the press, the Pivot, or with Auto whichever suits.
            snap_by: SnapBy = "Snap By", SnapBy::KIND;
        }
        "Other Props" {
            /// Where a prop has no room, Warn turns it amber and Refuse turns it red. With Allow, it goes inside other props.
            overlap: Overlap = "Overlap", Overlap::KIND;
            /// Take along what a prop holds up.
            carry: bool = "Carry", Flag;
            /// Rest each prop of a selection by itself.
            scatter: bool = "Scatter", Flag;
        }
        "Resting" {
            /// Turn the prop to lie against the surface. This is Lean on the toolbar.
            surface_align: bool = "Surface Align", Flag;
            /// Keep the prop's heading relative to the surface.
            square_to_surface: bool = "Square To Surface", Flag;
            /// Keep torches, banners and shelves upright on walls.
            hang_wall_props: bool = "Hang Wall Props", Flag;
            /// What touches the surface: the prop's Shape, its Bounds or its Pivot. With Grid, its pivot goes to the grid instead.
            rest_on: RestOn = "Rest On", RestOn::KIND;
            /// What goes to the point that you aim at: the prop's Foot, or with Cursor the point that you grabbed.
            aim: Aim = "Aim", Aim::KIND;
            /// What a prop can be put on. Terrain counts among the Meshes. Batched props have no Colliders in the editor.
            targets: Targets = "Targets", Targets::KIND;
            /// Rest on an endless plane when nothing else is hit.
            use_ground: bool = "Use Ground", Flag;
            /// The height of that plane.
            ground_height: f64 = "Ground Height", number(f64::NEG_INFINITY, f64::INFINITY);
        }
        "Pointer" {
            /// How far a press moves before it is a drag, in pixels.
            drag_threshold_px: f64 = "Drag Threshold", number(1.0, 50.0);
            /// How far a notch of the wheel spins with Ctrl held, in degrees.
            spin_step: f64 = "Spin Step", number(0.1, 180.0);
            /// Let clicks and the aim pass through faces that are seen from behind, and so not drawn.
            skip_back_faces: bool = "Skip Back Faces", Flag;
            /// A drag from a floor that is not selected draws a box, and does not lift it.
            guard_floors: bool = "Guard Floors", Flag;
        }
        "Stamps and Rows" {
            /// Spin each stamp by up to this many degrees, either way.
            stamp_spin: f64 = "Vary Spin", number(0.0, 180.0);
            /// Make each stamp larger or smaller by up to this share.
            stamp_scale: f64 = "Vary Scale", number(0.0, 0.9);
            /// From each stamp in a row to the next, in metres. 0 puts them end to end.
            stamp_spacing: f64 = "Row Step", number(0.0, f64::INFINITY);
        }
        "Chance" {
            /// The same seed gives the same variation at the same place, in every tool.
            vary_seed: f64 = "Seed", number(0.0, 1e9);
        }
        "Brush, Where an Entry Does Not Say" {
            /// The least distance between painted pivots, in metres. 0 leaves it to the shapes.
            brush_spacing: f64 = "Spacing", number(0.0, f64::INFINITY);
            /// Spin each painted prop by up to this many degrees, either way.
            brush_spin: f64 = "Vary Spin", number(0.0, 180.0);
            /// Make each painted or poured prop larger or smaller by up to this share.
            brush_scale: f64 = "Vary Scale", number(0.0, 0.9);
            /// Lean each painted prop by up to this many degrees, and bed it in.
            brush_tilt: f64 = "Vary Tilt", number(0.0, 45.0);
        }
        "Brush" {
            /// The brush's radius in metres.
            brush_radius: f64 = "Radius", number(0.0, f64::INFINITY);
            /// How many props a click of the brush pours. With 0 it paints.
            pour_count: f64 = "Pour", number(0.0, 1000.0);
        }
        "Scatter" {
            /// Scatter thins out over this many metres toward its edge.
            brush_soft_edge: f64 = "Soft Edge", number(0.0, f64::INFINITY);
            /// The gentlest slope that the brush paints, in degrees. A wall is 90.
            brush_min_slope: f64 = "Min Slope", number(0.0, 180.0);
            /// The steepest slope that the brush paints, in degrees.
            brush_max_slope: f64 = "Max Slope", number(0.0, 180.0);
        }
        "Path" {
            /// Curve a path through its corners.
            path_smooth: bool = "Smooth", Flag;
            /// Keep a path's pieces upright on slopes, and bed them in.
            path_plumb: bool = "Plumb", Flag;
            /// Stretch a path's pieces by up to a tenth to reach its corners. Otherwise the corners give way.
            path_stretch: bool = "Stretch", Flag;
            /// From each piece of a path to the next, in metres. 0 puts them end to end.
            path_spacing: f64 = "Spacing", number(0.0, f64::INFINITY);
        }
        "Ring" {
            /// How many props a ring has.
            ring_count: f64 = "Count", number(1.0, 1000.0);
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            grid_snap: true,
            grid_size: 1.0,
            fit_grid: true,
            soft_snap: true,
            soft_snap_margin_px: 12.0,
            guides: true,
            always_join: false,
            grid_frame: GridFrame::Surface,
            snap_by: SnapBy::Auto,
            overlap: Overlap::Warn,
            carry: true,
            scatter: false,
            surface_align: true,
            square_to_surface: true,
            hang_wall_props: true,
            rest_on: RestOn::Shape,
            aim: Aim::Foot,
            targets: Targets::Both,
            use_ground: true,
            ground_height: 0.0,
            drag_threshold_px: 5.0,
            spin_step: 15.0,
            skip_back_faces: true,
            guard_floors: true,
            stamp_spin: 0.0,
            stamp_scale: 0.0,
            stamp_spacing: 0.0,
            vary_seed: 0.0,
            brush_soft_edge: 0.0,
            brush_radius: 2.0,
            brush_spacing: 1.0,
            brush_spin: 0.0,
            brush_scale: 0.0,
            brush_tilt: 0.0,
            pour_count: 0.0,
            brush_min_slope: 0.0,
            brush_max_slope: 180.0,
            path_smooth: false,
            path_plumb: false,
            path_stretch: true,
            path_spacing: 0.0,
            ring_count: 6.0,
        }
    }
}

impl Settings {
    /// How far a key moves a prop: a grid step, or 10 cm where there is no grid.
    pub(crate) fn step(&self) -> f64 {
        if self.grid_size > 0.0 { self.grid_size } else { 0.1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::Value;

    #[test]
    fn fields_carry_a_whole_preset() {
        let mut copy = Preset::Build.settings();
        for field in Settings::FIELDS {
            field.set(&mut copy, field.get(&Preset::Classic.settings()).unwrap()).unwrap();
        }
        assert_eq!(copy, Preset::Classic.settings());
    }

    #[test]
    fn a_value_out_of_range_is_refused_with_the_range() {
        let mut settings = Settings::default();
        let field = Settings::FIELDS.iter().find(|field| field.name == "drag_threshold_px").unwrap();
        let error = field.set(&mut settings, Value::Number(51.0)).unwrap_err();
        assert_eq!(error.to_string(), "`drag_threshold_px` cannot be 51.0. Use a number from 1 to 50.");
        assert_eq!(settings, Settings::default());
    }
}
