use super::{MOST_TERRAIN_SAMPLES, Triple, check_finite, numbers};
use dragger_core::{Proximity, Variation};
use dragger_fyrox::build::Terms;
use dragger_fyrox::internal::Document;
use dragger_fyrox::{FileError, PaletteEntry, Profile};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

const FIELDS: [&str; 19] = [
    "name", "shape", "colour", "position", "scale", "rotation", "parent", "physics", "mesh", "visible", "profile",
    "sockets", "on_drag", "weight", "strength", "price", "health", "upgrade", "role",
];

#[derive(Clone, Debug)]
pub struct NodeSpec {
    pub name: String,
    pub shape: Shape,
    pub colour: Option<(u8, u8, u8)>,
    pub position: Triple,
    pub scale: Triple,
    pub rotation: Option<Rotation>,
    pub parent: Option<String>,
    pub physics: Physics,
    pub mesh: bool,
    pub visible: bool,
    pub profile: Profile,
    pub sockets: Vec<(String, Triple)>,
    pub on_drag: Option<Listener>,
    /// Only an entry of a palette has one.
    pub weight: Option<f64>,
    /// And these too.
    pub variation: Variation,
    pub near: Option<Proximity>,
    pub clear_of: Option<Proximity>,
    /// Only an entry of a catalogue has any.
    pub terms: Terms,
}

/// The pointer event that a node listens for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename = "event")]
pub enum Listener {
    Drag,
    DragLocked,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    Empty,
    Box(f64, f64, f64),
    Sphere(f64),
    Cylinder(f64, f64),
    Triangles(Vec<Triple>),
    Model(String),
    Terrain { size: (f64, f64), heights: Vec<Vec<f32>> },
    Light(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename = "kind of physics")]
pub enum Physics {
    None,
    Static,
    Dynamic,
    Sensor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotation {
    pub axis: Triple,
    pub degrees: f64,
}

impl Rotation {
    pub fn quat(&self) -> DQuat {
        DQuat::from_axis_angle(DVec3::from(self.axis).normalize_or(DVec3::Y), self.degrees.to_radians())
    }

    pub fn of(quat: DQuat) -> Self {
        let (axis, angle) = if quat.w < 0.0 { -quat } else { quat }.to_axis_angle();
        Self { axis: axis.into(), degrees: angle.to_degrees() }
    }

    pub fn check(&self) -> Result<(), String> {
        check_finite(numbers(self.axis).into_iter().chain([self.degrees]))?;
        let usable = self.degrees == 0.0 || DVec3::from(self.axis).try_normalize().is_some();
        usable.then_some(()).ok_or_else(|| "A rotation's axis cannot be zero. Use one such as (0, 1, 0).".to_owned())
    }
}

impl NodeSpec {
    pub fn read(document: &Document, text: &str) -> Result<Self, FileError> {
        Self::read_in(None, document, text)
    }

    /// The file that it is an instance of.
    pub fn model(&self) -> Option<&str> {
        if let Shape::Model(path) = &self.shape { Some(path) } else { None }
    }

    pub fn read_entry(document: &Document, text: &str) -> Result<Self, FileError> {
        Self::read_in(Some("palette"), document, text)
    }

    pub fn read_piece(document: &Document, text: &str) -> Result<Self, FileError> {
        Self::read_in(Some("catalogue"), document, text)
    }

    fn read_in(list: Option<&str>, document: &Document, text: &str) -> Result<Self, FileError> {
        let (mut name, mut role) = (None, None);
        let mut node = Self {
            name: String::new(),
            shape: Shape::Empty,
            colour: None,
            position: (0.0, 0.0, 0.0),
            scale: (1.0, 1.0, 1.0),
            rotation: None,
            parent: None,
            physics: Physics::None,
            mesh: true,
            visible: true,
            profile: Profile::default(),
            sockets: Vec::new(),
            on_drag: None,
            weight: None,
            variation: Variation::default(),
            near: None,
            clear_of: None,
            terms: Terms::default(),
        };
        for entry in document.entries(text, "Node")? {
            match entry.name.to_ascii_lowercase().as_str() {
                "name" => name = Some(document.parse(entry.value)?),
                "shape" => node.shape = document.parse(entry.value)?,
                "colour" | "color" => node.colour = Some(document.parse(entry.value)?),
                "position" => node.position = document.parse(entry.value)?,
                "scale" => node.scale = document.parse(entry.value)?,
                "rotation" => node.rotation = Some(document.parse(entry.value)?),
                "parent" => node.parent = Some(document.parse(entry.value)?),
                "physics" => node.physics = document.parse(entry.value)?,
                "mesh" => node.mesh = document.parse(entry.value)?,
                "visible" => node.visible = document.parse(entry.value)?,
                "profile" => document.set_fields(Profile::FIELDS, &mut node.profile, entry.value, "Profile")?,
                "sockets" => node.sockets = document.parse(entry.value)?,
                "on_drag" => node.on_drag = Some(document.parse(entry.value)?),
                term @ ("strength" | "price" | "health" | "upgrade") if list != Some("catalogue") => {
                    return Err(
                        document.error(text, format!("Only an entry of the `catalogue` has a `{term}`. Remove it."))
                    );
                }
                "strength" | "price" | "health" | "upgrade" => _ = document.set_term(&mut node.terms, &entry)?,
                "role" => role = Some(document.parse(entry.value)?),
                "weight" => node.weight = Some(document.parse(entry.value)?),
                "near" if list == Some("palette") => node.near = Some(document.proximity(&entry)?),
                "clear_of" if list == Some("palette") => node.clear_of = Some(document.proximity(&entry)?),
                _ if list == Some("palette")
                    && document.set_field(Variation::FIELDS, &mut node.variation, &entry)? => {}
                _ => {
                    let rules = Variation::FIELDS.iter().map(|field| field.name).chain(["near", "clear_of"]);
                    return Err(
                        document.unknown(&entry, FIELDS.into_iter().chain(rules.filter(|_| list == Some("palette"))))
                    );
                }
            }
        }
        node.profile.role = role.or(node.profile.role);
        node.name = name.ok_or_else(|| document.error(text, "This node has no `name`. Add one."))?;
        if node.weight.is_some() && list != Some("palette") {
            return Err(document.error(text, "Only an entry of the `palette` has a `weight`. Remove it."));
        }
        node.check().map_err(|message| document.error(text, message))?;
        Ok(node)
    }

    fn check(&self) -> Result<(), String> {
        check_finite(numbers(self.position).into_iter().chain(numbers(self.scale)))?;
        check_finite(self.sockets.iter().flat_map(|(_, at)| numbers(*at)))?;
        self.rotation.iter().try_for_each(Rotation::check)?;
        if let Some(weight) = self.weight.filter(|weight| !PaletteEntry::WEIGHTS.contains(weight)) {
            return Err(format!(
                "A `weight` cannot be {weight}. Use a number from 0 to {}.",
                PaletteEntry::WEIGHTS.end()
            ));
        }
        let sizes = |sizes: &[f64]| {
            check_finite(sizes.iter().copied())?;
            sizes
                .iter()
                .find(|size| **size < 0.0)
                .map_or(Ok(()), |size| Err(format!("A size cannot be {size}. Use 0 or more, and mirror with `scale`.")))
        };
        match &self.shape {
            &Shape::Box(x, y, z) => sizes(&[x, y, z]),
            &Shape::Sphere(radius) | &Shape::Light(radius) => sizes(&[radius]),
            &Shape::Cylinder(radius, height) => sizes(&[radius, height]),
            Shape::Triangles(points) if points.len() % 3 != 0 => {
                Err(format!("`Triangles` has {} points. Give three for each triangle.", points.len()))
            }
            Shape::Triangles(points) => check_finite(points.iter().copied().flat_map(numbers)),
            Shape::Terrain { size, heights } => {
                let (rows, columns) = (heights.len(), heights.first().map_or(0, Vec::len));
                if rows.min(columns) < 2 {
                    return Err(format!(
                        "A terrain has {rows} rows of {columns} heights. Give from 2 to {MOST_TERRAIN_SAMPLES} each way."
                    ));
                }
                if let Some(row) = heights.iter().position(|row| row.len() != columns) {
                    return Err(format!(
                        "Row {} of the terrain has {} heights, and the first has {columns}. Make them equal.",
                        row + 1,
                        heights[row].len()
                    ));
                }
                if size.0 <= 0.0 || size.1 <= 0.0 {
                    return Err("A terrain's `size` must be more than 0 both ways.".to_owned());
                }
                check_finite(heights.iter().flatten().map(|&height| height.into()).chain([size.0, size.1]))
            }
            Shape::Empty | Shape::Model(_) => Ok(()),
        }
    }
}
